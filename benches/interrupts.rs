//! How long an embedder waits for a script to stop after an interrupt. An argument selects the cases that contain it.

use std::thread;
use std::time::{Duration, Instant};

use gbc_jit::{Engine, Error, Permissions};

/// A paragraph is a line that makes values of about 100 MB at most, and then the work that is repeated on them.
const CASES: &str = include_str!("programs/runaways.txt");

/// The interrupts come this many milliseconds after the start, so that they meet each phase of the work.
const DELAYS: [u64; 4] = [3, 20, 70, 250];

fn wait_for_stop(engine: &Engine, work: &str, delay: Duration) -> Duration {
    let handle = engine.interrupt_handle();
    let request = thread::spawn(move || {
        thread::sleep(delay);
        let requested = Instant::now();
        handle.interrupt();
        requested
    });
    let result = engine.eval(&format!("for (;;) {{ {work} }}"));
    let stopped = Instant::now();
    assert!(matches!(result, Err(Error::Interrupted)), "{work}: {result:?}");
    stopped - request.join().unwrap()
}

fn main() -> Result<(), Error> {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    for (set_up, works) in CASES.split("\n\n").filter_map(|paragraph| paragraph.split_once('\n')) {
        let works: Vec<_> = works.lines().filter(|work| work.contains(&filter)).collect();
        if works.is_empty() {
            continue;
        }
        let engine = Engine::builder().server_runtime(Permissions::default()).build()?;
        engine.eval(&format!("{set_up}; undefined"))?;
        for work in works {
            let waits = DELAYS.map(|delay| wait_for_stop(&engine, work, Duration::from_millis(delay)));
            println!("{:5} ms  {work}", waits.iter().max().unwrap().as_millis());
        }
    }
    Ok(())
}
