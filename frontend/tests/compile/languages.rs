//! Goals, TypeScript, JSX and the language profile.

use gbc_bytecode::{Compat, FunctionFlags, Goal, Instruction, Preprocessors, Profile, RuntimeOp};
use gbc_frontend::{CompileOptions, compile};

use crate::{count, error, listing, module, module_with};

fn options(profile: Profile) -> CompileOptions {
    CompileOptions { profile, ..Default::default() }
}

fn only(compat: Compat) -> CompileOptions {
    options(Profile { compat, ..Default::default() })
}

#[test]
fn the_goal_is_detected() {
    for (path, source, goal) in [
        ("a.js", "f()", Goal::Script),
        ("a.js", "var await = 1; await(1)", Goal::Script),
        ("a.js", "let require; require()", Goal::Script),
        ("a.js", "import('x')", Goal::Script),
        ("a.js", "exports.a = 1", Goal::CommonJs),
        ("a.js", "if (a) return; require('x')", Goal::CommonJs),
        ("a.js", "require('x'); export {}", Goal::Module),
        ("a.js", "import.meta", Goal::Module),
        ("a.js", "await f()", Goal::Module),
        ("a.js", "await (1); export {}", Goal::Module),
        ("a.js", "for await (const x of y);", Goal::Module),
        ("a.js", "await using x = y", Goal::Module),
        ("a.mjs", "", Goal::Module),
        ("a.mts", "", Goal::Module),
        ("a.cjs", "return", Goal::CommonJs),
        ("a.ts", "import type { T } from 'x'", Goal::Module),
        ("a.ts", "import x = require('x'); export = x", Goal::CommonJs),
        ("a.jsx", "<a />", Goal::CommonJs),
    ] {
        assert_eq!(module(path, source).goal, goal, "{source}");
    }
}

#[test]
fn typescript_is_erased() {
    let source = "
        import { type T, a, Unused } from 'x';
        export interface I { x: T }
        export type U = I;
        declare const ambient: number;
        export enum E { A, B = 'b' }
        export namespace N { export const n = a! as number }
        export abstract class C<X> implements I {
            declare x: T;
            abstract m(): void;
            constructor(private readonly y: X) {}
            o(p: string): void;
            o(this: I, p?: unknown) { (p as any) = ambient; a?.b!.c(); (a.b satisfies T)++ }
        }";
    insta::assert_snapshot!(listing(&module("a.ts", source)));
}

#[test]
fn no_decorator_is_dropped_in_silence() {
    for member in ["@d m() {}", "@d x", "m(@d a) {}", "constructor(@d private a) {}"] {
        let message = error("a.ts", &format!("class C {{ {member} }}"));
        assert!(message.contains("decorators are not supported"), "{message}");
    }
}

#[test]
fn jsx_follows_the_profile() {
    let source = "export default (i) => <p x={i} y={i++}>it's <>{i}</></p>";
    insta::assert_snapshot!(listing(&module("a.tsx", source)));
    let options = options(Profile { preprocessors: Preprocessors::empty(), ..Default::default() });
    assert!(compile(source, "a.jsx", &options).unwrap_err().message.contains("--no-jsx"));
}

#[test]
fn each_restricted_form_names_its_flag() {
    for (bit, flag, source) in [
        (Compat::ASI, "asi", "f()"),
        (Compat::ASI, "asi", "class A { x }"),
        (Compat::VAR, "var", "for (var a of b);"),
        (Compat::FUNCTION, "function", "f(function () {});"),
        (Compat::TRADITIONAL_FOR_LOOP, "traditional-for-loop", "for (let i;;);"),
        (Compat::WHILE_LOOPS, "while-loops", "do {} while (a);"),
        (Compat::LOOSE_EQUALITY, "loose-equality", "a != b;"),
        (Compat::NON_STRICT_MODE, "non-strict-mode", "with (a);"),
        (Compat::NON_STRICT_MODE, "non-strict-mode", "010;"),
        (Compat::ARGUMENTS_OBJECT, "arguments-object", "({ m() { arguments; } });"),
        (Compat::LABEL, "label", "a: { break a; }"),
        (Compat::FOR_IN_LOOP, "for-in-loop", "for (const a in b);"),
    ] {
        module_with("a.js", source, &only(bit));
        let message = compile(source, "a.js", &only(!bit)).unwrap_err().message;
        assert!(message.contains(&format!("--compat-{flag}")), "{message}");
    }
}

#[test]
fn restricted_code_is_strict() {
    let module = module_with("a.js", "({ get a() {} });", &only(Compat::empty()));
    assert!(module.functions.iter().all(|it| it.header.flags.contains(FunctionFlags::STRICT_CODE)));
}

#[test]
fn warnings_take_the_forms_out() {
    let options = options(Profile { compat: Compat::empty(), warn_unsupported: true, ..Default::default() });
    let compiled = compile("var a = g();\nout: f(1 == 2);", "a.js", &options).unwrap();
    let warnings: Vec<_> = compiled.warnings.iter().map(|it| (it.line, it.column)).collect();
    assert_eq!(warnings, [(1, 1), (2, 1), (2, 8)]);
    assert!(compiled.warnings[0].to_string().starts_with("a.js:1:1: warning: `var`"));
    assert_eq!(
        compiled.module.functions[0].code,
        module_with("a.js", "f(void 0);", &options).functions[0].code
    );
}

#[test]
fn strict_types_check_primitive_annotations() {
    for (source, checks) in [
        ("let a: number = f(); a = g(); a += h()", 3),
        ("(a: string, b: boolean = true) => { [a] = f() }", 3),
        ("() => { let a: bigint; return () => { a = 1 } }", 1),
        ("(a: any, b: unknown, c: string | number, d?: number) => {}", 0),
    ] {
        for strict_types in [false, true] {
            let module =
                module_with("a.ts", source, &options(Profile { strict_types, ..Default::default() }));
            let found =
                count(&module, |it| matches!(it, Instruction::Runtime { op: RuntimeOp::CheckType, .. }));
            assert_eq!(found, if strict_types { checks } else { 0 }, "{source}");
        }
    }
}

#[test]
fn errors_that_the_parser_loses_or_leaves_are_found() {
    for (path, source) in [
        ("a.ts", "x = m ^\\ 2; y = [(n << (m >>> 2)) ^ 3, ~m < (n <= m)]"),
        ("a.js", "await (1); a ?? b || c; export {}"),
        ("a.ts", "let a, b; export { a, b as a }"),
        ("a.ts", "async function f() { enum E { A = await 1 } }"),
        ("a.ts", "function* f() { enum E { A = yield } }"),
        ("a.ts", "namespace N { export let a = 1; a++ }"),
    ] {
        assert!(error(path, source).contains("SyntaxError"), "{source}");
    }
}
