//! The primitives under `node:crypto` and Web Crypto. Those check the arguments; here a bad one is only
//! refused.

mod cipher;
mod common_schemes;
mod curves;
mod derive;
mod digest;
mod keys;
mod rsa;

use aes::cipher::{KeyIvInit, StreamCipher};
use gbc_core::members::*;
use gbc_core::*;
use gbc_host::bytes::ByteView;
use subtle::ConstantTimeEq;

use crate::buffer::{new_buffer, with_bytes};

pub static BINDING: Blueprint = Blueprint::object(&[
    &[method("random", 1, random), method("equal", 2, equal)],
    digest::METHODS,
    derive::METHODS,
    cipher::METHODS,
    keys::METHODS,
]);

/// Why an operation failed.
struct Failure(String);

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl Failure {
    fn new(message: &str) -> Self {
        Self(message.into())
    }

    fn throw(self, vm: &Vm) -> Thrown {
        gbc_host::errors::coded(vm, ErrorKind::Error, "ERR_CRYPTO_OPERATION_FAILED", self.0)
    }
}

type Outcome<T = Vec<u8>> = Result<T, Failure>;

fn bytes(vm: &Vm, args: Args, index: usize) -> Completion<Vec<u8>> {
    ByteView::of(vm, args.get(index)).map(ByteView::to_vec)
}

fn deliver(vm: &Vm, outcome: Outcome) -> Completion {
    new_buffer(vm, &outcome.map_err(|failure| failure.throw(vm))?)
}

fn new_handle<T: ObjectData>(vm: &Vm, data: T) -> Value {
    vm.new_data(vm.intrinsic(Intrinsic::ObjectPrototype), data).into()
}

fn handle<T: ObjectData>(vm: &Vm, value: Value) -> Completion<Data<T>> {
    value.data().ok_or_else(|| vm.not_a("handle of the right kind", value))
}

/// Does slow work on another thread. It gives a promise if `is_async`; if not it waits, but heeds the time
/// limit.
fn run_slowly<T: Send + 'static>(
    vm: &Vm,
    is_async: Value,
    work: impl FnOnce() -> T + Send + 'static,
    settle: fn(&Vm, T) -> Completion,
) -> Completion {
    let work: Box<dyn FnOnce() -> T + Send> = Box::new(work);
    if is_async.to_boolean() {
        return gbc_host::task::spawn_blocking(vm, work, settle);
    }
    settle(vm, vm.interruptibly(work)?)
}

/// `random(view)` fills it with a keystream whose key comes fresh from the operating system, which is slow to
/// give many bytes.
fn random(vm: &Vm, _: Value, args: Args) -> Completion {
    const PIECE: usize = 1 << 20;
    let view = ByteView::of(vm, args.get(0))?;
    for start in (0..view.len()).step_by(PIECE) {
        vm.poll()?;
        let mut key = [0; 32];
        getrandom::fill(&mut key).map_err(|error| Failure::from(error).throw(vm))?;
        view.slice(start..start + PIECE).lend(|bytes| {
            ctr::Ctr128BE::<aes::Aes256>::new(&key.into(), &Default::default()).write_keystream(bytes);
        });
    }
    Ok(args.get(0))
}

/// In a time that depends only on the lengths.
fn equal(vm: &Vm, _: Value, args: Args) -> Completion {
    let (left, right) = (ByteView::of(vm, args.get(0))?, ByteView::of(vm, args.get(1))?);
    Ok(with_bytes(left, |left| with_bytes(right, |right| bool::from(left.ct_eq(right)))).into())
}
