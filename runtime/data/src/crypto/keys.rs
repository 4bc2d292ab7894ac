//! Asymmetric keys. One handle serves as both halves of a pair: the caller knows which it stands for.

use std::sync::Arc;

use gbc_builtins::support::pace::BULK;
use gbc_builtins::support::to_text;
use gbc_core::members::*;
use gbc_core::*;
use gbc_host::bytes::ByteView;

use super::{Failure, Outcome, bytes, common_schemes, curves, deliver, handle, new_handle, rsa, run_slowly};
use crate::buffer::{new_buffer, size};

/// About what a key holds outside the heap.
const KEY_SIZE: usize = 2048;

pub static METHODS: &[Member] = &[
    method("generateKey", 4, generate),
    method("keyFromDer", 2, from_der),
    method("keyFromParts", 2, from_parts),
    method("keyKind", 1, |vm, _, args| Ok(vm.string(key(vm, args, 0)?.kind()).into())),
    method("keyParts", 1, parts),
    method("keyToDer", 2, |vm, _, args| deliver(vm, key(vm, args, 0)?.to_der(&to_text(vm, args.get(1))?))),
    method("sign", 7, sign),
    method("verify", 7, verify),
    method("agree", 2, agree),
    method("oaep", 5, oaep),
];

/// How a message is signed. Each kind of key reads what concerns it.
pub struct Scheme {
    /// The number of the hash that made the message.
    pub digest: usize,
    /// `pss` or `pkcs1` for RSA, `der` or `ieee-p1363` for ECDSA.
    pub form: String,
    /// Of PSS. When it is absent, any length is accepted.
    pub salt_length: Option<usize>,
}

pub fn unsupported<T>() -> Outcome<T> {
    Err(Failure::new("The operation is not supported for this type of key"))
}

pub fn private<T>(key: &Option<T>) -> Outcome<&T> {
    key.as_ref().ok_or_else(|| Failure::new("The key is not a private key"))
}

pub trait KeyPair: Send + Sync {
    /// `rsa`, or the name of a curve as JWK has it.
    fn kind(&self) -> &'static str;
    /// The numbers of the key, public ones first: as in JWK for RSA, and else a point and a scalar.
    fn parts(&self) -> Outcome<Vec<Vec<u8>>>;
    /// As `spki`, `pkcs8`, `sec1`, `pkcs1` or `pkcs1-public`.
    fn to_der(&self, format: &str) -> Outcome;

    fn sign(&self, _scheme: &Scheme, _message: &[u8]) -> Outcome {
        unsupported()
    }

    fn verify(&self, _scheme: &Scheme, _message: &[u8], _signature: &[u8]) -> Outcome<bool> {
        unsupported()
    }

    /// The secret that it shares with the owner of a public point.
    fn agree(&self, _point: &[u8]) -> Outcome {
        unsupported()
    }

    fn oaep(&self, _encrypts: bool, _digest: usize, _label: &[u8], _data: &[u8]) -> Outcome {
        unsupported()
    }
}

pub type Shared = Arc<dyn KeyPair>;

/// The ways to get a key of one kind.
pub struct Family {
    pub kind: &'static str,
    /// Takes the size and the exponent of an RSA key.
    pub generate: fn(usize, u64) -> Outcome<Shared>,
    pub from_der: fn(&str, &[u8]) -> Outcome<Shared>,
    pub from_parts: fn(&[Vec<u8>]) -> Outcome<Shared>,
}

static FAMILIES: [&Family; 6] = [
    &rsa::FAMILY,
    &curves::nist_256::FAMILY,
    &curves::nist_384::FAMILY,
    &curves::nist_521::FAMILY,
    &curves::ED25519,
    &curves::X25519,
];

struct Handle(Shared);
untraced!(Handle);
impl ObjectData for Handle {}

fn key(vm: &Vm, args: Args, index: usize) -> Completion<Shared> {
    Ok(handle::<Handle>(vm, args.get(index))?.0.clone())
}

fn deliver_key(vm: &Vm, outcome: Outcome<Shared>) -> Completion {
    vm.charge(KEY_SIZE);
    Ok(new_handle(vm, Handle(outcome.map_err(|failure| failure.throw(vm))?)))
}

