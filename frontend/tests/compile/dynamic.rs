//! `eval` and the function constructors.

use gbc_bytecode::{DynamicSource, EvalScope, EvalSite, EvalSlot, Instruction, Module, Profile, Text};
use gbc_frontend::{CompileError, compile_dynamic};

use crate::{listing, module, verified};

fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn dynamic(source: DynamicSource) -> Result<Module, CompileError> {
    compile_dynamic(&source, &Profile::default()).inspect(|module| _ = verified(module))
}

/// Compiles `code` for the one `eval` of `caller`, whose scopes must form a single chain.
fn eval_in(caller: &str, code: &str) -> Result<Module, CompileError> {
    let caller = module("a.js", caller);
    let context = caller.functions.iter().flat_map(|it| &it.code).find_map(|it| match it {
        Instruction::CallEval { context, .. } => Some(context.0),
        _ => None,
    });
    let scopes = caller.scopes.iter().map(|scope| {
        let slots = scope.slots.iter().map(|slot| EvalSlot {
            kind: slot.kind,
            name: slot.name.map(|name| caller.strings[name.0 as usize].clone()),
            role: slot.role,
        });
        EvalScope { role: scope.role, slots: slots.collect() }
    });
    let site = EvalSite { context: context.unwrap(), scopes: scopes.collect(), imports: Vec::new() };
    dynamic(DynamicSource::Eval { text: units(code), site: Some(site) })
}

#[test]
fn eval_code_reaches_its_caller() {
    let module = eval_in("function f(a) { const c = 1; eval(a) }", "var a, b = this; c + b").unwrap();
    insta::assert_snapshot!(listing(&module));
}

#[test]
fn eval_code_is_checked_in_its_context() {
    for (code, allowed_in, refused_in) in [
        ("new.target", "function f() { eval(s) }", "() => eval(s)"),
        ("super.x", "({ m() { eval(s) } })", "function f() { eval(s) }"),
        (
            "super()",
            "class A extends B { constructor() { eval(s) } }",
            "class A { constructor() { eval(s) } }",
        ),
        ("this.#m()", "class A { #m() { eval(s) } }", "class A { #n() { eval(s) } }"),
        ("arguments", "class A { m() { eval(s) } }", "class A { x = eval(s) }"),
        ("var x", "try { f() } catch (x) { eval(s) }", "{ let x; eval(s) }"),
        ("var x", "function f(x) { eval(s) }", "function f(x = eval(s)) {}"),
        ("with (a);", "eval(s)", "'use strict'; eval(s)"),
    ] {
        assert!(eval_in(allowed_in, code).is_ok(), "{code} in {allowed_in}");
        assert!(eval_in(refused_in, code).is_err(), "{code} in {refused_in}");
    }
}

#[test]
fn eval_code_reads_the_imports_of_its_module() {
    let imports = ["a", "b"].map(|name| Text::Latin1(name.as_bytes().into())).into();
    let site = EvalSite { context: 1, scopes: vec![EvalScope { role: 0, slots: Vec::new() }], imports };
    let module = dynamic(DynamicSource::Eval { text: units("b"), site: Some(site) }).unwrap();
    assert!(matches!(module.functions[0].code[0], Instruction::GetImport { import, .. } if import.0 == 1));
}

#[test]
fn lone_surrogates_survive() {
    let content = [vec![0xD800], units("\u{fffd}\u{10ffff}"), vec![0xDC00]].concat();
    for quote in ["'", "`", "/"] {
        let text = [units(quote), content.clone(), units(quote)].concat();
        let module = dynamic(DynamicSource::Eval { text, site: None }).unwrap();
        assert!(module.strings.contains(&Text::Utf16(content.as_slice().into())), "{quote}");
    }
    assert!(module("a.js", r"f('\ud800')").strings.contains(&Text::Utf16([0xD800].into())));
}

#[test]
fn a_constructed_function_is_made_of_complete_parts() {
    let construct = |parameters, body| {
        let (parameters, body) = (units(parameters), units(body));
        dynamic(DynamicSource::Function { parameters, body, is_async: true, is_generator: false })
    };
    let module = construct("a // c", "return anonymous").unwrap();
    let header = module.functions[1].header;
    let text =
        &module.source_text.as_ref().unwrap()[header.source_range.0 as usize..header.source_range.1 as usize];
    assert_eq!(text, "async function anonymous(a // c\n) {\nreturn anonymous\n}");
    assert_eq!(module.strings[header.name.0 as usize], Text::Latin1(b"anonymous".as_slice().into()));
    assert!(module.functions[1].code.iter().any(|it| matches!(it, Instruction::GetGlobal { .. })));
    for (parameters, body) in
        [("/*", "*/) {"), ("", "}); (function () {"), ("", "}, function () {"), ("a) {} (", "")]
    {
        assert!(construct(parameters, body).is_err(), "{parameters} {body}");
    }
}
