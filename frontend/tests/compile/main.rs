//! Tests of the compiler through its public interface. Every module that they make is also verified.

mod code;
mod dynamic;
mod errors;
mod languages;
mod limits;

use gbc_bytecode::{Instruction, Module, VerifiedModule, disassemble};
use gbc_frontend::{CompileOptions, compile};

fn verified(module: &Module) -> VerifiedModule {
    VerifiedModule::from_module(module).expect("compiled code verifies")
}

fn module_with(path: &str, source: &str, options: &CompileOptions) -> Module {
    let module = compile(source, path, options).unwrap_or_else(|error| panic!("{error}")).module;
    verified(&module);
    module
}

fn module(path: &str, source: &str) -> Module {
    module_with(path, source, &CompileOptions::default())
}

fn error(path: &str, source: &str) -> String {
    compile(source, path, &CompileOptions::default()).expect_err("the source is refused").to_string()
}

fn listing(module: &Module) -> String {
    disassemble(&verified(module))
}

fn count(module: &Module, matches: impl Fn(&Instruction) -> bool) -> usize {
    module.functions.iter().flat_map(|function| &function.code).filter(|it| matches(it)).count()
}
