//! The methods of `Iterator.prototype` that give another iterator.

use std::cell::Cell;

use gbc_core::members::*;
use gbc_core::*;

use super::helper::{Body, OpenIterator, close_after, new_helper};
use super::{open_object, open_receiver};
use crate::array::like::{append, copy_of};
use crate::support::is_text;

pub static METHODS: &[Member] = &[
    method("map", 1, map),
    method("filter", 1, filter),
    method("take", 1, take),
    method("drop", 1, drop_first),
    method("flatMap", 1, flat_map),
    method("chunks", 1, chunks),
    method("windows", 1, windows),
];

/// A step from the values of one iterator to those of a helper.
trait Stage: Trace + 'static {
    fn step(&self, vm: &Vm, source: &OpenIterator) -> Completion<Option<Value>>;

    /// Closes any iterators of its own.
    fn close(&self, _vm: &Vm) -> Completion<()> {
        Ok(())
    }
}

impl<T: Stage> Body for (T, OpenIterator) {
    fn step(&self, vm: &Vm) -> Completion<Option<Value>> {
        // A source that threw has been let go of, so only the stage's own failures close it.
        self.0.step(vm, &self.1).map_err(|thrown| self.1.get().close_after(vm, thrown))
    }

    fn close(&self, vm: &Vm) -> Completion<()> {
        close_after(vm, self.0.close(vm), self.1.get())
    }
}

fn pipe<T: Stage>(vm: &Vm, this: Value, make: impl FnOnce() -> Completion<T>) -> Completion {
    let (stage, source) = open_receiver(vm, this, make)?;
    new_helper(vm, (stage, OpenIterator::from(source)))
}

traced! {
    /// A function that is called with each value and its index.
    pub(super) struct Callback {
        function: Object,
        index: Cell<u64>,
    }
}

impl Callback {
    pub fn new(vm: &Vm, function: Value) -> Completion<Self> {
        Ok(Self { function: function.to_callable(vm)?, index: 0.into() })
    }

    #[inline]
    pub fn call(&self, vm: &Vm, value: Value) -> Completion {
        let index = self.index.replace(self.index.get() + 1);
        vm.call(self.function, Value::UNDEFINED, &[value, index.into()])
    }
}

