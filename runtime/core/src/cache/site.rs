//! The cache of one instruction, and the tables that take over when it has seen too many shapes.

use std::cell::Cell;

use super::CacheEntry;
use crate::heap::cache_entry::remember_if_young;
use crate::*;

const MORE_ENTRIES: usize = 5;

struct More([Cell<CacheEntry>; MORE_ENTRIES]);

impl Trace for More {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.iter().for_each(|entry| entry.get().trace(tracer));
    }
}

#[repr(C)]
pub struct PropertySite {
    pub(crate) first: Cell<CacheEntry>,
    /// The key that the entries are for. It varies only for a private name.
    key: Cell<Id<Key>>,
    more: Cell<Id<Gc<Managed<More>>>>,
}

impl Default for PropertySite {
    fn default() -> Self {
        Self { first: CacheEntry::EMPTY.into(), key: Id::NONE.into(), more: Id::NONE.into() }
    }
}

impl Trace for PropertySite {
    fn trace(&self, tracer: &mut Tracer) {
        (self.first.get(), self.key.get(), self.more.get()).trace(tracer);
    }
}

impl PropertySite {
    const MEGAMORPHIC: Id<Gc<Managed<More>>> = Id::tag(1);

    #[inline(always)]
    pub fn first(&self) -> CacheEntry {
        self.first.get()
    }

    #[inline(always)]
    pub fn is_for(&self, key: Key) -> bool {
        self.key.get() == Id::of(key)
    }

    pub fn key(&self, vm: &Vm) -> Option<Key> {
        self.key.get().get(vm)
    }

    /// Whether it has met too many shapes, or something that cannot be cached.
    #[inline(always)]
    pub fn is_megamorphic(&self) -> bool {
        self.more.get() == Self::MEGAMORPHIC
    }

    pub(super) fn give_up(&self) {
        self.more.set(Self::MEGAMORPHIC);
    }

    pub fn entries(&self, vm: &Vm) -> impl Iterator<Item = CacheEntry> + use<> {
        let more = self.more.get().get(vm).into_iter().flat_map(|more| more.0.each_ref().map(Cell::get));
        std::iter::once(self.first()).chain(more).filter(|entry| entry.shape_id() != Kind::NO_SHAPE)
    }

    #[inline(always)]
    pub(super) fn find(&self, vm: &Vm, shape: u32) -> Option<CacheEntry> {
        if self.first().shape_id() == shape {
            return Some(self.first());
        }
        self.more.get().get(vm)?.0.iter().find(|entry| entry.get().shape_id() == shape).map(Cell::get)
    }

    /// Gives false if there is no room, in which case the site is megamorphic from now on.
    pub(super) fn insert(&self, vm: &Vm, key: Key, entry: CacheEntry) -> bool {
        if self.key.get() == Id::NONE {
            key.cell().into_iter().for_each(remember_if_young);
            self.key.set(Id::of(key));
        }
        if !self.is_for(key) || self.is_megamorphic() {
            self.give_up();
            return false;
        }
        entry.remember(vm);
        let is_free =
            |slot: &Cell<CacheEntry>| [Kind::NO_SHAPE, entry.shape_id()].contains(&slot.get().shape_id());
        if is_free(&self.first) {
            self.first.set(entry);
            return true;
        }
        let more = self.more.get().get(vm).unwrap_or_else(|| {
            // Allocating may collect, and the entry is in no site yet.
            let held = (entry.shape(vm), entry.target(vm), entry.watch(vm));
            let more = vm.manage(More([CacheEntry::EMPTY; MORE_ENTRIES].map(Cell::new)));
            std::hint::black_box(held);
            more.erase().remember();
            self.more.set(Id::of(more));
            more
        });
        more.0.iter().find(|slot| is_free(slot)).map_or_else(|| self.give_up(), |slot| slot.set(entry));
        !self.is_megamorphic()
    }

    pub(crate) fn clear(&self) {
        self.first.set(CacheEntry::EMPTY);
        self.key.set(Id::NONE);
        self.more.set(Id::NONE);
    }
}

#[repr(C, align(32))]
pub struct SharedEntry {
    pub entry: Cell<CacheEntry>,
    /// Zero in an entry that is empty.
    pub key: Cell<u32>,
}

/// Entries by shape and key. They are dropped by each full collection, and never traced.
#[repr(C)]
pub struct SharedCaches {
    pub gets: [SharedEntry; Self::GETS],
    pub sets: [SharedEntry; Self::SETS],
}

impl SharedCaches {
    pub const GETS: usize = 4096;
    pub const SETS: usize = 2048;
    pub const MULTIPLIER: u32 = 0x9e37_79b1;

    /// The index of a shape and a key in a table of `size` entries.
    #[inline(always)]
    pub fn index(shape: u32, key: u32, size: usize) -> usize {
        (shape.wrapping_add(key.wrapping_mul(0x101)).wrapping_mul(Self::MULTIPLIER) >> (32 - size.ilog2()))
            as usize
    }
}

#[inline(always)]
fn slot(table: &[SharedEntry], shape: u32, key: Key) -> &SharedEntry {
    &table[SharedCaches::index(shape, key.id(), table.len())]
}

/// `key` is not an index.
#[inline(always)]
pub fn find_shared(table: &[SharedEntry], shape: u32, key: Key) -> Option<CacheEntry> {
    let slot = slot(table, shape, key);
    (slot.key.get() == key.id()).then(|| slot.entry.get())
}

pub(super) fn insert_shared(vm: &Vm, table: &[SharedEntry], key: Key, entry: CacheEntry) {
    entry.remember(vm);
    key.cell().into_iter().for_each(remember_if_young);
    let slot = slot(table, entry.shape_id(), key);
    slot.entry.set(entry);
    slot.key.set(key.id());
}

impl Vm {
    pub(crate) fn clear_shared_caches(&self) {
        let caches = self.shared_caches();
        caches
            .gets
            .iter()
            .chain(&caches.sets)
            .filter(|slot| slot.key.get() != 0)
            .for_each(|slot| slot.key.set(0));
    }
}
