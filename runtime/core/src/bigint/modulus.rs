//! Remainders by a divisor that recurs, as in modular arithmetic, without dividing (Barrett's method).

use std::cell::{Cell, RefCell};

use super::limbs::{self, UNROLLED, padded, unrolled};

/// Preparing a divisor costs about one division, so it must have been seen this many times running.
const SIGHTINGS: u32 = 8;

struct Prepared {
    length: usize,
    divisor: [u64; UNROLLED],
    /// The largest number of twice that length, over the divisor. It is one limb longer than the divisor.
    reciprocal: [u64; UNROLLED + 1],
}

/// The divisor that a VM has lately used most.
#[derive(Default)]
pub(crate) struct Modulus {
    prepared: RefCell<Option<Prepared>>,
    /// A digest of the last other divisor, and how often it has come.
    candidate: Cell<(u64, u32)>,
}

impl Modulus {
    /// Declines unless the divisor is the prepared one, and the dividend at most twice as long.
    #[inline]
    pub(super) fn reduce<R>(
        &self,
        dividend: &[u64],
        divisor: &[u64],
        finish: impl Fn(&[u64]) -> R,
    ) -> Option<R> {
        if !(2..=UNROLLED).contains(&divisor.len()) || dividend.len() > 2 * divisor.len() {
            return None;
        }
        let reduced = self.prepared.borrow().as_ref().and_then(|prepared| {
            unrolled(
                divisor.len(),
                #[inline(always)]
                |length| {
                    let is_same = (2..=UNROLLED).contains(&length)
                        && prepared.length == length
                        && (0..length).all(|index| prepared.divisor[index] == divisor[index]);
                    if is_same { Some(finish(&prepared.reduce(length, dividend)[..length])) } else { None }
                },
            )
        });
        if reduced.is_none() {
            self.consider(divisor);
        }
        reduced
    }

    #[inline(never)]
    fn consider(&self, divisor: &[u64]) {
        let (digest, (last, count)) = (divisor[0] ^ divisor[divisor.len() - 1], self.candidate.get());
        let count = if digest == last { count + 1 } else { 1 };
        self.candidate.set((digest, count % SIGHTINGS));
        if count == SIGHTINGS {
            self.prepared.replace(Some(Prepared::new(divisor)));
        }
    }
}

impl Prepared {
    fn new(divisor: &[u64]) -> Self {
        let largest = &[u64::MAX; 2 * UNROLLED][..2 * divisor.len()];
        let reciprocal = limbs::divide(largest, divisor, false, padded);
        Self { length: divisor.len(), divisor: padded(divisor), reciprocal }
    }

    /// `length` is that of the divisor, as a constant.
    #[inline(always)]
    fn reduce(&self, length: usize, dividend: &[u64]) -> [u64; UNROLLED + 1] {
        let divisor = &self.divisor[..length];
        let limb = |index| dividend.get(index).copied().unwrap_or(0);
        let mut rest = [0; UNROLLED + 1];
        (0..=length).for_each(|index| rest[index] = limb(index));
        // A sum of residues needs only the subtractions below.
        if dividend.len() > length || rest[length - 1] / 4 > divisor[length - 1] {
            // The lowest columns are left out, so this falls short of the quotient, but by at most three.
            let mut estimate = [0; 2 * UNROLLED + 2];
            limbs::each_unrolled(
                length + 1,
                #[inline(always)]
                |row| {
                    let skipped = (length - 1).saturating_sub(row);
                    let factors = &self.reciprocal[skipped..=length];
                    estimate[row + length + 1] =
                        limbs::add_product(&mut estimate[row + skipped..], factors, limb(row + length - 1));
                },
            );
            let mut multiple = [0; 2 * UNROLLED + 2];
            limbs::each_unrolled(
                length + 1,
                #[inline(always)]
                |row| {
                    let factors = &divisor[..length.min(length + 1 - row)];
                    multiple[row + factors.len()] =
                        limbs::add_product(&mut multiple[row..], factors, estimate[row + length + 1]);
                },
            );
            limbs::ripple(&mut rest[..=length], &multiple, u64::borrowing_sub);
        }
        loop {
            let mut less = rest;
            if limbs::ripple(&mut less[..=length], divisor, u64::borrowing_sub) {
                return rest;
            }
            rest = less;
        }
    }
}
