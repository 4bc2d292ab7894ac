//! The optimising compiler of gbc-jit.
//!
//! `build` turns bytecode and feedback into the SSA form of `ir`, on the VM's thread. `passes`, `lower` and
//! Cranelift then run in the background, and `driver` installs the result if what it assumed still holds.

mod backend;
mod build;
mod driver;
mod history;
mod ir;
mod log;
mod lower;
mod machine;
mod passes;
mod worker;

use gbc_core::{Closure, Optimizer, Vm};

pub static OPTIMIZER: Optimizer =
    Optimizer { on_hot: driver::on_hot, install: driver::install_finished, abandon: driver::abandon };

/// The optimised IR of a function that has run, as text. An error is the reason why it has none.
pub fn optimized_ir(vm: &Vm, closure: Closure) -> Result<String, &'static str> {
    let mut graph = build::build(vm, &driver::history(vm), closure, None, true)?.graph;
    passes::optimize(&mut graph);
    Ok(graph.to_string())
}
