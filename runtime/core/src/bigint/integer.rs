//! Signed arithmetic. Each operation hands its result, which may have high zeros, to `finish`.

use std::cmp::Ordering;

use num_bigint::{BigInt as Big, BigUint, Sign};

use super::limbs::{self, UNROLLED, by_length, for_rows, padded, with_zeroed};
use super::modulus::Modulus;

/// Multiplication and division that take more steps than this go to num-bigint's faster methods.
const SCHOOLBOOK_STEPS: usize = 64 * 64;

#[derive(Clone, Copy)]
pub(super) struct Integer<'a> {
    pub negative: bool,
    pub limbs: &'a [u64],
}

/// Takes the result of an operation.
pub(super) trait Finish<R>: Fn(Integer) -> R + Copy {}
impl<R, F: Fn(Integer) -> R + Copy> Finish<R> for F {}

/// Lends `big` as an [`Integer`].
pub(super) fn lend<R>(big: &Big, finish: impl FnOnce(Integer) -> R) -> R {
    finish(Integer { negative: big.sign() == Sign::Minus, limbs: &big.magnitude().to_u64_digits() })
}

impl Integer<'_> {
    pub fn to_big(self) -> Big {
        let halves = self.limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]);
        Big::from_biguint(
            if self.negative { Sign::Minus } else { Sign::Plus },
            BigUint::new(halves.collect()),
        )
    }

    pub fn negated(self) -> Self {
        Self { negative: !self.negative, ..self }
    }

    /// Runs `body` in a function of its own, whose arguments are in registers.
    #[inline(always)]
    fn apart<R>(self, other: Self, body: impl Fn(Integer, Integer) -> R) -> R {
        #[inline(never)]
        fn call<R>(left: &[u64], right: &[u64], signs: u8, body: impl Fn(Integer, Integer) -> R) -> R {
            body(
                Integer { negative: signs & 1 != 0, limbs: left },
                Integer { negative: signs & 2 != 0, limbs: right },
            )
        }
        call(self.limbs, other.limbs, u8::from(self.negative) | u8::from(other.negative) << 1, body)
    }

    #[inline(always)]
    pub fn add<R>(self, other: Self, finish: impl Finish<R>) -> R {
        by_length!(
            self.limbs.len().max(other.limbs.len()),
            N => self.apart(other, move |left, right| left.add_fixed::<N, R>(right, finish)),
            _ => self.apart(other, move |left, right| left.add_long(right, finish))
        )
    }

    #[inline(always)]
    fn add_fixed<const N: usize, R>(self, other: Self, finish: impl Finish<R>) -> R {
        let mut out = [0; UNROLLED + 1];
        out[..N].copy_from_slice(&padded::<N>(self.limbs));
        let negative = self.add_into(&mut out[..=N], other.negative, &padded::<N>(other.limbs));
        finish(Integer { negative, limbs: &out[..=N] })
    }

    #[inline]
    fn add_long<R>(self, other: Self, finish: impl Finish<R>) -> R {
        with_zeroed(self.limbs.len().max(other.limbs.len()) + 1, |out| {
            out[..self.limbs.len()].copy_from_slice(self.limbs);
            finish(Integer { negative: self.add_into(out, other.negative, other.limbs), limbs: out })
        })
    }

    /// `out` holds this magnitude, with a limb to spare. Gives the sign of the sum.
    #[inline(always)]
    fn add_into(self, out: &mut [u64], negative: bool, limbs: &[u64]) -> bool {
        if self.negative == negative {
            limbs::ripple(out, limbs, u64::carrying_add);
            return negative;
        }
        let crosses_zero = limbs::ripple(out, limbs, u64::borrowing_sub);
        limbs::negate_if(crosses_zero, out);
        self.negative != crosses_zero
    }

    #[inline(always)]
    pub fn multiply<R>(self, other: Self, finish: impl Finish<R>) -> R {
        let (long, short) = if self.limbs.len() < other.limbs.len() { (other, self) } else { (self, other) };
        by_length!(
            long.limbs.len(),
            N => long.apart(short, move |long, short| long.multiply_fixed::<N, R>(short, finish)),
            _ => long.apart(short, move |long, short| long.multiply_long(short, finish))
        )
    }

    #[inline(always)]
    fn multiply_fixed<const N: usize, R>(self, short: Self, finish: impl Finish<R>) -> R {
        let (mut out, long) = ([0; 2 * UNROLLED], &self.limbs[..N]);
        for_rows!(row in N, {
            if let Some(&factor) = short.limbs.get(row) {
                out[row + N] = limbs::add_product(&mut out[row..], long, factor);
            }
        });
        finish(Integer { negative: self.negative != short.negative, limbs: &out[..2 * N] })
    }

    #[inline]
    fn multiply_long<R>(self, short: Self, finish: impl Finish<R>) -> R {
        if short.limbs.len().pow(2) > SCHOOLBOOK_STEPS {
            return lend(&(self.to_big() * short.to_big()), finish);
        }
        with_zeroed(self.limbs.len() + short.limbs.len(), |out| {
            for (row, &factor) in short.limbs.iter().enumerate() {
                out[row + self.limbs.len()] = limbs::add_product(&mut out[row..], self.limbs, factor);
            }
            finish(Integer { negative: self.negative != short.negative, limbs: out })
        })
    }

    /// Rounds towards zero. `divisor` is not zero.
    #[inline(never)]
    pub fn divide<R>(self, divisor: Self, wants_remainder: bool, finish: impl Finish<R>) -> R {
        let negative = self.negative != (divisor.negative && !wants_remainder);
        if let (&[left], &[right]) = (self.limbs, divisor.limbs) {
            return finish(Integer {
                negative,
                limbs: &[if wants_remainder { left % right } else { left / right }],
            });
        }
        if limbs::compare(self.limbs, divisor.limbs) == Ordering::Less {
            return finish(Integer { negative, limbs: if wants_remainder { self.limbs } else { &[] } });
        }
        if divisor.limbs.len().min(self.limbs.len() - divisor.limbs.len()).pow(2) > SCHOOLBOOK_STEPS {
            let (dividend, divisor) = (self.to_big(), divisor.to_big());
            return lend(&if wants_remainder { dividend % divisor } else { dividend / divisor }, finish);
        }
        limbs::divide(self.limbs, divisor.limbs, wants_remainder, |limbs| finish(Integer { negative, limbs }))
    }

    /// Has the sign of the dividend. `divisor` is not zero.
    #[inline(always)]
    pub fn remainder<R>(self, divisor: Self, modulus: &Modulus, finish: impl Finish<R>) -> R {
        by_length!(
            divisor.limbs.len(),
            N => self.apart(divisor, move |left, right| left.remainder_fixed::<N, R>(right, modulus, finish)),
            _ => self.apart(divisor, move |left, right| left.divide(right, true, finish))
        )
    }

    #[inline(always)]
    fn remainder_fixed<const N: usize, R>(
        self,
        divisor: Self,
        modulus: &Modulus,
        finish: impl Finish<R>,
    ) -> R {
        match modulus.reduce::<N>(self.limbs, divisor.limbs) {
            Some(rest) => finish(Integer { limbs: &rest, ..self }),
            None => self.divide(divisor, true, finish),
        }
    }

    /// The limbs in two's complement, without end.
    #[inline]
    fn twos_complement(self) -> impl Iterator<Item = u64> {
        let (flip, mut carry) = (u64::from(self.negative).wrapping_neg(), self.negative);
        (0..).map(move |index| {
            let limb;
            (limb, carry) =
                (self.limbs.get(index).copied().unwrap_or(0) ^ flip).overflowing_add(carry.into());
            limb
        })
    }

    #[inline(never)]
    pub fn bitwise<R>(self, other: Self, operator: impl Fn(u64, u64) -> u64, finish: impl Finish<R>) -> R {
        if let (false, false, &[left], &[right]) = (self.negative, other.negative, self.limbs, other.limbs) {
            return finish(Integer { negative: false, limbs: &[operator(left, right)] });
        }
        let negative = operator(self.negative.into(), other.negative.into()) != 0;
        let (long, short) = if self.limbs.len() < other.limbs.len() { (other, self) } else { (self, other) };
        // The sign of the shorter operand may settle all the higher limbs, as that of a mask does.
        let sign = u64::from(short.negative).wrapping_neg();
        let deciding = if operator(sign, 0) == operator(sign, u64::MAX) { short } else { long };
        with_zeroed(deciding.limbs.len() + usize::from(negative), |out| {
            let operands = self.twos_complement().zip(other.twos_complement());
            out.iter_mut().zip(operands).for_each(|(out, (left, right))| *out = operator(left, right));
            limbs::negate_if(negative, out);
            finish(Integer { negative, limbs: out })
        })
    }

    #[inline(never)]
    pub fn shift_left<R>(self, count: u64, finish: impl Finish<R>) -> R {
        if let (&[limb], ..64) = (self.limbs, count) {
            let shifted = u128::from(limb) << count;
            return finish(Integer { limbs: &[shifted as u64, (shifted >> 64) as u64], ..self });
        }
        let whole = count as usize / 64;
        with_zeroed(whole + self.limbs.len() + 1, |out| {
            limbs::shift_left(&mut out[whole..], self.limbs, count as u32);
            finish(Integer { limbs: out, ..self })
        })
    }

    /// Rounds down.
    #[inline(never)]
    pub fn shift_right<R>(self, count: u64, finish: impl Finish<R>) -> R {
        if let (false, &[limb], ..64) = (self.negative, self.limbs, count) {
            return finish(Integer { limbs: &[limb >> count], ..self });
        }
        let kept = self.limbs.get(count as usize / 64..).unwrap_or_default();
        with_zeroed(kept.len() + 1, |out| {
            limbs::shift_right(out, kept, count as u32);
            if self.negative && limbs::has_low_bits(self.limbs, count) {
                limbs::increment(out);
            }
            finish(Integer { limbs: out, ..self })
        })
    }

    /// The lowest `bits` bits, read as a signed or an unsigned number.
    pub fn wrap<R>(self, bits: u64, is_signed: bool, finish: impl Finish<R>) -> R {
        if let (64, false, false, [low, ..]) = (bits, is_signed, self.negative, self.limbs) {
            return finish(Integer { negative: false, limbs: &[*low] });
        }
        with_zeroed(bits.div_ceil(64) as usize, |out| {
            out.iter_mut().zip(self.twos_complement()).for_each(|(out, limb)| *out = limb);
            let unused = bits.wrapping_neg() % 64;
            let negative = is_signed && out.last().is_some_and(|top| top << unused >> 63 == 1);
            limbs::negate_if(negative, out);
            if let Some(top) = out.last_mut() {
                *top &= u64::MAX >> unused;
            }
            finish(Integer { negative, limbs: out })
        })
    }
}

