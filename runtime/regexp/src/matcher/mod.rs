//! Runs a program. This file chooses where to make attempts, and `machine` or `compiled` makes them.

mod compiled;
mod machine;
mod scratch;
mod text;

pub use machine::back_reference;
pub use scratch::Scratch;
use text::Unit;

use crate::program::{Anchor, Guard, Program, UNBOUNDED, UNSET};
use crate::{MatchError, Regex, Stop};

// The two widths are instantiated here, so that no other crate compiles the matcher again.

pub fn find_latin1(
    regex: &Regex,
    text: &[u8],
    start: usize,
    sticky: bool,
    scratch: &mut Scratch,
    stop: Stop,
) -> Result<bool, MatchError> {
    find(regex, text, start, sticky, scratch, stop)
}

pub fn find_utf16(
    regex: &Regex,
    text: &[u16],
    start: usize,
    sticky: bool,
    scratch: &mut Scratch,
    stop: Stop,
) -> Result<bool, MatchError> {
    find(regex, text, start, sticky, scratch, stop)
}

/// Most failing searches end here, before the machine is set up.
#[inline(always)]
fn find<U: Unit>(
    regex: &Regex,
    text: &[U],
    start: usize,
    sticky: bool,
    scratch: &mut Scratch,
    stop: Stop,
) -> Result<bool, MatchError> {
    if text.len() >= UNSET as usize {
        return Err(MatchError::InputTooLong);
    }
    let (program, search) = (&regex.program, &regex.program.search);
    let only_here = sticky || search.anchor == Anchor::TextStart;
    let start = if only_here {
        let start = align(program, text, start);
        Some(start).filter(|&start| {
            has_room(program, text, start) && search.first.admits(text::symbol_at(text, start))
        })
    } else {
        let earliest = text.len().saturating_sub(search.max_distance_from_end as usize);
        next_candidate(program, text, align(program, text, start.max(earliest)))
    };
    let Some(start) = start else { return Ok(false) };
    scratch.prepare(program);
    let outcome = match regex.machine_code[U::WIDTH as usize].get() {
        Some(code) => compiled::run((program, code), text, start, only_here, scratch, stop),
        None => machine::run(program, text, start, only_here, scratch, stop),
    };
    scratch.release_excess();
    outcome
}

/// Moves a position out of the middle of a character, leftwards.
#[inline(always)]
fn align<U: Unit>(program: &Program, text: &[U], position: usize) -> usize {
    position - usize::from(splits_character(program, text, position))
}

#[inline(always)]
fn splits_character<U: Unit>(program: &Program, text: &[U], position: usize) -> bool {
    U::WIDE && program.unicode && text::pair_around(text, position).is_some()
}

#[inline(always)]
fn has_room<U: Unit>(program: &Program, text: &[U], position: usize) -> bool {
    text.len().checked_sub(position).is_some_and(|room| room >= program.search.min_length as usize)
}

/// The first position, from `position` on, at which a match could begin.
#[inline(always)]
fn next_candidate<U: Unit>(program: &Program, text: &[U], mut position: usize) -> Option<usize> {
    let search = &program.search;
    while has_room(program, text, position) {
        if search.window.length > 1 || !search.first.admits(text::symbol_at(text, position)) {
            position = match U::find_candidate(&text[position..], search) {
                Some(offset) => position + offset,
                None if search.first.admits(Guard::END_SYMBOL) => text.len(),
                None => return None,
            };
        }
        let viable = match search.anchor {
            Anchor::LineStart => text::next_line_start(text, position)?,
            _ => position + usize::from(splits_character(program, text, position)),
        };
        if viable == position {
            return Some(position);
        }
        position = viable;
    }
    None
}

/// Where to make the next attempt after the one at `failed`.
#[inline(always)]
fn next_attempt<U: Unit>(program: &Program, text: &[U], failed: usize) -> Option<usize> {
    let last_hopeless = match program.search.skip_run {
        Some(class) => text::span(text, failed, &program.classes[class as usize], 0, UNBOUNDED).1,
        None => failed,
    };
    next_candidate(program, text, last_hopeless + 1)
}
