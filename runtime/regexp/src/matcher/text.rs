//! Reading and scanning text of either width.

use crate::program::{Assertion, Class, Folding, Guard, Needles, Search};
use crate::{Input, Width, unicode};

/// Below this many bytes a plain loop beats setting up a vectorised search.
const VECTOR_THRESHOLD: usize = 16;

/// A code unit of Latin-1 or UTF-16 text.
pub trait Unit: Copy + Eq + Into<u32> + Into<u16> {
    const WIDTH: Width;
    const WIDE: bool = matches!(Self::WIDTH, Width::Utf16);

    fn input(text: &[Self]) -> Input<'_>;

    /// How many units at the start of `text` are members of `class`, which must not decode pairs.
    fn run_length(text: &[Self], class: &Class) -> usize;

    /// The first offset in `text` at which a match could begin with a code unit.
    fn find_candidate(text: &[Self], search: &Search) -> Option<usize>;

    #[inline(always)]
    fn code(self) -> u32 {
        self.into()
    }

    #[inline(always)]
    fn symbol(self) -> usize {
        (self.code() as usize).min(Guard::WIDE_SYMBOL)
    }
}

impl Unit for u8 {
    const WIDTH: Width = Width::Latin1;

    fn input(text: &[u8]) -> Input<'_> {
        Input::Latin1(text)
    }

    #[inline(always)]
    fn run_length(text: &[u8], class: &Class) -> usize {
        // Most runs are short, so the vectorised search starts only once a run has proved long.
        let head =
            if class.stops == Needles::Many { text } else { &text[..text.len().min(VECTOR_THRESHOLD / 2)] };
        let is_stop = |byte: u8| !class.latin1[usize::from(byte)];
        match head.iter().position(|&byte| is_stop(byte)) {
            Some(length) => length,
            None if head.len() == text.len() => text.len(),
            None => find_byte(text, class.stops, is_stop).unwrap_or(text.len()),
        }
    }

    #[inline(always)]
    fn find_candidate(text: &[u8], search: &Search) -> Option<usize> {
        match &search.prefix {
            Some(prefix) if text.len() >= 4 * VECTOR_THRESHOLD => prefix.0.find(text),
            _ if text.len() < VECTOR_THRESHOLD || search.needles == Needles::Many => scan(text, search),
            _ => find_byte(text, search.needles, |byte| search.first.admits(byte.into())),
        }
    }
}

/// Finds the first byte of a set that is given both as `needles` and as the test `wanted`.
#[inline(always)]
fn find_byte(text: &[u8], needles: Needles, wanted: impl Fn(u8) -> bool) -> Option<usize> {
    match needles {
        Needles::None => None,
        Needles::One(a) => memchr::memchr(a, text),
        Needles::Two(a, b) => memchr::memchr2(a, b, text),
        Needles::Three(a, b, c) => memchr::memchr3(a, b, c, text),
        Needles::Many => text.iter().position(|&byte| wanted(byte)),
    }
}

impl Unit for u16 {
    const WIDTH: Width = Width::Utf16;

    fn input(text: &[u16]) -> Input<'_> {
        Input::Utf16(text)
    }

    #[inline(always)]
    fn run_length(text: &[u16], class: &Class) -> usize {
        text.iter().position(|&unit| !class.contains(unit.into())).unwrap_or(text.len())
    }

    #[inline(always)]
    fn find_candidate(text: &[u16], search: &Search) -> Option<usize> {
        scan(text, search)
    }
}

/// Finds a candidate by looking up each unit.
#[inline(always)]
fn scan<U: Unit>(text: &[U], search: &Search) -> Option<usize> {
    let window = &search.window;
    // Shift-or: bit `n` of `misfits` says that the window does not fit where it began `n` units ago. The bits beyond
    // its length are a history of whole windows, so one test serves a whole chunk.
    let (mut misfits, last_bit) = (u32::MAX, window.length - 1);
    let mut first_fit = |units: &[U]| {
        let chunk = units.iter().fold(0, |bits, unit| bits << 1 | u32::from(window.refusals[unit.symbol()]));
        misfits = misfits << units.len() | chunk;
        let fits = !misfits & (((1 << units.len()) - 1) << last_bit);
        fits.checked_ilog2().map(|age| age as usize + 1)
    };
    let (chunks, rest) = text.as_chunks::<8>();
    for (index, chunk) in chunks.iter().enumerate() {
        if let Some(distance) = first_fit(chunk) {
            return Some((index + 1) * chunk.len() - distance);
        }
    }
    first_fit(rest).map(|distance| text.len() - distance)
}

