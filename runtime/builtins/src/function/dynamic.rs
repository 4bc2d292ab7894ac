//! Code from text: `eval`, and the constructors of the four kinds of function.

use gbc_bytecode::DynamicSource;
use gbc_core::members::*;
use gbc_core::*;

use super::{FUNCTION_PROTOTYPE, cache};
use crate::generator::GENERATOR_PROTOTYPE;
use crate::generator::asynchronous::ASYNC_GENERATOR_PROTOTYPE;
use crate::support::subclass;

pub static FUNCTION: Blueprint =
    Blueprint::constructor("Function", 1, construct::<false, false>, &[&[prototype(&FUNCTION_PROTOTYPE)]]);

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
    let function = cache::cached(vm, vm.join(text.into_iter())?, || {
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
