//! Text to bytes and back. Like Node.js, decoding base64 and hex refuses nothing.

use std::borrow::Cow;

use base64::Engine;
use gbc_builtins::binary::codecs::{base64, read_hex, write_hex};
use gbc_builtins::support::pace::{BULK, narrow_text, on_text, to_utf8};
use gbc_core::*;
use gbc_host::bytes::ByteView;

use super::{new_buffer, size};

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Latin1,
    Ascii,
    Base64,
    Base64Url,
    Hex,
}

impl Encoding {
    /// By its number in `internal/buffer/encodings`.
    pub fn of(number: Value) -> Option<Self> {
        let all =
            [Self::Utf8, Self::Utf16, Self::Latin1, Self::Ascii, Self::Base64, Self::Base64Url, Self::Hex];
        all.get(number.as_number()? as usize).copied()
    }

    pub fn argument(args: Args, index: usize) -> Self {
        Self::of(args.get(index)).unwrap_or(Self::Utf8)
    }

    pub fn encode<'a>(self, vm: &Vm, text: Chars<'a>) -> Completion<Cow<'a, [u8]>> {
        match self {
            Self::Utf8 => to_utf8(vm, text),
            Self::Utf16 => on_text(vm, text, BULK, |text| {
                text.with_utf16(|units| units.iter().flat_map(|unit| unit.to_le_bytes()).collect())
            }),
            Self::Latin1 | Self::Ascii => Ok(low_bytes(text)),
            Self::Base64 | Self::Base64Url => on_text(vm, text, BULK, move |text| {
                from_base64(self == Self::Base64Url, &low_bytes(text)).into()
            }),
            Self::Hex => on_text(vm, text, BULK, |text| read_hex(&low_bytes(text)).into()),
        }
    }

    /// How many characters `count` bytes become, in an encoding whose text is always Latin-1.
    fn narrow_length(self, count: usize) -> usize {
        match self {
            Self::Base64 | Self::Base64Url => {
                base64::encoded_len(count, self == Self::Base64).unwrap_or(usize::MAX)
            }
            Self::Hex => count * 2,
            _ => count,
        }
    }

    fn write_narrow(self, bytes: &[u8], out: &mut [u8]) {
        match self {
            Self::Ascii => out.iter_mut().zip(bytes).for_each(|(to, from)| *to = from & 127),
            Self::Base64 | Self::Base64Url => {
                _ = base64(self == Self::Base64Url, self == Self::Base64).encode_slice(bytes, out)
            }
            Self::Hex => write_hex(bytes, out),
            _ => slices::copy(bytes, out),
        }
    }

    pub fn decode(self, vm: &Vm, bytes: &[u8]) -> Completion<JsString> {
        let units = match self {
            Self::Utf8 => utf8_to_utf16(bytes),
            Self::Utf16 => little_endian_units(bytes),
            _ => {
                let length_of = |count| self.narrow_length(count);
                return narrow_text(vm, bytes.len(), length_of, |piece, out| {
                    self.write_narrow(&bytes[piece], out)
                });
            }
        };
        vm.check_string_length(units.len()).map(|()| vm.string_from(Chars::Utf16(&units)))
    }
}

fn little_endian_units(bytes: &[u8]) -> Vec<u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()
}

