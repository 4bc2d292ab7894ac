//! Object cells: a shape, out-of-line slots, and then inline slots or the fields of their kind.

use std::cell::Cell;

use gbc_heap::{CellType, Header, Heap, Trace, Tracer};

use super::elements::ElementsCell;
use super::list::barrier;
use super::{FixedArray, Kind};
use crate::{Item, Shape, Value};

#[repr(C)]
pub struct ObjectCell {
    header: Header,
    /// The items of a `FixedArray`, or null.
    pub(super) slots: Cell<*mut Value>,
}

// SAFETY: it is `repr(C)` and starts with a header.
unsafe impl CellType for ObjectCell {}

impl ObjectCell {
    #[inline(always)]
    pub(super) fn new(shape: u32, kind: Kind) -> Self {
        Self { header: Header::new(shape, kind as u8, 0), slots: Cell::new(std::ptr::null_mut()) }
    }
}

handle!(Object(ObjectCell));
value_conversions!(Object, as_object, |kind| kind >= Kind::FIRST_OBJECT);

/// Where objects of one shape keep a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// A byte offset from the object.
    Inline(u32),
    /// A byte offset from the object's out-of-line slots.
    Outline(u32),
}

impl Location {
    #[inline(always)]
    pub fn of(shape: Shape, slot: u32) -> Self {
        match slot.checked_sub(shape.inline_capacity()) {
            None => Self::Inline(Self::inline_start(shape.kind) + slot * 8),
            Some(index) => Self::Outline(index * 8),
        }
    }

    #[inline(always)]
    pub fn inline_start(kind: Kind) -> u32 {
        (if kind == Kind::Arguments { size_of::<ElementsCell>() } else { size_of::<ObjectCell>() }) as u32
    }
}

impl Object {
    /// The header flag of an object whose changes are reported to caches and compiled code.
    pub(crate) const WATCHED: u8 = 1 << 0;
    /// The header flag of an object that was made from a blueprint.
    pub(crate) const BUILT_IN: u8 = 1 << 1;

    /// An object of an ordinary or error `shape`, with a value for each of the shape's slots.
    #[inline(always)]
    pub fn with_shape(heap: &Heap, shape: Shape, values: &[Value]) -> Self {
        assert!(
            shape.kind <= Kind::Error
                && values.len() == shape.slot_count() as usize
                && !shape.is_dictionary()
        );
        let (inline, outline) = values.split_at(values.len().min(shape.inline_capacity() as usize));
        let cell = ObjectCell::new(shape.id(), shape.kind);
        if !outline.is_empty() {
            let capacity = Self::outline_capacity(outline.len() as u32);
            cell.slots.set(FixedArray::extending(heap, outline, capacity, Value::UNDEFINED).0.start());
        }
        // SAFETY: tracing reads only the slots that the shape has, and they are written here.
        let object = unsafe {
            let cell = heap.allocate_owner(
                size_of::<ObjectCell>() + shape.inline_capacity() as usize * 8,
                cell,
                !outline.is_empty(),
            );
            let slots = (cell.address() + size_of::<ObjectCell>()) as *mut Value;
            inline.iter().enumerate().for_each(|(index, &value)| slots.add(index).write(value));
            Self(cell)
        };
        // The header holds only its id, which the scan of the stack does not recognise.
        shape.keep_alive();
        object
    }

    /// Gives a new object that has no slots, and no room for inline ones, all those of `shape` at once.
    #[inline]
    pub fn initialize_slots(self, shape: Shape, values: &[Value]) {
        let old = self.shape();
        assert!(old.slot_count() == 0 && old.inline_capacity() == 0 && shape.inline_capacity() == 0);
        assert!(
            shape.kind == old.kind && values.len() == shape.slot_count() as usize && !shape.is_dictionary()
        );
        let capacity = Self::outline_capacity(values.len() as u32);
        self.0.slots.set(FixedArray::extending(self.0.heap(), values, capacity, Value::UNDEFINED).0.start());
        self.0.header.word.set(shape.id());
        self.0.barrier();
    }

    /// How many out-of-line slots an object has at least, when it uses `count` of them.
    #[inline]
    pub fn outline_capacity(count: u32) -> u32 {
        if count == 0 { 0 } else { (count + 1).next_power_of_two().max(4) - 1 }
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        Kind::of(self.0.erase())
    }

    #[inline(always)]
    pub fn id(self) -> u32 {
        self.0.id()
    }

    #[inline(always)]
    pub fn shape_id(self) -> u32 {
        self.0.header.word.get()
    }

    #[inline(always)]
    pub fn shape(self) -> Shape {
        // SAFETY: an object's header word is the id of its shape, which it keeps alive.
        unsafe { self.0.heap().cell(self.shape_id()) }
    }

    #[inline(always)]
    pub(crate) fn has_flag(self, flag: u8) -> bool {
        self.0.header.flags.get() & flag != 0
    }

    pub(crate) fn add_flag(self, flag: u8) {
        self.0.header.flags.set(self.0.header.flags.get() | flag);
    }

    /// Changes to a shape that has the same layout, and no slot that is not initialised.
    #[inline]
    pub(crate) fn reshape(self, shape: Shape) {
        let old = self.shape();
        assert!(shape.kind == old.kind && shape.inline_capacity() == old.inline_capacity());
        assert!(shape.slot_count() <= old.slot_count());
        self.store_shape(shape);
    }

    #[inline(always)]
    fn store_shape(self, shape: Shape) {
        self.0.header.word.set(shape.id());
        self.barrier(shape.pack());
    }

