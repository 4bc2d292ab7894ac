//! `Function`, the constructors of generator and async functions, and `eval`.

use gbc_bytecode::{DynamicSource, FunctionFlags, FunctionKind};
use gbc_core::members::*;
use gbc_core::*;

use crate::generator::GENERATOR_PROTOTYPE;
use crate::generator::asynchronous::ASYNC_GENERATOR_PROTOTYPE;
use crate::support::{incompatible_receiver, subclass};

pub static FUNCTION: Blueprint =
    Blueprint::constructor("Function", 1, construct::<false, false>, &[&[prototype(&FUNCTION_PROTOTYPE)]]);

const RESTRICTED: Attributes = Attributes::CONFIGURABLE.union(Attributes::ACCESSOR);

/// <https://tc39.es/ecma262/#sec-properties-of-the-function-prototype-object>
pub static FUNCTION_PROTOTYPE: Blueprint = Blueprint::function(
    Native::new("", 0, |_, _, _| Ok(Value::UNDEFINED)),
    &[&[
        computed("arguments", Vm::thrower).with(RESTRICTED),
        computed("caller", Vm::thrower).with(RESTRICTED),
        object("constructor", &FUNCTION),
        method("apply", 2, apply),
        method("bind", 1, bind),
        method("call", 1, call),
        method("toString", 0, to_string),
        method("@@hasInstance", 1, has_instance).with(Attributes::empty()),
    ]],
)
.inherits_intrinsic(Intrinsic::ObjectPrototype)
.known_as(Intrinsic::FunctionPrototype);

/// <https://tc39.es/ecma262/#sec-generatorfunction-constructor>
static GENERATOR_FUNCTION: Blueprint = Blueprint::constructor(
    "GeneratorFunction",
    1,
    construct::<false, true>,
    &[&[prototype(&GENERATOR_FUNCTION_PROTOTYPE)]],
)
.inherits(&FUNCTION);

pub static GENERATOR_FUNCTION_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("prototype", &GENERATOR_PROTOTYPE).with(Attributes::CONFIGURABLE),
    object("constructor", &GENERATOR_FUNCTION).with(Attributes::CONFIGURABLE),
    tag("GeneratorFunction"),
]])
.inherits(&FUNCTION_PROTOTYPE)
.known_as(Intrinsic::GeneratorFunctionPrototype);

/// <https://tc39.es/ecma262/#sec-async-function-constructor>
static ASYNC_FUNCTION: Blueprint = Blueprint::constructor(
    "AsyncFunction",
    1,
    construct::<true, false>,
    &[&[prototype(&ASYNC_FUNCTION_PROTOTYPE)]],
)
.inherits(&FUNCTION);

pub static ASYNC_FUNCTION_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &ASYNC_FUNCTION).with(Attributes::CONFIGURABLE),
    tag("AsyncFunction"),
]])
.inherits(&FUNCTION_PROTOTYPE)
.known_as(Intrinsic::AsyncFunctionPrototype);

/// <https://tc39.es/ecma262/#sec-asyncgeneratorfunction-constructor>
static ASYNC_GENERATOR_FUNCTION: Blueprint = Blueprint::constructor(
    "AsyncGeneratorFunction",
    1,
    construct::<true, true>,
    &[&[prototype(&ASYNC_GENERATOR_FUNCTION_PROTOTYPE)]],
)
.inherits(&FUNCTION);

pub static ASYNC_GENERATOR_FUNCTION_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("prototype", &ASYNC_GENERATOR_PROTOTYPE).with(Attributes::CONFIGURABLE),
    object("constructor", &ASYNC_GENERATOR_FUNCTION).with(Attributes::CONFIGURABLE),
    tag("AsyncGeneratorFunction"),
]])
.inherits(&FUNCTION_PROTOTYPE)
.known_as(Intrinsic::AsyncGeneratorFunctionPrototype);

/// <https://tc39.es/ecma262/#sec-eval-x>
pub static EVAL: Blueprint =
    Blueprint::function(Native::new("eval", 1, |vm, _, args| vm.indirect_eval(args.get(0))), &[])
        .known_as(Intrinsic::Eval);

/// <https://tc39.es/ecma262/#sec-%throwtypeerror%>
pub static THROW_TYPE_ERROR: Blueprint =
    Blueprint::custom(create_thrower, &[]).known_as(Intrinsic::ThrowTypeError);

fn is_legacy_function(closure: Closure) -> bool {
    let code = closure.code();
    code.kind == FunctionKind::Normal
        && code.is_constructor()
        && !code.flags.contains(FunctionFlags::STRICT_CODE)
}