fn low_bytes(text: Chars<'_>) -> Cow<'_, [u8]> {
    match text {
        Chars::Latin1(bytes) => bytes.into(),
        Chars::Utf16(units) => units.iter().map(|&unit| unit as u8).collect(),
    }
}

fn without_whitespace(mut text: &[u8]) -> Vec<u8> {
    let mut kept = Vec::with_capacity(text.len());
    while let Some(index) = position_by_blocks(text, |&byte| byte <= b' ') {
        kept.extend_from_slice(&text[..index + usize::from(!text[index].is_ascii_whitespace())]);
        text = &text[index + 1..];
    }
    kept.extend_from_slice(text);
    kept
}

/// Text that is not well formed is read up to its padding, in both alphabets, without what is in neither.
fn from_base64(is_url: bool, text: &[u8]) -> Vec<u8> {
    let engine = base64(is_url, true);
    engine.decode(text).or_else(|_| engine.decode(without_whitespace(text))).unwrap_or_else(|_| {
        let standard = |&digit: &u8| match digit {
            b'+' | b'-' => Some(b'+'),
            b'/' | b'_' => Some(b'/'),
            _ => digit.is_ascii_alphanumeric().then_some(digit),
        };
        let digits: Vec<_> = text.iter().take_while(|&&digit| digit != b'=').filter_map(standard).collect();
        base64(false, true)
            .decode(&digits[..digits.len() - usize::from(digits.len() % 4 == 1)])
            .unwrap_or_default()
    })
}

/// `encode(text, encoding)`
pub fn encode(vm: &Vm, _: Value, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?;
    vm.reserve_memory(text.len())?;
    new_buffer(vm, &Encoding::argument(args, 1).encode(vm, text.chars())?)
}

/// `decode(buffer, encoding, start, end)`
pub fn decode(vm: &Vm, _: Value, args: Args) -> Completion {
    let (view, encoding) = (ByteView::of(vm, args.get(0))?, Encoding::argument(args, 1));
    let view = view.slice(size(args, 2)..size(args, 3));
    let length_of = |count| encoding.narrow_length(count);
    let text = match encoding {
        Encoding::Utf8 => view.to_text(vm),
        Encoding::Utf16 => view.to_wide_text(vm, little_endian_units),
        _ => view.to_narrow_text(vm, length_of, |bytes, out| encoding.write_narrow(bytes, out)),
    };
    text.map(Value::from)
}

/// `write(buffer, text, encoding, start, end)` writes no part of a character, and gives the number of bytes.
pub fn write(vm: &Vm, _: Value, args: Args) -> Completion {
    let (text, encoding) = (args.get(1).to_string(vm)?, Encoding::argument(args, 2));
    let room = ByteView::of(vm, args.get(0))?.slice(size(args, 3)..size(args, 4));
    let is_direct = !matches!(encoding, Encoding::Base64 | Encoding::Base64Url | Encoding::Hex);
    let used = if is_direct { text.len().min(room.len() + 1) } else { text.len() };
    let bytes = encoding.encode(vm, text.chars().slice(0..used))?;
    let mut count = bytes.len().min(room.len());
    match encoding {
        Encoding::Utf8 => {
            while bytes.get(count).is_some_and(|byte| byte & 0xc0 == 0x80) {
                count -= 1;
            }
        }
        Encoding::Utf16 => count &= !1,
        _ => {}
    }
    Ok(Value::number(room.write(&bytes[..count]) as f64))
}

/// `byteLength(text, encoding)` takes base64 and hex to be well formed.
pub fn byte_length(vm: &Vm, _: Value, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?;
    let length = match (Encoding::argument(args, 1), text.chars()) {
        (Encoding::Utf8, chars) => chars.utf8_length(),
        (Encoding::Latin1 | Encoding::Ascii, _) => text.len(),
        (Encoding::Utf16, _) => text.len() * 2,
        (Encoding::Hex, _) => text.len() / 2,
        (Encoding::Base64 | Encoding::Base64Url, chars) => {
            let padding = chars.iter().rev().take(2).take_while(|&unit| unit == u16::from(b'=')).count();
            (text.len() - padding) * 3 / 4
        }
    };
    Ok(Value::number(length as f64))
}

/// Gives nothing for text that is not base64: <https://infra.spec.whatwg.org/#forgiving-base64-decode>
pub fn atob(vm: &Vm, _: Value, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?;
    let bytes = on_text(vm, text.chars(), BULK, |text| {
        let digits = without_whitespace(&text.to_utf8());
        base64(false, true)
            .decode(&digits)
            .ok()
            .filter(|_| digits.len().is_multiple_of(4) || !digits.ends_with(b"="))
    })?;
    bytes.map_or(Ok(Value::UNDEFINED), |bytes| Encoding::Latin1.decode(vm, &bytes).map(Value::from))
}

/// Gives nothing for text beyond Latin-1.
pub fn btoa(vm: &Vm, _: Value, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?;
    if !text.chars().fits_latin1() {
        return Ok(Value::UNDEFINED);
    }
    Encoding::Base64.decode(vm, &low_bytes(text.chars())).map(Value::from)
}
