//! A collection: roots, marking, weak references, finalisers and block accounting.

use crate::allocate::Space;
use crate::blocks::{BLOCK_SIZE, Block, mark_bit};
use crate::region::AREA_CELLS;
use crate::{Age, Gc, Header, Heap, KIND_LEAF, KIND_MANAGED, Managed, Tracer, size_class};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// Frees only cells allocated since the last collection.
    Minor,
    Full,
}

/// What the collector needs to know about the program that it serves.
pub trait Model {
    /// Whether a cell of this kind ends in items that a loop may hold by their end address alone.
    fn is_sequence(_kind: u8) -> bool {
        true
    }

    /// Traces a cell of a kind above [`KIND_MANAGED`].
    fn trace_cell(&self, cell: Gc<Header>, tracer: &mut Tracer);
    /// Reports stacks other than the native one, with [`Tracer::visit_conservatively`].
    fn trace_stacks(&self, tracer: &mut Tracer);
    fn trace_roots(&self, tracer: &mut Tracer);
    /// Drops unmarked cells from weak tables outside the heap.
    fn forget_dead(&self, tracer: &Tracer);
}

const POISON: u8 = 0xdb;

impl Heap {
    pub(crate) const MIN_NURSERY: usize = 1 << 20;
    /// It fits the memory up to the end of the first huge page, which is paid for as a whole.
    pub(crate) const FIRST_NURSERY: usize = 5 << 19;
    const MAX_NURSERY: usize = 32 << 20;
    pub(crate) const MIN_FULL_THRESHOLD: usize = 3 << 20;

    /// Must run inside [`Heap::enter`].
    pub fn collect<M: Model>(&self, model: &M, collection: Collection) {
        assert!(!self.collecting.replace(true), "a collection inside a collection");
        self.stop_allocators();
        let mut tracer = Tracer {
            heap: self,
            collection,
            is_sequence: M::is_sequence,
            pending: Vec::with_capacity(1024),
            weak: Vec::new(),
            waiting: Default::default(),
            owned_bytes: 0,
        };

        // The old marks say which cells exist, so the stacks are read before a full collection clears them.
        self.scan_native_stack(&mut tracer);
        model.trace_stacks(&mut tracer);
        let on_stacks: Vec<_> = tracer.pending.drain(..).collect();
        self.stack_roots.set(on_stacks.len());
        for cell in self.remembered.borrow_mut().drain(..) {
            if collection == Collection::Minor {
                tracer.keep(cell);
                tracer.pending.push(cell);
            }
        }
        if collection == Collection::Full {
            self.space.borrow().pool.touched().flat_map(Block::marks).for_each(|word| word.set(0));
        }
        on_stacks.into_iter().for_each(|cell| tracer.visit(cell));
        model.trace_roots(&mut tracer);
        mark_to_fixpoint(model, &mut tracer);
        if self.options.stress && collection == Collection::Minor && self.collections.get().is_multiple_of(4)
        {
            self.check_barriers(model, &mut tracer);
        }

        for &weak in &tracer.weak {
            // SAFETY: it is part of a marked cell.
            unsafe { &*weak }.forget_dead(&tracer);
        }
        model.forget_dead(&tracer);
        self.run_finalizers(&tracer);
        if collection == Collection::Full {
            self.outside_bytes.set(tracer.owned_bytes);
        }
        self.sweep(collection);
        self.collections.set(self.collections.get() + 1);
        self.collecting.set(false);
    }

    fn stop_allocators(&self) {
        for (current, allocator) in self.space.borrow_mut().current.iter_mut().zip(&self.allocators) {
            if let Some(block) = current.take() {
                block.info().allocated_to.set((allocator.cursor.get() - block.start()) as u32);
                allocator.cursor.set(0);
                allocator.limit.set(0);
            }
        }
    }

