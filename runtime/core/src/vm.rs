//! The state of one engine.

use std::any::TypeId;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering};

use gbc_bytecode::Profile;
use gbc_heap::{Heap, HeapOptions};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{LinkArena, Position};
use crate::frame::{Buffers, Stack};
use crate::promise::Job;
use crate::string::Atoms;
use crate::watch::Watches;
use crate::*;

/// How much native stack scripts may use. The rest is headroom for errors and for the compiler.
const STACK_BUDGET: usize = 32 << 20;
/// How much of that headroom the compiler can count on after a successful [`Vm::poll`].
pub const COMPILER_STACK: usize = 192 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tier {
    #[default]
    Auto,
    Interpreter,
    /// Compiles at once after the least warm-up that still gives feedback.
    Jit,
}

/// The part that a VM plays in ahead-of-time compilation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AheadOfTime {
    #[default]
    Off,
    /// It notes what is worth compiling, and compiles in the foreground so that runs repeat exactly.
    Training,
    /// It uses the machine code in its own executable.
    Running,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct VmOptions {
    pub heap: HeapOptions,
    pub profile: Profile,
    pub tier: Tier,
    pub ahead_of_time: AheadOfTime,
    pub jit_log: bool,
    /// Makes guards fail at arbitrary moments, and validates the IR after each pass.
    pub jit_stress: bool,
    /// Names compiled code in `/tmp/perf-PID.map`.
    pub perf_map: bool,
    /// Has every call and return poll, so that a sample finds the function that took the time.
    pub is_profiled: bool,
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Interrupt: u8 {
        const TIMEOUT = 1 << 0;
        const STOP = 1 << 1;
        const OUT_OF_MEMORY = 1 << 2;
        /// The background compiler has code to install.
        const COMPILED = 1 << 3;
        /// The profiler wants to know what is running.
        const SAMPLE = 1 << 4;
    }
}

/// What other threads may touch.
#[repr(C)]
pub(crate) struct Signals {
    /// Set to the maximum to make the next stack check fail and look at `requested`.
    pub stack_limit: AtomicUsize,
    /// The limit of the register stack, or zero to make the interpreter's next call or lap take a path that polls.
    pub call_limit: AtomicUsize,
    pub requested: AtomicU8,
}

#[repr(C)]
pub struct Vm {
    pub heap: Heap,
    pub(crate) signals: Signals,
    pub stack: Stack,
    pub(crate) realm: Cell<Realm>,
    pub(crate) main_realm: Realm,
    pub(crate) exception: Cell<Value>,
    pub(crate) termination: Cell<Option<Termination>>,
    /// The second result of the last instruction that has two.
    pub second_result: Cell<Value>,
    pub(crate) protectors: [Cell<bool>; Protector::COUNT],
    pub names: Names,
    pub symbols: Symbols,
    pub(crate) empty_string: JsString,
    pub(crate) unit_strings: [Cell<Option<JsString>>; 256],
    pub options: VmOptions,
    pub hooks: Hooks,
    pub(crate) atoms: Atoms,
    pub(crate) watches: Watches,
    pub(crate) links: LinkArena,
    pub(crate) stream_buffers: Cell<Buffers>,
    pub(crate) jobs: RefCell<VecDeque<Job>>,
    pub(crate) rejected: RefCell<VecDeque<Data<Promise>>>,
    kept_alive: RefCell<FxHashSet<Value>>,
    /// Once set, a script can tell when a cell is freed, so stale pointers are worth wiping.
    pub(crate) has_used_weak_references: Cell<bool>,
    pub(crate) orphan_roots: Gc<Managed<Family>>,
    extensions: RefCell<FxHashMap<TypeId, Gc<Header>>>,
    pub(crate) interrupt_handle: OnceCell<InterruptHandle>,
    /// What `AsyncLocalStorage` holds. A reaction runs with the value from when it was registered.
    pub async_context: Cell<Value>,
    /// The promise that the running job is to settle. A stack trace goes on with whoever awaits it.
    pub(crate) job_promise: Cell<Option<Data<Promise>>>,
    /// Where the last `Throw` instruction was, and the bits of what it threw.
    pub(crate) last_throw: Cell<Option<(Code, Position, u64)>>,
    pub(crate) modulus: crate::bigint::Modulus,
}

