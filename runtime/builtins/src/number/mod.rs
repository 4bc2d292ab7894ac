//! `Number` and `Number.prototype`.

mod decimal;
mod radix;

use std::ops::RangeInclusive;

use decimal::Digits;
use gbc_core::members::*;
use gbc_core::*;

use crate::global_functions::{PARSE_FLOAT, PARSE_INT};

const MAX_SAFE_INTEGER: f64 = Value::MAX_SAFE_INTEGER as f64;

pub static NUMBER: Blueprint = Blueprint::constructor(
    "Number",
    1,
    construct,
    &[&[
        prototype(&NUMBER_PROTOTYPE),
        method("isFinite", 1, is_finite),
        method("isInteger", 1, is_integer),
        method("isNaN", 1, is_nan),
        method("isSafeInteger", 1, is_safe_integer),
        object("parseFloat", &PARSE_FLOAT),
        object("parseInt", &PARSE_INT),
        constant("MAX_VALUE", f64::MAX),
        constant("MIN_VALUE", f64::from_bits(1)),
        constant("NaN", f64::NAN),
        constant("NEGATIVE_INFINITY", f64::NEG_INFINITY),
        constant("POSITIVE_INFINITY", f64::INFINITY),
        constant("MAX_SAFE_INTEGER", MAX_SAFE_INTEGER),
        constant("MIN_SAFE_INTEGER", -MAX_SAFE_INTEGER),
        constant("EPSILON", f64::EPSILON),
    ]],
)
.known_as(Intrinsic::Number);

pub static NUMBER_PROTOTYPE: Blueprint = Blueprint::custom(
    |vm, prototype| vm.wrap(Value::int(0), prototype),
    &[&[
        object("constructor", &NUMBER),
        method("toExponential", 1, to_exponential),
        method("toFixed", 1, to_fixed),
        method("toPrecision", 1, to_precision),
        method("toString", 1, to_string),
        method("valueOf", 0, value_of),
        method("toLocaleString", 0, to_locale_string),
    ]],
)
.known_as(Intrinsic::NumberPrototype);

/// A finite magnitude as a whole number and the power of two that scales it.
pub(crate) fn decompose(number: f64) -> (u64, i32) {
    let (fraction, exponent) = (number.to_bits() & ((1 << 52) - 1), (number.to_bits() >> 52 & 0x7ff) as i32);
    (fraction | u64::from(exponent != 0) << 52, exponent.max(1) - 1075)
}

/// <https://tc39.es/ecma262/#sec-number-constructor-number-value>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let numeric = if args.is_empty() { Value::int(0) } else { args.get(0).to_numeric(vm)? };
    let number = numeric.as_bigint().map_or(numeric, |bigint| Value::number(bigint.to_f64()));
    let Some(new_target) = args.new_target() else { return Ok(number) };
    Ok(vm.wrap(number, Some(vm.prototype_from(new_target, &NUMBER_PROTOTYPE)?)).into())
}

/// <https://tc39.es/ecma262/#sec-number.isfinite>
fn is_finite(_: &Vm, _: Value, args: Args) -> Completion {
    Ok(args.get(0).as_number().is_some_and(f64::is_finite).into())
}

fn as_safe_integer(number: f64) -> Option<i64> {
    Some(number as i64).filter(|&whole| whole as f64 == number && number.abs() <= MAX_SAFE_INTEGER)
}

/// <https://tc39.es/ecma262/#sec-number.isinteger>
fn is_integer(_: &Vm, _: Value, args: Args) -> Completion {
    let is_whole = |number: f64| {
        as_safe_integer(number).is_some() || (MAX_SAFE_INTEGER..=f64::MAX).contains(&number.abs())
    };
    Ok(args.get(0).as_number().is_some_and(is_whole).into())
}

/// <https://tc39.es/ecma262/#sec-number.isnan>
fn is_nan(_: &Vm, _: Value, args: Args) -> Completion {
    Ok(args.get(0).as_number().is_some_and(f64::is_nan).into())
}

