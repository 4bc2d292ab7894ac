//! The event loop, permissions and `console` of gbc-jit, and helpers for native bindings.

mod arguments;
pub mod bytes;
mod console;
pub mod descriptor;
pub mod errors;
pub mod event_loop;
pub mod format;
mod globals;
pub mod inspect;
pub mod permissions;
mod roots;
pub mod task;
mod test262;
pub mod tls;

pub use arguments::Arguments;
pub use console::{CONSOLE, CONSOLE_BINDING, Level, Sink, install_console, print_line, wants_colors};
pub use globals::{install_gc, install_microtasks};
pub use inspect::inspect;
pub use roots::Root;
pub use test262::install_test262;
