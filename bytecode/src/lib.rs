//! The instruction set, codec, verifier and disassembler of gbc-jit.

mod eval;
mod instruction;
mod module;
mod operand;
mod plan;
mod profile;
mod runtime_op;
mod table;

pub use eval::*;
pub use instruction::*;
pub use module::*;
pub use operand::*;
pub use plan::*;
pub use profile::*;
pub use runtime_op::*;