/// The parts of a VM that are allocated before it exists.
pub(crate) struct Seed {
    atoms: Atoms,
    names: Names,
    symbols: Symbols,
    empty_string: JsString,
    realm: Realm,
    watches: Watches,
    orphan_roots: Gc<Managed<Family>>,
}

impl Seed {
    pub fn new(heap: &Heap) -> Self {
        let atoms = Atoms::new();
        Self {
            names: Names::new(heap, &atoms),
            symbols: Symbols::new(heap, &atoms),
            empty_string: atoms.intern(heap, Chars::Latin1(&[])),
            realm: heap.manage(RealmData::default()),
            watches: Watches::new(heap),
            orphan_roots: heap.manage(Family::default()),
            atoms,
        }
    }
}

impl Vm {
    pub(crate) fn new(heap: Heap, base: usize, seed: Seed, options: VmOptions, hooks: Hooks) -> Self {
        assert!(heap.stack().len() > STACK_BUDGET + COMPILER_STACK);
        Self {
            heap,
            // The first check finds the real limit.
            signals: Signals { stack_limit: usize::MAX.into(), call_limit: 0.into(), requested: 0.into() },
            stack: Stack::new(base),
            realm: seed.realm.into(),
            main_realm: seed.realm,
            exception: Cell::default(),
            termination: Cell::default(),
            second_result: Cell::default(),
            protectors: [const { Cell::new(true) }; Protector::COUNT],
            names: seed.names,
            symbols: seed.symbols,
            empty_string: seed.empty_string,
            unit_strings: [const { Cell::new(None) }; 256],
            options,
            hooks,
            atoms: seed.atoms,
            watches: seed.watches,
            links: LinkArena::default(),
            stream_buffers: Cell::default(),
            jobs: RefCell::default(),
            rejected: RefCell::default(),
            kept_alive: RefCell::default(),
            has_used_weak_references: Cell::new(false),
            orphan_roots: seed.orphan_roots,
            extensions: RefCell::default(),
            interrupt_handle: OnceCell::new(),
            async_context: Cell::default(),
            job_promise: Cell::default(),
            last_throw: Cell::default(),
            modulus: Default::default(),
        }
    }

    /// Throws if the native stack is nearly full or the VM has been told to stop. Call it in native
    /// recursion, and now and then in long native loops.
    #[inline(always)]
    pub fn poll(&self) -> Completion<()> {
        let marker = std::mem::MaybeUninit::<u8>::uninit();
        let here = marker.as_ptr() as usize;
        if here < self.signals.stack_limit.load(Ordering::Relaxed) {
            self.handle_interrupts(here)
        } else {
            Ok(())
        }
    }

    #[cold]
    #[inline(never)]
    fn handle_interrupts(&self, stack_pointer: usize) -> Completion<()> {
        let limit = self.heap.stack().end - STACK_BUDGET;
        // In the opposite order to a request, so that calls are never left slow with no poll to come.
        self.signals.stack_limit.store(limit, Ordering::SeqCst);
        self.signals.call_limit.store(self.stack.limit, Ordering::SeqCst);
        let requested = Interrupt::from_bits_retain(self.signals.requested.swap(0, Ordering::SeqCst));
        if let Some(optimizer) = self.hooks.optimizer.filter(|_| requested.contains(Interrupt::COMPILED)) {
            (optimizer.install)(self);
        }
        if requested.contains(Interrupt::SAMPLE) {
            self.take_sample(Activity::Engine);
        }
        let reasons = [
            (Interrupt::TIMEOUT, Termination::Timeout),
            (Interrupt::STOP, Termination::Stopped),
            (Interrupt::OUT_OF_MEMORY, Termination::OutOfMemory),
        ];
        let reason =
            reasons.into_iter().find(|&(flag, _)| requested.contains(flag)).map(|(_, reason)| reason);
        if let Some(reason) = self.termination().or(reason) {
            return Err(self.terminate(reason));
        }
        if stack_pointer < limit { Err(self.stack_overflow()) } else { Ok(()) }
    }

