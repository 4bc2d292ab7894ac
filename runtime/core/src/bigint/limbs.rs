//! Arithmetic on magnitudes: slices of limbs, least significant first. Inputs have no high zeros.

use std::cmp::Ordering;

/// Numbers of up to this many limbs, which covers the usual elliptic curves, get code without loops.
pub(super) const UNROLLED: usize = 9;

/// Evaluates `$fixed` with `$length` as the constant `$N` if it is from 1 to `UNROLLED`, or else `$other`.
macro_rules! by_length {
    ($length:expr, $N:ident => $fixed:expr, _ => $other:expr) => {
        by_length!($length, $N => $fixed, _ => $other; 1 2 3 4 5 6 7 8 9)
    };
    ($length:expr, $N:ident => $fixed:expr, _ => $other:expr; $($small:literal)*) => {
        match $length {
            $($small => {
                const $N: usize = $small;
                $fixed
            })*
            _ => $other,
        }
    };
}
pub(super) use by_length;

/// Repeats `$body` for each `$row` below `$count`, a constant. The compiler would not unroll so long a loop.
macro_rules! for_rows {
    ($row:ident in $count:expr, $body:block) => {
        for_rows!($row in $count, $body; 0 1 2 3 4 5 6 7 8 9)
    };
    ($row:ident in $count:expr, $body:block; $($index:literal)*) => {$(
        let $row: usize = $index;
        if $row < $count $body
    )*};
}
pub(super) use for_rows;

/// The lowest `N` limbs.
#[inline(always)]
pub(super) fn padded<const N: usize>(limbs: &[u64]) -> [u64; N] {
    let mut out = [0; N];
    for (index, limb) in out.iter_mut().enumerate() {
        *limb = limbs.get(index).copied().unwrap_or(0);
    }
    out
}

/// Lends `length` zeroed limbs, which are on the stack unless they are many.
#[inline(always)]
pub(super) fn with_zeroed<R>(length: usize, body: impl FnOnce(&mut [u64]) -> R) -> R {
    let (mut small, mut medium, mut large);
    body(if length <= 12 {
        small = [0; 12];
        &mut small[..length]
    } else if length <= 72 {
        medium = [0; 72];
        &mut medium[..length]
    } else {
        large = vec![0; length];
        &mut large
    })
}

pub(super) fn bit_length(limbs: &[u64]) -> u64 {
    limbs
        .iter()
        .rposition(|&limb| limb != 0)
        .map_or(0, |top| 64 * top as u64 + u64::from(limbs[top].ilog2()) + 1)
}

#[inline]
pub(super) fn compare(left: &[u64], right: &[u64]) -> Ordering {
    left.len().cmp(&right.len()).then_with(|| left.iter().rev().cmp(right.iter().rev()))
}

/// Adds or subtracts `right`, as `step` does for one limb, and gives the carry out of `left`.
#[inline(always)]
pub(super) fn ripple(left: &mut [u64], right: &[u64], step: impl Fn(u64, u64, bool) -> (u64, bool)) -> bool {
    let mut carry = false;
    for (index, limb) in left.iter_mut().enumerate() {
        (*limb, carry) = step(*limb, right.get(index).copied().unwrap_or(0), carry);
    }
    carry
}

/// Adds one, wrapping.
#[inline]
pub(super) fn increment(limbs: &mut [u64]) {
    for limb in limbs {
        *limb = limb.wrapping_add(1);
        if *limb != 0 {
            break;
        }
    }
}

/// Two's complement, without a branch, since signs are often as good as random.
#[inline(always)]
pub(super) fn negate_if(condition: bool, limbs: &mut [u64]) {
    let (flip, mut carry) = (u64::from(condition).wrapping_neg(), condition);
    for limb in limbs {
        (*limb, carry) = (*limb ^ flip).overflowing_add(carry.into());
    }
}

/// Adds `limbs * factor` to as many limbs of `sums`, and gives the next limb.
#[inline(always)]
pub(super) fn add_product(sums: &mut [u64], limbs: &[u64], factor: u64) -> u64 {
    let mut carry = 0;
    for (sum, &limb) in sums[..limbs.len()].iter_mut().zip(limbs) {
        (*sum, carry) = limb.carrying_mul_add(factor, *sum, carry);
    }
    carry
}

