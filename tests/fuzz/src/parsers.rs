//! Programs that give many inputs to one of the engine's parsers, and check what must hold of each result.

use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::Dice;
use crate::grammar::PARSERS;

const INPUTS: usize = 40;

fn input(rule: &str, unusual: &str, dice: &mut Dice) -> String {
    let text = PARSERS.generate(rule, 7, dice);
    if dice.one_in(3) { dice.misspell(&text, unusual) } else { text }
}

fn program(check: &str, mut input: impl FnMut() -> Value) -> String {
    let calls: String = (0..INPUTS).map(|_| format!("{check}(...{});\n", input())).collect();
    format!("{}\n{calls}", include_str!("parsers.js"))
}

pub fn json(dice: &mut Dice) -> String {
    program("checkJson", || {
        let text = input("json", "{}[],:\"\\0-+.eEu \t\0\u{1f}\u{7f}\u{a0}\u{2028}", dice);
        json!([text, serde_json::from_str::<IgnoredAny>(&text).is_ok()])
    })
}

pub fn regexp(dice: &mut Dice) -> String {
    program("checkRegExp", || {
        let pattern = input("pattern", "()[]{}|\\^$*+?-,<>=!&kcux09/\n", dice);
        let [flags, first, second] =
            ["flags", "subject", "subject"].map(|rule| PARSERS.generate(rule, 9, dice));
        json!([pattern, flags, first, second])
    })
}

pub fn date(dice: &mut Dice) -> String {
    program("checkDate", || json!([input("date", "0123456789-+:./,() TZé\0", dice)]))
}
