//! The interpreter's register stack, and the chain that links its frames with those of compiled code.

use std::cell::Cell;
use std::ops::Range;

use gbc_heap::{AREA_CACHES, AREA_REGISTERS};

use super::Pc;
use super::operands::{Place, Register, Source};
use crate::cache::SharedCaches;
use crate::code::{Compiled, LinkTable, Position};
use crate::*;

/// How much of the register stack frames may use. The rest is for the arguments of one call.
const BUDGET: usize = 16 << 20;

#[repr(C)]
pub struct Stack {
    /// The innermost [`FrameHeader`] or [`CompiledFrame`], or zero. Both start with the next link.
    pub chain: Cell<usize>,
    /// The first free word of the register stack.
    pub top: Cell<*mut Value>,
    pub limit: usize,
    /// The result of a call from machine code that preserves every register.
    pub preserved_result: Cell<u64>,
}

/// Lies just before the registers of an interpreted call.
#[repr(C)]
pub struct FrameHeader {
    pub caller: usize,
    /// The current instruction, kept up to date whenever anything might look.
    pub pc: Cell<Pc>,
    pub closure: Closure,
    pub scope: Cell<Option<Scope>>,
    pub new_target: Value,
    /// [`FrameHeader::CALLED`], [`FrameHeader::ENTERED`], or the `this` of an interpreted `new`.
    pub origin: Value,
    /// How many times its loops have reported.
    pub loop_reports: Cell<u32>,
    /// These two are set only in a frame that was entered.
    pub argument_count: u32,
    pub arguments: *const Value,
}

impl FrameHeader {
    /// By a `Call` in the previous frame.
    pub const CALLED: Value = Value::NULL;
    /// From Rust or machine code.
    pub const ENTERED: Value = Value::TRUE;
}

/// What running machine code keeps on the native stack while it calls anything.
#[repr(C)]
pub struct CompiledFrame {
    pub caller: usize,
    /// The offset of its link table from the VM.
    pub table: u32,
    /// Says where in the code it is.
    pub site: u32,
}

/// A frame that compiled code hands to the interpreter. The exit keeps its cells alive.
#[derive(Clone, Copy)]
pub struct RebuiltFrame {
    pub closure: Closure,
    pub scope: Option<Scope>,
    pub position: Position,
    pub registers: FixedArray,
    /// Where the instruction puts its result.
    pub result: Option<u32>,
    pub new_target: Value,
    /// For a variadic function that may still read them.
    pub arguments: Option<FixedArray>,
    /// The `this` of an inlined `new`, whose result has yet to be checked.
    pub constructed: Option<Value>,
    /// An inlined array method that the instruction is in the middle of. The next frame is its callback's.
    pub walk: Option<crate::ops::Walk>,
}

/// The address of the registers of a frame on the register stack.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Frame(*mut Value);

impl Frame {
    /// # Safety
    /// `header` must be an initialised header on the register stack, with its registers after it.
    #[inline(always)]
    pub unsafe fn with_header(header: *mut FrameHeader) -> Self {
        Self(header.wrapping_add(1).cast())
    }

    #[inline(always)]
    pub fn header_address(self) -> *mut FrameHeader {
        self.0.cast::<FrameHeader>().wrapping_sub(1)
    }

    #[inline(always)]
    pub fn header<'a>(self) -> &'a FrameHeader {
        // SAFETY: the contract of `with_header`.
        unsafe { &*self.header_address() }
    }

    #[inline(always)]
    pub fn registers(self) -> *mut Value {
        self.0
    }

    /// # Safety
    /// This and the following methods take operands of the function that the frame runs.
    #[inline(always)]
    pub unsafe fn read(self, register: Register) -> Value {
        // SAFETY: the verifier checked the index, and pushing the frame initialised every register.
        unsafe { self.0.add(register.index()).read() }
    }

    /// # Safety
    /// As for [`Frame::read`].
    #[inline(always)]
    pub unsafe fn write(self, register: Register, value: Value) {
        // SAFETY: the verifier checked the index.
        unsafe { self.0.add(register.index()).write(value) }
    }

