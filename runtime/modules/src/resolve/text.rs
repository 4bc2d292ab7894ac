//! Reading source files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// In the order in which they are tried after a specifier that has none.
pub const SOURCE_EXTENSIONS: [&str; 7] = ["js", "mjs", "cjs", "jsx", "ts", "mts", "tsx"];
pub const MAX_SOURCE_BYTES: u64 = 256 << 20;

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SOURCE_EXTENSIONS.iter().any(|&known| extension == known))
}

/// Reads UTF-8 text of at most `limit` bytes, without its byte order mark.
pub fn read_text(path: &Path, limit: u64) -> io::Result<String> {
    decode(read_bytes(path, limit)?)
}

pub(super) fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read_limited(&file, file.metadata()?.len(), limit)
}

/// `expected` is the size, as far as that is known beforehand.
pub fn read_limited(source: impl Read, expected: u64, limit: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20));
    if expected > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected as usize);
    if source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

/// UTF-8 text, without its byte order mark.
pub fn decode(bytes: Vec<u8>) -> io::Result<String> {
    let mut text = String::from_utf8(bytes).map_err(|error| {
        io::Error::other(format!("it is not UTF-8 text (at byte {})", error.utf8_error().valid_up_to()))
    })?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}
