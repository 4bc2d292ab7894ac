//! Decimal digits of finite magnitudes. JavaScript rounds an exact tie up, where Rust rounds it to even.

use super::decompose;

/// No double has more digits after the point than this.
const EXACT: usize = 1074;

/// Keeps the first `count` digits and rounds half up. It gives true if that made one digit more.
fn round(digits: &mut String, count: usize) -> bool {
    let rounds_up = digits.as_bytes()[count] >= b'5';
    digits.truncate(count);
    if !rounds_up {
        return false;
    }
    let kept = digits.trim_end_matches('9').len();
    digits.truncate(kept);
    let raised = digits.pop().map_or(b'1', |digit| digit as u8 + 1);
    digits.push(raised.into());
    digits.extend(std::iter::repeat_n('0', count - kept));
    kept == 0
}

/// Puts a point before the last `fraction` digits.
fn with_point(mut digits: String, fraction: usize) -> String {
    if digits.len() <= fraction {
        digits.insert_str(0, &"0".repeat(fraction + 1 - digits.len()));
    }
    if fraction > 0 {
        digits.insert(digits.len() - fraction, '.');
    }
    digits
}

/// How many whole halves there are in `magnitude * 10 ** power`, if that is quick to say.
fn halves(magnitude: f64, power: i32) -> Option<u128> {
    let (mantissa, exponent) = decompose(magnitude);
    let (shift, scale) = (u32::try_from(-1 - exponent).ok()?, 10u128.checked_pow(power.unsigned_abs())?);
    let shifted = |scaled: u128| scaled.checked_shr(shift).unwrap_or(0);
    Some(if power < 0 {
        shifted(mantissa.into()) / scale
    } else {
        shifted(scale.checked_mul(mantissa.into())?)
    })
}

fn round_halves(halves: u128) -> String {
    // With room for a point and a sign.
    let mut digits = String::with_capacity(48);
    match u64::try_from(halves.div_ceil(2)) {
        Ok(small) => digits.push_str(itoa::Buffer::new().format(small)),
        Err(_) => digits.push_str(itoa::Buffer::new().format(halves.div_ceil(2))),
    }
    digits
}

/// With `fraction` digits after the point.
pub(super) fn fixed(magnitude: f64, fraction: usize) -> String {
    let digits = match halves(magnitude, fraction as i32) {
        Some(halves) => round_halves(halves),
        None => {
            let mut digits = format!("{magnitude:.EXACT$}").replace('.', "");
            let count = digits.len() - EXACT + fraction;
            round(&mut digits, count);
            digits
        }
    };
    with_point(digits, fraction)
}

/// Significant digits, and the power of ten of the first.
pub(super) struct Digits {
    digits: String,
    exponent: i32,
}

impl Digits {
    fn from_scientific(text: &str) -> Self {
        let (digits, exponent) = text.split_once('e').expect("scientific notation");
        Self { digits: digits.replace('.', ""), exponent: exponent.parse().expect("scientific notation") }
    }

    pub fn shortest(magnitude: f64) -> Self {
        Self::from_scientific(&format!("{magnitude:e}"))
    }

    pub fn rounded(magnitude: f64, count: usize) -> Self {
        // The logarithm may be off by one, which the number of digits then shows.
        let exponent = magnitude.log10().floor().clamp(-400.0, 400.0) as i32;
        let is_right = |halves: &u128| (halves / 2).checked_ilog10() == Some(count as u32 - 1);
        if let Some(mut digits) =
            halves(magnitude, count as i32 - 1 - exponent).filter(is_right).map(round_halves)
        {
            let exponent = exponent + i32::from(digits.len() > count);
            digits.truncate(count);
            return Self { digits, exponent };
        }
        let mut longer = Self::from_scientific(&format!("{magnitude:.count$e}"));
        // A last digit of 5 may itself have been rounded up.
        if longer.digits.ends_with('5') {
            longer = Self::from_scientific(&format!("{magnitude:.EXACT$e}"));
        }
        longer.exponent += i32::from(round(&mut longer.digits, count));
        longer.digits.truncate(count);
        longer
    }

    pub fn exponential(self) -> String {
        let fraction = self.digits.len() - 1;
        format!("{}e{:+}", with_point(self.digits, fraction), self.exponent)
    }

    /// As `toPrecision` writes it.
    pub fn general(self) -> String {
        match usize::try_from(self.digits.len() as i32 - 1 - self.exponent) {
            Ok(fraction) if self.exponent >= -6 => with_point(self.digits, fraction),
            _ => self.exponential(),
        }
    }
}
