//! Pushing, popping and addressing interpreted frames.
//!
//! A [`Cursor`] is made only here, for a frame and an instruction of that frame's function. Its methods take
//! the operands of that instruction, which the verifier has checked against the function; the dispatch loop
//! gets operands from nowhere else.

#![allow(unsafe_code)]

mod enter;

use gbc_bytecode::FunctionFlags;
use gbc_core::code::{Compiled, Position};
use gbc_core::frame::operands::{self, Items, Op, Place, Register, Source, Target};
use gbc_core::frame::{Frame, FrameHeader, Pc};
use gbc_core::*;

use self::enter::enter_compiled;
pub use self::enter::{entry, resume, take_over};

#[derive(Clone, Copy)]
pub struct Cursor {
    frame: Frame,
    pub pc: Pc,
}

/// What compiled code returns when it has left its frame on the register stack for the interpreter.
const HANDED_BACK: Value = Value::HOLE;

/// Where the registers of the next frame will be, if it fits.
#[inline(always)]
fn next_registers(vm: &Vm, code: Code, limit: usize) -> Option<*mut Value> {
    let registers = vm.stack.top.get().wrapping_byte_add(size_of::<FrameHeader>());
    (registers.wrapping_add(code.registers as usize).addr() <= limit).then_some(registers)
}

/// Pushes a frame whose first `initialized` registers have been written.
///
/// # Safety
/// `registers` must come from [`next_registers`] for the closure's code, which must have an instruction at
/// `position` whose current scope is `scope`.
#[inline(always)]
unsafe fn push(
    vm: &Vm,
    registers: *mut Value,
    initialized: usize,
    closure: Closure,
    start: (Position, Option<Scope>),
    new_target: Value,
    origin: Value,
) -> Cursor {
    let (code, (position, scope)) = (closure.code(), start);
    // SAFETY: the frame fits, and the stack has room beyond its limit for the writes that overshoot.
    unsafe {
        let (mut next, end) = (registers.add(initialized), registers.add(code.registers as usize));
        while next < end {
            // Volatile, or this short loop becomes a long vectorised one.
            (0..4).for_each(|index| next.add(index).write_volatile(Value::UNDEFINED));
            next = next.add(4);
        }
        let (header, pc) = (registers.cast::<FrameHeader>().sub(1), Pc::at(code, position));
        header.write(FrameHeader {
            caller: vm.stack.chain.replace(header as usize),
            pc: pc.into(),
            closure,
            scope: scope.into(),
            new_target,
            origin,
            loop_reports: 0.into(),
            argument_count: 0,
            arguments: std::ptr::dangling(),
        });
        vm.stack.top.set(end);
        Cursor { frame: Frame::with_header(header), pc }
    }
}

/// What happens after a frame has gone.
pub enum Returned {
    /// Its caller is interpreted, and goes on here.
    To(Cursor),
    /// It had been entered from outside the dispatch loop.
    Out(Completion),
}

impl Cursor {
    #[inline(always)]
    pub fn op<'a>(self) -> &'a Op {
        self.pc.op()
    }

    #[inline(always)]
    pub fn header<'a>(self) -> &'a FrameHeader {
        self.frame.header()
    }

    #[inline(always)]
    pub fn closure(self) -> Closure {
        self.header().closure
    }

    #[inline(always)]
    pub fn code(self) -> Code {
        self.closure().code()
    }

    #[inline(always)]
    pub fn scope(self) -> Option<Scope> {
        self.header().scope.get()
    }

    pub fn position(self) -> Position {
        self.pc.position(self.code())
    }

    /// Publishes the current instruction. It must come before anything that can throw or run script.
    #[inline(always)]
    pub fn save(self) {
        self.header().pc.set(self.pc);
    }

    #[inline(always)]
    pub fn read(self, register: Register) -> Value {
        // SAFETY: the module's contract.
        unsafe { self.frame.read(register) }
    }

    #[inline(always)]
    pub fn fetch(self, vm: &Vm, source: Source) -> Value {
        // SAFETY: the module's contract.
        unsafe { self.frame.fetch(vm, source) }
    }

