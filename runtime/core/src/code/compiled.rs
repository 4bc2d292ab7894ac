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
    /// The index of the frame that it was inlined into.
    pub caller: Option<u32>,
}

pub struct CompiledData {
    pub code: Code,
    /// Where it is entered with the interpreter's registers, or `None` for a call.
    pub position: Option<Position>,
    /// Says which of two pieces of code was built later.
    pub serial: u32,
    pub table: LinkTable,
    /// What the link table holds.
    pub links: Box<[Value]>,
    pub assumptions: Box<[Assumption]>,
    /// Indexed by the site number that running code stores in its frame record.
    pub frames: Box<[InlineFrame]>,
    /// Once installed: the entry, and what owns its memory and describes its exits.
    pub installed: OnceCell<(Entry, Box<dyn Any>)>,
}

impl Trace for CompiledData {
    fn trace(&self, tracer: &mut Tracer) {
        self.code.trace(tracer);
        self.links.trace(tracer);
        self.assumptions.trace(tracer);
        self.frames.iter().for_each(|frame| frame.code.trace(tracer));
    }
}

/// Hands out link tables, in sizes that are powers of two.
#[derive(Default)]
pub(crate) struct LinkArena {
    used: Cell<usize>,
    free: Rc<RefCell<FxHashMap<usize, Vec<u32>>>>,
}

/// Words at a fixed offset from the VM, through which machine code reaches every cell that it knows.
pub struct LinkTable {
    offset: u32,
    size: usize,
    free: Rc<RefCell<FxHashMap<usize, Vec<u32>>>>,
}

impl LinkTable {
    /// All ones while the code is valid, and zero afterwards.
    pub const VALID: u32 = 0;
    pub(crate) const OWNER: u32 = 1;
    pub const FIRST_LINK: u32 = 2;

    /// The offset of a word from the VM, in bytes.
    pub fn offset(&self, word: u32) -> u32 {
        assert!((word as usize) < self.size / 8);
        self.offset + word * 8
    }
}

impl Drop for LinkTable {
    fn drop(&mut self) {
        self.free.borrow_mut().entry(self.size).or_default().push(self.offset);
    }
}

impl Vm {
    /// `None` when there is no room for more machine code.
    pub fn reserve_links(&self, count: usize) -> Option<LinkTable> {
        let size = ((count + LinkTable::FIRST_LINK as usize) * 8).next_power_of_two();
        let reused = self.links.free.borrow_mut().get_mut(&size).and_then(Vec::pop);
        let offset = reused.or_else(|| {
            let start = AREA_LINKS.start + self.links.used.get();
            (start + size <= AREA_LINKS.end).then(|| self.links.used.update(|used| used + size))?;
            Some(start as u32)
        })?;
        Some(LinkTable { offset, size, free: self.links.free.clone() })
    }

    /// Puts code into use, unless one of its assumptions has been broken meanwhile. `words` fill its links.
    pub fn install(&self, compiled: Compiled, words: &[u64]) -> bool {
        let Some((body, &(entry, _))) = compiled.code.body().zip(compiled.installed.get()) else {
            return false;
        };
        if !compiled.assumptions.iter().all(|assumption| assumption.holds(self)) {
            body.invalidations.update(|count| count.saturating_add(1));
            return false;
        }
        let header = [u64::MAX, compiled.address() as u64];
        (0..)
            .zip(header.iter().chain(words))
            .for_each(|(word, &bits)| self.link(&compiled.table, word).set(bits));
        compiled.assumptions.iter().for_each(|&assumption| self.depend_on(assumption, compiled));
        body.compiled.borrow_mut(self).push(compiled);
        if compiled.position.is_none() {
            compiled.code.entry.set(entry);
            compiled.code.set_heat(0);
        }
        true
    }

    pub fn is_valid(&self, compiled: Compiled) -> bool {
        self.link(&compiled.table, LinkTable::VALID).get() != 0
    }

    /// Takes code out of use. Where it is running, it exits after its current call.
    pub fn invalidate(&self, compiled: Compiled, cause: Option<Assumption>) {
        let (code, was_valid) = (compiled.code, self.link(&compiled.table, LinkTable::VALID).replace(0) != 0);
        let Some(body) = code.body().filter(|_| was_valid) else { return };
        body.compiled.borrow_mut_removing().retain(|other| *other != compiled);
        body.invalidations.update(|count| count.saturating_add(1));
        if compiled.position.is_none() {
            code.entry.set(self.hooks.interpreter.entry);
        }
        self.reheat(code);
        if let Some(cause) = cause.filter(|_| self.options.jit_log) {
            let name = code.unit.module.string(code.unit.module.function_header(code.index).name);
            eprintln!("[jit] invalidate {name}: {cause}");
        }
    }
}
