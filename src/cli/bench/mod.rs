//! `gbc-jit bench`

mod chart;
mod contender;
mod figures;
pub mod measure;
mod table;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{ArgMatches, ValueEnum};

use self::contender::{Contender, Mode, Setup};
use self::figures::{Entry, Report, Script};
use super::engine::EngineArguments;
use super::failure::Failure;
use super::progress::Progress;
use super::report;

/// Unless the number of runs is given, a script gets as many as fit in this time, within these bounds.
const TIME_PER_SCRIPT: Duration = Duration::from_secs(3);
const RUNS: (usize, usize) = (5, 50);

#[derive(clap::Args)]
pub struct Arguments {
    /// Source files or .gbc artifacts
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The arguments of each run, after --
    #[arg(last = true)]
    args: Vec<String>,
    /// Also time COMMAND. In it, {} is the file, {stem} its path without the extension and {name} its bare name
    #[arg(long, value_name = "COMMAND")]
    against: Vec<String>,
    /// What to call each --against command, in their order
    #[arg(long, requires = "against")]
    name: Vec<String>,
    /// How gbc-jit runs the file [default: that of --tier, or all]
    #[arg(long, value_delimiter = ',', value_name = "MODES")]
    modes: Vec<Mode>,
    /// Train the executable on FILE, which may have those placeholders, and not on the file itself
    #[arg(long, value_name = "FILE")]
    train: Option<String>,
    /// How many timed runs each gets, after one that is not timed [default: 5 to 50]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// Allow the outputs to differ, as they do when a script prints the time
    #[arg(long)]
    ignore_output: bool,
    /// The form of the results [default: by the extension of --output, or a table]
    #[arg(long)]
    format: Option<Format>,
    /// Write the results to FILE, and a table to standard output. It may be repeated
    #[arg(long, short, value_name = "FILE")]
    output: Vec<PathBuf>,
    #[command(flatten)]
    engine: EngineArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
    #[value(alias = "md")]
    Markdown,
    Svg,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        Self::from_str(path.extension()?.to_str()?, true).ok()
    }

    fn render(self, report: &Report) -> String {
        match self {
            Self::Table => table::plain(report),
            Self::Json => serde_json::to_string_pretty(report).expect("it has no map") + "\n",
            Self::Markdown => table::markdown(report),
            Self::Svg => chart::draw(report),
        }
    }
}

pub fn execute(arguments: &Arguments, matches: &ArgMatches) -> Result<(), Failure> {
    for file in &arguments.files {
        let input = file
            .canonicalize()
            .map_err(|error| Failure::Error(format!("cannot read {}: {error}", file.display())))?;
        if arguments.output.iter().any(|output| output.canonicalize().is_ok_and(|output| output == input)) {
            return Err(Failure::Usage(format!("the output {} is one of the inputs", file.display())));
        }
    }
    let (setup, progress) = (Setup::new(arguments, matches)?, Progress::new("timing", 0));
    let scripts = arguments.files.iter().map(|file| {
        let contenders = setup.contenders(file)?;
        Ok(Script::new(file, race(&contenders, arguments, &progress)?))
    });
    let report = Report::new(scripts.collect::<Result<_, Failure>>()?);
    drop(progress);

    let printed = arguments.format.filter(|_| arguments.output.is_empty()).unwrap_or(Format::Table);
    report::print(&printed.render(&report))?;
    for path in &arguments.output {
        let text = arguments.format.or(Format::of(path)).unwrap_or(Format::Table).render(&report);
        crate::bundle::replace_file(path, |file| file.write_all(text.as_bytes()))
            .map_err(|error| Failure::cannot_write(path, error))?;
    }
    let problems = report.problems().inspect(|problem| report::error(problem)).count();
    if problems == 0 { Ok(()) } else { Err(Failure::Reported) }
}

/// The contenders take turns, and each round starts with the next of them, so that a drift affects all alike.
fn race(contenders: &[Contender], arguments: &Arguments, progress: &Progress) -> Result<Vec<Entry>, Failure> {
    let mut entries: Vec<_> = contenders.iter().map(Entry::new).collect();
    let mut expected = None;
    let mut round = |number: usize| {
        progress.lengthen(if number == 0 { contenders.len() } else { 0 });
        for index in (0..contenders.len()).map(|turn| (number + turn) % contenders.len()) {
            let (contender, entry) = (&contenders[index], &mut entries[index]);
            if entry.problem.is_none() {
                let run = measure::run(&contender.command)
                    .map_err(|error| Failure::Error(format!("cannot time a run: {error}")))?;
                entry.record(run, number > 0, (!arguments.ignore_output).then_some(&mut expected));
            }
            progress.advance();
        }
        Ok::<_, Failure>(())
    };
    let start = Instant::now();
    round(0)?;
    let fitting = TIME_PER_SCRIPT.div_duration_f64(start.elapsed()) as usize;
    let runs = arguments.runs.map_or(fitting.clamp(RUNS.0, RUNS.1), NonZeroUsize::get);
    progress.lengthen(runs.saturating_mul(contenders.len()));
    (1..=runs).try_for_each(round)?;
    Ok(entries)
}
