//! The insertion-ordered hash table of `Map` and `Set`, which lives wholly in the collected heap.
//!
//! Entries lie in one array, in order. Deleting one leaves a hole until the array is next rebuilt. A table
//! of more than a few entries also has an open-addressed index, in which deletion leaves no trace.

use std::cell::Cell;

use gbc_core::*;
use gbc_heap::Slice;

use crate::support::pace::{PIECE, in_pieces};

/// A table with no more room than this has no index.
const MAX_LINEAR: u32 = 8;
const MAX_CAPACITY: u32 = 1 << 27;

/// Each word is a hash above an entry's position plus one, or zero. At most half are in use.
type Index = Gc<Slice<u64>>;

traced! {
    pub struct Table {
        entries: Field<Option<FixedArray>>,
        index: Field<Option<Index>>,
        /// Made for the first cursor.
        layout: Field<Option<Gc<Managed<Layout>>>>,
        /// How many entries and holes there are.
        used: Cell<u32>,
        live: Cell<u32>,
        /// Only holes come before this position, so a queue finds its head at once.
        first: Cell<u32>,
        /// The values in an entry: two with a value after the key, or one.
        width: u32,
    }
}

traced! {
    /// Stands for the positions of the entries. Once those change, it says how.
    #[derive(Default)]
    struct Layout {
        next: Field<Option<Gc<Managed<Layout>>>>,
        /// Every position before this one was a hole.
        first: Cell<u32>,
        /// The later holes, ascending.
        holes: Field<Option<Gc<Slice<u32>>>>,
    }
}

traced! {
    /// A place in a table, which stays right whatever is added or deleted.
    pub struct Cursor {
        layout: Field<Gc<Managed<Layout>>>,
        position: Cell<u32>,
    }
}

/// `CanonicalizeKeyedCollectionKey`, after which equal numbers have equal bits.
#[inline(always)]
pub fn canonical(key: Value) -> Value {
    match key.as_number() {
        Some(number) if key.as_int().is_none() => Value::number(number + 0.0),
        _ => key,
    }
}

#[inline(always)]
fn hash(vm: &Vm, key: Value) -> u32 {
    // The VM's address varies between runs, so a client cannot choose numbers that collide.
    let mix = |bits: u64| {
        let product = u128::from(bits ^ std::ptr::from_ref(vm).addr() as u64) * 0x9e37_79b9_7f4a_7c15;
        let folded = product as u64 ^ (product >> 64) as u64;
        folded ^ (folded >> 32)
    };
    match (key.as_string(), key.as_bigint()) {
        (Some(string), _) => string.hash_code(vm),
        (_, Some(bigint)) => bigint.limbs().iter().fold(0, |hash, limb| mix(hash ^ limb)) as u32,
        _ => mix(key.bits()) as u32,
    }
}

/// `SameValueZero` of canonical keys.
#[inline(always)]
fn is_same(stored: Value, key: Value) -> bool {
    stored == key
        || match key.as_string() {
            Some(string) => stored.as_string().is_some_and(|stored| stored.equals(string)),
            None => key
                .as_bigint()
                .is_some_and(|key| stored.as_bigint().is_some_and(|stored| stored.compare(key).is_eq())),
        }
}

/// Where a key is.
#[derive(Clone, Copy)]
struct Found {
    entries: FixedArray,
    position: u32,
    /// Its place in the index, if there is one.
    bucket: usize,
}

#[inline(always)]
fn add_to_index(index: Index, hash: u32, position: u32) {
    let buckets = index.items();
    let mask = buckets.len() - 1;
    let mut bucket = hash as usize & mask;
    while buckets[bucket].get() != 0 {
        bucket = (bucket + 1) & mask;
    }
    buckets[bucket].set(u64::from(hash) << 32 | u64::from(position + 1));
}

fn copy_index(from: &[Cell<u64>], to: Index) {
    const BLOCK: usize = 32;
    // Which buckets are in use cannot be predicted, so they are gathered without a branch.
    for block in from.as_chunks::<BLOCK>().0 {
        let (mut words, mut count) = ([0; BLOCK], 0);
        for word in block {
            words[count % BLOCK] = word.get();
            count += usize::from(word.get() != 0);
        }
        words[..count].iter().for_each(|&word| add_to_index(to, (word >> 32) as u32, word as u32 - 1));
    }
}

