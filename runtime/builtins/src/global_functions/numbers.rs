//! The global functions that read and test numbers.

use gbc_core::*;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::digit_at;

/// <https://tc39.es/ecma262/#sec-isfinite-number>
pub(super) fn is_finite(vm: &Vm, _: Value, args: Args) -> Completion {
    Ok(args.get(0).to_number(vm)?.is_finite().into())
}

/// <https://tc39.es/ecma262/#sec-isnan-number>
pub(super) fn is_nan(vm: &Vm, _: Value, args: Args) -> Completion {
    Ok(args.get(0).to_number(vm)?.is_nan().into())
}

#[inline]
fn is_one_of(text: Chars, index: usize, set: &[u8]) -> bool {
    set.iter().any(|&byte| text.get(index) == Some(byte.into()))
}

/// The index after the digits that start at `start`.
#[inline]
fn skip_digits(text: Chars, start: usize, radix: u32) -> usize {
    (start..text.len()).find(|&index| digit_at(text, index, radix).is_none()).unwrap_or(text.len())
}

/// <https://tc39.es/ecma262/#sec-parsefloat-string>
pub(super) fn parse_float(vm: &Vm, _: Value, args: Args) -> Completion {
    if let Some(number) = args.get(0).as_number() {
        return Ok(Value::number(number + 0.0));
    }
    let string = args.get(0).to_string(vm)?;
    let text = string.chars().trim_start();
    let after_sign = |index| index + usize::from(is_one_of(text, index, b"+-"));
    let mut end = skip_digits(text, after_sign(0), 10);
    if end == after_sign(0) && text.slice(end..text.len().min(end + 8)) == "Infinity" {
        return Ok(Value::number(parse_number(text.slice(0..end + 8))));
    }
    if is_one_of(text, end, b".") {
        end = skip_digits(text, end + 1, 10);
    }
    if is_one_of(text, end, b"eE") && digit_at(text, after_sign(end + 1), 10).is_some() {
        end = skip_digits(text, after_sign(end + 1), 10);
    }
    Ok(if end == 0 { Value::NAN } else { Value::number(parse_number(text.slice(0..end))) })
}

/// <https://tc39.es/ecma262/#sec-parseint-string-radix>
pub(super) fn parse_int(vm: &Vm, _: Value, args: Args) -> Completion {
    let is_decimal = args.get(1).is_undefined() || args.get(1) == Value::int(10);
    if let Some(number) =
        args.get(0).as_number().filter(|number| is_decimal && (1.0..1e21).contains(&number.abs()))
    {
        return Ok(Value::number(number.trunc()));
    }
    let string = args.get(0).to_string(vm)?;
    if is_decimal && let Some(index) = string.chars().to_index() {
        return Ok(index.into());
    }
    let (text, mut radix) = (string.chars().trim_start(), args.get(1).to_uint32(vm)?);
    let mut start = usize::from(is_one_of(text, 0, b"+-"));
    if matches!(radix, 0 | 16) && is_one_of(text, start, b"0") && is_one_of(text, start + 1, b"xX") {
        (start, radix) = (start + 2, 16);
    }
    let radix = if radix == 0 { 10 } else { radix };
    if !(2..=36).contains(&radix) || digit_at(text, start, radix).is_none() {
        return Ok(Value::NAN);
    }
    let magnitude = magnitude((start..).map_while(|index| digit_at(text, index, radix)), radix);
    Ok(Value::number(if is_one_of(text, 0, b"-") { -magnitude } else { magnitude }))
}

fn magnitude(digits: impl Iterator<Item = u32> + Clone, radix: u32) -> f64 {
    let small =
        digits.clone().try_fold(0u64, |sum, digit| sum.checked_mul(radix.into())?.checked_add(digit.into()));
    if let Some(small) = small {
        return small as f64;
    }
    // More digits than this give infinity in any radix.
    let significant = digits.skip_while(|&digit| digit == 0).take(f64::MAX_EXP as usize + 1);
    significant.fold(BigUint::ZERO, |sum, digit| sum * radix + digit).to_f64().unwrap_or(f64::INFINITY)
}
