//! Signed arithmetic. Each operation hands its result, which may have high zeros, to `finish`.

use std::cmp::Ordering;

use num_bigint::{BigInt as Big, BigUint, Sign};

use super::limbs::{self, UNROLLED, each_unrolled, unrolled, with_zeroed};
use super::modulus::Modulus;

/// Multiplication and division that take more steps than this go to num-bigint's faster methods.
const SCHOOLBOOK_STEPS: usize = 64 * 64;

#[derive(Clone, Copy)]
pub(super) struct Integer<'a> {
    pub negative: bool,
    pub limbs: &'a [u64],
}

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

    #[inline(never)]
    pub fn add<R>(self, other: Self, finish: impl FnOnce(Integer) -> R) -> R {
        let is_sum = self.negative == other.negative;
        let is_less = match is_sum {
            true => self.limbs.len() < other.limbs.len(),
            false => limbs::compare(self.limbs, other.limbs) == Ordering::Less,
        };
        let (large, small) = if is_less { (other, self) } else { (self, other) };
        unrolled(
            large.limbs.len(),
            #[inline(always)]
            |length| {
                with_zeroed(
                    length + 1,
                    #[inline(always)]
                    |out| {
                        out[..length].copy_from_slice(&large.limbs[..length]);
                        out[length] = u64::from(match is_sum {
                            true => limbs::ripple(&mut out[..length], small.limbs, u64::carrying_add),
                            false => limbs::ripple(&mut out[..length], small.limbs, u64::borrowing_sub),
                        });
                        finish(Integer { negative: large.negative, limbs: out })
                    },
                )
            },
        )
    }

    #[inline(never)]
    pub fn multiply<R>(self, other: Self, finish: impl FnOnce(Integer) -> R) -> R {
        let (long, short) = if self.limbs.len() < other.limbs.len() {
            (other.limbs, self.limbs)
        } else {
            (self.limbs, other.limbs)
        };
        if short.len() * short.len() > SCHOOLBOOK_STEPS {
            return lend(&(self.to_big() * other.to_big()), finish);
        }
        unrolled(
            long.len(),
            #[inline(always)]
            |length| {
                // A size that is constant is worth a few idle limbs.
                let rows = if length <= UNROLLED { length } else { short.len() };
                with_zeroed(
                    length + rows,
                    #[inline(always)]
                    |out| {
                        each_unrolled(
                            rows,
                            #[inline(always)]
                            |row| {
                                if let Some(&factor) = short.get(row) {
                                    out[row + length] =
                                        limbs::add_product(&mut out[row..], &long[..length], factor);
                                }
                            },
                        );
                        finish(Integer { negative: self.negative != other.negative, limbs: out })
                    },
                )
            },
        )
    }

    /// Rounds towards zero. `divisor` is not zero.
    #[inline(never)]
    pub fn divide<R>(self, divisor: Self, wants_remainder: bool, finish: impl FnOnce(Integer) -> R) -> R {
        let negative = self.negative != (divisor.negative && !wants_remainder);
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
    #[inline(never)]
    pub fn remainder<R>(self, divisor: Self, modulus: &Modulus, finish: impl Fn(Integer) -> R) -> R {
        let reduced = modulus.reduce(
            self.limbs,
            divisor.limbs,
            #[inline(always)]
            |limbs| finish(Integer { limbs, ..self }),
        );
        reduced.unwrap_or_else(|| self.divide(divisor, true, finish))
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
    pub fn bitwise<R>(
        self,
        other: Self,
        operator: impl Fn(u64, u64) -> u64,
        finish: impl FnOnce(Integer) -> R,
    ) -> R {
        let negative = operator(self.negative.into(), other.negative.into()) != 0;
        let (long, short) = if self.limbs.len() < other.limbs.len() { (other, self) } else { (self, other) };
        // The sign of the shorter operand may settle all the higher limbs, as that of a mask does.
        let sign = u64::from(short.negative).wrapping_neg();
        let deciding = if operator(sign, 0) == operator(sign, u64::MAX) { short } else { long };
        with_zeroed(deciding.limbs.len() + usize::from(negative), |out| {
            let operands = self.twos_complement().zip(other.twos_complement());
            out.iter_mut().zip(operands).for_each(|(out, (left, right))| *out = operator(left, right));
            if negative {
                limbs::negate(out);
            }
            finish(Integer { negative, limbs: out })
        })
    }

    #[inline(never)]
    pub fn shift_left<R>(self, count: u64, finish: impl FnOnce(Integer) -> R) -> R {
        let whole = count as usize / 64;
        with_zeroed(whole + self.limbs.len() + 1, |out| {
            limbs::shift_left(&mut out[whole..], self.limbs, count as u32);
            finish(Integer { limbs: out, ..self })
        })
    }

    /// Rounds down.
    #[inline(never)]
    pub fn shift_right<R>(self, count: u64, finish: impl FnOnce(Integer) -> R) -> R {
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
    pub fn wrap<R>(self, bits: u64, is_signed: bool, finish: impl FnOnce(Integer) -> R) -> R {
        with_zeroed(bits.div_ceil(64) as usize, |out| {
            out.iter_mut().zip(self.twos_complement()).for_each(|(out, limb)| *out = limb);
            let unused = bits.wrapping_neg() % 64;
            let negative = is_signed && out.last().is_some_and(|top| top << unused >> 63 == 1);
            if negative {
                limbs::negate(out);
            }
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