/// The guard symbol for what comes next at `position`.
#[inline(always)]
pub fn symbol_at<U: Unit>(text: &[U], position: usize) -> usize {
    text.get(position).map_or(Guard::END_SYMBOL, |unit| unit.symbol())
}

/// The code point of the surrogate pair that has `position` in its middle.
#[inline(always)]
pub fn pair_around<U: Unit>(text: &[U], position: usize) -> Option<u32> {
    if !U::WIDE {
        return None;
    }
    unicode::decode_pair(text.get(position.wrapping_sub(1))?.code(), text.get(position)?.code())
}

/// The position after the member of `class` at `position`.
#[inline(always)]
pub fn step<U: Unit>(text: &[U], position: usize, class: &Class) -> Option<usize> {
    let unit = text.get(position)?;
    if U::WIDE
        && class.decodes_pairs
        && let Some(pair) = pair_around(text, position + 1)
    {
        return class.contains(pair).then_some(position + 2);
    }
    class.contains(unit.code()).then_some(position + 1)
}

/// The position before the member of `class` that ends at `position`.
#[inline(always)]
pub fn step_back<U: Unit>(text: &[U], position: usize, class: &Class) -> Option<usize> {
    let unit = text.get(position.wrapping_sub(1))?;
    if U::WIDE
        && class.decodes_pairs
        && let Some(pair) = pair_around(text, position - 1)
    {
        return class.contains(pair).then(|| position - 2);
    }
    class.contains(unit.code()).then(|| position - 1)
}

/// Consumes as many members as possible, up to `max`. Returns the positions after `min` and after all of
/// them; the first is the greater if there are too few.
#[inline(always)]
pub fn span<U: Unit>(text: &[U], position: usize, class: &Class, min: u32, max: u32) -> (usize, usize) {
    if U::WIDE && class.decodes_pairs {
        let (mut floor, mut end, mut count) = (if min == 0 { position } else { usize::MAX }, position, 0);
        while count < max
            && let Some(next) = step(text, end, class)
        {
            (end, count) = (next, count + 1);
            if count == min {
                floor = end;
            }
        }
        return (floor, end);
    }
    let rest = &text[position..];
    (
        position.saturating_add(min as usize),
        position + U::run_length(&rest[..rest.len().min(max as usize)], class),
    )
}

#[inline(always)]
fn is_line_terminator<U: Unit>(unit: &U) -> bool {
    matches!(unit.code(), 0x0A | 0x0D | 0x2028 | 0x2029)
}

/// The first start of a line at or after `position`.
#[inline]
pub fn next_line_start<U: Unit>(text: &[U], position: usize) -> Option<usize> {
    let Some(before) = position.checked_sub(1) else { return Some(0) };
    Some(position + text.get(before..)?.iter().position(is_line_terminator)?)
}

#[inline(always)]
pub fn holds<U: Unit>(assertion: Assertion, text: &[U], position: usize) -> bool {
    const IS_WORD: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0u8;
        while byte < 0x80 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    let (before, after) = (position.wrapping_sub(1), position);
    match assertion {
        Assertion::TextStart => position == 0,
        Assertion::TextEnd => position == text.len(),
        Assertion::LineStart => text.get(before).is_none_or(is_line_terminator),
        Assertion::LineEnd => text.get(after).is_none_or(is_line_terminator),
        Assertion::WordBoundary { negative, folded } => {
            let is_word = |unit: &U| match IS_WORD.get(unit.code() as usize) {
                Some(&word) => word,
                None => folded && matches!(unit.code(), 0x17F | 0x212A),
            };
            (text.get(before).is_some_and(is_word) != text.get(after).is_some_and(is_word)) != negative
        }
    }
}

/// Matches `captured` again at `position`, leftwards if `behind`, and returns the new position.
pub fn repeat_capture<U: Unit>(
    text: &[U],
    position: usize,
    captured: &[U],
    behind: bool,
    folding: Option<Folding>,
    unicode: bool,
) -> Option<usize> {
    let target = if behind { position.checked_sub(captured.len())? } else { position + captured.len() };
    let found = text.get(position.min(target)..position.max(target))?;
    let equal = match folding {
        None => found == captured,
        Some(folding) => unicode::characters(found, unicode)
            .zip(unicode::characters(captured, unicode))
            .all(|(a, b)| unicode::equal_ignoring_case(a, b, folding)),
    };
    (equal && !(unicode && pair_around(text, target).is_some())).then_some(target)
}
