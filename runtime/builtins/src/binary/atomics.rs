//! The `Atomics` object. Only one thread can reach a buffer, so every access is atomic as it is.

use gbc_core::members::*;
use gbc_core::*;

use super::typed_array::View;
use super::waiting;

pub(super) static ATOMICS: Blueprint = Blueprint::object(&[&[
    method("add", 3, |vm, _, args| modify(vm, args, u64::wrapping_add)),
    method("and", 3, |vm, _, args| modify(vm, args, |old, operand| old & operand)),
    method("compareExchange", 4, compare_exchange),
    method("exchange", 3, |vm, _, args| modify(vm, args, |_, operand| operand)),
    method("isLockFree", 1, is_lock_free),
    method("load", 2, load),
    method("notify", 3, waiting::notify),
    method("or", 3, |vm, _, args| modify(vm, args, |old, operand| old | operand)),
    method("pause", 0, pause),
    method("store", 3, store),
    method("sub", 3, |vm, _, args| modify(vm, args, u64::wrapping_sub)),
    method("wait", 4, waiting::wait),
    method("waitAsync", 4, waiting::wait_async),
    method("xor", 3, |vm, _, args| modify(vm, args, |old, operand| old ^ operand)),
    tag("Atomics"),
]]);

/// An element of a typed array.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub view: View,
    pub index: usize,
}

impl Access {
    /// <https://tc39.es/ecma262/#sec-validateatomicaccess>
    pub fn new(vm: &Vm, view: View, index: Value) -> Completion<Self> {
        Self { view, index: index.to_index(vm, "atomic access index")? as usize }.checked(vm)
    }

    /// <https://tc39.es/ecma262/#sec-validateatomicaccessonintegertypedarray>
    fn of_integer(vm: &Vm, args: Args) -> Completion<Self> {
        let view = View::of(vm, args.get(0))?;
        if matches!(
            view.kind(),
            Kind::Uint8ClampedArray | Kind::Float16Array | Kind::Float32Array | Kind::Float64Array
        ) {
            return Err(vm.type_error(format_args!("Atomics do not work on a {:?}", view.kind())));
        }
        Self::new(vm, view, args.get(1))
    }

    fn checked(self, vm: &Vm) -> Completion<Self> {
        if self.index < self.view.length {
            Ok(self)
        } else {
            Err(vm.range_error("Invalid atomic access index"))
        }
    }

    pub fn encode(self, vm: &Vm, value: Value) -> Completion<u64> {
        let unused_bits = 64 - 8 * self.view.kind().element_size();
        self.view.kind().encode_element(vm, value).map(|bits| bits << unused_bits >> unused_bits)
    }

    /// Checks the element again, changes its bits, and gives its old value.
    fn update(self, vm: &Vm, change: impl FnOnce(u64) -> u64) -> Completion {
        let Self { view, index } = Self { view: self.view.refreshed(vm)?, ..self }.checked(vm)?;
        let old = view.load(index);
        view.store(index, change(old));
        Ok(view.kind().decode_element(vm, old))
    }
}

/// <https://tc39.es/ecma262/#sec-atomicreadmodifywrite>
fn modify(vm: &Vm, args: Args, operation: fn(u64, u64) -> u64) -> Completion {
    let access = Access::of_integer(vm, args)?;
    let operand = access.encode(vm, args.get(2))?;
    access.update(vm, |old| operation(old, operand))
}

/// <https://tc39.es/ecma262/#sec-atomics.compareexchange>
fn compare_exchange(vm: &Vm, _: Value, args: Args) -> Completion {
    let access = Access::of_integer(vm, args)?;
    let (expected, replacement) = (access.encode(vm, args.get(2))?, access.encode(vm, args.get(3))?);
    access.update(vm, |old| if old == expected { replacement } else { old })
}

/// <https://tc39.es/ecma262/#sec-atomics.islockfree>
fn is_lock_free(vm: &Vm, _: Value, args: Args) -> Completion {
    Ok([1.0, 2.0, 4.0, 8.0].contains(&args.get(0).to_integer_or_infinity(vm)?).into())
}

/// <https://tc39.es/ecma262/#sec-atomics.load>
fn load(vm: &Vm, _: Value, args: Args) -> Completion {
    Access::of_integer(vm, args)?.update(vm, |old| old)
}

/// <https://tc39.es/ecma262/#sec-atomics.store>
fn store(vm: &Vm, _: Value, args: Args) -> Completion {
    let access = Access::of_integer(vm, args)?;
    let value = if access.view.kind().holds_bigints() {
        args.get(2).to_bigint(vm)?.into()
    } else {
        Value::number(args.get(2).to_integer_or_infinity(vm)?)
    };
    let bits = access.encode(vm, value)?;
    access.update(vm, |_| bits).map(|_| value)
}

/// <https://tc39.es/proposal-atomics-microwait/#sec-atomics.pause>
fn pause(vm: &Vm, _: Value, args: Args) -> Completion {
    let count = args.get(0);
    if !count.is_undefined() && !count.as_number().is_some_and(|count| count.fract() == 0.0) {
        return Err(vm.not_a("whole number", count));
    }
    std::hint::spin_loop();
    Ok(Value::UNDEFINED)
}
