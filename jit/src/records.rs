//! Numbered records in one run of bytes, each of which can be read without the others.
//!
//! Only the compiler writes them, so a record that does not decode is a fault in it.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The records, then the offset of each, last first, then their number.
#[derive(Clone, Copy)]
pub struct Records<'a>(pub &'a [u8]);

/// What is left to read of a record.
#[derive(Clone, Copy)]
pub struct Record<'a>(pub &'a [u8]);

#[derive(Default)]
pub struct RecordWriter {
    bytes: Vec<u8>,
    offsets: Vec<u32>,
}

impl<'a> Records<'a> {
    fn word_from_end(self, place: u32) -> u32 {
        u32::from_le_bytes(
            self.0.as_rchunks().1.iter().rev().nth(place as usize).copied().unwrap_or_default(),
        )
    }

    pub fn len(self) -> u32 {
        self.word_from_end(0)
    }

    pub fn get(self, index: u32) -> Record<'a> {
        assert!(index < self.len());
        Record(&self.0[self.word_from_end(1 + index) as usize..])
    }
}

impl<'a> Record<'a> {
    /// Reads a list of bytes in place.
    pub fn bytes(&mut self) -> &'a [u8] {
        let length = self.read::<u32>() as usize;
        self.0.split_off(..length).expect("the compiler wrote this record")
    }
    #[inline]
    pub fn read<T: DeserializeOwned>(&mut self) -> T {
        let value;
        (value, self.0) = postcard::take_from_bytes(self.0).expect("the compiler wrote this record");
        value
    }

    /// Reads a list one item at a time.
    pub fn items<T: DeserializeOwned>(&mut self) -> impl Iterator<Item = T> {
        (0..self.read::<u32>()).map(|_| self.read())
    }
}

pub fn encode(value: &impl Serialize, bytes: Vec<u8>) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("a vector has room")
}

impl RecordWriter {
    pub fn push(&mut self, record: &impl Serialize) {
        self.offsets.push(self.bytes.len() as u32);
        self.bytes = encode(record, std::mem::take(&mut self.bytes));
    }

    pub fn finish(mut self) -> Vec<u8> {
        let count = self.offsets.len() as u32;
        self.bytes.reserve_exact(4 + self.offsets.len() * 4);
        self.bytes.extend(self.offsets.into_iter().rev().chain([count]).flat_map(u32::to_le_bytes));
        self.bytes.shrink_to_fit();
        self.bytes
    }
}
