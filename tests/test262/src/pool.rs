//! Worker processes. Each reads the name of a test on a line, and answers with a line.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::Options;
use crate::case::{Outcome, Runner};

const LONGEST_MESSAGE: usize = 300;
const PANICKED: &str = "panicked";

fn answer(kind: &str, message: &str) -> io::Result<()> {
    let one_line = message.chars().take(LONGEST_MESSAGE).map(|c| if c.is_control() { ' ' } else { c });
    writeln!(io::stdout(), "{kind} {}", one_line.collect::<String>())
}

/// The main loop of a worker.
pub fn serve(options: &Options) -> io::Result<()> {
    // Nothing can be trusted after a panic, which may also be unable to unwind.
    std::panic::set_hook(Box::new(|panic| {
        let _ = answer(PANICKED, &panic.to_string());
        std::process::exit(1);
    }));
    let mut runner = Runner::new(options)?;
    io::stdin().lines().try_for_each(|test| match runner.run(&test?) {
        Outcome::Passed => answer("passed", ""),
        Outcome::LeftOut => answer("left-out", ""),
        Outcome::Failed(problem) => answer("failed", &problem),
        Outcome::Broke(problem) => answer("broke", &problem),
    })
}

struct Worker {
    child: Child,
    answers: Receiver<String>,
}

impl Worker {
    fn start() -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .arg("--worker")
            .args(std::env::args_os().skip(1))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.spawn()?;
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Ok(Self { child, answers })
    }

    /// An error means that the worker is lost.
    fn run(&mut self, test: &str, patience: Duration) -> Result<Outcome, String> {
        let input = self.child.stdin.as_mut().expect("it is piped");
        input
            .write_all(format!("{test}\n").as_bytes())
            .map_err(|error| format!("the worker is gone: {error}"))?;
        let line = self.answers.recv_timeout(patience).map_err(|error| match error {
            RecvTimeoutError::Timeout => "it hung, and could not be interrupted".into(),
            RecvTimeoutError::Disconnected => {
                format!(
                    "it crashed: {}",
                    self.child.wait().map_or_else(|it| it.to_string(), |it| it.to_string())
                )
            }
        })?;
        match line.split_once(' ').unwrap_or_default() {
            ("passed", _) => Ok(Outcome::Passed),
            ("left-out", _) => Ok(Outcome::LeftOut),
            ("failed", problem) => Ok(Outcome::Failed(problem.into())),
            ("broke", problem) => Ok(Outcome::Broke(problem.into())),
            (PANICKED, problem) => Err(problem.into()),
            _ => Err(format!("the worker said: {line}")),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The outcomes, in the order of the tests.
pub fn run(options: &Options, tests: &[String]) -> io::Result<Vec<Outcome>> {
    let jobs = options.jobs.map_or_else(thread::available_parallelism, Ok)?.get();
    // Two modes, and time to spare for what the engine's own limit does not cover.
    let patience = Duration::from_secs(options.timeout.into()) * 2 + Duration::from_secs(2);
    let next = AtomicUsize::new(0);
    let work = || {
        let (mut worker, mut outcomes) = (Worker::start()?, Vec::new());
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(test) = tests.get(index) else { return io::Result::Ok(outcomes) };
            let outcome = worker.run(test, patience);
            if outcome.is_err() {
                worker = Worker::start()?;
            }
            outcomes.push((index, outcome.unwrap_or_else(Outcome::Broke)));
        }
    };
    let parts = thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs.min(tests.len())).map(|_| scope.spawn(work)).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("it does not panic"))
            .collect::<io::Result<Vec<_>>>()
    })?;
    let mut outcomes: Vec<_> = parts.into_iter().flatten().collect();
    outcomes.sort_by_key(|&(index, _)| index);
    Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
}
