//! Iteration and suspension.

use gbc_bytecode::Out;
use gbc_core::code::Seen;
use gbc_core::{CoroutineState, Protector, layout};

use super::Builder;
use crate::ir::*;
use crate::machine::Helper;

impl Builder<'_> {
    fn second_result(&mut self) -> Node {
        let vm = self.raw_parameter(Parameter::Vm);
        self.load_value(Region::Volatile, vm, layout::VM_SECOND_RESULT)
    }

    pub(super) fn iter_open(&mut self, iterator: Out, next: Out, iterable: Node) {
        let seen = self.pc().seen();
        self.exit_if_unreached(!seen.is_empty());
        let (first, second) =
            if seen == Seen::INT && self.failures() == 0 && self.protected_by(Protector::ArrayIteration) {
                self.guard_ordinary_array(iterable);
                (iterable, self.int(0))
            } else {
                (self.generic(Helper::iter_open, &[iterable], Type::OBJECT), self.second_result())
            };
        self.set(iterator, first);
        self.set(next, second);
    }

    /// Where `is_done` holds, clears these registers and jumps.
    pub(super) fn finish_if(&mut self, is_done: Node, cleared: &[u32], target: u32) {
        let (before, undefined) = (self.frame.env.clone(), self.undefined());
        cleared.iter().for_each(|&register| self.set(Out(register), undefined));
        self.jump_if(is_done, true, target);
        self.frame.env = before;
    }

    pub(super) fn iter_next(&mut self, dst: Out, iterator: u32, next: u32, done: u32) {
        let (seen, array) = (self.pc().seen(), self.register(iterator));
        if seen.contains(Seen::ODDBALL) || self.ty(array) == Type::UNDEFINED {
            let is_done = self.is(array, Type::UNDEFINED);
            self.finish_if(is_done, &[dst.0], done);
        }
        let is_index = self.out.graph[self.register(next)].rep == Rep::Int;
        if (seen - Seen::ODDBALL == Seen::INT || is_index) && self.failures() == 0 {
            self.guard_type(array, Type::ARRAY);
            let (index, length, one) =
                (self.as_int(self.register(next)), self.array_length(array), self.int(1));
            let has_more = self.compare_ints(Relation::Below, index, length);
            let is_done = self.test(Op::Not, &[has_more]);
            self.finish_if(is_done, &[iterator, dst.0], done);
            let (value, following) =
                (self.present_element(array, index), self.int_op(IntOp::Add, index, one));
            self.set(Out(next), following);
            return self.set(dst, value);
        }
        let value = self.generic(Helper::iter_next, &[array, self.register(next)], Type::ANY | Type::HOLE);
        let (following, is_done) = (self.second_result(), self.is(value, Type::HOLE));
        self.set(Out(next), following);
        self.finish_if(is_done, &[iterator, dst.0], done);
        self.set(dst, value);
    }

    pub(super) fn iter_close(&mut self, iterator: Node, next: Node, quiet: bool) {
        let (mut closed, is_done) = (self.new_join(), self.is(iterator, Type::UNDEFINED));
        self.case(&mut closed, is_done, |_| iterator);
        if self.protected_by(Protector::ArrayIteration) {
            let walks_an_array = self.is(next, Type::INT);
            self.case(&mut closed, walks_an_array, |_| iterator);
        }
        self.otherwise(closed, |this| {
            let quiet = this.int(quiet.into());
            this.generic(Helper::iter_close, &[iterator, next, quiet], Type::ANY);
            iterator
        });
    }

    /// Saves the frame and returns. The code after the instruction is compiled when it is resumed often.
    pub(super) fn suspend(&mut self, coroutine: Node, state: CoroutineState, value: Node) {
        let live: Vec<_> = self.frame.analysis.live_during(self.frame.index).collect();
        let values = self.settled(&live.iter().map(|&register| self.register(register)).collect::<Vec<_>>());
        let position = self.int(self.position() as i32);
        let operands =
            [self.frame.closure, self.frame.env.scope, coroutine, value, position, self.int(state as i32)];
        // Awaiting can run script and invalidate this code, but it ends here: coroutines are never inlined.
        let kind = CallKind::THROWING.writing(Writes::EVERYTHING);
        let saved = self.call_helper(Helper::suspend, kind, &operands, Type::INTERNAL);
        for (register, value) in live.into_iter().zip(values) {
            self.store(
                Region::Volatile,
                Width::Tagged,
                saved,
                layout::FIXED_ARRAY_ITEMS + register as i32 * 8,
                value,
            );
        }
        let result = self.second_result();
        self.return_value(result);
    }
}
