//! BigInt arithmetic and conversions.

use std::cmp::Ordering;

use num_bigint::{BigInt as Big, BigUint, Sign};
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};

use crate::ops::Binary;
use crate::*;

impl BigInt {
    /// The most bits that a magnitude may have.
    pub const MAX_BITS: u64 = 1 << 24;

    pub fn from_i64(vm: &Vm, value: i64) -> Self {
        Self::from_limbs(vm, value < 0, &[value.unsigned_abs()])
    }

    /// `None` unless `number` is whole.
    pub fn from_f64(vm: &Vm, number: f64) -> Option<Self> {
        let big = Big::from_f64(number).filter(|_| number.fract() == 0.0)?;
        Self::from_big(vm, &big).ok()
    }

    pub fn from_big(vm: &Vm, big: &Big) -> Completion<Self> {
        check_size(vm, big.bits())?;
        Ok(Self::from_limbs(vm, big.is_negative(), &big.magnitude().to_u64_digits()))
    }

    pub fn to_big(self) -> Big {
        Big::from_biguint(if self.is_negative() { Sign::Minus } else { Sign::Plus }, magnitude(self.limbs()))
    }

    /// `StringToBigInt`
    pub fn parse(vm: &Vm, chars: Chars) -> Completion<Option<Self>> {
        let text = chars.trim_start().trim_end().to_string();
        let (sign, radix, digits) = match (radix_prefix(&text), text.strip_prefix('-')) {
            (Some((radix, digits)), _) => (Sign::Plus, radix, digits),
            (_, Some(digits)) => (Sign::Minus, 10, digits),
            _ if text.is_empty() => (Sign::Plus, 10, "0"),
            _ => (Sign::Plus, 10, text.strip_prefix('+').unwrap_or(&text)),
        };
        check_size(vm, digits.trim_start_matches('0').len() as u64 * u64::from(radix.ilog2()))?;
        parse_digits(digits, radix).map(|big| Self::from_big(vm, &Big::from_biguint(sign, big))).transpose()
    }

    pub fn to_string(self, vm: &Vm, radix: u32) -> Completion<JsString> {
        Ok(vm.string(&self.to_big().to_str_radix(radix)))
    }

    pub fn to_f64(self) -> f64 {
        let magnitude = magnitude_to_f64(self.limbs());
        if self.is_negative() { -magnitude } else { magnitude }
    }

    /// The low 64 bits in two's complement.
    pub fn to_u64_wrapping(self) -> u64 {
        let low = self.limbs().first().copied().unwrap_or(0);
        if self.is_negative() { low.wrapping_neg() } else { low }
    }

    pub fn compare(self, other: Self) -> Ordering {
        let (left, right) = (self.limbs(), other.limbs());
        let by_magnitude =
            || left.len().cmp(&right.len()).then_with(|| left.iter().rev().cmp(right.iter().rev()));
        match (self.is_negative(), other.is_negative()) {
            (false, false) => by_magnitude(),
            (true, true) => by_magnitude().reverse(),
            (left, right) => right.cmp(&left),
        }
    }

    pub fn compare_number(self, number: f64) -> Option<Ordering> {
        match Big::from_f64(number) {
            Some(whole) => Some(self.to_big().cmp(&whole).then(0.0.partial_cmp(&number.fract())?)),
            None => 0.0.partial_cmp(&number),
        }
    }

    pub fn negate(self, vm: &Vm) -> Self {
        Self::from_limbs(vm, !self.is_negative(), self.limbs())
    }

    pub fn binary(self, vm: &Vm, operator: Binary, other: Self) -> Completion<Self> {
        let (left, right) = (self.to_big(), other.to_big());
        let result = match operator {
            Binary::Div | Binary::Rem if right.is_zero() => return Err(vm.range_error("Division by zero")),
            Binary::Pow if right.is_negative() => return Err(vm.range_error("Exponent must be non-negative")),
            Binary::UShr => return Err(vm.type_error("BigInts have no unsigned right shift, use >> instead")),
            Binary::Add => left + right,
            Binary::Sub => left - right,
            Binary::Mul => left * right,
            Binary::Div => left / right,
            Binary::Rem => left % right,
            Binary::BitAnd => left & right,
            Binary::BitOr => left | right,
            Binary::BitXor => left ^ right,
            Binary::Pow => {
                check_size(
                    vm,
                    left.bits().saturating_sub(1).saturating_mul(right.to_u64().unwrap_or(u64::MAX)),
                )?;
                num_traits::Pow::pow(left, right.magnitude())
            }
            Binary::Shl | Binary::Shr => {
                let count = right.magnitude().to_u64().unwrap_or(u64::MAX);
                if (operator == Binary::Shl) == right.is_negative() || left.is_zero() {
                    left >> count.min(Self::MAX_BITS + 1)
                } else {
                    check_size(vm, count)?;
                    left << count
                }
            }
        };
        Self::from_big(vm, &result)
    }
}

fn check_size(vm: &Vm, bits: u64) -> Completion<()> {
    if bits > BigInt::MAX_BITS { Err(vm.range_error("Maximum BigInt size exceeded")) } else { Ok(()) }
}

fn magnitude(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

pub(crate) fn magnitude_to_f64(limbs: &[u64]) -> f64 {
    magnitude(limbs).to_f64().unwrap_or(f64::INFINITY)
}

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

/// One or more digits, and nothing else.
pub(crate) fn parse_digits(digits: &str, radix: u32) -> Option<BigUint> {
    digits
        .chars()
        .all(|digit| digit.is_digit(radix))
        .then(|| BigUint::parse_bytes(digits.as_bytes(), radix))?
}
