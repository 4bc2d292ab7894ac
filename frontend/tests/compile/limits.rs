//! Very long and very deep sources.

use crate::{error, module};

fn numbered(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect()
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

#[test]
fn long_expressions_need_few_registers() {
    for source in [
        format!("f(a{})", " + a".repeat(5_000)),
        format!("a{}", ".m(b)".repeat(5_000)),
        format!("f(a{})", " || a".repeat(5_000)),
        format!("f([{}])", "g(),".repeat(5_000)),
        format!("f([{}])", "1,".repeat(70_000)),
        format!("f({})", "g(),".repeat(70_000)),
        format!("f(`{}`)", "${a}-".repeat(5_000)),
        format!("f({{{}}})", numbered(5_000, |n| format!("k{n}: g(),"))),
    ] {
        assert!(module("a.js", &source).functions[0].header.registers < 80, "{}", &source[..20]);
    }
}

#[test]
fn cases_that_fall_through_are_not_nested() {
    module("a.js", &format!("switch (a) {{ {} }}", numbered(40_000, |n| format!("case {n}:"))));
}

#[test]
fn a_scope_may_have_many_variables() {
    let declarations = numbered(70_000, |n| format!("let v{n} = {n}\n"));
    assert!(module("a.mjs", &declarations).functions[0].header.registers > 70_000);
    let captured = format!("{declarations}; () => [{}]", numbered(70_000, |n| format!("v{n},")));
    assert_eq!(module("a.mjs", &captured).scopes[0].slots.len(), 70_000);
}

const BRACKETED: [(&str, &str); 8] = [
    ("(", ")"),
    ("[", "]"),
    ("{", "}"),
    ("`${", "}`"),
    ("x={a:", "}"),
    ("f(function(){", "})"),
    ("x=class{m(){", "}}"),
    ("try{", "}finally{}"),
];
const UNBRACKETED: [&str; 8] = ["!", "a=", "a?b:", "new ", "a+", "a**", "if(a)", "if(a)b,c;else "];

#[test]
fn deep_sources_compile() {
    for (open, close) in BRACKETED {
        module("a.js", &nested(open, "a", close, 1_200));
    }
    for prefix in UNBRACKETED {
        module("a.js", &nested(prefix, "a", "", 20_000));
    }
    module("a.js", &nested("a=>", "a", "", 2_000));
    module("a.tsx", &nested("<a>", "a", "</a>", 2_000));
}

#[test]
fn deeper_sources_are_refused() {
    let unbracketed = UNBRACKETED.into_iter().chain(["a=>", "for(;;)"]).map(|prefix| (prefix, ""));
    for (open, close) in BRACKETED.into_iter().chain(unbracketed) {
        assert!(error("a.js", &nested(open, "a", close, 250_000)).contains("nested"), "{open}");
    }
}

#[test]
fn what_the_parser_reads_twice_has_a_lower_limit() {
    for (open, close) in [("(a = ", ")"), ("async (a=", ")"), ("(a, b = ", ")"), ("([a=", "])")] {
        module("a.js", &nested(open, "a", close, 100));
        assert!(error("a.js", &nested(open, "a", close, 501)).contains("more than 500 deep"), "{open}");
    }
    for open in ["f(a, ", "(a == ", "(a => "] {
        module("a.js", &nested(open, "a", ")", 1_200));
    }
}

#[test]
fn patterns_and_labels_are_nesting() {
    for (open, close, flags) in [("(?:", ")", ""), ("([)]", ")", ""), ("[", "]", "v")] {
        module("a.js", &format!("x = /{}/{flags}", nested(open, "a", close, 2_000)));
        assert!(
            error("a.js", &format!("x = /{}/{flags}", nested(open, "a", close, 500_000))).contains("nested")
        );
    }
    module("a.js", &format!("x = /{}/", "[[(]\\(".repeat(3_000)));
    assert!(error("a.js", &numbered(70_000, |n| format!("l{n}:"))).contains("nested"));
}

#[test]
fn type_arguments_and_elements_are_nesting() {
    let types =
        [("a.ts", "let x: ", "A<", ">"), ("a.ts", "let x: ", "A<B, ", ">"), ("a.ts", "x = f<", "A<B, ", ">")];
    let elements = [
        ("a.jsx", "", "<a>", "</a>"),
        ("a.tsx", "", "<a b='c'>d, e;\nf", "</a>"),
        ("a.jsx", "", "<>,<b/>", "</>"),
    ];
    for (path, start, open, close) in types.into_iter().chain(elements) {
        let end = if start.ends_with('<') { ">()" } else { "" };
        let source = |depth| format!("{start}{}{end}", nested(open, "a", close, depth));
        module(path, &source(900));
        assert!(error(path, &source(100_000)).contains("nested"), "{open}");
    }
    module("a.ts", &"x = a < b\ny = c < d; ".repeat(3_000));
    module("a.ts", &format!("enum A {{ {} }}", numbered(3_000, |n| format!("B{n} = 1 << 2,"))));
    module("a.tsx", &format!("<a>{}</a>", "<b c={d}/><b c='d' /><b></b>".repeat(11_000)));
}

#[test]
fn a_class_with_private_names_has_a_limit() {
    let class = |count| format!("class A {{ {} }}", numbered(count, |n| format!("#p{n} = this.#p0;")));
    module("a.js", &class(10_000));
    assert!(error("a.js", &class(70_000)).contains("more than 10000 members"));
}

#[test]
fn parameters_have_a_limit() {
    let function = |count: usize| format!("function f(p{}) {{}}", numbered(count - 1, |n| format!(",p{n}")));
    module("a.js", &function(2_000));
    assert!(error("a.js", &function(10_001)).contains("more than 10000 parameters"));
}

#[test]
fn brackets_in_literals_and_comments_are_not_nesting() {
    module("a.js", &"f('(', \"[\", `{`, /[(]\\(/) /* ( */ // (\n".repeat(3_000));
}

/// The scan takes the comment for the start of a template.
#[test]
fn nesting_that_is_hidden_from_the_scan_overflows_nothing() {
    module("a.js", &format!("<!-- `\n{}", nested("(", "1", ")", 200_000)));
    for open in ["[", "{", "(", "x=/("] {
        assert!(error("a.js", &format!("<!-- `\n{}", open.repeat(50_000))).contains("SyntaxError"));
    }
}
