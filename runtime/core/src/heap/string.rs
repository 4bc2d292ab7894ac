//! String cells: flat, slices of another string, and ropes.

use std::cell::Cell;

use gbc_heap::{CellType, Gc, Header, Heap, Tracer};

use super::{Id, Kind};
use crate::{Chars, Unit, slices};

pub(super) const WIDE: u8 = 1 << 0;
/// `first` and `second` are the halves.
pub(super) const ROPE: u8 = 1 << 1;
/// `second` is the cell that holds the characters. Without this or `ROPE`, they start at `second`.
const SHARED: u8 = 1 << 2;
pub(super) const INTERNED: u8 = 1 << 3;
/// `hash` is the id of the interned string with the same characters.
const FORWARDED: u8 = 1 << 4;
/// An interned string that spells an array index.
pub(super) const INDEX: u8 = 1 << 5;

#[repr(C)]
pub struct StringCell {
    header: Header,
    pub(super) length: u32,
    /// Zero until it is computed.
    hash: Cell<u32>,
    /// The address of the characters, except in a rope.
    pub(super) first: Cell<usize>,
    second: Cell<usize>,
}

// SAFETY: it is `repr(C)` and starts with a header.
unsafe impl CellType for StringCell {}

handle! {
    /// An immutable sequence of UTF-16 code units. `==` compares identity: see [`JsString::equals`].
    JsString(StringCell)
}
value_conversions!(JsString, as_string, |kind| kind == Kind::String as u8);

const INLINE_OFFSET: usize = std::mem::offset_of!(StringCell, second);

impl JsString {
    pub const MAX_LENGTH: usize = (1 << 29) - 24;

    #[inline(always)]
    fn allocate(heap: &Heap, size: usize, flags: u8, length: usize, first: usize, second: usize) -> Self {
        assert!(length <= Self::MAX_LENGTH);
        let header = Header::new(Kind::STRING_SHAPE, Kind::String as u8, flags);
        let cell = StringCell {
            header,
            length: length as u32,
            hash: Cell::new(0),
            first: first.into(),
            second: second.into(),
        };
        // SAFETY: tracing reads nothing beyond the fields.
        Self(unsafe { heap.allocate(size.max(size_of::<StringCell>()), cell) })
    }

    /// A flat string that holds `parts`, one after the other.
    #[inline]
    pub(crate) fn flat<U: Unit, const N: usize>(heap: &Heap, parts: [&[U]; N]) -> Self {
        let length = parts.iter().map(|part| part.len()).sum();
        Self::build(heap, length, |mut out| {
            for part in parts {
                let here;
                (here, out) = out.split_at_mut(part.len());
                slices::copy(part, here);
            }
        })
    }

    /// A flat string of `length` units, all of which `fill` must write: they start as whatever the heap held.
    /// Panics beyond [`JsString::MAX_LENGTH`].
    #[inline]
    pub fn build<U: Unit>(heap: &Heap, length: usize, fill: impl FnOnce(&mut [U])) -> Self {
        let (string, start) = Self::unfilled::<U>(heap, length);
        // SAFETY: nothing else has the new cell. Its bytes are mapped memory, and any bits are a valid unit.
        fill(unsafe { std::slice::from_raw_parts_mut(start, length) });
        string
    }

    #[inline(always)]
    fn unfilled<U: Unit>(heap: &Heap, length: usize) -> (Self, *mut U) {
        let flags = if size_of::<U>() == 2 { WIDE } else { 0 };
        let string = Self::allocate(heap, INLINE_OFFSET + length * size_of::<U>(), flags, length, 0, 0);
        string.0.first.set(string.0.address() + INLINE_OFFSET);
        (string, string.0.first.get() as *mut U)
    }

    #[inline(always)]
    pub(crate) fn rope(heap: &Heap, left: Self, right: Self) -> Self {
        let flags = ROPE | ((left.flags() | right.flags()) & WIDE);
        Self::allocate(heap, 0, flags, left.len() + right.len(), left.0.address(), right.0.address())
    }

    /// A string that shares the characters `start..end`.
    #[inline]
    pub(crate) fn view(self, start: usize, end: usize) -> Self {
        assert!(start <= end && end <= self.chars().len());
        let owner = if self.flags() & SHARED != 0 { self.0.second.get() } else { self.0.address() };
        let first = self.0.first.get() + (start << u8::from(self.is_wide()));
        Self::allocate(self.0.heap(), 0, SHARED | (self.flags() & WIDE), end - start, first, owner)
    }

    #[inline(always)]
    fn flags(self) -> u8 {
        self.0.header.flags.get()
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.length as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.length == 0
    }

    /// Whether it is stored as UTF-16. A wide string may still hold only Latin-1 characters.
    #[inline(always)]
    pub fn is_wide(self) -> bool {
        self.flags() & WIDE != 0
    }

