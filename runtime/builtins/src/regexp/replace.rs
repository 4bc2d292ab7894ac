//! `RegExp.prototype[Symbol.replace]`.

use std::cell::{Ref, RefCell};

use gbc_core::*;
use gbc_regexp::Flags;
use smallvec::SmallVec;

use super::exec::{regexp_exec, step_past};
use super::pattern::{self, Match};
use super::{FlagsText, RegExp, last_index, set_last_index, this_object, untouched};
use crate::string::substitution::{Capture, Replacer, Rewrite, Template};

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.replace%>
pub(crate) fn replace(vm: &Vm, this: Value, subject: Value, replacement: Value) -> Completion {
    let (object, subject) = (this_object(vm, this)?, subject.to_string(vm)?);
    let replacer = Replacer::new(vm, replacement)?;
    let mut rewrite = Rewrite::new(subject);
    match (untouched(vm, this), replacer) {
        (None, _) => replace_by_protocol(vm, object, subject, replacer, &mut rewrite)?,
        (Some(regexp), Replacer::Function(function)) => {
            replace_by_calls(vm, regexp, subject, function, &mut rewrite)?
        }
        (Some(regexp), Replacer::Template(text)) => {
            let mut template = None;
            for_each_match(vm, regexp, subject, |found| {
                let parse = || Template::parse(text.chars(), found.len() - 1, found.has_names());
                expand(template.get_or_insert_with(parse), found, rewrite.replace(vm, found.range())?)
            })?;
        }
    }
    rewrite.finish(vm)
}

/// Finds every match before it calls `function` for the first.
fn replace_by_calls(
    vm: &Vm,
    regexp: Data<RegExp>,
    subject: JsString,
    function: Object,
    rewrite: &mut Rewrite,
) -> Completion<()> {
    let (pattern, mut offsets) = (regexp.pattern.get(), SmallVec::<[u32; 64]>::new());
    for_each_match(vm, regexp, subject, |found| {
        offsets.extend_from_slice(&found.offsets);
        vm.reserve_memory(size_of_val(offsets.as_slice()))
    })?;
    if offsets.is_empty() {
        return Ok(());
    }
    let (length, stride) = (offsets.len(), 2 * pattern.regex().capture_count());
    let offsets = RefCell::new(offsets);
    for start in (0..length).step_by(stride) {
        let found =
            Match::restored(&pattern, subject, Ref::map(offsets.borrow(), |all| &all[start..][..stride]));
        rewrite.replace(vm, found.range())?.push(call_replacer(vm, function, &found)?.to_string(vm)?);
    }
    Ok(())
}

/// Visits the matches that are to be replaced. `visit` must run no script.
#[inline(always)]
fn for_each_match(
    vm: &Vm,
    regexp: Data<RegExp>,
    subject: JsString,
    mut visit: impl FnMut(&Match) -> Completion<()>,
) -> Completion<()> {
    let pattern = regexp.pattern.get();
    let is_global = pattern.flags.contains(Flags::GLOBAL);
    let resumes = !is_global && pattern.flags.contains(Flags::STICKY);
    let mut start = if resumes { last_index(vm, regexp)? } else { 0 };
    if is_global || resumes {
        set_last_index(vm, regexp, 0)?;
    }
    while let Some(found) = &pattern::find(vm, &pattern, subject, start)? {
        if resumes {
            set_last_index(vm, regexp, found.range().end)?;
        }
        start = found.next_start();
        visit(found)?;
        if !is_global {
            break;
        }
        vm.poll()?;
    }
    Ok(())
}

#[inline]
fn expand(template: &Template, found: &Match, out: &mut StringBuilder) -> Completion<()> {
    let subject = found.subject.chars();
    template.expand(out, subject, found.range(), |out, capture| {
        let index = match capture {
            Capture::Numbered(index) => Some(index),
            Capture::Named(name) => found
                .names()
                .find(|(key, _)| key.as_string().is_some_and(|key| key.chars() == name))
                .and_then(|named| named.1),
        };
        if let Some(range) = index.and_then(|index| found.capture(index)) {
            out.push_chars(subject.slice(range));
        }
        Ok(())
    })
}