    #[inline(always)]
    pub fn write(self, register: Register, value: Value) {
        // SAFETY: the module's contract.
        unsafe { self.frame.write(register, value) }
    }

    fn write_index(self, index: u32, value: Value) {
        assert!(index < self.code().registers);
        // SAFETY: just checked.
        unsafe { self.frame.registers().add(index as usize).write(value) }
    }

    #[inline(always)]
    pub fn scope_of(self, place: Place) -> Scope {
        // SAFETY: the module's contract.
        unsafe { self.frame.scope_of(place) }
    }

    #[inline(always)]
    pub fn variable(self, place: Place) -> Value {
        // SAFETY: the verifier checked the slot.
        unsafe { self.scope_of(place).get_unchecked(place.slot()) }
    }

    /// A variable of the current scope.
    #[inline(always)]
    pub fn local_variable(self, place: Place) -> Value {
        // SAFETY: the verifier checked the slot, and only a depth of zero is specialised to this.
        unsafe { self.scope().unwrap_unchecked().get_unchecked(place.slot()) }
    }

    /// Stores with no tracking of reassignment.
    #[inline(always)]
    pub fn set_variable(self, place: Place, value: Value) {
        // SAFETY: the verifier checked the slot.
        unsafe { self.scope_of(place).set_unchecked(place.slot(), value) }
    }

    #[inline(always)]
    pub fn private_key(self, place: Place) -> Key {
        // SAFETY: the verifier checked the slot's kind, and such a slot holds a symbol.
        unsafe { Item::unpack(self.variable(place)) }
    }

    #[inline(always)]
    pub fn new_closure(self, vm: &Vm, op: &operands::NewFunction) -> Closure {
        let code = vm.inner_code(|| self.code(), op);
        // SAFETY: the verifier checked that the current scope is the function's outer scope.
        unsafe { Closure::new_unchecked(vm, code.closure_shape, code, self.scope()) }
    }

    #[inline(always)]
    pub fn items<T>(self, items: &Items<T>) -> &[T] {
        // SAFETY: the module's contract.
        unsafe { self.pc.items(items) }
    }

    /// Lends values that are gathered above the frame, where the collector sees them.
    #[inline(always)]
    pub fn with_values<R>(
        self,
        vm: &Vm,
        sources: impl ExactSizeIterator<Item = Source>,
        body: impl FnOnce(&[Value]) -> R,
    ) -> R {
        let (start, count) = (vm.stack.top.get(), sources.len());
        // SAFETY: a frame ends below the limit, and the stack has room for one operand list beyond it.
        unsafe {
            sources
                .enumerate()
                .for_each(|(index, source)| start.add(index).write_volatile(self.fetch(vm, source)));
            vm.stack.top.set(start.add(count));
            let result = body(std::slice::from_raw_parts(start, count));
            vm.stack.top.set(start);
            result
        }
    }

    #[inline(always)]
    pub fn with_sources<R>(self, vm: &Vm, sources: &Items<Source>, body: impl FnOnce(&[Value]) -> R) -> R {
        self.with_values(vm, self.items(sources).iter().copied(), body)
    }

    /// # Safety
    /// The values must stay alive and unchanged for as long as the frame does.
    unsafe fn set_arguments(self, start: *const Value, count: usize) {
        // SAFETY: the header is initialised, and nothing borrows it.
        unsafe {
            (*self.frame.header_address()).arguments = start;
            (*self.frame.header_address()).argument_count = count as u32;
        }
    }

    /// Every argument of a variadic function.
    #[inline]
    pub fn arguments<'a>(self) -> &'a [Value] {
        // SAFETY: the contract of `set_arguments`; without it there are none.
        unsafe { std::slice::from_raw_parts(self.header().arguments, self.header().argument_count as usize) }
    }

    pub fn save_registers(self, to: FixedArray) {
        // SAFETY: the frame has this many registers.
        let registers =
            unsafe { std::slice::from_raw_parts(self.frame.registers(), self.code().registers as usize) };
        registers.iter().enumerate().for_each(|(index, &value)| to.set(index, value));
    }

