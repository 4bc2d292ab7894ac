//! Remainders by a divisor that recurs, as in modular arithmetic, without dividing (Barrett's method).

use std::cell::{Cell, RefCell};

use super::limbs::{self, UNROLLED, for_rows, padded};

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
    /// Declines unless the divisor, of `N` limbs, is the prepared one.
    #[inline(always)]
    pub(super) fn reduce<const N: usize>(&self, dividend: &[u64], divisor: &[u64]) -> Option<[u64; N]> {
        // The processor divides by one limb quickly enough.
        if N == 1 {
            return None;
        }
        if let Some(prepared) = &*self.prepared.borrow()
            && prepared.length == N
            && prepared.divisor.first_chunk::<N>() == divisor.first_chunk()
        {
            // A dividend that is more than twice as long is taken from the top, `N` limbs at a time.
            let mut start = dividend.len().saturating_sub(2 * N).next_multiple_of(N);
            let mut part = &dividend[start..];
            let mut window;
            loop {
                let rest = prepared.reduce(part);
                let Some(lower) = start.checked_sub(N) else { return Some(rest) };
                window = [padded(&dividend[lower..]), rest];
                (start, part) = (lower, window.as_flattened());
            }
        }
        self.consider(divisor);
        None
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

    #[inline(always)]
    fn reduce<const N: usize>(&self, dividend: &[u64]) -> [u64; N] {
        let (divisor, mut rest) = (&self.divisor[..N], [0; UNROLLED + 1]);
        rest[..N].copy_from_slice(&padded::<N>(dividend));
        // A sum of residues needs only the subtractions below.
        if dividend.len() > N || rest[N - 1] / 4 > divisor[N - 1] {
            let limb = |index| dividend.get(index).copied().unwrap_or(0);
            rest[N] = limb(N);
            // The lowest columns are left out. The estimate falls short of the quotient by only a few.
            let (mut estimate, mut multiple) = ([0; 2 * UNROLLED + 2], [0; UNROLLED + 2]);
            let rows = N + 1;
            for_rows!(row in rows, {
                let skipped = (N - 1).saturating_sub(row);
                let factors = &self.reciprocal[skipped..=N];
                estimate[row + N + 1] = limbs::add_product(&mut estimate[row + skipped..], factors, limb(row + N - 1));
            });
            for_rows!(row in rows, {
                let factors = &divisor[..N.min(N + 1 - row)];
                multiple[row + factors.len()] = limbs::add_product(&mut multiple[row..], factors, estimate[row + N + 1]);
            });
            limbs::ripple(&mut rest[..=N], &multiple, u64::borrowing_sub);
        }
        while rest[N] != 0 || limbs::compare(&rest[..N], divisor).is_ge() {
            limbs::ripple(&mut rest[..=N], divisor, u64::borrowing_sub);
        }
        padded(&rest)
    }
}
