//! The parts of instructions that are kept out of the dispatch loop.

use gbc_bytecode::{Comparison, FunctionIndex};
use gbc_core::code::{Receivers, Seen};
use gbc_core::frame::operands::*;
use gbc_core::ops::{self, Binary, Unary};
use gbc_core::*;

use crate::frame::Cursor;

#[inline(never)]
pub fn binary(vm: &Vm, at: Cursor, left: Value, right: Value, operator: Binary) -> Completion {
    at.pc.record(Seen::of(left) | Seen::of(right));
    operator.apply(vm, left, right).inspect(|&result| record_result(at, result))
}

#[inline(never)]
pub fn unary(vm: &Vm, at: Cursor, value: Value, operator: Unary) -> Completion {
    at.pc.record(Seen::of(value));
    operator.apply(vm, value).inspect(|&result| record_result(at, result))
}

#[inline(always)]
fn record_result(at: Cursor, result: Value) {
    if Seen::of(result) == Seen::DOUBLE {
        at.pc.record(Seen::OVERFLOW);
    }
}

#[inline(never)]
pub fn compare(vm: &Vm, at: Cursor, left: Value, right: Value, comparison: Comparison) -> Completion<bool> {
    at.pc.record(Seen::of(left) | Seen::of(right));
    ops::compare(vm, comparison, left, right)
}

#[inline(never)]
pub fn strictly_equal(at: Cursor, left: Value, right: Value) -> bool {
    let seen = |value: Value| match value.as_string() {
        Some(string) if !string.is_interned() => Seen::STRING | Seen::UNINTERNED,
        _ => Seen::of(value),
    };
    at.pc.record(seen(left) | seen(right));
    left.strictly_equals(right)
}

/// Records the key and the receiver, and gives the index if the key is one.
#[inline(always)]
fn record_access(at: Cursor, object: Value, key: Value) -> Option<u32> {
    at.pc.record(Seen::of(key));
    let number = key.as_number()?;
    at.pc.record_receivers(Receivers::of(object));
    let index = Some(number as i32).filter(|&index| index >= 0 && f64::from(index) == number);
    if index.is_none() {
        at.pc.record(Seen::NOT_AN_INDEX);
    }
    index.map(|index| index as u32)
}

/// Does `access` if the receiver is a typed array and the key an int32, and records that unless it declines.
#[inline(always)]
fn on_typed_array<T>(
    at: Cursor,
    object: Value,
    key: Value,
    access: impl FnOnce(Data<TypedArray>, u32) -> Option<T>,
) -> Option<T> {
    let index = u32::try_from(key.as_int()?).ok()?;
    access(object.as_object()?.as_typed_array()?, index).inspect(|_| {
        at.pc.record(Seen::INT);
        at.pc.record_receivers(Receivers::of(object));
    })
}

#[inline(never)]
pub fn get_element(vm: &Vm, at: Cursor, object: Value, key: Value) -> Completion {
    on_typed_array(at, object, key, |array, index| array.get_integer(vm, index))
        .map_or_else(|| get_any_element(vm, at, object, key), Ok)
}

#[inline(never)]
fn get_any_element(vm: &Vm, at: Cursor, object: Value, key: Value) -> Completion {
    let Some(index) = record_access(at, object, key) else { return object.get_element(vm, key) };
    let result = object.get_index(vm, index)?;
    if result.is_undefined() || object.as_array().is_some_and(|array| array.get(index).is_none()) {
        at.pc.record(Seen::MISSING);
    }
    Ok(result)
}

#[inline(never)]
pub fn set_element(vm: &Vm, at: Cursor, object: Value, key: Value, value: Value) -> Completion<()> {
    on_typed_array(at, object, key, |array, index| array.set_integer(index, value.as_int()?))
        .map_or_else(|| set_any_element(vm, at, object, key, value), Ok)
}

#[inline(never)]
fn set_any_element(vm: &Vm, at: Cursor, object: Value, key: Value, value: Value) -> Completion<()> {
    let strict = at.code().is_strict();
    let Some(index) = record_access(at, object, key) else {
        return object.set_element(vm, key, value, strict);
    };
    let is_present = match object.as_object().and_then(Object::as_typed_array) {
        Some(array) => array.length().is_some_and(|length| (index as usize) < length),
        None => object.as_array().is_some_and(|array| array.get(index).is_some()),
    };
    if !is_present {
        at.pc.record(Seen::MISSING);
    }
    object.set_index(vm, index, value, strict)
}

