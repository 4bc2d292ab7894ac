//! Machine code that is compiled in one process and runs in another.
//!
//! The code names cells only by number. Its *contract* describes each, and lists every answer that the builder got
//! about them. A function's code is found by a digest of its bytecode, and a cell is bound to a number only if it fits
//! the description and all that follows from it holds. So a profile that lies costs time and nothing else.

mod attach;
mod binding;
mod compile;
mod contract;
mod description;
pub mod elf;
mod image;

pub use attach::{attach, release};
pub use binding::{Taken, bind_choice};
pub use compile::{ImageBuilder, Progress, note};
pub use image::Image;
