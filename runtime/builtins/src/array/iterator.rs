//! Iterators over arrays, typed arrays and array-like objects.

use std::cell::Cell;

use gbc_core::members::*;
use gbc_core::*;

use super::like::ArrayLike;
use crate::support::receiver;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IterationKind {
    Keys,
    Values,
    Entries,
}
untraced!(IterationKind);

impl IterationKind {
    /// What an iterator of this kind gives for an entry.
    #[inline(always)]
    pub fn select(self, vm: &Vm, key: Value, value: Value) -> Value {
        match self {
            Self::Keys => key,
            Self::Values => value,
            Self::Entries => vm.new_array(&[key, value]).pack(),
        }
    }
}

traced! {
    pub struct ArrayIterator {
        /// Absent once it is done.
        source: Field<Option<Object>>,
        index: Cell<u64>,
        kind: IterationKind,
    }
}
impl ObjectData for ArrayIterator {}

/// <https://tc39.es/ecma262/#sec-array.prototype.values>
pub static ARRAY_VALUES: Blueprint = Blueprint::function(
    Native::new("values", 0, |vm, this, _| Ok(values_from(vm, this.to_object(vm)?, 0).into())),
    &[],
)
.known_as(Intrinsic::ArrayValues);

pub static ARRAY_ITERATOR_PROTOTYPE: Blueprint =
    Blueprint::object(&[&[iterator_next(step), tag("Array Iterator")]])
        .inherits_intrinsic(Intrinsic::IteratorPrototype)
        .known_as(Intrinsic::ArrayIteratorPrototype);

fn create(vm: &Vm, source: Object, kind: IterationKind, index: u64) -> Object {
    let iterator = ArrayIterator { source: Field::new(Some(source)), index: index.into(), kind };
    vm.new_data(vm.intrinsic(Intrinsic::ArrayIteratorPrototype), iterator).object()
}

/// <https://tc39.es/ecma262/#sec-createarrayiterator>
pub fn new_array_iterator(vm: &Vm, source: Object, kind: IterationKind) -> Object {
    create(vm, source, kind, 0)
}

/// The iterator of `source.values()`, advanced to `index`.
pub fn values_from(vm: &Vm, source: Object, index: u32) -> Object {
    create(vm, source, IterationKind::Values, index.into())
}

/// <https://tc39.es/ecma262/#sec-%arrayiteratorprototype%.next>
fn step(vm: &Vm, this: Value) -> Completion<Option<Value>> {
    let iterator = receiver::<ArrayIterator>(vm, this, "Array Iterator")?;
    let Some(object) = iterator.source.get() else { return Ok(None) };
    match Value::from(object).as_array() {
        Some(array) => step_with(vm, iterator, object, |index| array.get(index)),
        None => step_typed_array(vm, iterator, object),
    }
}

#[inline(never)]
fn step_typed_array(vm: &Vm, iterator: Data<ArrayIterator>, object: Object) -> Completion<Option<Value>> {
    step_with(vm, iterator, object, |index| object.as_typed_array()?.get_element(vm, index as usize))
}

/// `element` declines unless the element is plainly there.
#[inline(always)]
fn step_with(
    vm: &Vm,
    iterator: Data<ArrayIterator>,
    object: Object,
    element: impl FnOnce(u32) -> Option<Value>,
) -> Completion<Option<Value>> {
    let index = iterator.index.get();
    let present = i32::try_from(index).ok().and_then(|index| element(index as u32));
    let Some(value) = present else { return step_slowly(vm, iterator, object) };
    iterator.index.set(index + 1);
    Ok(Some(iterator.kind.select(vm, Value::int(index as i32), value)))
}

#[inline(never)]
fn step_slowly(vm: &Vm, iterator: Data<ArrayIterator>, object: Object) -> Completion<Option<Value>> {
    let index = iterator.index.get();
    let length = match object.as_typed_array() {
        Some(array) => {
            array.length().ok_or_else(|| vm.type_error("The typed array is detached or out of bounds"))?
                as u64
        }
        None => object.length_of_array_like(vm)?,
    };
    if index >= length {
        iterator.source.set(None);
        return Ok(None);
    }
    iterator.index.set(index + 1);
    let value = match (iterator.kind, object.as_typed_array()) {
        (IterationKind::Keys, _) => Value::UNDEFINED,
        (_, Some(array)) => array.get_element(vm, index as usize).unwrap_or_default(),
        (_, None) => ArrayLike { object, length }.get(vm, index)?,
    };
    Ok(Some(iterator.kind.select(vm, index.into(), value)))
}
