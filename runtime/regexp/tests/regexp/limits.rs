//! Large patterns, long texts and searches that must be stopped.

use gbc_regexp::{
    Input, MAX_GROUPS, MAX_NESTING, MAX_PATTERN_LENGTH, MatchError, Scratch, Stop, SyntaxError,
};

use crate::compile;

/// Searches with an interrupt pending, so that only a search of little work can finish.
fn search_briefly(pattern: &str, text: &str) -> Result<bool, MatchError> {
    compile(pattern, "").unwrap().find(
        Input::Latin1(text.as_bytes()),
        0,
        false,
        &mut Scratch::default(),
        Stop { signal: &1.into(), mask: 1 },
    )
}

#[test]
fn nesting_is_bounded() {
    for (open, close, flags) in [("(b|", ")*", ""), ("(?<=", ")", ""), ("[", "]", "v")] {
        let nested = |depth| compile(&format!("{}a{}", open.repeat(depth), close.repeat(depth)), flags).err();
        assert_eq!(nested(MAX_NESTING), None);
        assert_eq!(nested(MAX_NESTING + 1), Some(SyntaxError::TooDeep));
    }
}

#[test]
fn size_is_bounded() {
    assert_eq!(compile(&"()".repeat(MAX_GROUPS), "").unwrap().capture_count(), MAX_GROUPS + 1);
    assert_eq!(compile(&"()".repeat(MAX_GROUPS + 1), "").err(), Some(SyntaxError::TooManyGroups));
    assert_eq!(compile(&"a".repeat(MAX_PATTERN_LENGTH + 1), "").err(), Some(SyntaxError::TooLarge));
    assert_eq!(compile(&r"\p{RGI_Emoji}".repeat(1000), "v").err(), Some(SyntaxError::TooLarge));
}

#[test]
fn runaway_searches_are_interrupted() {
    let text = "a".repeat(2000);
    for pattern in ["(a+)+b", "(?:a|aa)*?b", "^(?:(?=.*$)a)*$", "a.*?b", r"^(.*)(.*)\1\2b"] {
        assert_eq!(search_briefly(pattern, &text), Err(MatchError::Interrupted), "{pattern}");
    }
}

#[test]
fn a_leading_loop_is_not_rescanned() {
    assert_eq!(search_briefly(r"\s+$", &format!("{}x", " ".repeat(10_000))), Ok(false));
    assert_eq!(search_briefly(".*x", &"a".repeat(10_000)), Ok(false));
}

#[test]
fn the_backtrack_stack_is_deep_but_bounded() {
    assert_eq!(search_briefly("^(a|b)*$", &"ab".repeat(500_000)), Ok(true));
    assert_eq!(search_briefly("(?:a?){4000000000}", ""), Err(MatchError::BacktrackLimit));
}
