//! Bump allocation through the unmarked runs of size-class blocks.

use std::cell::{Cell, RefCell};

use crate::blocks::{BLOCK_SIZE, Block, BlockPool, GRANULE};
use crate::collect::Collection;
use crate::{CellType, Gc, Header, Managed, Region, Slice, Trace};

const CLASS_SIZES: [u32; 33] = [
    16, 16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256, 320, 384, 448, 512, 640,
    768, 896, 1088, 1360, 1632, 2048, 2720, 3264, 4096, 5456, 8192,
];
pub(crate) const CLASS_COUNT: usize = CLASS_SIZES.len();
const MAX_SMALL_SIZE: usize = 8192;

/// How much of a block the cells of each class fill.
const USABLE_BYTES: [usize; CLASS_COUNT] = {
    let (mut table, mut class) = ([0; CLASS_COUNT], 0);
    while class < CLASS_COUNT {
        table[class] = BLOCK_SIZE - BLOCK_SIZE % CLASS_SIZES[class] as usize;
        class += 1;
    }
    table
};

const CLASS_OF_GRANULES: [u8; MAX_SMALL_SIZE / GRANULE + 1] = {
    let mut table = [0; MAX_SMALL_SIZE / GRANULE + 1];
    let (mut granules, mut class) = (0, 1);
    while granules < table.len() {
        if granules * GRANULE > CLASS_SIZES[class] as usize {
            class += 1;
        }
        table[granules] = class as u8;
        granules += 1;
    }
    table
};

/// The allocator index and the cell size that serve `size` bytes, unless that needs a large cell.
#[inline(always)]
pub const fn size_class(size: usize) -> Option<(usize, usize)> {
    let granules = size.div_ceil(GRANULE);
    if size <= 256 {
        Some((granules, granules * GRANULE))
    } else if size <= MAX_SMALL_SIZE {
        let class = CLASS_OF_GRANULES[granules] as usize;
        Some((class, CLASS_SIZES[class] as usize))
    } else {
        None
    }
}

/// A run of free cells. It is empty when `cursor == limit`.
#[derive(Default)]
#[repr(C)]
pub struct Allocator {
    pub cursor: Cell<usize>,
    pub limit: Cell<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct HeapOptions {
    /// Collect very often, poison what is freed and check the write barrier.
    pub stress: bool,
    /// The most bytes that may be live.
    pub limit: Option<usize>,
}

pub(crate) struct Space {
    pub pool: BlockPool,
    /// The block that each allocator is working through.
    pub current: [Option<Block>; CLASS_COUNT],
    /// Blocks with room, by size class, with the bytes that are live in them.
    pub partial: [Vec<(Block, usize)>; CLASS_COUNT],
    /// Blocks allocated into since the last collection, with the bytes that were marked in them before.
    pub young: Vec<(Block, usize)>,
}

pub(crate) type Finalizer = (Gc<Header>, unsafe fn(Gc<Header>));

#[repr(C)]
pub struct Heap {
    pub allocators: [Allocator; CLASS_COUNT],
    pub(crate) space: RefCell<Space>,
    pub(crate) remembered: RefCell<Vec<Gc<Header>>>,
    /// Cells that own Rust data, oldest first.
    pub(crate) finalizers: RefCell<Vec<Finalizer>>,
    pub(crate) old_finalizers: Cell<usize>,
    pub(crate) options: HeapOptions,
    pub(crate) young_bytes: Cell<usize>,
    pub(crate) nursery_size: Cell<usize>,
    pub(crate) old_bytes: Cell<usize>,
    /// What cells owned outside the heap at the last full collection, and all that has been charged since.
    pub(crate) outside_bytes: Cell<usize>,
    /// What the last full collection left.
    pub(crate) live_bytes: Cell<usize>,
    pub(crate) full_threshold: Cell<usize>,
    /// The bytes that minor collections have dealt with since the last full one.
    pub(crate) turnover: Cell<usize>,
    pub(crate) collections: Cell<u64>,
    stress_countdown: Cell<u64>,
    /// How many pointers the last collection found on the stacks.
    pub(crate) stack_roots: Cell<usize>,
    pub(crate) entered: Cell<bool>,
    pub(crate) collecting: Cell<bool>,
    is_paused: Cell<bool>,
    collect: fn(&Heap, Collection),
}

impl Heap {
    /// Below the size of the region by enough for a script to notice the limit before it is exhausted.
    const DEFAULT_LIMIT: usize = 8 << 30;
    /// Each minor collection promotes a little garbage. A full one costs next to nothing once this many times the
    /// old generation has been allocated, and keeps a steady server from creeping up to its threshold.
    const MAX_TURNOVER: usize = 512;

