//! The `Math` object.

mod sum;

use std::f64::consts;

use gbc_core::members::*;
use gbc_core::*;

/// A method that applies a function to its argument as a number.
macro_rules! unary {
    ($name:literal, $function:expr) => {
        method($name, 1, |vm, _, args| args.get(0).to_number(vm).map($function).map(Value::number))
    };
}

/// A rounding method, which gives an int32 back as it is.
macro_rules! rounding {
    ($name:literal, $function:expr) => {
        method($name, 1, |vm, _, args| match args.get(0) {
            whole if whole.as_int().is_some() => Ok(whole),
            other => other.to_number(vm).map($function).map(Value::number),
        })
    };
}

/// The [`Shortcut`] of a method of two int32s.
macro_rules! on_ints {
    ($function:expr) => {{
        extern "C" fn shortcut(_: &Vm, _: Value, left: Value, right: Value) -> Option<Value> {
            Some(Value::int($function(left.as_int()?, right.as_int()?)))
        }
        shortcut
    }};
}

/// <https://tc39.es/ecma262/#sec-math-object>
pub static MATH: Blueprint = Blueprint::object(&[&[
    unary!("abs", f64::abs),
    unary!("acos", f64::acos),
    unary!("acosh", acosh),
    unary!("asin", f64::asin),
    unary!("asinh", libm::asinh),
    unary!("atan", f64::atan),
    unary!("atanh", libm::atanh),
    method("atan2", 2, |vm, _, args| binary(vm, args, f64::atan2)),
    rounding!("ceil", f64::ceil),
    unary!("cbrt", libm::cbrt),
    unary!("expm1", f64::exp_m1),
    method("clz32", 1, |vm, _, args| Ok(args.get(0).to_int32(vm)?.leading_zeros().into())),
    unary!("cos", f64::cos),
    unary!("cosh", f64::cosh),
    unary!("exp", f64::exp),
    rounding!("floor", f64::floor),
    unary!("fround", |number| f64::from(number as f32)),
    method("f16round", 1, f16round),
    method("hypot", 2, hypot),
    quick_method("imul", 2, imul, on_ints!(i32::wrapping_mul)),
    unary!("log", f64::ln),
    unary!("log1p", f64::ln_1p),
    unary!("log2", f64::log2),
    unary!("log10", f64::log10),
    quick_method("max", 2, max, on_ints!(i32::max)),
    quick_method("min", 2, min, on_ints!(i32::min)),
    method("pow", 2, |vm, _, args| binary(vm, args, ops::pow)),
    method("random", 0, |_, _, _| Ok(Value::double(fastrand::f64()))),
    rounding!("round", round),
    unary!("sign", |number| if number == 0.0 { number } else { number.signum() }),
    unary!("sin", f64::sin),
    unary!("sinh", f64::sinh),
    unary!("sqrt", f64::sqrt),
    method("sumPrecise", 1, sum::sum_precise),
    unary!("tan", f64::tan),
    unary!("tanh", f64::tanh),
    rounding!("trunc", f64::trunc),
    constant("E", consts::E),
    constant("LN10", consts::LN_10),
    constant("LN2", consts::LN_2),
    constant("LOG10E", consts::LOG10_E),
    constant("LOG2E", consts::LOG2_E),
    constant("PI", consts::PI),
    constant("SQRT1_2", consts::FRAC_1_SQRT_2),
    constant("SQRT2", consts::SQRT_2),
    tag("Math"),
]])
.known_as(Intrinsic::Math);

#[inline(always)]
fn binary(vm: &Vm, args: Args, function: fn(f64, f64) -> f64) -> Completion {
    Ok(Value::number(function(args.get(0).to_number(vm)?, args.get(1).to_number(vm)?)))
}

/// <https://tc39.es/ecma262/#sec-math.acosh>
fn acosh(number: f64) -> f64 {
    if number < 1.0 { f64::NAN } else { libm::acosh(number) }
}

/// <https://tc39.es/ecma262/#sec-math.round>
fn round(number: f64) -> f64 {
    let above = number.ceil();
    if above - 0.5 > number { above - 1.0 } else { above }
}

/// <https://tc39.es/ecma262/#sec-math.f16round>
fn f16round(vm: &Vm, _: Value, args: Args) -> Completion {
    Ok(Kind::Float16Array.decode_element(vm, Kind::Float16Array.encode_element(vm, args.get(0))?))
}

/// <https://tc39.es/ecma262/#sec-math.hypot>
fn hypot(vm: &Vm, _: Value, args: Args) -> Completion {
    let numbers = args.all().iter().map(|value| value.to_number(vm).map(f64::abs));
    let numbers = numbers.collect::<Completion<smallvec::SmallVec<[f64; 4]>>>()?;
    let largest = numbers.iter().copied().fold(0.0, f64::max);
    if largest.is_infinite() {
        return Ok(Value::double(largest));
    }
    // Scaling keeps the squares from overflowing, and the compensation recovers what each addition drops.
    let (scale, mut sum, mut compensation) = (if largest == 0.0 { 1.0 } else { largest }, 0.0, 0.0);
    for number in numbers {
        let term = (number / scale).powi(2) - compensation;
        compensation = (sum + term - sum) - term;
        sum += term;
    }
    Ok(Value::number(f64::sqrt(sum) * scale))
}

/// The argument that `is_better` than all others, or NaN if any is that.
#[inline(always)]
fn extreme(vm: &Vm, args: Args, worst: f64, is_better: fn(std::cmp::Ordering) -> bool) -> Completion {
    let mut best = worst;
    for value in args.all() {
        let number = value.to_number(vm)?;
        if number.is_nan() || (!best.is_nan() && is_better(number.total_cmp(&best))) {
            best = number;
        }
    }
    Ok(Value::number(best))
}

/// <https://tc39.es/ecma262/#sec-math.imul>
fn imul(vm: &Vm, _: Value, args: Args) -> Completion {
    Ok(args.get(0).to_int32(vm)?.wrapping_mul(args.get(1).to_int32(vm)?).into())
}

/// <https://tc39.es/ecma262/#sec-math.max>
fn max(vm: &Vm, _: Value, args: Args) -> Completion {
    extreme(vm, args, f64::NEG_INFINITY, std::cmp::Ordering::is_gt)
}

/// <https://tc39.es/ecma262/#sec-math.min>
fn min(vm: &Vm, _: Value, args: Args) -> Completion {
    extreme(vm, args, f64::INFINITY, std::cmp::Ordering::is_lt)
}
