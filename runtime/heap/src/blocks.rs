//! Blocks: which are free, what size of cell each holds, and which cells are marked.

use std::cell::Cell;
use std::ops::Range;

use crate::region::{self, AREA_BLOCKS, AREA_CACHES, AREA_CELLS, AREA_MARKS, REGION_SIZE};

pub(crate) const BLOCK_SIZE: usize = 16 << 10;
pub(crate) const GRANULE: usize = 16;
const BLOCK_COUNT: usize = (AREA_CELLS.end - AREA_CELLS.start) / BLOCK_SIZE;
const MARK_WORDS: usize = BLOCK_SIZE / GRANULE / 64;
const SMALL_PAGE_BLOCKS: usize = region::SMALL_PAGES / BLOCK_SIZE;
const HUGE_PAGE_BLOCKS: usize = (2 << 20) / BLOCK_SIZE;

/// A heap that has grown to twice this has its next pages made ready this far ahead.
const PREFAULT_BLOCKS: usize = (12 << 20) / BLOCK_SIZE;

/// All zero for a free block.
#[repr(C)]
pub(crate) struct BlockInfo {
    /// The size of each cell in a block of small cells.
    pub cell_size: Cell<u32>,
    /// Unmarked cells below this offset were allocated since the last collection.
    pub allocated_to: Cell<u32>,
    /// For each block of a large cell, one more than the index of its first block.
    pub span_start: Cell<u32>,
    /// For the first block of a large cell, how many blocks it has.
    pub span_length: Cell<u32>,
}

/// A block, by its address.
#[derive(Clone, Copy)]
pub(crate) struct Block(usize);

impl Block {
    /// # Safety
    /// `address` must lie in the cell area of a live region.
    #[inline]
    pub unsafe fn containing(address: usize) -> Self {
        Self(address & !(BLOCK_SIZE - 1))
    }

    #[inline]
    pub fn start(self) -> usize {
        self.0
    }

    pub fn index(self) -> usize {
        (self.0 % REGION_SIZE - AREA_CELLS.start) / BLOCK_SIZE
    }

    #[inline]
    pub fn info<'a>(self) -> &'a BlockInfo {
        let table = (self.0 & !(REGION_SIZE - 1)) + AREA_BLOCKS.start;
        // SAFETY: the area has an entry for each block of the region, and zero bytes are a valid entry.
        unsafe { &*(table as *const BlockInfo).add(self.index()) }
    }

    #[inline]
    pub fn marks<'a>(self) -> &'a [Cell<u64>; MARK_WORDS] {
        // SAFETY: the block lies in a region, and its mark words are consecutive.
        unsafe { &*std::ptr::from_ref(mark_bit(self.0).0).cast() }
    }

    pub fn marked_count(self) -> usize {
        // Most blocks are empty, and counting bits may not be one instruction.
        let words = self.marks().iter().map(Cell::get);
        if words.clone().fold(0, |any, word| any | word) == 0 {
            0
        } else {
            words.map(|word| word.count_ones() as usize).sum()
        }
    }

    /// The offset of the first marked cell at or after `offset`.
    #[inline]
    pub fn next_marked(self, offset: usize) -> Option<usize> {
        let granule = offset / GRANULE;
        let mut mask = u64::MAX << (granule % 64);
        for index in granule / 64..MARK_WORDS {
            let word = self.marks()[index].get() & mask;
            if word != 0 {
                return Some((index * 64 + word.trailing_zeros() as usize) * GRANULE);
            }
            mask = u64::MAX;
        }
        None
    }
}

/// The word and bit that mark the cell at `address`.
///
/// # Safety
/// `address` must lie in a live region.
#[inline(always)]
pub(crate) unsafe fn mark_bit<'a>(address: usize) -> (&'a Cell<u64>, u64) {
    let granule = address % REGION_SIZE / GRANULE;
    let marks = (address & !(REGION_SIZE - 1)) + AREA_MARKS.start;
    // SAFETY: the area has a bit for each granule of the region.
    (unsafe { &*(marks as *const Cell<u64>).add(granule / 64) }, 1 << (granule % 64))
}

/// Hands out the lowest free blocks, so that the same warm memory serves as the nursery each time.
pub(crate) struct BlockPool {
    cells: usize,
    /// One bit for each block below `high_water`, set when it is free.
    free: Vec<u64>,
    /// No word of `free` before this one has a bit set.
    first_free_word: usize,
    high_water: usize,
    /// The first block that is on a huge page.
    first_huge: usize,
    /// No block past this one is made ready before it is needed.
    prefault_end: usize,
}

