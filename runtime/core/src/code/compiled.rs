//! Machine code as the runtime sees it: an entry, a link table, and what it assumes.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use gbc_heap::AREA_LINKS;
use rustc_hash::FxHashMap;

use super::Position;
use crate::*;

pub type Compiled = Gc<Managed<CompiledData>>;

/// A place in compiled code, as the frame that the interpreter would have there.
#[derive(Clone, Copy)]
pub struct InlineFrame {
    pub code: Code,
    pub position: Position,
    /// The site of the frame that it was inlined into.
    pub caller: Option<u32>,
}

/// What owns the memory of compiled code and describes its sites.
pub trait MachineCode: Any {
    fn entry(&self) -> Entry;

    /// The bytes that are freed with it.
    fn size(&self) -> usize;

    /// `site` is the number that running code stores in its frame record.
    fn frame(&self, cells: FixedArray, site: u32) -> InlineFrame;
}

pub struct CompiledData {
    pub code: Code,
    /// Where it is entered with the interpreter's registers, or `None` for a call.
    pub position: Option<Position>,
    /// Says which of two pieces of code was built later.
    pub serial: u32,
    pub table: LinkTable,
    /// Every cell that the code refers to.
    pub cells: FixedArray,
    pub assumptions: GcRefCell<Vec<Assumption>>,
    pub machine: OnceCell<Box<dyn MachineCode>>,
    /// That of the machine code, once it is installed.
    pub entry: Cell<Option<Entry>>,
}

impl CompiledData {
    pub fn frame(&self, site: u32) -> Option<InlineFrame> {
        Some(self.machine.get()?.frame(self.cells, site))
    }
}

impl Trace for CompiledData {
    fn trace(&self, tracer: &mut Tracer) {
        (self.code, self.cells).trace(tracer);
        self.assumptions.trace(tracer);
        tracer.count_owned(self.machine.get().map_or(0, |machine| machine.size()));
    }
}

type FreeTables = Rc<RefCell<FxHashMap<u32, Vec<u32>>>>;

/// Hands out link tables, in sizes that are powers of two, from the end of their area.
#[derive(Default)]
pub(crate) struct LinkArena {
    used: Cell<u32>,
    free: FreeTables,
}

/// Words at a fixed offset from the VM, through which machine code reaches every cell that it knows.
pub struct LinkTable {
    offset: u32,
    size: u32,
    /// Absent unless the table is the arena's.
    free: Option<FreeTables>,
}

impl LinkTable {
    /// All ones while the code is valid, and zero afterwards.
    pub const VALID: u32 = 0;
    pub(crate) const OWNER: u32 = 1;
    /// How many more calls and loop iterations code that counts them may make.
    pub const BUDGET: u32 = 2;
    pub const FIRST_LINK: u32 = 3;

    /// The offsets of the tables that are placed when code is compiled, before any VM exists.
    pub const FIXED: std::ops::Range<u32> = AREA_LINKS.start as u32..AREA_LINKS.end as u32 / 2;

    /// A table of `words` words, its header included, within [`Self::FIXED`].
    pub const fn fixed(offset: u32, words: u32) -> Self {
        assert!(offset >= Self::FIXED.start && offset.is_multiple_of(8));
        assert!(words <= Self::FIXED.end.saturating_sub(offset) / 8);
        Self { offset, size: words * 8, free: None }
    }

    /// The offset of a word from the VM, in bytes.
    #[inline]
    pub fn offset(&self, word: u32) -> u32 {
        assert!(word < self.size / 8);
        self.offset + word * 8
    }
}

impl Drop for LinkTable {
    fn drop(&mut self) {
        self.free.iter().for_each(|free| free.borrow_mut().entry(self.size).or_default().push(self.offset));
    }
}

impl Vm {
    /// `None` when there is no room for more machine code.
    pub fn reserve_links(&self, count: u32) -> Option<LinkTable> {
        let size = ((count + LinkTable::FIRST_LINK) * 8).next_power_of_two();
        let reused = self.links.free.borrow_mut().get_mut(&size).and_then(Vec::pop);
        let offset = reused.or_else(|| {
            let start = (AREA_LINKS.end as u32 - self.links.used.get()).checked_sub(size)?;
            (start >= LinkTable::FIXED.end).then(|| self.links.used.update(|used| used + size))?;
            Some(start)
        })?;
        Some(LinkTable { offset, size, free: Some(self.links.free.clone()) })
    }

    /// Puts code whose links have been written into use, unless one of its assumptions has been broken.
    pub fn install(&self, compiled: Compiled) -> bool {
        let Some((body, machine)) = compiled.code.body().zip(compiled.machine.get()) else { return false };
        let assumptions = compiled.assumptions.borrow();
        if !assumptions.iter().all(|assumption| assumption.holds(self)) {
            body.invalidations.update(|count| count.saturating_add(1));
            return false;
        }
        self.link(&compiled.table, LinkTable::VALID).set(u64::MAX);
        self.link(&compiled.table, LinkTable::OWNER).set(compiled.address() as u64);
        assumptions.iter().for_each(|&assumption| self.depend_on(assumption, compiled));
        body.compiled.borrow_mut(self).push(compiled);
        compiled.entry.set(Some(machine.entry()));
        if compiled.position.is_none() {
            compiled.code.entry.set(machine.entry());
            compiled.code.set_heat(0);
        }
        true
    }

    /// Has installed code rely on one more fact, which holds.
    pub fn add_assumption(&self, compiled: Compiled, assumption: Assumption) {
        compiled.assumptions.borrow_mut(self).push(assumption);
        self.depend_on(assumption, compiled);
    }

    /// A fixed table may have passed to other code.
    pub fn is_valid(&self, compiled: Compiled) -> bool {
        self.link(&compiled.table, LinkTable::VALID).get() != 0
            && self.link(&compiled.table, LinkTable::OWNER).get() == compiled.address() as u64
    }

    /// Takes code out of use. Where it is running, it exits after its current call.
    pub fn invalidate(&self, compiled: Compiled, cause: Option<Assumption>) {
        let code = compiled.code;
        let Some(body) = code.body().filter(|_| self.is_valid(compiled)) else { return };
        self.link(&compiled.table, LinkTable::VALID).set(0);
        body.compiled.borrow_mut_removing().retain(|other| *other != compiled);
        // What another run has got wrong says nothing about this run's feedback.
        if compiled.table.free.is_some() {
            body.invalidations.update(|count| count.saturating_add(1));
        }
        if compiled.position.is_none() {
            code.entry.set(self.hooks.interpreter.entry);
        }
        self.reheat(code);
        if let Some(cause) = cause.filter(|_| self.options.jit_log) {
            let name = code.unit.module.string(code.unit.module.function_header(code.index).name);
            _ = std::io::Write::write_fmt(
                &mut std::io::stderr(),
                format_args!("[jit] invalidate {name}: {cause}\n"),
            );
        }
    }
}
