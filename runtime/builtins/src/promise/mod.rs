//! The `Promise` constructor and its prototype.

mod combinators;

use gbc_core::members::*;
use gbc_core::*;

pub use self::combinators::combined_promise;
use crate::support::{add_field, prototype_for_new, receiver, require_object};

pub static PROMISE: Blueprint = Blueprint::constructor(
    "Promise",
    1,
    construct,
    &[
        &[
            prototype(&PROMISE_PROTOTYPE),
            method("resolve", 1, resolve),
            method("reject", 1, reject),
            method("withResolvers", 0, with_resolvers),
            method("try", 1, r#try),
            species(),
        ],
        combinators::METHODS,
    ],
)
.known_as(Intrinsic::Promise);

pub static PROMISE_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &PROMISE),
    method("then", 2, then),
    method("catch", 1, catch),
    method("finally", 1, finally),
    tag("Promise"),
]])
.known_as(Intrinsic::PromisePrototype);

/// <https://tc39.es/ecma262/#sec-promise-executor>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let executor = args.get(0).to_callable(vm)?;
    let promise = vm.new_data(prototype_for_new(vm, args, &PROMISE_PROTOTYPE)?, Promise::pending());
    let (resolve, reject) = promise.resolving_functions(vm);
    if let Err(reason) = vm.outcome(vm.call(executor, Value::UNDEFINED, &[resolve.into(), reject.into()]))? {
        vm.call(reject, Value::UNDEFINED, &[reason])?;
    }
    Ok(promise.into())
}

#[inline]
fn is_intrinsic(vm: &Vm, constructor: Value) -> bool {
    constructor == vm.intrinsic(Intrinsic::Promise).into()
}

traced! {
    /// A capability whose functions scripts may see.
    #[derive(Clone, Copy)]
    struct Resolvers {
        promise: Object,
        resolve: Object,
        reject: Object,
    }
}

impl Resolvers {
    /// <https://tc39.es/ecma262/#sec-newpromisecapability>
    fn new(vm: &Vm, constructor: Value) -> Completion<Self> {
        type Received = [Field<Value>; 2];
        static EXECUTOR: Native = Native::new("", 2, |vm, _, args| {
            let received = args.captures::<Received>();
            if received.iter().any(|function| !function.get().is_undefined()) {
                return Err(
                    vm.type_error("Promise executor has already been invoked with non-undefined arguments")
                );
            }
            received.iter().zip(args.all()).for_each(|(field, &function)| field.set(function));
            Ok(Value::UNDEFINED)
        });
        if is_intrinsic(vm, constructor) {
            let promise = vm.new_promise();
            let (resolve, reject) = promise.resolving_functions(vm);
            return Ok(Self { promise: promise.object(), resolve, reject });
        }
        let received = vm.manage(Received::default());
        let promise =
            vm.construct(constructor, &[vm.native_closure(&EXECUTOR, received).into()], constructor)?;
        Ok(Self {
            promise,
            resolve: received[0].get().to_callable(vm)?,
            reject: received[1].get().to_callable(vm)?,
        })
    }

    fn capability(self) -> Capability {
        Capability::Functions { promise: self.promise, resolve: self.resolve, reject: self.reject }
    }
}

/// A capability that is settled exactly once, and so needs no functions for a built-in promise.
#[inline]
fn new_capability(vm: &Vm, constructor: Value) -> Completion<Capability> {
    if is_intrinsic(vm, constructor) {
        return Ok(Capability::Direct { promise: vm.new_promise() });
    }
    Resolvers::new(vm, constructor).map(Resolvers::capability)
}

/// <https://tc39.es/ecma262/#sec-promise-resolve>
fn promise_resolve(vm: &Vm, constructor: Value, value: Value) -> Completion {
    if is_intrinsic(vm, constructor) {
        return vm.promise_resolve(value).map(Value::from);
    }
    if value.data::<Promise>().is_some() && value.get(vm, vm.names.constructor)? == constructor {
        return Ok(value);
    }
    let capability = new_capability(vm, constructor)?;
    capability.complete(vm, Ok(value)).map(|()| capability.promise().into())
}

