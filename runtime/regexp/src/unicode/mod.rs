//! Unicode data and UTF-16 decoding.

mod case;
mod emoji;
mod property;

pub use case::{close_over_case, equal_ignoring_case, simple_fold, stays_in_ascii};
pub use emoji::property_of_strings;
pub use property::{Property, property};

/// The code point that two units form, if they are a surrogate pair.
#[inline]
pub fn decode_pair(lead: u32, trail: u32) -> Option<u32> {
    (lead & !0x3FF == 0xD800 && trail & !0x3FF == 0xDC00)
        .then(|| 0x1_0000 + ((lead & 0x3FF) << 10 | trail & 0x3FF))
}

/// The characters of `units`: code points if `unicode`, and otherwise the units themselves.
pub fn characters<U: Copy + Into<u32>>(mut units: &[U], unicode: bool) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let first = (*units.split_off_first()?).into();
        let pair = units.first().filter(|_| unicode).and_then(|&next| decode_pair(first, next.into()));
        units = &units[usize::from(pair.is_some())..];
        Some(pair.unwrap_or(first))
    })
}
