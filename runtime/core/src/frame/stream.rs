//! The words that the interpreter runs, with its feedback and caches in line.

use std::cell::Cell;

use gbc_bytecode::{Name, ScopeIndex, Src, StringIndex};
use gbc_heap::Slice;

use super::operands::{self, Items, Op, Quick, SetScoped, Target};
use crate::cache::{CallSite, PropertySite};
use crate::code::{Position, Receivers, Seen};
use crate::*;

const PROPERTY_SITE_WORDS: usize = size_of::<PropertySite>() / 4;

#[derive(Clone, Copy)]
enum SiteKind {
    Cell,
    Call,
    Property,
}

pub struct Stream {
    words: Gc<Slice<u32>>,
    /// The position of each instruction, and then of the end.
    positions: Vec<Position>,
    sites: Vec<(Position, SiteKind)>,
}

/// Builds a stream. Every cell whose id it writes is kept alive by the unit or the constants.
pub struct Packer<'a> {
    vm: &'a Vm,
    unit: CodeUnit,
    constants: FixedArray,
    words: Vec<u32>,
    head: usize,
    /// Where each label is, and the head of its instruction.
    labels: Vec<(u32, Position)>,
    sites: Vec<(Position, SiteKind)>,
}

impl Packer<'_> {
    #[inline(always)]
    pub(super) fn word(&mut self, word: u32) {
        self.words.push(word);
    }

    #[inline(always)]
    pub(super) fn head(&mut self, opcode: u8) {
        self.head = self.words.len();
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
        self.labels.push((self.words.len() as u32, self.head as u32));
        self.word(instruction);
    }

    pub(super) fn name(&mut self, name: Name) {
        self.word(self.unit.string(self.vm, StringIndex(name.0)).0.id());
    }

    pub(super) fn scope(&mut self, scope: ScopeIndex) {
        self.word(self.vm.scope_info(self.unit, scope).id());
    }

    pub(super) fn items<T>(&mut self, items: &[T], pack: impl Fn(&mut Self, &T)) {
        let [low, high] = (items.len() as u16).to_ne_bytes();
        self.words[self.head] |= u32::from_ne_bytes([0, 0, low, high]);
        items.iter().for_each(|item| pack(self, item));
    }

    fn site(&mut self, kind: SiteKind, words: &[u32]) {
        self.sites.push((self.words.len() as u32, kind));
        self.words.extend_from_slice(words);
    }

    pub(super) fn none(&mut self) {}

    pub(super) fn element(&mut self) {}

    pub(super) fn cell(&mut self) {
        self.site(SiteKind::Cell, &[0]);
    }

    pub(super) fn call(&mut self) {
        self.site(SiteKind::Call, &[0; size_of::<CallSite>() / 4]);
    }

    pub(super) fn property(&mut self) {
        // SAFETY: a site is only 32-bit words.
        let words = unsafe {
            std::mem::transmute::<PropertySite, [u32; PROPERTY_SITE_WORDS]>(PropertySite::default())
        };
        self.site(SiteKind::Property, &words);
    }
}

impl Stream {
    pub(crate) fn new(vm: &Vm, code: Code, constants: FixedArray) -> Self {
        let instructions = code.unit.module.instructions(code.index);
        let mut positions = Vec::with_capacity(instructions.len() + 1);
        let words = Vec::with_capacity(instructions.len() * 8 + size_of::<Op>() / 4);
        let mut packer =
            Packer { vm, unit: code.unit, constants, words, head: 0, labels: Vec::new(), sites: Vec::new() };
        for instruction in instructions {
            positions.push(packer.words.len() as Position);
            operands::pack(&instruction, &mut packer);
            if let Some(quick) = Quick::of(&instruction) {
                packer.words[packer.head] = u32::from_ne_bytes([quick as u8, 0, 0, 0]);
            }
        }
        let Packer { mut words, labels, sites, .. } = packer;
        positions.push(words.len() as Position);
        for (label, head) in labels {
            words[label as usize] = positions[words[label as usize] as usize].wrapping_sub(head);
        }
        // The padding lets the last instruction be viewed as a whole `Op`.
        let copy = vm.plain_slice((words.len() + size_of::<Op>() / 4) as u32, 0);
        copy.items().iter().zip(words).for_each(|(to, word)| to.set(word));
        Self { words: copy, positions, sites }
    }

    pub fn address(&self) -> usize {
        self.words.start() as usize
    }

    /// The number of instructions.
    pub fn len(&self) -> usize {
        self.positions.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn position_of(&self, instruction: u32) -> Position {
        self.positions[instruction as usize]
    }

    /// Panics unless an instruction starts at `position`.
    pub fn instruction_at(&self, position: Position) -> u32 {
        self.positions[..self.len()].binary_search(&position).expect("a position is that of an instruction")
            as u32
    }

    /// The instruction with this index.
    pub fn pc(&self, instruction: u32) -> Pc {
        Pc(self.words.start().wrapping_add(self.positions[..self.len()][instruction as usize] as usize))
    }

    fn site<T>(&self, position: Position) -> &T {
        // SAFETY: callers pass the position of a site of type `T`, which is made of cells of 32-bit words.
        unsafe { &*self.words.start().add(position as usize).cast() }
    }

    pub(crate) fn clear_caches(&self) {
        for &(position, kind) in &self.sites {
            match kind {
                SiteKind::Cell => {}
                SiteKind::Call => self.site::<CallSite>(position).clear(),
                SiteKind::Property => self.site::<PropertySite>(position).clear(),
            }
        }
    }
}

/// Whatever is written to a site is remembered by itself, so the stream needs no barrier.
impl Trace for Stream {
    fn trace(&self, tracer: &mut Tracer) {
        self.words.trace(tracer);
        for &(position, kind) in &self.sites {
            match kind {
                SiteKind::Cell => self.site::<operands::CellSite>(position).get().trace(tracer),
                SiteKind::Call => self.site::<CallSite>(position).trace(tracer),
                SiteKind::Property => self.site::<PropertySite>(position).trace(tracer),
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
