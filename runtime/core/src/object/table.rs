//! The keys and attributes of a shape's slots.

use rustc_hash::FxHashMap;

use crate::*;

/// A longer table has a hash index.
const MAX_LINEAR: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub index: u32,
    pub attributes: Attributes,
}

/// Entry `n` describes slot `n`. A line of shapes shares one table, and each sees only as many entries as it
/// has slots.
#[derive(Clone, Default)]
pub(crate) struct Table {
    /// A deleted entry of a dictionary has no key.
    pub entries: Vec<(Option<Key>, Attributes)>,
    index: FxHashMap<Key, u32>,
    pub deleted: u32,
}

impl Trace for Table {
    fn trace(&self, tracer: &mut Tracer) {
        self.entries.trace(tracer);
        tracer.count_entries::<(Key, u32)>(self.index.len());
    }
}

impl Table {
    pub fn from_entries(entries: Vec<(Option<Key>, Attributes)>) -> Self {
        let mut table = Self { entries, ..Self::default() };
        table.build_index();
        table
    }

    fn build_index(&mut self) {
        if self.entries.len() > MAX_LINEAR {
            self.index.reserve(self.entries.len() * 2);
            self.index
                .extend(self.entries.iter().zip(0..).filter_map(|(entry, slot)| Some((entry.0?, slot))));
        }
    }

    #[inline]
    pub fn find(&self, key: Key) -> Option<Slot> {
        let index = if self.entries.len() > MAX_LINEAR {
            *self.index.get(&key)?
        } else {
            self.entries.iter().position(|entry| entry.0 == Some(key))? as u32
        };
        Some(Slot { index, attributes: self.entries[index as usize].1 })
    }

    pub fn push(&mut self, key: Key, attributes: Attributes) {
        self.entries.push((Some(key), attributes));
        if self.entries.len() == MAX_LINEAR + 1 {
            self.build_index();
        } else if self.entries.len() > MAX_LINEAR {
            self.index.insert(key, self.entries.len() as u32 - 1);
        }
    }

    pub fn remove(&mut self, slot: u32) {
        if let Some(key) = self.entries[slot as usize].0.take() {
            self.index.remove(&key);
            self.deleted += 1;
        }
    }
}