/// <https://tc39.es/ecma262/#sec-promise.resolve>
fn resolve(vm: &Vm, this: Value, args: Args) -> Completion {
    require_object(vm, this, "The receiver of Promise.resolve")?;
    promise_resolve(vm, this, args.get(0))
}

/// <https://tc39.es/ecma262/#sec-promise.reject>
fn reject(vm: &Vm, this: Value, args: Args) -> Completion {
    let capability = new_capability(vm, this)?;
    capability.complete(vm, Err(args.get(0))).map(|()| capability.promise().into())
}

/// <https://tc39.es/ecma262/#sec-promise.try>
fn r#try(vm: &Vm, this: Value, args: Args) -> Completion {
    let capability = new_capability(vm, this)?;
    let outcome = vm.outcome(vm.call(args.get(0), Value::UNDEFINED, args.rest(1)))?;
    capability.complete(vm, outcome).map(|()| capability.promise().into())
}

/// <https://tc39.es/ecma262/#sec-promise.withResolvers>
fn with_resolvers(vm: &Vm, this: Value, _: Args) -> Completion {
    let (resolvers, result) = (Resolvers::new(vm, this)?, vm.new_object());
    add_field(vm, result, vm.key("promise"), resolvers.promise);
    add_field(vm, result, vm.names.resolve, resolvers.resolve);
    add_field(vm, result, vm.key("reject"), resolvers.reject);
    Ok(result.into())
}

#[inline]
fn species_of(vm: &Vm, promise: Object) -> Completion {
    let custom = if Value::from(promise).as_plain_promise(vm).is_some() {
        None
    } else {
        promise.species_constructor(vm)?
    };
    Ok(custom.unwrap_or_else(|| vm.intrinsic(Intrinsic::Promise)).into())
}

/// <https://tc39.es/ecma262/#sec-promise.prototype.then>
fn then(vm: &Vm, this: Value, args: Args) -> Completion {
    let promise = receiver::<Promise>(vm, this, "Promise")?;
    let derived = new_capability(vm, species_of(vm, promise.object())?)?;
    let handler = |index| args.get(index).as_object().filter(|handler| handler.is_callable());
    promise.subscribe(
        vm,
        Reaction::Then { on_fulfilled: handler(0), on_rejected: handler(1), derived: Some(derived) },
    );
    Ok(derived.promise().into())
}

/// <https://tc39.es/ecma262/#sec-promise.prototype.catch>
fn catch(vm: &Vm, this: Value, args: Args) -> Completion {
    vm.invoke(this, vm.names.then, &[Value::UNDEFINED, args.get(0)])
}

traced! {
    struct Finally {
        callback: Value,
        constructor: Value,
    }
}

/// <https://tc39.es/ecma262/#sec-promise.prototype.finally>
fn finally(vm: &Vm, this: Value, args: Args) -> Completion {
    /// Runs the callback, waits for its result, and then has `replay` repeat the outcome.
    fn run(vm: &Vm, args: Args, replay: &'static Native) -> Completion {
        let finally = args.captures::<Finally>();
        let promise =
            promise_resolve(vm, finally.constructor, vm.call(finally.callback, Value::UNDEFINED, &[])?)?;
        vm.invoke(promise, vm.names.then, &[vm.native_closure(replay, vm.manage(args.get(0))).into()])
    }
    static RETURN: Native = Native::new("", 0, |_, _, args| Ok(**args.captures::<Value>()));
    static THROW: Native = Native::new("", 0, |vm, _, args| Err(vm.throw(**args.captures::<Value>())));
    static ON_FULFILLED: Native = Native::new("", 1, |vm, _, args| run(vm, args, &RETURN));
    static ON_REJECTED: Native = Native::new("", 1, |vm, _, args| run(vm, args, &THROW));

    let constructor = species_of(vm, require_object(vm, this, "The receiver of Promise.prototype.finally")?)?;
    let callback = args.get(0);
    if !callback.is_callable() {
        return vm.invoke(this, vm.names.then, &[callback, callback]);
    }
    let finally = vm.manage(Finally { callback, constructor });
    vm.invoke(
        this,
        vm.names.then,
        &[vm.native_closure(&ON_FULFILLED, finally).into(), vm.native_closure(&ON_REJECTED, finally).into()],
    )
}
