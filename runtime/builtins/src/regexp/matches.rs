//! `match`, `matchAll` and `search`.

use gbc_core::members::*;
use gbc_core::*;
use gbc_regexp::Flags;

use super::exec::{built_in_exec, regexp_exec, step_past};
use super::{
    FlagsText, RegExp, last_index, pattern, set_last_index, species_constructor, this_object, untouched,
};
use crate::support::receiver;

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.match%>
pub(crate) fn r#match(vm: &Vm, this: Value, subject: Value) -> Completion {
    let (object, subject) = (this_object(vm, this)?, subject.to_string(vm)?);
    let result = match untouched(vm, this) {
        Some(regexp) if regexp.flags().contains(Flags::GLOBAL) => match_globally(vm, regexp, subject)?,
        Some(regexp) => built_in_exec(vm, regexp, subject)?,
        None => match_by_protocol(vm, object, subject)?,
    };
    Ok(result.map_or(Value::NULL, Value::from))
}

fn append(vm: &Vm, matches: &mut Option<Elements>, text: Value) -> Completion<()> {
    let array = matches.get_or_insert_with(|| vm.new_array(&[]));
    vm.reserve_elements(u64::from(array.len()) + 1)?;
    array.push(text);
    vm.poll()
}

fn match_globally(vm: &Vm, regexp: Data<RegExp>, subject: JsString) -> Completion<Option<Object>> {
    set_last_index(vm, regexp, 0)?;
    let (pattern, mut matches, mut start) = (regexp.pattern.get(), None, 0);
    while let Some(found) = &pattern::find(vm, &pattern, subject, start)? {
        start = found.next_start();
        append(vm, &mut matches, found.text(vm, 0))?;
    }
    Ok(matches.map(Elements::object))
}

fn match_by_protocol(vm: &Vm, regexp: Object, subject: JsString) -> Completion<Option<Object>> {
    let flags = FlagsText::of(vm, regexp.into())?;
    if !flags.has(b'g') {
        return regexp_exec(vm, regexp, subject);
    }
    regexp.set(vm, vm.names.last_index, 0)?;
    let mut matches = None;
    while let Some(result) = regexp_exec(vm, regexp, subject)? {
        append(vm, &mut matches, step_past(vm, regexp, result, subject, flags.is_unicode())?.into())?;
    }
    Ok(matches.map(Elements::object))
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.search%>
pub(crate) fn search(vm: &Vm, this: Value, subject: Value) -> Completion {
    let (object, subject) = (this_object(vm, this)?, subject.to_string(vm)?);
    if let Some(pattern) = untouched(vm, this).map(|regexp| regexp.pattern.get()) {
        return Ok(pattern::find(vm, &pattern, subject, 0)?
            .map_or(Value::int(-1), |found| found.range().start.into()));
    }
    let key = vm.names.last_index;
    let previous = object.get(vm, key)?;
    if !previous.same_value(Value::int(0)) {
        object.set(vm, key, 0)?;
    }
    let result = regexp_exec(vm, object, subject)?;
    if !object.get(vm, key)?.same_value(previous) {
        object.set(vm, key, previous)?;
    }
    result.map_or(Ok(Value::int(-1)), |result| result.get(vm, vm.names.index))
}

static ITERATOR_PROTOTYPE: Blueprint =
    Blueprint::object(&[&[iterator_next(step), tag("RegExp String Iterator")]])
        .inherits_intrinsic(Intrinsic::IteratorPrototype);

traced! {
    struct MatchIterator {
        /// `None` once it is done.
        regexp: Field<Option<Object>>,
        subject: JsString,
        is_global: bool,
        is_unicode: bool,
    }
}
impl ObjectData for MatchIterator {}

/// <https://tc39.es/ecma262/#sec-regexp-prototype-%symbol.matchall%>
pub(crate) fn match_all(vm: &Vm, this: Value, subject: Value) -> Completion {
    let (object, subject) = (this_object(vm, this)?, subject.to_string(vm)?);
    let (copy, is_global, is_unicode) = if let Some(regexp) = untouched(vm, this) {
        let copy = RegExp::new(vm, regexp.pattern.get());
        set_last_index(vm, copy, last_index(vm, regexp)?)?;
        (copy.object(), regexp.flags().contains(Flags::GLOBAL), regexp.flags().is_unicode())
    } else {
        let (constructor, flags) = (species_constructor(vm, object)?, FlagsText::of(vm, this)?);
        let copy = vm.construct(constructor, &[this, flags.0.into()], constructor)?;
        copy.set(vm, vm.names.last_index, object.get(vm, vm.names.last_index)?.to_length(vm)?)?;
        (copy, flags.has(b'g'), flags.is_unicode())
    };
    let iterator = MatchIterator { regexp: Field::new(Some(copy)), subject, is_global, is_unicode };
    Ok(vm.new_data(vm.built_in(&ITERATOR_PROTOTYPE), iterator).into())
}

/// <https://tc39.es/ecma262/#sec-%regexpstringiteratorprototype%.next>
fn step(vm: &Vm, this: Value) -> Completion<Option<Value>> {
    let iterator = receiver::<MatchIterator>(vm, this, "RegExp String Iterator")?;
    let Some(regexp) = iterator.regexp.get() else { return Ok(None) };
    let result = regexp_exec(vm, regexp, iterator.subject)?;
    match result.filter(|_| iterator.is_global) {
        Some(result) => _ = step_past(vm, regexp, result, iterator.subject, iterator.is_unicode)?,
        None => iterator.regexp.set(None),
    }
    Ok(result.map(Value::from))
}
