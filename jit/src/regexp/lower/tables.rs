//! The lookup tables that follow a pattern's machine code.

use gbc_regexp::program::CharSet;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Tables {
    bytes: Vec<u8>,
    latin1: FxHashMap<CharSet, (i32, u8)>,
    /// The table that the next Latin-1 set goes in, unless that needs a new one.
    open_table: i32,
    bitmaps: FxHashMap<CharSet, (i32, i32)>,
}

fn characters(set: &CharSet) -> impl Iterator<Item = usize> {
    set.ranges().iter().flat_map(|&(low, high)| low as usize..=high as usize)
}

impl Tables {
    /// Gives the offset of the new table.
    pub fn add(&mut self, bytes: impl IntoIterator<Item = u8>) -> i32 {
        let offset = self.bytes.len();
        self.bytes.extend(bytes);
        offset as i32
    }

    /// The offset of a byte for each Latin-1 character, and the bit of it that says whether it is in `set`.
    pub fn latin1(&mut self, set: CharSet) -> (i32, u8) {
        if let Some(&known) = self.latin1.get(&set) {
            return known;
        }
        let bit = (self.latin1.len() % 8) as u8;
        if bit == 0 {
            self.open_table = self.add([0; 256]);
        }
        characters(&set).for_each(|character| self.bytes[self.open_table as usize + character] |= 1 << bit);
        *self.latin1.entry(set).or_insert((self.open_table, bit))
    }

    /// The offsets of an index and of distinct 64-bit words. For every 64 characters up to the last member, the index
    /// has the 16-bit number of the word that holds their bits.
    pub fn bitmap(&mut self, set: CharSet) -> (i32, i32) {
        if let Some(&known) = self.bitmaps.get(&set) {
            return known;
        }
        let mut rows = vec![0u64; set.ranges().last().map_or(0, |range| range.1) as usize / 64 + 1];
        characters(&set).for_each(|character| rows[character / 64] |= 1 << (character % 64));
        let mut words = rows.clone();
        words.sort_unstable();
        words.dedup();
        let number = |row| words.partition_point(|word| word < row) as u16;
        let index = self.add(rows.iter().map(number).flat_map(u16::to_ne_bytes));
        let offsets = (index, self.add(words.into_iter().flat_map(u64::to_ne_bytes)));
        *self.bitmaps.entry(set).or_insert(offsets)
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }
}
