//! Base64 and hexadecimal, for `Uint8Array` and for the host's buffers.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurposeConfig, Simd};

const FORGIVING: GeneralPurposeConfig = GeneralPurposeConfig::new()
    .with_decode_allow_trailing_bits(true)
    .with_decode_padding_mode(DecodePaddingMode::Indifferent);

/// Its decoder takes text with or without padding, and ignores spare bits.
pub fn base64(is_url: bool, is_padded: bool) -> &'static impl Engine {
    static ENGINES: LazyLock<[[Simd; 2]; 2]> = LazyLock::new(|| {
        let configs = [false, true].map(|is_padded| FORGIVING.with_encode_padding(is_padded));
        [configs.map(Simd::standard), configs.map(Simd::url_safe)]
    });
    &ENGINES[usize::from(is_url)][usize::from(is_padded)]
}

/// `out` is twice as long as `bytes`.
pub fn write_hex(bytes: &[u8], out: &mut [u8]) {
    let digit = |half: u8| half + if half < 10 { b'0' } else { b'a' - 10 };
    for (pair, byte) in out.as_chunks_mut().0.iter_mut().zip(bytes) {
        *pair = [digit(byte >> 4), digit(byte & 15)];
    }
}

/// Stops at the first pair that is no number.
pub fn read_hex(text: &[u8]) -> Vec<u8> {
    // Neither of these branches, so that both loops become vector code.
    let is_digit = |digit: &u8| (digit.wrapping_sub(b'0') < 10) | ((digit | 0x20).wrapping_sub(b'a') < 6);
    let value = |digit: u8| (digit & 15) + 9 * (digit >> 6);
    let blocks = text.as_chunks::<64>().0.iter();
    let whole =
        64 * blocks.take_while(|block| block.iter().fold(true, |all, digit| all & is_digit(digit))).count();
    let valid = &text[..whole + text[whole..].iter().take_while(|digit| is_digit(digit)).count()];
    valid.as_chunks().0.iter().map(|&[high, low]| value(high) << 4 | value(low)).collect()
}
