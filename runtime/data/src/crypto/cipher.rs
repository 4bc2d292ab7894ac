//! AES in its modes. Padding, and gathering whole blocks, are left to the caller.

use std::cell::RefCell;

use aes::Block;
use aes::cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, KeyInit, KeyIvInit,
    StreamCipher,
};
use gbc_builtins::support::to_text;
use gbc_core::members::*;
use gbc_core::*;
use gbc_host::bytes::ByteView;
use ghash::GHash;
use ghash::universal_hash::UniversalHash;

use super::{Failure, Outcome, bytes, deliver, handle, new_handle};
use crate::buffer::{allocate, new_buffer};

/// So much stays in the nearest cache from being copied until it has been authenticated.
const PIECE: usize = 16 * 1024;

pub static METHODS: &[Member] = &[
    method("cipher", 4, open),
    method("transform", 2, transform),
    method("authenticate", 2, authenticate),
    method("tag", 1, tag),
    method("wrapKey", 3, wrap_key),
];

/// Evaluates `$body` with `$Aes` as the cipher for a key of that length.
macro_rules! with_aes {
    ($key:expr, $Aes:ident => $body:expr) => {
        super::digest::with_types!($key.len(), $Aes => $body; 16 aes::Aes128, 24 aes::Aes192, 32 aes::Aes256)
    };
}

type Transform = Box<dyn FnMut(&mut [u8]) -> Outcome<()> + Send>;

fn by_blocks(mut apply: impl FnMut(&mut [Block]) + Send + 'static) -> Transform {
    Box::new(move |bytes| {
        apply(Block::slice_as_chunks_mut(bytes).0);
        Ok(())
    })
}

fn by_keystream(mut stream: impl StreamCipher + Send + 'static) -> Transform {
    Box::new(move |bytes| Ok(stream.try_apply_keystream(bytes)?))
}

fn new_transform(mode: &str, encrypts: bool, key: &[u8], iv: &[u8]) -> Outcome<Transform> {
    with_aes!(key, Aes => match (mode, encrypts) {
        ("ctr", _) => by_keystream(ctr::Ctr128BE::<Aes>::new_from_slices(key, iv)?),
        ("gcm", _) => by_keystream(ctr::Ctr32BE::<Aes>::new_from_slices(key, iv)?),
        ("cbc", true) => {
            let mut chain = cbc::Encryptor::<Aes>::new_from_slices(key, iv)?;
            by_blocks(move |blocks| chain.encrypt_blocks(blocks))
        }
        ("cbc", false) => {
            let mut chain = cbc::Decryptor::<Aes>::new_from_slices(key, iv)?;
            by_blocks(move |blocks| chain.decrypt_blocks(blocks))
        }
        _ => {
            let aes = Aes::new_from_slice(key)?;
            let apply = if encrypts { Aes::encrypt_blocks } else { Aes::decrypt_blocks };
            by_blocks(move |blocks| apply(&aes, blocks))
        }
    })
}

/// The authenticating half of GCM (NIST SP 800-38D), for input that comes in pieces and an IV of any length.
#[derive(Clone)]
struct Authenticator {
    hash: GHash,
    /// The bytes after the last whole block.
    partial: Vec<u8>,
    /// Of the associated data, and of the ciphertext.
    lengths: [u64; 2],
}

impl Authenticator {
    fn absorb(&mut self, part: usize, bytes: &[u8]) {
        if part == 1 && self.lengths[1] == 0 {
            self.hash.update_padded(&std::mem::take(&mut self.partial));
        }
        self.lengths[part] += bytes.len() as u64;
        let (start, rest) = bytes.split_at(bytes.len().min(16 - self.partial.len()));
        self.partial.extend_from_slice(start);
        if self.partial.len() == 16 {
            let (blocks, partial) = rest.split_at(rest.len() / 16 * 16);
            self.hash.update_padded(&self.partial);
            self.hash.update_padded(blocks);
            self.partial = partial.into();
        }
    }

    fn finish(mut self) -> [u8; 16] {
        self.hash.update_padded(&self.partial);
        self.hash.update_padded(self.lengths.map(|length| (length * 8).to_be_bytes()).as_flattened());
        self.hash.finalize().into()
    }
}

struct State {
    transform: Transform,
    encrypts: bool,
    /// With what masks the tag.
    authenticator: Option<(Authenticator, [u8; 16])>,
}