fn family(vm: &Vm, args: Args) -> Completion<&'static Family> {
    let kind = to_text(vm, args.get(0))?;
    let found = FAMILIES.into_iter().find(|family| family.kind == kind);
    found.ok_or_else(|| Failure::new("The type of key is not supported").throw(vm))
}

/// `generateKey(kind, isAsync, bits, exponent)`
fn generate(vm: &Vm, _: Value, args: Args) -> Completion {
    let (family, bits, exponent) = (family(vm, args)?, size(args, 2), size(args, 3) as u64);
    run_slowly(vm, args.get(1), move || (family.generate)(bits, exponent), deliver_key)
}

/// `keyFromDer(format, bytes)`
fn from_der(vm: &Vm, _: Value, args: Args) -> Completion {
    let (format, der) = (to_text(vm, args.get(0))?, bytes(vm, args, 1)?);
    let found = FAMILIES.iter().find_map(|family| (family.from_der)(&format, &der).ok());
    deliver_key(
        vm,
        found.ok_or_else(|| Failure::new("The key is malformed, or of a type that is not supported")),
    )
}

/// `keyFromParts(kind, ...parts)`
fn from_parts(vm: &Vm, _: Value, args: Args) -> Completion {
    let family = family(vm, args)?;
    let parts = args.rest(1).iter().map(|&part| ByteView::of(vm, part).map(ByteView::to_vec));
    deliver_key(vm, (family.from_parts)(&parts.collect::<Completion<Vec<_>>>()?))
}

fn parts(vm: &Vm, _: Value, args: Args) -> Completion {
    let buffers = vm.new_array(&[]);
    for part in key(vm, args, 0)?.parts().map_err(|failure| failure.throw(vm))? {
        buffers.push(new_buffer(vm, &part)?);
    }
    Ok(buffers.into())
}

fn scheme(vm: &Vm, args: Args) -> Completion<Scheme> {
    let salt_length = args.get(4).is_number().then(|| size(args, 4).min(u16::MAX.into()));
    Ok(Scheme { digest: size(args, 2), form: to_text(vm, args.get(3))?, salt_length })
}

/// `sign(key, hash, digest, form, saltLength, message, isAsync)`. The message may be left out, except that
/// Ed25519 takes it in place of the hash.
fn sign(vm: &Vm, _: Value, args: Args) -> Completion {
    let (key, hash, scheme) = (key(vm, args, 0)?, bytes(vm, args, 1)?, scheme(vm, args)?);
    let message = ByteView::try_of(args.get(5)).map(ByteView::to_vec);
    let work = move || {
        let common = message.and_then(|message| common_schemes::sign(&*key, &scheme, &message));
        common.unwrap_or_else(|| key.sign(&scheme, &hash))
    };
    let is_long =
        args.all().iter().filter_map(|&value| ByteView::try_of(value)).any(|view| view.len() > BULK);
    if args.get(6).to_boolean() || is_long {
        run_slowly(vm, args.get(6), work, deliver)
    } else {
        deliver(vm, work())
    }
}

/// As `sign`, with the signature last.
fn verify(vm: &Vm, _: Value, args: Args) -> Completion {
    let (key, hash, scheme) = (key(vm, args, 0)?, bytes(vm, args, 1)?, scheme(vm, args)?);
    let (message, signature) = (ByteView::try_of(args.get(5)).map(ByteView::to_vec), bytes(vm, args, 6)?);
    let common = message.and_then(|message| common_schemes::verify(&*key, &scheme, &message, &signature));
    let verdict = common.map_or_else(|| key.verify(&scheme, &hash, &signature), Ok);
    verdict.map(Value::from).map_err(|failure| failure.throw(vm))
}

/// `agree(privateKey, publicKey)`
fn agree(vm: &Vm, _: Value, args: Args) -> Completion {
    let (own, other) = (key(vm, args, 0)?, key(vm, args, 1)?);
    if own.kind() != other.kind() {
        return Err(Failure::new("The keys are of different types").throw(vm));
    }
    deliver(vm, other.parts().and_then(|parts| own.agree(&parts[0])))
}

/// `oaep(key, encrypts, digest, label, data)`
fn oaep(vm: &Vm, _: Value, args: Args) -> Completion {
    let (label, data) = (bytes(vm, args, 3)?, bytes(vm, args, 4)?);
    deliver(vm, key(vm, args, 0)?.oaep(args.get(1).to_boolean(), size(args, 2), &label, &data))
}
