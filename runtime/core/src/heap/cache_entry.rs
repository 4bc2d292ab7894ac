//! One cached answer: how objects of one shape get or set one key.

use gbc_heap::Age;

use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Action {
    /// Reads or writes an own slot.
    Inline,
    Outline,
    /// Calls the getter or setter in the own slot whose index is the offset.
    OwnAccessor,
    ArrayLength,
    StringLength,

    // The rest hold only while the entry's watch is intact.
    /// The value is the target.
    Constant,
    /// Reads or writes a slot of the target.
    HeldInline,
    HeldOutline,
    /// Calls the target as a getter or setter.
    Call,
    Missing,
    /// Adds a slot, and changes to the target shape.
    AddInline,
    AddOutline,
}

impl Action {
    /// The slot at this offset that it reads or writes.
    #[inline]
    pub fn location(self, offset: u32) -> Location {
        match self {
            Self::Inline | Self::HeldInline | Self::AddInline => Location::Inline(offset),
            _ => Location::Outline(offset),
        }
    }
}

/// An entry is made for one kind of access, and only used for that kind.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct CacheEntry {
    pub(crate) shape: u32,
    /// The action, with an offset above its byte.
    pub(crate) code: u32,
    pub(crate) target: Id<Value>,
    pub(crate) watch: Id<KeyWatch>,
}

impl Value {
    /// What caches compare. Undefined, null and booleans have a shape that is never cached.
    #[inline(always)]
    pub fn shape_id(self) -> u32 {
        match self.as_cell() {
            Some(cell) => cell.word.get(),
            None if self.is_number() => Kind::NUMBER_SHAPE,
            None => 0,
        }
    }
}

impl CacheEntry {
    pub(crate) const EMPTY: Self = Self { shape: Kind::NO_SHAPE, code: 0, target: Id::NONE, watch: Id::NONE };

    /// An entry that depends only on the shape. `None` if the offset is too large.
    pub(crate) fn own(shape: u32, action: Action, offset: u32) -> Option<Self> {
        assert!((action as u8) < Action::Constant as u8);
        Some(Self { shape, code: offset.checked_mul(256)? | action as u32, ..Self::EMPTY })
    }

    pub(crate) fn watched(
        shape: u32,
        action: Action,
        offset: u32,
        target: Value,
        watch: KeyWatch,
    ) -> Option<Self> {
        let entry = Self {
            shape,
            code: offset.checked_mul(256)? | action as u32,
            target: Id::of(target),
            watch: Id::of(watch),
        };
        // Nothing traces an entry until it is in a site, and only a full collection traces an old site.
        target
            .as_cell()
            .into_iter()
            .chain([watch.erase()])
            .filter(|cell| cell.age() == Age::Young)
            .for_each(Gc::remember);
        Some(entry)
    }

    #[inline(always)]
    pub fn shape_id(self) -> u32 {
        self.shape
    }

    /// Absent in an entry for a primitive.
    pub fn shape(self, vm: &Vm) -> Option<Shape> {
        // SAFETY: a number this large is the id of a shape. An entry in a site keeps it alive, a shared one is dropped
        // by a full collection, and one that is in neither is held across no allocation without its shape.
        (self.shape >= Id::<Shape>::FIRST).then(|| unsafe { vm.cell(self.shape) })
    }

    #[inline(always)]
    pub fn action(self) -> Action {
        // SAFETY: the low byte was made from an action.
        unsafe { std::mem::transmute::<u8, Action>(self.code as u8) }
    }

    /// A test that the compiler cannot merge with others into a jump table, which would predict badly.
    #[inline(always)]
    fn is(self, action: Action) -> bool {
        let mut code = self.code as usize;
        // SAFETY: the assembly is empty.
        unsafe { std::arch::asm!("/* {0} */", inout(reg) code, options(nomem, nostack, preserves_flags)) };
        code as u8 == action as u8
    }

    #[inline(always)]
    pub fn offset(self) -> u32 {
        self.code >> 8
    }

    /// The slot that the action reads or writes.
    pub fn location(self) -> Location {
        self.action().location(self.offset())
    }

    pub fn target(self, vm: &Vm) -> Option<Value> {
        self.target.get(vm)
    }

    pub fn watch(self, vm: &Vm) -> Option<KeyWatch> {
        self.watch.get(vm)
    }

    #[inline(always)]
    pub fn is_intact(self, vm: &Vm) -> bool {
        self.watch(vm).is_none_or(|watch| watch.intact.get())
    }

