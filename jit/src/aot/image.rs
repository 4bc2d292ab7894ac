//! The layout of the machine code in an executable, and of the index that finds it.
//!
//! The index is a set of [`Records`]: a [`Header`], the sorted [`SearchKey`]s and [`KnownDigest`]s, the regular
//! expressions, and an [`Entry`] for each function with its contract after it. The records of sites, which are rarely
//! read, come last. Entries and code are in the order in which the functions were first needed.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use gbc_bytecode::{FunctionIndex, VerifiedModule};
use gbc_core::Code;
use gbc_core::code::{Body, Position};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::description::digest_of;
use crate::backend::has_feature;
use crate::machine::executable::{self, Payload};
use crate::records::{RecordWriter, Records};

const PATTERNS: u32 = 3;
const FIRST_ENTRY: u32 = 4;
const ALIGNMENT: usize = 32;

#[derive(Serialize, Deserialize)]
struct Header {
    /// What the processor must have.
    features: Vec<String>,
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

/// The checksum of an embedded module, the index of a function that the machine code holds, and its digest.
type KnownDigest = [u8; 28];

fn function_key(module: &VerifiedModule, function: FunctionIndex) -> u128 {
    u128::from(module.checksum()) << 64 | u128::from(function.0) << 32
}

/// What is known of a function without reading it.
pub fn outline(code: Code, body: &Body) -> u32 {
    (body.stream.position_of(body.stream.len() as u32) << 8) ^ code.registers
}

fn search_key(outline: u32, digest: u128, entry: u32) -> SearchKey {
    let words = [outline, digest as u32, entry].map(u32::to_be_bytes);
    std::array::from_fn(|index| words.as_flattened()[index])
}

pub struct Image {
    index: Records<'static>,
    keys: &'static [SearchKey],
    digests: &'static [KnownDigest],
    program: &'static [u8],
    /// It starts with the preserving stub.
    pub code: &'static [u8],
}

impl Image {
    /// That of the running executable, unless this processor cannot run it.
    pub fn own() -> Option<&'static Self> {
        static OWN: LazyLock<Option<Image>> = LazyLock::new(|| {
            let Payload { program, index, code } = executable::opened()?;
            let index = Records(index);
            let [keys, digests] = [1, 2].map(|record| index.get(record).bytes());
            let image =
                Image { index, keys: keys.as_chunks().0, digests: digests.as_chunks().0, program, code };
            index.get(0).read::<Header>().features.iter().all(|feature| has_feature(feature)).then_some(image)
        });
        OWN.as_ref()
    }

    pub fn embeds(&self, module: &VerifiedModule) -> bool {
        self.program.as_ptr_range().contains(&module.bytes().as_ptr())
    }

    /// For a module that it embeds. It is zero for a function that no machine code holds.
    pub fn digest(&self, module: &VerifiedModule, function: FunctionIndex) -> u128 {
        let key = &function_key(module, function).to_be_bytes()[..12];
        let found = self.digests.binary_search_by(|known| known[..12].cmp(key)).ok();
        found.and_then(|place| self.digests[place].last_chunk().copied()).map_or(0, u128::from_le_bytes)
    }

    fn starting_with(&self, prefix: &[u8]) -> impl Iterator<Item = &'static SearchKey> {
        let first = self.keys.partition_point(|key| key[..prefix.len()] < *prefix);
        self.keys[first..].iter().take_while(move |key| key.starts_with(prefix))
    }

    pub fn has_outline(&self, outline: u32) -> bool {
        self.starting_with(&outline.to_be_bytes()).next().is_some()
    }

    /// The numbers of the entries that are likely to be for this function. Their contracts settle it.
    pub fn candidates(&self, outline: u32, digest: u128) -> Vec<u32> {
        let wanted = search_key(outline, digest, 0);
        self.starting_with(&wanted[..8]).map(|key| u32::from_be_bytes(key.as_chunks().0[2])).collect()
    }

    pub fn entry(&self, number: u32) -> (Entry, Records<'static>) {
        let mut record = self.index.get(FIRST_ENTRY + number);
        (record.read(), Records(record.bytes()))
    }

    pub fn patterns(&self) -> Records<'static> {
        Records(self.index.get(PATTERNS).bytes())
    }

    pub fn sites(&self, number: u32) -> &'static [u8] {
        self.index.get(FIRST_ENTRY + self.keys.len() as u32 + number).bytes()
    }
}

pub struct ImageWriter {
    features: Vec<String>,
    keys: Vec<SearchKey>,
    entries: Vec<(Entry, Vec<u8>, Vec<u8>)>,
    /// The digests of the functions that the code holds, inlined or not.
    pub held: FxHashSet<u128>,
    code: Vec<u8>,
}

impl ImageWriter {
    pub fn new(features: Vec<String>, stub: Vec<u8>) -> Self {
        Self { features, keys: Vec::new(), entries: Vec::new(), held: FxHashSet::default(), code: stub }
    }

    pub fn add(
        &mut self,
        (outline, digest): (u32, u128),
        entry: Entry,
        contract: Vec<u8>,
        code: &[u8],
        sites: Vec<u8>,
    ) {
        let code = self.place(code);
        self.keys.push(search_key(outline, digest, self.entries.len() as u32));
        self.entries.push((Entry { code, ..entry }, contract, sites));
    }

    pub fn place(&mut self, code: &[u8]) -> Range<u32> {
        self.code.resize(self.code.len().next_multiple_of(ALIGNMENT), 0);
        let start = self.code.len() as u32;
        self.code.extend(code);
        start..self.code.len() as u32
    }

    fn known_digests(&self, modules: &[Arc<VerifiedModule>]) -> Vec<u8> {
        let mut known = Vec::new();
        for module in modules {
            let functions = (0..module.function_count()).map(FunctionIndex);
            known.extend(functions.map(|it| (function_key(module, it), digest_of(module, it))));
        }
        known.sort_unstable();
        known.dedup();
        // Functions of modules whose checksums collide go without.
        let unique = known.chunk_by(|left, right| left.0 == right.0).filter(|same| same.len() == 1).flatten();
        let held = unique.filter(|(_, digest)| self.held.contains(digest));
        held.flat_map(|(key, digest)| [&key.to_be_bytes()[..12], &digest.to_le_bytes()].concat()).collect()
    }

    /// The index and the code, for an executable that embeds `modules`.
    pub fn finish(mut self, modules: &[Arc<VerifiedModule>], patterns: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let mut index = RecordWriter::default();
        self.keys.sort_unstable();
        index.push(&Header { features: self.features.clone() });
        index.push(&self.keys.as_flattened());
        index.push(&self.known_digests(modules));
        index.push(&patterns);
        self.entries.iter().for_each(|(entry, contract, _)| index.push(&(entry, contract)));
        self.entries.iter().for_each(|(.., sites)| index.push(sites));
        (index.finish(), self.code)
    }
}
