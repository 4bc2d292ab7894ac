//! The iterator protocol, with short cuts for arrays and built-in iterators.

use crate::*;

/// An iterator record. When an array is walked directly, `iterator` is the array and `next` the index.
#[derive(Clone, Copy)]
pub struct Iteration {
    /// Undefined once the iteration is done.
    pub iterator: Value,
    pub next: Value,
}

impl Trace for Iteration {
    fn trace(&self, tracer: &mut Tracer) {
        (self.iterator, self.next).trace(tracer);
    }
}

impl Iteration {
    /// `GetIterator(iterable, sync)`
    #[inline]
    pub fn of(vm: &Vm, iterable: Value) -> Completion<Self> {
        Self::open_named(vm, iterable, |_| None)
    }

    /// The `IterOpen` instruction.
    #[inline]
    pub fn open(vm: &Vm, iterable: Value) -> Completion<Self> {
        Self::open_named(vm, iterable, Vm::subject)
    }

    #[inline]
    fn open_named(vm: &Vm, iterable: Value, name: fn(&Vm) -> Option<String>) -> Completion<Self> {
        match iterable.as_iterable_array(vm) {
            Some(_) => Ok(Self { iterator: iterable, next: Value::int(0) }),
            None => Self::direct(vm, vm.named_iterator_object(iterable, name)?),
        }
    }

    /// `GetIteratorFromMethod`
    pub fn from_method(vm: &Vm, iterable: Value, method: Object) -> Completion<Self> {
        Self::direct(vm, vm.call_iterator_method(iterable, method)?)
    }

    /// `GetIteratorDirect`
    #[inline]
    pub fn direct(vm: &Vm, iterator: Object) -> Completion<Self> {
        Ok(Self::new(iterator, iterator.get(vm, vm.names.next)?))
    }

    #[inline]
    pub fn new(iterator: Object, next: Value) -> Self {
        // A number cannot be called either way, and would be taken for an index.
        Self { iterator: iterator.into(), next: if next.is_number() { Value::UNDEFINED } else { next } }
    }

    /// `IteratorStepValue`
    #[inline]
    pub fn step(&mut self, vm: &Vm) -> Completion<Option<Value>> {
        let iterator = std::mem::take(&mut self.iterator);
        let value = match (iterator.as_array(), self.next.as_int()) {
            (Some(array), Some(index)) if (index as u32) < array.len() => {
                self.next = Value::int(index.wrapping_add(1));
                Some(array.get(index as u32).map_or_else(|| iterator.get(vm, Key::index(index as u32)), Ok)?)
            }
            (Some(_), Some(_)) => None,
            _ if iterator.is_undefined() => None,
            _ => call_next(vm, iterator, self.next)?,
        };
        if value.is_some() {
            self.iterator = iterator;
        }
        Ok(value)
    }

    /// Appends the remaining values to a plain array. Only forged bytecode lets a script reach it meanwhile.
    pub fn append_to(mut self, vm: &Vm, array: Elements) -> Completion<()> {
        let mut built_in =
            self.next.as_object().and_then(Object::as_native).filter(|next| next.native.step.is_some());
        while let Some(value) = self.step(vm)? {
            if !array.flags().is_empty() {
                return Err(vm.not_a("plain array", array.into()));
            }
            if array.len() >= array.capacity() {
                vm.reserve_elements(u64::from(array.len()) + 1)?;
            }
            array.push(value);
            // The first step has shown that this is the iterator's own `next`.
            if let Some(next) = built_in.take() {
                vm.in_realm(next.realm, || (vm.hooks.library.drain_collection)(vm, self.iterator, array))?;
            }
        }
        Ok(())
    }

    /// `IteratorClose` for a normal completion. It does nothing once the iteration is done.
    #[inline]
    pub fn close(self, vm: &Vm) -> Completion<()> {
        let iterator = match (self.iterator.as_array(), self.next.as_int()) {
            _ if self.iterator.is_undefined() => return Ok(()),
            (Some(_), Some(_)) if vm.is_intact(Protector::ArrayIteration) => return Ok(()),
            (Some(array), Some(index)) => {
                (vm.hooks.library.array_iterator)(vm, array.object(), index as u32).into()
            }
            _ => self.iterator,
        };
        match iterator.get_method(vm, vm.names.r#return)? {
            Some(method) => vm.require_iterator_result(vm.call(method, iterator, &[])?).map(drop),
            None => Ok(()),
        }
    }

    /// Closes the iterator and ignores whatever that throws.
    pub fn close_quietly(self, vm: &Vm) -> Completion<()> {
        self.close(vm).or_else(|thrown| vm.catch(thrown).map(drop))
    }

