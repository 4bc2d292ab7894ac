//! Text to bytes and back. Like Node.js, decoding base64 and hex refuses nothing.

use std::borrow::Cow;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurposeConfig, Simd};
use encoding_rs::mem;
use gbc_core::*;
use gbc_host::bytes::ByteView;

use super::{new_buffer, read, size, with_bytes};

const FORGIVING: GeneralPurposeConfig = GeneralPurposeConfig::new()
    .with_decode_allow_trailing_bits(true)
    .with_decode_padding_mode(DecodePaddingMode::Indifferent);
static BASE64: LazyLock<Simd> = LazyLock::new(|| Simd::standard(FORGIVING));
static BASE64_URL: LazyLock<Simd> = LazyLock::new(|| Simd::url_safe(FORGIVING.with_encode_padding(false)));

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

    pub fn encode(self, text: Chars<'_>) -> Cow<'_, [u8]> {
        match (self, text) {
            (Self::Utf8, Chars::Latin1(bytes)) if bytes.is_ascii() => bytes.into(),
            (Self::Utf8, Chars::Latin1(bytes)) => {
                converted(bytes.len() * 2, |room| mem::convert_latin1_to_utf8(bytes, room)).into()
            }
            (Self::Utf8, Chars::Utf16(units)) => {
                converted(units.len() * 3, |room| mem::convert_utf16_to_utf8(units, room)).into()
            }
            (Self::Utf16, _) => text.iter().flat_map(u16::to_le_bytes).collect(),
            (Self::Latin1 | Self::Ascii, _) => low_bytes(text),
            (Self::Base64, _) => from_base64(&BASE64, &low_bytes(text)).into(),
            (Self::Base64Url, _) => from_base64(&BASE64_URL, &low_bytes(text)).into(),
            (Self::Hex, _) => from_hex(&low_bytes(text)).into(),
        }
    }

    pub fn decode(self, vm: &Vm, bytes: &[u8]) -> Completion<JsString> {
        let base64 = |engine: &Simd, is_padded| {
            let length = base64::encoded_len(bytes.len(), is_padded).unwrap_or(usize::MAX);
            narrow(vm, length, |out| _ = engine.encode_slice(bytes, out))
        };
        let wide = |units: Vec<u16>| {
            vm.check_string_length(units.len()).map(|()| vm.string_from(Chars::Utf16(&units)))
        };
        match self {
            Self::Utf8 if !bytes.is_ascii() => {
                wide(converted(bytes.len() + 1, |room| mem::convert_utf8_to_utf16(bytes, room)))
            }
            Self::Utf8 | Self::Latin1 => {
                vm.check_string_length(bytes.len()).map(|()| vm.string_from(Chars::Latin1(bytes)))
            }
            Self::Ascii => narrow(vm, bytes.len(), |out| {
                out.iter_mut().zip(bytes).for_each(|(to, from)| *to = from & 127)
            }),
            Self::Utf16 => wide(bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()),
            Self::Base64 => base64(&BASE64, true),
            Self::Base64Url => base64(&BASE64_URL, false),
            Self::Hex => narrow(vm, bytes.len() * 2, |out| {
                let digit = |half: u8| half + if half < 10 { b'0' } else { b'a' - 10 };
                for (pair, byte) in out.as_chunks_mut().0.iter_mut().zip(bytes) {
                    *pair = [digit(byte >> 4), digit(byte & 15)];
                }
            }),
        }
    }
}

/// What `convert` writes into room for `most` items, by the count that it gives.
fn converted<T: Clone + Default>(most: usize, convert: impl FnOnce(&mut [T]) -> usize) -> Vec<T> {
    let mut items = vec![T::default(); most];
    let count = convert(&mut items);
    items.truncate(count);
    items
}

fn narrow(vm: &Vm, length: usize, fill: impl FnOnce(&mut [u8])) -> Completion<JsString> {
    vm.check_string_length(length)?;
    Ok(if length == 0 { vm.empty_string() } else { JsString::build(vm, length, fill) })
}

