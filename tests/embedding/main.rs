//! The library, through its public interface.

mod conversion;
mod functions;
mod fuzz;
mod graphs;
mod limits;
mod registry;
mod runaways;
mod server_runtime;

use gbc_jit::{CompileOptions, Engine, Module, Result};
use serde::de::DeserializeOwned;

/// An engine that collects very often, so that a missing root shows.
fn engine() -> Engine {
    Engine::builder().gc_stress(true).build().unwrap()
}

#[track_caller]
fn eval<T: DeserializeOwned>(engine: &Engine, source: &str) -> T {
    engine.eval(source).unwrap().wait().unwrap().to().unwrap()
}

fn compile(source: &str) -> Module {
    Module::compile(source, "compiled/elsewhere.mjs", &CompileOptions::default()).unwrap()
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "no {words:?} in {message:?}");
}
