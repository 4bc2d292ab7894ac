//! `localeCompare`, in the order of the root locale.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::sync::Arc;

use gbc_core::*;
use icu_collator::CollatorBorrowed;

use super::this_string;
use crate::support::pace::{PIECE, copy_text};

traced! {
    #[derive(Default)]
    struct RootCollator {
        collator: OnceCell<CollatorBorrowed<'static>>,
    }
}

/// The primary weight of each ASCII character that has one, and otherwise zero.
const WEIGHTS: [u8; 256] = {
    let order = b"\t\n\x0b\x0c\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";
    let (mut weights, mut rank) = ([0; 256], 0);
    while rank < order.len() {
        weights[order[rank] as usize] = rank as u8 + 1;
        weights[order[rank].to_ascii_uppercase() as usize] = rank as u8 + 1;
        rank += 1;
    }
    weights
};

/// Declines at a character that has no weight here. In Latin-1, no later character can change an earlier one.
fn compare_ascii(left: &[u8], right: &[u8]) -> Option<Ordering> {
    let weight = |text: &[u8], index: usize| match text.get(index) {
        Some(&byte) => Some(WEIGHTS[usize::from(byte)]).filter(|&weight| weight != 0),
        None => Some(0),
    };
    for index in 0..left.len().max(right.len()) {
        let order = weight(left, index)?.cmp(&weight(right, index)?);
        if order.is_ne() {
            return Some(order);
        }
    }
    // Only case differs, and lower case comes first.
    Some(right.cmp(left))
}

fn root_collator() -> CollatorBorrowed<'static> {
    CollatorBorrowed::try_new(Default::default(), Default::default()).expect("the root collation is built in")
}

#[inline]
pub fn compare_units(collator: &CollatorBorrowed, left: Chars, right: Chars) -> Ordering {
    left.with_utf16(|left| right.with_utf16(|right| collator.compare_utf16(left, right)))
}

/// For texts of which one is longer than a [`PIECE`].
#[cold]
pub fn compare_long(
    vm: &Vm,
    collator: Arc<CollatorBorrowed<'static>>,
    left: Chars,
    right: Chars,
) -> Completion {
    let (left, right) = (copy_text(vm, left)?, copy_text(vm, right)?);
    let order = vm.interruptibly(move || compare_units(&collator, left.chars(), right.chars()))?;
    Ok(Value::int(order as i32))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.localecompare>
pub fn locale_compare(vm: &Vm, this: Value, args: Args) -> Completion {
    let (left, right) = (this_string(vm, this, "localeCompare")?, args.get(0).to_string(vm)?);
    let (left, right) = (left.chars(), right.chars());
    if left.len().max(right.len()) > PIECE {
        return compare_long(vm, root_collator().into(), left, right);
    }
    let quick = u8::units(left).zip(u8::units(right)).and_then(|(left, right)| compare_ascii(left, right));
    let order = quick.unwrap_or_else(|| {
        let root = vm.extension::<RootCollator>();
        compare_units(root.collator.get_or_init(root_collator), left, right)
    });
    Ok(Value::int(order as i32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ascii_order_is_that_of_the_root_collation() {
        let collator = root_collator();
        let letters = (0..128u8).map(|byte| vec![byte]);
        let words = ["", "aB", "Ab", "ab", "AB", "a b", "a-c", "a10", "a9", "abc"].map(|word| word.into());
        let texts: Vec<Vec<u8>> = letters.chain(words).collect();
        for (left, right) in texts.iter().flat_map(|left| texts.iter().map(move |right| (left, right))) {
            let expected = collator.compare_utf8(left, right);
            assert!(compare_ascii(left, right).is_none_or(|order| order == expected), "{left:?} {right:?}");
        }
        assert_eq!(compare_ascii(b"a", b"B"), Some(Ordering::Less));
    }
}