    /// `collect` must call [`Heap::collect`] with the VM's model.
    ///
    /// # Safety
    /// The heap must be moved to the base of `region` before it is used, and dropped there.
    pub unsafe fn new(region: &Region, options: HeapOptions, collect: fn(&Heap, Collection)) -> Self {
        Self {
            allocators: std::array::from_fn(|_| Allocator::default()),
            space: RefCell::new(Space {
                pool: BlockPool::new(region.base().addr().get(), options.limit),
                current: [None; CLASS_COUNT],
                partial: std::array::from_fn(|_| Vec::new()),
                young: Vec::new(),
            }),
            remembered: RefCell::default(),
            finalizers: RefCell::default(),
            old_finalizers: Cell::new(0),
            options,
            young_bytes: Cell::new(0),
            nursery_size: Cell::new(
                Self::FIRST_NURSERY.min(options.limit.unwrap_or(usize::MAX) / 8).max(Self::MIN_NURSERY),
            ),
            old_bytes: Cell::new(0),
            outside_bytes: Cell::new(0),
            live_bytes: Cell::new(0),
            full_threshold: Cell::new(Self::MIN_FULL_THRESHOLD.min(options.limit.unwrap_or(usize::MAX))),
            turnover: Cell::new(0),
            collections: Cell::new(0),
            stress_countdown: Cell::new(1),
            stack_roots: Cell::new(0),
            entered: Cell::new(false),
            collecting: Cell::new(false),
            is_paused: Cell::new(false),
            collect,
        }
    }

    #[inline(always)]
    pub fn base(&self) -> usize {
        std::ptr::from_ref(self) as usize
    }

    /// # Safety
    /// `id` must name a live cell of type `T`.
    #[inline(always)]
    pub unsafe fn cell<T: CellType>(&self, id: u32) -> Gc<T> {
        let mut address = self.base() + id as usize * 8;
        // SAFETY: the caller's contract. The assembly is empty: it keeps the optimiser from holding on to the
        // id alone, which a scan of the stack would not recognise, and working out the address again later.
        unsafe {
            std::arch::asm!("/* {0} */", inout(reg) address, options(nomem, nostack, preserves_flags));
            Gc::from_address(address)
        }
    }

    #[inline]
    pub fn limit(&self) -> usize {
        self.options.limit.unwrap_or(usize::MAX).min(Self::DEFAULT_LIMIT)
    }

    /// The bytes that have survived a collection and are not known to be dead.
    pub fn old_bytes(&self) -> usize {
        self.old_bytes.get()
    }

    /// What counts towards the limit. It is exact after a full collection.
    pub fn used_bytes(&self) -> usize {
        self.old_bytes.get() + self.outside_bytes.get()
    }

    /// Whether a full collection is needed to tell if the limit holds.
    #[inline]
    pub fn may_exceed_limit(&self) -> bool {
        self.used_bytes() > self.limit() + self.nursery_size.get() && !self.is_paused.get()
    }

    /// Whether `size` more bytes fit under the limit, after a collection if that is what it takes. Ask
    /// before any allocation whose size a script chooses.
    #[inline]
    pub fn has_room_for(&self, size: usize) -> bool {
        size <= MAX_SMALL_SIZE || self.make_room(size)
    }

    fn make_room(&self, size: usize) -> bool {
        let fits = || size <= self.limit().saturating_sub(self.used_bytes() + self.young_bytes.get());
        if !fits() && size <= self.limit() {
            self.check_limit();
        }
        fits()
    }

    /// A full collection, after which the owner learns if the limit has been passed.
    #[cold]
    pub fn check_limit(&self) {
        if self.entered.get() && !self.is_paused.get() {
            (self.collect)(self, Collection::Full);
        }
    }

    /// Spends a few more page faults and collections at the start, for a smaller heap ever after.
    pub fn expect_long_run(&self) {
        self.space.borrow_mut().pool.put_off_huge_pages();
        self.nursery_size.set(Self::MIN_NURSERY);
    }

    /// Spends a few megabytes to spare a short run its first collection and most of its page faults. It also tunes
    /// the allocator of the whole process.
    pub fn expect_short_run(&self) {
        self.space.borrow_mut().pool.skip_to_huge_pages();
        self.nursery_size.set((6 << 20).min(self.limit() / 8).max(self.nursery_size.get()));
        crate::region::widen_allocator();
    }