    /// Steps over an instruction that has no list.
    #[inline(always)]
    pub fn next<T>(self, op: &T) -> Self {
        // SAFETY: the module's contract; the dispatch loop steps only over instructions that continue.
        Self { pc: unsafe { self.pc.skip(size_of_val(op)) }, ..self }
    }

    #[inline(always)]
    pub fn next_after<T, I>(self, op: &T, items: &Items<I>) -> Self {
        // SAFETY: as for `next`.
        Self { pc: unsafe { self.pc.skip(size_of_val(op) + size_of_val(self.items(items))) }, ..self }
    }

    #[inline(always)]
    pub fn jump(self, target: Target) -> Self {
        // SAFETY: the module's contract.
        Self { pc: unsafe { self.pc.jump(target) }, ..self }
    }

    #[inline(always)]
    pub fn branch<T>(self, op: &T, taken: bool, target: Target) -> Self {
        if taken {
            // A conditional move would make every later instruction wait for the test.
            prevent_select();
            self.jump(target)
        } else {
            self.next(op)
        }
    }

    /// Whether the dispatch loop can run `closure` without leaving.
    #[inline(always)]
    pub fn can_call(vm: &Vm, closure: Closure) -> bool {
        let code = closure.code();
        code.heat.get() > 0
            && !code.flags.contains(FunctionFlags::VARIADIC)
            && code.realm == vm.realm()
            && next_registers(vm, code, vm.call_limit()).is_some()
    }

    /// Starts a function that [`Cursor::can_call`] accepts, with arguments written straight to its frame.
    #[inline(always)]
    pub fn call(
        self,
        vm: &Vm,
        closure: Closure,
        this: Value,
        args: &Items<Source>,
        new_target: Value,
        origin: Value,
    ) -> Self {
        let code = closure.code();
        code.heat.update(|heat| heat - 1);
        let args = self.items(args);
        let args = &args[..args.len().min(code.parameters as usize)];
        // SAFETY: `can_call` found room for the frame, and heat, so the function has a body.
        unsafe {
            let registers = vm.stack.top.get().byte_add(size_of::<FrameHeader>());
            registers.write(this);
            args.iter()
                .enumerate()
                .for_each(|(index, &source)| registers.add(1 + index).write_volatile(self.fetch(vm, source)));
            push(vm, registers, 1 + args.len(), closure, (0, closure.scope()), new_target, origin)
        }
    }

    #[inline(always)]
    fn pop(self, vm: &Vm) {
        vm.stack.chain.set(self.header().caller);
        vm.stack.top.set(self.frame.header_address().cast());
    }

    /// The frame that the chain now starts with.
    ///
    /// # Safety
    /// That frame must be an interpreted one.
    #[inline(always)]
    unsafe fn at_link(link: usize) -> Self {
        // SAFETY: the caller's contract.
        let frame = unsafe { Frame::with_header(link as *mut FrameHeader) };
        Self { frame, pc: frame.header().pc.get() }
    }

    /// Pops the frame and gives `value` to its caller.
    #[inline(always)]
    pub fn leave(self, vm: &Vm, value: Value) -> Returned {
        let FrameHeader { caller, origin, .. } = *self.header();
        self.pop(vm);
        Self::deliver(vm, caller, origin, Ok(value))
    }

    #[inline(always)]
    fn deliver(vm: &Vm, caller: usize, origin: Value, outcome: Completion) -> Returned {
        if origin == FrameHeader::ENTERED {
            return Returned::Out(outcome);
        }
        // SAFETY: a frame that was not entered was pushed by the current instruction of an interpreted one.
        let caller = unsafe { Self::at_link(caller) };
        match (caller.op(), outcome) {
            (Op::Call(op), Ok(value)) => {
                caller.write(op.dst, value);
                Returned::To(caller.next_after(op, &op.args))
            }
            _ => caller
                .finish_construct(vm, origin, outcome)
                .map_or_else(|thrown| Returned::Out(Err(thrown)), Returned::To),
        }
    }

