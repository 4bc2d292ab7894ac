//! The backtrack stack. An entry is a kind and two words, which for [`UNDO`] are a register and its old value.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, JumpTableData, Value};
use gbc_regexp::native::{Attempt, INTERRUPTED, STACK_FULL, StackEntry};
use gbc_regexp::program::{Label, Register, UNSET};

use super::{Lowering, TRUSTED};

const ENTRY: i64 = size_of::<StackEntry>() as i64;
/// Any other kind is an index into the resumptions.
const UNDO: i64 = i32::MAX as i64;
const BOTTOM: i64 = UNDO - 1;

impl Lowering<'_> {
    pub(super) fn empty_stack(&mut self) -> Value {
        let (top, bottom) = (self.attempt_field(offset_of!(Attempt, stack)), self.constant(BOTTOM));
        self.at.ins().istore32(TRUSTED, bottom, top, 0);
        top
    }

    fn word(&mut self, entry: Value, index: i32) -> Value {
        self.at.ins().uload32(TRUSTED, entry, 4 * index)
    }

    fn push(&mut self, top: Value, kind: i64, words: &[Value]) -> Value {
        let kind = self.constant(kind);
        for (&word, index) in [kind].iter().chain(words).zip(0..) {
            self.at.ins().istore32(TRUSTED, word, top, ENTRY as i32 + 4 * index);
        }
        self.add(top, ENTRY)
    }

    /// Pushes a choice. When it is popped, `resume` gets its words and the new top, and may use no other value.
    pub(super) fn push_choice<const N: usize>(
        &mut self,
        top: Value,
        words: [Value; N],
        resume: impl FnOnce(&mut Self, [Value; N], Value),
    ) -> Value {
        let resumption = self.aside(|this| {
            let popped = this.at.func.dfg.block_params(this.backtrack)[0];
            let words = std::array::from_fn(|index| this.word(popped, 1 + index as i32));
            let top = this.add(popped, -ENTRY);
            resume(this, words, top);
        });
        self.resumptions.push(resumption);
        self.push(top, self.resumptions.len() as i64 - 1, &words)
    }

    pub(super) fn write_undoably(&mut self, top: Value, register: Register, value: Value) -> Value {
        let words = [self.constant(register.into()), self.read(register)];
        self.write(register, value);
        self.push(top, UNDO, &words)
    }

    pub(super) fn unset(&mut self, top: Value, register: Register) -> Value {
        let (old, unset) = (self.read(register), self.constant(UNSET.into()));
        let pushed = self.write_undoably(top, register, unset);
        let was_unset = self.at.ins().icmp(IntCC::Equal, old, unset);
        self.at.ins().select(was_unset, top, pushed)
    }

    /// Undoes the write that the undo entry at `entry` records.
    fn undo(&mut self, entry: Value) {
        let (register, value) = (self.word(entry, 1), self.word(entry, 2));
        let address = self.item(self.registers, register, 2);
        self.at.ins().istore32(TRUSTED, value, address, 0);
    }

    /// Where the instruction at `label` goes when it fails.
    pub(super) fn failure(&mut self, label: Label, top: Value) -> Block {
        if label < self.first_with_stack { self.failed } else { self.edge(self.backtrack, [top]) }
    }

    pub(super) fn fill_backtrack(&mut self) {
        self.switch_to(self.backtrack);
        let top = self.at.func.dfg.block_params(self.backtrack)[0];
        let undo = self.aside(|this| {
            this.undo(top);
            let below = this.add(top, -ENTRY);
            this.jump(this.backtrack, [below]);
        });
        let kind = self.word(top, 0);
        self.leave_if_constant(IntCC::Equal, kind, UNDO, undo);
        self.poll();
        let resumptions = std::mem::take(&mut self.resumptions);
        self.dispatch(kind, &resumptions, self.failed);
    }

    /// Goes to `targets[index]`, or to `default` if there is none.
    pub(super) fn dispatch(&mut self, index: Value, targets: &[Block], default: Block) {
        if targets.len() <= 2 {
            (0..)
                .zip(targets)
                .for_each(|(it, &target)| self.leave_if_constant(IntCC::Equal, index, it, target));
            return self.jump(default, []);
        }
        let dfg = &mut self.at.func.dfg;
        let calls: Vec<_> = targets.iter().map(|&target| dfg.block_call(target, &[])).collect();
        let default = dfg.block_call(default, &[]);
        let table = self.at.func.create_jump_table(JumpTableData::new(default, &calls));
        let index = self.at.ins().ireduce(I32, index);
        self.at.ins().br_table(index, table);
    }

    fn giving_up(&mut self, outcome: isize) -> Block {
        let block = self.aside(|this| this.finish_with(outcome));
        self.at.func.layout.set_cold(block);
        block
    }

    /// Goes before each jump backwards. Between two of those, the headroom is enough.
    pub(super) fn check_stack(&mut self, top: Value) {
        let (limit, full) =
            (self.attempt_field(offset_of!(Attempt, stack_limit)), self.giving_up(STACK_FULL));
        self.leave_if(IntCC::UnsignedGreaterThan, top, limit, full);
    }

    /// Goes wherever work can be repeated.
    pub(super) fn poll(&mut self) {
        let signal = self.attempt_field(offset_of!(Attempt, stop.signal));
        let requested = self.at.ins().uload8(I64, TRUSTED, signal, 0);
        let mask = self.at.ins().uload8(I64, TRUSTED, self.attempt, offset_of!(Attempt, stop.mask) as i32);
        let (stops, interrupted) = (self.at.ins().band(requested, mask), self.giving_up(INTERRUPTED));
        self.leave_on(stops, false, interrupted);
    }

    pub(super) fn save_height(&mut self, register: Register, top: Value) {
        let base = self.attempt_field(offset_of!(Attempt, stack));
        let height = self.at.ins().isub(top, base);
        self.write(register, height);
    }

    fn saved_top(&mut self, register: Register) -> Value {
        let (base, height) = (self.attempt_field(offset_of!(Attempt, stack)), self.read(register));
        self.at.ins().iadd(base, height)
    }

    /// Drops the entries above the height in `register`, except undo entries if `keeps_undo`.
    pub(super) fn cut(&mut self, register: Register, top: Value, keeps_undo: bool) -> Value {
        let floor = self.saved_top(register);
        if !keeps_undo {
            return floor;
        }
        let (head, [seen, kept]) = self.enter([floor, floor]);
        let (done, []) = self.new_block();
        self.leave_if(IntCC::UnsignedGreaterThanOrEqual, seen, top, done);
        let entry = self.add(seen, ENTRY);
        let (kind, skip) = (self.word(entry, 0), self.edge(head, [entry, kept]));
        self.leave_if_constant(IntCC::NotEqual, kind, UNDO, skip);
        let words = [self.word(entry, 1), self.word(entry, 2)];
        let higher = self.push(kept, UNDO, &words);
        self.jump(head, [entry, higher]);
        self.switch_to(done);
        kept
    }

    /// Pops to the height in `register`, undoing register writes.
    pub(super) fn unwind(&mut self, register: Register, top: Value) -> Value {
        let floor = self.saved_top(register);
        let (head, [top]) = self.enter([top]);
        let (done, []) = self.new_block();
        self.leave_if(IntCC::UnsignedLessThanOrEqual, top, floor, done);
        let (kind, below) = (self.word(top, 0), self.add(top, -ENTRY));
        let next = self.edge(head, [below]);
        self.leave_if_constant(IntCC::NotEqual, kind, UNDO, next);
        self.undo(top);
        self.jump(next, []);
        self.switch_to(done);
        floor
    }
}
