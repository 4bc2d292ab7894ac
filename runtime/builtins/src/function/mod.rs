//! `Function.prototype`.

mod cache;
pub mod dynamic;

use gbc_bytecode::{FunctionFlags, FunctionKind};
use gbc_core::members::*;
use gbc_core::*;

use self::dynamic::FUNCTION;
use crate::support::incompatible_receiver;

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
    let (length, name) =
        match target.as_closure().filter(|_| target.is_untouched_function()).map(Closure::code) {
            Some(code) => (code.length.saturating_sub(leading.len() as u32).into(), code.name(vm)),
            None => length_and_name(vm, target, leading.len())?,
        };
    vm.bind(BoundFunction::new(vm, target, args.get(0), leading), name, length).map(Value::from)
}

/// What a bound function takes from its target.
#[inline(never)]
fn length_and_name(vm: &Vm, function: Object, bound_arguments: usize) -> Completion<(Value, JsString)> {
    let has_length = function.has_own_property(vm, vm.names.length)?;
    let length = if has_length { function.get(vm, vm.names.length)? } else { Value::UNDEFINED };
    let length = if length.is_number() { length.to_integer_or_infinity(vm)? } else { 0.0 };
    let name = function.get(vm, vm.names.name)?.as_string().unwrap_or(vm.empty_string());
    Ok(((length - bound_arguments as f64).max(0.0).into(), name))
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
