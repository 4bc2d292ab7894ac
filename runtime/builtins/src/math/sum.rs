//! `Math.sumPrecise`, which adds in fixed point and rounds once.

use gbc_core::*;
use num_bigint::{BigInt as Big, Sign};

use crate::number::decompose;

/// The power of two of the least double.
const MIN_EXPONENT: i32 = -1074;
/// How many exponents share a bucket. That leaves a bucket room for 2^58 terms.
const SPAN: usize = 16;

/// <https://tc39.es/ecma262/#sec-math.sumprecise>
pub(super) fn sum_precise(vm: &Vm, _: Value, args: Args) -> Completion {
    let mut buckets = [0i128; 2048 / SPAN];
    // The sum of the terms that are zero or not finite. Any other term only rules out negative zero.
    let mut special = -0.0;
    vm.iterate(args.get(0), |value| {
        let number = value.as_number().ok_or_else(|| vm.not_a("number", value))?;
        if number == 0.0 || !number.is_finite() {
            special += number;
            return Ok(());
        }
        special += 0.0;
        let (mantissa, exponent) = decompose(number);
        let place = (exponent - MIN_EXPONENT) as usize;
        let term = i128::from(mantissa) << (place % SPAN);
        buckets[place / SPAN] += if number < 0.0 { -term } else { term };
        Ok(())
    })?;
    let total = buckets.into_iter().rev().fold(Big::ZERO, |total, bucket| (total << SPAN) + bucket);
    let Some(lowest_bit) = total.trailing_zeros().filter(|_| special.is_finite()) else {
        return Ok(Value::number(special));
    };
    // The top 64 bits, of which the last says whether anything was dropped.
    let dropped = total.bits().saturating_sub(64);
    let top = (total.magnitude() >> dropped).iter_u64_digits().next().unwrap_or(0)
        | u64::from(lowest_bit < dropped);
    let magnitude = libm::scalbn(top as f64, dropped as i32 + MIN_EXPONENT);
    Ok(Value::number(if total.sign() == Sign::Minus { -magnitude } else { magnitude }))
}
