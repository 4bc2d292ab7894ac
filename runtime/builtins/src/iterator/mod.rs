//! `Iterator`, and the prototypes that all built-in iterators inherit from.

pub mod async_from_sync;
mod concat;
mod consume;
mod helper;
mod transform;
mod zip;

use gbc_core::members::*;
use gbc_core::*;

use crate::support::{Outcome, Task, await_in, receiver, rejected_promise, require_object, subclass};

pub static ITERATOR: Blueprint = Blueprint::constructor(
    "Iterator",
    0,
    construct,
    &[&[
        prototype(&ITERATOR_PROTOTYPE),
        method("from", 1, from),
        method("concat", 0, concat::concat),
        method("zip", 1, zip::zip),
        method("zipKeyed", 1, zip::zip_keyed),
    ]],
);

/// <https://tc39.es/ecma262/#sec-%iterator.prototype%-object>
pub static ITERATOR_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        accessor(
            "constructor",
            |vm, _, _| Ok(vm.built_in(&ITERATOR).into()),
            |vm, this, args| set_on_instance(vm, this, vm.names.constructor, args.get(0)),
        ),
        accessor(
            "@@toStringTag",
            |vm, _, _| Ok(vm.string("Iterator").into()),
            |vm, this, args| set_on_instance(vm, this, vm.symbols.to_string_tag, args.get(0)),
        ),
        method("@@iterator", 0, |_, this, _| Ok(this)),
        method("@@dispose", 0, dispose),
    ],
    transform::METHODS,
    consume::METHODS,
])
.known_as(Intrinsic::IteratorPrototype);

/// <https://tc39.es/ecma262/#sec-asynciteratorprototype>
pub static ASYNC_ITERATOR_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    method("@@asyncIterator", 0, |_, this, _| Ok(this)),
    method("@@asyncDispose", 0, async_dispose),
]]);

/// <https://tc39.es/ecma262/#sec-iterator-constructor>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let new_target = subclass(args)
        .ok_or_else(|| vm.type_error("Iterator is an abstract class, which only a subclass can construct"))?;
    Ok(Object::with_shape(vm, vm.instance_shape(vm.prototype_from(new_target, &ITERATOR_PROTOTYPE)?), &[])
        .into())
}

/// <https://tc39.es/ecma262/#sec-SetterThatIgnoresPrototypeProperties>
fn set_on_instance(vm: &Vm, this: Value, key: Key, value: Value) -> Completion {
    let object = require_object(vm, this, "An iterator")?;
    if object == vm.built_in(&ITERATOR_PROTOTYPE) {
        return Err(
            vm.type_error(format_args!("Cannot assign to read only property '{key}' of Iterator.prototype"))
        );
    }
    if object.has_own_property(vm, key)? {
        object.set(vm, key, value)?
    } else {
        object.define_field(vm, key, value)?
    }
    Ok(Value::UNDEFINED)
}

/// The result of the iterator's `return` method, if it has one.
fn call_return(vm: &Vm, iterator: Value) -> Completion<Option<Value>> {
    iterator.get_method(vm, vm.names.r#return)?.map(|method| vm.call(method, iterator, &[])).transpose()
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-%iteratorprototype%-@@dispose>
fn dispose(vm: &Vm, this: Value, _: Args) -> Completion {
    call_return(vm, this).map(|_| Value::UNDEFINED)
}

traced! {
    struct Disposal {
        promise: Data<Promise>,
    }
}

impl Task for Disposal {
    fn resume(task: Gc<Managed<Self>>, vm: &Vm, outcome: Outcome) -> Completion<()> {
        task.promise.settle(vm, outcome.map(|_| Value::UNDEFINED));
        Ok(())
    }
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-%asynciteratorprototype%-@@asyncdispose>
fn async_dispose(vm: &Vm, this: Value, _: Args) -> Completion {
    let task = vm.manage(Disposal { promise: vm.new_promise() });
    let started = call_return(vm, this).and_then(|result| match result {
        Some(result) => await_in(vm, task, result),
        None => Disposal::resume(task, vm, Ok(Value::UNDEFINED)),
    });
    started.map_or_else(|thrown| rejected_promise(vm, thrown), |()| Ok(task.promise.into()))
}

/// <https://tc39.es/ecma262/#sec-getiteratorflattenable>, for an object or a string.
fn open_flattenable(vm: &Vm, source: Value) -> Completion<Iteration> {
    match source.get_method(vm, vm.symbols.iterator)? {
        Some(method) => Iteration::from_method(vm, source, method),
        None => Iteration::direct(vm, require_object(vm, source, "An iterator")?),
    }
}

/// The same, for an object only.
fn open_object(vm: &Vm, source: Value) -> Completion<Iteration> {
    open_flattenable(vm, require_object(vm, source, "An iterator or iterable")?.into())
}

/// Opens the receiver of a helper method, once `validate` has accepted the arguments. If that throws, the
/// iterator is closed.
#[inline]
fn open_receiver<T>(
    vm: &Vm,
    this: Value,
    validate: impl FnOnce() -> Completion<T>,
) -> Completion<(T, Iteration)> {
    let iterator = require_object(vm, this, "An iterator")?;
    let argument =
        validate().map_err(|thrown| Iteration::new(iterator, Value::UNDEFINED).close_after(vm, thrown))?;
    Ok((argument, Iteration::direct(vm, iterator)?))
}

traced! {
    /// What `Iterator.from` makes of an iterator that does not inherit from `Iterator.prototype`.
    struct Wrapped {
        inner: Iteration,
    }
}
impl ObjectData for Wrapped {}

/// <https://tc39.es/ecma262/#sec-%wrapforvaliditeratorprototype%-object>
static WRAPPED_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    method("next", 0, |vm, this, _| {
        let inner = receiver::<Wrapped>(vm, this, "Iterator")?.inner;
        vm.call(inner.next, inner.iterator, &[])
    }),
    method("return", 0, |vm, this, _| {
        let result = call_return(vm, receiver::<Wrapped>(vm, this, "Iterator")?.inner.iterator)?;
        Ok(result.unwrap_or_else(|| vm.iterator_result(Value::UNDEFINED, true).into()))
    }),
]])
.inherits(&ITERATOR_PROTOTYPE);

/// <https://tc39.es/ecma262/#sec-iterator.from>
fn from(vm: &Vm, _: Value, args: Args) -> Completion {
    let source = args.get(0);
    let inner = if source.is_string() { open_flattenable(vm, source)? } else { open_object(vm, source)? };
    if ops::ordinary_has_instance(vm, vm.built_in(&ITERATOR).into(), inner.iterator)? {
        return Ok(inner.iterator);
    }
    Ok(vm.new_data(vm.built_in(&WRAPPED_PROTOTYPE), Wrapped { inner }).into())
}
