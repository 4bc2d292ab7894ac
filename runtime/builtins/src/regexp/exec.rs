//! Running a regular expression once.

use gbc_core::*;
use gbc_regexp::Flags;

use super::pattern::{self, Match, Pattern, Shared};
use super::{RegExp, last_index, set_last_index, this_object, this_regexp, untouched};

/// <https://tc39.es/ecma262/#sec-regexpbuiltinexec>, with `finish` in place of making the array. `finish` must
/// run no script.
#[inline(always)]
pub(super) fn built_in_match<R>(
    vm: &Vm,
    regexp: Data<RegExp>,
    subject: JsString,
    finish: impl FnOnce(Pattern, &Match) -> R,
) -> Completion<Option<R>> {
    let last_index = last_index(vm, regexp)?;
    let pattern = regexp.pattern.get();
    let uses_last_index = pattern.flags.intersects(Flags::GLOBAL | Flags::STICKY);
    let (end, result) =
        match &pattern::find(vm, &pattern, subject, if uses_last_index { last_index } else { 0 })? {
            Some(found) => (found.range().end, Some(finish(pattern, found))),
            None => (0, None),
        };
    if uses_last_index {
        set_last_index(vm, regexp, end)?;
    }
    Ok(result)
}

pub(super) fn built_in_exec(vm: &Vm, regexp: Data<RegExp>, subject: JsString) -> Completion<Option<Object>> {
    built_in_match(vm, regexp, subject, |pattern, found| match_array(vm, pattern, found))
}

#[inline]
pub(super) fn match_array(vm: &Vm, pattern: Pattern, found: &Match) -> Object {
    // Filling an array as it is made takes no barriers.
    let mut room = [Value::UNDEFINED; 12];
    let count = found.len().min(room.len());
    room[..count].iter_mut().enumerate().for_each(|(index, slot)| *slot = found.text(vm, index));
    let array = vm.new_array_with_room(&room[..count], found.len() as u32);
    (count..found.len()).for_each(|index| array.push(found.text(vm, index)));
    let groups = found.groups(vm, |index| array.get(index as u32).unwrap_or_default());
    let shared = if pattern.shared.realm == vm.realm() { pattern.shared } else { Shared::get(vm) };
    let array = array.object();
    array.initialize_slots(shared.match_shape, &[found.range().start.into(), found.subject.into(), groups]);
    if pattern.flags.contains(Flags::HAS_INDICES) {
        array.add_named(vm, vm.key("indices"), indices(vm, found), Attributes::PLAIN, Growth::Named);
    }
    array
}

/// <https://tc39.es/ecma262/#sec-makematchindicesindexpairarray>
fn indices(vm: &Vm, found: &Match) -> Value {
    let array = vm.new_array_with_room(&[], found.len() as u32);
    for range in (0..found.len()).map(|index| found.capture(index)) {
        array.push(
            range.map_or(Value::UNDEFINED, |range| {
                vm.new_array(&[range.start.into(), range.end.into()]).into()
            }),
        );
    }
    let groups = found.groups(vm, |index| array.get(index as u32).unwrap_or_default());
    array.object().add_named(vm, vm.names.groups, groups, Attributes::PLAIN, Growth::Named);
    array.into()
}

/// <https://tc39.es/ecma262/#sec-regexpexec>
pub(super) fn regexp_exec(vm: &Vm, regexp: Object, subject: JsString) -> Completion<Option<Object>> {
    if let Some(regexp) = untouched(vm, regexp.into()) {
        return built_in_exec(vm, regexp, subject);
    }
    let exec = regexp.get(vm, vm.names.exec)?;
    if !exec.is_callable() {
        return built_in_exec(vm, this_regexp(vm, regexp.into())?, subject);
    }
    let result = vm.call(exec, regexp, &[subject.into()])?;
    if !result.is_object() && !result.is_null() {
        return Err(vm.type_error("The result of exec must be an object or null"));
    }
    Ok(result.as_object())
}

/// The whole match in a result of [`regexp_exec`]. If that is empty, `lastIndex` moves on.
pub(super) fn step_past(
    vm: &Vm,
    regexp: Object,
    result: Object,
    subject: JsString,
    is_unicode: bool,
) -> Completion<JsString> {
    vm.poll()?;
    let matched = result.get(vm, Key::index(0))?.to_string(vm)?;
    if matched.is_empty() {
        let index = regexp.get(vm, vm.names.last_index)?.to_length(vm)? as usize;
        regexp.set(vm, vm.names.last_index, pattern::advance(subject, index, is_unicode))?;
    }
    Ok(matched)
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.exec>
pub(super) fn exec(vm: &Vm, this: Value, args: Args) -> Completion {
    let regexp = this_regexp(vm, this)?;
    Ok(built_in_exec(vm, regexp, args.get(0).to_string(vm)?)?.map_or(Value::NULL, Value::from))
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.test>
pub(super) fn test(vm: &Vm, this: Value, args: Args) -> Completion {
    let (object, subject) = (this_object(vm, this)?, args.get(0).to_string(vm)?);
    match untouched(vm, this) {
        Some(regexp) => Ok(built_in_match(vm, regexp, subject, |_, _| ())?.is_some().into()),
        None => Ok(regexp_exec(vm, object, subject)?.is_some().into()),
    }
}
