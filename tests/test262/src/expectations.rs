//! The list of tests that are known to fail.

use std::io;
use std::path::Path;

pub struct Expectations(Vec<String>);

impl Expectations {
    pub fn read(path: &Path) -> io::Result<Self> {
        let invalid = |problem| io::Error::other(format!("{}: {problem}", path.display()));
        Self::parse(&std::fs::read_to_string(path).map_err(|error| invalid(error.to_string()))?)
            .map_err(invalid)
    }

    fn parse(text: &str) -> Result<Self, String> {
        let entries = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let pattern = |line: &str| match line.split_once(": ") {
            Some((pattern, _)) => Ok(pattern.to_owned()),
            None => Err(format!("`{line}` gives no reason")),
        };
        entries.map(pattern).collect::<Result<_, _>>().map(Self)
    }

    pub fn covers(&self, test: &str) -> bool {
        self.0.iter().any(|pattern| matches(pattern, test))
    }
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    let Some(rest) = text.strip_prefix(head) else { return false };
    (0..=rest.len()).filter_map(|start| rest.get(start..)).any(|rest| matches(tail, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_whole_paths() {
        let list = Expectations::parse("# note\na/b.js: why\nc/*-d/*: why\n").unwrap();
        assert!(list.covers("a/b.js") && list.covers("c/x/y-d/e.js"));
        assert!(!list.covers("a/b.jsx") && !list.covers("c/d/e.js"));
    }

    #[test]
    fn an_entry_needs_a_reason() {
        assert!(Expectations::parse("a/b.js:\n").is_err());
    }
}
