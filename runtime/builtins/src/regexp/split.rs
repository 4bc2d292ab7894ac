//! `RegExp.prototype[Symbol.split]`.

use gbc_core::*;

use super::exec::regexp_exec;
use super::pattern::{Pattern, advance};
use super::{FlagsText, species_constructor, this_object, untouched};

/// The result of a split, which ignores parts beyond its limit.
pub(crate) struct Parts {
    array: Elements,
    room: u32,
}

impl Parts {
    #[inline]
    pub fn new(vm: &Vm, limit: Value) -> Completion<Self> {
        let room = if limit.is_undefined() { u32::MAX } else { limit.to_uint32(vm)? };
        Ok(Self { array: vm.new_array(&[]), room })
    }

    pub fn room(&self) -> usize {
        self.room as usize
    }

    #[inline]
    pub fn push(&mut self, vm: &Vm, part: Value) -> Completion<()> {
        if self.array.len() == self.array.capacity() {
            vm.poll()?;
            vm.reserve_elements(u64::from(self.array.len()) + 1)?;
        }
        if self.room > 0 {
            self.room -= 1;
            self.array.push(part);
        }
        Ok(())
    }

    /// Ends with what is left of `subject` from `start`.
    #[inline]
    pub fn finish(mut self, vm: &Vm, subject: JsString, start: usize) -> Completion {
        self.push(vm, subject.substring(vm, start, subject.len()).into())?;
        Ok(self.array.into())
    }
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.split%>
pub(crate) fn split(vm: &Vm, this: Value, subject: Value, limit: Value) -> Completion {
    let (object, subject) = (this_object(vm, this)?, subject.to_string(vm)?);
    match untouched(vm, this).filter(|_| !limit.is_object()) {
        Some(regexp) => split_directly(vm, regexp.pattern.get(), subject, Parts::new(vm, limit)?),
        None => split_by_protocol(vm, object, subject, limit),
    }
}

/// One search takes the place of trying a sticky copy at each position.
fn split_directly(vm: &Vm, pattern: Pattern, subject: JsString, mut parts: Parts) -> Completion {
    if subject.is_empty() && pattern.run(vm, subject, 0, true)?.is_some() {
        return Ok(parts.array.into());
    }
    let (mut start, mut next) = (0, 0);
    while next < subject.len()
        && parts.room() > 0
        && let Some(found) = &pattern.run(vm, subject, next, false)?
        && found.range().start < subject.len()
    {
        let separator = found.range();
        pattern.shared.last_match.record(pattern, subject, separator.start);
        next = found.next_start();
        if separator.end != start {
            parts.push(vm, subject.substring(vm, start, separator.start).into())?;
            (1..found.len()).try_for_each(|index| parts.push(vm, found.text(vm, index)))?;
            start = separator.end;
        }
    }
    parts.finish(vm, subject, start)
}

fn split_by_protocol(vm: &Vm, regexp: Object, subject: JsString, limit: Value) -> Completion {
    let (constructor, flags) = (species_constructor(vm, regexp)?, FlagsText::of(vm, regexp.into())?);
    let sticky = if flags.has(b'y') { flags.0 } else { flags.0.concat(vm, vm.string("y"))? };
    let splitter = vm.construct(constructor, &[regexp.into(), sticky.into()], constructor)?;
    let mut parts = Parts::new(vm, limit)?;
    if parts.room() == 0 || (subject.is_empty() && regexp_exec(vm, splitter, subject)?.is_some()) {
        return Ok(parts.array.into());
    }
    let (mut start, mut next) = (0, 0);
    while next < subject.len() && parts.room() > 0 {
        vm.poll()?;
        splitter.set(vm, vm.names.last_index, next)?;
        let result = regexp_exec(vm, splitter, subject)?;
        let end = match result {
            Some(_) => (splitter.get(vm, vm.names.last_index)?.to_length(vm)? as usize).min(subject.len()),
            None => start,
        };
        let Some(result) = result.filter(|_| end != start) else {
            next = advance(subject, next, flags.is_unicode());
            continue;
        };
        parts.push(vm, subject.substring(vm, start, next).into())?;
        let length = if parts.room() == 0 { 0 } else { result.length_of_array_like(vm)? };
        for index in (1..length).take(parts.room()) {
            parts.push(vm, result.get(vm, vm.integer_key(index))?)?;
        }
        (start, next) = (end, end);
    }
    parts.finish(vm, subject, start)
}