impl BlockPool {
    pub fn new(base: usize, limit: Option<usize>) -> Self {
        Self {
            cells: base + AREA_CELLS.start,
            free: Vec::new(),
            first_free_word: 0,
            high_water: 0,
            first_huge: SMALL_PAGE_BLOCKS,
            prefault_end: BLOCK_COUNT.min(limit.unwrap_or(usize::MAX) / BLOCK_SIZE),
        }
    }

    /// Keeps a heap of a few megabytes from being rounded up to whole huge pages.
    pub fn put_off_huge_pages(&mut self) {
        self.first_huge = SMALL_PAGE_BLOCKS + 6 * HUGE_PAGE_BLOCKS;
    }

    /// Leaves the rest of the small pages unused.
    pub fn skip_to_huge_pages(&mut self) {
        self.high_water = self.high_water.max(self.first_huge);
        self.free.resize(self.high_water.div_ceil(64), 0);
    }

    pub fn block(&self, index: usize) -> Block {
        Block(self.cells + index * BLOCK_SIZE)
    }

    pub fn touched(&self) -> impl Iterator<Item = Block> + use<> {
        let cells = self.cells;
        (0..self.high_water).map(move |index| Block(cells + index * BLOCK_SIZE))
    }

    pub fn addresses(&self) -> Range<usize> {
        self.cells..self.cells + self.high_water * BLOCK_SIZE
    }

    pub fn take(&mut self, count: usize) -> Option<Block> {
        while self.free.get(self.first_free_word) == Some(&0) {
            self.first_free_word += 1;
        }
        let found = self.free_runs(count).next().map(|run| run.start);
        let Some(start) = found else { return self.grow(count) };
        (start..start + count).for_each(|index| self.free[index / 64] &= !(1 << (index % 64)));
        Some(self.block(start))
    }

    /// Disjoint runs of exactly `length` free blocks, lowest first.
    fn free_runs(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let mut index = self.first_free_word * 64;
        std::iter::from_fn(move || {
            let mut start = index;
            while index - start < length {
                let (word, bit) = (*self.free.get(index / 64)?, index % 64);
                let rest = word >> bit;
                if rest & 1 == 0 {
                    index += (rest.trailing_zeros() as usize).min(64 - bit);
                    start = index;
                } else {
                    index += rest.trailing_ones() as usize;
                }
            }
            index = start + length;
            Some(start..index)
        })
    }

    fn grow(&mut self, count: usize) -> Option<Block> {
        let start = self.high_water;
        self.high_water = start.checked_add(count).filter(|&end| end <= BLOCK_COUNT)?;
        self.free.resize(self.high_water.div_ceil(64), 0);
        if start <= self.first_huge && self.high_water > self.first_huge {
            region::prefer_huge_pages(self.block(self.first_huge).0..self.block(BLOCK_COUNT).0);
            let base = self.cells - AREA_CELLS.start;
            region::populate(base + AREA_CACHES.start..base + AREA_CACHES.end);
        }
        let step = self.high_water / PREFAULT_BLOCKS;
        if step >= 2 && step > start / PREFAULT_BLOCKS && (step + 2) * PREFAULT_BLOCKS <= self.prefault_end {
            region::prefault(
                self.block((step + 1) * PREFAULT_BLOCKS).0..self.block((step + 2) * PREFAULT_BLOCKS).0,
            );
        }
        Some(self.block(start))
    }

    pub fn give_back(&mut self, first: Block, count: usize) {
        for index in first.index()..first.index() + count {
            let info = self.block(index).info();
            [&info.cell_size, &info.allocated_to, &info.span_start, &info.span_length]
                .iter()
                .for_each(|field| field.set(0));
            self.free[index / 64] |= 1 << (index % 64);
        }
        self.first_free_word = self.first_free_word.min(first.index() / 64);
    }

    /// Returns free memory to the system, except for the lowest `keep` bytes, which will be needed soon.
    pub fn release_surplus(&self, keep: usize) {
        let chunk = HUGE_PAGE_BLOCKS;
        for run in self.free_runs(chunk).skip(keep.div_ceil(chunk * BLOCK_SIZE)) {
            // SAFETY: the blocks are free.
            unsafe { region::release(self.block(run.start).0..self.block(run.end).0) };
        }
    }
}