    /// The value of a get entry for `receiver`, if the entry applies and calls nothing.
    #[inline(always)]
    pub fn load(self, vm: &Vm, receiver: Value) -> Option<Value> {
        if receiver.shape_id() != self.shape {
            return None;
        }
        // SAFETY: the entry was made for a receiver of this shape, which settles its kind and its slots: a dictionary
        // gets a new shape before a cached slot moves. No value that a script can hold has `NO_SHAPE`, and a shared
        // entry that is empty or stale matches no key. A later action has a watch, and `Constant` a target.
        unsafe {
            let object = |value: Value| Object(Gc::from_address(value.bits() as usize));
            if self.is(Action::Inline) {
                return Some(object(receiver).read(Location::Inline(self.offset())));
            }
            if self.is(Action::Constant) {
                return self.watch.get_unchecked(vm).intact.get().then(|| self.target.get_unchecked(vm));
            }
            if self.is(Action::Outline) {
                return Some(object(receiver).read(Location::Outline(self.offset())));
            }
            match self.action() {
                Action::ArrayLength => Some(receiver.as_array().unwrap_unchecked().len().into()),
                Action::StringLength => {
                    Some(Value::int(receiver.as_string().unwrap_unchecked().len() as i32))
                }
                Action::Missing => self.is_intact(vm).then_some(Value::UNDEFINED),
                _ => self.load_held(vm),
            }
        }
    }

    /// The value in the slot of the target, whatever the receiver.
    #[inline(always)]
    pub(crate) fn load_held(self, vm: &Vm) -> Option<Value> {
        // SAFETY: the watch fires when the slot moves, before any script runs.
        self.holder(vm).map(|holder| unsafe { holder.read(self.location()) })
    }

    #[inline(always)]
    pub(crate) fn store_held(self, vm: &Vm, value: Value) -> bool {
        // SAFETY: the watch fires when the slot moves, before any script runs.
        self.holder(vm).map(|holder| unsafe { holder.write(self.location(), value) }).is_some()
    }

    #[inline(always)]
    fn holder(self, vm: &Vm) -> Option<Object> {
        let is_held = matches!(self.action(), Action::HeldInline | Action::HeldOutline);
        // SAFETY: these actions have a watch, and an object for a target.
        unsafe {
            (is_held && self.watch.get_unchecked(vm).intact.get())
                .then(|| Object(vm.cell(self.target.number())))
        }
    }

    /// Does what a set entry says for `receiver`, if the entry applies and calls nothing.
    #[inline(always)]
    pub fn store(self, vm: &Vm, receiver: Value, value: Value) -> bool {
        let Some(cell) = receiver.as_cell().filter(|cell| cell.word.get() == self.shape) else {
            return false;
        };
        // SAFETY: set entries are made only for objects, here of this shape.
        unsafe {
            let object = Object(cell.cast());

            if self.is(Action::Inline) {
                object.write(Location::Inline(self.offset()), value);
            } else if self.is(Action::AddInline) {
                return self.add(vm, object, Location::Inline(self.offset()), value);
            } else if self.is(Action::Outline) {
                object.write(Location::Outline(self.offset()), value);
            } else {
                return self.is(Action::AddOutline)
                    && self.add(vm, object, Location::Outline(self.offset()), value);
            }
        }
        true
    }

    /// # Safety
    /// The entry must add a slot at `location` to objects of this one's shape.
    #[inline(always)]
    unsafe fn add(self, vm: &Vm, object: Object, location: Location, value: Value) -> bool {
        // SAFETY: an add has a watch, and for a target the child shape whose last slot is at its offset.
        unsafe {
            let intact = self.watch.get_unchecked(vm).intact.get();
            if intact {
                object.append_at(location, vm.cell(self.target.number()), value);
            }
            intact
        }
    }

    /// The getter or setter to call for `receiver`, if the entry applies and names one.
    #[inline]
    pub(crate) fn accessor(
        self,
        vm: &Vm,
        receiver: Value,
        pick: fn(&AccessorPair) -> Option<Object>,
    ) -> Option<Object> {
        match self.action() {
            _ if receiver.shape_id() != self.shape => None,
            Action::Call if self.is_intact(vm) => self.target(vm)?.as_object(),
            Action::OwnAccessor => {
                pick(&**receiver.as_object()?.slot(self.offset()).as_cell()?.downcast::<AccessorPair>()?)
            }
            _ => None,
        }
    }

    /// Has the next minor collection keep the shape, now that a cache holds it.
    pub(crate) fn remember(self, vm: &Vm) {
        if let Some(shape) = self.shape(vm) {
            shape.note_cached();
            remember_if_young(shape.erase());
        }
    }
}

pub(crate) fn remember_if_young(cell: Gc<Header>) {
    if cell.age() == Age::Young {
        cell.remember();
    }
}

impl Trace for CacheEntry {
    fn trace(&self, tracer: &mut Tracer) {
        // SAFETY: an `Id` is its number, and tracing one ignores small tags.
        let shape = unsafe { std::mem::transmute::<u32, Id<Shape>>(self.shape) };
        (shape, self.target, self.watch).trace(tracer);
    }
}
