//! The instruction set, codec, verifier and disassembler of gbc-jit.

mod codec;
mod disassemble;
mod error;
mod eval;
mod instruction;
mod module;
mod operand;
mod plan;
mod profile;
mod runtime_op;
mod switches;
mod table;
mod text;
mod verified;
mod verify;

pub use codec::{CodeReader, FORMAT_VERSION, MAX_ARTIFACT_BYTES, MAX_TABLE_LENGTH, Scalar, encode, seal};
pub use disassemble::disassemble;
pub use error::{Defect, LoadError, Place};
pub use eval::*;
pub use instruction::*;
pub use module::*;
pub use operand::*;
pub use plan::*;
pub use profile::*;
pub use runtime_op::*;
pub use switches::ProfileMismatch;
pub use text::TextRef;
pub use verified::VerifiedModule;
pub use verify::{MAX_ATTRIBUTE_KEY_LENGTH, MAX_SCOPE_DEPTH};
