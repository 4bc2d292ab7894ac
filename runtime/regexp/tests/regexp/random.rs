//! Random patterns and texts. The tests of machine code use them too.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

pub const ATOMS: &[&str] = &[
    "a", "b", "c", "ab", "abc", "A", " ", "é", "Ω", "😀", ".", r"\n", r"\w", r"\W", r"\s", r"\S", r"\d",
    "[ab]", "[^a]", r"[^b\n]", "[a-cω]", "[^]",
];
const ASSERTIONS: &[&str] = &["^", "$", r"\b", r"\B", ""];
pub const QUANTIFIERS: &[&str] = &["*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,2}?", "{2,}"];
const OPENINGS: &[&str] = &["(", "(", "(?:", "(?=", "(?!", "(?<=", "(?<!"];
pub const FLAGS: &[&str] = &["", "", "i", "m", "s", "u", "iu", "msu"];
pub const PIECES: &[&str] = &["a", "a", "b", "b", "c", "abc", "A", " ", "\n", "1", "é", "É", "ω", "😀"];

pub fn pattern() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        4 => select(ATOMS).prop_map(String::from),
        3 => (select(ATOMS), select(QUANTIFIERS)).prop_map(|(atom, quantifier)| [atom, quantifier].concat()),
        1 => select(ASSERTIONS).prop_map(String::from),
    ];
    leaf.prop_recursive(4, 16, 3, |inner| {
        prop_oneof![
            3 => vec(inner.clone(), 2..4).prop_map(|items| items.concat()),
            2 => vec(inner.clone(), 2..6).prop_map(|items| format!("(?:{})", items.join("|"))),
            2 => (select(OPENINGS), inner.clone()).prop_map(|(opening, body)| format!("{opening}{body})")),
            2 => (select(&OPENINGS[..3]), inner, select(QUANTIFIERS))
                .prop_map(|(opening, body, quantifier)| repeated_group(opening, &body, quantifier)),
        ]
    })
}

/// Puts no loop around a repeated group, because regress can then run until memory is gone.
fn repeated_group(opening: &str, body: &str, quantifier: &str) -> String {
    let nested = ["){", ")*", ")+", ")?"].iter().any(|inner| body.contains(inner));
    format!("{opening}{body}){}", if nested { "" } else { quantifier })
}

pub fn pattern_with_reference() -> impl Strategy<Value = String> {
    (pattern(), pattern(), select(&["", "*", "?"][..]))
        .prop_map(|(a, b, times)| format!(r"({a}){b}\1{times}"))
}

pub fn text() -> impl Strategy<Value = String> {
    prop_oneof![vec(select(PIECES), 0..8), vec(select(&PIECES[..12]), 0..8)]
        .prop_map(|pieces| pieces.concat())
}
