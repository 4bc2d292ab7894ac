//! The instructions that have more than one way to go on.

use std::ops::Range;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use gbc_regexp::Width;
use gbc_regexp::program::{ClassId, Guard, GuardId, Instruction, Label, Register, UNBOUNDED};

use super::{Lowering, State, TRUSTED};

impl Lowering<'_> {
    /// Runs the tests that begin the way at `label`, and gives where they end.
    fn try_way(&mut self, (label, guard): (Label, GuardId), position: Value, fail: Block) -> (Label, Value) {
        self.require_before(label, guard, position, fail);
        self.run(label, position, fail, true)
    }

    /// Ends the attempt if it has come to a match, which needs no way back.
    fn finish_if_matched(&mut self, label: Label, position: Value) -> bool {
        let is_match = self.instruction(label) == Instruction::Match;
        if is_match {
            self.at.ins().return_(&[position]);
        }
        is_match
    }

    fn push_way(&mut self, label: Label, state: State) -> Value {
        self.push_choice(state.top, [state.position], |this, [position], top| {
            this.go_to(label, State { position, top })
        })
    }

    pub(super) fn fork(
        &mut self,
        label: Label,
        state: State,
        first: (Label, GuardId),
        second: (Label, GuardId),
    ) {
        let otherwise = self.aside(|this| {
            let fail = this.failure(label, state.top);
            this.require_before(second.0, second.1, state.position, fail);
            this.go_to(second.0, state);
        });
        let (next, position) = self.try_way(first, state.position, otherwise);
        if self.finish_if_matched(next, position) {
            return;
        }
        let mut after = State { position, ..state };
        if self.overlap(first.1, second.1) {
            if self.guard(first.1) - self.guard(second.1) != Guard::NOTHING {
                let only_way = self.aside(|this| this.go_to(next, after));
                self.require_next(second.1, state.position, only_way);
            }
            after.top = self.push_way(second.0, state);
        }
        self.go_to(next, after);
    }

    pub(super) fn switch(&mut self, labels: &[Label], state: State) {
        let latin1 = &labels[..Guard::WIDE_SYMBOL];
        let mut distinct = latin1.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        let way = |this: &mut Self, label| this.aside(|this| this.go_to(label, state));
        let at_end = way(self, labels[Guard::END_SYMBOL]);
        let unit = self.neighbour(state.position, false, at_end);
        if self.width == Width::Utf16 {
            let wide = way(self, labels[Guard::WIDE_SYMBOL]);
            self.leave_if_constant(IntCC::UnsignedGreaterThan, unit, 0xFF, wide);
        }
        let table =
            self.tables.add(latin1.iter().map(|label| distinct.partition_point(|it| it < label) as u8));
        let address = self.item(self.tables_address, unit, 0);
        let index = self.at.ins().uload8(I64, TRUSTED, address, table);
        let mut ways: Vec<_> = distinct.into_iter().map(|label| way(self, label)).collect();
        let last = ways.pop().expect("every symbol has a label");
        self.dispatch(index, &ways, last);
    }

    /// A span that may give characters back. `count` includes its end.
    pub(super) fn greedy_span(
        &mut self,
        label: Label,
        state: State,
        class: ClassId,
        count: Range<u32>,
        follow: GuardId,
    ) {
        let fail = self.failure(label, state.top);
        let (floor, end) = self.span(class, count.start, count.end, state.position, fail);
        let (head, [stop, floor, top]) = self.enter([end, floor, state.top]);
        let give_back = |this: &mut Self, [stop, floor]: [Value; 2], top| {
            let earlier = this.add(stop, -1);
            this.jump(head, [earlier, floor, top]);
        };
        let retreat = self.aside(|this| {
            let fail = this.failure(label, top);
            this.leave_if(IntCC::Equal, stop, floor, fail);
            give_back(this, [stop, floor], top);
        });
        if self.decodes_pairs(class) {
            self.leave_if_inside_pair(stop, retreat);
        }
        let (next, position) = self.try_way((label + 1, follow), stop, retreat);
        if !self.finish_if_matched(next, position) {
            let only_way = self.aside(|this| this.go_to(next, State { position, top }));
            self.leave_if(IntCC::Equal, stop, floor, only_way);
            let top = self.push_choice(top, [stop, floor], give_back);
            self.go_to(next, State { position, top });
        }
    }

    pub(super) fn lazy_span(
        &mut self,
        label: Label,
        state: State,
        class: ClassId,
        max: u32,
        follow: GuardId,
    ) {
        let allowed = self.constant(max.into());
        let (head, [mut stop, remaining, top]) = self.enter([state.position, allowed, state.top]);
        if max == UNBOUNDED && !self.decodes_pairs(class) {
            let hopeless = self.members(class).without(&self.guard(follow).members());
            stop = self.scan(&hopeless, stop, UNBOUNDED);
        }
        let take_more = |this: &mut Self, [stop, mut remaining]: [Value; 2], top| {
            let fail = this.failure(label, top);
            if max != UNBOUNDED {
                this.leave_on(remaining, true, fail);
                remaining = this.add(remaining, -1);
            }
            let later = this.step(class, stop, false, fail);
            this.jump(head, [later, remaining, top]);
        };
        let more = self.aside(|this| take_more(this, [stop, remaining], top));
        let (next, position) = self.try_way((label + 1, follow), stop, more);
        if !self.finish_if_matched(next, position) {
            let top = self.push_choice(top, [stop, remaining], take_more);
            self.go_to(next, State { position, top });
        }
    }

    pub(super) fn negative_look(
        &mut self,
        label: Label,
        state: State,
        register: Register,
        guard: GuardId,
        exit: Label,
    ) {
        let passed = self.aside(|this| this.go_to(exit, state));
        let (next, position) = self.try_way((label + 1, guard), state.position, passed);
        if self.instruction(next) == (Instruction::EndNegativeLook { state: register }) {
            let fail = self.failure(label, state.top);
            return self.jump(fail, []);
        }
        self.save_height(register, state.top);
        let top = self.push_way(exit, state);
        self.go_to(next, State { position, top });
    }
}
