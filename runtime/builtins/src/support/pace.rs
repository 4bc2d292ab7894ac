//! Lets an interrupt end a single pass over a huge value. A short pass neither polls nor leaves the thread.

use std::borrow::Cow;
use std::ops::Range;

use gbc_core::*;

/// So many items are worked on between polls. It splits no group of base64 and no block of a cipher.
pub const PIECE: usize = 3 << 16;

/// So many items take a vectorised conversion a few milliseconds.
pub const BULK: usize = 1 << 23;

/// The first answer that `search` has for a piece of `range`. An empty range is one piece.
#[inline(always)]
pub fn find_in_pieces<T>(
    vm: &Vm,
    range: Range<usize>,
    is_forward: bool,
    mut search: impl FnMut(Range<usize>) -> Option<T>,
) -> Completion<Option<T>> {
    if range.len() <= PIECE { Ok(search(range)) } else { find_in_many(vm, range, is_forward, search) }
}

#[inline(never)]
fn find_in_many<T>(
    vm: &Vm,
    range: Range<usize>,
    is_forward: bool,
    mut search: impl FnMut(Range<usize>) -> Option<T>,
) -> Completion<Option<T>> {
    let mut starts = range.clone().step_by(PIECE);
    while let Some(start) = if is_forward { starts.next() } else { starts.next_back() } {
        vm.poll()?;
        if let Some(found) = search(start..range.end.min(start + PIECE)) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// Where a needle of `length` items is in `range`. `search` gets windows that overlap, and gives an offset in one.
#[inline(always)]
pub fn find_needle(
    vm: &Vm,
    range: Range<usize>,
    length: usize,
    is_forward: bool,
    search: impl Fn(Range<usize>) -> Option<usize>,
) -> Completion<Option<usize>> {
    // A window grows with the needle, so that the overlaps keep the search linear.
    let scale = 4 + length / PIECE;
    let offset = |step: usize| range.start + step * scale;
    let window = |piece: Range<usize>| offset(piece.start)..range.end.min(offset(piece.end) + length);
    let search = |window: Range<usize>| Some(window.start + search(window)?);
    if range.len() <= 4 * PIECE {
        return Ok(search(range.clone()));
    }
    find_in_many(vm, 0..range.len().div_ceil(scale), is_forward, |piece| search(window(piece)))
}

#[inline(always)]
pub fn in_pieces(vm: &Vm, range: Range<usize>, mut work: impl FnMut(Range<usize>)) -> Completion<()> {
    let visit = |piece| {
        work(piece);
        None::<()>
    };
    find_in_pieces(vm, range, true, visit).map(drop)
}

/// Copies `range` of `source`, which may overlap the destination, to `offset`.
#[inline]
pub fn copy_bytes(
    vm: &Vm,
    target: Bytes,
    offset: usize,
    source: Bytes,
    range: Range<usize>,
) -> Completion<()> {
    let start = range.start;
    let copy = |piece: Range<usize>| {
        target.copy_from(offset + (piece.start - start), source, piece);
        None::<()>
    };
    find_in_pieces(vm, range, offset <= start, copy).map(drop)
}

/// Repeats the first `filled` items up to `length`. `copy(count, to)` copies so many from the start.
#[inline]
pub fn repeat_start(
    vm: &Vm,
    mut filled: usize,
    length: usize,
    mut copy: impl FnMut(usize, usize),
) -> Completion<()> {
    let mut block = filled;
    while filled < length {
        copy(block.min(length - filled), filled);
        filled += block;
        if block < PIECE {
            block = filled;
        }
        if filled > PIECE {
            vm.poll()?;
        }
    }
    Ok(())
}

/// A string whose length a script chooses, and whose filling may be interrupted.
#[inline]
pub fn build_string<U: Unit>(
    vm: &Vm,
    length: usize,
    fill: impl FnOnce(&mut [U]) -> Completion<()>,
) -> Completion<JsString> {
    vm.check_string_length(length)?;
    let mut filled = Ok(());
    let string = JsString::build(vm, length, |out| filled = fill(out));
    filled.map(|()| string)
}

/// The Latin-1 text for `count` bytes. `length_of` says how long the text for so many bytes is.
#[inline]
pub fn narrow_text(
    vm: &Vm,
    count: usize,
    length_of: impl Fn(usize) -> usize,
    write: impl Fn(Range<usize>, &mut [u8]),
) -> Completion<JsString> {
    build_string(vm, length_of(count), |out| {
        in_pieces(vm, 0..count, |piece| {
            write(piece.clone(), &mut out[length_of(piece.start)..length_of(piece.end)])
        })
    })
}

/// A copy that another thread may have.
pub fn copy_text(vm: &Vm, text: Chars) -> Completion<StringBuilder> {
    let mut copy = StringBuilder::with_capacity(text.len());
    in_pieces(vm, 0..text.len(), |piece| copy.push_chars(text.slice(piece))).map(|()| copy)
}

/// Runs work that cannot poll: on another thread, if `text` is longer than `limit`.
#[inline]
pub fn on_text<T: Send + 'static>(
    vm: &Vm,
    text: Chars,
    limit: usize,
    work: impl FnOnce(Chars) -> T + Send + 'static,
) -> Completion<T> {
    if text.len() <= limit {
        return Ok(work(text));
    }
    let copy = copy_text(vm, text)?;
    vm.interruptibly(move || work(copy.chars()))
}

/// Lone surrogates become U+FFFD.
#[inline]
pub fn to_utf8<'a>(vm: &Vm, text: Chars<'a>) -> Completion<Cow<'a, [u8]>> {
    if text.len() <= BULK || text.as_ascii().is_some() {
        return Ok(text.to_utf8());
    }
    on_text(vm, text, BULK, |text| text.to_utf8().into_owned().into())
}
