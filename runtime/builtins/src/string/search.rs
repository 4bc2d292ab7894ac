//! Finding one string in another.

use gbc_core::members::*;
use gbc_core::*;
use memchr::memmem;
use smallvec::{SmallVec, smallvec};

use super::{clamped_position, this_string};
use crate::regexp::is_regexp;
use crate::support::pace::find_needle;

pub(super) const METHODS: &[Member] = &[
    method("endsWith", 1, ends_with),
    method("includes", 1, includes),
    method("indexOf", 1, index_of),
    method("lastIndexOf", 1, last_index_of),
    method("startsWith", 1, starts_with),
];

/// Up to this many units, a plain loop is quicker than setting up a vector search.
const SHORT: usize = 12;

/// `StringIndexOf`
#[inline]
pub(crate) fn find(vm: &Vm, text: Chars, needle: Chars, from: usize) -> Completion<Option<usize>> {
    match (text, needle) {
        (Chars::Latin1(_), Chars::Latin1(&[byte])) => Ok(find_character(text, byte, from)),
        _ if from > text.len() => Ok(None),
        _ => {
            find_needle(vm, from..text.len(), needle.len(), true, |part| find_first(text.slice(part), needle))
        }
    }
}

/// It is too quick to need polling.
#[inline]
pub(crate) fn find_character(text: Chars, character: u8, from: usize) -> Option<usize> {
    let found = match text {
        Chars::Latin1(text) => find_byte(text.get(from..)?, character),
        Chars::Utf16(text) => find_wide(text.get(from..)?, &[character.into()]),
    };
    found.map(|index| from + index)
}

fn find_first(text: Chars, needle: Chars) -> Option<usize> {
    match text {
        Chars::Latin1(text) => with_width(needle, |needle| find_narrow(text, needle)),
        Chars::Utf16(text) => with_width(needle, |needle| find_wide(text, needle)),
    }
}

/// Searches for `needle` in the width of the text, unless it cannot be written in that width.
#[inline]
fn with_width<U: Unit>(needle: Chars, search: impl FnOnce(&[U]) -> Option<usize>) -> Option<usize> {
    let mut converted: SmallVec<[U; 32]>;
    let units = match U::units(needle) {
        Some(units) => units,
        None if needle.fits_latin1() => {
            converted = smallvec![U::from(0); needle.len()];
            needle.copy_to(&mut converted);
            &converted
        }
        None => return None,
    };
    search(units)
}

#[inline]
fn find_byte(text: &[u8], byte: u8) -> Option<usize> {
    if text.len() <= SHORT { text.iter().position(|&unit| unit == byte) } else { memchr::memchr(byte, text) }
}

fn find_narrow(text: &[u8], needle: &[u8]) -> Option<usize> {
    /// How often the first byte may mislead before a full searcher pays for its set-up.
    const FALSE_STARTS: usize = 6;
    let Some((&first, rest)) = needle.split_first() else { return Some(0) };
    let starts = &text[..text.len().checked_sub(rest.len())?];
    let mut from = 0;
    for _ in 0..FALSE_STARTS {
        from += find_byte(&starts[from..], first)? + 1;
        if rest.is_empty() || text[from..].starts_with(rest) {
            return Some(from - 1);
        }
    }
    memmem::find(&text[from..], needle).map(|index| from + index)
}

fn find_wide(text: &[u16], needle: &[u16]) -> Option<usize> {
    let Some((&first, rest)) = needle.split_first() else { return Some(0) };
    let starts = text.len().checked_sub(rest.len())?;
    let near = starts.min(4 * SHORT);
    let found = (0..near).find(|&index| text[index] == first && text[index + 1..].starts_with(rest));
    if found.is_some() || near == starts {
        return found;
    }
    let offset = 2 * near + memmem::find(bytemuck::cast_slice(&text[near..]), bytemuck::cast_slice(needle))?;
    let start = offset / 2;
    // The bytes may have matched across the boundaries of units.
    if offset.is_multiple_of(2) {
        Some(start)
    } else {
        Some(start + scan(text[start..].iter().copied(), needle)?)
    }
}

/// How many units come before `needle`, which is not empty, in linear time (Knuth, Morris and Pratt).
#[cold]
fn scan(mut text: impl Iterator<Item = u16>, needle: &[u16]) -> Option<usize> {
    let extend = |fallbacks: &[usize], mut matched: usize, unit: u16| {
        while matched > 0 && needle[matched] != unit {
            matched = fallbacks[matched - 1];
        }
        matched + usize::from(needle[matched] == unit)
    };
    let mut fallbacks = vec![0; needle.len()];
    for index in 1..needle.len() {
        fallbacks[index] = extend(&fallbacks, fallbacks[index - 1], needle[index]);
    }
    let mut matched = 0;
    let last = text.position(|unit| {
        matched = extend(&fallbacks, matched, unit);
        matched == needle.len()
    })?;
    Some(last + 1 - needle.len())
}

