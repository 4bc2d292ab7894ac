//! Generator objects.

pub mod asynchronous;

use gbc_core::members::*;
use gbc_core::*;

use crate::function::dynamic::GENERATOR_FUNCTION_PROTOTYPE;
use crate::support::incompatible_receiver;

/// <https://tc39.es/ecma262/#sec-properties-of-generator-prototype>
pub static GENERATOR_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &GENERATOR_FUNCTION_PROTOTYPE).with(Attributes::CONFIGURABLE),
    native(
        Native::new("next", 1, |vm, this, args| respond(vm, this, ResumeMode::Next, args.get(0)))
            .stepping(step),
    ),
    method("return", 1, |vm, this, args| respond(vm, this, ResumeMode::Return, args.get(0))),
    method("throw", 1, |vm, this, args| respond(vm, this, ResumeMode::Throw, args.get(0))),
    tag("Generator"),
]])
.inherits_intrinsic(Intrinsic::IteratorPrototype)
.known_as(Intrinsic::GeneratorPrototype);

#[inline(always)]
fn this_generator(vm: &Vm, this: Value, is_async: bool) -> Completion<Data<Coroutine>> {
    let generator = this.data::<Coroutine>().filter(|it| it.is_generator() && it.is_async == is_async);
    generator
        .ok_or_else(|| incompatible_receiver(vm, this, if is_async { "AsyncGenerator" } else { "Generator" }))
}

/// Whether a generator has no code left to run for `mode`. An abrupt one ends a generator that has not begun.
#[inline(always)]
fn is_over(generator: Data<Coroutine>, mode: ResumeMode) -> bool {
    if mode != ResumeMode::Next && generator.state() == CoroutineState::Start {
        generator.finish();
    }
    generator.state() == CoroutineState::Done
}

/// <https://tc39.es/ecma262/#sec-generatorresume>, <https://tc39.es/ecma262/#sec-generatorresumeabrupt>
#[inline(always)]
fn resume(vm: &Vm, this: Value, mode: ResumeMode, value: Value) -> Completion<Suspension> {
    let generator = this_generator(vm, this, false)?;
    match mode {
        _ if !is_over(generator, mode) => vm.resume(generator, mode, value),
        ResumeMode::Next => Ok(Suspension::Return(Value::UNDEFINED)),
        ResumeMode::Return => Ok(Suspension::Return(value)),
        ResumeMode::Throw => Err(vm.throw(value)),
    }
}

#[inline(always)]
fn respond(vm: &Vm, this: Value, mode: ResumeMode, value: Value) -> Completion {
    Ok(match resume(vm, this, mode, value)? {
        Suspension::Yield(value) => vm.iterator_result(value, false).into(),
        Suspension::YieldRaw(result) => result,
        Suspension::Return(value) => vm.iterator_result(value, true).into(),
        Suspension::Await => vm.iterator_result(Value::UNDEFINED, true).into(),
    })
}

fn step(vm: &Vm, this: Value) -> Completion<Option<Value>> {
    match resume(vm, this, ResumeMode::Next, Value::UNDEFINED)? {
        Suspension::Yield(value) => Ok(Some(value)),
        Suspension::YieldRaw(result) => vm.unpack_iterator_result(result),
        Suspension::Return(_) | Suspension::Await => Ok(None),
    }
}
