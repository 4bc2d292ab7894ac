//! Long runs of the fuzzers. The inputs run in a child process, so that a crash is one more finding.

mod shrink;

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use clap::{Args, Parser, ValueEnum};
use gbc_fuzz::{Case, Coverage, Dice, Finding, Fuzzer};

/// More than the time limits of one input add up to.
const HANG: Duration = Duration::from_secs(150);

#[derive(Parser)]
#[command(about = "Looks for faults in gbc-jit")]
enum Arguments {
    /// Tries one seed after another, and keeps each input that has a finding
    Run {
        fuzzer: Fuzzer,
        #[arg(long, default_value_t = 0)]
        seed: u64,
        #[arg(long, default_value_t = 60)]
        seconds: u64,
        #[arg(long, default_value = "target/findings")]
        output: PathBuf,
        #[command(flatten)]
        peers: Peers,
    },
    /// Prints the input of one seed
    Show { fuzzer: Fuzzer, seed: u64 },
    /// Runs one input that has been kept
    Check {
        file: PathBuf,
        #[command(flatten)]
        peers: Peers,
    },
    /// Prints the smallest program that it can find with the same finding
    Shrink {
        file: PathBuf,
        #[command(flatten)]
        peers: Peers,
    },
    /// The child of `run`. It prints a line for each input, and ends at a finding
    #[command(hide = true)]
    Work {
        fuzzer: Fuzzer,
        seed: u64,
        #[command(flatten)]
        peers: Peers,
    },
}

/// The comparisons that need other processes, and are slower.
#[derive(Args)]
struct Peers {
    /// This gbc-jit command makes trained and generic executables of each program, or is compared with --node
    #[arg(long, value_name = "FILE")]
    engine: Option<PathBuf>,
    /// Compare with this Node command instead of with executables
    #[arg(long, value_name = "FILE", requires = "engine")]
    node: Option<PathBuf>,
}

fn printed(command: &mut Command) -> io::Result<String> {
    let output = command.stderr(Stdio::null()).output()?;
    Ok(format!("{}{}", String::from_utf8_lossy(&output.stdout), output.status))
}

impl Peers {
    /// This program again, with the same peers.
    fn command(&self, subcommand: &str) -> io::Result<Command> {
        let mut command = Command::new(env::current_exe()?);
        command.arg(subcommand);
        for (option, path) in [("--engine", &self.engine), ("--node", &self.node)] {
            command.args(path.iter().flat_map(|path| [Path::new(option), path]));
        }
        Ok(command)
    }

    fn compare(&self, source: &str) -> io::Result<Result<(), Finding>> {
        let Some(engine) = &self.engine else { return Ok(Ok(())) };
        let folder = tempfile::tempdir()?;
        let (file, executable) = (folder.path().join("fuzz.js"), folder.path().join("fuzz"));
        fs::write(&file, source)?;
        let mut interpreter = Command::new(engine);
        interpreter.args(["run", "--tier=interp"]);
        if let Some(node) = &self.node {
            // Node runs a file that is not a module as CommonJS.
            interpreter.args(
                source
                    .contains("export {")
                    .then_some("--source-type=module")
                    .or(Some("--source-type=commonjs")),
            );
            let (ours, theirs) = (printed(interpreter.arg(&file))?, printed(Command::new(node).arg(&file))?);
            return Ok(Finding::unless_equal("Node", &ours, &theirs));
        }
        let expected = printed(interpreter.arg(&file))?;
        for (name, training) in
            [("the trained executable", Some("--train-entry")), ("the generic executable", None)]
        {
            let mut compile = Command::new(engine);
            compile.args(["compile", "--tier=jit", "--keep-source"]).args(training).arg(&file);
            // A program that throws cannot be trained.
            if compile.arg("--output").arg(&executable).output()?.status.code() != Some(1)
                && let Err(finding) =
                    Finding::unless_equal(name, &expected, &printed(&mut Command::new(&executable))?)
            {
                return Ok(Err(finding));
            }
        }
        Ok(Ok(()))
    }

