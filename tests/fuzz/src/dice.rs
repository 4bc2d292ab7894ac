//! The one source of every choice.

/// Follows a coverage-guided fuzzer's bytes for as long as they last, and a seeded generator from there on.
pub struct Dice<'a> {
    script: std::slice::Iter<'a, u8>,
    generator: fastrand::Rng,
}

impl<'a> Dice<'a> {
    pub fn seeded(seed: u64) -> Self {
        Self { script: [].iter(), generator: fastrand::Rng::with_seed(seed) }
    }

    pub fn scripted(script: &'a [u8]) -> Self {
        Self { script: script.iter(), ..Self::seeded(0) }
    }

    /// Zero if `bound` is.
    pub fn below(&mut self, bound: usize) -> usize {
        let width = if bound <= 256 { 1 } else { 2 };
        let scripted = self
            .script
            .by_ref()
            .take(width)
            .map(|&byte| byte.into())
            .reduce(|high: usize, low| high << 8 | low);
        scripted.unwrap_or_else(|| self.generator.usize(..)) % bound.max(1)
    }

    pub fn index(&mut self, length: usize) -> u32 {
        self.below(length) as u32
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// Deletes, repeats, replaces or inserts a few items. New ones come from `unusual`.
    pub fn damage<T: Clone>(&mut self, items: &mut Vec<T>, unusual: &[T]) {
        for _ in 0..=self.below(3) {
            let (at, from) = (self.below(items.len() + 1), self.below(items.len()));
            let piece = |length: usize| items.iter().skip(from).take(length).cloned().collect();
            let (removed, added): (usize, Vec<T>) = match self.below(8) {
                0 => (1 + self.below(4), Vec::new()),
                1 => (0, piece(1 + self.below(12))),
                2 => (0, vec![self.pick(unusual)]),
                3 | 4 => (1, piece(1)),
                _ => (1, vec![self.pick(unusual)]),
            };
            items.splice(at..(at + removed).min(items.len()), added);
        }
    }

    /// [`Self::damage`] for text.
    pub fn misspell(&mut self, text: &str, unusual: &str) -> String {
        let mut characters = text.chars().collect();
        self.damage(&mut characters, &Vec::from_iter(unusual.chars()));
        characters.into_iter().collect()
    }
}
