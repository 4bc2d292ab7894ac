//! Pages of machine code, which are written once and only then made executable.

use std::io;

use memmap2::{Mmap, MmapMut};

const PAGE: usize = 4096;
const CACHE_LINE: usize = 64;

pub struct CodeMemory {
    pages: Mmap,
    start: usize,
}

impl CodeMemory {
    pub fn new(code: &[u8]) -> io::Result<Self> {
        let mut pages = MmapMut::map_anon(code.len().next_multiple_of(PAGE))?;
        // Functions that all began at the start of a page would compete for the same sets of the cache.
        let spare_lines = (pages.len() - code.len()) / CACHE_LINE;
        let start = pages.as_ptr().addr() / PAGE * 37 % (spare_lines + 1) * CACHE_LINE;
        pages[start..][..code.len()].copy_from_slice(code);
        // The kernel brings the instruction cache up to date when a page first becomes executable.
        Ok(Self { pages: pages.make_exec()?, start })
    }

    pub fn size(&self) -> usize {
        self.pages.len()
    }

    pub fn address(&self) -> usize {
        self.pages.as_ptr().addr() + self.start
    }
}

/// For the thread that is to run code that another has written.
pub(super) fn synchronize_instructions() {
    #[cfg(target_arch = "aarch64")]
    // SAFETY: it only discards instructions that the processor has fetched ahead.
    unsafe {
        std::arch::asm!("isb", options(nostack, preserves_flags))
    };
}