    /// Ends the process at a finding, which a hang is too.
    fn check(&self, case: &Case) -> io::Result<Coverage> {
        let report = |Finding(finding)| -> ! {
            eprintln!("{finding}");
            std::process::exit(1)
        };
        let (_running, ended) = mpsc::channel::<()>();
        thread::spawn(move || {
            if ended.recv_timeout(HANG) == Err(RecvTimeoutError::Timeout) {
                report(Finding("it hangs".into()));
            }
        });
        let coverage = case.check().unwrap_or_else(|finding| report(finding));
        if let (Case::Program(source), Coverage::Complete) = (case, coverage) {
            self.compare(source)?.unwrap_or_else(|finding| report(finding));
        }
        Ok(coverage)
    }

    /// How checking a program ends, without what differs from one input to the next.
    fn symptom(&self, source: &str) -> io::Result<(Option<i32>, String)> {
        let file = tempfile::Builder::new().suffix(".js").tempfile()?;
        fs::write(&file, source)?;
        let output = self.command("check")?.arg(file.path()).output()?;
        let report = String::from_utf8_lossy(&output.stderr).replace(|it: char| it.is_ascii_digit(), "");
        Ok((output.status.code(), report.trim().lines().next().unwrap_or_default().into()))
    }
}

fn run(fuzzer: Fuzzer, mut seed: u64, duration: Duration, output: &Path, peers: &Peers) -> io::Result<bool> {
    let name = fuzzer.to_possible_value().expect("none is skipped");
    let (name, start, mut tally) = (name.get_name(), Instant::now(), BTreeMap::<String, u64>::new());
    while start.elapsed() < duration {
        let mut child =
            peers.command("work")?.args([name, &seed.to_string()]).stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        let has_ended = loop {
            let Some(coverage) = lines.next() else { break true };
            *tally.entry(coverage?).or_default() += 1;
            seed += 1;
            if start.elapsed() >= duration {
                child.kill()?;
                break false;
            }
        };
        let status = child.wait()?;
        if has_ended {
            let case = fuzzer.generate(&mut Dice::seeded(seed));
            let (extension, content) = case.to_file();
            let file = output.join(format!("{name}-{seed}.{extension}"));
            fs::create_dir_all(output).and_then(|()| fs::write(&file, content))?;
            eprintln!("{}: {status}\n", file.display());
            *tally.entry("Findings".into()).or_default() += 1;
            seed += 1;
        }
    }
    println!("{name}: {tally:?}; the next seed is {seed}");
    Ok(!tally.contains_key("Findings"))
}

fn main() -> io::Result<ExitCode> {
    match Arguments::parse() {
        Arguments::Run { fuzzer, seed, seconds, output, peers } => {
            if !run(fuzzer, seed, Duration::from_secs(seconds), &output, &peers)? {
                return Ok(ExitCode::FAILURE);
            }
        }
        Arguments::Show { fuzzer, seed } => {
            io::stdout().write_all(fuzzer.generate(&mut Dice::seeded(seed)).to_file().1)?
        }
        Arguments::Check { file, peers } => println!("{:?}", peers.check(&Case::read(&file)?)?),
        Arguments::Shrink { file, peers } => {
            let source = fs::read_to_string(file)?;
            let symptom = peers.symptom(&source)?;
            if symptom.0 == Some(0) {
                return Err(io::Error::other("the program has no finding"));
            }
            print!(
                "{}",
                shrink::shrink(source, |smaller| peers.symptom(smaller).is_ok_and(|it| it == symptom))
            );
        }
        Arguments::Work { fuzzer, seed, peers } => {
            for seed in seed.. {
                println!("{:?}", peers.check(&fuzzer.generate(&mut Dice::seeded(seed)))?);
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}
