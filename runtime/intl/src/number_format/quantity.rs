//! The exact values that a number format takes.

use fixed_decimal::{Decimal, FloatPrecision, Sign};
use gbc_core::*;

/// With this many 64-bit limbs, scaling a BigInt keeps it within the 32,767 digits of a `Decimal`.
const MOST_LIMBS: usize = 1500;
/// The same for a string. A longer one is rounded to a Number.
const MOST_CHARACTERS: usize = 30_000;

/// An Intl mathematical value.
#[derive(Clone)]
pub enum Quantity {
    NotANumber,
    Infinite(Sign),
    Finite(Decimal),
}

impl From<f64> for Quantity {
    fn from(number: f64) -> Self {
        match Decimal::try_from_f64(number, FloatPrecision::RoundTrip) {
            Ok(decimal) => Self::Finite(decimal),
            Err(_) if number.is_nan() => Self::NotANumber,
            Err(_) => Self::Infinite(if number < 0.0 { Sign::Negative } else { Sign::None }),
        }
    }
}

impl Quantity {
    /// `ToIntlMathematicalValue`
    pub fn from_value(vm: &Vm, value: Value) -> Completion<Self> {
        let primitive = value.to_primitive(vm, Hint::Number)?;
        let exact = match primitive.unpack() {
            Unpacked::BigInt(bigint) if bigint.limbs().len() > MOST_LIMBS => {
                return Err(
                    vm.range_error(format_args!("Cannot format a BigInt of over {} bits", MOST_LIMBS * 64))
                );
            }
            Unpacked::BigInt(_) => primitive.to_string(vm)?.to_string().parse().ok(),
            Unpacked::String(text)
                if text.len() <= MOST_CHARACTERS && parse_number(text.chars()).is_normal() =>
            {
                text.chars().trim_start().trim_end().to_string().parse::<Decimal>().ok()
            }
            _ => None,
        };
        exact.map_or_else(|| primitive.to_number(vm).map(Self::from), |decimal| Ok(Self::Finite(decimal)))
    }
}
