//! `Array`: the constructor, and the tables of its methods.

mod callbacks;
mod copy;
mod from_async;
pub(crate) mod iterator;
pub(crate) mod like;
mod mutate;
mod search;
pub(crate) mod sort;
pub mod text;

use gbc_core::members::*;
use gbc_core::*;

pub(crate) use self::callbacks::finish_walk;

use self::iterator::{ARRAY_VALUES, IterationKind, new_array_iterator};
use self::like::{ArrayLike, iterable_to_array, unpacked};
use crate::support::{add_field, optional_callable, subclass};

pub static ARRAY: Blueprint = Blueprint::constructor(
    "Array",
    1,
    construct,
    &[&[
        prototype(&ARRAY_PROTOTYPE),
        method("isArray", 1, is_array),
        method("from", 1, from),
        method("fromAsync", 1, from_async::from_async),
        method("of", 0, of),
        species(),
    ]],
)
.known_as(Intrinsic::Array);

pub static ARRAY_PROTOTYPE: Blueprint = Blueprint::custom(
    create_prototype,
    &[&[
        object("constructor", &ARRAY),
        method("at", 1, search::at),
        method("concat", 1, copy::concat),
        method("copyWithin", 2, mutate::copy_within),
        method("fill", 1, mutate::fill),
        method("find", 1, callbacks::find),
        method("findIndex", 1, callbacks::find_index),
        method("findLast", 1, callbacks::find_last),
        method("findLastIndex", 1, callbacks::find_last_index),
        method("lastIndexOf", 1, search::last_index_of),
        method("pop", 0, mutate::pop),
        quick_method("push", 1, mutate::push, mutate::push_within_capacity),
        method("reverse", 0, mutate::reverse),
        method("shift", 0, mutate::shift),
        method("unshift", 1, mutate::unshift),
        method("slice", 2, copy::slice),
        method("sort", 1, sort::sort),
        method("splice", 2, mutate::splice),
        method("includes", 1, search::includes),
        method("indexOf", 1, search::index_of),
        method("join", 1, text::join),
        method("keys", 0, keys),
        method("entries", 0, entries),
        object("values", &ARRAY_VALUES),
        method("forEach", 1, callbacks::for_each),
        method("filter", 1, callbacks::filter),
        method("flat", 0, copy::flat),
        method("flatMap", 1, copy::flat_map),
        method("map", 1, callbacks::map),
        method("every", 1, callbacks::every),
        method("some", 1, callbacks::some),
        method("reduce", 1, callbacks::reduce),
        method("reduceRight", 1, callbacks::reduce_right),
        method("toReversed", 0, copy::to_reversed),
        method("toSorted", 1, sort::to_sorted),
        method("toSpliced", 2, copy::to_spliced),
        method("with", 2, copy::with),
        method("toLocaleString", 0, text::to_locale_string),
        object("toString", &ARRAY_TO_STRING),
        object("@@iterator", &ARRAY_VALUES),
        computed("@@unscopables", unscopables).with(Attributes::CONFIGURABLE),
    ]],
)
.known_as(Intrinsic::ArrayPrototype);

/// Typed arrays share it.
pub static ARRAY_TO_STRING: Blueprint = Blueprint::function(Native::new("toString", 0, text::to_string), &[]);

fn create_prototype(vm: &Vm, parent: Option<Object>) -> Object {
    vm.new_array_inheriting(parent, 0).object()
}

/// <https://tc39.es/ecma262/#sec-array.prototype-%symbol.unscopables%>
fn unscopables(vm: &Vm) -> Value {
    let names = "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap includes keys \
                 toReversed toSorted toSpliced values";
    let object = vm.new_object_with(None);
    names.split(' ').for_each(|name| add_field(vm, object, vm.key(name), true));
    object.into()
}

/// <https://tc39.es/ecma262/#sec-array>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let prototype =
        subclass(args).map(|new_target| vm.prototype_from(new_target, &ARRAY_PROTOTYPE)).transpose()?;
    if let Some(length) = args.get(0).as_number().filter(|_| args.len() == 1) {
        if f64::from(length as u32) != length {
            return Err(vm.invalid_array_length());
        }
        return vm.array_create(length as u64, prototype).map(Value::from);
    }
    let array = vm.array_create(args.len() as u64, prototype)?;
    (0..).zip(args.all()).for_each(|(index, &value)| array.put(index, value));
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-array.isarray>
fn is_array(vm: &Vm, _: Value, args: Args) -> Completion {
    args.get(0).is_array(vm).map(Value::from)
}

/// The receiver of a static method, if it is a constructor other than `Array`.
fn custom_constructor(vm: &Vm, this: Value) -> Option<Object> {
    this.as_constructor().filter(|&constructor| constructor != vm.intrinsic(Intrinsic::Array))
}

/// The object that `from`, `fromAsync` and `of` fill.
fn create_result(vm: &Vm, this: Value, length: Option<u64>) -> Completion<ArrayLike> {
    let object = match custom_constructor(vm, this) {
        Some(constructor) => vm.construct(constructor, length.map(Value::from).as_slice(), constructor)?,
        None => vm.array_create(length.unwrap_or(0), None)?.object(),
    };
    Ok(ArrayLike { object, length: length.unwrap_or(0) })
}

/// <https://tc39.es/ecma262/#sec-array.from>
fn from(vm: &Vm, this: Value, args: Args) -> Completion {
    let (items, mapper) = (args.get(0), optional_callable(vm, args.get(1))?);
    if let Some(source) =
        items.as_iterable_array(vm).filter(|_| mapper.is_none() && custom_constructor(vm, this).is_none())
    {
        return unpacked(vm, source).map(Value::from);
    }
    let store = |result: ArrayLike, index: u64, value| {
        let mapped =
            mapper.map_or(Ok(value), |mapper| vm.call(mapper, args.get(2), &[value, index.into()]))?;
        result.define(vm, index, mapped)
    };
    let Some(method) = items.get_method(vm, vm.symbols.iterator)? else {
        let source = ArrayLike::of(vm, items)?;
        let result = create_result(vm, this, Some(source.length))?;
        (0..source.length).try_for_each(|index| store(result, index, source.get(vm, index)?))?;
        return result.set_length(vm, source.length).map(|()| result.into());
    };
    if mapper.is_none() && custom_constructor(vm, this).is_none() {
        return iterable_to_array(vm, Iteration::from_method(vm, items, method)?).map(Value::from);
    }
    let (result, mut count) = (create_result(vm, this, None)?, 0);
    let mut iteration = Iteration::from_method(vm, items, method)?;
    while let Some(value) = iteration.step(vm)? {
        store(result, count, value).map_err(|thrown| iteration.close_after(vm, thrown))?;
        count += 1;
    }
    result.set_length(vm, count).map(|()| result.into())
}

/// <https://tc39.es/ecma262/#sec-array.of>
fn of(vm: &Vm, this: Value, args: Args) -> Completion {
    let result = create_result(vm, this, Some(args.len() as u64))?;
    (0..).zip(args.all()).try_for_each(|(index, &value)| result.define(vm, index, value))?;
    result.set_length(vm, result.length).map(|()| result.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.keys>
fn keys(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(new_array_iterator(vm, this.to_object(vm)?, IterationKind::Keys).into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.entries>
fn entries(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(new_array_iterator(vm, this.to_object(vm)?, IterationKind::Entries).into())
}