    #[inline(always)]
    pub fn is_rope(self) -> bool {
        self.flags() & ROPE != 0
    }

    #[inline(always)]
    pub fn is_interned(self) -> bool {
        self.flags() & INTERNED != 0
    }

    /// Whether it is interned and not an index, and so is its own key.
    #[inline(always)]
    pub(crate) fn is_name(self) -> bool {
        self.flags() & (INTERNED | INDEX) == INTERNED
    }

    /// The code units. They never move or change, and holding them keeps them alive. Flattens a rope, which
    /// allocates.
    #[inline(always)]
    pub fn chars(&self) -> Chars<'_> {
        if self.is_rope() {
            self.flatten();
        }
        // SAFETY: in a string that is not a rope, `first` points to `length` units of its width.
        unsafe {
            if self.is_wide() {
                Chars::Utf16(std::slice::from_raw_parts(self.0.first.get() as *const u16, self.len()))
            } else {
                Chars::Latin1(std::slice::from_raw_parts(self.0.first.get() as *const u8, self.len()))
            }
        }
    }

    #[inline(always)]
    fn halves(self) -> Option<(Self, Self)> {
        // SAFETY: both fields of a rope are strings.
        let half = |address| Self(unsafe { Gc::from_address(address) });
        self.is_rope().then(|| (half(self.0.first.get()), half(self.0.second.get())))
    }

    #[inline(never)]
    fn flatten(self) {
        let heap = self.0.heap();
        let flat = if self.is_wide() {
            Self::build::<u16>(heap, self.len(), |units| self.copy_to(units))
        } else {
            Self::build::<u8>(heap, self.len(), |units| self.copy_to(units))
        };
        self.0.header.flags.set(self.flags() & !ROPE | SHARED);
        self.0.first.set(flat.0.first.get());
        self.0.second.set(flat.0.address());
        self.0.barrier();
    }

    /// Copies the characters without flattening or allocating cells. `out` must be as long as the string,
    /// and as wide.
    #[inline]
    pub fn copy_to<U: Unit>(self, out: &mut [U]) {
        if self.is_rope() { self.copy_rope_to(out) } else { self.chars().copy_to(out) }
    }

    fn copy_rope_to<U: Unit>(self, out: &mut [U]) {
        // Right to left, because appending makes ropes lean left and then the stack stays short.
        let mut pending = smallvec::SmallVec::<[Self; 32]>::new();
        let (mut next, mut end) = (Some(self), out.len());
        while let Some(part) = next {
            let (left, right) =
                part.halves().map_or_else(|| (pending.pop(), part), |(left, right)| (Some(left), right));
            if right.is_rope() {
                pending.extend(left);
                next = Some(right);
            } else {
                right.chars().copy_to(&mut out[end - right.len()..end]);
                end -= right.len();
                next = left;
            }
        }
    }

    /// The interned string with these characters, if this string is it or has met it.
    #[inline(always)]
    pub(crate) fn known_atom(self) -> Option<Self> {
        if self.is_interned() {
            return Some(self);
        }
        // SAFETY: the flag says that `hash` is the id of a string, which tracing keeps alive.
        (self.flags() & FORWARDED != 0).then(|| Self(unsafe { self.0.heap().cell(self.0.hash.get()) }))
    }

    pub(crate) fn forward_to(self, atom: Self) {
        self.0.header.flags.set(self.flags() | FORWARDED);
        self.0.hash.set(Id::of(atom).number());
        self.0.barrier();
    }

    /// Whether it can be interned as it is, without keeping a larger string alive.
    pub(crate) fn owns_its_chars(self) -> bool {
        self.flags() & (ROPE | SHARED) == 0
    }

    pub(crate) fn mark_interned(self, hash: u32, is_index: bool) {
        self.0.header.flags.set(self.flags() | INTERNED | if is_index { INDEX } else { 0 });
        self.0.hash.set(hash);
    }

    #[inline(always)]
    pub(crate) fn cached_hash(self, compute: impl FnOnce() -> u32) -> u32 {
        let holder = self.known_atom().unwrap_or(self);
        if holder.0.hash.get() == 0 {
            holder.0.hash.set(compute());
        }
        holder.0.hash.get()
    }

    #[inline(always)]
    pub(super) fn trace_contents(self, tracer: &mut Tracer) {
        if let Some((left, right)) = self.halves() {
            tracer.visit(left.0);
            tracer.visit(right.0);
        } else if self.flags() & SHARED != 0 {
            // SAFETY: the flag says that `second` is a cell.
            tracer.visit(unsafe { Gc::<Header>::from_address(self.0.second.get()) });
        }
        if self.flags() & FORWARDED != 0 {
            self.known_atom().into_iter().for_each(|atom| tracer.visit(atom.0));
        }
    }
}
