//! Testing characters against sets, and consuming their members.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{I8X16, I16X8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use gbc_regexp::Width;
use gbc_regexp::program::{CharSet, ClassId, Guard, GuardId, MAX_CODE_POINT, UNBOUNDED};

use super::{Lowering, TRUSTED, UNALIGNED};

/// The most code units that a vectorised scan looks for.
const MAX_STOPS: usize = 4;
const LEAD: i64 = 0xD800;
const TRAIL: i64 = 0xDC00;

/// The members of `set` from `low` to `high`, and the rest of that range.
fn divide(set: &CharSet, low: u32, high: u32) -> (CharSet, CharSet) {
    let range = CharSet::of(&[(low, high)]);
    let others = range.without(set);
    (range.without(&others), others)
}

impl Lowering<'_> {
    pub(super) fn guard(&self, guard: GuardId) -> Guard {
        let guard = self.program.guards[guard as usize];
        if self.width == Width::Latin1 { guard - Guard::WIDE } else { guard }
    }

    pub(super) fn overlap(&self, first: GuardId, second: GuardId) -> bool {
        self.guard(first) & self.guard(second) != Guard::NOTHING
    }

    pub(super) fn members(&self, class: ClassId) -> CharSet {
        divide(&self.program.classes[class as usize].members(), 0, self.highest_character(class)).0
    }

    pub(super) fn decodes_pairs(&self, class: ClassId) -> bool {
        self.width == Width::Utf16 && self.program.classes[class as usize].decodes_pairs
    }

    fn highest_character(&self, class: ClassId) -> u32 {
        if self.decodes_pairs(class) { MAX_CODE_POINT } else { self.width.highest_unit() }
    }

    /// Goes to `fail` unless `guard` admits what comes next.
    pub(super) fn require_next(&mut self, guard: GuardId, position: Value, fail: Block) {
        let (guard, highest) = (self.guard(guard), self.width.highest_unit());
        let (set, admits_end) = (guard.members(), guard.admits(Guard::END_SYMBOL));
        if admits_end && divide(&set, 0, highest).1.ranges().is_empty() {
            return;
        }
        self.with_exit(|this, passed| {
            let unit = this.neighbour(position, false, if admits_end { passed } else { fail });
            this.require_member(&set, unit, highest, fail);
        });
    }

    /// Goes to `fail` unless `character`, which is at most `highest`, is in `set`.
    pub(super) fn require_member(&mut self, set: &CharSet, character: Value, highest: u32, fail: Block) {
        let (members, others) = divide(set, 0, highest);
        if self.require_by_comparing(&members, &others, character, fail) {
            return;
        }
        if highest > 0xFF {
            return self.with_exit(|this, passed| {
                let wide = this.aside(|this| {
                    this.require_wide_member(set, character, highest, fail);
                    this.jump(passed, []);
                });
                this.leave_if_constant(IntCC::UnsignedGreaterThan, character, 0xFF, wide);
                this.require_member(set, character, 0xFF, fail);
            });
        }
        let (table, bit) = self.tables.latin1(members);
        let address = self.item(self.tables_address, character, 0);
        let bits = self.at.ins().uload8(I64, TRUSTED, address, table);
        let is_member = self.at.ins().band_imm_u(bits, 1 << bit);
        self.leave_on(is_member, true, fail);
    }

    /// Lowers the test if it takes at most one comparison, and gives whether it did.
    fn require_by_comparing(
        &mut self,
        members: &CharSet,
        others: &CharSet,
        character: Value,
        fail: Block,
    ) -> bool {
        let mut leave_if_within = |within: bool, character, low: u32, high: u32| {
            let (condition, value, bound) = match high - low {
                0 => (IntCC::Equal, character, low),
                span => (IntCC::UnsignedLessThanOrEqual, self.add(character, -i64::from(low)), span),
            };
            self.leave_if_constant(
                if within { condition } else { condition.complement() },
                value,
                bound.into(),
                fail,
            );
        };
        match (members.ranges(), others.ranges()) {
            (_, []) => {}
            ([], _) => self.leave(fail),
            (&[(low, high)], _) => leave_if_within(false, character, low, high),
            (_, &[(low, high)]) => leave_if_within(true, character, low, high),
            _ => {
                // As a letter in either case does.
                let differs_in_a_bit = |&(a, b): &(u32, u32)| (a ^ b).is_power_of_two();
                let Some((a, b)) = members.as_pair().filter(differs_in_a_bit) else { return false };
                let folded = self.at.ins().bor_imm_u(character, i64::from(a ^ b));
                self.leave_if_constant(IntCC::NotEqual, folded, b.into(), fail);
            }
        }
        true
    }

    fn require_wide_member(&mut self, set: &CharSet, character: Value, highest: u32, fail: Block) {
        let (members, others) = divide(set, 0x100, highest);
        if self.require_by_comparing(&members, &others, character, fail) {
            return;
        }
        // Whichever ends first has the smaller table.
        if members.ranges().last() < others.ranges().last() {
            self.require_in_bitmap(members, character, fail);
        } else {
            self.refuse(fail, |this, passed| this.require_in_bitmap(others, character, passed));
        }
    }

    fn require_in_bitmap(&mut self, set: CharSet, character: Value, fail: Block) {
        let last = set.ranges().last().map_or(0, |range| range.1);
        self.leave_if_constant(IntCC::UnsignedGreaterThan, character, last.into(), fail);
        let (index, words) = self.tables.bitmap(set);
        let row = self.at.ins().ushr_imm_u(character, 6);
        let address = self.item(self.tables_address, row, 1);
        let number = self.at.ins().uload16(I64, UNALIGNED, address, index);
        let address = self.item(self.tables_address, number, 3);
        let word = self.at.ins().load(I64, UNALIGNED, address, words);
        let bits = self.at.ins().ushr(word, character);
        let is_member = self.at.ins().band_imm_u(bits, 1);
        self.leave_on(is_member, true, fail);
    }

    /// The lead or trail surrogate beside `position`. Goes to `otherwise` if there is no such thing.
    fn surrogate(&mut self, kind: i64, position: Value, behind: bool, otherwise: Block) -> Value {
        let unit = self.neighbour(position, behind, otherwise);
        let found = self.at.ins().band_imm_u(unit, 0xFC00);
        self.leave_if_constant(IntCC::NotEqual, found, kind, otherwise);
        unit
    }

    pub(super) fn leave_if_inside_pair(&mut self, position: Value, target: Block) {
        self.refuse(target, |this, outside| {
            this.surrogate(TRAIL, position, false, outside);
            this.surrogate(LEAD, position, true, outside);
        });
    }

    /// Moves over a member of the class, leftwards if `behind`, and gives the new position.
    pub(super) fn step(&mut self, class: ClassId, position: Value, behind: bool, fail: Block) -> Value {
        let direction = if behind { -1 } else { 1 };
        let (mut character, mut next) =
            (self.neighbour(position, behind, fail), self.add(position, direction));
        if self.decodes_pairs(class) {
            let (decoded, parameters) = self.new_block();
            let single = self.edge(decoded, [character, next]);
            let [near, far] = if behind { [TRAIL, LEAD] } else { [LEAD, TRAIL] };
            let (near, far) =
                (self.surrogate(near, position, behind, single), self.surrogate(far, next, behind, single));
            let (lead, trail) = if behind { (far, near) } else { (near, far) };
            let sum = self.item(trail, lead, 10);
            let pair = [self.add(sum, 0x1_0000 - (LEAD << 10) - TRAIL), self.add(next, direction)];
            self.jump(decoded, pair);
            self.switch_to(decoded);
            [character, next] = parameters;
        }
        self.require_member(&self.members(class), character, self.highest_character(class), fail);
        next
    }

    /// Consumes as many members as it can, up to `max`. Gives the positions after `min` and after all of them.
    pub(super) fn span(
        &mut self,
        class: ClassId,
        min: u32,
        max: u32,
        position: Value,
        fail: Block,
    ) -> (Value, Value) {
        if self.decodes_pairs(class) {
            let floor = if min == 0 { position } else { self.steps(class, min, position, Some(fail)) };
            return (floor, self.steps(class, max - min, floor, None));
        }
        let end = self.scan(&self.members(class), position, max);
        let floor = self.add(position, min.into());
        if min > 0 {
            self.leave_if(IntCC::UnsignedLessThan, end, floor, fail);
        }
        (floor, end)
    }

    /// Consumes up to `count` members, and goes to `if_fewer`, if that is given, unless there are so many.
    fn steps(&mut self, class: ClassId, count: u32, position: Value, if_fewer: Option<Block>) -> Value {
        let count = self.constant(count.into());
        let (head, [position, remaining]) = self.enter([position, count]);
        let (done, []) = self.new_block();
        self.leave_on(remaining, true, done);
        let next = [self.step(class, position, false, if_fewer.unwrap_or(done)), self.add(remaining, -1)];
        self.jump(head, next);
        self.switch_to(done);
        position
    }

    /// The end of the run of up to `max` code units in `set`.
    pub(super) fn scan(&mut self, set: &CharSet, mut position: Value, max: u32) -> Value {
        let highest = self.width.highest_unit();
        let mut limit = self.length;
        if max != UNBOUNDED {
            let furthest = self.add(position, max.into());
            limit = self.at.ins().umin(limit, furthest);
        }
        let others = divide(set, 0, highest).1;
        let stops: Vec<_> =
            others.ranges().iter().flat_map(|&(low, high)| low..=high).take(MAX_STOPS + 1).collect();
        if stops.is_empty() {
            return limit;
        }
        let (done, [end]) = self.new_block();
        if stops.len() <= MAX_STOPS && max >= 32 {
            position = self.scan_vectors(&stops, position, limit, done);
        }
        let (head, [position]) = self.enter([position]);
        let stop = self.edge(done, [position]);
        self.leave_if(IntCC::UnsignedGreaterThanOrEqual, position, limit, stop);
        let unit = self.unit_at(position, 0);
        self.require_member(set, unit, highest, stop);
        let next = self.add(position, 1);
        self.jump(head, [next]);
        self.switch_to(done);
        end
    }

    /// Passes the position of the first of `stops` to `found`, or gives the one after the last whole vector.
    fn scan_vectors(&mut self, stops: &[u32], position: Value, limit: Value, found: Block) -> Value {
        let shift = self.width as u8;
        let lanes = if self.width == Width::Latin1 { I8X16 } else { I16X8 };
        let (head, [position]) = self.enter([position]);
        let ((tail, []), next) = (self.new_block(), self.add(position, lanes.lane_count().into()));
        self.leave_if(IntCC::UnsignedGreaterThan, next, limit, tail);
        let address = self.item(self.text, position, shift);
        let units = self.at.ins().load(lanes, UNALIGNED, address, 0);
        let hits = stops.iter().fold(None, |hits, stop| {
            let bytes = stop.to_le_bytes()[..1 << shift].repeat(16 >> shift);
            let constant = self.at.func.dfg.constants.insert(bytes.into());
            let wanted = self.at.ins().vconst(lanes, constant);
            let equal = self.at.ins().icmp(IntCC::Equal, units, wanted);
            Some(hits.map_or(equal, |hits| self.at.ins().bor(hits, equal)))
        });
        let bits = self.at.ins().vhigh_bits(I32, hits.expect("there is a stop"));
        let again = self.edge(head, [next]);
        self.leave_on(bits, true, again);
        let lane = self.at.ins().ctz(bits);
        let lane = self.at.ins().uextend(I64, lane);
        let stop = self.at.ins().iadd(position, lane);
        self.jump(found, [stop]);
        self.switch_to(tail);
        position
    }
}