fn low_bytes(text: Chars<'_>) -> Cow<'_, [u8]> {
    match text {
        Chars::Latin1(bytes) => bytes.into(),
        Chars::Utf16(units) => units.iter().map(|&unit| unit as u8).collect(),
    }
}

/// Text that is not well formed is read up to its padding, in both alphabets, without what is in neither.
fn from_base64(engine: &Simd, text: &[u8]) -> Vec<u8> {
    engine.decode(text).unwrap_or_else(|_| {
        let standard = |&digit: &u8| match digit {
            b'+' | b'-' => Some(b'+'),
            b'/' | b'_' => Some(b'/'),
            _ => digit.is_ascii_alphanumeric().then_some(digit),
        };
        let digits: Vec<_> = text.iter().take_while(|&&digit| digit != b'=').filter_map(standard).collect();
        BASE64.decode(&digits[..digits.len() - usize::from(digits.len() % 4 == 1)]).unwrap_or_default()
    })
}

/// Stops at the first pair that is no number.
fn from_hex(text: &[u8]) -> Vec<u8> {
    let half = |digit| char::from(digit).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len() / 2);
    bytes.extend(
        text.as_chunks().0.iter().map_while(|&[high, low]| Some((half(high)? << 4 | half(low)?) as u8)),
    );
    bytes
}

/// `encode(text, encoding)`
pub fn encode(vm: &Vm, _: Value, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?;
    vm.reserve_memory(text.len())?;
    new_buffer(vm, &Encoding::argument(args, 1).encode(text.chars()))
}

/// `decode(buffer, encoding, start, end)`
pub fn decode(vm: &Vm, _: Value, args: Args) -> Completion {
    let (view, encoding) = (ByteView::of(vm, args.get(0))?, Encoding::argument(args, 1));
    let view = view.slice(size(args, 2)..size(args, 3));
    let is_ascii = || view.cells().iter().fold(0, |all, byte| all | byte.get()) < 128;
    if view.len() > 1 && (encoding == Encoding::Latin1 || (encoding == Encoding::Utf8 && is_ascii())) {
        return narrow(vm, view.len(), |out| read(view, out)).map(Value::from);
    }
    with_bytes(view, |bytes| encoding.decode(vm, bytes)).map(Value::from)
}

/// `write(buffer, text, encoding, start, end)` writes no part of a character, and gives the number of bytes.
pub fn write(vm: &Vm, _: Value, args: Args) -> Completion {
    let (text, encoding) = (args.get(1).to_string(vm)?, Encoding::argument(args, 2));
    let room = ByteView::of(vm, args.get(0))?.slice(size(args, 3)..size(args, 4));
    let is_direct = !matches!(encoding, Encoding::Base64 | Encoding::Base64Url | Encoding::Hex);
    let used = if is_direct { text.len().min(room.len() + 1) } else { text.len() };
    let bytes = encoding.encode(text.chars().slice(0..used));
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
        (Encoding::Utf8, Chars::Latin1(bytes)) if !bytes.is_ascii() => {
            bytes.len() + bytes.iter().filter(|byte| !byte.is_ascii()).count()
        }
        (Encoding::Utf8, Chars::Utf16(units)) => {
            char::decode_utf16(units.iter().copied()).map(|decoded| decoded.map_or(3, char::len_utf8)).sum()
        }
        (Encoding::Utf8 | Encoding::Latin1 | Encoding::Ascii, _) => text.len(),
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
    let mut digits = Encoding::Utf8.encode(text.chars()).into_owned();
    digits.retain(|digit| !digit.is_ascii_whitespace());
    match BASE64.decode(&digits) {
        Ok(bytes) if digits.len().is_multiple_of(4) || !digits.ends_with(b"=") => {
            Encoding::Latin1.decode(vm, &bytes).map(Value::from)
        }
        _ => Ok(Value::UNDEFINED),
    }
}

/// Gives nothing for text beyond Latin-1.
pub fn btoa(vm: &Vm, _: Value, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?;
    if !text.chars().fits_latin1() {
        return Ok(Value::UNDEFINED);
    }
    Encoding::Base64.decode(vm, &low_bytes(text.chars())).map(Value::from)
}
