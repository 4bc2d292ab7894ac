//! The address range that one VM lives in.
//!
//! It is aligned to its size, so any cell finds its VM by masking its own address, and machine code reaches
//! everything at a fixed offset from the VM. Pages cost nothing until they are touched.

use std::io;
use std::ops::Range;
use std::ptr::NonNull;

const MB: usize = 1 << 20;
pub(crate) const REGION_SIZE: usize = 16 << 30;

/// The shared property caches. The VM itself lies before them, at offset 0.
pub const AREA_CACHES: Range<usize> = MB / 16..MB / 4;
/// The link tables of compiled code.
pub const AREA_LINKS: Range<usize> = MB / 4..64 * MB;
/// The interpreter's register stack.
pub const AREA_REGISTERS: Range<usize> = 64 * MB..96 * MB;
pub(crate) const AREA_BLOCKS: Range<usize> = 96 * MB..128 * MB;
pub(crate) const AREA_MARKS: Range<usize> = 128 * MB..256 * MB;
pub(crate) const AREA_GUARD: Range<usize> = 256 * MB..257 * MB;
pub(crate) const AREA_STACK: Range<usize> = 257 * MB..AREA_CELLS.start;
pub const AREA_CELLS: Range<usize> = 512 * MB - SMALL_PAGES..REGION_SIZE;
/// The cells before the first huge page, so that small programs touch only what they use.
pub(crate) const SMALL_PAGES: usize = 640 << 10;

/// Writable addresses whose pages are not set aside before they are touched.
pub(crate) struct Mapping {
    start: NonNull<u8>,
    size: usize,
}

impl Mapping {
    pub fn reserve(size: usize) -> io::Result<Self> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        let protection = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: a new anonymous mapping aliases nothing.
        let mapped = unsafe { libc::mmap(std::ptr::null_mut(), size, protection, flags, -1, 0) };
        let start = NonNull::new(mapped.cast()).filter(|_| mapped != libc::MAP_FAILED);
        Ok(Self { start: start.ok_or_else(io::Error::last_os_error)?, size })
    }

    pub fn addresses(&self) -> Range<usize> {
        self.start.addr().get()..self.start.addr().get() + self.size
    }

    /// Makes any access to these offsets fault.
    pub fn forbid(&self, offsets: Range<usize>) -> io::Result<()> {
        assert!(offsets.start <= offsets.end && offsets.end <= self.size);
        // SAFETY: the pages are this mapping's own.
        match unsafe {
            libc::mprotect(self.start.add(offsets.start).as_ptr().cast(), offsets.len(), libc::PROT_NONE)
        } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }

    /// Keeps the first `size` bytes, which must be whole pages, and gives the rest.
    fn split_off(&mut self, size: usize) -> Self {
        assert!(size <= self.size);
        // SAFETY: the offset is within the mapping.
        Self { start: unsafe { self.start.add(size) }, size: std::mem::replace(&mut self.size, size) - size }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if self.size > 0 {
            // SAFETY: the mapping is ours, and its owner has dropped whatever lived in it.
            unsafe { libc::munmap(self.start.as_ptr().cast(), self.size) };
        }
    }
}

pub struct Region(Mapping);

impl Region {
    pub fn reserve() -> io::Result<Self> {
        let mut slack = Mapping::reserve(2 * REGION_SIZE)?;
        let start = slack.addresses().start;
        let mut aligned = slack.split_off(start.next_multiple_of(REGION_SIZE) - start);
        drop(aligned.split_off(REGION_SIZE));
        aligned.forbid(AREA_GUARD)?;
        Ok(Self(aligned))
    }

    /// Where the owner must place the VM, whose first field is its [`Heap`](crate::Heap).
    pub fn base(&self) -> NonNull<u8> {
        self.0.start
    }
}

/// Gives the pages of unused addresses back to the system.
///
/// # Safety
/// The range must lie in a region and hold nothing that will be read again.
pub(crate) unsafe fn release(addresses: Range<usize>) {
    // SAFETY: the caller's contract.
    unsafe { libc::madvise(addresses.start as *mut _, addresses.len(), libc::MADV_DONTNEED) };
}

/// Asks for huge pages, which make a growing heap much cheaper to fault in.
pub(crate) fn prefer_huge_pages(addresses: Range<usize>) {
    #[cfg(target_os = "linux")]
    // SAFETY: the advice changes no content.
    unsafe {
        libc::madvise(addresses.start as *mut _, addresses.len(), libc::MADV_HUGEPAGE)
    };
    #[cfg(not(target_os = "linux"))]
    let _ = addresses;
}

/// Takes the page faults for addresses that will be used soon, which costs less all at once.
pub(crate) fn populate(addresses: Range<usize>) {
    #[cfg(target_os = "linux")]
    // SAFETY: the advice changes no content, even if the range has been unmapped or reused meanwhile.
    unsafe {
        libc::madvise(addresses.start as *mut _, addresses.len(), libc::MADV_POPULATE_WRITE)
    };
    #[cfg(not(target_os = "linux"))]
    let _ = addresses;
}

/// Has another core [`populate`] them. Without the thread, the pages are faulted in as they are touched.
pub(crate) fn prefault(addresses: Range<usize>) {
    _ = std::thread::Builder::new().stack_size(64 << 10).spawn(move || populate(addresses));
}

/// Gives the system what Rust's allocator has free. It otherwise keeps all that a compiler has ever needed.
pub fn trim_allocator() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only memory that is free.
    unsafe {
        libc::malloc_trim(0)
    };
}

/// Has Rust's allocator take memory from the system in a few large steps, and [populates](populate) the first.
pub(crate) fn widen_allocator() {
    const FIRST_STEP: usize = 384 << 10;
    const PAGE: usize = 4096;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only tune the allocator. Setting one stops it from raising the other two by itself.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, MB as i32);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 * MB as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 16 * MB as i32);
    }
    let step = std::hint::black_box(Vec::<u8>::with_capacity(FIRST_STEP + PAGE));
    let start = step.as_ptr().addr().next_multiple_of(PAGE);
    populate(start..start + FIRST_STEP);
}
