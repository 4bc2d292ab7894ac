//! Arithmetic and bitwise operators.

use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    BitAnd,
    BitOr,
    BitXor,
    Shl,
    Shr,
    UShr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Unary {
    Negate,
    BitNot,
    Increment,
    Decrement,
    ToNumber,
    ToNumeric,
}

/// `Number::exponentiate`
pub fn pow(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 {
        base * base
    } else if exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite()) {
        f64::NAN
    } else {
        base.powf(exponent)
    }
}

/// `Number::remainder`
#[inline]
pub fn rem(left: f64, right: f64) -> f64 {
    let (dividend, divisor) = (left as i64, right as i64);
    // Much quicker than `fmod`, whose time grows with the quotient.
    if dividend > 0 && divisor > 0 && left < 2f64.powi(63) && right < 2f64.powi(63) && divisor as f64 == right
    {
        return (dividend % divisor) as f64 + (left - dividend as f64);
    }
    left % right
}

impl Binary {
    /// The result, when it is an int32.
    #[inline(always)]
    pub fn on_ints(self, left: i32, right: i32) -> Option<i32> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Sub => left.checked_sub(right),
            Self::Mul => left.checked_mul(right).filter(|&product| product != 0 || left | right >= 0),
            Self::Div => (right > 0 && left % right == 0).then(|| left / right),
            Self::Rem => (left >= 0 && right > 0).then(|| left % right),
            Self::Pow => left.checked_pow(right.try_into().ok()?),
            Self::BitAnd => Some(left & right),
            Self::BitOr => Some(left | right),
            Self::BitXor => Some(left ^ right),
            Self::Shl => Some(left.wrapping_shl(right as u32)),
            Self::Shr => Some(left.wrapping_shr(right as u32)),
            Self::UShr => (left as u32).wrapping_shr(right as u32).try_into().ok(),
        }
    }

    #[inline(always)]
    pub fn on_numbers(self, left: f64, right: f64) -> Value {
        match self {
            Self::Add => Value::double(left + right),
            Self::Sub => Value::double(left - right),
            Self::Mul => Value::double(left * right),
            Self::Div => Value::number(left / right),
            Self::Rem => Value::number(rem(left, right)),
            Self::Pow => Value::number(pow(left, right)),
            Self::UShr => (to_int32(left) as u32).wrapping_shr(to_int32(right) as u32).into(),
            _ => self.on_ints(to_int32(left), to_int32(right)).map_or(Value::NAN, Value::int),
        }
    }

    /// `ApplyStringOrNumericBinaryOperator`
    #[inline(never)]
    pub fn apply(self, vm: &Vm, left: Value, right: Value) -> Completion {
        if let Some(numbers) = left.as_number().zip(right.as_number()) {
            let int = left.as_int().zip(right.as_int()).and_then(|(left, right)| self.on_ints(left, right));
            return Ok(int.map_or_else(|| self.on_numbers(numbers.0, numbers.1), Value::int));
        }
        match (left.as_string().zip(right.as_string()), left.as_bigint().zip(right.as_bigint())) {
            (Some((left, right)), _) if self == Self::Add => left.concat(vm, right).map(Value::from),
            (_, Some((left, right))) => left.binary(vm, self, right).map(Value::from),
            _ => self.convert_and_apply(vm, left, right),
        }
    }

    #[inline(never)]
    fn convert_and_apply(self, vm: &Vm, mut left: Value, mut right: Value) -> Completion {
        if self == Self::Add {
            (left, right) = (left.to_primitive(vm, Hint::Default)?, right.to_primitive(vm, Hint::Default)?);
            if left.is_string() || right.is_string() {
                return left.to_string(vm)?.concat(vm, right.to_string(vm)?).map(Value::from);
            }
        }
        let (left, right) = (left.to_numeric(vm)?, right.to_numeric(vm)?);
        match (left.as_number().zip(right.as_number()), left.as_bigint().zip(right.as_bigint())) {
            (Some((left, right)), _) => Ok(self.on_numbers(left, right)),
            (_, Some((left, right))) => left.binary(vm, self, right).map(Value::from),
            _ => Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions")),
        }
    }
}

impl Unary {
    /// The result, when it is an int32.
    #[inline(always)]
    pub fn on_int(self, int: i32) -> Option<i32> {
        match self {
            Self::Negate => int.checked_neg().filter(|_| int != 0),
            Self::BitNot => Some(!int),
            Self::Increment => int.checked_add(1),
            Self::Decrement => int.checked_sub(1),
            Self::ToNumber | Self::ToNumeric => Some(int),
        }
    }

    #[inline(never)]
    pub fn apply(self, vm: &Vm, value: Value) -> Completion {
        let value = if self == Self::ToNumber {
            Value::number(value.to_number(vm)?)
        } else {
            value.to_numeric(vm)?
        };
        if let Some(bigint) = value.as_bigint() {
            let with =
                |operator, small| bigint.binary(vm, operator, BigInt::from_i64(vm, small)).map(Value::from);
            return match self {
                Self::Negate => Ok(bigint.negate(vm).into()),
                Self::BitNot => with(Binary::BitXor, -1),
                Self::Increment => with(Binary::Add, 1),
                Self::Decrement => with(Binary::Sub, 1),
                Self::ToNumber | Self::ToNumeric => Ok(value),
            };
        }
        let number = value.to_number(vm)?;
        Ok(match self {
            Self::Negate => Value::number(-number),
            Self::BitNot => Value::int(!to_int32(number)),
            Self::Increment => Value::number(number + 1.0),
            Self::Decrement => Value::number(number - 1.0),
            Self::ToNumber | Self::ToNumeric => value,
        })
    }
}

/// The `Concat` instruction.
pub fn concat(vm: &Vm, parts: &[Value]) -> Completion {
    /// Longer parts are linked into a rope, so that `s = `${s}x`` in a loop stays linear.
    const MAX_COPIED: usize = 256;
    let mut result = vm.empty_string();
    for chunk in parts.chunks(16) {
        let mut strings = [result; 16];
        for (string, part) in strings.iter_mut().zip(chunk) {
            *string = part.to_string(vm)?;
        }
        for run in strings[..chunk.len()].chunk_by(|left, right| left.len().max(right.len()) <= MAX_COPIED) {
            result =
                result.concat(vm, if let [only] = run { *only } else { vm.join(run.iter().copied())? })?;
        }
    }
    Ok(result.into())
}
