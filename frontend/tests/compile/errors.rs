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
fn only_sloppy_code_may_assign_to_a_call() {
    module("a.js", "f() = 1; f() += 1; ++f(); for (f() in o); for (f() of o);");
    for source in
        ["'use strict'; f() = 1", "f() &&= 1", "[f()] = []", "new f() = 1", "f?.() = 1", "import(a) = 1"]
    {
        assert!(error("a.js", source).contains("assign"), "{source}");
    }
}
