//! The bytes make the choices of the generator that `GBC_FUZZER` names.

#![no_main]

use std::sync::LazyLock;

use gbc_fuzz::{Dice, Fuzzer};

static FUZZER: LazyLock<Fuzzer> =
    LazyLock::new(|| std::env::var("GBC_FUZZER").expect("GBC_FUZZER names a fuzzer").parse().unwrap());

libfuzzer_sys::fuzz_target!(|choices: &[u8]| {
    FUZZER.generate(&mut Dice::scripted(choices)).check().unwrap();
});