    /// # Safety
    /// As for [`Frame::read`].
    #[inline(always)]
    pub unsafe fn fetch(self, vm: &Vm, source: Source) -> Value {
        let base =
            std::hint::select_unpredictable(source.0 < Id::<Value>::FIRST, self.0, vm.base() as *mut Value);
        // SAFETY: a source is a checked register, or the id of a value that the stream's function keeps alive.
        unsafe { base.add(source.0 as usize).read() }
    }

    /// The scope that holds `place`.
    ///
    /// # Safety
    /// `place` must be an operand of the frame's current instruction.
    #[inline(always)]
    pub unsafe fn scope_of(self, place: Place) -> Scope {
        // SAFETY: the verifier proved that the chain is this deep here.
        unsafe {
            (0..place.depth).fold(self.header().scope.get().unwrap_unchecked(), |scope, _| {
                scope.parent().unwrap_unchecked()
            })
        }
    }
}

impl Stack {
    pub(crate) fn new(base: usize) -> Self {
        let start = base + AREA_REGISTERS.start;
        Self {
            chain: Cell::new(0),
            top: Cell::new(start as *mut Value),
            limit: start + BUDGET,
            preserved_result: Cell::new(0),
        }
    }

    pub(crate) fn used(&self, vm: &Vm) -> Range<usize> {
        vm.base() + AREA_REGISTERS.start..self.top.get() as usize
    }

    /// Each link of the chain, innermost first: an interpreted frame, or compiled code and its site.
    fn links<'a>(&self, vm: &'a Vm) -> impl Iterator<Item = Result<&'a FrameHeader, (Compiled, u32)>> {
        let link = |address: usize| (address != 0).then_some(address);
        // SAFETY: every link is a live frame of one of the two kinds, which start alike and are told apart
        // by the stack that they lie on. Running code has been installed, so its table names its owner.
        unsafe {
            std::iter::successors(link(self.chain.get()), move |&frame| link(*(frame as *const usize))).map(
                |frame| {
                    if AREA_REGISTERS.contains(&(frame - vm.base())) {
                        return Ok(&*(frame as *const FrameHeader));
                    }
                    let record = &*(frame as *const CompiledFrame);
                    Err((vm.compiled_with_table(record.table), record.site))
                },
            )
        }
    }

    pub(crate) fn trace_compiled_frames(&self, vm: &Vm, tracer: &mut Tracer) {
        self.links(vm).filter_map(Result::err).for_each(|(compiled, _)| compiled.trace(tracer));
    }
}

impl Vm {
    /// Where each running function is, innermost first, the same in both tiers.
    pub fn call_stack(&self) -> impl Iterator<Item = (Code, Position)> {
        self.stack.links(self).flat_map(|link| {
            let interpreted =
                link.ok().map(|frame| (frame.closure.code(), frame.pc.get().position(frame.closure.code())));
            let compiled = link.err().into_iter().flat_map(|(compiled, site)| {
                std::iter::successors(compiled.frame(site), move |inner| compiled.frame(inner.caller?))
            });
            interpreted.into_iter().chain(compiled.map(|frame| (frame.code, frame.position)))
        })
    }

    /// Whether a call that `compiled` has made is in progress.
    pub fn is_running(&self, compiled: Compiled) -> bool {
        self.stack.links(self).any(|link| link.is_err_and(|(running, _)| running == compiled))
    }

    /// # Safety
    /// `table` must be the offset of the link table of code that is running.
    pub unsafe fn compiled_with_table(&self, table: u32) -> Compiled {
        // SAFETY: installing wrote the owner, and the chain keeps running code alive.
        unsafe {
            Gc::from_address(*((self.base() + table as usize) as *const usize).add(LinkTable::OWNER as usize))
        }
    }

    #[inline]
    pub fn link(&self, table: &LinkTable, word: u32) -> &Cell<u64> {
        // SAFETY: the table lies in this VM's link area, which is used for nothing else.
        unsafe { &*((self.base() + table.offset(word) as usize) as *const Cell<u64>) }
    }

    #[inline(always)]
    pub fn shared_caches(&self) -> &SharedCaches {
        const { assert!(size_of::<SharedCaches>() <= AREA_CACHES.end - AREA_CACHES.start) };
        // SAFETY: the area is used for nothing else, and zero bytes are empty caches.
        unsafe { &*((self.base() + AREA_CACHES.start) as *const SharedCaches) }
    }
}