fn create_thrower(vm: &Vm, _: Option<Object>) -> Object {
    static THROWER: Native = Native::new("", 0, |vm, this, _| {
        // The `caller` and `arguments` of a sloppy function can be read. Undefined says that they are not
        // supported, where null would claim that the function has no caller.
        if this.as_closure().is_some_and(is_legacy_function) {
            return Ok(Value::UNDEFINED);
        }
        Err(vm.type_error(
            "'caller', 'callee' and 'arguments' may not be accessed on functions or strict arguments objects",
        ))
    });
    let function = vm.new_native(NativeFunction::new(vm, &THROWER));
    function.ordinary_restrict(vm, Integrity::Frozen);
    function
}

/// <https://tc39.es/ecma262/#sec-createdynamicfunction>
fn construct<const ASYNC: bool, const GENERATOR: bool>(vm: &Vm, _: Value, args: Args) -> Completion {
    let (mut parameters, mut body) = (vm.empty_string(), vm.empty_string());
    for (index, argument) in args.all().iter().enumerate() {
        let text = argument.to_string(vm)?;
        match index {
            _ if index + 1 == args.len() => body = text,
            0 => parameters = text,
            _ => parameters = parameters.concat(vm, vm.string(","))?.concat(vm, text)?,
        }
    }
    let kind_and_split = 4 * parameters.len() + 2 * usize::from(ASYNC) + usize::from(GENERATOR);
    let text = [vm.number_to_string(kind_and_split as f64), vm.string(" "), parameters, body];
    let function = crate::function_cache::cached(vm, vm.join(text.into_iter())?, || {
        let [parameters, body] = [parameters, body].map(|text| text.chars().iter().collect());
        vm.dynamic_function(DynamicSource::Function {
            parameters,
            body,
            is_async: ASYNC,
            is_generator: GENERATOR,
        })
    })?;
    if let Some(new_target) = subclass(args) {
        let default = match (ASYNC, GENERATOR) {
            (false, false) => &FUNCTION_PROTOTYPE,
            (false, true) => &GENERATOR_FUNCTION_PROTOTYPE,
            (true, false) => &ASYNC_FUNCTION_PROTOTYPE,
            (true, true) => &ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
        };
        function.ordinary_set_prototype(vm, Some(vm.prototype_from(new_target, default)?));
    }
    Ok(function.into())
}

/// <https://tc39.es/ecma262/#sec-function.prototype.apply>
fn apply(vm: &Vm, this: Value, args: Args) -> Completion {
    let function = this.to_callable(vm)?;
    match args.get(1) {
        list if list.is_nullish() => vm.call(function, args.get(0), &[]),
        list => list.with_arguments(vm, |values| vm.call(function, args.get(0), values)),
    }
}

/// <https://tc39.es/ecma262/#sec-function.prototype.bind>
fn bind(vm: &Vm, this: Value, args: Args) -> Completion {
    let (target, leading) = (this.to_callable(vm)?, args.rest(1));
    let (length, name) = length_and_name(vm, target)?;
    let bound_args = (!leading.is_empty()).then(|| List::collect(vm, leading.iter().copied()));
    let length = (length - leading.len() as f64).max(0.0);
    vm.bind(BoundFunction { target, this: args.get(0), args: bound_args }, name, length.into())
        .map(Value::from)
}

/// What a bound function takes from its target.
fn length_and_name(vm: &Vm, function: Object) -> Completion<(f64, JsString)> {
    if let Some(closure) = function.as_closure().filter(|_| function.is_untouched_function()) {
        return Ok((closure.code().length.into(), closure.code().name(vm)));
    }
    let has_length = function.has_own_property(vm, vm.names.length)?;
    let length = if has_length { function.get(vm, vm.names.length)? } else { Value::UNDEFINED };
    let length = if length.is_number() { length.to_integer_or_infinity(vm)? } else { 0.0 };
    Ok((length, function.get(vm, vm.names.name)?.as_string().unwrap_or(vm.empty_string())))
}

/// <https://tc39.es/ecma262/#sec-function.prototype.call>
fn call(vm: &Vm, this: Value, args: Args) -> Completion {
    vm.call(this, args.get(0), args.rest(1))
}

/// <https://tc39.es/ecma262/#sec-function.prototype.tostring>
fn to_string(vm: &Vm, this: Value, _: Args) -> Completion {
    let function = this.as_object().filter(|object| object.is_callable());
    let function = function.ok_or_else(|| incompatible_receiver(vm, this, "Function"))?;
    if let Some(source) = function.as_closure().and_then(|closure| closure.code().source_text()) {
        return Ok(vm.string(&source).into());
    }
    let native = function.as_native().filter(|_| function.as_bound_function().is_none());
    let name = native.map(|native| native.initial_name(vm).to_string()).unwrap_or_default();
    // The text must parse as a function, which rules out names such as "get $&".
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$ [.]".contains(&byte));
    Ok(vm.string(&format!("function {}() {{ [native code] }}", if is_plain { &name } else { "" })).into())
}

/// <https://tc39.es/ecma262/#sec-function.prototype-%symbol.hasinstance%>
fn has_instance(vm: &Vm, this: Value, args: Args) -> Completion {
    ops::ordinary_has_instance(vm, this, args.get(0)).map(Value::from)
}