    /// `IteratorClose` for the pending exception, which stays pending.
    #[cold]
    pub fn close_after(self, vm: &Vm, thrown: Thrown) -> Thrown {
        let closed = vm.catch(thrown).and_then(|exception| self.close_quietly(vm).map(|()| exception));
        closed.map_or(thrown, |exception| vm.throw(exception))
    }
}

#[inline]
fn call_next(vm: &Vm, iterator: Value, next: Value) -> Completion<Option<Value>> {
    if let Some(function) = next.as_object().and_then(Object::as_native)
        && let Some(step) = function.native.step
    {
        vm.poll()?;
        return vm.in_realm(function.realm, || step(vm, iterator));
    }
    vm.unpack_iterator_result(vm.call(next, iterator, &[])?)
}

pub(crate) fn next_from_step(vm: &Vm, this: Value, args: Args) -> Completion {
    let value = args.callee().native.step.map_or(Ok(None), |step| step(vm, this))?;
    Ok(vm.iterator_result(value.unwrap_or_default(), value.is_none()).into())
}

impl Vm {
    /// `CreateIteratorResultObject`
    #[inline]
    pub fn iterator_result(&self, value: Value, done: bool) -> Object {
        Object::with_shape(self, self.known_shape(KnownShape::IteratorResult), &[value, done.into()])
    }

    /// The value of an iterator result, unless it is done.
    #[inline(always)]
    pub fn unpack_iterator_result(&self, result: Value) -> Completion<Option<Value>> {
        let object = self.require_iterator_result(result)?;
        for (shape, done, value) in [(KnownShape::IteratorResult, 1, 0), (KnownShape::ReversedResult, 0, 1)] {
            if object.shape() == self.known_shape(shape) && object.slot(done) == Value::FALSE {
                return Ok(Some(object.slot(value)));
            }
        }
        self.unpack_by_name(result)
    }

    #[inline(never)]
    fn unpack_by_name(&self, result: Value) -> Completion<Option<Value>> {
        let is_done = result.get_named(self, self.names.done)?.to_boolean();
        (!is_done).then(|| result.get_named(self, self.names.value)).transpose()
    }

    #[inline]
    pub fn require_iterator_result(&self, result: Value) -> Completion<Object> {
        result.as_object().ok_or_else(|| {
            self.type_error(format_args!("Iterator result {} is not an object", result.describe()))
        })
    }

    fn call_iterator_method(&self, iterable: Value, method: Object) -> Completion<Object> {
        self.call(method, iterable, &[])?
            .as_object()
            .ok_or_else(|| self.type_error("The iterator method did not return an object"))
    }

    /// The iterator object of `GetIterator(iterable, sync)`.
    pub fn iterator_object(&self, iterable: Value) -> Completion<Object> {
        self.named_iterator_object(iterable, |_| None)
    }

    /// `name` gives the expression that an error is about.
    fn named_iterator_object(&self, iterable: Value, name: fn(&Vm) -> Option<String>) -> Completion<Object> {
        let method =
            if iterable.is_nullish() { None } else { iterable.get(self, self.symbols.iterator)?.as_object() };
        let method = method.filter(|method| method.is_callable()).ok_or_else(|| {
            let name = name(self).unwrap_or_else(|| iterable.describe().to_string());
            self.type_error(format_args!("{name} is not iterable"))
        })?;
        self.call_iterator_method(iterable, method)
    }

    /// The iterator object of `GetIterator(iterable, async)`.
    pub fn async_iterator_object(&self, iterable: Value) -> Completion<Object> {
        if let Some(method) = iterable.get_method(self, self.symbols.async_iterator)? {
            return self.call_iterator_method(iterable, method);
        }
        let iterator = self.iterator_object(iterable)?;
        Ok((self.hooks.library.async_from_sync_iterator)(
            self,
            iterator,
            iterator.get(self, self.names.next)?,
        ))
    }

    /// Visits each value of `iterable`, and closes the iterator if `visit` throws.
    #[inline]
    pub fn iterate(&self, iterable: Value, visit: impl FnMut(Value) -> Completion<()>) -> Completion<()> {
        self.visit_rest(Iteration::of(self, iterable)?, visit)
    }

    #[inline]
    pub(crate) fn visit_rest(
        &self,
        mut iteration: Iteration,
        mut visit: impl FnMut(Value) -> Completion<()>,
    ) -> Completion<()> {
        while let Some(value) = iteration.step(self)? {
            visit(value).map_err(|thrown| iteration.close_after(self, thrown))?;
        }
        Ok(())
    }
}
