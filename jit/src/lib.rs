//! The optimising compiler of gbc-jit.
//!
//! `build` turns bytecode and feedback into the SSA form of `ir`, on the VM's thread. `passes`, `lower` and
//! Cranelift then run in the background, and `driver` installs the result if what it assumed still holds. `aot` puts
//! the output of the same stages in an executable, and `regexp` compiles regular expressions.

mod aot;
mod backend;
mod build;
mod driver;
mod history;
mod ir;
mod log;
mod losses;
mod lower;
mod machine;
mod passes;
mod question;
mod records;
mod regexp;
mod worker;

pub use aot::{ImageBuilder, Progress};
pub use backend::Cpu;
use gbc_core::{Closure, Optimizer, Vm};
pub use log::summarize;
pub use machine::executable::{Payload, open as own_payload};

pub static OPTIMIZER: Optimizer = Optimizer {
    report: driver::report,
    install: driver::install_finished,
    abandon: driver::abandon,
    regexp: &regexp::HOOKS,
};

/// The optimised IR of a function that has run, as text. An error is the reason why it has none.
pub fn optimized_ir(vm: &Vm, closure: Closure) -> Result<String, &'static str> {
    let build::Built { mut graph, links, .. } =
        build::build(vm, &driver::history(vm), closure.code(), None, build::Mode::JustInTime)?;
    graph.link_names = links.names(vm);
    passes::optimize(&mut graph);
    Ok(graph.to_string())
}

/// The machine code of a function that has run, for a target that Cranelift has been built with.
pub fn machine_code(vm: &Vm, closure: Closure, triple: &str) -> Result<Vec<u8>, String> {
    let built = build::build(vm, &driver::history(vm), closure.code(), None, build::Mode::JustInTime)?;
    let (target, context) = (backend::Target::named(triple)?, &mut cranelift_codegen::Context::new());
    Ok(target.compile(built.graph, machine::Shared::END, context)?.code)
}
