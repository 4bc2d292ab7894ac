//! Each snapshot shows one decision of the optimiser.

use std::sync::Arc;

use gbc_bytecode::VerifiedModule;
use gbc_core::{Closure, Hooks, OwnedVm, Tier, Vm, VmOptions};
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

/// Looks at the function `f` in `source`, after the interpreter has run `call` many times.
fn warmed<T>(source: &str, call: &str, look: impl FnOnce(&Vm, Closure) -> T) -> T {
    let script = format!("{source}; for (let i = 0; i < 100; i++) {call}; f");
    let compiled = gbc_frontend::compile(&script, "case.js", &CompileOptions::default()).unwrap();
    let module = Arc::new(VerifiedModule::from_module(&compiled.module).unwrap());
    let vm = OwnedVm::new(VmOptions { tier: Tier::Interpreter, ..VmOptions::default() }, HOOKS).unwrap();
    vm.enter(|vm| {
        let function = vm.run_script(vm.load_unit(module, "case.js")).unwrap();
        look(vm, function.as_closure().unwrap())
    })
}

fn ir(source: &str, call: &str) -> String {
    warmed(source, call, gbc_optimizer::optimized_ir).unwrap()
}

/// Debug builds run Cranelift's verifier, and code that needs a library call is refused.
#[test]
fn code_is_built_for_aarch64() {
    const RETURN: [u8; 4] = 0xd65f_03c0_u32.to_le_bytes();
    let bodies = [
        "return [n + 1, n * 3, n / 7, n % 5, -n, n << 2, n >>> 1, (n + 0.5) % 2, n * 1.5 | 0, n ** 2]",
        "return [Math.floor, Math.ceil][0](n) + Math.round(n / 3) + Math.trunc(n / 3) + Math.sqrt(n) + Math.fround(n / 3)",
        "return Math.min(n, 2) + Math.max(n / 3, 1) + Math.abs(n) + Math.clz32(n) + Math.imul(n, n)",
        "o.x = { n }; o.list.push(n); return o.list[0] + o.list.length + (o instanceof Object)",
        "o.bytes[n & 3] = n; o.view.setFloat32(0, n); return o.bytes[1] + o.view.getInt16(2)",
        "return `${n}`.charCodeAt(0) + (typeof n === 'string' || o.text === 'a' + n)",
        "let total = 0; for (const item of [n, 2].map((it) => it + n)) total += item; for (const key in o) total++; return total",
        "switch (n & 3) { case 0: return 1; case 1: return f(n - 1, o); case 2: return new Error(); case 3: try { throw n } catch {} }",
    ];
    let set_up = "const o = { x: 0, list: [], text: 'a', bytes: new Uint8Array(4), view: new DataView(new ArrayBuffer(4)) }";
    for body in bodies {
        let build = |vm: &Vm, closure| gbc_optimizer::machine_code(vm, closure, "aarch64-unknown-linux-gnu");
        let code = warmed(&format!("{set_up}; function f(n, o) {{ {body} }}"), "f(i, o)", build).unwrap();
        assert!(code.as_chunks().0.contains(&RETURN), "{body}");
    }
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
