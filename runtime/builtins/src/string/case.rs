//! Changing the case of a string.

use std::ops::Range;
use std::sync::LazyLock;

use gbc_core::*;

use super::this_string;
use crate::support::pace::{PIECE, find_in_pieces, on_text};

/// The end of the Latin, Greek and Cyrillic letters.
const TABULATED: usize = 0x530;

/// The other case of each unit, or zero where that is not one unit or depends on its neighbours.
type Table = LazyLock<[u16; TABULATED]>;

static LOWER: Table = LazyLock::new(|| tabulate(char::to_lowercase));
static UPPER: Table = LazyLock::new(|| tabulate(char::to_uppercase));

fn single<I: ExactSizeIterator<Item = char>>(map: impl Fn(char) -> I, unit: u16) -> Option<u16> {
    let mut mapped = map(char::from_u32(unit.into())?);
    let only = mapped.next().filter(|_| mapped.len() == 0)?;
    // Sigma has another form at the end of a word.
    u16::try_from(only).ok().filter(|_| (unit, only) != ('Σ' as u16, 'σ'))
}

fn tabulate<I: ExactSizeIterator<Item = char>>(map: impl Fn(char) -> I) -> [u16; TABULATED] {
    std::array::from_fn(|unit| single(&map, unit as u16).unwrap_or(0))
}

/// Declines text whose length changes, or that needs to be read as a whole.
#[inline(always)]
fn map_units(
    vm: &Vm,
    string: JsString,
    table: &[u16; TABULATED],
    other: impl Fn(u16) -> Option<u16>,
) -> Completion<Option<JsString>> {
    let mut out = smallvec::SmallVec::<[u16; 64]>::from_elem(0, string.len());
    let declined = find_in_pieces(vm, 0..string.len(), true, |piece| {
        string.chars().slice(piece.clone()).copy_to(&mut out[piece.clone()]);
        for unit in &mut out[piece] {
            *unit = match table.get(usize::from(*unit)) {
                Some(&mapped @ 1..) => mapped,
                // The scripts of East Asia, and the halves of emoji, have no case.
                _ if matches!(*unit, 0x2e00..0xa640 | 0xac00..0xd800 | 0xd83c..=0xd83e | 0xdc00..0xe000) => {
                    *unit
                }
                _ => match other(*unit) {
                    Some(mapped) => mapped,
                    None => return Some(()),
                },
            };
        }
        None
    })?;
    Ok(declined.is_none().then(|| vm.string_from(Chars::Utf16(&out))))
}

/// Applies `map` to each run of characters between lone surrogates, which stay as they are.
pub fn map_well_formed(
    vm: &Vm,
    string: JsString,
    map: impl Fn(&str) -> String + Send + 'static,
) -> Completion {
    let mapped = on_text(vm, string.chars(), PIECE, move |text| {
        let (mut out, mut run) =
            (StringBuilder::with_capacity(text.len()), String::with_capacity(text.len()));
        for decoded in char::decode_utf16(text.iter()) {
            match decoded {
                Ok(character) => run.push(character),
                Err(lone) => {
                    out.push_str(&map(&run));
                    out.push_unit(lone.unpaired_surrogate());
                    run.clear();
                }
            }
        }
        out.push_str(&map(&run));
        out
    })?;
    Ok(mapped.finish(vm)?.into())
}

#[inline(always)]
fn change_case<I: ExactSizeIterator<Item = char>>(
    vm: &Vm,
    string: JsString,
    ascii: impl Fn(&u8) -> u8,
    table: &Table,
    character: fn(char) -> I,
    text: fn(&str) -> String,
) -> Completion {
    let changed = match string.chars().as_ascii() {
        None => match map_units(vm, string, table, |unit| single(character, unit))? {
            Some(changed) => changed,
            None => return map_well_formed(vm, string, text),
        },
        Some([byte]) => vm.unit_string(ascii(byte).into()),
        Some(bytes) => {
            let find_change = |piece: Range<usize>| bytes[piece].iter().find(|byte| ascii(byte) != **byte);
            if find_in_pieces(vm, 0..bytes.len(), true, find_change)?.is_none() {
                return Ok(string.into());
            }
            JsString::build::<u8>(vm, bytes.len(), |out| {
                out.iter_mut().zip(bytes).for_each(|(to, from)| *to = ascii(from));
            })
        }
    };
    Ok(changed.into())
}

/// By the rules that most languages share.
#[inline]
pub fn with_case(vm: &Vm, string: JsString, is_upper: bool) -> Completion {
    match is_upper {
        true => {
            change_case(vm, string, u8::to_ascii_uppercase, &UPPER, char::to_uppercase, str::to_uppercase)
        }
        false => {
            change_case(vm, string, u8::to_ascii_lowercase, &LOWER, char::to_lowercase, str::to_lowercase)
        }
    }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.tolowercase>
pub(super) fn to_lower_case(vm: &Vm, this: Value, _: Args) -> Completion {
    with_case(vm, this_string(vm, this, "toLowerCase")?, false)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.touppercase>
pub(super) fn to_upper_case(vm: &Vm, this: Value, _: Args) -> Completion {
    with_case(vm, this_string(vm, this, "toUpperCase")?, true)
}
