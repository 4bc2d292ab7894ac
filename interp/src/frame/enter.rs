//! The ways into the dispatch loop: a call, a resumption, and an exit from compiled code.

use gbc_core::code::{Compiled, Position};
use gbc_core::frame::operands::Op;
use gbc_core::frame::{Frame, FrameHeader, Pc, RebuiltFrame};
use gbc_core::*;

use super::{Cursor, HANDED_BACK, next_registers, push};
use crate::dispatch::run;
use crate::tiering;

/// Pushes a frame with a copy of `values` for its registers.
///
/// # Safety
/// The closure's code must have an instruction at the position, whose current scope is the given one.
unsafe fn push_saved(
    vm: &Vm,
    closure: Closure,
    start: (Position, Option<Scope>),
    values: FixedArray,
    new_target: Value,
) -> Completion<Cursor> {
    let registers = next_registers(vm, closure.code(), vm.stack.limit).ok_or_else(|| vm.stack_overflow())?;
    assert_eq!(values.len(), closure.code().registers as usize);
    // SAFETY: the frame has as many registers; the rest is the caller's contract.
    unsafe {
        registers.copy_from_nonoverlapping(values.as_ptr(), values.len());
        Ok(push(vm, registers, values.len(), closure, start, new_target, FrameHeader::ENTERED))
    }
}

/// The [`Entry`] of every function that has no machine code.
pub unsafe extern "C" fn entry(
    vm: &Vm,
    callee: Object,
    this: Value,
    args: *const Value,
    count: usize,
    new_target: Value,
) -> Completion {
    // SAFETY: this is the entry of closures only.
    let closure = unsafe { callee.as_closure().unwrap_unchecked() };
    let code = closure.code();
    vm.poll()?;
    if code.heat.get() > 0 {
        code.heat.update(|heat| heat - 1);
    } else if let Some(compiled) = tiering::function_is_hot(vm, closure)?.and_then(|it| it.entry.get()) {
        // SAFETY: it is this function's entry, and gets what this one got.
        return vm.in_realm(code.realm, || unsafe { compiled(vm, callee, this, args, count, new_target) });
    }
    let registers = next_registers(vm, code, vm.stack.limit).ok_or_else(|| vm.stack_overflow())?;
    let passed = count.min(code.parameters as usize);
    // SAFETY: the frame has registers for `this` and its parameters, the caller vouches for `args`, and a
    // function with heat, or that has been asked about, has a body.
    let cursor = unsafe {
        registers.write(this);
        (0..passed).for_each(|index| registers.add(1 + index).write_volatile(args.add(index).read()));
        let cursor =
            push(vm, registers, 1 + passed, closure, (0, closure.scope()), new_target, FrameHeader::ENTERED);
        cursor.set_arguments(args, count);
        cursor
    };
    vm.in_realm(code.realm, || run(vm, cursor))
}

/// Runs compiled code from a position. It gives the frame to go on with if the code handed one back.
///
/// # Safety
/// `registers` and `scope` must be the state of `closure` at the position of `compiled`.
#[inline(always)]
pub(super) unsafe fn enter_compiled(
    vm: &Vm,
    compiled: Compiled,
    closure: Closure,
    scope: Option<Scope>,
    registers: *const Value,
    new_target: Value,
) -> Result<Completion, Cursor> {
    let (entry, top) = (compiled.entry.get().expect("only installed code is found"), vm.stack.top.get());
    // SAFETY: such code takes its scope for `this` and its registers for arguments, and reads them first.
    let result = unsafe {
        entry(vm, closure.object(), scope.map_or(Value::UNDEFINED, Item::pack), registers, 0, new_target)
    };
    if result != Ok(HANDED_BACK) {
        return Ok(result);
    }
    // SAFETY: `take_over` left a whole frame where the top of the stack was, linked to the current chain.
    let frame = unsafe { Frame::with_header(top.cast()) };
    vm.stack.chain.set(top as usize);
    Err(Cursor { frame, pc: frame.header().pc.get() })
}

pub fn resume(vm: &Vm, coroutine: Data<Coroutine>, mode: ResumeMode, value: Value) -> Completion {
    let SavedFrame { closure, scope, registers, position } =
        coroutine.saved().expect("a suspended coroutine has a frame");
    let code = closure.code();
    vm.poll()?;
    // SAFETY: the saved parts belong together, and the instruction that suspended continues.
    vm.in_realm(code.realm, || unsafe {
        let pc = Pc::at(code, position);
        let next = match pc.op() {
            Op::Yield(op) => {
                registers.set(op.dst.index(), value);
                registers.set(op.mode.index(), Value::int(mode as i32));
                pc.skip(size_of_val(op))
            }
            Op::Await(op) if mode == ResumeMode::Next => {
                registers.set(op.dst.index(), value);
                pc.skip(size_of_val(op))
            }
            Op::Start(op) => pc.skip(size_of_val(op)),
            _ => {
                let cursor = push_saved(vm, closure, (position, scope), registers, Value::UNDEFINED)?;
                return run(vm, cursor.unwind(vm, vm.throw(value))?);
            }
        };
        let position = next.position(code);
        match tiering::resuming(vm, closure, position, scope) {
            Some(compiled) => {
                enter_compiled(vm, compiled, closure, scope, registers.as_ptr(), Value::UNDEFINED)
                    .unwrap_or_else(|cursor| run(vm, cursor))
            }
            None => run(vm, push_saved(vm, closure, (position, scope), registers, Value::UNDEFINED)?),
        }
    })
}

pub fn take_over(
    vm: &Vm,
    frames: &[RebuiltFrame],
    outcome: Option<Completion>,
    hand_back: bool,
) -> Completion {
    let Some((frame, inner)) = frames.split_first() else { return outcome.unwrap_or(Ok(Value::UNDEFINED)) };
    // SAFETY: compiled code describes the state that the interpreter would have had.
    let mut cursor = unsafe {
        push_saved(vm, frame.closure, (frame.position, frame.scope), frame.registers, frame.new_target)?
    };
    if let Some(arguments) = frame.arguments {
        // SAFETY: the exit keeps the array alive until this returns, and handed-back frames have none.
        unsafe { cursor.set_arguments(arguments.as_ptr(), arguments.len()) };
    }
    let outcome = if inner.is_empty() { outcome } else { Some(take_over(vm, inner, outcome, false)) };
    let finish =
        |walk| outcome.transpose().and_then(|result| (vm.hooks.library.finish_walk)(vm, walk, result));
    match frame.walk.map(finish).or(outcome) {
        Some(Ok(value)) => cursor = cursor.complete(vm, value, frame.result),
        Some(Err(thrown)) => cursor = cursor.unwind(vm, thrown)?,
        None => {}
    }
    if hand_back {
        cursor.save();
        return Ok(HANDED_BACK);
    }
    let result = run(vm, cursor)?;
    frame.constructed.map_or(Ok(result), |this| vm.construct_result(result, this).map(Value::from))
}
