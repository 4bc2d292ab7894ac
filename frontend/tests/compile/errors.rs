//! Syntax errors and their places.

use crate::{error, module};

#[test]
fn errors_name_their_place() {
    assert_eq!(
        error("a.js", "let a;\nlet a;"),
        "a.js:2:5: SyntaxError: Identifier `a` has already been declared"
    );
    for (source, place) in [
        ("\u{feff}#!/bin/run\r\n\r\n)", "3:1"),
        ("'é😀' + )", "1:9"),
        ("a\u{2028}b\rc )", "3:2"),
        ("f() = 1; g()++; )", "1:17"),
    ] {
        let message = error("é b.js", source);
        assert!(message.starts_with(&format!("é b.js:{place}: SyntaxError: ")), "{message}");
    }
}

#[test]
fn early_errors_are_found() {
    for source in [
        "/(/",
        "break",
        "new.target",
        "class A { m() { this.#x } }",
        "({ a = 1 })",
        "return",
        "@d class A {}",
        "({ get x(...a) {} })",
        "class A { get x(...a) {} }",
    ] {
        assert!(error("a.js", source).contains("SyntaxError"), "{source}");
    }
}

#[test]
fn trying_type_arguments_hides_no_error() {
    let after = |start: &str| format!("{start}; [(((Math)) << 2147483647)]");
    for start in [r"function \f0() {}", r"a.\fa", r"class A { #\fa }", r"'\u{'", r"'\xz'", "/a/gg"] {
        assert!(error("a.tsx", &after(start)).contains("SyntaxError"), "{start}");
    }
    for start in
        [r"let \u0061: number", r"a.\u0069f", r"class A { #\u0061 }", r"'\n'", r"/\//g", r"<a b='\x' />"]
    {
        crate::module("a.tsx", &after(start));
    }
}

#[test]
fn only_sloppy_code_may_assign_to_a_call() {
    module("a.js", "f() = 1; f() += 1; ++f(); for (f() in o); for (f() of o);");
    for source in
        ["'use strict'; f() = 1", "f() &&= 1", "[f()] = []", "new f() = 1", "f?.() = 1", "import(a) = 1"]
    {
        assert!(error("a.js", source).contains("assign"), "{source}");
    }
}
