//! `RegExp.$1` and its kin: <https://github.com/tc39/proposal-regexp-legacy-features>.

use std::cell::Cell;
use std::ops::Range;

use gbc_core::members::*;
use gbc_core::*;

use super::pattern::{Match, Pattern, Shared};

traced! {
    /// Enough to repeat the last successful search, which is done only when a static is read.
    #[derive(Default)]
    pub(super) struct LastMatch {
        pattern: Field<Option<Pattern>>,
        subject: Field<Option<JsString>>,
        start: Cell<usize>,
        /// What a script has assigned to `RegExp.input` since.
        input: Field<Option<JsString>>,
    }
}

impl LastMatch {
    #[inline]
    pub fn record(&self, pattern: Pattern, subject: JsString, start: usize) {
        if self.pattern.get() != Some(pattern) {
            self.pattern.set(Some(pattern));
        }
        if self.subject.get() != Some(subject) {
            self.subject.set(Some(subject));
        }
        self.start.set(start);
        self.input.set(None);
    }
}

pub(super) const STATICS: &[Member] = &[
    accessor("input", input, set_input),
    accessor("$_", input, set_input),
    getter("lastMatch", capture::<0>),
    getter("$&", capture::<0>),
    getter("lastParen", last_paren),
    getter("$+", last_paren),
    getter("leftContext", left_context),
    getter("$`", left_context),
    getter("rightContext", right_context),
    getter("$'", right_context),
    getter("$1", capture::<1>),
    getter("$2", capture::<2>),
    getter("$3", capture::<3>),
    getter("$4", capture::<4>),
    getter("$5", capture::<5>),
    getter("$6", capture::<6>),
    getter("$7", capture::<7>),
    getter("$8", capture::<8>),
    getter("$9", capture::<9>),
];

fn shared(vm: &Vm, this: Value) -> Completion<Gc<Managed<Shared>>> {
    if this != vm.intrinsic(Intrinsic::RegExp).into() {
        return Err(vm.type_error("The legacy static properties belong to RegExp itself"));
    }
    Ok(Shared::get(vm))
}

fn input(vm: &Vm, this: Value, _: Args) -> Completion {
    let last = &shared(vm, this)?.last_match;
    Ok(last.input.get().or(last.subject.get()).unwrap_or(vm.empty_string()).into())
}

fn set_input(vm: &Vm, this: Value, args: Args) -> Completion {
    shared(vm, this)?.last_match.input.set(Some(args.get(0).to_string(vm)?));
    Ok(Value::UNDEFINED)
}

/// The part of the last subject that `select` picks, or the empty string.
fn part(vm: &Vm, this: Value, select: impl FnOnce(&Match) -> Option<Range<usize>>) -> Completion {
    let last = &shared(vm, this)?.last_match;
    let Some((pattern, subject)) = last.pattern.get().zip(last.subject.get()) else {
        return Ok(vm.empty_string().into());
    };
    let range = pattern.run(vm, subject, last.start.get(), true)?.as_ref().and_then(select).unwrap_or(0..0);
    Ok(subject.substring(vm, range.start, range.end).into())
}

fn capture<const INDEX: usize>(vm: &Vm, this: Value, _: Args) -> Completion {
    part(vm, this, |found| found.capture(INDEX))
}

fn last_paren(vm: &Vm, this: Value, _: Args) -> Completion {
    part(vm, this, |found| found.capture((found.len() - 1).max(1)))
}

fn left_context(vm: &Vm, this: Value, _: Args) -> Completion {
    part(vm, this, |found| Some(0..found.range().start))
}

fn right_context(vm: &Vm, this: Value, _: Args) -> Completion {
    part(vm, this, |found| Some(found.range().end..found.subject.len()))
}
