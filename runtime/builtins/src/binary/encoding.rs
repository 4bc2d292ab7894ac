//! The base64 and hexadecimal methods of `Uint8Array`.

use base64::Engine;
use gbc_core::members::*;
use gbc_core::*;

use super::codecs::{base64, read_hex, write_hex};
use super::new_uint8_array;
use super::typed_array::View;
use crate::support::pace::{BULK, narrow_text, on_text};
use crate::support::require_string;

pub(super) const STATICS: &[Member] = &[method("fromBase64", 1, from_base64), method("fromHex", 1, from_hex)];

pub(super) const METHODS: &[Member] = &[
    method("setFromBase64", 1, set_from_base64),
    method("setFromHex", 1, set_from_hex),
    method("toBase64", 0, to_base64),
    method("toHex", 0, to_hex),
];

fn this_bytes(vm: &Vm, this: Value) -> Completion<Object> {
    this.as_object()
        .filter(|object| object.kind() == Kind::Uint8Array)
        .ok_or_else(|| vm.not_a("Uint8Array", this))
}

fn option(vm: &Vm, options: Value, name: &str) -> Completion {
    match options.as_object() {
        Some(options) => options.get(vm, vm.key(name)),
        None if options.is_undefined() => Ok(options),
        None => Err(vm.not_a("valid options object", options)),
    }
}

/// An option that names one of `choices`, of which the first is the default.
fn choice<T: Copy>(vm: &Vm, options: Value, name: &str, choices: &[(&str, T)]) -> Completion<T> {
    let value = option(vm, options, name)?;
    let is_chosen =
        |text: &str| value.is_undefined() || value.as_string().is_some_and(|value| value.chars() == text);
    let chosen = choices.iter().find(|(text, _)| is_chosen(text)).map(|&(_, chosen)| chosen);
    chosen.ok_or_else(|| vm.type_error(format_args!("{} is not a valid {name}", value.describe())))
}

fn is_url_alphabet(vm: &Vm, options: Value) -> Completion<bool> {
    choice(vm, options, "alphabet", &[("base64", false), ("base64url", true)])
}

/// What was decoded before the end, the limit or an error.
#[derive(Default)]
struct Decoded {
    read: usize,
    bytes: Vec<u8>,
    error: Option<&'static str>,
}

impl Decoded {
    fn check(&self, vm: &Vm) -> Completion<()> {
        self.error.map_or(Ok(()), |error| Err(vm.syntax_error(error)))
    }

    fn into_array(self, vm: &Vm) -> Completion {
        self.check(vm)?;
        new_uint8_array(vm, &self.bytes).map(Value::from)
    }

