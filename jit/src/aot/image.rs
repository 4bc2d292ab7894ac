//! The layout of the machine code in an executable, and of the index that finds it.
//!
//! The index is a set of [`Records`]: a [`Header`], the sorted [`SearchKey`]s, and an [`Entry`] for each function
//! with its contract after it. The records of sites, which are rarely read, come last. Entries and code are in the order
//! in which the functions were first needed.

use std::ops::Range;

use gbc_core::Code;
use gbc_core::code::{Body, Position};
use serde::{Deserialize, Serialize};

use crate::machine::executable::Payload;
use crate::records::{RecordWriter, Records};

const FIRST_ENTRY: u32 = 2;
const ALIGNMENT: usize = 32;

#[derive(Serialize, Deserialize)]
pub struct Header {
    /// What the processor must have.
    pub features: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    /// Its place in the module that it was compiled from, which tells equal functions apart.
    pub function: u32,
    pub position: Option<Position>,
    pub cells: u32,
    /// How many of its cells are bound at first.
    pub given: u32,
    /// The offset of its link table, and the number of words.
    pub table: (u32, u32),
    pub code: Range<u32>,
}

/// A function's outline, the start of its digest, and the number of its entry, all big-endian.
type SearchKey = [u8; 12];

/// What is known of a function without reading it.
pub fn outline(code: Code, body: &Body) -> u32 {
    (body.stream.position_of(body.stream.len() as u32) << 8) ^ code.registers
}

fn search_key(outline: u32, digest: u128, entry: u32) -> SearchKey {
    let words = [outline, digest as u32, entry].map(u32::to_be_bytes);
    std::array::from_fn(|index| words.as_flattened()[index])
}

#[derive(Clone, Copy)]
pub struct Image {
    index: Records<'static>,
    keys: &'static [SearchKey],
    /// It starts with the preserving stub.
    pub code: &'static [u8],
}

impl Image {
    pub fn new(payload: Payload) -> Self {
        let index = Records(payload.index);
        Self { index, keys: index.get(1).bytes().as_chunks().0, code: payload.code }
    }

    pub fn header(self) -> Header {
        self.index.get(0).read()
    }

    fn starting_with(self, prefix: &[u8]) -> impl Iterator<Item = &'static SearchKey> {
        let first = self.keys.partition_point(|key| key[..prefix.len()] < *prefix);
        self.keys[first..].iter().take_while(move |key| key.starts_with(prefix))
    }

    pub fn has_outline(self, outline: u32) -> bool {
        self.starting_with(&outline.to_be_bytes()).next().is_some()
    }

    /// The numbers of the entries that are likely to be for this function. Their contracts settle it.
    pub fn candidates(self, outline: u32, digest: u128) -> Vec<u32> {
        let wanted = search_key(outline, digest, 0);
        self.starting_with(&wanted[..8]).map(|key| u32::from_be_bytes(key.as_chunks().0[2])).collect()
    }

    pub fn entry(self, number: u32) -> (Entry, Records<'static>) {
        let mut record = self.index.get(FIRST_ENTRY + number);
        (record.read(), Records(record.bytes()))
    }

    pub fn sites(self, number: u32) -> &'static [u8] {
        self.index.get(FIRST_ENTRY + self.keys.len() as u32 + number).bytes()
    }
}

pub struct ImageWriter {
    features: Vec<String>,
    keys: Vec<SearchKey>,
    entries: Vec<(Entry, Vec<u8>, Vec<u8>)>,
    code: Vec<u8>,
}

impl ImageWriter {
    pub fn new(features: Vec<String>, stub: Vec<u8>) -> Self {
        Self { features, keys: Vec::new(), entries: Vec::new(), code: stub }
    }

    pub fn add(
        &mut self,
        (outline, digest): (u32, u128),
        entry: Entry,
        contract: Vec<u8>,
        code: &[u8],
        sites: Vec<u8>,
    ) {
        self.code.resize(self.code.len().next_multiple_of(ALIGNMENT), 0);
        let start = self.code.len() as u32;
        self.code.extend(code);
        self.keys.push(search_key(outline, digest, self.entries.len() as u32));
        self.entries.push((Entry { code: start..self.code.len() as u32, ..entry }, contract, sites));
    }

    /// The index and the code.
    pub fn finish(mut self) -> (Vec<u8>, Vec<u8>) {
        let mut index = RecordWriter::default();
        self.keys.sort_unstable();
        index.push(&Header { features: self.features });
        index.push(&self.keys.as_flattened());
        self.entries.iter().for_each(|(entry, contract, _)| index.push(&(entry, contract)));
        self.entries.iter().for_each(|(.., sites)| index.push(sites));
        (index.finish(), self.code)
    }
}
