//! What the runs come to. It is also the form of the JSON.

use std::path::Path;

use serde::Serialize;

use super::contender::Contender;
use super::measure::Run;

/// How much of an output, or of a line that differs, is shown.
const SHOWN_CHARACTERS: usize = 100;

#[derive(Serialize)]
pub struct Report {
    pub scripts: Vec<Script>,
    /// Over the scripts, for each engine.
    pub geometric_mean: Vec<Mean>,
}

#[derive(Serialize)]
pub struct Script {
    pub file: String,
    pub engines: Vec<Entry>,
}

/// One engine on one script.
#[derive(Default, Serialize)]
pub struct Entry {
    pub name: String,
    pub is_rival: bool,
    command: Vec<String>,
    /// In the order of the runs.
    samples_ms: Vec<f64>,
    #[serde(skip)]
    peaks_mib: Vec<f64>,
    /// The start of what it printed.
    output: String,
    pub problem: Option<String>,
    #[serde(flatten)]
    pub figures: Option<Figures>,
}

#[derive(Serialize)]
pub struct Mean {
    pub name: String,
    pub is_rival: bool,
    /// Absent if it failed on any script, since leaving that out would flatter it.
    #[serde(flatten)]
    pub figures: Option<Figures>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Figures {
    pub median_ms: f64,
    pub min_ms: f64,
    pub max_ms: f64,
    /// The median of the runs' peaks.
    pub peak_mib: f64,
    /// The median over that of the fastest rival, or else of the first engine.
    pub ratio: f64,
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}

fn median(values: &[f64]) -> f64 {
    let sorted = sorted(values);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

fn shortened(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).chars().take(SHOWN_CHARACTERS).collect()
}

impl Entry {
    pub fn new(Contender { name, is_rival, command }: &Contender) -> Self {
        let command = command.iter().map(|word| word.to_string_lossy().into()).collect();
        Self { name: name.clone(), is_rival: *is_rival, command, ..Self::default() }
    }

    /// `expected` holds the first output of any engine, with that engine's name.
    pub fn record(&mut self, run: Run, is_timed: bool, expected: Option<&mut Option<(String, Vec<u8>)>>) {
        let (cost, output) = match run {
            Ok(run) => run,
            Err(problem) => return self.problem = Some(problem),
        };
        self.output = shortened(&output);
        if is_timed {
            self.samples_ms.push(cost.time.as_secs_f64() * 1000.0);
            self.peaks_mib.push(cost.peak_bytes as f64 / f64::from(1 << 20));
        }
        let expected = expected.map(|first| first.get_or_insert_with(|| (self.name.clone(), output.clone())));
        if let Some((other, expected)) = expected.filter(|(_, expected)| *expected != output) {
            let [ours, theirs] =
                [&output, &*expected].map(|text| text.split_inclusive(|&byte| byte == b'\n'));
            let same = ours.clone().zip(theirs.clone()).take_while(|(left, right)| left == right).count();
            let [ours, theirs] =
                [ours, theirs].map(|mut lines| shortened(lines.nth(same).unwrap_or_default()));
            self.problem = Some(format!(
                "printed {ours:?} on line {}, where {other} printed {theirs:?}\nhelp: --ignore-output allows that",
                same + 1
            ));
        }
    }
}

impl Script {
    pub fn new(file: &Path, mut engines: Vec<Entry>) -> Self {
        let finished = || engines.iter().filter(|entry| entry.problem.is_none());
        let time = |entry: &Entry| median(&entry.samples_ms);
        let fastest_rival = finished().filter(|entry| entry.is_rival).map(time).reduce(f64::min);
        let baseline = fastest_rival.or(finished().map(time).next()).unwrap_or(f64::NAN);
        for entry in engines.iter_mut().filter(|entry| entry.problem.is_none()) {
            let (median_ms, times) = (time(entry), sorted(&entry.samples_ms));
            let (min_ms, max_ms, peak_mib) = (times[0], times[times.len() - 1], median(&entry.peaks_mib));
            entry.figures =
                Some(Figures { median_ms, min_ms, max_ms, peak_mib, ratio: median_ms / baseline });
        }
        Self { file: file.display().to_string(), engines }
    }
}

impl Report {
    /// There is at least one script, and each has the same engines.
    pub fn new(scripts: Vec<Script>) -> Self {
        let mean = |(index, entry): (usize, &Entry)| {
            let all: Option<Vec<_>> = scripts.iter().map(|script| script.engines[index].figures).collect();
            let figures = all.map(|all| {
                let of = |part: fn(&Figures) -> f64| {
                    (all.iter().map(|it| part(it).ln()).sum::<f64>() / all.len() as f64).exp()
                };
                Figures {
                    median_ms: of(|it| it.median_ms),
                    min_ms: of(|it| it.min_ms),
                    max_ms: of(|it| it.max_ms),
                    peak_mib: of(|it| it.peak_mib),
                    ratio: of(|it| it.ratio),
                }
            });
            Mean { name: entry.name.clone(), is_rival: entry.is_rival, figures }
        };
        let geometric_mean = scripts[0].engines.iter().enumerate().map(mean).collect();
        Self { scripts, geometric_mean }
    }

    pub fn problems(&self) -> impl Iterator<Item = String> {
        self.scripts.iter().flat_map(|Script { file, engines }| {
            engines
                .iter()
                .filter_map(move |entry| Some(format!("{file}: {} {}", entry.name, entry.problem.as_ref()?)))
        })
    }
}