/// <https://tc39.es/ecma262/#sec-number.issafeinteger>
fn is_safe_integer(_: &Vm, _: Value, args: Args) -> Completion {
    Ok(args.get(0).as_number().and_then(as_safe_integer).is_some().into())
}

/// <https://tc39.es/ecma262/#sec-thisnumbervalue>
#[inline]
pub fn this_number(vm: &Vm, this: Value) -> Completion<f64> {
    this.as_number()
        .or_else(|| this.data::<Wrapper>()?.value.as_number())
        .ok_or_else(|| vm.not_a("number", this))
}

fn digit_count(vm: &Vm, count: f64, range: RangeInclusive<usize>, what: &str) -> Completion<usize> {
    if count < 0.0 || !range.contains(&(count as usize)) {
        return Err(vm.range_error(format_args!(
            "{what} must be between {} and {}",
            range.start(),
            range.end()
        )));
    }
    Ok(count as usize)
}

/// The argument of a `toString` method of numbers.
pub(crate) fn to_radix(vm: &Vm, radix: Value) -> Completion<u32> {
    if radix.is_undefined() {
        return Ok(10);
    }
    digit_count(vm, radix.to_integer_or_infinity(vm)?, 2..=36, "toString() radix").map(|radix| radix as u32)
}

fn signed(vm: &Vm, number: f64, mut magnitude: String) -> Completion {
    if number < 0.0 {
        magnitude.insert(0, '-');
    }
    Ok(vm.string(&magnitude).into())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.toexponential>
fn to_exponential(vm: &Vm, this: Value, args: Args) -> Completion {
    let (number, fraction) = (this_number(vm, this)?, args.get(0).to_integer_or_infinity(vm)?);
    if !number.is_finite() {
        return Ok(vm.number_to_string(number).into());
    }
    let digits = match digit_count(vm, fraction, 0..=100, "toExponential() argument")? {
        _ if args.get(0).is_undefined() => Digits::shortest(number.abs()),
        fraction => Digits::rounded(number.abs(), fraction + 1),
    };
    signed(vm, number, digits.exponential())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tofixed>
fn to_fixed(vm: &Vm, this: Value, args: Args) -> Completion {
    let number = this_number(vm, this)?;
    let fraction =
        digit_count(vm, args.get(0).to_integer_or_infinity(vm)?, 0..=100, "toFixed() digits argument")?;
    if number.abs() < 1e21 {
        signed(vm, number, decimal::fixed(number.abs(), fraction))
    } else {
        Ok(vm.number_to_string(number).into())
    }
}

/// <https://tc39.es/ecma262/#sec-number.prototype.toprecision>
fn to_precision(vm: &Vm, this: Value, args: Args) -> Completion {
    let (number, precision) = (this_number(vm, this)?, args.get(0).to_integer_or_infinity(vm)?);
    if args.get(0).is_undefined() || !number.is_finite() {
        return Ok(vm.number_to_string(number).into());
    }
    let precision = digit_count(vm, precision, 1..=100, "toPrecision() argument")?;
    signed(vm, number, Digits::rounded(number.abs(), precision).general())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tostring>
fn to_string(vm: &Vm, this: Value, args: Args) -> Completion {
    let (number, radix) = (this_number(vm, this)?, to_radix(vm, args.get(0))?);
    let string = if radix == 10 || !number.is_finite() {
        vm.number_to_string(number)
    } else {
        radix::format(vm, number, radix)?
    };
    Ok(string.into())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.tolocalestring>
fn to_locale_string(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(vm.number_to_string(this_number(vm, this)?).into())
}

/// <https://tc39.es/ecma262/#sec-number.prototype.valueof>
fn value_of(vm: &Vm, this: Value, _: Args) -> Completion {
    this_number(vm, this).map(Value::number)
}
