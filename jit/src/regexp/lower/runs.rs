//! Straight runs: instructions that either go on to the next or fail, and leave the stack alone.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use gbc_regexp::Width;
use gbc_regexp::native::Attempt;
use gbc_regexp::program::{Assertion, CharSet, Guard, GuardId, Instruction, Label, UNSET};

use super::{Lowering, UNALIGNED};
use crate::lower::signature;

/// The most characters of a span of fixed length that are tested one by one.
const MAX_UNROLLED: u32 = 8;

impl Lowering<'_> {
    pub(super) fn is_straight(&self, instruction: Instruction) -> bool {
        use Instruction::*;
        match instruction {
            Span { give_back, .. } => !give_back.applies_to(self.width),
            Unit(_) | EitherUnit(..) | Literal { .. } | Class(_) | ClassBehind(_) | Peek { .. } => true,
            Assert(_) | BackReference { .. } | Save(_) | RequireProgress { .. } => true,
            _ => false,
        }
    }

    /// For an instruction that consumes a fixed number of code units: what the first may be, and the number.
    fn fixed(&self, label: Label) -> Option<(CharSet, u32)> {
        let of_class = |class, count| (!self.decodes_pairs(class)).then(|| (self.members(class), count));
        match self.instruction(label) {
            Instruction::Unit(unit) => Some((CharSet::single(unit.into()), 1)),
            Instruction::EitherUnit(a, b) => Some((CharSet::of(&[a, b].map(|it| (it.into(), it.into()))), 1)),
            Instruction::Literal { start, end } => {
                Some((CharSet::single(self.program.literals[start as usize].into()), end - start))
            }
            Instruction::Class(class) => of_class(class, 1),
            Instruction::Span { class, min: count @ 1..=MAX_UNROLLED, max, .. } if max == count => {
                of_class(class, count)
            }
            _ => None,
        }
    }

    /// Tests `guard`, unless the instruction at `label` is about to ask as much.
    pub(super) fn require_before(&mut self, label: Label, guard: GuardId, position: Value, fail: Block) {
        let admitted = self.guard(guard);
        let is_implied = match self.fixed(label) {
            Some((first, _)) => first.without(&admitted.members()).ranges().is_empty(),
            None => {
                self.instruction(label) == Instruction::Assert(Assertion::TextEnd)
                    && admitted.admits(Guard::END_SYMBOL)
            }
        };
        if !is_implied {
            self.require_next(guard, position, fail);
        }
    }

    /// Lowers the run that starts at `first`, which may be empty, and gives the label and the position after it.
    /// If `retries`, then `fail` tries another way without backtracking.
    pub(super) fn run(
        &mut self,
        first: Label,
        mut position: Value,
        mut fail: Block,
        mut retries: bool,
    ) -> (Label, Value) {
        let goes_on = |this: &Self, label| {
            this.is_straight(this.instruction(label)) && (label == first || !this.is_shared(label))
        };
        let mut label = first;
        while goes_on(self, label) {
            let fixed: Vec<_> =
                (label..).map_while(|it| self.fixed(it).filter(|_| goes_on(self, it))).collect();
            if !fixed.is_empty() {
                position = self.consume_fixed(label, &fixed, position, fail);
                label += fixed.len() as Label;
                continue;
            }
            let instruction = self.instruction(label);
            if retries && matches!(instruction, Instruction::Span { .. } | Instruction::BackReference { .. })
            {
                // The next way can read the same text again.
                (retries, fail) = (
                    false,
                    self.aside(|this| {
                        this.poll();
                        this.jump(fail, []);
                    }),
                );
            }
            position = self.straight(label, position, fail);
            label += 1;
        }
        (label, position)
    }

    /// Lowers neighbouring instructions of fixed length, with one test for the end of the text.
    fn consume_fixed(
        &mut self,
        first: Label,
        fixed: &[(CharSet, u32)],
        position: Value,
        fail: Block,
    ) -> Value {
        let end = self.add(position, fixed.iter().map(|&(_, count)| i64::from(count)).sum());
        self.leave_if(IntCC::UnsignedGreaterThan, end, self.length, fail);
        let mut offset = 0;
        for (label, (set, count)) in (first..).zip(fixed) {
            let offsets = offset..offset + *count as i32;
            offset = offsets.end;
            if let Instruction::Literal { start, end } = self.instruction(label) {
                self.literal(
                    &self.program.literals[start as usize..end as usize],
                    position,
                    offsets.start,
                    fail,
                );
                continue;
            }
            for offset in offsets {
                let unit = self.unit_at(position, offset);
                self.require_member(set, unit, self.width.highest_unit(), fail);
            }
        }
        end
    }

    /// Compares several code units at a time.
    fn literal(&mut self, units: &[u16], position: Value, offset: i32, fail: Block) {
        if units.iter().any(|&unit| u32::from(unit) > self.width.highest_unit()) {
            return self.leave(fail);
        }
        let shift = self.width as u8;
        let bytes: Vec<u8> =
            units.iter().flat_map(|unit| unit.to_le_bytes().into_iter().take(1 << shift)).collect();
        let (mut rest, mut offset) = (&bytes[..], offset << shift);
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(1 << rest.len().ilog2().min(3));
            let address = self.item(self.text, position, shift);
            let found = match piece.len() {
                1 => self.at.ins().uload8(I64, UNALIGNED, address, offset),
                2 => self.at.ins().uload16(I64, UNALIGNED, address, offset),
                4 => self.at.ins().uload32(UNALIGNED, address, offset),
                _ => self.at.ins().load(I64, UNALIGNED, address, offset),
            };
            let wanted = piece.iter().rfold(0, |word, &byte| word << 8 | i64::from(byte));
            self.leave_if_constant(IntCC::NotEqual, found, wanted, fail);
            offset += piece.len() as i32;
        }
    }

    /// Lowers an instruction of no fixed length, and gives the position after it.
    fn straight(&mut self, label: Label, position: Value, fail: Block) -> Value {
        match self.instruction(label) {
            Instruction::Class(class) => return self.step(class, position, false, fail),
            Instruction::ClassBehind(class) => return self.step(class, position, true, fail),
            Instruction::Span { class, min, max, .. } => return self.span(class, min, max, position, fail).1,
            Instruction::BackReference { group, .. } => {
                return self.back_reference(label, group, position, fail);
            }
            Instruction::Peek { class, behind, negative: false } => {
                _ = self.step(class, position, behind, fail)
            }
            Instruction::Peek { class, behind, negative: true } => {
                self.refuse(fail, |this, passed| _ = this.step(class, position, behind, passed))
            }
            Instruction::Assert(assertion) => self.assert(assertion, position, fail),
            Instruction::Save(register) => self.write(register, position),
            Instruction::RequireProgress { mark, counter, min } => self.refuse(fail, |this, passed| {
                let mark = this.read(mark);
                this.leave_if(IntCC::NotEqual, mark, position, passed);
                if min > 0 {
                    let count = this.read(counter);
                    this.leave_if_constant(IntCC::UnsignedLessThan, count, min.into(), passed);
                }
            }),
            other => unreachable!("{other:?} has a fixed length or is not straight"),
        }
        position
    }

    fn assert(&mut self, assertion: Assertion, position: Value, fail: Block) {
        let (set, highest) = (assertion.characters(), self.width.highest_unit());
        let require_neighbour = |this: &mut Self, behind, at_edge, fail| {
            let unit = this.neighbour(position, behind, at_edge);
            this.require_member(&set, unit, highest, fail);
        };
        match assertion {
            Assertion::TextStart => self.leave_on(position, false, fail),
            Assertion::TextEnd => self.leave_if(IntCC::NotEqual, position, self.length, fail),
            Assertion::LineStart | Assertion::LineEnd => self.with_exit(|this, passed| {
                require_neighbour(this, assertion == Assertion::LineStart, passed, fail)
            }),
            Assertion::WordBoundary { negative, .. } => {
                let (passed, []) = self.new_block();
                let (different, same) = if negative { (fail, passed) } else { (passed, fail) };
                let look_ahead = |this: &mut Self, word, other| {
                    require_neighbour(this, false, other, other);
                    this.jump(word, []);
                };
                let after_other = self.aside(|this| look_ahead(this, different, same));
                require_neighbour(self, true, after_other, after_other);
                look_ahead(self, same, different);
                self.switch_to(passed);
            }
        }
    }

    fn back_reference(&mut self, label: Label, group: u32, position: Value, fail: Block) -> Value {
        let (done, [after]) = self.new_block();
        let (end, unset) = (self.read(2 * group + 1), self.edge(done, [position]));
        self.leave_if_constant(IntCC::Equal, end, UNSET.into(), unset);
        let arguments = [self.attempt, self.constant(label.into()), position, self.read(2 * group), end];
        let convention = self.at.func.signature.call_conv;
        let signature = self.at.func.import_signature(signature(arguments.len(), convention));
        let callee = self.attempt_field(offset_of!(Attempt, repeat_capture));
        let call = self.at.ins().call_indirect(signature, callee, &arguments);
        let outcome = self.at.func.dfg.first_result(call);
        self.leave_if_constant(IntCC::SignedLessThan, outcome, 0, fail);
        self.jump(done, [outcome]);
        self.switch_to(done);
        after
    }

    /// Lowers `body`, which may skip its own rest by going to the block that it is given.
    pub(super) fn with_exit(&mut self, body: impl FnOnce(&mut Self, Block)) {
        let (exit, []) = self.new_block();
        body(self, exit);
        self.jump(exit, []);
        self.switch_to(exit);
    }

    /// Goes to `fail` unless `test` goes to the block that it is given.
    pub(super) fn refuse(&mut self, fail: Block, test: impl FnOnce(&mut Self, Block)) {
        let (passed, []) = self.new_block();
        test(self, passed);
        self.jump(fail, []);
        self.switch_to(passed);
    }

    /// The code unit at `offset` from `position`, which must be within the text.
    pub(super) fn unit_at(&mut self, position: Value, offset: i32) -> Value {
        let address = self.item(self.text, position, self.width as u8);
        match self.width {
            Width::Latin1 => self.at.ins().uload8(I64, UNALIGNED, address, offset),
            Width::Utf16 => self.at.ins().uload16(I64, UNALIGNED, address, 2 * offset),
        }
    }

    /// The code unit after `position`, or before it if `behind`. Goes to `at_edge` if there is none.
    pub(super) fn neighbour(&mut self, position: Value, behind: bool, at_edge: Block) -> Value {
        if behind {
            self.leave_on(position, true, at_edge);
        } else {
            self.leave_if(IntCC::UnsignedGreaterThanOrEqual, position, self.length, at_edge);
        }
        self.unit_at(position, -i32::from(behind))
    }
}
