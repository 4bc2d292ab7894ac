//! One line for each surprise, then a summary for each folder.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::case::Outcome;
use crate::expectations::Expectations;

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    left_out: usize,
}

impl Tally {
    fn add(&mut self, outcome: &Outcome) {
        match outcome {
            Outcome::Passed => self.passed += 1,
            Outcome::LeftOut => self.left_out += 1,
            Outcome::Failed(_) | Outcome::Broke(_) => self.failed += 1,
        }
    }

    fn row(&self, name: &str) -> String {
        let Self { passed, failed, left_out } = *self;
        let rate = match passed + failed {
            0 => "-".into(),
            run => format!("{:.2}%", (passed * 10_000 / run) as f64 / 100.0),
        };
        format!("{name:<48}{passed:>8}{failed:>8}{left_out:>10}{rate:>9}")
    }
}

/// The first two folders of its path.
fn folder(test: &str) -> &str {
    test.match_indices('/').take(2).last().map_or("", |(slash, _)| &test[..slash])
}

/// Says whether every outcome was the expected one.
pub fn print<'a>(
    results: impl Iterator<Item = (&'a str, Outcome)>,
    expected: &Expectations,
) -> io::Result<bool> {
    let mut out = io::stdout().lock();
    let (mut folders, mut total, mut surprises) = (BTreeMap::<_, Tally>::new(), Tally::default(), 0);
    for (test, outcome) in results {
        folders.entry(folder(test)).or_default().add(&outcome);
        total.add(&outcome);
        match (outcome, expected.covers(test)) {
            (Outcome::Broke(problem), _) => writeln!(out, "BROKE {test}: {problem}")?,
            (Outcome::Failed(problem), false) => writeln!(out, "FAIL {test}: {problem}")?,
            (Outcome::Passed, true) => writeln!(out, "PASS {test}: it is listed as an expected failure")?,
            _ => continue,
        }
        surprises += 1;
    }
    writeln!(out, "\n{:<48}{:>8}{:>8}{:>10}{:>9}", "folder", "passed", "failed", "left out", "rate")?;
    folders.iter().try_for_each(|(name, tally)| writeln!(out, "{}", tally.row(name)))?;
    writeln!(out, "{}\n{surprises} unexpected", total.row("total"))?;
    Ok(surprises == 0)
}