    fn write_to(self, vm: &Vm, target: View) -> Completion {
        target.write(&self.bytes);
        self.check(vm)?;
        let shape = vm.literal_shape([vm.key("read"), vm.key("written")], 0);
        Ok(Object::with_shape(vm, shape, &[self.read.into(), self.bytes.len().into()]).into())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum LastChunk {
    Loose,
    Strict,
    StopBeforePartial,
}

struct Base64Decoder {
    is_url: bool,
    last_chunk: LastChunk,
}

impl Base64Decoder {
    fn new(vm: &Vm, options: Value) -> Completion<Self> {
        use LastChunk::*;
        let choices = [("loose", Loose), ("strict", Strict), ("stop-before-partial", StopBeforePartial)];
        Ok(Self {
            is_url: is_url_alphabet(vm, options)?,
            last_chunk: choice(vm, options, "lastChunkHandling", &choices)?,
        })
    }

    fn sextet(&self, character: u8) -> Option<u8> {
        match (character, self.is_url) {
            (b'A'..=b'Z', _) => Some(character - b'A'),
            (b'a'..=b'z', _) => Some(character - b'a' + 26),
            (b'0'..=b'9', _) => Some(character - b'0' + 52),
            (b'+', false) | (b'-', true) => Some(62),
            (b'/', false) | (b'_', true) => Some(63),
            _ => None,
        }
    }

    /// <https://tc39.es/ecma262/#sec-frombase64>
    fn decode(self, vm: &Vm, text: Chars, limit: usize) -> Completion<Decoded> {
        on_text(vm, text, BULK, move |text| {
            let mut decoded = Decoded::default();
            if limit > 0 {
                decoded.error = self.decode_into(&mut decoded, text, limit).err();
            }
            decoded
        })
    }

    fn decode_into(&self, out: &mut Decoded, text: Chars, limit: usize) -> Result<(), &'static str> {
        const BAD_PADDING: &str = "The base64 text has wrong padding";
        // Whole chunks before the last are usually well formed, and then the library decodes them.
        let bulk = (text.len().saturating_sub(1) / 4).min((limit - 1) / 3) * 4;
        if let Chars::Latin1(text) = text
            && let Ok(bytes) = base64(self.is_url, true).decode(&text[..bulk])
            && bytes.len() == bulk / 4 * 3
        {
            (out.read, out.bytes) = (bulk, bytes);
        }
        let characters = (out.read..text.len()).map(|index| (index, text.at(index).min(0xff) as u8));
        let mut characters = characters.filter(|(_, character)| !character.is_ascii_whitespace());
        let (mut chunk, mut count, mut padding) = (0u32, 0usize, 0);
        for (index, character) in characters.by_ref() {
            if character == b'=' {
                padding = 1;
                break;
            }
            let sextet = self
                .sextet(character)
                .ok_or("The text has a character that is not in the base64 alphabet")?;
            if count >= 2 && limit - out.bytes.len() < count {
                return Ok(());
            }
            (chunk, count) = (chunk << 6 | u32::from(sextet), count + 1);
            if count == 4 {
                out.bytes.extend(&chunk.to_be_bytes()[1..]);
                (out.read, chunk, count) = (index + 1, 0, 0);
                if out.bytes.len() == limit {
                    return Ok(());
                }
            }
        }
        for (_, character) in characters {
            padding += if character == b'=' { 1 } else { return Err(BAD_PADDING) };
        }
        let is_complete = (count == 0 && padding == 0) || (count >= 2 && count + padding == 4);
        match self.last_chunk {
            _ if is_complete => {}
            LastChunk::StopBeforePartial if padding == 0 || (count, padding) == (2, 1) => return Ok(()),
            LastChunk::Loose if padding == 0 && count >= 2 => {}
            _ => return Err(BAD_PADDING),
        }
        let last = (chunk << (6 * (4 - count))).to_be_bytes();
        let (bytes, extra) = last[1..].split_at(count.saturating_sub(1));
        if self.last_chunk == LastChunk::Strict && extra[0] != 0 {
            return Err("The base64 text ends with bits that are not zero");
        }
        out.bytes.extend(bytes);
        out.read = text.len();
        Ok(())
    }
}

/// <https://tc39.es/ecma262/#sec-fromhex>
fn decode_hex(vm: &Vm, text: Chars, limit: usize) -> Completion<Decoded> {
    if !text.len().is_multiple_of(2) {
        return Ok(Decoded {
            error: Some("Hexadecimal text must have an even length"),
            ..Decoded::default()
        });
    }
    let count = limit.min(text.len() / 2);
    let bytes = on_text(vm, text.slice(0..2 * count), BULK, |text| read_hex(&text.to_utf8()))?;
    let error = (bytes.len() < count).then_some("The text has a character that is not a hexadecimal digit");
    Ok(Decoded { read: 2 * bytes.len(), bytes, error })
}

/// <https://tc39.es/ecma262/#sec-uint8array.frombase64>
fn from_base64(vm: &Vm, _: Value, args: Args) -> Completion {
    let text = require_string(vm, args.get(0))?;
    Base64Decoder::new(vm, args.get(1))?.decode(vm, text.chars(), usize::MAX)?.into_array(vm)
}

/// <https://tc39.es/ecma262/#sec-uint8array.fromhex>
fn from_hex(vm: &Vm, _: Value, args: Args) -> Completion {
    decode_hex(vm, require_string(vm, args.get(0))?.chars(), usize::MAX)?.into_array(vm)
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.setfrombase64>
fn set_from_base64(vm: &Vm, this: Value, args: Args) -> Completion {
    let (array, text) = (this_bytes(vm, this)?, require_string(vm, args.get(0))?);
    let (decoder, target) = (Base64Decoder::new(vm, args.get(1))?, View::of(vm, array)?);
    decoder.decode(vm, text.chars(), target.length)?.write_to(vm, target)
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.setfromhex>
fn set_from_hex(vm: &Vm, this: Value, args: Args) -> Completion {
    let (array, text) = (this_bytes(vm, this)?, require_string(vm, args.get(0))?);
    let target = View::of(vm, array)?;
    decode_hex(vm, text.chars(), target.length)?.write_to(vm, target)
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.tobase64>
fn to_base64(vm: &Vm, this: Value, args: Args) -> Completion {
    let (array, is_url) = (this_bytes(vm, this)?, is_url_alphabet(vm, args.get(0))?);
    let is_padded = !option(vm, args.get(0), "omitPadding")?.to_boolean();
    let view = View::of(vm, array)?;
    let length_of = |count| base64::encoded_len(count, is_padded).unwrap_or(usize::MAX);
    write_text(vm, view, length_of, |bytes, out| _ = base64(is_url, is_padded).encode_slice(bytes, out))
}

fn write_text(
    vm: &Vm,
    view: View,
    length_of: impl Fn(usize) -> usize,
    write: impl Fn(&[u8], &mut [u8]) + Sync,
) -> Completion {
    narrow_text(vm, view.length, length_of, |piece, out| view.lend(piece, |bytes| write(bytes, out)))
        .map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-uint8array.prototype.tohex>
fn to_hex(vm: &Vm, this: Value, _: Args) -> Completion {
    let view = View::of(vm, this_bytes(vm, this)?)?;
    write_text(vm, view, |count| count * 2, write_hex)
}
