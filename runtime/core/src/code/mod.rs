//! Loaded bytecode: units, functions, scopes, and the machine code that is attached to them.

mod body;
mod compiled;
mod feedback;
mod function;
mod lookups;
mod scope_info;
mod unit;

pub use body::{Body, Catch, Position, Temperature};
pub(crate) use compiled::LinkArena;
pub use compiled::{Compiled, CompiledData, InlineFrame, LinkTable, MachineCode};
pub use feedback::{Receivers, Seen};
pub use function::{Code, CodeData};
pub(crate) use lookups::Step;
pub use scope_info::{ScopeInfo, ScopeInfoData};
pub use unit::{CodeUnit, UnitData};