fn call_replacer(vm: &Vm, function: Object, found: &Match) -> Completion {
    let groups = found.groups(vm, |index| found.text(vm, index));
    let count = found.len() + 2 + usize::from(groups.is_object());
    let trailing = [found.range().start.into(), found.subject.into(), groups];
    let argument = |index: usize| {
        index.checked_sub(found.len()).map_or_else(|| found.text(vm, index), |rest| trailing[rest])
    };
    if let Some(args) = [Value::UNDEFINED; 12].get_mut(..count) {
        args.iter_mut().enumerate().for_each(|(index, slot)| *slot = argument(index));
        return vm.call(function, Value::UNDEFINED, args);
    }
    let args = List::collect(vm, (0..count).map(argument));
    args.with_slice(|args| vm.call(function, Value::UNDEFINED, args))
}

fn replace_by_protocol(
    vm: &Vm,
    regexp: Object,
    subject: JsString,
    replacer: Replacer,
    rewrite: &mut Rewrite,
) -> Completion<()> {
    for result in collect_results(vm, regexp, subject)?.iter() {
        let length = result.length_of_array_like(vm)?;
        let matched = result.get(vm, Key::index(0))?.to_string(vm)?;
        let start = (result.get(vm, vm.names.index)?.to_number(vm)? as usize).min(subject.len());
        let captures = List::collect(vm, [Value::from(matched)]);
        for index in 1..length {
            vm.poll()?;
            vm.reserve_elements(index)?;
            let capture = result.get(vm, vm.integer_key(index))?;
            captures.push(if capture.is_undefined() { capture } else { capture.to_string(vm)?.into() });
        }
        let groups = Some(result.get(vm, vm.names.groups)?).filter(|groups| !groups.is_undefined());
        // The replacement of a match that goes backwards is computed and then dropped.
        let (range, mut dropped) = (start..start + matched.len(), StringBuilder::default());
        let out = if start >= rewrite.end() { rewrite.replace(vm, range.clone())? } else { &mut dropped };
        match replacer {
            Replacer::Function(function) => {
                [start.into(), subject.into()]
                    .into_iter()
                    .chain(groups)
                    .for_each(|value| captures.push(value));
                let call = |args: &[Value]| vm.call(function, Value::UNDEFINED, args);
                out.push(Value::from(vm.array_from(captures)).with_arguments(vm, call)?.to_string(vm)?);
            }
            Replacer::Template(text) => {
                let groups = groups.map(|groups| groups.to_object(vm)).transpose()?;
                let template = Template::parse(text.chars(), captures.len() - 1, groups.is_some());
                template.expand(out, subject.chars(), range, |out, capture| {
                    let value = match capture {
                        Capture::Numbered(index) => captures.at(index),
                        Capture::Named(name) => {
                            groups.map_or(Ok(Value::UNDEFINED), |groups| groups.get(vm, vm.key_from(name)))?
                        }
                    };
                    if !value.is_undefined() {
                        out.push(value.to_string(vm)?);
                    }
                    Ok(())
                })?;
            }
        }
    }
    Ok(())
}

fn collect_results(vm: &Vm, regexp: Object, subject: JsString) -> Completion<List<Object>> {
    let flags = FlagsText::of(vm, regexp.into())?;
    if !flags.has(b'g') {
        return Ok(List::collect(vm, regexp_exec(vm, regexp, subject)?));
    }
    regexp.set(vm, vm.names.last_index, 0)?;
    let results = List::new(vm);
    while let Some(result) = regexp_exec(vm, regexp, subject)? {
        vm.reserve_elements(results.len() as u64 + 1)?;
        results.push(result);
        step_past(vm, regexp, result, subject, flags.is_unicode())?;
    }
    Ok(results)
}
