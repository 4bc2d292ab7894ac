//! The words that the interpreter runs, with its feedback and caches in line.

use std::cell::Cell;

use gbc_bytecode::{Name, ScopeIndex, Src, StringIndex};
use gbc_heap::Slice;

use super::operands::{self, Items, Op, Quick, SetScoped, Target};
use crate::cache::{CallSite, PropertySite};
use crate::code::{Position, Receivers, Seen};
use crate::*;

const PROPERTY_SITE_WORDS: usize = size_of::<PropertySite>() / 4;

/// A site is recorded as its position, above one of these.
const CELL_SITE: u32 = 0;
const CALL_SITE: u32 = 1;
const PROPERTY_SITE: u32 = 2;
/// A packer's buffers are kept for the next function unless they have grown past this many words.
const KEPT_WORDS: usize = 1 << 14;

/// The instructions, then the position of each and of the end, then the sites.
pub struct Stream {
    words: Gc<Slice<u32>>,
    positions_start: u32,
    sites_start: u32,
}

#[derive(Default)]
pub(crate) struct Buffers {
    words: Vec<u32>,
    positions: Vec<Position>,
    /// Where each label is, and the head of its instruction.
    labels: Vec<(u32, Position)>,
    sites: Vec<u32>,
}

/// Builds a stream. Every cell whose id it writes is kept alive by the unit or the constants.
pub struct Packer<'a> {
    vm: &'a Vm,
    unit: CodeUnit,
    constants: FixedArray,
    head: usize,
    out: Buffers,
}

impl Packer<'_> {
    #[inline(always)]
    pub(super) fn word(&mut self, word: u32) {
        self.out.words.push(word);
    }

    #[inline(always)]
    pub(super) fn head(&mut self, opcode: u8) {
        self.head = self.out.words.len();
        self.word(u32::from_ne_bytes([opcode, 0, 0, 0]));
    }

    #[inline(always)]
    pub(super) fn source(&mut self, source: Src) {
        self.word(match source {
            Src::Register(register) => register,
            Src::Constant(index) => self.constants.item_id(index),
        });
    }

    pub(super) fn import(&mut self, index: u32) {
        let unbound = self.constants.item_id(self.constants.len() as u32 - 1);
        self.word(self.unit.import(index).map_or(unbound, |(scope, slot)| scope.slot_id(slot)));
        self.word(index);
    }

    pub(super) fn label(&mut self, instruction: u32) {
        self.out.labels.push((self.out.words.len() as u32, self.head as u32));
        self.word(instruction);
    }

    #[inline(always)]
    pub(super) fn name(&mut self, name: Name) {
        self.word(self.unit.string(self.vm, StringIndex(name.0)).0.id());
    }

    pub(super) fn scope(&mut self, scope: ScopeIndex) {
        self.word(self.vm.scope_info(self.unit, scope).id());
    }

    #[inline(always)]
    pub(super) fn list_length(&mut self, length: u32) {
        let [low, high] = (length as u16).to_ne_bytes();
        self.out.words[self.head] |= u32::from_ne_bytes([0, 0, low, high]);
    }

    #[inline(always)]
    fn site(&mut self, kind: u32, words: &[u32]) {
        self.out.sites.push((self.out.words.len() as u32) << 2 | kind);
        self.out.words.extend_from_slice(words);
    }

    pub(super) fn none(&mut self) {}

    pub(super) fn element(&mut self) {}

    pub(super) fn cell(&mut self) {
        self.site(CELL_SITE, &[0]);
    }

    pub(super) fn call(&mut self) {
        self.site(CALL_SITE, &[0; size_of::<CallSite>() / 4]);
    }

    pub(super) fn property(&mut self) {
        // SAFETY: a site is only 32-bit words.
        let words = unsafe {
            std::mem::transmute::<PropertySite, [u32; PROPERTY_SITE_WORDS]>(PropertySite::default())
        };
        self.site(PROPERTY_SITE, &words);
    }
}

impl Stream {
    pub(crate) fn new(vm: &Vm, code: Code, constants: FixedArray) -> Self {
        let mut packer = Packer { vm, unit: code.unit, constants, head: 0, out: vm.stream_buffers.take() };
        let mut reader = code.unit.module.code_reader(code.index);
        while let Some(opcode) = reader.opcode() {
            packer.out.positions.push(packer.out.words.len() as Position);
            operands::pack(opcode, &mut reader, &mut packer);
            if let Some(quick) =
                Quick::of(opcode, &packer.out.words[packer.head + 1..], vm.options.is_profiled)
            {
                packer.out.words[packer.head] = u32::from_ne_bytes([quick as u8, 0, 0, 0]);
            }
        }
        let Buffers { words, positions, labels, sites } = &mut packer.out;
        assert!(words.len() < 1 << 30, "the limits of the format keep a function smaller");
        positions.push(words.len() as Position);
        for (label, head) in labels.drain(..) {
            words[label as usize] = positions[words[label as usize] as usize].wrapping_sub(head);
        }
        // The padding lets the last instruction be viewed as a whole `Op`.
        words.extend([0; size_of::<Op>() / 4]);
        let (positions_start, sites_start) = (words.len() as u32, (words.len() + positions.len()) as u32);
        words.append(positions);
        words.append(sites);
        let stream = Self { words: vm.plain_copy(words), positions_start, sites_start };
        words.clear();
        if words.capacity() <= KEPT_WORDS {
            vm.stream_buffers.set(packer.out);
        }
        stream
    }

    #[inline]
    fn positions(&self) -> &[Cell<Position>] {
        &self.words.items()[self.positions_start as usize..self.sites_start as usize]
    }

