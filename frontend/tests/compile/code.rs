//! The code that representative forms compile to.

use gbc_bytecode::{Instruction, Opcode, encode};
use gbc_frontend::CompileOptions;

use crate::{count, listing, module, module_with};

macro_rules! snapshots {
    ($($name:ident: $path:literal, $source:literal;)*) => {
        $(
            #[test]
            fn $name() {
                insta::assert_snapshot!(stringify!($name), listing(&module($path, $source)), $source);
            }
        )*

        #[test]
        fn output_does_not_depend_on_the_thread_or_its_history() {
            let bytes = |&(path, source): &(&str, &str)| encode(&module(path, source));
            let sources = [$(($path, $source)),*];
            let forwards: Vec<_> = sources.iter().map(bytes).collect();
            let worker = std::thread::spawn(move || sources.iter().rev().map(bytes).collect::<Vec<_>>());
            assert!(forwards.iter().eq(worker.join().unwrap().iter().rev()));
        }
    };
}

snapshots! {
    counting_loop: "a.js", "(a, n) => { let s = 0; for (let i = 0; i < n; i++) { if (a[i] == null) continue; s += a[i] } return s }";
    fused_conditions: "a.js", "(a, b) => { if (!(typeof a === 'string' || b !== void 0) && 1 < a) return -1 }";
    operand_assigned_later: "a.js", "(f, x) => f(x, x = 1) + f(x, x)";
    closure_per_iteration: "a.js", "f => { for (let i = 0; i < 3; i++) f(() => i) }";
    dead_zone: "a.js", "() => { f(early); const early = 1; const late = 2; function f() { return early } return () => late }";
    for_of_exits: "a.js", "list => { for (const x of list) { if (x) break; if (x === 0) return x } }";
    try_finally: "a.js", "f => { try { return f() } catch (e) { f(e) } finally { f(1) } }";
    scope_popped_outside_catch: "a.js", "f => { for (;;) { let x; try { f(() => x); break } catch {} } }";
    jump_table: "a.js", "x => { switch (x) { case 1: case 2: return 'low'; case 4: x++; case 5: return x } }";
    destructuring: "a.js", "({ a, b = 1, ...others }, [c, , d]) => [a, b, c, d, others]";
    literals: "a.js", "(a, k) => ({ a, m() { return super.m }, [k]: `${a}:${k.x}`, 0: [1, ...a] })";
    optional_chain: "a.js", "a => a?.b.c?.(1) ?? 0";
    private_names: "a.js", "class A extends B { #x = 1; #m() {} constructor() { super(); this.#m(this.#x) } }";
    generator: "a.js", "function* g(a) { yield* [yield a] }";
    async_iteration: "a.js", "async list => { for await (const x of list) await x }";
    using_declaration: "a.js", "open => { using file = open(); file.read() }";
    with_and_eval: "a.js", "function f(o) { with (o) eval(x) }";
    block_function: "a.js", "function f() { { function g() {} } return g }";
    completion_value: "a.js", "1; 2; if (x) 3";
    module_plan: "a.mjs", "import a, { b } from 'x' with { type: 'json' }; import defer * as n from 'y';\nexport { b as 'b c' }; export * from 'z'; export let v = await a; export default function () { n }\nv";
}

fn uses(source: &str, opcode: Opcode) -> bool {
    count(&module("a.js", source), |it| it.opcode() == opcode) > 0
}

#[test]
fn arguments_alias_parameters_only_where_that_shows() {
    for (body, mapped) in [
        ("return arguments[0] + arguments.length", false),
        ("return g.apply(this, arguments)", false),
        ("'use strict'; a = 1; return arguments", false),
        ("a = 1; return arguments[0]", true),
        ("arguments[0] = 1; return a", true),
        ("arguments[0](); return a", true),
        ("g(arguments); return a", true),
        ("eval('')", true),
    ] {
        assert_eq!(
            uses(&format!("function f(a) {{ {body} }}"), Opcode::NewMappedArguments),
            mapped,
            "{body}"
        );
    }
}

#[test]
fn a_later_clause_checks_the_declarations_of_an_earlier_one() {
    assert!(!uses("x => { switch (x) { case 0: let a = 1; f(a) } }", Opcode::CheckInitialized));
    assert!(uses("x => { switch (x) { case 0: let a = 1; case 1: f(a) } }", Opcode::CheckInitialized));
}

#[test]
fn blocks_outside_loops_share_the_scope_of_their_function() {
    assert_eq!(module("a.js", "a => { { let b; f(() => a + b) } { let c; f(() => c) } }").scopes.len(), 1);
}

#[test]
fn optimisation_can_be_turned_off() {
    let source = "x => { switch (x) { case 1: case 2: case 3: case 4: return 6 * 7 } }";
    for optimize in [false, true] {
        let module = module_with("a.js", source, &CompileOptions { optimize, ..Default::default() });
        assert_eq!(count(&module, |it| matches!(it, Instruction::Switch { .. })), usize::from(optimize));
        assert_eq!(count(&module, |it| matches!(it, Instruction::Mul { .. })), usize::from(!optimize));
    }
}

#[test]
fn source_ranges_cover_each_definition() {
    let source = "f() = 1; class A { static /* c */ get x() {} } ({ async *m() {} })";
    let module = module_with("a.js", source, &CompileOptions { keep_source: true, ..Default::default() });
    let ranges = module.functions[1..].iter().map(|it| it.header.source_range);
    let texts: Vec<_> = ranges.map(|(start, end)| &source[start as usize..end as usize]).collect();
    assert_eq!(texts, ["class A { static /* c */ get x() {} }", "get x() {}", "async *m() {}"]);
}
