//! A progress bar that only a long job on a terminal shows.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const DELAY: Duration = Duration::from_millis(250);

/// It is cleared when it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(activity: &'static str, length: usize) -> Self {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(length as u64), ProgressDrawTarget::hidden())
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self(bar.with_prefix(activity).with_finish(ProgressFinish::AndClear))
    }

    pub fn lengthen(&self, steps: usize) {
        self.0.inc_length(steps as u64);
    }

    pub fn advance(&self) {
        if self.0.is_hidden() && self.0.elapsed() >= DELAY {
            // This target stays hidden unless standard error is a terminal.
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.inc(1);
    }
}

impl gbc_optimizer::Progress for Progress {
    fn expect(&self, functions: usize) {
        self.lengthen(functions);
    }

    fn advance(&self) {
        self.advance();
    }
}
