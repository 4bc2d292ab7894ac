//! Deflate, in its three framings. Each step gives a bounded piece of output, so that the caller decides how
//! much a small input may grow to.

use std::cell::RefCell;

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use gbc_builtins::support::pace::{in_pieces, to_utf8};
use gbc_core::members::*;
use gbc_core::*;
use gbc_host::bytes::ByteView;

use crate::buffer::{new_buffer, size, with_bytes};

/// The most input that one step takes.
const MAX_INPUT: usize = 64 * 1024;
/// About what a compressor holds outside the heap.
const STATE_SIZE: usize = 400 * 1024;

pub static BINDING: Blueprint = Blueprint::object(&[&[
    method("open", 5, open),
    method("step", 4, step),
    method("close", 1, |vm, _, args| codec(vm, args).map(|codec| codec.0.take()).map(|_| Value::UNDEFINED)),
    method("setLevel", 2, set_level),
    method("crc32", 2, crc32),
]]);

enum Engine {
    Compress(Compress),
    /// With the dictionary for which the data may ask.
    Decompress(Decompress, Option<Vec<u8>>),
}

/// Empty once it is closed.
struct Codec(RefCell<Option<Engine>>);
untraced!(Codec);
impl ObjectData for Codec {}

fn codec(vm: &Vm, args: Args) -> Completion<Data<Codec>> {
    args.get(0).data().ok_or_else(|| vm.not_a("codec", args.get(0)))
}

fn level(args: Args, index: usize) -> Compression {
    Compression::new(size(args, index).min(9) as u32)
}

/// `open(compresses, framing, level, windowBits, dictionary)`, with a framing of `zlib`, `gzip` or `raw`.
fn open(vm: &Vm, _: Value, args: Args) -> Completion {
    let (framing, bits) = (args.get(1).to_string(vm)?.to_string(), size(args, 3).clamp(9, 15) as u8);
    let dictionary = ByteView::try_of(args.get(4)).filter(|_| framing != "gzip").map(ByteView::to_vec);
    let engine = if args.get(0).to_boolean() {
        let mut state = match &*framing {
            "gzip" => Compress::new_gzip(level(args, 2), bits),
            _ => Compress::new_with_window_bits(level(args, 2), framing == "zlib", bits),
        };
        let primed = dictionary.map(|dictionary| state.set_dictionary(&dictionary));
        primed.transpose().map_err(|error| vm.type_error(error))?;
        Engine::Compress(state)
    } else {
        let mut state = match &*framing {
            "gzip" => Decompress::new_gzip(bits),
            _ => Decompress::new_with_window_bits(framing == "zlib", bits),
        };
        let primed =
            dictionary.as_ref().filter(|_| framing == "raw").map(|bytes| state.set_dictionary(bytes));
        primed.transpose().map_err(|error| vm.type_error(error))?;
        Engine::Decompress(state, dictionary)
    };
    vm.reserve_memory(STATE_SIZE)?;
    vm.charge(STATE_SIZE);
    Ok(vm.new_data(vm.intrinsic(Intrinsic::ObjectPrototype), Codec(Some(engine).into())).into())
}

impl Engine {
    fn total_in(&self) -> u64 {
        match self {
            Self::Compress(state) => state.total_in(),
            Self::Decompress(state, _) => state.total_in(),
        }
    }

    /// `flush` is one of zlib's numbers. A failure is a code and a message.
    fn run(&mut self, input: &[u8], output: &mut Vec<u8>, flush: usize) -> Result<Status, (&str, String)> {
        match self {
            Self::Compress(state) => {
                use FlushCompress::*;
                let flush = [None, Partial, Sync, Full, Finish].get(flush).copied().unwrap_or(Partial);
                state
                    .compress_vec(input, output, flush)
                    .map_err(|error| ("Z_STREAM_ERROR", error.to_string()))
            }
            Self::Decompress(state, dictionary) => {
                match state.decompress_vec(input, output, FlushDecompress::None) {
                    Err(error) if error.needs_dictionary().is_some() => {
                        let dictionary =
                            dictionary.as_ref().ok_or(("Z_NEED_DICT", "Missing dictionary".into()))?;
                        state
                            .set_dictionary(dictionary)
                            .map_err(|_| ("Z_NEED_DICT", "Bad dictionary".into()))?;
                        Ok(Status::Ok)
                    }
                    result => result
                        .map_err(|error| ("Z_DATA_ERROR", error.message().unwrap_or("invalid data").into())),
                }
            }
        }
    }
}

/// `step(codec, input, flush, room)` gives `[output, bytesUsed, hasEnded]`. The flush applies at the input's
/// end.
fn step(vm: &Vm, _: Value, args: Args) -> Completion {
    let (codec, input) = (codec(vm, args)?, ByteView::of(vm, args.get(1))?);
    let flush = if input.len() > MAX_INPUT { 0 } else { size(args, 2) };
    vm.reserve_memory(size(args, 3))?;
    let (mut output, mut engine) = (Vec::with_capacity(size(args, 3)), codec.0.borrow_mut());
    let engine = engine.as_mut().ok_or_else(|| vm.error(ErrorKind::Error, &"zlib binding closed"))?;
    let before = engine.total_in();
    let status = with_bytes(input.slice(0..MAX_INPUT), |input| engine.run(input, &mut output, flush))
        .map_err(|(code, message)| gbc_host::errors::coded(vm, ErrorKind::Error, code, message))?;
    let used = Value::number((engine.total_in() - before) as f64);
    Ok(vm.new_array(&[new_buffer(vm, &output)?, used, (status == Status::StreamEnd).into()]).into())
}

/// `setLevel(codec, level)`, after a flush.
fn set_level(vm: &Vm, _: Value, args: Args) -> Completion {
    if let Some(Engine::Compress(state)) = &mut *codec(vm, args)?.0.borrow_mut() {
        state.set_level(level(args, 1)).map_err(|error| vm.type_error(error))?;
    }
    Ok(Value::UNDEFINED)
}

/// `crc32(data, initial)`
fn crc32(vm: &Vm, _: Value, args: Args) -> Completion {
    let mut hasher = crc32fast::Hasher::new_with_initial(args.get(1).to_uint32(vm)?);
    if let Some(text) = args.get(0).as_string() {
        let bytes = to_utf8(vm, text.chars())?;
        in_pieces(vm, 0..bytes.len(), |piece| hasher.update(&bytes[piece]))?;
    } else {
        ByteView::of(vm, args.get(0))?.lend_in_pieces(vm, |bytes| hasher.update(bytes))?;
    }
    Ok(Value::number(hasher.finalize().into()))
}