impl State {
    fn new(mode: &str, encrypts: bool, key: &[u8], iv: &[u8]) -> Outcome<Self> {
        if mode != "gcm" {
            return Ok(Self {
                transform: new_transform(mode, encrypts, key, iv)?,
                encrypts,
                authenticator: None,
            });
        }
        let (mut hash_key, mut mask) = ([0; 16], [0; 16]);
        new_transform("ecb", true, key, &[])?(&mut hash_key)?;
        let authenticator =
            Authenticator { hash: GHash::new(&hash_key.into()), partial: Vec::new(), lengths: [0; 2] };
        let counter = if iv.len() == 12 {
            [iv, &[0, 0, 0, 1]].concat()
        } else {
            let mut of_iv = authenticator.clone();
            of_iv.absorb(1, iv);
            of_iv.finish().into()
        };
        let mut transform = new_transform(mode, encrypts, key, &counter)?;
        transform(&mut mask)?;
        Ok(Self { transform, encrypts, authenticator: Some((authenticator, mask)) })
    }

    fn run(&mut self, bytes: &mut [u8]) -> Outcome<()> {
        if self.encrypts {
            (self.transform)(bytes)?;
        }
        if let Some((authenticator, _)) = self.authenticator.as_mut().filter(|_| !bytes.is_empty()) {
            authenticator.absorb(1, bytes);
        }
        if !self.encrypts {
            (self.transform)(bytes)?;
        }
        Ok(())
    }
}

struct Cipher(RefCell<State>);
untraced!(Cipher);
impl ObjectData for Cipher {}

/// `cipher(mode, encrypts, key, iv)`
fn open(vm: &Vm, _: Value, args: Args) -> Completion {
    let state = State::new(
        &to_text(vm, args.get(0))?,
        args.get(1).to_boolean(),
        &bytes(vm, args, 2)?,
        &bytes(vm, args, 3)?,
    );
    let state = state.map_err(|failure| failure.throw(vm))?;
    vm.charge(size_of_val(&*state.transform));
    Ok(new_handle(vm, Cipher(state.into())))
}

/// `transform(cipher, bytes)`
fn transform(vm: &Vm, _: Value, args: Args) -> Completion {
    let (cipher, input) = (handle::<Cipher>(vm, args.get(0))?, ByteView::of(vm, args.get(1))?);
    let result = allocate(vm, input.len())?;
    let (output, state) = (ByteView::of(vm, result)?, &mut *cipher.0.borrow_mut());
    for start in (0..input.len()).step_by(PIECE) {
        vm.poll()?;
        let piece = output.slice(start..start + PIECE);
        input.slice(start..start + PIECE).copy_to(vm, piece)?;
        piece.lend(|bytes| state.run(bytes)).map_err(|failure| failure.throw(vm))?;
    }
    Ok(result)
}

/// `authenticate(cipher, associatedData)`, before any text.
fn authenticate(vm: &Vm, _: Value, args: Args) -> Completion {
    if let Some((authenticator, _)) = &mut handle::<Cipher>(vm, args.get(0))?.0.borrow_mut().authenticator {
        authenticator.absorb(0, &bytes(vm, args, 1)?);
    }
    Ok(Value::UNDEFINED)
}

fn tag(vm: &Vm, _: Value, args: Args) -> Completion {
    let authenticator = handle::<Cipher>(vm, args.get(0))?.0.borrow().authenticator.clone();
    let (authenticator, mask) = authenticator.ok_or_else(|| Failure::new("The mode has no tag").throw(vm))?;
    new_buffer(vm, &(u128::from_ne_bytes(authenticator.finish()) ^ u128::from_ne_bytes(mask)).to_ne_bytes())
}

/// `wrapKey(wraps, key, data)`: RFC 3394, in either direction.
fn wrap_key(vm: &Vm, _: Value, args: Args) -> Completion {
    let (key, data) = (bytes(vm, args, 1)?, bytes(vm, args, 2)?);
    let run = || {
        let mut room = vec![0; data.len() + 8];
        with_aes!(key, Aes => {
            let cipher = aes_kw::AesKw::<Aes>::new_from_slice(&key)?;
            match args.get(0).to_boolean() {
                true => cipher.wrap_key(&data, &mut room)?.to_vec(),
                false => cipher.unwrap_key(&data, &mut room)?.to_vec(),
            }
        })
    };
    deliver(vm, run())
}