    #[inline(always)]
    fn barrier(self, value: Value) {
        let size = || {
            self.built_in_elements().map_or(0, |elements| elements.capacity()).max(self.shape().slot_count())
        };
        barrier(self.0.erase(), size, value);
    }

    /// The write barrier, for compiled code that has stored `value` in a slot or an element.
    pub fn stored(self, value: Value) {
        self.barrier(value);
    }

    #[inline(always)]
    fn address_of(self, location: Location) -> *mut Value {
        match location {
            Location::Inline(offset) => (self.0.address() + offset as usize) as *mut Value,
            Location::Outline(offset) => self.0.slots.get().wrapping_byte_add(offset as usize),
        }
    }

    #[inline(always)]
    fn locate(self, slot: u32) -> Location {
        let shape = self.shape();
        assert!(slot < shape.slot_count());
        Location::of(shape, slot)
    }

    /// The content of a slot. Only that of a data property that is not lazy is a value for scripts.
    #[inline(always)]
    pub fn slot(self, slot: u32) -> Value {
        // SAFETY: the shape has the slot.
        unsafe { self.read(self.locate(slot)) }
    }

    #[inline(always)]
    pub(crate) fn set_slot(self, slot: u32, value: Value) {
        // SAFETY: the shape has the slot.
        unsafe { self.write(self.locate(slot), value) }
    }

    /// # Safety
    /// `location` must be that of a slot of the object's shape.
    #[inline(always)]
    pub unsafe fn read(self, location: Location) -> Value {
        // SAFETY: the caller's contract.
        unsafe { self.address_of(location).read() }
    }

    /// # Safety
    /// `location` must be that of a slot of the object's shape.
    #[inline(always)]
    pub unsafe fn write(self, location: Location, value: Value) {
        // SAFETY: the caller's contract.
        unsafe { self.address_of(location).write(value) };
        self.barrier(value);
    }

    /// Adds a slot. `shape` is a child of the object's shape, or that shape itself if it is a dictionary,
    /// which the caller then extends.
    #[inline]
    pub(crate) fn append_slot(self, shape: Shape, value: Value) {
        let old = self.shape();
        assert!(shape == old || (shape.parent == Some(old) && shape.slot_count() == old.slot_count() + 1));
        // SAFETY: it is the location of the slot after the last.
        unsafe { self.append_at(Location::of(old, old.slot_count()), shape, value) }
    }

    /// Adds all the slots of `source`. `shape` is the object's own with as many more.
    #[inline]
    pub(crate) fn append_slots_of(self, shape: Shape, source: Self) {
        let (old, from) = (self.shape(), source.shape());
        assert!(shape.kind == old.kind && shape.inline_capacity() == old.inline_capacity());
        assert!(shape.slot_count() == old.slot_count() + from.slot_count());
        if let Some(last) = shape.slot_count().checked_sub(shape.inline_capacity() + 1) {
            self.grow_slots(last);
        }
        for slot in 0..from.slot_count() {
            // SAFETY: `source` has the slot, and there is room for it here.
            unsafe {
                self.write(
                    Location::of(shape, old.slot_count() + slot),
                    source.read(Location::of(from, slot)),
                )
            };
        }
        self.store_shape(shape);
    }

    /// # Safety
    /// `location` must be that of the first slot that the object's shape lacks, and `shape` must have the
    /// same layout and no later slot.
    #[inline(always)]
    pub unsafe fn append_at(self, location: Location, shape: Shape, value: Value) {
        if let Location::Outline(offset) = location
            && Self::outline_capacity(offset / 8) == offset / 8
        {
            self.grow_slots(offset / 8);
        }
        // SAFETY: the cell has every inline slot of its shape, whose capacity only ever shrinks. Out-of-line storage
        // has at least `outline_capacity` slots, and has just grown if those were all in use.
        unsafe { self.write(location, value) };
        self.store_shape(shape);
    }

    #[inline(always)]
    fn outline(self) -> Option<FixedArray> {
        // SAFETY: `slots` is null or the start of a `FixedArray`.
        (!self.0.slots.get().is_null()).then(|| unsafe { FixedArray::from_start(self.0.slots.get()) })
    }

    /// Makes room for one more than the `used` out-of-line slots.
    #[inline(never)]
    pub fn grow_slots(self, used: u32) {
        let old = self.outline();
        let capacity = Self::outline_capacity(used + 1);
        if old.is_some_and(|old| old.len() >= capacity as usize) {
            return;
        }
        // SAFETY: the old storage holds this many values, and nothing writes to them meanwhile.
        let values =
            old.map_or(&[][..], |old| unsafe { std::slice::from_raw_parts(old.0.start(), old.len()) });
        let storage = FixedArray::extending(self.0.heap(), values, capacity, Value::UNDEFINED);
        old.into_iter().for_each(FixedArray::retire);
        self.0.slots.set(storage.0.start());
        self.0.barrier();
    }

    #[inline(always)]
    pub(super) fn trace_slots(self, tracer: &mut Tracer) {
        let shape = self.shape();
        tracer.visit(shape);
        let start = self.address_of(Location::Inline(Location::inline_start(shape.kind)));
        let count = shape.slot_count().min(shape.inline_capacity());
        // SAFETY: the slots that the shape has are initialised.
        unsafe { std::slice::from_raw_parts(start, count as usize) }.trace(tracer);
        if let Some(outline) = self.outline() {
            tracer.keep(outline.0);
            outline.0.items().iter().for_each(|item| item.get().trace(tracer));
        }
    }
}