    #[inline(never)]
    fn finish_construct(self, vm: &Vm, this: Value, outcome: Completion) -> Completion<Self> {
        match (self.op(), outcome.and_then(|value| vm.construct_result(value, this))) {
            (Op::Construct(op), Ok(object)) => {
                self.write(op.dst, object.into());
                Ok(self.next_after(op, &op.args))
            }
            _ => self.unwind(vm, Thrown),
        }
    }

    /// Finds the handler for the pending exception, popping frames as far as one that was entered.
    #[cold]
    #[inline(never)]
    pub fn unwind(mut self, vm: &Vm, thrown: Thrown) -> Completion<Self> {
        loop {
            if let Op::IterNext(op) = self.op() {
                self.write(op.iterator, Value::UNDEFINED);
            }
            let catch = self.code().body().and_then(|body| body.catch_at(self.position()));
            if let Some((catch, exception)) = catch.and_then(|catch| Some((catch, vm.catch(thrown).ok()?))) {
                let scope = &self.header().scope;
                while scope.get().map(Scope::info) != catch.scope {
                    scope.set(scope.get().expect("a handler's scope encloses its range").parent());
                }
                self.write_index(catch.register, exception);
                // SAFETY: the verifier checked the handler's target.
                return Ok(Self { pc: unsafe { Pc::at(self.code(), catch.target) }, ..self });
            }
            let FrameHeader { caller, origin, .. } = *self.header();
            self.pop(vm);
            if origin == FrameHeader::ENTERED {
                return Err(thrown);
            }
            // SAFETY: a frame that was not entered was pushed by an interpreted one.
            self = unsafe { Self::at_link(caller) };
        }
    }

    /// Replaces the frame, which is at the position of `compiled`, with that code.
    #[inline(never)]
    pub fn switch_to(self, vm: &Vm, compiled: Compiled) -> Returned {
        assert!(compiled.code == self.code() && compiled.position == Some(self.position()));
        let FrameHeader { caller, origin, closure, new_target, arguments, argument_count, .. } =
            *self.header();
        let scope = self.scope();
        self.pop(vm);
        // SAFETY: the registers stay as they are until the code has read them. A frame that it hands back
        // takes the place of this one, and the arguments outlive both.
        unsafe {
            match enter_compiled(vm, compiled, closure, scope, self.frame.registers(), new_target) {
                Ok(outcome) => Self::deliver(vm, caller, origin, outcome),
                Err(cursor) => {
                    (*cursor.frame.header_address()).origin = origin;
                    cursor.set_arguments(arguments, argument_count as usize);
                    Returned::To(cursor)
                }
            }
        }
    }

    /// Finishes the current instruction, whose work compiled code has done, with the result of that work.
    fn complete(self, vm: &Vm, value: Value, result: Option<u32>) -> Self {
        let step = (value != Value::HOLE).then_some(value);
        match self.op() {
            Op::JumpCompare(op) | Op::JumpLess(op) | Op::JumpStrictEqual(op) => {
                self.branch(op, value.to_boolean() == op.when.0, op.target)
            }
            Op::Compare(op) => {
                self.write(op.dst, (value.to_boolean() == op.when.0).into());
                self.next(op)
            }
            Op::IterOpen(op) => self.opened(op, Iteration { iterator: value, next: vm.second_result.get() }),
            Op::IterNext(op) => self.stepped(op, vm.second_result.get(), step),
            Op::ForInNext(op) => self.enumerated(op, step),
            _ => {
                result.into_iter().for_each(|register| self.write_index(register, value));
                let body = self.code().body().expect("running code has a body");
                Self { pc: body.stream.pc(body.stream.instruction_at(self.position()) + 1), ..self }
            }
        }
    }
}

#[inline(always)]
fn prevent_select() {
    // SAFETY: it does nothing.
    unsafe { std::arch::asm!("", options(nomem, nostack, preserves_flags)) };
}
