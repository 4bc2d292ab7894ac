//! BigInt arithmetic and conversions. Operands of everyday sizes are computed on the stack.

mod integer;
mod limbs;
mod modulus;
mod text;

use std::cmp::Ordering;

use integer::{Integer, lend};
pub(crate) use limbs::to_f64 as magnitude_to_f64;
pub(crate) use modulus::Modulus;
use num_bigint::BigInt as Big;
use num_traits::FromPrimitive;
pub(crate) use text::{parse_digits, radix_prefix};

use crate::ops::Binary;
use crate::*;

/// Multiplying, dividing, reading or printing numbers of more limbs can take long enough to delay an interrupt.
const LONG: usize = 1 << 12;

impl BigInt {
    /// The most bits that a magnitude may have.
    pub const MAX_BITS: u64 = 1 << 24;

    #[inline(always)]
    fn integer(&self) -> Integer<'_> {
        Integer { negative: self.is_negative(), limbs: self.limbs() }
    }

    #[inline(always)]
    fn from_integer(vm: &Vm, Integer { negative, limbs }: Integer) -> Completion<Self> {
        if limbs.len() as u64 > Self::MAX_BITS / 64 {
            check_size(vm, limbs::bit_length(limbs))?;
        }
        Ok(Self::from_limbs(vm, negative, limbs))
    }

    #[inline]
    pub fn from_i64(vm: &Vm, value: i64) -> Self {
        Self::from_limbs(vm, value < 0, &[value.unsigned_abs()])
    }

    /// `None` unless `number` is whole.
    pub fn from_f64(vm: &Vm, number: f64) -> Option<Self> {
        if number.abs() < 2f64.powi(63) {
            return (number as i64 as f64 == number).then(|| Self::from_i64(vm, number as i64));
        }
        Self::from_big(vm, &Big::from_f64(number)?).ok()
    }

    pub fn from_big(vm: &Vm, big: &Big) -> Completion<Self> {
        lend(big, |integer| Self::from_integer(vm, integer))
    }

    pub fn to_big(self) -> Big {
        self.integer().to_big()
    }

    /// `StringToBigInt`
    pub fn parse(vm: &Vm, chars: Chars) -> Completion<Option<Self>> {
        let text = chars.trim_start().trim_end().to_string();
        let (negative, radix, digits) = match (radix_prefix(&text), text.strip_prefix('-')) {
            (Some((radix, digits)), _) => (false, radix, digits),
            (_, Some(digits)) => (true, 10, digits),
            _ if text.is_empty() => (false, 10, "0"),
            _ => (false, 10, text.strip_prefix('+').unwrap_or(&text)),
        };
        check_size(
            vm,
            (digits.trim_start_matches('0').len() as u64).saturating_sub(1) * u64::from(radix.ilog2()),
        )?;
        let limbs = if digits.len() > LONG * 16 {
            let digits = digits.to_owned();
            vm.interruptibly(move || parse_digits(&digits, radix))?
        } else {
            parse_digits(digits, radix)
        };
        limbs.map(|limbs| Self::from_integer(vm, Integer { negative, limbs: &limbs })).transpose()
    }

    pub fn to_string(self, vm: &Vm, radix: u32) -> Completion<JsString> {
        Ok(match (self.limbs(), radix) {
            (&[limb], 10) => {
                let value = if self.is_negative() { -i128::from(limb) } else { limb.into() };
                vm.string(itoa::Buffer::new().format(value))
            }
            (limbs, _) if limbs.len() > LONG => {
                let big = self.to_big();
                vm.string(&vm.interruptibly(move || big.to_str_radix(radix))?)
            }
            _ => vm.string(&self.to_big().to_str_radix(radix)),
        })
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

    /// `BigInt.asIntN` or `BigInt.asUintN`
    pub fn wrap(self, vm: &Vm, bits: u64, is_signed: bool) -> Completion<Self> {
        if limbs::bit_length(self.limbs()) < bits && (is_signed || !self.is_negative()) {
            return Ok(self);
        }
        check_size(vm, bits)?;
        self.integer().wrap(bits, is_signed, Self::storing(vm))
    }

    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        match (self.is_negative(), other.is_negative()) {
            (false, false) => limbs::compare(self.limbs(), other.limbs()),
            (true, true) => limbs::compare(other.limbs(), self.limbs()),
            (left, right) => right.cmp(&left),
        }
    }

    pub fn compare_number(self, number: f64) -> Option<Ordering> {
        // Rounding keeps the order, so only a tie needs a closer look.
        match self.to_f64().partial_cmp(&number)? {
            Ordering::Equal if number.is_infinite() => 0.0.partial_cmp(&number),
            Ordering::Equal if number.abs() > Value::MAX_SAFE_INTEGER as f64 => {
                Some(self.to_big().cmp(&Big::from_f64(number)?))
            }
            order => Some(order),
        }
    }

    pub fn negate(self, vm: &Vm) -> Self {
        Self::from_limbs(vm, !self.is_negative(), self.limbs())
    }

    #[inline]
    pub fn binary(self, vm: &Vm, operator: Binary, other: Self) -> Completion<Self> {
        let (left, right, finish) = (self.integer(), other.integer(), Self::storing(vm));
        match operator {
            Binary::Add | Binary::Sub => {
                left.add(if operator == Binary::Sub { right.negated() } else { right }, finish)
            }
            Binary::Mul | Binary::Div | Binary::Rem if left.limbs.len() * right.limbs.len() > LONG * LONG => {
                self.long_binary(vm, operator, other)
            }
            Binary::Mul => left.multiply(right, finish),
            Binary::Rem if !other.is_zero() => left.remainder(right, &vm.modulus, finish),
            _ => self.rarer_binary(vm, operator, other),
        }
    }

    #[inline(always)]
    fn storing(vm: &Vm) -> impl Fn(Integer) -> Completion<Self> + Copy {
        std::convert::identity(
            #[inline(always)]
            move |result: Integer| Self::from_integer(vm, result),
        )
    }

    #[inline(never)]
    fn rarer_binary(self, vm: &Vm, operator: Binary, other: Self) -> Completion<Self> {
        let (left, right, finish) = (self.integer(), other.integer(), Self::storing(vm));
        let count =
            || if right.limbs.len() > 1 { u64::MAX } else { right.limbs.first().copied().unwrap_or(0) };
        match operator {
            Binary::Div | Binary::Rem if other.is_zero() => Err(vm.range_error("Division by zero")),
            Binary::Div => left.divide(right, false, finish),
            Binary::Add | Binary::Sub | Binary::Mul | Binary::Rem => self.binary(vm, operator, other),
            Binary::BitAnd => left.bitwise(right, |left, right| left & right, finish),
            Binary::BitOr => left.bitwise(right, |left, right| left | right, finish),
            Binary::BitXor => left.bitwise(right, |left, right| left ^ right, finish),
            Binary::Shl | Binary::Shr if (operator == Binary::Shl) == right.negative || self.is_zero() => {
                left.shift_right(count(), finish)
            }
            Binary::Shl | Binary::Shr => {
                check_size(vm, count()).and_then(|()| left.shift_left(count(), finish))
            }
            Binary::UShr => Err(vm.type_error("BigInts have no unsigned right shift, use >> instead")),
            Binary::Pow if right.negative => Err(vm.range_error("Exponent must be non-negative")),
            Binary::Pow => {
                check_size(vm, limbs::bit_length(left.limbs).saturating_sub(1).saturating_mul(count()))?;
                if limbs::bit_length(left.limbs).saturating_mul(count()) > LONG as u64 * 64 {
                    return self.long_binary(vm, operator, other);
                }
                lend(&num_traits::Pow::pow(left.to_big(), right.to_big().magnitude()), finish)
            }
        }
    }

    #[cold]
    fn long_binary(self, vm: &Vm, operator: Binary, other: Self) -> Completion<Self> {
        let (left, right) = (self.to_big(), other.to_big());
        let result = vm.interruptibly(move || match operator {
            Binary::Mul => left * right,
            Binary::Div => left / right,
            Binary::Rem => left % right,
            _ => num_traits::Pow::pow(left, right.magnitude()),
        })?;
        Self::from_big(vm, &result)
    }
}

fn check_size(vm: &Vm, bits: u64) -> Completion<()> {
    if bits > BigInt::MAX_BITS { Err(vm.range_error("Maximum BigInt size exceeded")) } else { Ok(()) }
}
