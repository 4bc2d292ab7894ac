//! The dispatch loop, with the fast path of each common instruction.

use gbc_bytecode::Comparison;
use gbc_core::code::{Receivers, Seen};
use gbc_core::frame::FrameHeader;
use gbc_core::frame::operands::{Call, Op};
use gbc_core::ops::{Binary, Unary};
use gbc_core::*;

use crate::frame::{Cursor, Returned};
use crate::{slow, tiering};

#[inline(always)]
fn holds<T: PartialOrd>(comparison: Comparison, left: T, right: T) -> bool {
    match comparison {
        Comparison::StrictEqual | Comparison::LooseEqual => left == right,
        Comparison::Less => left < right,
        Comparison::LessEqual => left <= right,
        Comparison::Greater => left > right,
        Comparison::GreaterEqual => left >= right,
    }
}

#[inline(always)]
fn both_ints(left: Value, right: Value) -> Option<(i32, i32)> {
    (left.bits() & right.bits() >= Value::INT_TAG).then_some((left.bits() as i32, right.bits() as i32))
}

#[inline(always)]
fn is_truthy(at: Cursor, value: Value) -> bool {
    if value.bits() <= Value::HOLE.bits() {
        at.pc.record(Seen::ODDBALL);
        return value == Value::TRUE;
    }
    if value.is_object() {
        at.pc.record(Seen::REFERENCE);
        return true;
    }
    at.pc.record(if value.as_int().is_some() { Seen::INT } else { Seen::REFERENCE });
    value.to_boolean()
}

/// `===`, where identity settles it.
#[inline(always)]
fn compare_identities(at: Cursor, left: Value, right: Value) -> Option<bool> {
    let is_atom = |value: Value| value.as_string().is_some_and(JsString::is_interned);
    let is_oddball = |value: Value| value.bits() <= Value::HOLE.bits();
    let seen = match (is_atom(right), is_oddball(right)) {
        (true, _) if is_atom(left) => Seen::STRING,
        (_, true) if is_oddball(left) => Seen::ODDBALL,
        (_, true) if left.is_object() => Seen::ODDBALL | Seen::REFERENCE,
        _ if left.is_object() && right.is_object() => Seen::REFERENCE,
        _ => return None,
    };
    at.pc.record(seen);
    Some(left == right)
}

#[inline(always)]
fn take_shortcut(vm: &Vm, at: Cursor, callee: Value, op: &Call) -> Option<Value> {
    let (native, args) = (callee.as_object()?.as_native()?.native, at.items(&op.args));
    let shortcut = native.shortcut.filter(|_| args.len() == native.length.into())?;
    shortcut(vm, at.fetch(vm, op.this), at.fetch(vm, *args.first()?), at.fetch(vm, *args.last()?))
}

