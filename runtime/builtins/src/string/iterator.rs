//! The iterator over the code points of a string.

use std::cell::Cell;

use gbc_core::members::*;
use gbc_core::*;

use super::this_string;
use crate::support::receiver;

static STRING_ITERATOR_PROTOTYPE: Blueprint =
    Blueprint::object(&[&[iterator_next(step), tag("String Iterator")]])
        .inherits_intrinsic(Intrinsic::IteratorPrototype);

traced! {
    struct StringIterator {
        string: JsString,
        position: Cell<usize>,
    }
}
impl ObjectData for StringIterator {}

/// <https://tc39.es/ecma262/#sec-string.prototype-%symbol.iterator%>
pub(super) fn create(vm: &Vm, this: Value, _: Args) -> Completion {
    let string = this_string(vm, this, "[Symbol.iterator]")?;
    let iterator = StringIterator { string, position: Cell::new(0) };
    Ok(vm.new_data(vm.built_in(&STRING_ITERATOR_PROTOTYPE), iterator).into())
}

/// <https://tc39.es/ecma262/#sec-%stringiteratorprototype%.next>
fn step(vm: &Vm, this: Value) -> Completion<Option<Value>> {
    let iterator = receiver::<StringIterator>(vm, this, "String Iterator")?;
    let (string, start) = (iterator.string, iterator.position.get());
    if start >= string.len() {
        return Ok(None);
    }
    let end = start + string.chars().code_point_at(start).1;
    iterator.position.set(end);
    Ok(Some(string.substring(vm, start, end).into()))
}
