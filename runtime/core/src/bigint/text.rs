//! Reading the digits of an integer.

use num_bigint::BigUint;
use smallvec::SmallVec;

/// Up to this many digits are read one after another, which takes quadratic time.
const DIRECT_DIGITS: usize = 1024;

/// The radix that `0x`, `0o` or `0b` selects, and what follows it.
pub(crate) fn radix_prefix(text: &str) -> Option<(u32, &str)> {
    let radix = match text.get(..2)? {
        "0x" | "0X" => 16,
        "0o" | "0O" => 8,
        "0b" | "0B" => 2,
        _ => return None,
    };
    Some((radix, &text[2..]))
}

/// The magnitude that one or more digits, and nothing else, spell.
pub(crate) fn parse_digits(digits: &str, radix: u32) -> Option<SmallVec<[u64; 16]>> {
    // Without a branch, since letters and numerals come in no order.
    let value = |digit: u8| {
        let (numeral, letter) =
            (digit.wrapping_sub(b'0'), (digit | 0x20).wrapping_sub(b'a').saturating_add(10));
        u32::from(std::hint::select_unpredictable(numeral < 10, numeral, letter))
    };
    if digits.bytes().map(value).max()? >= radix {
        return None;
    }
    if digits.len() > DIRECT_DIGITS {
        return Some(parse_long(digits.trim_start_matches('0').as_bytes(), radix).to_u64_digits().into());
    }
    let (mut limbs, base) = (SmallVec::<[u64; 16]>::new(), u64::from(radix));
    for chunk in digits.as_bytes().chunks(u64::MAX.ilog(base) as usize) {
        let values = chunk.iter().map(|&digit| value(digit));
        let (mut carry, scale) =
            values.fold((0, 1), |(sum, scale), digit| (sum * base + u64::from(digit), scale * base));
        limbs.iter_mut().for_each(|limb| (*limb, carry) = limb.carrying_mul(scale, carry));
        limbs.extend((carry != 0).then_some(carry));
    }
    Some(limbs)
}

/// Splits valid digits in halves, so that the work is a few large multiplications.
fn parse_long(digits: &[u8], radix: u32) -> BigUint {
    if digits.len() <= DIRECT_DIGITS || radix.is_power_of_two() {
        return BigUint::parse_bytes(digits, radix).unwrap_or_default();
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    parse_long(high, radix) * BigUint::from(radix).pow(low.len() as u32) + parse_long(low, radix)
}
