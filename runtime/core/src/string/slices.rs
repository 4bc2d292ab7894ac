//! Comparing, copying and scanning bytes where the C library is slow. A few are handled as two words that overlap.

pub const SHORT: usize = 16;

#[inline(always)]
fn ends<const N: usize>(bytes: &[u8]) -> Option<([u8; N], [u8; N])> {
    Some((*bytes.first_chunk()?, *bytes.last_chunk()?))
}

/// Words that between them hold each of up to [`SHORT`] bytes, and nothing else. `None` for no bytes or more.
#[inline(always)]
pub fn words(bytes: &[u8]) -> Option<[u64; 2]> {
    let quarters =
        |first, last| [u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last)); 2];
    match bytes.len() {
        8..=SHORT => ends(bytes).map(|(first, last)| [first, last].map(u64::from_le_bytes)),
        4..8 => ends(bytes).map(|(first, last)| quarters(first, last)),
        length @ 1..4 => {
            let spread = [bytes[0], bytes[length / 2], bytes[length - 1], bytes[0]];
            Some(quarters(spread, spread))
        }
        _ => None,
    }
}

#[inline(always)]
pub fn equal(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len()
        && match words(left).zip(words(right)) {
            Some((left, right)) => (left[0] ^ right[0]) | (left[1] ^ right[1]) == 0,
            None => left == right,
        }
}

/// Panics unless the lengths are equal.
#[inline(always)]
pub fn copy<T: Copy>(from: &[T], to: &mut [T]) {
    #[inline(always)]
    fn copy_ends<T: Copy, const N: usize>(from: &[T], to: &mut [T]) {
        let last = from.len() - N;
        to[..N].copy_from_slice(&from[..N]);
        to[last..].copy_from_slice(&from[last..]);
    }
    assert!(from.len() == to.len());
    match from.len() {
        0 => {}
        length @ 1..4 => [0, length / 2, length - 1].into_iter().for_each(|index| to[index] = from[index]),
        4..8 => copy_ends::<T, 4>(from, to),
        8..=SHORT => copy_ends::<T, 8>(from, to),
        _ if size_of_val(from) <= PIECE => to.copy_from_slice(from),
        _ => copy_long(from, to),
    }
}

/// From a little more than this many bytes, the C library copies with `rep movsb`.
const PIECE: usize = 2048;

/// That instruction is seven times slower on AMD processors when the target is just past the source within its page,
/// as it is between large cells with different headers.
#[inline(never)]
fn copy_long<T: Copy>(from: &[T], to: &mut [T]) {
    let is_aliased = matches!(to.as_ptr().addr().wrapping_sub(from.as_ptr().addr()) % 4096, 1..32);
    let piece = if is_aliased { PIECE / size_of::<T>() } else { from.len() };
    to.chunks_mut(piece).zip(from.chunks(piece)).for_each(|(to, from)| to.copy_from_slice(from));
}

#[inline(always)]
pub fn append(out: &mut Vec<u8>, bytes: &[u8]) {
    if bytes.len() > SHORT {
        return out.extend_from_slice(bytes);
    }
    let start = out.len();
    out.extend_from_slice(&[0; SHORT]);
    out.truncate(start + bytes.len());
    copy(bytes, &mut out[start..]);
}
