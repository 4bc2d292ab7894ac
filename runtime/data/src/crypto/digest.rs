//! Hashes and HMAC.

use std::cell::RefCell;

use gbc_builtins::support::pace::in_pieces;
use gbc_core::members::*;
use gbc_core::*;
use gbc_host::bytes::ByteView;
use hmac::{KeyInit, SimpleHmac};
use sha2::digest::{FixedOutput, Update};

use super::{Outcome, handle, new_handle};
use crate::buffer::{Encoding, new_buffer};

pub static METHODS: &[Member] = &[
    method("hasher", 2, |vm, _, args| Ok(wrap(vm, start(vm, args.get(0), args.get(1))?))),
    method("copyHasher", 1, |vm, _, args| Ok(wrap(vm, hasher(vm, args)?.0.borrow().copy()))),
    method("absorb", 3, absorb),
    method("digest", 2, |vm, _, args| finish(vm, &**hasher(vm, args)?.0.borrow(), args.get(1))),
    method("hash", 4, hash),
];

/// Evaluates `$body` with `$D` as the hash of that number in `internal/crypto/common`, if it is one of the
/// four that keys are derived and signatures made with.
macro_rules! with_sha {
    ($number:expr, $D:ident => $body:expr) => {
        $crate::crypto::digest::with_types!($number, $D => $body;
            0 sha1::Sha1, 1 sha2::Sha256, 2 sha2::Sha384, 3 sha2::Sha512)
    };
}

macro_rules! with_types {
    ($number:expr, $D:ident => $body:expr; $($index:literal $type:ty),*) => {
        match $number {
            $($index => {
                type $D = $type;
                Ok($body)
            })*
            _ => Err($crate::crypto::Failure::new("The digest is not supported for this use")),
        }
    };
}
pub(super) use {with_sha, with_types};

trait Hasher: Send {
    fn absorb(&mut self, bytes: &[u8]);
    fn finish(&self, receive: &mut dyn FnMut(&[u8]) -> Completion) -> Completion;
    fn copy(&self) -> Box<dyn Hasher>;
}

impl<T: Update + FixedOutput + Clone + Send + 'static> Hasher for T {
    fn absorb(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn finish(&self, receive: &mut dyn FnMut(&[u8]) -> Completion) -> Completion {
        receive(&self.clone().finalize_fixed())
    }

    fn copy(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }
}

struct Running(RefCell<Box<dyn Hasher>>);
untraced!(Running);
impl ObjectData for Running {}

fn wrap(vm: &Vm, hasher: Box<dyn Hasher>) -> Value {
    vm.charge(size_of_val(&*hasher));
    new_handle(vm, Running(hasher.into()))
}

fn hasher(vm: &Vm, args: Args) -> Completion<Data<Running>> {
    handle(vm, args.get(0))
}

/// An HMAC if there is a key.
fn start(vm: &Vm, number: Value, key: Value) -> Completion<Box<dyn Hasher>> {
    let key = ByteView::try_of(key).map(ByteView::to_vec);
    let hasher: Outcome<Box<dyn Hasher>> = with_types!(number.to_uint32(vm)?, D => match &key {
        Some(key) => Box::new(SimpleHmac::<D>::new_from_slice(key).expect("any length will do")),
        None => Box::new(D::default()),
    };
        0 sha1::Sha1, 1 sha2::Sha256, 2 sha2::Sha384, 3 sha2::Sha512, 4 md5::Md5, 5 sha2::Sha224,
        6 sha2::Sha512_256, 7 sha3::Sha3_256, 8 sha3::Sha3_384, 9 sha3::Sha3_512, 10 ripemd::Ripemd160);
    hasher.map_err(|failure| failure.throw(vm))
}

fn feed(vm: &Vm, hasher: &mut dyn Hasher, data: Value, encoding: Encoding) -> Completion<()> {
    if let Some(text) = data.as_string() {
        let bytes = encoding.encode(vm, text.chars())?;
        return in_pieces(vm, 0..bytes.len(), |piece| hasher.absorb(&bytes[piece]));
    }
    ByteView::of(vm, data)?.lend_in_pieces(vm, |bytes| hasher.absorb(bytes))
}

/// A string if there is an encoding, or else a Buffer.
fn finish(vm: &Vm, hasher: &dyn Hasher, encoding: Value) -> Completion {
    hasher.finish(&mut |bytes| match Encoding::of(encoding) {
        Some(encoding) => encoding.decode(vm, bytes).map(Value::from),
        None => new_buffer(vm, bytes),
    })
}

/// `absorb(hasher, data, encoding)`
fn absorb(vm: &Vm, _: Value, args: Args) -> Completion {
    let hasher = hasher(vm, args)?;
    feed(vm, &mut **hasher.0.borrow_mut(), args.get(1), Encoding::argument(args, 2))
        .map(|()| Value::UNDEFINED)
}

/// `hash(digest, data, outputEncoding, key)`
fn hash(vm: &Vm, _: Value, args: Args) -> Completion {
    let mut hasher = start(vm, args.get(0), args.get(3))?;
    feed(vm, &mut *hasher, args.get(1), Encoding::Utf8)?;
    finish(vm, &*hasher, args.get(2))
}