    fn sites(&self) -> impl Iterator<Item = (Position, u32)> {
        self.words.items()[self.sites_start as usize..].iter().map(|site| (site.get() >> 2, site.get() & 3))
    }

    pub fn address(&self) -> usize {
        self.words.start() as usize
    }

    /// The number of instructions.
    pub fn len(&self) -> usize {
        self.positions().len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn position_of(&self, instruction: u32) -> Position {
        self.positions()[instruction as usize].get()
    }

    /// Panics unless an instruction starts at `position`.
    pub fn instruction_at(&self, position: Position) -> u32 {
        self.positions()[..self.len()]
            .binary_search_by_key(&position, Cell::get)
            .expect("a position is that of an instruction") as u32
    }

    /// The instruction with this index.
    pub fn pc(&self, instruction: u32) -> Pc {
        Pc(self
            .words
            .start()
            .wrapping_add(self.positions()[..self.len()][instruction as usize].get() as usize))
    }

    fn site<T>(&self, position: Position) -> &T {
        // SAFETY: callers pass the position of a site of type `T`, which is made of cells of 32-bit words.
        unsafe { &*self.words.start().add(position as usize).cast() }
    }

    pub(crate) fn clear_caches(&self) {
        for (position, kind) in self.sites() {
            match kind {
                CELL_SITE => {}
                CALL_SITE => self.site::<CallSite>(position).clear(),
                _ => self.site::<PropertySite>(position).clear(),
            }
        }
    }
}

/// Whatever is written to a site is remembered by itself, so the stream needs no barrier.
impl Trace for Stream {
    fn trace(&self, tracer: &mut Tracer) {
        self.words.trace(tracer);
        for (position, kind) in self.sites() {
            match kind {
                CELL_SITE => self.site::<operands::CellSite>(position).get().trace(tracer),
                CALL_SITE => self.site::<CallSite>(position).trace(tracer),
                _ => self.site::<PropertySite>(position).trace(tracer),
            }
        }
    }
}

#[repr(C)]
struct Head {
    opcode: Cell<u8>,
    seen: Cell<u8>,
    /// The number of list items, the receivers of an element access, or the laps of a loop.
    count: Cell<u16>,
}

/// The address of an instruction in a stream that is alive.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Pc(*const u32);

impl Pc {
    /// # Safety
    /// The function must have a body, with an instruction at `position`.
    #[inline(always)]
    pub unsafe fn at(code: Code, position: Position) -> Self {
        Self((code.start.get() as *const u32).wrapping_add(position as usize))
    }

    #[inline(always)]
    pub fn position(self, code: Code) -> Position {
        ((self.0 as usize - code.start.get()) / 4) as Position
    }

    #[inline(always)]
    pub fn op<'a>(self) -> &'a Op {
        // SAFETY: the packer wrote each instruction in the layout of its variant, and padded the stream.
        unsafe { &*self.0.cast() }
    }

    #[inline(always)]
    fn head<'a>(self) -> &'a Head {
        // SAFETY: an instruction starts with a head.
        unsafe { &*self.0.cast() }
    }

    #[inline(always)]
    pub fn seen(self) -> Seen {
        Seen::from_bits_retain(self.head().seen.get())
    }

    #[inline(always)]
    pub fn record(self, seen: Seen) {
        self.head().seen.update(|bits| bits | seen.bits());
    }

    /// The counter of an instruction that has no list operand.
    #[inline(always)]
    fn counter<'a>(self) -> &'a Cell<u16> {
        assert!(matches!(self.op(), Op::GetElem(_) | Op::SetElem(_) | Op::Loop(_)));
        &self.head().count
    }

    pub fn receivers(self) -> Receivers {
        Receivers::from_bits_retain(self.counter().get())
    }

    #[inline(always)]
    pub fn record_receivers(self, receivers: Receivers) {
        self.counter().update(|bits| bits | receivers.bits());
    }

    /// How many more times a `Loop` may jump before it reports to the runtime.
    #[inline(always)]
    pub fn laps<'a>(self) -> &'a Cell<u16> {
        self.counter()
    }

    /// Turns a `SetScoped` into a `Reassign`.
    pub fn quicken_to_reassign(self, op: &SetScoped) {
        assert!(matches!(self.op(), Op::SetScoped(own) if std::ptr::eq(own, op)));
        self.head().opcode.set(Quick::Reassign as u8);
    }

    /// # Safety
    /// `items` must be the list operand of this instruction.
    #[inline(always)]
    pub unsafe fn items<T>(self, items: &Items<T>) -> &[T] {
        let offset = items.0.as_ptr() as usize - self.0 as usize;
        // SAFETY: the packer wrote this many items there.
        unsafe { std::slice::from_raw_parts(self.0.byte_add(offset).cast(), self.head().count.get().into()) }
    }

    /// The fields of a `NewObject`, and none for another instruction.
    pub(crate) fn fields<'a>(self) -> &'a [operands::FieldItem] {
        let Op::NewObject(op) = self.op() else { return &[] };
        // SAFETY: the list is that of this instruction.
        unsafe { self.items(&op.fields) }
    }

    /// The next instruction.
    ///
    /// # Safety
    /// This one must continue, and its operands and list items must take `size` bytes.
    #[inline(always)]
    pub unsafe fn skip(self, size: usize) -> Self {
        // SAFETY: the verifier lets no instruction that continues be the last.
        Self(unsafe { self.0.byte_add(size_of::<Head>() + size) })
    }

    /// # Safety
    /// `target` must be an operand of this instruction.
    #[inline(always)]
    pub unsafe fn jump(self, target: Target) -> Self {
        // SAFETY: the verifier checked the label.
        Self(unsafe { self.0.offset(target.0 as isize) })
    }
}