/// The start of the last occurrence of `needle`.
fn find_last(text: Chars, needle: Chars) -> Option<usize> {
    match text {
        Chars::Latin1(text) => with_width(needle, |needle: &[u8]| match *needle {
            [byte] => memchr::memrchr(byte, text),
            _ => memmem::rfind(text, needle),
        }),
        Chars::Utf16(text) => with_width(needle, |needle: &[u16]| {
            let offset = memmem::rfind(bytemuck::cast_slice(text), bytemuck::cast_slice(needle))?;
            let start = offset / 2;
            if offset.is_multiple_of(2) {
                return Some(start);
            }
            let reversed: Vec<_> = needle.iter().rev().copied().collect();
            Some(start - scan(text[..start + needle.len()].iter().rev().copied(), &reversed)?)
        }),
    }
}

fn index_value(index: Option<usize>) -> Value {
    Value::int(index.map_or(-1, |index| index as i32))
}

/// The receiver and the first argument of a method that refuses a regular expression.
#[inline(always)]
fn text_and_needle(vm: &Vm, this: Value, args: Args, name: &str) -> Completion<(JsString, JsString)> {
    let string = this_string(vm, this, name)?;
    if is_regexp(vm, args.get(0))? {
        return Err(vm.type_error(format_args!(
            "First argument to String.prototype.{name} must not be a regular expression"
        )));
    }
    Ok((string, args.get(0).to_string(vm)?))
}

#[inline]
fn occurs_at(text: Chars, needle: Chars, start: usize) -> bool {
    let end = start + needle.len();
    end <= text.len()
        && needle.get(0).is_none_or(|first| first == text.at(start))
        && text.slice(start..end) == needle
}

/// <https://tc39.es/ecma262/#sec-string.prototype.endswith>
fn ends_with(vm: &Vm, this: Value, args: Args) -> Completion {
    let (string, needle) = text_and_needle(vm, this, args, "endsWith")?;
    let start = clamped_position(vm, args.get(1), string.len(), string.len())?.checked_sub(needle.len());
    Ok(start.is_some_and(|start| occurs_at(string.chars(), needle.chars(), start)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.startswith>
fn starts_with(vm: &Vm, this: Value, args: Args) -> Completion {
    let (string, needle) = text_and_needle(vm, this, args, "startsWith")?;
    let start = clamped_position(vm, args.get(1), string.len(), 0)?;
    Ok(occurs_at(string.chars(), needle.chars(), start).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.includes>
fn includes(vm: &Vm, this: Value, args: Args) -> Completion {
    let (string, needle) = text_and_needle(vm, this, args, "includes")?;
    let start = clamped_position(vm, args.get(1), string.len(), 0)?;
    Ok(find(vm, string.chars(), needle.chars(), start)?.is_some().into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.indexof>
fn index_of(vm: &Vm, this: Value, args: Args) -> Completion {
    let string = this_string(vm, this, "indexOf")?;
    let needle = args.get(0).to_string(vm)?;
    let start = clamped_position(vm, args.get(1), string.len(), 0)?;
    find(vm, string.chars(), needle.chars(), start).map(index_value)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.lastindexof>
fn last_index_of(vm: &Vm, this: Value, args: Args) -> Completion {
    let string = this_string(vm, this, "lastIndexOf")?;
    let needle = args.get(0).to_string(vm)?;
    let position = args.get(1).to_number(vm)?;
    let last_start = if position.is_nan() { usize::MAX } else { position as usize };
    let end = last_start.saturating_add(needle.len()).min(string.len());
    let search = |part| find_last(string.chars().slice(part), needle.chars());
    find_needle(vm, 0..end, needle.len(), false, search).map(index_value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_searches_agree_with_a_plain_one_when_bytes_match_out_of_step() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut units = |longest| -> Vec<u16> {
            (0..random.usize(1..longest)).map(|_| [0x0061, 0x6100, 0x6161][random.usize(..3)]).collect()
        };
        for _ in 0..5000 {
            let (text, needle) = (units(200), units(7));
            let (windows, is_needle) = (text.windows(needle.len()), |window| window == needle);
            let (text, needle) = (Chars::Utf16(&text), Chars::Utf16(&needle));
            assert_eq!(find_first(text, needle), windows.clone().position(is_needle));
            assert_eq!(find_last(text, needle), windows.clone().rposition(is_needle));
        }
    }
}
