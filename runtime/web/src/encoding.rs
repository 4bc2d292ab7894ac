//! `native:encoding`: between strings and bytes.

use std::cell::RefCell;
use std::ops::Range;

use encoding_rs::{DecoderResult, Encoding};
use gbc_builtins::binary::new_uint8_array;
use gbc_builtins::support::pace::{BULK, find_in_pieces, on_text, to_utf8};
use gbc_core::members::*;
use gbc_core::*;
use gbc_host::bytes::ByteView;

pub static BINDING: Blueprint = Blueprint::object(&[&[
    method("encodeUtf8", 1, |vm, _, args| new_bytes(vm, &to_utf8(vm, args.get(0).to_string(vm)?.chars())?)),
    method("encodeInto", 2, encode_into),
    method("decodeUtf8", 2, decode_utf8),
    method("encodingName", 1, encoding_name),
    method("newDecoder", 2, new_decoder),
    method("decode", 4, decode),
    method("percentDecode", 1, percent_decode),
    method("findAll", 2, find_all),
]]);

pub fn new_bytes(vm: &Vm, bytes: &[u8]) -> Completion {
    new_uint8_array(vm, bytes).map(Value::from)
}

pub fn new_string(vm: &Vm, text: &str) -> Completion {
    vm.check_string_length(text.len()).map(|()| vm.string(text).into())
}

fn new_chars(vm: &Vm, chars: Chars) -> Completion {
    vm.check_string_length(chars.len()).map(|()| vm.string_from(chars).into())
}

/// Lone surrogates become U+FFFD.
pub fn utf8(text: JsString) -> Vec<u8> {
    text.chars().to_utf8().into_owned()
}

fn encode_into(vm: &Vm, _: Value, args: Args) -> Completion {
    let (text, view) = (args.get(0).to_string(vm)?, ByteView::of(vm, args.get(1))?);
    // The conversion may scribble beyond what it writes.
    let mut bytes = vec![0; view.len().min(3 * text.len())];
    let (read, written) = text.chars().write_utf8(&mut bytes);
    view.write(&bytes[..written]);
    let result = vm.new_object();
    result.define_field(vm, vm.key("read"), Value::number(read as f64))?;
    result.define_field(vm, vm.key("written"), Value::number(written as f64))?;
    Ok(result.into())
}

/// `(bytes, keepsMark)`
fn decode_utf8(vm: &Vm, _: Value, args: Args) -> Completion {
    let (view, mark) = (ByteView::of(vm, args.get(0))?, "\u{feff}".as_bytes());
    let skips_mark = !args.get(1).to_boolean() && view.lend(|bytes| bytes.starts_with(mark));
    view.slice(if skips_mark { mark.len() } else { 0 }..view.len()).to_text(vm).map(Value::from)
}

fn encoding(vm: &Vm, label: Value) -> Completion<Option<&'static Encoding>> {
    Ok(Encoding::for_label_no_replacement(&utf8(label.to_string(vm)?)))
}

fn encoding_name(vm: &Vm, _: Value, args: Args) -> Completion {
    let name = encoding(vm, args.get(0))?.map(|encoding| encoding.name().to_ascii_lowercase());
    Ok(name.map_or(Value::UNDEFINED, |name| vm.string(&name).into()))
}

/// Empty once it has been given the last bytes.
struct Decoder(RefCell<Option<encoding_rs::Decoder>>);
untraced!(Decoder);
impl ObjectData for Decoder {}

/// `(name, keepsMark)`
fn new_decoder(vm: &Vm, _: Value, args: Args) -> Completion {
    let decoder = encoding(vm, args.get(0))?.map(|encoding| match args.get(1).to_boolean() {
        true => encoding.new_decoder_without_bom_handling(),
        false => encoding.new_decoder_with_bom_removal(),
    });
    Ok(vm.new_exotic(None, Kind::Data, Decoder(decoder.into())).into())
}

/// `(decoder, bytes, isFatal, isLast)`. It gives undefined for a fatal error.
fn decode(vm: &Vm, _: Value, args: Args) -> Completion {
    let (view, is_fatal, is_last) =
        (ByteView::of(vm, args.get(1))?, args.get(2).to_boolean(), args.get(3).to_boolean());
    let state = args.get(0).data::<Decoder>();
    let Some((state, mut decoder)) = state.and_then(|state| Some((state, state.0.take()?))) else {
        return Err(vm.not_a("decoder", args.get(0)));
    };
    vm.reserve_memory(view.len())?;
    let mut units = Vec::new();
    let is_latin1 = view.lend(|bytes| {
        // After one byte the decoder no longer looks for a mark, and can say whether the rest stands for itself.
        let (first, rest) = bytes.split_at(bytes.len().min(1));
        decode_onto(&mut units, &mut decoder, first, is_fatal, false)?;
        Some(
            Chars::Utf16(&units) == Chars::Latin1(first)
                && decoder.latin1_byte_compatible_up_to(rest) == Some(rest.len()),
        )
    });
    let Some(is_latin1) = is_latin1 else { return Ok(Value::UNDEFINED) };
    let fails = |piece: Range<usize>| {
        let is_last = is_last && piece.end == view.len();
        let decoded =
            view.slice(piece).lend(|bytes| decode_onto(&mut units, &mut decoder, bytes, is_fatal, is_last));
        decoded.is_none().then_some(())
    };
    if !is_latin1 && find_in_pieces(vm, view.len().min(1)..view.len(), true, fails)?.is_some() {
        return Ok(Value::UNDEFINED);
    }
    state.0.replace((!is_last).then_some(decoder));
    match is_latin1 {
        true => view.to_latin1(vm).map(Value::from),
        false => new_chars(vm, Chars::Utf16(&units)),
    }
}

/// Gives nothing for a fatal error.
fn decode_onto(
    units: &mut Vec<u16>,
    decoder: &mut encoding_rs::Decoder,
    bytes: &[u8],
    is_fatal: bool,
    is_last: bool,
) -> Option<()> {
    let start = units.len();
    units.resize(start + decoder.max_utf16_buffer_length(bytes.len())?, 0);
    let written = match is_fatal {
        true => match decoder.decode_to_utf16_without_replacement(bytes, &mut units[start..], is_last) {
            (DecoderResult::InputEmpty, _, written) => written,
            _ => return None,
        },
        false => decoder.decode_to_utf16(bytes, &mut units[start..], is_last).2,
    };
    units.truncate(start + written);
    Some(())
}

fn percent_decode(vm: &Vm, _: Value, args: Args) -> Completion {
    let decode = |text: Chars| percent_encoding::percent_decode(&text.to_utf8()).collect::<Vec<_>>();
    new_bytes(vm, &on_text(vm, args.get(0).to_string(vm)?.chars(), BULK, decode)?)
}

/// `(bytes, text)`: the offsets at which the text occurs.
fn find_all(vm: &Vm, _: Value, args: Args) -> Completion {
    let needle = utf8(args.get(1).to_string(vm)?);
    let bytes = ByteView::of(vm, args.get(0))?.to_vec();
    let offsets = memchr::memmem::find_iter(&bytes, &needle).map(|offset| Value::number(offset as f64));
    Ok(vm.array_from(List::collect(vm, offsets)).into())
}