#[inline(never)]
pub fn reassign(vm: &Vm, at: Cursor, op: &SetScoped) {
    vm.note_reassigned(at.scope_of(op.variable).info(), op.variable.slot());
    at.pc.quicken_to_reassign(op);
}

#[cold]
pub fn uninitialized_import(vm: &Vm, at: Cursor, op: &GetImport) -> Thrown {
    let unit = at.code().unit;
    vm.uninitialized(unit.import_name(vm, op.import.index))
}

#[inline(never)]
pub fn new_object(vm: &Vm, at: Cursor, op: &NewObject) -> Value {
    let fields = at.items(&op.fields);
    let shape = vm.site_shape(|| at.code(), op, fields);
    at.with_values(vm, fields.iter().map(|field| field.value), |values| {
        Object::with_shape(vm, shape, values).into()
    })
}

#[inline(never)]
pub fn new_array(vm: &Vm, at: Cursor, op: &NewArray) -> Value {
    at.with_sources(vm, &op.items, |values| vm.new_array(values).into())
}

#[inline(never)]
pub fn call(vm: &Vm, at: Cursor, op: &Call) -> Completion {
    at.with_sources(vm, &op.args, |args| vm.call_instruction(at.read(op.callee), at.fetch(vm, op.this), args))
}

/// Gives where to go on: in the constructor, or after the instruction.
#[inline(never)]
pub fn construct(vm: &Vm, at: Cursor, op: &Construct) -> Completion<Cursor> {
    let (callee, new_target) = (at.read(op.callee), at.read(op.new_target));
    callee.as_object().into_iter().for_each(|callee| op.site.record(vm, callee));
    // With a `prototype` at hand, making `this` runs no script that could change the answer of `can_call`.
    if let Some(closure) = callee
        .as_closure()
        .filter(|&closure| closure.code().is_constructor() && Cursor::can_call(vm, closure))
        && let Some(target) = new_target.as_object().filter(|target| target.function_prototype().is_some())
    {
        let this = vm.this_for_construct(closure, target)?;
        return Ok(at.call(vm, closure, this, &op.args, new_target, this));
    }
    at.write(
        op.dst,
        at.with_sources(vm, &op.args, |args| vm.construct_instruction(callee, new_target, args))?,
    );
    Ok(at.next_after(op, &op.args))
}

#[inline(never)]
pub fn iter_open(vm: &Vm, at: Cursor, op: &IterOpen) -> Completion<Cursor> {
    let iteration = Iteration::open(vm, at.read(op.iterable))?;
    at.pc.record(Seen::of(iteration.next));
    Ok(at.opened(op, iteration))
}

#[inline(never)]
pub fn iter_next(vm: &Vm, at: Cursor, op: &IterNext) -> Completion<Cursor> {
    let mut iteration = Iteration { iterator: at.read(op.iterator), next: at.read(op.next) };
    at.pc.record(if iteration.iterator.is_undefined() { Seen::ODDBALL } else { Seen::of(iteration.next) });
    let value = iteration.step(vm)?;
    Ok(at.stepped(op, iteration.next, value))
}

/// Saves the frame in `coroutine`, to go on after the current instruction.
#[inline(never)]
pub fn suspend(vm: &Vm, at: Cursor, coroutine: Data<Coroutine>, state: CoroutineState) {
    at.save_registers(coroutine.suspend(vm, state, at.closure(), at.scope(), at.position()));
}

