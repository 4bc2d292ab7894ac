//! The memory of a whole process, which holds more than the engine counts.

use std::thread;
use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};

/// For the stacks and the compilers, which need as much under a small limit as under a large one.
const ALLOWANCE: u64 = 256 << 20;
const INTERVAL: Duration = Duration::from_millis(10);

pub fn peak_bytes(who: UsageWho) -> u64 {
    let peak = getrusage(who).map_or(0, |usage| usage.max_rss() as u64);
    peak << if cfg!(target_vendor = "apple") { 0 } else { 10 }
}

/// Calls `end` if this process grows far past what a heap of `limit` bytes can need.
pub fn watch(limit: usize, end: fn()) {
    // The peak starts at that of the parent.
    let most = (limit as u64).saturating_mul(3).saturating_add(ALLOWANCE + peak_bytes(UsageWho::RUSAGE_SELF));
    thread::spawn(move || {
        while peak_bytes(UsageWho::RUSAGE_SELF) <= most {
            thread::sleep(INTERVAL);
        }
        end();
    });
}
