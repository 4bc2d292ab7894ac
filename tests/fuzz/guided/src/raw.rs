//! The bytes are an artifact, whose checksum is repaired. Start it with a folder of `.gbc` files.

#![no_main]

use gbc_fuzz::Case;

libfuzzer_sys::fuzz_target!(|artifact: &[u8]| {
    Case::resealed(artifact.into()).check().unwrap();
});