/// The instructions that are too rare, or too slow anyway, for the dispatch loop to tell apart.
#[inline(never)]
pub fn other(vm: &Vm, at: Cursor) -> Completion<Cursor> {
    macro_rules! result {
        ($op:ident, $value:expr $(, $items:ident)?) => {{
            at.write($op.dst, $value.into());
            result!(@next $op $($items)?)
        }};
        (@next $op:ident) => { at.next($op) };
        (@next $op:ident $items:ident) => { at.next_after($op, &$op.$items) };
    }
    Ok(match at.op() {
        Op::Runtime(op) => {
            result!(op, at.with_sources(vm, &op.args, |args| ops::run(vm, at.code(), op.op.0, args))?, args)
        }
        Op::Concat(op) => result!(op, at.with_sources(vm, &op.parts, |parts| ops::concat(vm, parts))?, parts),
        Op::ToString(op) => result!(op, at.read(op.value).to_string(vm)?),
        Op::Typeof(op) => result!(op, vm.type_name(at.read(op.value).type_of())),
        Op::InstanceOf(op) => {
            at.read(op.target).as_object().into_iter().for_each(|target| op.site.record(vm, target));
            result!(op, at.read(op.value).instance_of(vm, at.read(op.target))?)
        }
        Op::HasProperty(op) => result!(op, at.read(op.object).has_element(vm, at.fetch(vm, op.key))?),
        Op::HasPrivate(op) => result!(op, at.read(op.object).has_private(vm, at.private_key(op.key))?),
        Op::DefinePrivate(op) => {
            op.site.define_private(vm, at.read(op.object), at.private_key(op.key), at.fetch(vm, op.value))?;
            at.next(op)
        }
        Op::PushScope(op) => {
            at.header().scope.set(Some(vm.new_scope(op.scope.get(vm), at.scope())));
            at.next(op)
        }
        Op::CloneScope(op) => {
            at.header().scope.set(at.scope().map(|scope| vm.clone_scope(scope)));
            at.next(op)
        }
        Op::NewClass(op) => {
            let code = vm.unit_code(at.code().unit, FunctionIndex(op.function));
            result!(op, vm.new_class(code, at.scope(), at.fetch(vm, op.parent))?)
        }
        Op::NewRegExp(op) => result!(op, vm.new_regexp(at.code(), op)?),
        Op::GetTemplate(op) => result!(
            op,
            at.with_sources(vm, &op.strings, |strings| vm.template_object(&op.site, strings))?,
            strings
        ),
        Op::NewRest(op) => {
            result!(op, vm.new_array(at.arguments().get(op.skip as usize..).unwrap_or_default()))
        }
        Op::NewArguments(op) => {
            result!(op, vm.new_arguments(at.arguments(), op.sloppy.0.then(|| at.closure())))
        }
        Op::NewMappedArguments(op) => {
            let slots = at.items(&op.slots);
            result!(op, vm.new_mapped_arguments(at.arguments(), at.closure(), at.scope(), slots)?, slots)
        }
        Op::CallSpread(op) => {
            result!(
                op,
                at.read(op.args).with_arguments(vm, |args| vm.call_instruction(
                    at.read(op.callee),
                    at.fetch(vm, op.this),
                    args
                ))?
            )
        }
        Op::ConstructSpread(op) => {
            result!(
                op,
                at.read(op.args).with_arguments(vm, |args| vm.construct_instruction(
                    at.read(op.callee),
                    at.read(op.new_target),
                    args
                ))?
            )
        }
        Op::CallEval(op) => {
            result!(
                op,
                vm.call_eval(
                    at.code(),
                    at.scope(),
                    op.context,
                    at.read(op.callee),
                    at.fetch(vm, op.this),
                    at.read(op.args)
                )?
            )
        }
        Op::IterClose(op) => {
            let iteration = Iteration { iterator: at.read(op.iterator), next: at.read(op.next) };
            if op.quiet.0 { iteration.close_quietly(vm) } else { iteration.close(vm) }?;
            at.next(op)
        }
        Op::ForInOpen(op) => {
            let enumerator = ops::Enumerator::open(vm, at.read(op.object))?;
            at.pc.record(if enumerator.is_plain() { Seen::INT } else { Seen::REFERENCE });
            result!(op, enumerator)
        }
        Op::ForInNext(op) => at.enumerated(op, ops::Enumerator::step(vm, at.read(op.enumerator))?),
        Op::NewCoroutine(op) => result!(op, vm.new_coroutine(at.closure())?),
        _ => unreachable!("the dispatch loop has the other instructions"),
    })
}

impl Cursor {
    #[inline(always)]
    pub fn opened(self, op: &IterOpen, iteration: Iteration) -> Self {
        self.write(op.iterator, iteration.iterator);
        self.write(op.next, iteration.next);
        self.next(op)
    }

    #[inline(always)]
    pub fn stepped(self, op: &IterNext, next: Value, value: Option<Value>) -> Self {
        self.write(op.next, next);
        if value.is_none() {
            self.write(op.iterator, Value::UNDEFINED);
        }
        self.write(op.dst, value.unwrap_or_default());
        self.branch(op, value.is_none(), op.done)
    }

    #[inline(always)]
    pub fn enumerated(self, op: &ForInNext, key: Option<Value>) -> Self {
        self.write(op.dst, key.unwrap_or_default());
        self.branch(op, key.is_none(), op.done)
    }
}
