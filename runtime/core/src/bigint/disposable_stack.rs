//! `DisposableStack` and `AsyncDisposableStack`.

use std::cell::Cell;

use gbc_core::members::*;
use gbc_core::*;

use crate::error::new_suppressed_error;
use crate::support::{Outcome, Task, await_in, incompatible_receiver, prototype_for_new, rejected_promise};

pub static DISPOSABLE_STACK: Blueprint =
    Blueprint::constructor("DisposableStack", 0, construct::<false>, &[&[prototype(&PROTOTYPE)]]);

pub static ASYNC_DISPOSABLE_STACK: Blueprint =
    Blueprint::constructor("AsyncDisposableStack", 0, construct::<true>, &[&[prototype(&ASYNC_PROTOTYPE)]]);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &DISPOSABLE_STACK),
        object("dispose", &DISPOSE),
        object("@@dispose", &DISPOSE),
        tag("DisposableStack"),
    ],
    &shared_members::<false>(),
]);

static ASYNC_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &ASYNC_DISPOSABLE_STACK),
        object("disposeAsync", &DISPOSE_ASYNC),
        object("@@asyncDispose", &DISPOSE_ASYNC),
        tag("AsyncDisposableStack"),
    ],
    &shared_members::<true>(),
]);

static DISPOSE: Blueprint = Blueprint::function(Native::new("dispose", 0, dispose), &[]);
static DISPOSE_ASYNC: Blueprint = Blueprint::function(Native::new("disposeAsync", 0, dispose_async), &[]);