#[cfg(test)]
mod tests {
    use num_traits::{One, ToPrimitive, Zero};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Limbs at the edges make carries, borrows and wrong quotient estimates common.
    fn integers() -> impl Strategy<Value = Big> {
        let limb =
            prop_oneof![any::<u64>(), 0..3u64, u64::MAX - 2..=u64::MAX, (1u64 << 63) - 1..(1 << 63) + 2];
        let limbs = prop_oneof![5 => prop::collection::vec(limb.clone(), 0..6), 4 => prop::collection::vec(limb.clone(), 0..20), 1 => prop::collection::vec(limb, 0..160)];
        (any::<bool>(), limbs).prop_map(|(negative, limbs)| Integer { negative, limbs: &limbs }.to_big())
    }

    fn big(integer: Integer) -> Big {
        integer.to_big()
    }

    fn check(a: &Big, left: Integer, b: &Big, right: Integer, count: u64) {
        assert_eq!(left.add(right, big), a + b);
        assert_eq!(left.add(right.negated(), big), a - b);
        assert_eq!(left.multiply(right, big), a * b);
        if !b.is_zero() {
            assert_eq!(left.divide(right, false, big), a / b);
            // The later rounds find the divisor prepared.
            let (modulus, remainder) = (Modulus::default(), a % b);
            (0..10).for_each(|_| assert_eq!(left.remainder(right, &modulus, big), remainder));
            let other = b + 1u8 + u8::from(*b == Big::from(-1));
            lend(&other, |divisor| assert_eq!(left.remainder(divisor, &modulus, big), a % &other));
        }
        assert_eq!(left.bitwise(right, |x, y| x & y, big), a & b);
        assert_eq!(left.bitwise(right, |x, y| x | y, big), a | b);
        assert_eq!(left.bitwise(right, |x, y| x ^ y, big), a ^ b);
        assert_eq!(left.shift_left(count, big), a << count);
        assert_eq!(left.shift_right(count, big), a >> count);
        let modulus = Big::one() << count;
        let low = a & (&modulus - 1);
        assert_eq!(left.wrap(count, false, big), low);
        assert_eq!(left.wrap(count, true, big), if &low * 2 >= modulus { low - modulus } else { low });
        assert_eq!(Some(limbs::to_f64(left.limbs)), a.magnitude().to_f64());
        for radix in [2, 10, 16] {
            let parsed = super::super::parse_digits(&a.magnitude().to_str_radix(radix), radix).unwrap();
            assert_eq!(&Integer { limbs: &parsed, ..left }.to_big(), a);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn limb_arithmetic_agrees_with_num_bigint(a in integers(), b in integers(), count in 0..330u64) {
            lend(&a, |left| lend(&b, |right| check(&a, left, &b, right, count)));
        }
    }
}