    /// The cell whose bytes include `address`. It may be a free one, which must not be read, unless the address is
    /// known to lie in a live cell.
    #[inline]
    pub fn cell_containing(&self, address: usize) -> Option<Gc<Header>> {
        if !AREA_CELLS.contains(&address.wrapping_sub(self.base())) {
            return None;
        }
        // SAFETY: the address lies in the cell area, and the result is the start of a cell of its block.
        unsafe {
            let block = Block::containing(address);
            let start = match (block.info().cell_size.get(), block.info().span_start.get()) {
                (0, 0) => return None,
                (0, first) => self.base() + AREA_CELLS.start + (first as usize - 1) * BLOCK_SIZE,
                (size, _) => address - ((address - block.start()) as u32 % size) as usize,
            };
            Some(Gc::from_address(start))
        }
    }

    pub(crate) fn allocated_cell_at(&self, address: usize) -> Option<Gc<Header>> {
        let cell = self.cell_containing(address)?;
        // SAFETY: the cell lies in the cell area.
        let (block, (word, bit)) = unsafe { (Block::containing(cell.address()), mark_bit(cell.address())) };
        let is_large = block.info().cell_size.get() == 0;
        let is_new = cell.address() - block.start() < block.info().allocated_to.get() as usize;
        (is_large || is_new || word.get() & bit != 0).then_some(cell)
    }

    /// Tracing a survivor again finds something new only if a store into it skipped the barrier.
    fn check_barriers<M: Model>(&self, model: &M, tracer: &mut Tracer) {
        let weak_count = tracer.weak.len();
        let blocks = self.space.borrow().pool.touched();
        for block in blocks {
            let mut offset = 0;
            while let Some(marked) = block.next_marked(offset) {
                // SAFETY: a mark bit belongs to the start of a live cell.
                let cell = unsafe { Gc::<Header>::from_address(block.start() + marked) };
                trace(model, cell, tracer);
                if let Some(missed) = tracer.pending.pop() {
                    panic!(
                        "a cell of kind {} refers to one of kind {} without a write barrier",
                        cell.kind, missed.kind
                    );
                }
                offset = marked + crate::blocks::GRANULE;
            }
        }
        tracer.weak.truncate(weak_count);
    }

    fn run_finalizers(&self, tracer: &Tracer) {
        let mut finalizers = self.finalizers.borrow_mut();
        let first = if tracer.collection == Collection::Full { 0 } else { self.old_finalizers.get() };
        for (cell, finalize) in finalizers.extract_if(first.., |(cell, _)| !tracer.is_marked(*cell)) {
            // SAFETY: the cell is dead, and its entry is gone from the list.
            unsafe { finalize(cell) };
        }
        self.old_finalizers.set(finalizers.len());
    }

    /// Survivors are promoted at once, so a larger nursery is what gives them time to die. Where hardly
    /// anything survives, a small one does as well and stays in the processor's cache.
    fn resize_nursery(&self, survived: usize) {
        let (size, allocated) = (self.nursery_size.get(), self.young_bytes.get());
        let wanted = match survived {
            _ if survived * 32 > allocated => size * 2,
            _ if survived * 256 > allocated => size,
            _ => size * 7 / 8,
        };
        // What survives at first is the program's set-up, which says nothing about the rest of a short run.
        let allowance = (self.collections.get() as usize / 4).min(4) * Self::MIN_NURSERY;
        let ceiling = self.live_bytes.get().clamp(allowance, Self::MAX_NURSERY).min(self.limit() / 8);
        self.nursery_size.set(wanted.min(ceiling).max(Self::MIN_NURSERY));
    }