traced! {
    struct Map {
        mapper: Callback,
    }
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.map>
fn map(vm: &Vm, this: Value, args: Args) -> Completion {
    pipe(vm, this, || Ok(Map { mapper: Callback::new(vm, args.get(0))? }))
}

impl Stage for Map {
    fn step(&self, vm: &Vm, source: &OpenIterator) -> Completion<Option<Value>> {
        source.step(vm)?.map(|value| self.mapper.call(vm, value)).transpose()
    }
}

traced! {
    struct Filter {
        predicate: Callback,
    }
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.filter>
fn filter(vm: &Vm, this: Value, args: Args) -> Completion {
    pipe(vm, this, || Ok(Filter { predicate: Callback::new(vm, args.get(0))? }))
}

impl Stage for Filter {
    fn step(&self, vm: &Vm, source: &OpenIterator) -> Completion<Option<Value>> {
        while let Some(value) = source.step(vm)? {
            if self.predicate.call(vm, value)?.to_boolean() {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }
}

/// A number of values: a safe integer that is not negative, or infinity.
pub(super) fn to_count(vm: &Vm, number: f64) -> Completion<f64> {
    if (0.0..=Value::MAX_SAFE_INTEGER as f64).contains(&number.trunc()) || number == f64::INFINITY {
        return Ok(number.trunc());
    }
    Err(vm.range_error(format_args!("{} is not a valid number of values", Value::from(number).describe())))
}

/// Takes one from `remaining`, unless it is zero.
fn count_down(remaining: &Cell<f64>) -> bool {
    remaining.replace((remaining.get() - 1.0).max(0.0)) > 0.0
}

traced! {
    struct Take {
        remaining: Cell<f64>,
    }
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.take>
fn take(vm: &Vm, this: Value, args: Args) -> Completion {
    pipe(vm, this, || Ok(Take { remaining: to_count(vm, args.get(0).to_number(vm)?)?.into() }))
}

impl Stage for Take {
    fn step(&self, vm: &Vm, source: &OpenIterator) -> Completion<Option<Value>> {
        if count_down(&self.remaining) { source.step(vm) } else { source.close(vm).map(|()| None) }
    }
}

traced! {
    struct DropFirst {
        remaining: Cell<f64>,
    }
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.drop>
fn drop_first(vm: &Vm, this: Value, args: Args) -> Completion {
    pipe(vm, this, || Ok(DropFirst { remaining: to_count(vm, args.get(0).to_number(vm)?)?.into() }))
}

impl Stage for DropFirst {
    fn step(&self, vm: &Vm, source: &OpenIterator) -> Completion<Option<Value>> {
        while count_down(&self.remaining) && source.skip(vm)? {}
        source.step(vm)
    }
}

traced! {
    struct FlatMap {
        mapper: Callback,
        inner: OpenIterator,
    }
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.flatmap>
fn flat_map(vm: &Vm, this: Value, args: Args) -> Completion {
    pipe(vm, this, || Ok(FlatMap { mapper: Callback::new(vm, args.get(0))?, inner: OpenIterator::default() }))
}

impl Stage for FlatMap {
    fn step(&self, vm: &Vm, source: &OpenIterator) -> Completion<Option<Value>> {
        loop {
            if let Some(value) = self.inner.step(vm)? {
                return Ok(Some(value));
            }
            let Some(value) = source.step(vm)? else { return Ok(None) };
            self.inner.set(open_object(vm, self.mapper.call(vm, value)?)?);
        }
    }

    fn close(&self, vm: &Vm) -> Completion<()> {
        self.inner.close(vm)
    }
}

/// The size of a chunk or a window, which is not converted.
fn to_size(vm: &Vm, value: Value) -> Completion<u32> {
    let size = value
        .as_number()
        .filter(|size| size.fract() == 0.0)
        .ok_or_else(|| vm.not_a("whole number", value))?;
    if (1.0..=u32::MAX.into()).contains(&size) {
        Ok(size as u32)
    } else {
        Err(vm.range_error("The size must be from 1 to 2 ** 32 - 1"))
    }
}

/// Adds values to `buffer` until it has `size` of them, and says whether there were enough.
fn fill(vm: &Vm, buffer: Elements, size: u32, source: &OpenIterator) -> Completion<bool> {
    while buffer.len() < size {
        let Some(value) = source.step(vm)? else { return Ok(false) };
        append(vm, buffer, value)?;
    }
    Ok(true)
}

traced! {
    struct Chunks {
        size: u32,
    }
}

/// <https://tc39.es/proposal-iterator-chunking/#sec-iterator.prototype.chunks>
fn chunks(vm: &Vm, this: Value, args: Args) -> Completion {
    pipe(vm, this, || Ok(Chunks { size: to_size(vm, args.get(0))? }))
}

impl Stage for Chunks {
    fn step(&self, vm: &Vm, source: &OpenIterator) -> Completion<Option<Value>> {
        let chunk = vm.new_array(&[]);
        fill(vm, chunk, self.size, source).map(|_| (!chunk.is_empty()).then_some(chunk.into()))
    }
}

traced! {
    struct Windows {
        size: u32,
        /// Whether a source shorter than one window still gives one. It lapses at the first step.
        allows_partial: Cell<bool>,
        buffer: Elements,
    }
}

/// <https://tc39.es/proposal-iterator-chunking/#sec-iterator.prototype.windows>
fn windows(vm: &Vm, this: Value, args: Args) -> Completion {
    pipe(vm, this, || {
        let (size, undersized) = (to_size(vm, args.get(0))?, args.get(1));
        let allows_partial = is_text(undersized, "allow-partial");
        if !allows_partial && !undersized.is_undefined() && !is_text(undersized, "only-full") {
            return Err(
                vm.type_error("The second argument of windows must be \"only-full\" or \"allow-partial\"")
            );
        }
        Ok(Windows { size, allows_partial: allows_partial.into(), buffer: vm.new_array(&[]) })
    })
}

impl Stage for Windows {
    fn step(&self, vm: &Vm, source: &OpenIterator) -> Completion<Option<Value>> {
        let allows_partial = self.allows_partial.take();
        if !(fill(vm, self.buffer, self.size, source)? || allows_partial) || self.buffer.is_empty() {
            return Ok(None);
        }
        let window = copy_of(vm, self.buffer, 0..self.buffer.len())?;
        self.buffer.drop_front(1);
        Ok(Some(window.into()))
    }
}
