//! The function properties of the global object, other than `eval`.

mod numbers;
mod uri;

use gbc_core::members::*;
use gbc_core::*;

pub(crate) static PARSE_FLOAT: Blueprint =
    Blueprint::function(Native::new("parseFloat", 1, numbers::parse_float), &[]);
pub(crate) static PARSE_INT: Blueprint =
    Blueprint::function(Native::new("parseInt", 2, numbers::parse_int), &[]);

pub static GLOBAL_FUNCTIONS: &[Member] = &[
    object("parseFloat", &PARSE_FLOAT),
    object("parseInt", &PARSE_INT),
    method("isFinite", 1, numbers::is_finite),
    method("isNaN", 1, numbers::is_nan),
    method("decodeURI", 1, uri::decode_uri),
    method("decodeURIComponent", 1, uri::decode_uri_component),
    method("encodeURI", 1, uri::encode_uri),
    method("encodeURIComponent", 1, uri::encode_uri_component),
    method("escape", 1, uri::escape),
    method("unescape", 1, uri::unescape),
];

/// The value of the character at `index` as a digit.
#[inline]
pub(crate) fn digit_at(chars: Chars, index: usize, radix: u32) -> Option<u32> {
    char::from_u32(chars.get(index)?.into())?.to_digit(radix)
}

/// The value of `count` hexadecimal digits.
#[inline]
pub(crate) fn hex_at(chars: Chars, start: usize, count: usize) -> Option<u16> {
    (start..start + count).try_fold(0, |value, index| Some(value << 4 | digit_at(chars, index, 16)? as u16))
}