    /// Puts off any collection until `body`, which must allocate little, has returned.
    pub fn without_collecting<R>(&self, body: impl FnOnce() -> R) -> R {
        let was_paused = self.is_paused.replace(true);
        let result = body();
        self.is_paused.set(was_paused);
        result
    }

    /// Counts memory that a cell owns outside the heap towards the next collection, and towards the limit.
    #[inline]
    pub fn charge_outside(&self, size: usize) {
        self.charge(size);
        self.outside_bytes.update(|bytes| bytes + size);
    }

    #[inline]
    fn charge(&self, size: usize) {
        self.young_bytes.set(self.young_bytes.get() + size);
    }

    /// Allocates `value` at the start of a cell of `size` bytes.
    ///
    /// # Safety
    /// `size` must be at least that of `T`, and the model must trace the header's kind as a `T`. Whatever tracing
    /// reads beyond `value` must be initialised before the next allocation. An id in `value` does not keep its cell
    /// alive meanwhile.
    #[inline(always)]
    pub unsafe fn allocate<T: CellType>(&self, size: usize, value: T) -> Gc<T> {
        const { assert!(align_of::<T>() <= GRANULE) };
        debug_assert!(size >= size_of::<T>());
        // Tracing cannot see into `value` while it waits on the stack, if it owns memory of its own.
        let address = if std::mem::needs_drop::<T>() {
            self.reserve_without_collecting(size)
        } else {
            self.reserve(size)
        };
        // SAFETY: the cell is free and aligned, and the caller made it large enough.
        let cell = unsafe {
            (address as *mut T).write(value);
            Gc::<T>::from_address(address)
        };
        if std::mem::needs_drop::<T>() {
            // SAFETY: the collector calls this once, for this cell, when it is dead.
            let finalize: unsafe fn(Gc<Header>) =
                |cell| unsafe { (cell.address() as *mut T).drop_in_place() };
            self.finalizers.borrow_mut().push((cell.erase(), finalize));
        }
        cell
    }

    /// [`Self::allocate`] for a cell that may own storage that has just been allocated. A collection between the
    /// two would leave old storage under the barrier of a young owner. If that then died, the storage would keep
    /// pointers to freed cells, for a stale word on the stack to lead to.
    ///
    /// # Safety
    /// As for [`Self::allocate`].
    #[inline(always)]
    pub unsafe fn allocate_owner<T: CellType>(&self, size: usize, value: T, has_storage: bool) -> Gc<T> {
        // SAFETY: the caller's contract.
        unsafe {
            if has_storage {
                self.without_collecting(|| self.allocate(size, value))
            } else {
                self.allocate(size, value)
            }
        }
    }

    #[inline]
    pub fn manage<T: Trace + 'static>(&self, value: T) -> Gc<Managed<T>> {
        // SAFETY: the cell holds nothing beyond the value.
        unsafe { self.allocate(size_of::<Managed<T>>(), Managed::new(value)) }
    }

