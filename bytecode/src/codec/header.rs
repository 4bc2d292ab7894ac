//! The fixed-size start of an artifact: magic, version, producer and checksum.

use xxhash_rust::xxh3::xxh3_64;

use super::{MAX_ARTIFACT_BYTES, Writer};
use crate::LoadError;

pub const FORMAT_VERSION: u16 = 96;

const MAGIC: &[u8; 4] = b"GBC\0";
const PRODUCER: &[u8; 8] = b"gbc-jit\0";
const CHECKSUM_OFFSET: usize = MAGIC.len() + size_of::<u16>() + PRODUCER.len();
pub(crate) const LENGTH: usize = CHECKSUM_OFFSET + size_of::<u64>();

/// Leaves the checksum for [`seal`] to fill in.
pub(super) fn write(out: &mut Writer) {
    out.raw(MAGIC);
    out.raw(&FORMAT_VERSION.to_le_bytes());
    out.raw(PRODUCER);
    out.raw(&0u64.to_le_bytes());
}

/// Writes the checksum of what follows the header. It panics if there is no room for a header.
pub fn seal(artifact: &mut [u8]) {
    let (header, body) = artifact.split_at_mut(LENGTH);
    header[CHECKSUM_OFFSET..].copy_from_slice(&xxh3_64(body).to_le_bytes());
}

/// Checks what the header alone can show, and returns the recorded checksum.
pub(crate) fn identify(bytes: &[u8]) -> Result<u64, LoadError> {
    let rest = bytes.strip_prefix(MAGIC).ok_or(LoadError::NotAnArtifact)?;
    let (version, rest) = rest.split_first_chunk().ok_or(LoadError::TruncatedHeader)?;
    match u16::from_le_bytes(*version) {
        FORMAT_VERSION => {}
        older @ ..FORMAT_VERSION => return Err(LoadError::VersionTooOld(older)),
        newer => return Err(LoadError::VersionTooNew(newer)),
    }
    let (producer, rest) = rest.split_first_chunk().ok_or(LoadError::TruncatedHeader)?;
    if producer != PRODUCER {
        let padding = producer.iter().rev().take_while(|&&byte| byte == 0).count();
        return Err(LoadError::ForeignProducer(
            producer[..producer.len() - padding].escape_ascii().to_string(),
        ));
    }
    Ok(u64::from_le_bytes(*rest.first_chunk().ok_or(LoadError::TruncatedHeader)?))
}

pub(crate) fn check(artifact: &[u8]) -> Result<(), LoadError> {
    let checksum = identify(artifact)?;
    if artifact.len() > MAX_ARTIFACT_BYTES {
        return Err(LoadError::TooLarge);
    }
    if xxh3_64(&artifact[LENGTH..]) == checksum { Ok(()) } else { Err(LoadError::Checksum) }
}
