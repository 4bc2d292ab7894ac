//! Searching a slice with vector instructions.

/// Asks about a block at a time, without stopping early, so that a simple `is_wanted` becomes vector code.
#[inline(always)]
pub fn position_by_blocks<T>(items: &[T], is_wanted: impl Fn(&T) -> bool) -> Option<usize> {
    let lacks = |block: &&[T; 32]| !block.iter().fold(false, |any, item| any | is_wanted(item));
    let start = 32 * items.as_chunks().0.iter().take_while(lacks).count();
    items[start..].iter().position(is_wanted).map(|index| start + index)
}
