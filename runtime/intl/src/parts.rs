//! Formatted text as a list of typed parts.

use std::fmt;

use gbc_core::*;
use writeable::{PartsWrite, Writeable};

use crate::record::{Record, array};

pub const LITERAL: &str = "literal";

#[derive(Clone, PartialEq)]
pub struct Part {
    pub kind: &'static str,
    pub text: String,
    /// A third property: the `unit` or the `source`.
    pub label: Option<(&'static str, &'static str)>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Parts(pub Vec<Part>);

impl Parts {
    pub fn of(kind: &'static str, text: &str) -> Self {
        let mut parts = Self::default();
        parts.push(kind, text);
        parts
    }

    /// Runs `write`, which is given a sink for ICU4X's formatters.
    pub fn collect(write: impl FnOnce(&mut Collector) -> fmt::Result) -> Self {
        let mut collector = Collector { parts: Self::default(), kind: LITERAL, is_open: false };
        write(&mut collector).expect("writing to memory succeeds");
        collector.parts
    }

    pub fn written(formatted: &impl Writeable) -> Self {
        Self::collect(|sink| formatted.write_to_parts(sink))
    }

    /// Adjacent literals become one.
    pub fn push(&mut self, kind: &'static str, text: &str) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if kind == LITERAL && last.kind == LITERAL && last.label.is_none() => {
                last.text += text
            }
            _ => self.0.push(Part { kind, text: text.into(), label: None }),
        }
    }

    /// The spaces and direction marks around `text` become literals.
    pub fn push_trimmed(&mut self, kind: &'static str, text: &str) {
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}' | '\u{61c}');
        let rest = text.trim_start_matches(is_padding);
        let core = rest.trim_end_matches(is_padding);
        self.push(LITERAL, &text[..text.len() - rest.len()]);
        self.push(kind, core);
        self.push(LITERAL, &rest[core.len()..]);
    }

    pub fn append(&mut self, other: &Self) {
        for part in &other.0 {
            match part.label {
                Some(_) => self.0.push(part.clone()),
                None => self.push(part.kind, &part.text),
            }
        }
    }

    pub fn labelled(mut self, name: &'static str, value: &'static str) -> Self {
        self.0.iter_mut().for_each(|part| part.label = Some((name, value)));
        self
    }

    /// Says which end of a range they belong to.
    pub fn with_source(self, source: &'static str) -> Self {
        self.labelled("source", source)
    }

    pub fn range(start: Self, separator: &str, end: Self) -> Self {
        let separator = Self::of(LITERAL, separator).with_source("shared");
        Self([start.with_source("startRange").0, separator.0, end.with_source("endRange").0].concat())
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|part| part.text.as_str()).collect()
    }

    pub fn into_string(self, vm: &Vm) -> Completion {
        Ok(vm.string(&self.text()).into())
    }

    pub fn into_array(self, vm: &Vm) -> Completion {
        let objects = self.0.into_iter().map(|Part { kind, text, label }| {
            let record = Record::new(vm).add("type", kind).add("value", text);
            label.map_or(record, |(name, value)| record.add(name, value)).finish()
        });
        array(vm, objects)
    }
}

pub struct Collector {
    parts: Parts,
    kind: &'static str,
    /// Whether more text belongs to the last part.
    is_open: bool,
}

impl fmt::Write for Collector {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        match self.parts.0.last_mut() {
            Some(last) if self.is_open => last.text += text,
            _ => self.parts.push(self.kind, text),
        }
        self.is_open |= !text.is_empty();
        Ok(())
    }
}

impl PartsWrite for Collector {
    type SubPartsWrite = Self;

    fn with_part(
        &mut self,
        part: writeable::Part,
        mut write: impl FnMut(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        let outer = self.kind;
        self.kind = match (outer, part.value) {
            (_, "error") => return write(self),
            ("second", "decimal") => LITERAL,
            ("second", "fraction") => "fractionalSecond",
            (LITERAL | "integer", inner) => inner,
            _ => return write(self),
        };
        self.is_open = false;
        write(self)?;
        (self.kind, self.is_open) = (outer, false);
        Ok(())
    }
}
