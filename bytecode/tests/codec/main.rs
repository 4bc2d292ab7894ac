//! The codec, the verifier and the disassembler, through their public API.

mod bytes;
mod code;
mod manual;
mod round_trip;
mod sample;
mod tables;
