//! Tests of the public API.

mod differential;
mod limits;
mod random;
mod semantics;

use std::ops::Range;

use gbc_regexp::{Input, Regex, Scratch, Stop, SyntaxError};

type Captures = Vec<Option<Range<usize>>>;

fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn compile(pattern: &str, flags: &str) -> Result<Regex, SyntaxError> {
    let (pattern, flags) = (utf16(pattern), flags.parse()?);
    let compiled = Regex::new(&pattern, flags);
    if !matches!(compiled, Err(SyntaxError::TooLarge)) {
        assert_eq!(Regex::check(&pattern, flags).as_ref().err(), compiled.as_ref().err());
    }
    compiled
}

/// Searches `text` as UTF-16, and checks that Latin-1 gives the same answer if the text fits.
fn search(regex: &Regex, text: &[u16], start: usize, sticky: bool) -> Option<Captures> {
    let mut scratch = Scratch::default();
    let mut run = |input| {
        let found = regex.find(input, start, sticky, &mut scratch, Stop::never()).unwrap();
        found.then(|| (0..regex.capture_count()).map(|index| scratch.capture(index)).collect::<Captures>())
    };
    let narrow: Option<Vec<u8>> = text.iter().map(|&unit| u8::try_from(unit).ok()).collect();
    let captures = run(Input::Utf16(text));
    if let Some(narrow) = &narrow {
        assert_eq!(run(Input::Latin1(narrow)), captures, "the two widths disagree");
    }
    captures
}
