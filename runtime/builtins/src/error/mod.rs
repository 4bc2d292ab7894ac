//! `Error` and its subclasses.

mod call_site;
mod stack;

use gbc_core::members::*;
use gbc_core::*;

use crate::array::like::iterable_to_array;
use crate::support::{prototype_for_call, require_object, subclass};

/// <https://tc39.es/ecma262/#sec-error-message>
pub static ERROR: Blueprint = Blueprint::constructor(
    "Error",
    1,
    |vm, _, args| construct(vm, args, &ERROR_PROTOTYPE, args.get(0), args.get(1)).map(Value::from),
    &[&[
        prototype(&ERROR_PROTOTYPE),
        method("captureStackTrace", 2, stack::capture_stack_trace),
        method("isError", 1, is_error),
        computed("stackTraceLimit", |_| Value::int(10)).with(Attributes::PLAIN),
    ]],
);

pub static ERROR_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &ERROR),
    text("name", "Error"),
    text("message", ""),
    method("toString", 0, to_string),
]]);

macro_rules! subclasses {
    ($($constructor:ident, $prototype:ident = $name:literal $(($length:literal, $call:expr))?;)*) => {$(
        /// <https://tc39.es/ecma262/#sec-error-objects>
        pub static $constructor: Blueprint = Blueprint::function(
            Native {
                $(length: $length, call: $call,)?
                is_constructor: true,
                ..Native::new($name, 1, |vm, _, args| construct(vm, args, &$prototype, args.get(0), args.get(1)).map(Value::from))
            },
            &[&[prototype(&$prototype)]],
        )
        .inherits(&ERROR);

        pub static $prototype: Blueprint =
            Blueprint::object(&[&[object("constructor", &$constructor), text("name", $name), text("message", "")]])
                .inherits(&ERROR_PROTOTYPE);
    )*};
}

subclasses! {
    EVAL_ERROR, EVAL_ERROR_PROTOTYPE = "EvalError";
    RANGE_ERROR, RANGE_ERROR_PROTOTYPE = "RangeError";
    REFERENCE_ERROR, REFERENCE_ERROR_PROTOTYPE = "ReferenceError";
    SYNTAX_ERROR, SYNTAX_ERROR_PROTOTYPE = "SyntaxError";
    TYPE_ERROR, TYPE_ERROR_PROTOTYPE = "TypeError";
    URI_ERROR, URI_ERROR_PROTOTYPE = "URIError";
    AGGREGATE_ERROR, AGGREGATE_ERROR_PROTOTYPE = "AggregateError" (2, construct_aggregate);
    SUPPRESSED_ERROR, SUPPRESSED_ERROR_PROTOTYPE = "SuppressedError" (3, construct_suppressed);
}

fn add_hidden(vm: &Vm, error: Object, key: Key, value: Value) {
    error.add_named(vm, key, value, Attributes::HIDDEN, Growth::Named);
}

/// An error whose stack starts at the caller of `skip_through`. It runs no script.
pub fn create(vm: &Vm, prototype: Object, message: Option<JsString>, skip_through: Option<Object>) -> Object {
    let error = stack::new_traced_error(vm, prototype, skip_through);
    message.into_iter().for_each(|message| add_hidden(vm, error, vm.names.message, message.into()));
    error
}

pub fn new_error(vm: &Vm, kind: ErrorKind, message: JsString) -> Object {
    let prototype = match kind {
        ErrorKind::Error => &ERROR_PROTOTYPE,
        ErrorKind::Eval => &EVAL_ERROR_PROTOTYPE,
        ErrorKind::Range => &RANGE_ERROR_PROTOTYPE,
        ErrorKind::Reference => &REFERENCE_ERROR_PROTOTYPE,
        ErrorKind::Syntax => &SYNTAX_ERROR_PROTOTYPE,
        ErrorKind::Type => &TYPE_ERROR_PROTOTYPE,
        ErrorKind::Uri => &URI_ERROR_PROTOTYPE,
    };
    create(vm, vm.built_in(prototype), Some(message), None)
}

pub fn new_aggregate_error(vm: &Vm, errors: Elements, message: &str) -> Object {
    let error = create(vm, vm.built_in(&AGGREGATE_ERROR_PROTOTYPE), Some(vm.string(message)), None);
    add_hidden(vm, error, vm.key("errors"), errors.into());
    error
}

pub fn new_suppressed_error(vm: &Vm, error: Value, suppressed: Value) -> Object {
    with_suppressed(vm, create(vm, vm.built_in(&SUPPRESSED_ERROR_PROTOTYPE), None, None), error, suppressed)
}

fn with_suppressed(vm: &Vm, object: Object, error: Value, suppressed: Value) -> Object {
    add_hidden(vm, object, vm.key("error"), error);
    add_hidden(vm, object, vm.key("suppressed"), suppressed);
    object
}

/// <https://tc39.es/ecma262/#sec-nativeerror>
fn construct(
    vm: &Vm,
    args: Args,
    default: &'static Blueprint,
    message: Value,
    options: Value,
) -> Completion<Object> {
    let prototype = prototype_for_call(vm, args, default)?;
    let message = if message.is_undefined() { None } else { Some(message.to_string(vm)?) };
    let error = create(vm, prototype, message, subclass(args).filter(|class| class.as_closure().is_some()));
    if let Some(options) = options.as_object()
        && options.has_property(vm, vm.names.cause)?
    {
        add_hidden(vm, error, vm.names.cause, options.get(vm, vm.names.cause)?);
    }
    Ok(error)
}

/// <https://tc39.es/ecma262/#sec-aggregate-error>
fn construct_aggregate(vm: &Vm, _: Value, args: Args) -> Completion {
    let error = construct(vm, args, &AGGREGATE_ERROR_PROTOTYPE, args.get(1), args.get(2))?;
    add_hidden(vm, error, vm.key("errors"), iterable_to_array(vm, Iteration::of(vm, args.get(0))?)?.into());
    Ok(error.into())
}

/// <https://tc39.es/proposal-explicit-resource-management/#sec-suppressederror>
fn construct_suppressed(vm: &Vm, _: Value, args: Args) -> Completion {
    let error = construct(vm, args, &SUPPRESSED_ERROR_PROTOTYPE, args.get(2), Value::UNDEFINED)?;
    Ok(with_suppressed(vm, error, args.get(0), args.get(1)).into())
}

/// <https://tc39.es/ecma262/#sec-error.iserror>
fn is_error(_: &Vm, _: Value, args: Args) -> Completion {
    Ok(args.get(0).as_object().is_some_and(|object| object.kind() == Kind::Error).into())
}

/// <https://tc39.es/ecma262/#sec-error.prototype.tostring>
fn to_string(vm: &Vm, this: Value, _: Args) -> Completion {
    summary(vm, require_object(vm, this, "The receiver of Error.prototype.toString")?).map(Value::from)
}

/// "Name: message".
pub fn summary(vm: &Vm, error: Object) -> Completion<JsString> {
    let field = |key, default| match error.get(vm, key)? {
        Value::UNDEFINED => Ok(vm.string(default)),
        value => value.to_string(vm),
    };
    match (field(vm.names.name, "Error")?, field(vm.names.message, "")?) {
        (name, message) if name.is_empty() || message.is_empty() => name.concat(vm, message),
        (name, message) => vm.join([name, vm.string(": "), message].into_iter()),
    }
}