const fn shared_members<const ASYNC: bool>() -> [Member; 5] {
    [
        method("use", 1, r#use::<ASYNC>),
        method("adopt", 2, adopt::<ASYNC>),
        method("defer", 1, defer::<ASYNC>),
        method("move", 0, r#move::<ASYNC>),
        getter("disposed", disposed::<ASYNC>),
    ]
}

traced! {
    struct Resource {
        /// Absent for the null or undefined that an async stack was given, which still takes a turn.
        method: Option<Object>,
        this: Value,
        argument: Option<Value>,
    }
}

type Resources = List<Gc<Managed<Resource>>>;

traced! {
    struct Stack {
        is_async: bool,
        /// Absent once it is disposed.
        resources: Field<Option<Resources>>,
    }
}
impl ObjectData for Stack {}

fn default_prototype(is_async: bool) -> &'static Blueprint {
    if is_async { &ASYNC_PROTOTYPE } else { &PROTOTYPE }
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack>
fn construct<const ASYNC: bool>(vm: &Vm, _: Value, args: Args) -> Completion {
    let prototype = prototype_for_new(vm, args, default_prototype(ASYNC))?;
    Ok(vm.new_data(prototype, Stack { is_async: ASYNC, resources: Field::new(Some(List::new(vm))) }).into())
}

fn this_stack(vm: &Vm, this: Value, is_async: bool) -> Completion<Data<Stack>> {
    let stack = this.data::<Stack>().filter(|stack| stack.is_async == is_async);
    stack.ok_or_else(|| {
        incompatible_receiver(vm, this, if is_async { "AsyncDisposableStack" } else { "DisposableStack" })
    })
}

fn pending_resources(vm: &Vm, this: Value, is_async: bool) -> Completion<Resources> {
    this_stack(vm, this, is_async)?
        .resources
        .get()
        .ok_or_else(|| vm.reference_error("The stack has already been disposed"))
}

/// Marks the stack as disposed, and gives what it held.
fn take_resources(vm: &Vm, this: Value, is_async: bool) -> Completion<Resources> {
    let stack = this_stack(vm, this, is_async)?;
    let resources = stack.resources.get().unwrap_or_else(|| List::new(vm));
    stack.resources.set(None);
    Ok(resources)
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-get-disposablestack.prototype.disposed>
fn disposed<const ASYNC: bool>(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(this_stack(vm, this, ASYNC)?.resources.get().is_none().into())
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack.prototype.use>
fn r#use<const ASYNC: bool>(vm: &Vm, this: Value, args: Args) -> Completion {
    let (resources, value) = (pending_resources(vm, this, ASYNC)?, args.get(0));
    let method = vm.dispose_method(value, ASYNC)?.as_object();
    if ASYNC || method.is_some() {
        resources.push(vm.manage(Resource { method, this: value, argument: None }));
    }
    Ok(value)
}

fn add_callback(vm: &Vm, resources: Resources, callback: Value, argument: Option<Value>) -> Completion {
    resources.push(vm.manage(Resource {
        method: Some(callback.to_callable(vm)?),
        this: Value::UNDEFINED,
        argument,
    }));
    Ok(argument.unwrap_or_default())
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack.prototype.adopt>
fn adopt<const ASYNC: bool>(vm: &Vm, this: Value, args: Args) -> Completion {
    add_callback(vm, pending_resources(vm, this, ASYNC)?, args.get(1), Some(args.get(0)))
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack.prototype.defer>
fn defer<const ASYNC: bool>(vm: &Vm, this: Value, args: Args) -> Completion {
    add_callback(vm, pending_resources(vm, this, ASYNC)?, args.get(0), None)
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack.prototype.move>
fn r#move<const ASYNC: bool>(vm: &Vm, this: Value, _: Args) -> Completion {
    pending_resources(vm, this, ASYNC)?;
    let resources = Field::new(Some(take_resources(vm, this, ASYNC)?));
    Ok(vm.new_data(vm.built_in(default_prototype(ASYNC)), Stack { is_async: ASYNC, resources }).into())
}

impl Resource {
    fn dispose(&self, vm: &Vm) -> Option<Completion> {
        self.method.map(|method| vm.call(method, self.this, self.argument.as_slice()))
    }
}

/// The failure that stands once `error` has followed `earlier`.
fn suppress(vm: &Vm, earlier: Option<Value>, error: Value) -> Option<Value> {
    Some(earlier.map_or(error, |earlier| new_suppressed_error(vm, error, earlier).into()))
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-disposablestack.prototype.dispose>
fn dispose(vm: &Vm, this: Value, _: Args) -> Completion {
    let (resources, mut failure) = (take_resources(vm, this, false)?, None);
    while let Some(resource) = resources.pop() {
        if let Some(Err(thrown)) = resource.dispose(vm) {
            failure = suppress(vm, failure, vm.catch(thrown)?);
        }
    }
    failure.map_or(Ok(Value::UNDEFINED), |error| Err(vm.throw(error)))
}

traced! {
    struct Disposal {
        promise: Data<Promise>,
        resources: Resources,
        failure: Field<Option<Value>>,
        has_awaited: Cell<bool>,
    }
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-asyncdisposablestack.prototype.disposeAsync>
fn dispose_async(vm: &Vm, this: Value, _: Args) -> Completion {
    let resources = match take_resources(vm, this, true) {
        Ok(resources) => resources,
        Err(thrown) => return rejected_promise(vm, thrown),
    };
    let task = vm.manage(Disposal {
        promise: vm.new_promise(),
        resources,
        failure: Field::default(),
        has_awaited: false.into(),
    });
    Disposal::resume(task, vm, Ok(Value::UNDEFINED)).map(|()| task.promise.into())
}

impl Task for Disposal {
    /// <https://tc39.es/proposal-explicit-resource-management/#sec-disposeresources>
    fn resume(task: Gc<Managed<Self>>, vm: &Vm, outcome: Outcome) -> Completion<()> {
        let fail = |error| task.failure.set(suppress(vm, task.failure.get(), error));
        outcome.err().into_iter().for_each(fail);
        let mut owes_turn = false;
        while let Some(resource) = task.resources.pop() {
            let result = resource.dispose(vm).map(|result| result.inspect(|_| task.has_awaited.set(true)));
            match result.map(|result| await_in(vm, task, result?)) {
                Some(Ok(())) => return Ok(()),
                Some(Err(thrown)) => fail(vm.catch(thrown)?),
                None => owes_turn = true,
            }
        }
        if owes_turn && !task.has_awaited.get() {
            return await_in(vm, task, Value::UNDEFINED);
        }
        task.promise.settle(vm, task.failure.get().map_or(Ok(Value::UNDEFINED), Err));
        Ok(())
    }
}