    /// # Safety
    /// The model must trace `kind` as a slice of `T`, and the caller must initialise every item before the
    /// next allocation.
    #[inline(always)]
    pub unsafe fn allocate_slice<T: Copy + 'static>(&self, kind: u8, length: u32) -> Gc<Slice<T>> {
        const { assert!(align_of::<T>() <= size_of::<Header>()) };
        // SAFETY: the caller's contract.
        unsafe {
            self.allocate(size_of::<Header>() + length as usize * size_of::<T>(), Slice::new(kind, length))
        }
    }

    /// A slice whose items are not traced.
    #[inline]
    pub fn plain_slice<T: Copy + 'static>(&self, length: u32, fill: T) -> Gc<Slice<T>> {
        // SAFETY: a leaf is not traced, and the items are filled at once.
        unsafe {
            let slice = self.allocate_slice::<T>(crate::KIND_LEAF, length);
            std::slice::from_raw_parts_mut(slice.start().cast::<std::mem::MaybeUninit<T>>(), length as usize)
                .fill(std::mem::MaybeUninit::new(fill));
            slice
        }
    }

    /// [`Self::plain_slice`] with these items.
    #[inline]
    pub fn plain_copy<T: Copy + 'static>(&self, items: &[T]) -> Gc<Slice<T>> {
        let length = u32::try_from(items.len()).expect("a slice has a 32-bit length");
        // SAFETY: a leaf is not traced, and the items are filled at once.
        unsafe {
            let slice = self.allocate_slice::<T>(crate::KIND_LEAF, length);
            slice.start().copy_from_nonoverlapping(items.as_ptr(), items.len());
            slice
        }
    }

    #[inline(always)]
    fn reserve(&self, size: usize) -> usize {
        self.bump(size).unwrap_or_else(|| self.reserve_slow(size))
    }

    #[inline(always)]
    fn bump(&self, size: usize) -> Option<usize> {
        let (class, cell_size) = size_class(size)?;
        let allocator = &self.allocators[class];
        let cursor = allocator.cursor.get();
        (cursor != allocator.limit.get()).then(|| {
            allocator.cursor.set(cursor + cell_size);
            cursor
        })
    }

    /// The slow path of allocation. The caller must initialise the cell before the next allocation.
    #[cold]
    #[inline(never)]
    pub fn reserve_slow(&self, size: usize) -> usize {
        if let Some(collection) = self.due().filter(|_| self.entered.get() && !self.is_paused.get()) {
            (self.collect)(self, collection);
        }
        self.reserve_without_collecting(size)
    }

    fn reserve_without_collecting(&self, size: usize) -> usize {
        assert!(!self.collecting.get(), "allocation during a collection");
        if let Some(address) = self.bump(size) {
            return address;
        }
        let mut space = self.space.borrow_mut();
        let Some((class, cell_size)) = size_class(size) else {
            self.charge(size.next_multiple_of(BLOCK_SIZE));
            return space.take_span(size.div_ceil(BLOCK_SIZE));
        };
        let allocator = &self.allocators[class];
        let (start, end) = space.next_run(class, cell_size, allocator.limit.get());
        let end = if self.options.stress { start + cell_size } else { end };
        self.charge(end - start);
        allocator.cursor.set(start + cell_size);
        allocator.limit.set(end);
        start
    }

    #[inline]
    fn due(&self) -> Option<Collection> {
        if self.options.stress {
            self.stress_countdown.set(self.stress_countdown.get() - 1);
            if self.stress_countdown.get() == 0 {
                // Backs off as a program goes on, or its heap or stack grows, so that it still finishes.
                let collections = self.collections.get();
                let size = self.old_bytes.get() / (128 << 10) + self.stack_roots.get() / 256;
                self.stress_countdown.set(1 + collections / 64 + size as u64);
                return Some(if collections % 16 == 15 { Collection::Full } else { Collection::Minor });
            }
        }
        (self.young_bytes.get() >= self.nursery_size.get()).then(|| {
            let is_overdue = self.turnover.get() / Self::MAX_TURNOVER > self.old_bytes.get().max(256 << 10);
            if self.old_bytes.get() >= self.full_threshold.get() || is_overdue || self.may_exceed_limit() {
                Collection::Full
            } else {
                Collection::Minor
            }
        })
    }
}

impl Space {
    fn take_blocks(&mut self, count: usize) -> Block {
        self.pool
            .take(count)
            .unwrap_or_else(|| std::alloc::handle_alloc_error(std::alloc::Layout::new::<[u8; BLOCK_SIZE]>()))
    }

    fn take_span(&mut self, count: usize) -> usize {
        let first = self.take_blocks(count);
        for index in first.index()..first.index() + count {
            self.pool.block(index).info().span_start.set(first.index() as u32 + 1);
        }
        first.info().span_length.set(count as u32);
        self.young.push((first, 0));
        first.start()
    }

    /// The next run of free cells, after the one that ended at the address `from`.
    #[inline(always)]
    fn next_run(&mut self, class: usize, cell_size: usize, mut from: usize) -> (usize, usize) {
        let usable = USABLE_BYTES[class];
        loop {
            if let Some(block) = self.current[class] {
                let mut offset = from - block.start();
                while offset < usable {
                    let end = block.next_marked(offset).unwrap_or(usable);
                    if end > offset {
                        return (block.start() + offset, block.start() + end);
                    }
                    offset += cell_size;
                }
            }
            let (block, live) = self.partial[class].pop().unwrap_or_else(|| (self.take_blocks(1), 0));
            block.info().cell_size.set(cell_size as u32);
            // Exact for a block that is used up; a collection corrects it for the current one.
            block.info().allocated_to.set(usable as u32);
            self.young.push((block, live));
            self.current[class] = Some(block);
            from = block.start();
        }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for (cell, finalize) in self.finalizers.take() {
            // SAFETY: every cell dies with the heap.
            unsafe { finalize(cell) };
        }
    }
}
