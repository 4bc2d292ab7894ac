//! The items of arrays, typed arrays, buffers, Maps and Sets.

use gbc_core::*;

use super::{Inspector, plural};

pub fn note_rest(entries: &mut Vec<String>, rest: usize) {
    if rest > 0 {
        entries.push(format!("... {rest} more item{}", plural(rest)));
    }
}

/// The indices that an array has, as far as they can be shown.
fn present_indices(vm: &Vm, array: Object, shown: usize) -> Completion<Vec<u32>> {
    let leading = 0..shown as u32;
    if leading.clone().all(|index| array.ordinary_get_own(vm, Key::index(index)).is_some()) {
        Ok(leading.collect())
    } else {
        let keys = List::new(vm);
        array.ordinary_own_keys(vm, keys)?;
        Ok(keys.iter().filter_map(Key::as_index).collect())
    }
}

impl Inspector<'_> {
    /// A run of holes is one entry.
    pub(super) fn array_items(&mut self, array: Object, length: usize) -> Completion<Vec<String>> {
        let limit = self.options.max_array_length;
        let mut present = present_indices(self.vm, array, length.min(limit))?
            .into_iter()
            .map(|index| index as usize)
            .peekable();
        let (mut entries, mut next) = (Vec::new(), 0);
        while next < length && entries.len() < limit {
            if present.next_if_eq(&next).is_some() {
                entries.push(self.content(array, array, Key::index(next as u32))?);
                next += 1;
            } else {
                let holes = present.peek().map_or(length, |&index| index.min(length)) - next;
                entries.push(self.paint("undefined", format!("<{holes} empty item{}>", plural(holes))));
                next += holes;
            }
        }
        note_rest(&mut entries, length - next);
        Ok(entries)
    }

    pub(super) fn items(
        &mut self,
        items: impl Iterator<Item = Value>,
        size: usize,
    ) -> Completion<Vec<String>> {
        // Showing one may run script, which may change the collection.
        let shown = List::collect(self.vm, items.take(self.options.max_array_length));
        let mut entries = shown.iter().map(|item| self.nested(item)).collect::<Completion<_>>()?;
        note_rest(&mut entries, size.saturating_sub(shown.len()));
        Ok(entries)
    }

    pub(super) fn pairs(
        &mut self,
        pairs: impl Iterator<Item = (Value, Value)>,
        size: usize,
    ) -> Completion<Vec<String>> {
        let shown =
            List::collect(self.vm, pairs.take(self.options.max_array_length).flat_map(<[Value; 2]>::from));
        let entry =
            |key| Ok(format!("{} => {}", self.nested(shown.at(key))?, self.nested(shown.at(key + 1))?));
        let mut entries = (0..shown.len()).step_by(2).map(entry).collect::<Completion<_>>()?;
        note_rest(&mut entries, size.saturating_sub(shown.len() / 2));
        Ok(entries)
    }

    pub(super) fn buffer_contents(&self, buffer: &ArrayBuffer) -> String {
        let (length, limit) = (buffer.byte_length(), self.options.max_array_length);
        let Some(bytes) = buffer.bytes() else { return self.special("(detached)") };
        let shown = bytes.cells().iter().take(length.min(limit)).map(|byte| format!("{:02x}", byte.get()));
        let rest = length.checked_sub(limit).filter(|&rest| rest > 0);
        let words: Vec<_> =
            shown.chain(rest.map(|rest| format!("... {rest} more byte{}", plural(rest)))).collect();
        format!("{}: <{}>", self.special("[Uint8Contents]"), words.join(" "))
    }
}