/// Empties a bucket, and moves back the words that had been pushed past it.
#[inline]
fn remove_from_index(index: Index, mut gap: usize) {
    let buckets = index.items();
    let mask = buckets.len() - 1;
    let mut bucket = (gap + 1) & mask;
    while let word @ 1.. = buckets[bucket].get() {
        let displacement = bucket.wrapping_sub((word >> 32) as usize) & mask;
        if displacement >= bucket.wrapping_sub(gap) & mask {
            buckets[gap].set(word);
            gap = bucket;
        }
        bucket = (bucket + 1) & mask;
    }
    buckets[gap].set(0);
}

impl Table {
    fn new(width: u32) -> Self {
        let (entries, index, layout) = Default::default();
        Self { entries, index, layout, used: 0.into(), live: 0.into(), first: 0.into(), width }
    }

    pub fn for_map() -> Self {
        Self::new(2)
    }

    /// Each key is its own value.
    pub fn for_set() -> Self {
        Self::new(1)
    }

    #[inline]
    pub fn size(&self) -> u32 {
        self.live.get()
    }

    #[inline(always)]
    fn key_slot(&self, position: u32) -> usize {
        (position * self.width) as usize
    }

    #[inline(always)]
    fn value_slot(&self, position: u32) -> usize {
        self.key_slot(position + 1) - 1
    }

    #[inline(always)]
    fn capacity(&self) -> u32 {
        self.entries.get().map_or(0, |entries| entries.len() as u32 >> (self.width - 1))
    }

    #[inline(always)]
    fn find(&self, vm: &Vm, key: Value) -> Option<Found> {
        let entries = self.entries.get()?;
        let holds_key = |position| is_same(entries.get(self.key_slot(position)), key);
        let Some(index) = self.index.get() else {
            let position = (self.first.get()..self.used.get()).find(|&position| holds_key(position))?;
            return Some(Found { entries, position, bucket: 0 });
        };
        let (hash, buckets) = (hash(vm, key), index.items());
        let mask = buckets.len() - 1;
        let mut bucket = hash as usize & mask;
        loop {
            let word = buckets[bucket].get();
            let position = (word as u32).checked_sub(1)?;
            if (word >> 32) as u32 == hash && holds_key(position) {
                return Some(Found { entries, position, bucket });
            }
            bucket = (bucket + 1) & mask;
        }
    }

    #[inline]
    pub fn get(&self, vm: &Vm, key: Value) -> Option<Value> {
        self.find(vm, canonical(key)).map(|found| found.entries.get(self.value_slot(found.position)))
    }

    #[inline]
    pub fn has(&self, vm: &Vm, key: Value) -> bool {
        self.find(vm, canonical(key)).is_some()
    }

    /// Adds a key to a set.
    #[inline]
    pub fn add(&self, vm: &Vm, key: Value) -> Completion<()> {
        let key = canonical(key);
        if self.find(vm, key).is_some() { Ok(()) } else { self.append(vm, key, key) }
    }

    /// Adds or replaces an entry of a map.
    #[inline]
    pub fn set(&self, vm: &Vm, key: Value, value: Value) -> Completion<()> {
        let key = canonical(key);
        let Some(found) = self.find(vm, key) else { return self.append(vm, key, value) };
        found.entries.set(self.value_slot(found.position), value);
        Ok(())
    }

    #[inline(always)]
    fn append(&self, vm: &Vm, key: Value, value: Value) -> Completion<()> {
        let entries = match self.entries.get() {
            Some(entries) if self.used.get() < self.capacity() => entries,
            _ => self.make_room(vm)?,
        };
        let position = self.used.get();
        entries.set(self.key_slot(position), key);
        entries.set(self.value_slot(position), value);
        self.used.set(position + 1);
        self.live.set(self.size() + 1);
        if let Some(index) = self.index.get() {
            add_to_index(index, hash(vm, key), position);
        }
        Ok(())
    }

