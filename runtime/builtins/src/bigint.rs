//! `BigInt` and `BigInt.prototype`.

use gbc_core::members::*;
use gbc_core::*;

use crate::number::to_radix;

pub static BIGINT: Blueprint = Blueprint::constructor(
    "BigInt",
    1,
    construct,
    &[&[prototype(&BIGINT_PROTOTYPE), method("asUintN", 2, as_uint_n), method("asIntN", 2, as_int_n)]],
);

pub static BIGINT_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &BIGINT),
    method("toLocaleString", 0, to_locale_string),
    method("toString", 0, to_string),
    method("valueOf", 0, value_of),
    tag("BigInt"),
]])
.known_as(Intrinsic::BigIntPrototype);

/// <https://tc39.es/ecma262/#sec-bigint-constructor-number-value>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    if args.new_target().is_some() {
        return Err(vm.type_error("BigInt is not a constructor"));
    }
    let primitive = args.get(0).to_primitive(vm, Hint::Number)?;
    let Some(number) = primitive.as_number() else { return Ok(primitive.to_bigint(vm)?.into()) };
    BigInt::from_f64(vm, number).map(Value::from).ok_or_else(|| {
        let number = primitive.describe();
        vm.range_error(format_args!(
            "The number {number} cannot be converted to a BigInt because it is not an integer"
        ))
    })
}

fn wrap(vm: &Vm, args: Args, is_signed: bool) -> Completion {
    let bits = args.get(0).to_index(vm, "number of bits")?;
    Ok(args.get(1).to_bigint(vm)?.wrap(vm, bits, is_signed)?.into())
}

/// <https://tc39.es/ecma262/#sec-bigint.asintn>
fn as_int_n(vm: &Vm, _: Value, args: Args) -> Completion {
    wrap(vm, args, true)
}

/// <https://tc39.es/ecma262/#sec-bigint.asuintn>
fn as_uint_n(vm: &Vm, _: Value, args: Args) -> Completion {
    wrap(vm, args, false)
}

/// <https://tc39.es/ecma262/#sec-thisbigintvalue>
pub fn this_bigint(vm: &Vm, this: Value) -> Completion<BigInt> {
    this.as_bigint()
        .or_else(|| this.data::<Wrapper>()?.value.as_bigint())
        .ok_or_else(|| vm.not_a("BigInt", this))
}

/// <https://tc39.es/ecma262/#sec-bigint.prototype.tolocalestring>
fn to_locale_string(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(this_bigint(vm, this)?.to_string(vm, 10)?.into())
}

/// <https://tc39.es/ecma262/#sec-bigint.prototype.tostring>
fn to_string(vm: &Vm, this: Value, args: Args) -> Completion {
    Ok(this_bigint(vm, this)?.to_string(vm, to_radix(vm, args.get(0))?)?.into())
}

/// <https://tc39.es/ecma262/#sec-bigint.prototype.valueof>
fn value_of(vm: &Vm, this: Value, _: Args) -> Completion {
    this_bigint(vm, this).map(Value::from)
}
