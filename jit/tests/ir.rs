//! Each snapshot shows one decision of the optimiser.

use std::sync::Arc;

use gbc_bytecode::VerifiedModule;
use gbc_core::{Hooks, OwnedVm, Tier, VmOptions};
use gbc_frontend::CompileOptions;
use insta::assert_snapshot;

static HOOKS: Hooks = Hooks {
    library: &gbc_builtins::LIBRARY,
    extensions: &[],
    loader: &gbc_modules::LOADER,
    interpreter: &gbc_interp::INTERPRETER,
    optimizer: None,
    compile: |_, _| Err("these tests have no eval".into()),
};

/// The IR of the function `f` in `source`, after the interpreter has run `call` many times.
fn ir(source: &str, call: &str) -> String {
    let script = format!("{source}; for (let i = 0; i < 100; i++) {call}; f");
    let compiled = gbc_frontend::compile(&script, "case.js", &CompileOptions::default()).unwrap();
    let module = Arc::new(VerifiedModule::from_module(&compiled.module).unwrap());
    let vm = OwnedVm::new(VmOptions { tier: Tier::Interpreter, ..VmOptions::default() }, HOOKS).unwrap();
    vm.enter(|vm| {
        let function = vm.run_script(vm.load_unit(module, "case.js")).unwrap();
        gbc_optimizer::optimized_ir(vm, function.as_closure().unwrap()).unwrap()
    })
}

#[test]
fn one_shape_guard_serves_two_loads() {
    assert_snapshot!(ir("function f(p) { return p.x + p.y }", "f({ x: i, y: 2 })"));
}

#[test]
fn a_loop_phi_is_unboxed() {
    let source = "function f(n) { let sum = 0.5; for (let i = 0; i < n; i++) sum += i; return sum }";
    assert_snapshot!(ir(source, "f(5)"));
}

#[test]
fn an_invariant_guard_stays_out_of_the_loop() {
    let source = "function f(p, n) { let bits = 0; for (let i = 0; i < n; i++) bits ^= p.x; return bits }";
    assert_snapshot!(ir(source, "f({ x: i }, 5)"));
}

#[test]
fn a_small_call_is_inlined() {
    assert_snapshot!(ir("function twice(x) { return x * 2 } function f(x) { return twice(x) }", "f(i)"));
}

#[test]
fn a_variable_that_is_written_once_is_folded() {
    assert_snapshot!(ir("let size = Number('6'); function f() { return size * 7 }", "f()"));
}

#[test]
fn a_reassigned_variable_is_not_folded() {
    assert_snapshot!(ir("let size = 6; function f() { return size * 7 }", "size = f() & 15"));
}

#[test]
fn a_local_object_is_not_allocated() {
    assert_snapshot!(ir("function f(x) { const p = { x, y: 1 }; return p.x + p.y }", "f(i)"));
}

#[test]
fn a_returned_object_is_allocated() {
    assert_snapshot!(ir("function f(x) { return { x } }", "f(i)"));
}

#[test]
fn a_load_is_repeated_after_a_store_that_may_alias() {
    let source = "function f(p, q) { const old = p.x; q.x = 1; return old + p.x }";
    assert_snapshot!(ir(source, "f({ x: i }, { x: 0 })"));
}