    pub fn delete(&self, vm: &Vm, key: Value) -> Completion<bool> {
        let Some(Found { entries, position, bucket }) = self.find(vm, canonical(key)) else {
            return Ok(false);
        };
        entries.set(self.key_slot(position), Value::HOLE);
        entries.set(self.value_slot(position), Value::HOLE);
        self.index.get().into_iter().for_each(|index| remove_from_index(index, bucket));
        self.live.set(self.size() - 1);
        if position == self.first.get() {
            self.first.set(self.entry_from(position).map_or(self.used.get(), |(position, ..)| position));
        }
        if self.size() < self.capacity() / 16 && self.capacity() > 8 * MAX_LINEAR {
            self.rebuild(vm, self.capacity() / 4)?;
        }
        Ok(true)
    }

    pub fn clear(&self, vm: &Vm) {
        self.first.set(self.used.get());
        self.live.set(0);
        self.retire_layout(vm);
        self.entries.set(None);
        self.index.set(None);
        self.used.set(0);
        self.first.set(0);
    }

    #[inline(never)]
    fn make_room(&self, vm: &Vm) -> Completion<FixedArray> {
        // A table of middling size grows faster, since its spare room costs less than rebuilding it.
        let growth =
            if (2 * MAX_LINEAR..1024).contains(&self.size()) { 3 * self.size() } else { self.size() / 2 };
        let capacity = (self.size() + growth).next_power_of_two().max(4);
        if capacity > MAX_CAPACITY {
            return Err(vm.range_error("Maximum collection size exceeded"));
        }
        self.reserve(vm, capacity)?;
        self.rebuild(vm, capacity)
    }

    fn reserve(&self, vm: &Vm, capacity: u32) -> Completion<()> {
        vm.reserve_memory(
            self.key_slot(capacity) * size_of::<Value>() + capacity as usize * 2 * size_of::<u64>(),
        )
    }

    /// Moves the entries to a new array, without the holes.
    #[inline(never)]
    fn rebuild(&self, vm: &Vm, capacity: u32) -> Completion<FixedArray> {
        let (entries, index) = self.compacted(vm, capacity)?;
        self.retire_layout(vm);
        self.entries.set(Some(entries));
        self.index.set(index);
        self.used.set(self.size());
        self.first.set(0);
        Ok(entries)
    }

    pub fn is_unused(&self) -> bool {
        self.used.get() == 0
    }

    /// Gives an unused table the entries of `source`, which has the same width.
    pub fn fill_from(&self, vm: &Vm, source: &Self) -> Completion<()> {
        assert!(self.is_unused() && self.width == source.width);
        let capacity = source.size().next_power_of_two().max(4);
        self.reserve(vm, capacity)?;
        let (entries, index) = source.compacted(vm, capacity)?;
        self.entries.set(Some(entries));
        self.index.set(index);
        self.used.set(source.size());
        self.live.set(source.size());
        Ok(())
    }

    fn compacted(&self, vm: &Vm, capacity: u32) -> Completion<(FixedArray, Option<Index>)> {
        let unbroken = self.entries.get().filter(|_| self.size() == self.used.get());
        let entries = match unbroken {
            Some(old) => old.resized(self.key_slot(self.size()), capacity * self.width, Value::HOLE),
            None => FixedArray::new(vm, capacity * self.width, Value::HOLE),
        };
        if unbroken.is_none() {
            let mut rest = self.entries();
            in_pieces(vm, 0..self.size() as usize, |piece| {
                for (position, (key, value)) in piece.zip(&mut rest) {
                    entries.set(self.key_slot(position as u32), key);
                    entries.set(self.value_slot(position as u32), value);
                }
            })?;
        }
        if capacity as usize > PIECE {
            vm.poll()?;
        }
        let index = (capacity > MAX_LINEAR).then(|| vm.plain_slice(capacity * 2, 0u64));
        match (index, self.index.get().filter(|_| unbroken.is_some())) {
            // While no position changes, the old index supplies the hashes, in nearly the new order.
            (Some(index), Some(old)) => {
                in_pieces(vm, 0..old.items().len(), |piece| copy_index(&old.items()[piece], index))?
            }
            (Some(index), None) => in_pieces(vm, 0..self.size() as usize, |piece| {
                for position in piece.start as u32..piece.end as u32 {
                    add_to_index(index, hash(vm, entries.get(self.key_slot(position))), position);
                }
            })?,
            (None, _) => {}
        }
        Ok((entries, index))
    }

