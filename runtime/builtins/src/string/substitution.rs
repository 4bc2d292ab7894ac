//! Replacement templates, and the assembly of a string in which matches are replaced.

use std::ops::Range;

use gbc_core::*;
use smallvec::SmallVec;

use super::search::find_character;

/// The second argument of `replace`.
#[derive(Clone, Copy)]
pub(crate) enum Replacer {
    Function(Object),
    Template(JsString),
}

impl Replacer {
    #[inline]
    pub fn new(vm: &Vm, value: Value) -> Completion<Self> {
        match value.as_object().filter(|object| object.is_callable()) {
            Some(function) => Ok(Self::Function(function)),
            None => value.to_string(vm).map(Self::Template),
        }
    }
}

/// What `$&`, `$1` or `$<name>` refers to. The whole match is number 0.
#[derive(Clone, Copy)]
pub(crate) enum Capture<'a> {
    Numbered(usize),
    Named(Chars<'a>),
}

enum Piece<'a> {
    Text(Chars<'a>),
    Before,
    After,
    Capture(Capture<'a>),
}

/// <https://tc39.es/ecma262/#sec-getsubstitution>
pub(crate) struct Template<'a>(SmallVec<[Piece<'a>; 4]>);

impl<'a> Template<'a> {
    /// `groups` does not count the whole match.
    pub fn parse(text: Chars<'a>, groups: usize, mut has_names: bool) -> Self {
        let ascii = |index| text.get(index).and_then(|unit| u8::try_from(unit).ok());
        let digit = |index| ascii(index).filter(u8::is_ascii_digit).map(|digit| usize::from(digit - b'0'));
        let numbered = |number, length| {
            (1..=groups).contains(&number).then_some((Piece::Capture(Capture::Numbered(number)), length))
        };
        let (mut pieces, mut copied, mut next) = (SmallVec::new(), 0, 0);
        while let Some(dollar) = (next..text.len()).find(|&index| ascii(index) == Some(b'$')) {
            let reference = match ascii(dollar + 1) {
                Some(b'$') => Some((Piece::Text(Chars::Latin1(b"$")), 2)),
                Some(b'&') => Some((Piece::Capture(Capture::Numbered(0)), 2)),
                Some(b'`') => Some((Piece::Before, 2)),
                Some(b'\'') => Some((Piece::After, 2)),
                Some(b'<') if has_names => {
                    let end = find_character(text, b'>', dollar);
                    has_names = end.is_some();
                    end.map(|end| {
                        (Piece::Capture(Capture::Named(text.slice(dollar + 2..end))), end + 1 - dollar)
                    })
                }
                _ => digit(dollar + 1).and_then(|first| {
                    digit(dollar + 2)
                        .and_then(|second| numbered(first * 10 + second, 3))
                        .or(numbered(first, 2))
                }),
            };
            next = dollar + 1;
            if let Some((piece, length)) = reference {
                pieces.extend((copied < dollar).then(|| Piece::Text(text.slice(copied..dollar))));
                pieces.push(piece);
                (copied, next) = (dollar + length, dollar + length);
            }
        }
        pieces.extend((copied < text.len()).then(|| Piece::Text(text.slice(copied..text.len()))));
        Self(pieces)
    }

    /// Appends the replacement for `matched`, which may end beyond the subject.
    #[inline]
    pub fn expand(
        &self,
        out: &mut StringBuilder,
        subject: Chars,
        matched: Range<usize>,
        mut append: impl FnMut(&mut StringBuilder, Capture) -> Completion<()>,
    ) -> Completion<()> {
        for piece in &self.0 {
            match *piece {
                Piece::Text(text) => out.push_chars(text),
                Piece::Before => out.push_chars(subject.slice(0..matched.start)),
                Piece::After => out.push_chars(subject.slice(matched.end.min(subject.len())..subject.len())),
                Piece::Capture(capture) => append(out, capture)?,
            }
        }
        Ok(())
    }
}

/// A subject whose matches are replaced from left to right.
pub(crate) struct Rewrite {
    subject: JsString,
    out: StringBuilder,
    /// Where the first match starts. What comes before it is copied only if a second match follows.
    uncopied_prefix: Option<usize>,
    end: usize,
}

impl Rewrite {
    #[inline]
    pub fn new(subject: JsString) -> Self {
        Self { subject, out: StringBuilder::default(), uncopied_prefix: None, end: 0 }
    }

    /// The end of the last match.
    pub fn end(&self) -> usize {
        self.end
    }

    /// Skips `matched`, and gives the place to append its replacement.
    #[inline]
    pub fn replace(&mut self, vm: &Vm, matched: Range<usize>) -> Completion<&mut StringBuilder> {
        vm.reserve_memory(self.out.len())?;
        if self.end == 0 && self.out.is_empty() {
            self.uncopied_prefix = Some(matched.start);
        } else {
            let subject = self.subject.chars();
            if let Some(length) = self.uncopied_prefix.take() {
                let first =
                    std::mem::replace(&mut self.out, StringBuilder::with_capacity(subject.len() + 32));
                self.out.push_chars(subject.slice(0..length));
                self.out.push_chars(first.chars());
            }
            self.out.push_chars(subject.slice(self.end..matched.start));
        }
        self.end = matched.end;
        Ok(&mut self.out)
    }

    pub fn finish(mut self, vm: &Vm) -> Completion {
        let (subject, length) = (self.subject, self.subject.len());
        let end = self.end.min(length);
        if self.uncopied_prefix.is_none() && self.out.is_empty() {
            return Ok(subject.substring(vm, end, length).into());
        }
        let Some(prefix) = self.uncopied_prefix else {
            self.out.push_chars(subject.chars().slice(end..length));
            return Ok(self.out.finish(vm)?.into());
        };
        let head = subject.substring(vm, 0, prefix).concat(vm, self.out.finish(vm)?)?;
        Ok(head.concat(vm, subject.substring(vm, end, length))?.into())
    }
}