    fn sweep(&self, collection: Collection) {
        let mut space = self.space.borrow_mut();
        let mut young = std::mem::take(&mut space.young);
        let stress = self.options.stress;
        if collection == Collection::Minor {
            let survived: usize =
                young.iter().map(|&(block, before)| space.sweep(block, stress) - before).sum();
            self.old_bytes.set(self.old_bytes.get() + survived);
            self.resize_nursery(survived);
        } else {
            space.partial.iter_mut().for_each(Vec::clear);
            let live: usize = space.pool.touched().map(|block| space.sweep(block, stress)).sum();
            let threshold = (live * 2).max(Self::MIN_FULL_THRESHOLD).min(self.limit());
            self.old_bytes.set(live);
            self.live_bytes.set(live);
            self.full_threshold.set(threshold);
            let room = self.limit().saturating_sub(self.used_bytes());
            space.pool.release_surplus((2 * threshold).min(room) + 2 * self.nursery_size.get());
        }
        young.clear();
        space.young = young;
        let turnover = self.turnover.get() + self.young_bytes.get();
        self.turnover.set(if collection == Collection::Minor { turnover } else { 0 });
        self.young_bytes.set(0);
    }
}

impl Space {
    /// Files a block as free, partial or full, and gives the bytes that are live in it.
    fn sweep(&mut self, block: Block, poison: bool) -> usize {
        let info = block.info();
        let (cell_size, span_length) = (info.cell_size.get() as usize, info.span_length.get() as usize);
        let (cell_size, block_count) = match (cell_size, span_length) {
            (0, 0) => return 0,
            (0, _) => (span_length * BLOCK_SIZE, span_length),
            _ => (cell_size, 1),
        };
        info.allocated_to.set(0);
        let (mut offset, size) = (0, block_count * BLOCK_SIZE);
        while poison && offset < size {
            let end = block.next_marked(offset).unwrap_or(size);
            // SAFETY: the cells before the next marked one are dead.
            unsafe { ((block.start() + offset) as *mut u8).write_bytes(POISON, end - offset) };
            offset = end + cell_size;
        }
        let live = block.marked_count() * cell_size;
        if live == 0 {
            self.pool.give_back(block, block_count);
        } else if let Some((class, _)) = size_class(cell_size).filter(|_| live <= BLOCK_SIZE / 2) {
            self.partial[class].push((block, live));
        }
        live
    }
}

/// Only what nothing but ephemerons reaches is looked up among the keys, so a chain of them takes one pass.
fn mark_to_fixpoint(model: &impl Model, tracer: &mut Tracer) {
    drain(model, tracer);
    let mut next = 0;
    while let Some(&weak) = tracer.weak.get(next) {
        next += 1;
        // SAFETY: it is part of a marked cell.
        unsafe { &*weak }.trace_ephemerons(tracer);
        while let Some(cell) = tracer.pending.pop() {
            cell.age.set(Age::Old);
            trace(model, cell, tracer);
            let entries = (cell.address(), 0)..(cell.address() + 1, 0);
            let values: Vec<_> = tracer.waiting.range(entries).map(|(_, &value)| value).collect();
            values.into_iter().for_each(|value| tracer.visit(value));
        }
    }
}

/// Each cell waits its turn in a short queue while the processor fetches it.
fn drain(model: &impl Model, tracer: &mut Tracer) {
    const DISTANCE: usize = 8;
    let (mut queue, mut waiting, mut turn) = ([None; DISTANCE], 0, 0);
    while waiting > 0 || !tracer.pending.is_empty() {
        let next = tracer.pending.pop().inspect(|&cell| prefetch(cell));
        waiting += usize::from(next.is_some());
        if let Some(cell) = std::mem::replace(&mut queue[turn % DISTANCE], next) {
            waiting -= 1;
            cell.age.set(Age::Old);
            trace(model, cell, tracer);
        }
        turn += 1;
    }
}

#[inline(always)]
fn prefetch(cell: Gc<Header>) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect that a program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(cell.address() as *const i8)
    };
    #[cfg(not(target_arch = "x86_64"))]
    let _ = cell;
}

#[inline(always)]
fn trace(model: &impl Model, cell: Gc<Header>, tracer: &mut Tracer) {
    match cell.kind {
        KIND_LEAF => {}
        // SAFETY: the kind says that the cell is managed, and its table belongs to its type.
        KIND_MANAGED => unsafe { (cell.cast::<Managed<()>>().table.trace)(cell, tracer) },
        _ => model.trace_cell(cell, tracer),
    }
}