    /// The holes after the first entry, if there are any.
    fn holes(&self, vm: &Vm) -> Option<Gc<Slice<u32>>> {
        let count = self.used.get() - self.first.get() - self.size();
        let entries = self.entries.get().filter(|_| count > 0)?;
        let holes = vm.plain_slice(count, 0);
        let positions = (self.first.get()..self.used.get())
            .filter(|&position| entries.get(self.key_slot(position)) == Value::HOLE);
        holes.items().iter().zip(positions).for_each(|(hole, position)| hole.set(position));
        Some(holes)
    }

    /// Tells cursors that the holes are about to be closed.
    fn retire_layout(&self, vm: &Vm) {
        let Some(layout) = self.layout.get().filter(|_| self.size() < self.used.get()) else { return };
        layout.first.set(self.first.get());
        layout.holes.set(self.holes(vm));
        layout.next.set(Some(vm.manage(Layout::default())));
        self.layout.set(layout.next.get());
    }

    /// The position, key and value of the first entry at or after `start`.
    #[inline(always)]
    fn entry_from(&self, start: u32) -> Option<(u32, Value, Value)> {
        let entries = self.entries.get()?;
        (start.max(self.first.get())..self.used.get()).find_map(|position| {
            let key = entries.get(self.key_slot(position));
            (key != Value::HOLE).then(|| (position, key, entries.get(self.value_slot(position))))
        })
    }

    /// The keys and values, for a caller that runs no script meanwhile.
    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        std::iter::successors(self.entry_from(0), |entry| self.entry_from(entry.0 + 1))
            .map(|(_, key, value)| (key, value))
    }

    #[inline]
    pub fn cursor(&self, vm: &Vm) -> Cursor {
        let layout = self.layout.get().unwrap_or_else(|| {
            let layout = vm.manage(Layout::default());
            self.layout.set(Some(layout));
            layout
        });
        Cursor { layout: Field::new(layout), position: 0.into() }
    }

    /// The entries that one of this table's cursors has yet to reach. It does not move.
    pub fn entries_after(&self, cursor: &Cursor) -> impl Iterator<Item = (Value, Value)> {
        let copy = Cursor { layout: Field::new(cursor.layout.get()), position: cursor.position.clone() };
        std::iter::from_fn(move || self.advance(&copy))
    }

    /// Whether a cursor that has just advanced gave the first entry.
    pub fn is_after_first(&self, cursor: &Cursor) -> bool {
        self.entry_from(0).is_some_and(|(position, ..)| position + 1 == cursor.position.get())
    }

    /// Moves one of this table's cursors to the end. `visit` runs no script.
    #[inline(always)]
    pub fn visit_rest(&self, cursor: &Cursor, mut visit: impl FnMut(Value, Value)) {
        cursor.catch_up();
        let Some(entries) = self.entries.get() else { return };
        let (start, width) = (cursor.position.replace(self.used.get()), self.width as usize);
        for slot in (self.key_slot(start)..self.key_slot(self.used.get())).step_by(width) {
            if entries.get(slot) != Value::HOLE {
                visit(entries.get(slot), entries.get(slot + width - 1));
            }
        }
    }

    /// The next key and value for one of this table's cursors.
    #[inline(always)]
    pub fn advance(&self, cursor: &Cursor) -> Option<(Value, Value)> {
        if cursor.layout.get().next.get().is_some() {
            cursor.catch_up();
        }
        let (position, key, value) = self.entry_from(cursor.position.get())?;
        cursor.position.set(position + 1);
        Some((key, value))
    }
}

impl Cursor {
    #[cold]
    fn catch_up(&self) {
        let (mut layout, mut position) = (self.layout.get(), self.position.get());
        while let Some(next) = layout.next.get() {
            let passed = layout
                .holes
                .get()
                .map_or(0, |holes| holes.items().partition_point(|hole| hole.get() < position));
            position = position.saturating_sub(layout.first.get()) - passed as u32;
            layout = next;
        }
        self.layout.set(layout);
        self.position.set(position);
    }
}
