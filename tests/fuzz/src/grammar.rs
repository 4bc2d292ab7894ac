//! Expands the weighted grammars in `grammars/`.
//!
//! A rule is a line `name:`, and then a line `WEIGHT TEXT` for each alternative. In a text, `@name` is a rule, `@_` is
//! a line break and `@.` is nothing. A rule `$name` declares a variable, and `@$` stands for the declarations of those
//! that the rest of the text names.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::Dice;

pub static PROGRAMS: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(include_str!("../grammars/programs.txt")));
pub static PARSERS: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(include_str!("../grammars/parsers.txt")));

const DECLARATIONS: &str = "\0declarations";

enum Part {
    Text(&'static str),
    Rule(&'static str),
}

struct Alternative {
    weight: usize,
    parts: Vec<Part>,
    /// How many levels its shallowest expansion has.
    height: usize,
}

#[derive(Default)]
pub struct Grammar {
    alternatives: Vec<Alternative>,
    rules: FxHashMap<&'static str, std::ops::Range<usize>>,
    /// The place and the name of the rule that declares each.
    variables: FxHashMap<&'static str, (usize, &'static str)>,
}

fn parts_of(text: &'static str) -> Vec<Part> {
    let mut pieces = text.split('@');
    let first = pieces.next().map(Part::Text);
    let others = pieces.flat_map(|piece| {
        let length = piece.bytes().take_while(u8::is_ascii_alphabetic).count();
        let (name, rest) = piece.split_at(length.max(1));
        let part = match name {
            "_" => Part::Text("\n"),
            "." => Part::Text(""),
            "$" => Part::Text(DECLARATIONS),
            _ => Part::Rule(name),
        };
        [part, Part::Text(rest)]
    });
    first.into_iter().chain(others).collect()
}

impl Grammar {
    fn new(text: &'static str) -> Self {
        let (mut grammar, mut rule) = (Self::default(), "");
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let Some((weight, text)) = line.strip_prefix("  ").and_then(|line| line.split_once(' ')) else {
                rule = line.trim_end_matches(':');
                let place = grammar.alternatives.len();
                grammar.variables.extend(rule.strip_prefix('$').map(|name| (name, (place, rule))));
                continue;
            };
            let (count, weight) = (grammar.alternatives.len(), weight.parse().expect("a weight comes first"));
            grammar.rules.entry(rule).or_insert(count..count).end += 1;
            grammar.alternatives.push(Alternative { weight, parts: parts_of(text), height: usize::MAX });
        }
        while (0..grammar.alternatives.len()).filter(|&index| grammar.measure(index)).count() > 0 {}
        grammar
    }

    fn height(&self, rule: &str) -> usize {
        let alternatives = self.rules.get(rule).unwrap_or_else(|| panic!("there is no rule {rule}"));
        self.alternatives[alternatives.clone()].iter().map(|it| it.height).min().unwrap_or(0)
    }

    /// Gives whether the height of the alternative has changed.
    fn measure(&mut self, index: usize) -> bool {
        let heights = self.alternatives[index].parts.iter().map(|part| match part {
            Part::Text(_) => 0,
            Part::Rule(rule) => self.height(rule).saturating_add(1),
        });
        let height = heights.max().unwrap_or(0);
        std::mem::replace(&mut self.alternatives[index].height, height) != height
    }

    /// Each text favours some alternatives and neglects others, so that rare ones meet each other.
    pub fn generate(&self, rule: &str, depth: usize, dice: &mut Dice) -> String {
        let mut taste = Dice::seeded(dice.below(1 << 16) as u64);
        let weights: Vec<_> =
            self.alternatives.iter().map(|it| it.weight * taste.pick(&[1, 8, 8, 32])).collect();
        let mut text = String::new();
        self.expand(rule, depth, &weights, dice, &mut text);
        let (mut unread, mut declarations) =
            (Vec::from_iter(text.contains(DECLARATIONS).then(|| text.clone())), BTreeMap::new());
        while let Some(piece) = unread.pop() {
            let words = piece.split(|it: char| !it.is_ascii_alphanumeric());
            for (order, rule) in words.filter_map(|word| self.variables.get(word)) {
                declarations.entry(order).or_insert_with(|| {
                    let mut declaration = String::new();
                    self.expand(rule, depth.saturating_sub(2), &weights, dice, &mut declaration);
                    unread.push_mut(declaration).clone()
                });
            }
        }
        text.replace(DECLARATIONS, &Vec::from_iter(declarations.into_values()).join("\n"))
    }

    fn expand(&self, rule: &str, depth: usize, weights: &[usize], dice: &mut Dice, text: &mut String) {
        let depth = depth.max(self.height(rule));
        let fitting = self.rules[rule].clone().filter(|&index| self.alternatives[index].height <= depth);
        let mut tickets = fitting.clone().flat_map(|index| std::iter::repeat_n(index, weights[index]));
        let chosen = tickets.nth(dice.below(fitting.map(|index| weights[index]).sum()));
        for part in &self.alternatives[chosen.expect("the shallowest alternative fits")].parts {
            match part {
                Part::Text(literal) => text.push_str(literal),
                Part::Rule(rule) => self.expand(rule, depth - 1, weights, dice, text),
            }
        }
    }
}
