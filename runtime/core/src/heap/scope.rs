//! Scope cells: the variables that closures capture.

use std::cell::Cell;

use gbc_heap::{CellType, Header, Heap, Trace, Tracer};

use super::Kind;
use super::list::barrier;
use crate::{ScopeInfo, Value};

/// Followed by its slots. The header word is the id of its [`ScopeInfo`].
#[repr(C)]
pub struct ScopeCell {
    header: Header,
    pub(super) parent: Option<Scope>,
}

// SAFETY: it is `repr(C)` and starts with a header.
unsafe impl CellType for ScopeCell {}

handle!(Scope(ScopeCell));

impl Scope {
    /// `initial` gives the value of each slot, and must not allocate.
    #[inline(always)]
    pub(crate) fn allocate(
        heap: &Heap,
        info: ScopeInfo,
        parent: Option<Self>,
        initial: impl Fn(u32) -> Value,
    ) -> Self {
        let cell = ScopeCell { header: Header::new(info.id(), Kind::Scope as u8, 0), parent };
        // SAFETY: the cell has room for the slots, and each is written before anything else is allocated.
        unsafe {
            let scope = Self(heap.allocate(size_of::<ScopeCell>() + info.slot_count() as usize * 8, cell));
            (0..info.slot_count()).for_each(|slot| scope.address_of(slot).write(initial(slot)));
            scope
        }
    }

    #[inline(always)]
    pub fn info(self) -> ScopeInfo {
        // SAFETY: the header word is the id of the scope's info, which it keeps alive.
        unsafe { self.0.heap().cell(self.0.header.word.get()) }
    }

    #[inline(always)]
    pub fn parent(self) -> Option<Self> {
        self.0.parent
    }

    #[inline(always)]
    fn address_of(self, slot: u32) -> *mut Value {
        (self.0.address() + size_of::<ScopeCell>() + slot as usize * 8) as *mut Value
    }

    #[inline(always)]
    fn slots(&self) -> &[Cell<Value>] {
        // SAFETY: allocation initialised this many slots.
        unsafe { std::slice::from_raw_parts(self.address_of(0).cast(), self.info().slot_count() as usize) }
    }

    #[inline]
    pub fn get(self, slot: u32) -> Value {
        self.slots()[slot as usize].get()
    }

    /// Stores a variable, and tells compiled code that took it for a constant.
    #[inline]
    pub fn set(self, vm: &crate::Vm, slot: u32, value: Value) {
        if !self.get(slot).is_unset() {
            vm.note_reassigned(self.info(), slot);
        }
        // SAFETY: `get` checked the slot.
        unsafe { self.set_unchecked(slot, value) }
    }

    /// # Safety
    /// The scope must have the slot.
    #[inline(always)]
    pub unsafe fn get_unchecked(self, slot: u32) -> Value {
        // SAFETY: the caller's contract.
        unsafe { self.address_of(slot).read() }
    }

    /// Skips the tracking of reassignment.
    ///
    /// # Safety
    /// The scope must have the slot.
    #[inline(always)]
    pub unsafe fn set_unchecked(self, slot: u32, value: Value) {
        // SAFETY: the caller's contract.
        unsafe { self.address_of(slot).write(value) };
        self.stored(value);
    }

    /// The write barrier, for compiled code that has stored `value` in a slot.
    #[inline(always)]
    pub fn stored(self, value: Value) {
        barrier(self.0.erase(), || self.info().slot_count(), value);
    }

    /// The id that makes `base + 8 * id` the address of a slot.
    pub fn slot_id(self, slot: u32) -> u32 {
        assert!(slot < self.info().slot_count());
        self.0.id() + (size_of::<ScopeCell>() / 8) as u32 + slot
    }

    #[inline(always)]
    pub(super) fn trace_contents(self, tracer: &mut Tracer) {
        (self.info(), self.parent()).trace(tracer);
        self.slots().iter().for_each(|slot| slot.get().trace(tracer));
    }
}

impl Value {
    /// For compiled code, which keeps scopes among its values.
    pub fn as_scope(self) -> Option<Scope> {
        // SAFETY: a cell's kind says what its layout is.
        self.as_cell().filter(|cell| cell.kind == Kind::Scope as u8).map(|cell| Scope(unsafe { cell.cast() }))
    }

    /// Whether a variable with this value has yet to be given one.
    #[inline(always)]
    pub fn is_unset(self) -> bool {
        self == Self::UNDEFINED || self == Self::UNINITIALIZED
    }
}
