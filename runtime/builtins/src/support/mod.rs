//! Checks and small operations that many built-ins share.

pub mod pace;

use gbc_core::*;

/// `RequireInternalSlot`
#[inline(always)]
pub fn receiver<T: ObjectData>(vm: &Vm, this: Value, class: &str) -> Completion<Data<T>> {
    this.data().ok_or_else(|| incompatible_receiver(vm, this, class))
}

#[cold]
pub fn incompatible_receiver(vm: &Vm, this: Value, class: &str) -> Thrown {
    vm.type_error(format_args!("{class} method called on incompatible receiver {}", this.describe()))
}

/// `what` names the value in the TypeError.
#[inline]
pub fn require_object(vm: &Vm, value: Value, what: &str) -> Completion<Object> {
    value
        .as_object()
        .ok_or_else(|| vm.type_error(format_args!("{what} must be an object, not {}", value.describe())))
}

/// A value that must already be a string.
pub(crate) fn require_string(vm: &Vm, value: Value) -> Completion<JsString> {
    value.as_string().ok_or_else(|| vm.not_a("string", value))
}

/// `ToString`, in UTF-8.
pub fn to_text(vm: &Vm, value: Value) -> Completion<String> {
    Ok(value.to_string(vm)?.to_string())
}

/// The primitive in an object such as `new Number(1)`. Any other value is given back.
#[inline]
pub(crate) fn unwrapped(value: Value) -> Value {
    value.data::<Wrapper>().map_or(value, |wrapper| wrapper.value)
}

/// The prototype of the object that a constructor is to make. It throws if `new` was left out.
#[inline]
pub fn prototype_for_new(vm: &Vm, args: Args, default: &'static Blueprint) -> Completion<Object> {
    require_new(vm, args)?;
    prototype_for_call(vm, args, default)
}

/// Throws if `new` was left out.
#[inline]
pub fn require_new(vm: &Vm, args: Args) -> Completion<()> {
    match args.new_target() {
        None => Err(vm.type_error(format_args!("Constructor {} requires 'new'", args.callee().native.name))),
        Some(_) => Ok(()),
    }
}

/// The same for a constructor that also works without `new`.
#[inline]
pub fn prototype_for_call(vm: &Vm, args: Args, default: &'static Blueprint) -> Completion<Object> {
    subclass(args)
        .map_or_else(|| Ok(vm.built_in(default)), |new_target| vm.prototype_from(new_target, default))
}

/// `new.target`, unless that is undefined or the constructor itself.
#[inline]
pub fn subclass(args: Args) -> Option<Object> {
    args.new_target().filter(|&new_target| new_target != args.callee().object())
}

/// A function argument that may be undefined.
#[inline]
pub fn optional_callable(vm: &Vm, value: Value) -> Completion<Option<Object>> {
    if value.is_undefined() { Ok(None) } else { value.to_callable(vm).map(Some) }
}

/// Whether `function` is the built-in method `name` of `owner`.
#[inline]
pub fn is_original(function: Object, owner: Intrinsic, name: &str) -> bool {
    function
        .as_native()
        .is_some_and(|function| function.owner.get() == Some(owner) && function.native.name == name)
}

/// Whether `value` is the string `text`, which is ASCII.
pub fn is_text(value: Value, text: &str) -> bool {
    value.as_string().is_some_and(|string| string.chars() == Chars::Latin1(text.as_bytes()))
}

/// Adds a property to an ordinary object that is known to lack it. `key` is not an index.
#[inline]
pub fn add_field(vm: &Vm, object: Object, key: Key, value: impl Into<Value>) {
    object.add_named(vm, key, value.into(), Attributes::PLAIN, Growth::Named);
}

/// Appends to a list whose length a script chooses.
#[inline]
pub fn push_checked<T: Item>(vm: &Vm, list: List<T>, item: T) -> Completion<()> {
    if list.len() % (1 << 16) == (1 << 16) - 1 {
        vm.poll()?;
        vm.reserve_elements(list.len() as u64 + (1 << 16))?;
    }
    list.push(item);
    Ok(())
}

/// The value or the reason with which a promise settled.
pub type Outcome = Result<Value, Value>;

/// The state of an asynchronous algorithm that is written in Rust.
pub trait Task: Trace + Sized + 'static {
    fn resume(task: Gc<Managed<Self>>, vm: &Vm, outcome: Outcome) -> Completion<()>;
}

fn continuation<T: Task>() -> Continuation {
    Continuation(|vm, state, outcome| {
        let task =
            state.as_cell().and_then(Gc::downcast).expect("a reaction keeps the state that it was given");
        T::resume(task, vm, outcome)
    })
}

/// A reaction that resumes `task`.
pub fn reaction<T: Task>(task: Gc<Managed<T>>) -> Reaction {
    Reaction::Native { continuation: continuation::<T>(), state: task.pack() }
}

/// `Await`. If it throws, the task is not resumed.
pub fn await_in<T: Task>(vm: &Vm, task: Gc<Managed<T>>, value: Value) -> Completion<()> {
    vm.await_value(value, continuation::<T>(), task.pack())
}

/// A promise that is rejected with the pending exception.
pub fn rejected_promise(vm: &Vm, thrown: Thrown) -> Completion {
    let reason = vm.catch(thrown)?;
    let promise = vm.new_promise();
    promise.reject(vm, reason);
    Ok(promise.into())
}
