//! Times one run, and finds its peak memory.
//!
//! A process inherits the peak of the one that starts it, and the system gives only the greatest peak among a
//! process's children. So each run is started by a fresh copy of this program, which reports on standard error.

use std::ffi::OsString;
use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::resource::UsageWho;
use serde::{Deserialize, Serialize};

use crate::cli::footprint::peak_bytes;
use crate::cli::report;

/// The first argument of that copy.
pub const OPTION: &str = "--measure-for-bench";
const LINES_OF_A_FAILURE: usize = 10;

#[derive(Serialize, Deserialize)]
pub struct Cost {
    pub time: Duration,
    pub peak_bytes: u64,
}

/// What it cost and what it printed, or how it failed.
pub type Run = Result<(Cost, Vec<u8>), String>;

pub fn run(command: &[OsString]) -> io::Result<Run> {
    let output =
        Command::new(std::env::current_exe()?).arg(OPTION).args(command).stdin(Stdio::null()).output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    let (complaint, last_line) = errors.trim_end().rsplit_once('\n').unwrap_or(("", &errors));
    let cost: Result<Cost, String> = serde_json::from_str(last_line)?;
    Ok(cost.map(|cost| (cost, output.stdout)).map_err(|problem| {
        complaint.trim().lines().take(LINES_OF_A_FAILURE).fold(problem, |text, line| text + "\n  " + line)
    }))
}

/// The work of the copy.
pub fn supervise(program: &OsString, arguments: &[OsString]) {
    let (mut command, start) = (Command::new(program), Instant::now());
    let cost = match (command.args(arguments).status(), start.elapsed()) {
        (Ok(status), time) if status.success() => {
            Ok(Cost { time, peak_bytes: peak_bytes(UsageWho::RUSAGE_CHILDREN) })
        }
        (Ok(status), _) => Err(format!("failed with {status}")),
        (Err(error), _) => Err(format!("cannot start {}: {error}", program.display())),
    };
    report::note(format_args!("\n{}", serde_json::to_string(&cost).expect("it has no map")));
}
