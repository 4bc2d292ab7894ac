//! Machine code, compared with the matcher.

#[path = "../../../runtime/regexp/tests/regexp/random.rs"]
mod random;

use std::sync::atomic::{AtomicU8, Ordering};

use cranelift_codegen::Context;
use gbc_regexp::{Input, MatchError, Regex, Scratch, Stop, Width};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use random::{ATOMS, FLAGS, PIECES, QUANTIFIERS, pattern, pattern_with_reference, text};

use crate::records::{Record, encode};

fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

/// The pattern as the matcher runs it, and as an executable has it: read from its stored form, with machine code.
fn both_forms(pattern: &str, flags: &str) -> [Regex; 2] {
    let plain = Regex::new(&utf16(pattern), flags.parse().unwrap()).unwrap();
    let stored: Regex = Record(&encode(&plain, Vec::new())).read();
    for width in [Width::Latin1, Width::Utf16] {
        let (code, _) = super::compile_and_load(stored.program(), width, &mut Context::new()).unwrap();
        stored.set_machine_code(width, code);
    }
    [plain, stored]
}

fn compare(
    pattern: &str,
    flags: &str,
    texts: impl IntoIterator<Item = Vec<u16>>,
) -> Result<(), TestCaseError> {
    let (forms, mut scratch) = (both_forms(pattern, flags), Scratch::default());
    for units in texts {
        let bytes: Vec<u8> = units.iter().filter_map(|&unit| u8::try_from(unit).ok()).collect();
        for (input, length) in [(Input::Utf16(&units), units.len()), (Input::Latin1(&bytes), bytes.len())] {
            for (start, sticky) in (0..=length.min(2)).flat_map(|start| [(start, false), (start, true)]) {
                let [expected, found] = forms.each_ref().map(|regex| {
                    let matched = regex.find(input, start, sticky, &mut scratch, Stop::never()).unwrap();
                    (matched.then(|| scratch.captures().to_vec()), scratch.take_steps())
                });
                prop_assert_eq!(found, (expected.0, 0), "{:?} from {}, sticky: {}", input, start, sticky);
            }
        }
    }
    Ok(())
}

fn texts() -> impl Strategy<Value = Vec<Vec<u16>>> {
    let with_lone_surrogates = vec(select(&[0xD83D, 0xDE00, 0x61, 0x62, 0x2028, 0x17F][..]), 0..6);
    vec(prop_oneof![5 => text().prop_map(|text| utf16(&text)), 1 => with_lone_surrogates], 24)
}

proptest! {
    #![proptest_config(Config {
        cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn short_texts(pattern in pattern(), flags in select(FLAGS), texts in texts()) {
        compare(&pattern, flags, texts)?;
    }

    #[test]
    fn back_references(pattern in pattern_with_reference(), flags in select(FLAGS), texts in texts()) {
        compare(&pattern, flags, texts)?;
    }

    #[test]
    fn nested_loops(body in pattern(), quantifier in select(QUANTIFIERS), follow in select(ATOMS), texts in texts()) {
        let short = texts.into_iter().map(|text| text.into_iter().take(5).collect());
        compare(&format!("({body}){quantifier}{follow}"), "", short)?;
    }

    /// Long runs reach the vectorised scans.
    #[test]
    fn long_texts(
        terms in vec((select(ATOMS), select(&["", "*", "+?", "{3,40}"][..])), 1..4),
        flags in select(FLAGS),
        texts in vec(vec((select(PIECES), 1..24usize), 1..4), 6),
    ) {
        let pattern: String = terms.into_iter().flat_map(|(atom, quantifier)| [atom, quantifier]).collect();
        let text = |runs: Vec<(&str, usize)>| {
            runs.into_iter().flat_map(|(piece, count)| utf16(piece).repeat(count)).collect()
        };
        compare(&pattern, flags, texts.into_iter().map(text))?;
    }
}

#[test]
fn code_is_built_for_aarch64() {
    let target = crate::backend::Target::named("aarch64-unknown-linux-gnu").unwrap();
    target.preserving_stub().unwrap();
    for pattern in [r"(a|bc)+[^x]*\b\1", r"(?<=\d{2,5}?)\p{L}+.*$"] {
        let regex = Regex::new(&utf16(pattern), "iu".parse().unwrap()).unwrap();
        for width in [Width::Latin1, Width::Utf16] {
            assert!(
                !super::machine_code(&target, regex.program(), width, &mut Context::new())
                    .unwrap()
                    .0
                    .is_empty()
            );
        }
    }
}

#[test]
fn large_classes_agree_on_every_character() {
    let everything = utf16(&('\0'..='\u{1FFFF}').collect::<String>());
    for (pattern, flags) in [(r"\p{Lu}+", "u"), (r"\P{L}+", "u"), (r"\S+", ""), (r"\b[^\sé-ϡ]+", "iu")] {
        let [expected, found] = both_forms(pattern, flags).map(|regex| {
            let (mut scratch, mut runs, mut start) = (Scratch::default(), Vec::new(), 0);
            while regex.find(Input::Utf16(&everything), start, false, &mut scratch, Stop::never()).unwrap() {
                runs.push(scratch.capture(0));
                start = scratch.captures()[1] as usize;
            }
            runs
        });
        assert!(!expected.is_empty() && found == expected, "{pattern}");
    }
}

fn search(pattern: &str, text: &str, stop: Stop) -> Result<bool, MatchError> {
    both_forms(pattern, "")[1].find(Input::Latin1(text.as_bytes()), 0, false, &mut Scratch::default(), stop)
}

#[test]
fn a_running_search_is_interrupted() {
    let signal = AtomicU8::new(0b01);
    assert_eq!(search("(a|aa)+b", "aaaaaaac", Stop { signal: &signal, mask: 0b10 }), Ok(false));
    // Each would take far longer than any test may.
    let text = "a".repeat(20_000_000);
    for pattern in ["^(a+)+b", "^.*a[^x]*b", "^(?:(?=[^x]*$)a)*$", "^.*?a[^x]*b", r"^(.*)(.*)\1\2b"] {
        signal.store(0, Ordering::Relaxed);
        std::thread::scope(|scope| {
            let searcher = scope.spawn(|| search(pattern, &text, Stop { signal: &signal, mask: 0b10 }));
            std::thread::sleep(std::time::Duration::from_millis(30));
            signal.store(0b10, Ordering::Relaxed);
            assert_eq!(searcher.join().unwrap(), Err(MatchError::Interrupted), "{pattern}");
        });
    }
}

#[test]
fn the_backtrack_stack_is_deep_but_bounded() {
    assert_eq!(search("^(a|b)*$", &"ab".repeat(500_000), Stop::never()), Ok(true));
    assert_eq!(search("(?:a?){4000000000}", "", Stop::never()), Err(MatchError::BacktrackLimit));
}
