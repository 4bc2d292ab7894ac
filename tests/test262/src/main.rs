//! Runs a checkout of <https://github.com/tc39/test262> on gbc-jit.
//!
//! Each test gets a fresh engine inside a worker process, so a crash or a hang costs only that test.

mod case;
mod expectations;
mod metadata;
mod pool;
mod report;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use walkdir::WalkDir;

use crate::expectations::Expectations;

const DEFAULT_FOLDERS: [&str; 3] = ["annexB", "built-ins", "language"];

/// Runs the ECMAScript conformance suite. A new failure and an unexpected pass both make it fail.
#[derive(Parser)]
struct Options {
    /// A checkout of tc39/test262
    checkout: PathBuf,
    /// Folders or files below its test/ [default: annexB built-ins language]
    folders: Vec<PathBuf>,
    /// How many tests to run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Which tiers run the code
    #[arg(long, default_value = "auto")]
    tier: TierName,
    /// Collect very often and check the heap
    #[arg(long)]
    gc_stress: bool,
    /// Write each test as a .gbc artifact in memory, and run what loads from those bytes
    #[arg(long)]
    codec: bool,
    /// How long one run of a test may take
    #[arg(long, value_name = "SECONDS", default_value_t = 20)]
    timeout: u32,
    /// Read the expected failures from FILE, instead of the list beside this runner
    #[arg(long, value_name = "FILE")]
    expected_failures: Option<PathBuf>,
    /// Run the tests that are named on standard input
    #[arg(long, hide = true)]
    worker: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum TierName {
    Auto,
    Interp,
    Jit,
}

fn main() -> ExitCode {
    let options = Options::parse();
    let result = if options.worker { pool::serve(&options).map(|()| true) } else { run(&options) };
    match result {
        Ok(as_expected) => ExitCode::from(u8::from(!as_expected)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(options: &Options) -> std::io::Result<bool> {
    let default_list = Path::new(env!("CARGO_MANIFEST_DIR")).join("expected-failures.txt");
    let expectations = Expectations::read(options.expected_failures.as_ref().unwrap_or(&default_list))?;
    let tests = find_tests(options)?;
    let outcomes = pool::run(options, &tests)?;
    report::print(tests.iter().map(String::as_str).zip(outcomes), &expectations)
}

/// Sorted paths below `test/`.
fn find_tests(options: &Options) -> std::io::Result<Vec<String>> {
    let root = options.checkout.canonicalize()?.join("test");
    let defaults = DEFAULT_FOLDERS.map(PathBuf::from);
    let mut tests = Vec::new();
    for folder in if options.folders.is_empty() { &defaults[..] } else { &options.folders } {
        for entry in WalkDir::new(root.join(folder.strip_prefix("test").unwrap_or(folder))) {
            let path = entry?.into_path();
            let name = path.strip_prefix(&root).unwrap_or(&path).to_string_lossy();
            if name.ends_with(".js") && !name.contains("_FIXTURE") {
                tests.push(name.into_owned());
            }
        }
    }
    tests.sort();
    tests.dedup();
    if tests.is_empty() {
        Err(std::io::Error::other("there are no tests in those folders"))
    } else {
        Ok(tests)
    }
}
