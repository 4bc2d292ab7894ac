//! Percent-encoding.

use gbc_core::*;

use super::hex_at;
use crate::support::pace::find_in_pieces;

const PERCENT: u16 = b'%' as u16;

/// A set of ASCII characters.
#[derive(Clone, Copy)]
struct Set(u128);

impl Set {
    const EMPTY: Self = Self(0);
    const WORD: Self = Self::EMPTY.with(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    const UNRESERVED: Self = Self::WORD.with(b"-.!~*'()");
    const RESERVED: Self = Self::EMPTY.with(b";/?:@&=+$,#");

    const fn with(self, bytes: &[u8]) -> Self {
        match bytes {
            [] => self,
            [first, rest @ ..] => Self(self.0 | 1 << *first).with(rest),
        }
    }

    #[inline]
    fn contains(self, code: impl Into<u32>) -> bool {
        self.0.checked_shr(code.into()).is_some_and(|bits| bits & 1 == 1)
    }
}

fn malformed(vm: &Vm) -> Thrown {
    vm.error(ErrorKind::Uri, &"URI malformed")
}

#[inline(always)]
fn hex_digits(byte: u8) -> [u8; 2] {
    [b"0123456789ABCDEF"[usize::from(byte >> 4)], b"0123456789ABCDEF"[usize::from(byte & 15)]]
}

#[inline(always)]
fn push_escape(out: &mut StringBuilder, byte: u8) {
    let [high, low] = hex_digits(byte);
    out.push_chars(Chars::Latin1(&[b'%', high, low]));
}

/// <https://tc39.es/ecma262/#sec-encode>
fn encode(vm: &Vm, value: Value, kept: Set) -> Completion {
    let string = value.to_string(vm)?;
    let find_other = |piece| string.chars().slice(piece).iter().find(|&unit| !kept.contains(unit));
    if find_in_pieces(vm, 0..string.len(), true, find_other)?.is_none() {
        return Ok(string.into());
    }
    let mut out = StringBuilder::with_capacity(string.len() * 2);
    for decoded in char::decode_utf16(string.chars().iter()) {
        vm.poll()?;
        match decoded.map_err(|_| malformed(vm))? {
            character if kept.contains(character) => out.push_unit(character as u16),
            character => {
                character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| push_escape(&mut out, byte))
            }
        }
    }
    Ok(out.finish(vm)?.into())
}

/// Replaces each escape by what `read` appends. That gets the index of the `%`, and gives the length it used.
fn replace_escapes(
    vm: &Vm,
    value: Value,
    read: impl Fn(&mut StringBuilder, Chars, usize) -> Completion<usize>,
) -> Completion {
    let string = value.to_string(vm)?;
    let text = string.chars();
    let find = |from| match text.get(from) {
        Some(PERCENT) => Some(from),
        _ => crate::string::search::find_character(text, b'%', from),
    };
    if find(0).is_none() {
        return Ok(string.into());
    }
    let (mut out, mut copied) = (StringBuilder::new(), 0);
    while let Some(index) = find(copied) {
        vm.poll()?;
        out.push_chars(text.slice(copied..index));
        copied = index + read(&mut out, text, index)?;
    }
    out.push_chars(text.slice(copied..text.len()));
    Ok(out.finish(vm)?.into())
}

/// The character that the escapes at `start` spell in UTF-8.
fn escaped_character(text: Chars, start: usize) -> Option<char> {
    let byte_at =
        |index| hex_at(text, index + 1, 2).filter(|_| text.at(index) == PERCENT).map(|byte| byte as u8);
    let mut buffer = [0; 4];
    let bytes = buffer.get_mut(..byte_at(start)?.leading_ones().max(1) as usize)?;
    for (index, byte) in bytes.iter_mut().enumerate() {
        *byte = byte_at(start + 3 * index)?;
    }
    str::from_utf8(bytes).ok()?.chars().next()
}

/// <https://tc39.es/ecma262/#sec-decode>
fn decode(vm: &Vm, value: Value, left_escaped: Set) -> Completion {
    replace_escapes(vm, value, |out, text, start| {
        let character = escaped_character(text, start).ok_or_else(|| malformed(vm))?;
        if left_escaped.contains(character) {
            out.push_chars(text.slice(start..start + 3));
        } else {
            out.push_code_point(character.into());
        }
        Ok(3 * character.len_utf8())
    })
}

/// <https://tc39.es/ecma262/#sec-decodeuri-encodeduri>
pub(super) fn decode_uri(vm: &Vm, _: Value, args: Args) -> Completion {
    decode(vm, args.get(0), Set::RESERVED)
}

/// <https://tc39.es/ecma262/#sec-decodeuricomponent-encodeduricomponent>
pub(super) fn decode_uri_component(vm: &Vm, _: Value, args: Args) -> Completion {
    decode(vm, args.get(0), Set::EMPTY)
}

/// <https://tc39.es/ecma262/#sec-encodeuri-uri>
pub(super) fn encode_uri(vm: &Vm, _: Value, args: Args) -> Completion {
    encode(vm, args.get(0), Set(Set::UNRESERVED.0 | Set::RESERVED.0))
}

/// <https://tc39.es/ecma262/#sec-encodeuricomponent-uricomponent>
pub(super) fn encode_uri_component(vm: &Vm, _: Value, args: Args) -> Completion {
    encode(vm, args.get(0), Set::UNRESERVED)
}

/// <https://tc39.es/ecma262/#sec-escape-string>
pub(super) fn escape(vm: &Vm, _: Value, args: Args) -> Completion {
    const KEPT: Set = Set::WORD.with(b"@*+-./");
    let mut out = StringBuilder::new();
    for unit in args.get(0).to_string(vm)?.chars().iter() {
        vm.poll()?;
        match u8::try_from(unit) {
            _ if KEPT.contains(unit) => out.push_unit(unit),
            Ok(byte) => push_escape(&mut out, byte),
            Err(_) => {
                out.push_str("%u");
                out.push_chars(Chars::Latin1(unit.to_be_bytes().map(hex_digits).as_flattened()));
            }
        }
    }
    Ok(out.finish(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-unescape-string>
pub(super) fn unescape(vm: &Vm, _: Value, args: Args) -> Completion {
    replace_escapes(vm, args.get(0), |out, text, start| {
        let long =
            hex_at(text, start + 2, 4).filter(|_| text.at(start + 1) == b'u'.into()).map(|unit| (unit, 6));
        let (unit, length) = long.or_else(|| Some((hex_at(text, start + 1, 2)?, 3))).unwrap_or((PERCENT, 1));
        out.push_unit(unit);
        Ok(length)
    })
}
