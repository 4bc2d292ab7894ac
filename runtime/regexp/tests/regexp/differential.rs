//! Random patterns and texts, compared with regress.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::random::{ATOMS, FLAGS, PIECES, pattern, pattern_with_reference, text};
use crate::{Captures, compile, search, utf16};

fn compare(pattern: &str, flags: &str, text: &str, start: usize) -> Result<(), TestCaseError> {
    let unicode = flags.contains('u');
    let characters: Vec<u32> = match unicode {
        true => pattern.chars().map(u32::from).collect(),
        false => pattern.encode_utf16().map(u32::from).collect(),
    };
    let options = regress::Flags { no_opt: true, ..flags.into() };
    let oracle = regress::Regex::from_unicode(characters.into_iter(), options).unwrap();
    let (units, start) = (utf16(text), text.chars().take(start).map(char::len_utf16).sum());
    let found = if unicode {
        oracle.find_from_utf16(&units, start).next()
    } else {
        oracle.find_from_ucs2(&units, start).next()
    };
    let expected: Option<Captures> = found.as_ref().map(|found| found.groups().collect());
    let regex = compile(pattern, flags).unwrap();
    prop_assert_eq!(&search(&regex, &units, start, false), &expected);
    let here = expected.filter(|_| found.is_some_and(|found| found.start() == start));
    prop_assert_eq!(search(&regex, &units, start, true), here);
    Ok(())
}

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn short_texts(pattern in pattern(), flags in select(FLAGS), text in text(), start in 0..3usize) {
        compare(&pattern, flags, &text, start)?;
    }

    #[test]
    fn back_references(pattern in pattern_with_reference(), flags in select(FLAGS), text in text()) {
        compare(&pattern, flags, &text, 0)?;
    }

    /// Long runs reach the vectorised searches. The patterns are flat, so that backtracking stays cheap.
    #[test]
    fn long_texts(
        terms in vec((select(ATOMS), select(&["", "", "*", "+?"][..])), 1..4),
        flags in select(FLAGS),
        runs in vec((select(&PIECES[..12]), 1..30usize), 1..6),
    ) {
        let pattern: String = terms.into_iter().flat_map(|(atom, quantifier)| [atom, quantifier]).collect();
        let text: String = runs.into_iter().map(|(piece, count)| piece.repeat(count)).collect();
        compare(&pattern, flags, &text, 0)?;
    }

    /// Covers the nested loops that regress cannot be asked about.
    #[test]
    fn a_loop_equals_its_unrolling(
        body in pattern(),
        (looped, tail) in select(&[("{2}", ""), ("{1,2}", "?"), ("+", "*"), ("+?", "*?"), ("{2,}", "+")][..]),
        follow in select(ATOMS),
        text in text(),
    ) {
        let whole = |pattern: String| {
            search(&compile(&pattern, "").unwrap(), &utf16(&text), 0, false).map(|captures| captures[0].clone())
        };
        prop_assert_eq!(whole(format!("(?:{body}){looped}{follow}")), whole(format!("{body}(?:{body}){tail}{follow}")));
    }

    #[test]
    fn any_pattern_is_compiled_or_refused(
        pattern in vec(select(&br"()[]{}\\?<>=!^$|*+-&,:019akcqpu"[..]), 0..12),
        flags in select(&["", "u", "iv"][..]),
    ) {
        if let Ok(regex) = compile(str::from_utf8(&pattern).unwrap(), flags) {
            let text = utf16("a1k{<");
            let captures = search(&regex, &text, 0, false).unwrap_or_default();
            prop_assert!(captures.into_iter().flatten().all(|range| text.get(range).is_some()));
        }
    }
}