/// Fills `out` with `limbs << bits`, where `bits` is below 64.
#[inline]
pub(super) fn shift_left(out: &mut [u64], limbs: &[u64], bits: u32) {
    let mut below = 0;
    for (index, out) in out.iter_mut().enumerate() {
        let limb = limbs.get(index).copied().unwrap_or(0);
        *out = (join(limb, below) << (bits % 64) >> 64) as u64;
        below = limb;
    }
}

/// Fills `out` with `limbs >> bits`, where `bits` is below 64.
#[inline]
pub(super) fn shift_right(out: &mut [u64], limbs: &[u64], bits: u32) {
    let limb = |index| limbs.get(index).copied().unwrap_or(0);
    for (index, out) in out.iter_mut().enumerate() {
        *out = (join(limb(index + 1), limb(index)) >> (bits % 64)) as u64;
    }
}

/// Whether any of the lowest `count` bits is set.
pub(super) fn has_low_bits(limbs: &[u64], count: u64) -> bool {
    let lowest = limbs.iter().position(|&limb| limb != 0);
    lowest.is_some_and(|index| 64 * index as u64 + u64::from(limbs[index].trailing_zeros()) < count)
}

#[inline(always)]
fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// Long division (Knuth's algorithm D). The dividend is at least as long as the divisor, which is not zero.
/// `finish` gets the quotient, or the remainder if that is wanted.
#[inline]
pub(super) fn divide<R>(
    dividend: &[u64],
    divisor: &[u64],
    wants_remainder: bool,
    finish: impl FnOnce(&[u64]) -> R,
) -> R {
    let (length, shift) = (divisor.len(), divisor[divisor.len() - 1].leading_zeros());
    with_zeroed(length + dividend.len() + 1, |buffer| {
        let (scaled, rest) = buffer.split_at_mut(length);
        shift_left(scaled, divisor, shift);
        shift_left(rest, dividend, shift);
        // Each step clears the top limb of its window, which then holds a limb of the quotient.
        for start in (0..rest.len() - length).rev() {
            rest[start + length] = divide_window(&mut rest[start..=start + length], scaled);
        }
        let (remainder, quotient) = rest.split_at(length);
        if wants_remainder {
            shift_right(scaled, remainder, shift);
        }
        finish(if wants_remainder { scaled } else { quotient })
    })
}

/// Takes as many multiples of `divisor`, whose top bit is set, from `window` as fit, and counts them.
#[inline(always)]
fn divide_window(window: &mut [u64], divisor: &[u64]) -> u64 {
    let length = divisor.len();
    let (window, [high]) = window.split_at_mut(length) else { unreachable!("a window is one limb longer") };
    let (top, leading) = (divisor[length - 1], join(*high, window[length - 1]));
    let mut digit = if *high < top { (leading / u128::from(top)) as u64 } else { u64::MAX };
    let mut carry = 0;
    for (limb, &factor) in window.iter_mut().zip(divisor) {
        let (product, overflow) = factor.carrying_mul(digit, carry);
        let borrow;
        (*limb, borrow) = limb.overflowing_sub(product);
        carry = overflow + u64::from(borrow);
    }
    // The estimate is at most two too large, and then the window has gone negative.
    let mut deficit = carry.wrapping_sub(*high);
    while deficit != 0 {
        deficit -= u64::from(ripple(window, divisor, u64::carrying_add));
        digit -= 1;
    }
    digit
}

/// The nearest double.
pub(crate) fn to_f64(limbs: &[u64]) -> f64 {
    // The top 64 bits, of which the last says whether anything was dropped.
    let (dropped, mut top) = (bit_length(limbs).saturating_sub(64), [0]);
    shift_right(&mut top, &limbs[dropped as usize / 64..], dropped as u32);
    (top[0] | u64::from(has_low_bits(limbs, dropped))) as f64 * 2f64.powi(dropped.min(1024) as i32)
}