/// Runs until the frame at `at`, which was entered, returns or throws.
pub fn run(vm: &Vm, mut at: Cursor) -> Completion {
    'dispatch: loop {
        /// The value of a step that may throw.
        macro_rules! attempt {
            ($step:expr) => {{
                at.save();
                match $step {
                    Ok(value) => value,
                    Err(thrown) => {
                        at = at.unwind(vm, thrown)?;
                        continue 'dispatch;
                    }
                }
            }};
        }
        macro_rules! throw {
            ($error:expr) => {
                attempt!(Err::<Cursor, _>($error))
            };
        }
        macro_rules! result {
            ($op:ident, $value:expr) => {{
                let value: Value = $value;
                at.write($op.dst, value);
                at.next($op)
            }};
        }
        macro_rules! go_on {
            ($returned:expr) => {
                match $returned {
                    Returned::To(caller) => caller,
                    Returned::Out(outcome) => return outcome,
                }
            };
        }
        macro_rules! binary {
            ($op:ident, $operator:ident $(, $inline_doubles:ident)?) => {{
                let (left, right) = (at.fetch(vm, $op.lhs), at.fetch(vm, $op.rhs));
                result!($op, 'value: {
                    if let Some((left, right)) = both_ints(left, right) {
                        if let Some(int) = Binary::$operator.on_ints(left, right) {
                            break 'value Value::int(int);
                        }
                    } $(else if let Some($inline_doubles) = left.as_number().zip(right.as_number()) {
                        at.pc.record(Seen::DOUBLE);
                        break 'value Binary::$operator.on_numbers($inline_doubles.0, $inline_doubles.1);
                    })?
                    attempt!(slow::binary(vm, at, left, right, Binary::$operator))
                })
            }};
        }
        macro_rules! unary {
            ($op:ident, $operator:ident) => {{
                let value = at.read($op.value);
                result!(
                    $op,
                    match value.as_int().and_then(|int| Unary::$operator.on_int(int)) {
                        Some(int) => Value::int(int),
                        None => attempt!(slow::unary(vm, at, value, Unary::$operator)),
                    }
                )
            }};
        }
        /// Whether the comparison gives what the instruction's `when` asks for.
        macro_rules! compare {
            ($op:ident, $comparison:expr) => {{
                let (left, right) = (at.read($op.lhs), at.fetch(vm, $op.rhs));
                $op.when.0
                    == match both_ints(left, right) {
                        Some((left, right)) => {
                            at.pc.record(Seen::INT);
                            holds($comparison, left, right)
                        }
                        None if $comparison == Comparison::StrictEqual => compare_identities(at, left, right)
                            .unwrap_or_else(|| slow::strictly_equal(at, left, right)),
                        None => attempt!(slow::compare(vm, at, left, right, $comparison)),
                    }
            }};
        }

        at = match at.op() {
            Op::Move(op) => result!(op, at.fetch(vm, op.src)),
            Op::CheckInitialized(op) if at.read(op.value) == Value::UNINITIALIZED => {
                throw!(vm.uninitialized(op.name.get(vm)))
            }
            Op::CheckInitialized(op) => at.next(op),
            Op::GetCallee(op) => result!(op, at.closure().into()),
            Op::GetNewTarget(op) => result!(op, at.header().new_target),
            Op::CoerceThis(op) => result!(
                op,
                match at.read(op.value) {
                    value if value.is_object() => value,
                    value => {
                        at.pc.record(Seen::of(value));
                        attempt!(vm.coerce_this(value))
                    }
                }
            ),
            Op::RequireNew(_) if at.header().new_target.is_undefined() => {
                throw!(vm.called_without_new(at.code()))
            }
            Op::RequireNew(op) => at.next(op),

            Op::PopScope(op) => {
                at.header().scope.set(at.scope().and_then(Scope::parent));
                at.next(op)
            }
            Op::GetLocalScoped(op) => result!(op, at.local_variable(op.variable)),
            Op::GetScoped(op) => result!(op, at.variable(op.variable)),
            Op::GetScopedChecked(op) => match at.variable(op.variable) {
                Value::UNINITIALIZED => throw!(vm.uninitialized(op.name.get(vm))),
                value => result!(op, value),
            },
            Op::SetScoped(op) => {
                if !at.variable(op.variable).is_unset() {
                    slow::reassign(vm, at, op);
                }
                at.set_variable(op.variable, at.fetch(vm, op.value));
                at.next(op)
            }
            Op::Reassign(op) => {
                at.set_variable(op.variable, at.fetch(vm, op.value));
                at.next(op)
            }
            Op::GetImport(op) => match at.fetch(vm, op.import.binding) {
                Value::UNINITIALIZED => throw!(slow::uninitialized_import(vm, at, op)),
                value => result!(op, value),
            },
            Op::GetGlobal(op) => result!(
                op,
                match op.site.cached_global(vm) {
                    Some(value) => value,
                    None => attempt!(op.site.get_global(vm, op.name.get(vm), op.or_undefined.0)),
                }
            ),
            Op::SetGlobal(op) => {
                let value = at.fetch(vm, op.value);
                if !op.site.store_cached_global(vm, value) {
                    attempt!(op.site.set_global(vm, op.name.get(vm), value, at.code().is_strict()));
                }
                at.next(op)
            }

            Op::Add(op) => binary!(op, Add, numbers),
            Op::Sub(op) => binary!(op, Sub, numbers),
            Op::Mul(op) => binary!(op, Mul, numbers),
            Op::Div(op) => binary!(op, Div),
            Op::Rem(op) => binary!(op, Rem),
            Op::Pow(op) => result!(
                op,
                attempt!(slow::binary(vm, at, at.fetch(vm, op.lhs), at.fetch(vm, op.rhs), Binary::Pow))
            ),
            Op::BitAnd(op) => binary!(op, BitAnd),
            Op::BitOr(op) => binary!(op, BitOr),
            Op::BitXor(op) => binary!(op, BitXor),
            Op::Shl(op) => binary!(op, Shl),
            Op::Shr(op) => binary!(op, Shr),
            Op::UShr(op) => binary!(op, UShr),
            Op::Negate(op) => unary!(op, Negate),
            Op::BitNot(op) => unary!(op, BitNot),
            Op::Increment(op) => unary!(op, Increment),
            Op::Decrement(op) => unary!(op, Decrement),
            Op::ToNumber(op) => unary!(op, ToNumber),
            Op::ToNumeric(op) => unary!(op, ToNumeric),
            Op::Not(op) => result!(op, (!is_truthy(at, at.read(op.value))).into()),
            Op::TypeofIs(op) => result!(op, ((at.read(op.value).type_of() == op.kind.0) == op.when.0).into()),
            Op::Compare(op) => result!(op, compare!(op, op.comparison.0).into()),

            Op::GetProp(op) => {
                let object = at.read(op.object);
                result!(
                    op,
                    match op.site.first().load(vm, object) {
                        Some(value) => value,
                        None => attempt!(op.site.get(vm, object, op.name.get(vm))),
                    }
                )
            }
            Op::SetProp(op) => {
                let (object, value) = (at.read(op.object), at.fetch(vm, op.value));
                if !op.site.first().store(vm, object, value) {
                    attempt!(op.site.set(vm, object, op.name.get(vm), value, at.code().is_strict()));
                }
                at.next(op)
            }
            Op::DefineProp(op) => {
                attempt!(op.site.define(vm, at.read(op.object), op.name.get(vm), at.fetch(vm, op.value)));
                at.next(op)
            }
            Op::GetElem(op) => {
                let (object, key) = (at.read(op.object), at.fetch(vm, op.key));
                result!(
                    op,
                    match object
                        .as_array()
                        .zip(key.as_int())
                        .and_then(|(array, index)| array.get(index as u32))
                    {
                        Some(value) => {
                            at.pc.record_receivers(Receivers::ARRAY);
                            value
                        }
                        None => attempt!(slow::get_element(vm, at, object, key)),
                    }
                )
            }
            Op::SetElem(op) => {
                let (object, key, value) = (at.read(op.object), at.fetch(vm, op.key), at.fetch(vm, op.value));
                if object
                    .as_array()
                    .zip(key.as_int())
                    .is_some_and(|(array, index)| array.replace(index as u32, value))
                {
                    at.pc.record_receivers(Receivers::ARRAY);
                } else {
                    attempt!(slow::set_element(vm, at, object, key, value));
                }
                at.next(op)
            }
            Op::GetPrivate(op) => {
                let (object, key) = (at.read(op.object), at.private_key(op.key));
                result!(
                    op,
                    match op.site.first().load(vm, object).filter(|_| op.site.is_for(key)) {
                        Some(value) => value,
                        None => attempt!(op.site.get_private(vm, object, key)),
                    }
                )
            }
            Op::SetPrivate(op) => {
                attempt!(op.site.set_private(
                    vm,
                    at.read(op.object),
                    at.private_key(op.key),
                    at.fetch(vm, op.value)
                ));
                at.next(op)
            }

            Op::NewObject(op) => {
                at.write(op.dst, slow::new_object(vm, at, op));
                at.next_after(op, &op.fields)
            }
            Op::NewArray(op) => {
                at.write(op.dst, slow::new_array(vm, at, op));
                at.next_after(op, &op.items)
            }
            Op::NewFunction(op) => result!(op, at.new_closure(vm, op).into()),

            Op::Jump(op) => at.jump(op.target),
            Op::Loop(op) => match at.pc.laps().get().checked_sub(1) {
                Some(laps) if vm.call_limit() != 0 => {
                    at.pc.laps().set(laps);
                    at.jump(op.target)
                }
                _ => go_on!(attempt!(tiering::loop_report(vm, at, at.jump(op.target)))),
            },
            Op::JumpTruthy(op) => at.branch(op, is_truthy(at, at.read(op.value)) == op.when.0, op.target),
            Op::JumpNullish(op) => at.branch(op, at.read(op.value).is_nullish() == op.when.0, op.target),
            Op::JumpUndefined(op) => at.branch(op, at.read(op.value).is_undefined() == op.when.0, op.target),
            Op::JumpTypeof(op) => {
                at.branch(op, (at.read(op.value).type_of() == op.kind.0) == op.when.0, op.target)
            }
            Op::JumpCompare(op) => at.branch(op, compare!(op, op.comparison.0), op.target),
            Op::JumpStrictEqual(op) => at.branch(op, compare!(op, Comparison::StrictEqual), op.target),
            Op::JumpLess(op) => at.branch(op, compare!(op, Comparison::Less), op.target),
            Op::Switch(op) => {
                let value = at.read(op.value);
                if value.as_int().is_none() {
                    at.pc.record(Seen::of(value));
                }
                ops::switch_index(value, op.low)
                    .and_then(|index| at.items(&op.targets).get(index))
                    .map_or_else(|| at.next_after(op, &op.targets), |&target| at.jump(target))
            }
            Op::Return(op) => go_on!(at.leave(vm, at.fetch(vm, op.value))),
            Op::SampledReturn(op) => {
                vm.sample_if_due(Activity::Engine);
                go_on!(at.leave(vm, at.fetch(vm, op.value)))
            }
            Op::Throw(op) => throw!(vm.throw_from(at.code(), at.position(), at.fetch(vm, op.value))),

            Op::Call(op) => {
                let callee = at.read(op.callee);
                if let Some(callee) = callee.as_object() {
                    op.site.record(vm, callee);
                }
                match callee.as_closure().filter(|&closure| Cursor::can_call(vm, closure)) {
                    Some(closure) => {
                        at.save();
                        at.call(
                            vm,
                            closure,
                            at.fetch(vm, op.this),
                            &op.args,
                            Value::UNDEFINED,
                            FrameHeader::CALLED,
                        )
                    }
                    None => {
                        let value = match take_shortcut(vm, at, callee, op) {
                            Some(value) => value,
                            None => attempt!(slow::call(vm, at, op)),
                        };
                        at.write(op.dst, value);
                        at.next_after(op, &op.args)
                    }
                }
            }
            Op::Construct(op) => attempt!(slow::construct(vm, at, op)),

            Op::IterOpen(op) => attempt!(slow::iter_open(vm, at, op)),
            Op::IterNext(op) => attempt!(slow::iter_next(vm, at, op)),

            Op::Start(op) => {
                let coroutine = attempt!(vm.expect_coroutine(at.read(op.coroutine)));
                slow::suspend(vm, at, coroutine, CoroutineState::Start);
                go_on!(at.leave(vm, coroutine.into()))
            }
            Op::Yield(op) => {
                let coroutine = attempt!(vm.expect_coroutine(at.read(op.coroutine)));
                slow::suspend(
                    vm,
                    at,
                    coroutine,
                    if op.raw.0 { CoroutineState::Delegating } else { CoroutineState::Yielded },
                );
                go_on!(at.leave(vm, at.fetch(vm, op.value)))
            }
            Op::Await(op) => {
                let coroutine = attempt!(vm.expect_coroutine(at.read(op.coroutine)));
                let promise = attempt!(vm.begin_await(coroutine, at.fetch(vm, op.value)));
                slow::suspend(vm, at, coroutine, CoroutineState::Awaiting);
                go_on!(at.leave(vm, promise))
            }

            Op::Runtime(_)
            | Op::Concat(_)
            | Op::ToString(_)
            | Op::Typeof(_)
            | Op::InstanceOf(_)
            | Op::HasProperty(_)
            | Op::HasPrivate(_)
            | Op::DefinePrivate(_)
            | Op::PushScope(_)
            | Op::CloneScope(_)
            | Op::NewClass(_)
            | Op::NewRegExp(_)
            | Op::GetTemplate(_)
            | Op::NewRest(_)
            | Op::NewArguments(_)
            | Op::NewMappedArguments(_)
            | Op::CallSpread(_)
            | Op::ConstructSpread(_)
            | Op::CallEval(_)
            | Op::IterClose(_)
            | Op::ForInOpen(_)
            | Op::ForInNext(_)
            | Op::NewCoroutine(_) => attempt!(slow::other(vm, at)),
        };
    }
}