    /// How far a call may take the register stack without a [`Vm::poll`].
    #[inline(always)]
    pub fn call_limit(&self) -> usize {
        self.signals.call_limit.load(Ordering::Relaxed)
    }

    /// A byte, and the bits of it that say that [`Vm::poll`] would stop the script, for code that cannot call it.
    #[inline]
    pub fn stop_signal(&self) -> (&AtomicU8, u8) {
        (&self.signals.requested, !Interrupt::COMPILED.union(Interrupt::SAMPLE).bits())
    }

    pub fn interrupt_handle(&self) -> InterruptHandle {
        self.interrupt_handle.get().expect("set when the VM is made").clone()
    }

    /// Terminates the script unless `size` more bytes fit under the memory limit. Call it before an
    /// allocation whose size a script chooses.
    #[inline]
    pub fn reserve_memory(&self, size: usize) -> Completion<()> {
        if self.heap.has_room_for(size) { Ok(()) } else { Err(self.terminate(Termination::OutOfMemory)) }
    }

    /// A full collection that first empties every cache, so that nothing is kept only by them.
    pub fn collect_garbage(&self) {
        self.forget_feedback();
        self.last_throw.set(None);
        self.wipe_dead_stack();
        collect(&self.heap, Collection::Full);
    }

    pub(crate) fn after_collection(&self, collection: Collection) {
        if collection == Collection::Full && self.heap.used_bytes() > self.heap.limit() {
            self.interrupt_handle().request(Interrupt::OUT_OF_MEMORY);
        }
    }

    /// `AddToKeptObjects`: keeps `value` alive until the job queue is next empty.
    pub fn keep_during_job(&self, value: Value) {
        self.has_used_weak_references.set(true);
        self.kept_alive.borrow_mut().insert(value);
    }

    /// Keeps what finished calls have left on the stack from holding the target of a weak reference.
    #[inline(always)]
    pub fn forget_finished_calls(&self) {
        if self.has_used_weak_references.get() {
            self.wipe_dead_stack();
        }
    }

    pub(crate) fn clear_kept_objects(&self) {
        self.kept_alive.take();
    }

    /// This VM's one `T`, which lives as long as it does: where other crates keep their state.
    #[inline]
    pub fn extension<T: Trace + Default + 'static>(&self) -> Gc<Managed<T>> {
        self.existing_extension().unwrap_or_else(|| {
            let cell = self.manage(T::default());
            self.extensions.borrow_mut().insert(TypeId::of::<T>(), cell.erase());
            cell
        })
    }

    #[inline]
    pub(crate) fn existing_extension<T: Trace + 'static>(&self) -> Option<Gc<Managed<T>>> {
        self.extensions.borrow().get(&TypeId::of::<T>()).and_then(|cell| cell.downcast())
    }
}

impl std::ops::Deref for Vm {
    type Target = Heap;

    #[inline(always)]
    fn deref(&self) -> &Heap {
        &self.heap
    }
}

impl Trace for Vm {
    fn trace(&self, tracer: &mut Tracer) {
        (self.realm.get(), self.main_realm, self.orphan_roots, self.empty_string).trace(tracer);
        (self.exception.get(), self.second_result.get(), self.async_context.get()).trace(tracer);
        (self.job_promise.get(), self.last_throw.get().map(|(code, ..)| code)).trace(tracer);
        self.atoms.count(tracer);
        self.names.trace(tracer);
        self.symbols.trace(tracer);
        self.unit_strings.iter().for_each(|string| string.get().trace(tracer));
        self.watches.trace(tracer);
        self.stack.trace_compiled_frames(self, tracer);
        self.jobs.borrow().trace(tracer);
        self.rejected.borrow().trace(tracer);
        self.kept_alive.borrow().iter().for_each(|value| value.trace(tracer));
        self.extensions.borrow().values().for_each(|cell| cell.trace(tracer));
    }
}
