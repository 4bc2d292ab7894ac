//! Tests of the public API.

mod differential;
mod limits;
mod semantics;

use std::ops::Range;

use gbc_regexp::{Input, Regex, Scratch, SyntaxError};

type Captures = Vec<Option<Range<usize>>>;

fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn compile(pattern: &str, flags: &str) -> Result<Regex, SyntaxError> {
    Regex::new(&utf16(pattern), flags.parse()?)
}

/// Searches `text` as UTF-16, and checks that Latin-1 gives the same answer if the text fits.
fn search(regex: &Regex, text: &[u16], start: usize, sticky: bool) -> Option<Captures> {
    let mut scratch = Scratch::default();
    let mut run = |input| {
        let found = regex.find(input, start, sticky, &mut scratch, &|| false).unwrap();
        found.then(|| (0..regex.capture_count()).map(|index| scratch.capture(index)).collect::<Captures>())
    };
    let narrow: Option<Vec<u8>> = text.iter().map(|&unit| u8::try_from(unit).ok()).collect();
    let captures = run(Input::Utf16(text));
    if let Some(narrow) = &narrow {
        assert_eq!(run(Input::Latin1(narrow)), captures, "the two widths disagree");
    }
    captures
}
