//! Lets a compiler stand between an engine and its patterns.

use std::fmt::Display;
use std::sync::Arc;

use crate::{Flags, Regex, SyntaxError, Width};

type Compiled = Result<Arc<Regex>, SyntaxError>;

pub struct Hooks<Engine> {
    /// Has the result of [`Regex::check`].
    pub check: fn(&Engine, &[u16], Flags) -> Result<(), SyntaxError>,
    /// Has the result of [`Regex::new`].
    pub compile: fn(&Engine, &[u16], Flags) -> Compiled,
    /// Hears how much the matcher has done for a pattern, and gives the number of steps at which to be told again.
    pub report: fn(&Engine, Usage) -> u64,
}

pub struct Usage<'a> {
    pub regex: &'a Arc<Regex>,
    pub name: &'a dyn Display,
    pub width: Width,
    /// The sum of [`Scratch::take_steps`](crate::Scratch::take_steps) for text of this width.
    pub steps: u64,
}

impl<Engine> Hooks<Engine> {
    pub const WITHOUT_COMPILER: Self = Self {
        check: |_, pattern, flags| Regex::check(pattern, flags),
        compile: |_, pattern, flags| Regex::new(pattern, flags).map(Arc::new),
        report: |_, _| u64::MAX,
    };
}
