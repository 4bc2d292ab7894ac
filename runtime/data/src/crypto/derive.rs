//! Deriving keys from passwords and from other keys. Each function takes `(isAsync, secret, salt, length,
//! ...)`.

use gbc_core::members::*;
use gbc_core::*;

use super::digest::with_sha;
use super::{Failure, Outcome, bytes, deliver, run_slowly};
use crate::buffer::size;

/// PBKDF2 with fewer rounds than this, counted over all blocks, is over before a thread would have started.
const QUICK_ROUNDS: usize = 1 << 16;

/// The same for a secret and a salt of fewer bytes than this.
const QUICK_BYTES: usize = 1 << 10;

pub static METHODS: &[Member] =
    &[method("pbkdf2", 6, pbkdf2), method("hkdf", 6, hkdf), method("scrypt", 7, scrypt)];

fn derive(
    vm: &Vm,
    args: Args,
    is_quick: bool,
    fill: impl FnOnce(&[u8], &[u8], &mut [u8]) -> Outcome<()> + Send + 'static,
) -> Completion {
    let (secret, salt, length) = (bytes(vm, args, 1)?, bytes(vm, args, 2)?, size(args, 3));
    vm.reserve_memory(length)?;
    let is_quick = is_quick && secret.len() + salt.len() < QUICK_BYTES;
    let work = move || {
        let mut key = vec![0; length];
        if length == 0 { Ok(key) } else { fill(&secret, &salt, &mut key).map(|()| key) }
    };
    if is_quick && !args.get(0).to_boolean() {
        deliver(vm, work())
    } else {
        run_slowly(vm, args.get(0), work, deliver)
    }
}

/// `..., digest, rounds`
fn pbkdf2(vm: &Vm, _: Value, args: Args) -> Completion {
    let (digest, rounds) = (size(args, 4), size(args, 5) as u32);
    derive(
        vm,
        args,
        (rounds as usize).saturating_mul(size(args, 3).div_ceil(20)) < QUICK_ROUNDS,
        move |secret, salt, key| with_sha!(digest, D => pbkdf2::pbkdf2_hmac::<D>(secret, salt, rounds, key)),
    )
}

/// `..., digest, info`
fn hkdf(vm: &Vm, _: Value, args: Args) -> Completion {
    let (digest, info) = (size(args, 4), bytes(vm, args, 5)?);
    derive(vm, args, true, move |secret, salt, key| {
        with_sha!(digest, D => hkdf::Hkdf::<D>::new(Some(salt), secret).expand(&info, key))?
            .map_err(|_| Failure::new("Invalid key length"))
    })
}

/// `..., log2(cost), blockSize, parallelization`
fn scrypt(vm: &Vm, _: Value, args: Args) -> Completion {
    let params = scrypt::Params::new(size(args, 4) as u8, size(args, 5) as u32, size(args, 6) as u32)
        .map_err(|error| Failure::from(error).throw(vm))?;
    let blocks = (params.n() + u64::from(params.p())).saturating_mul(params.r().into());
    vm.reserve_memory(blocks.saturating_mul(128).min(1 << 48) as usize)?;
    derive(vm, args, false, move |secret, salt, key| Ok(scrypt::scrypt(secret, salt, &params, key)?))
}
