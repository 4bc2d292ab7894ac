//! Conditions, which are tested where they are used.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use gbc_core::{Kind, Value, layout};

use super::{Helper, Lowering, Shared, TRUSTED};
use crate::ir::*;

/// The sets that one comparison tells from all others.
const SIMPLE: [Type; 10] = [
    Type::ODDBALL,
    Type::NUMBER,
    Type::INT,
    Type::NULLISH,
    Type::BOOLEAN,
    Type::UNDEFINED,
    Type::NULL,
    Type::UNINITIALIZED,
    Type::HOLE,
    Type::CELL,
];

/// One bit for each kind of cell in the set.
fn kinds_of(ty: Type) -> u64 {
    let range = |first: Kind, last: Kind| (2 << last as u64) - (1 << first as u64);
    let parts = [
        (Type::STRING, range(Kind::String, Kind::String)),
        (Type::SYMBOL, range(Kind::Symbol, Kind::Symbol)),
        (Type::BIGINT, range(Kind::BigInt, Kind::BigInt)),
        (Type::ARRAY, range(Kind::Array, Kind::Array)),
        (Type::CLOSURE, range(Kind::Closure, Kind::Closure)),
        (Type::OTHER_CALLABLE, range(Kind::CallableExotic, Kind::Native)),
        (Type::OTHER_OBJECT, range(Kind::Ordinary, Kind::Exotic) - range(Kind::Array, Kind::Array)),
    ];
    parts.into_iter().filter(|&(part, _)| ty.contains(part)).fold(0, |kinds, (_, bits)| kinds | bits)
}

impl Lowering<'_> {
    fn masked(&mut self, value: clif::Value, mask: u64, condition: IntCC, bits: u64) -> clif::Value {
        let mask = self.word(mask);
        let masked = self.at.ins().band(value, mask);
        self.compare_word(condition, masked, bits)
    }

    /// `set` is one of [`SIMPLE`].
    pub(super) fn is_in(&mut self, value: clif::Value, set: Type) -> clif::Value {
        match set {
            Type::INT => self.compare_word(IntCC::UnsignedGreaterThanOrEqual, value, Value::INT_TAG),
            Type::ODDBALL => self.compare_word(IntCC::UnsignedLessThanOrEqual, value, Value::HOLE.bits()),
            Type::NUMBER => self.masked(value, Value::INT_TAG, IntCC::NotEqual, 0),
            Type::CELL => self.masked(value, Value::NOT_CELL_MASK, IntCC::Equal, 0),
            Type::NULLISH => self.masked(value, !Value::UNDEFINED_BIT, IntCC::Equal, Value::NULL.bits()),
            Type::BOOLEAN => self.masked(value, !1, IntCC::Equal, Value::FALSE.bits()),
            Type::UNDEFINED => self.compare_word(IntCC::Equal, value, Value::UNDEFINED.bits()),
            Type::NULL => self.compare_word(IntCC::Equal, value, Value::NULL.bits()),
            Type::UNINITIALIZED => self.compare_word(IntCC::Equal, value, Value::UNINITIALIZED.bits()),
            _ => self.compare_word(IntCC::Equal, value, Value::HOLE.bits()),
        }
    }

    pub(super) fn byte(&mut self, cell: clif::Value, offset: i32) -> clif::Value {
        self.at.ins().uload8(I32, TRUSTED, cell, offset)
    }

    pub(super) fn has_flag(&mut self, cell: clif::Value, flag: i32) -> clif::Value {
        let (flags, flag) = (self.byte(cell, layout::FLAGS), self.int(flag));
        self.at.ins().band(flags, flag)
    }

    pub(super) fn kind_is_in(&mut self, cell: clif::Value, kinds: u64) -> clif::Value {
        let (kind, first, count) =
            (self.byte(cell, layout::KIND), kinds.trailing_zeros() as i32, kinds.count_ones() as i32);
        if count == 1 {
            self.compare_int(IntCC::Equal, kind, first)
        } else if (kinds >> first).trailing_ones() as i32 != count {
            let kinds = self.word(kinds);
            let shifted = self.at.ins().ushr(kinds, kind);
            self.masked(shifted, 1, IntCC::NotEqual, 0)
        } else if first + count > Kind::Closure as i32 {
            self.compare_int(IntCC::UnsignedGreaterThanOrEqual, kind, first)
        } else {
            let first = self.int(first);
            let place = self.at.ins().isub(kind, first);
            self.compare_int(IntCC::UnsignedLessThan, place, count)
        }
    }

    /// Goes to `target` unless the value is a cell.
    pub(super) fn require_cell(&mut self, value: clif::Value, possible: Type, target: clif::Block) {
        if !Type::CELL.contains(possible) {
            let is_immediate = self.masked(value, Value::NOT_CELL_MASK, IntCC::NotEqual, 0);
            self.leave_if(is_immediate, target);
        }
    }

    /// The answer to a condition that needs no branch of its own.
    fn simple_test(&mut self, condition: Node) -> Option<clif::Value> {
        let graph = self.graph;
        let Inst { op, args, .. } = &graph[condition];
        Some(match *op {
            Op::Compare(relation, Rep::Float) => {
                let (left, right) = (self.value(args[0]), self.value(args[1]));
                let relation = match relation {
                    Relation::Equal => FloatCC::Equal,
                    Relation::Less | Relation::Below => FloatCC::LessThan,
                    Relation::LessEqual => FloatCC::LessThanOrEqual,
                };
                self.at.ins().fcmp(relation, left, right)
            }
            Op::Compare(relation, rep) => {
                let (left, right) = (self.converted(args[0], rep), self.converted(args[1], rep));
                let relation = match relation {
                    Relation::Equal => IntCC::Equal,
                    Relation::Less => IntCC::SignedLessThan,
                    Relation::LessEqual => IntCC::SignedLessThanOrEqual,
                    Relation::Below => IntCC::UnsignedLessThan,
                };
                self.at.ins().icmp(relation, left, right)
            }
            Op::Intersects => {
                let common = self.int_op(IntOp::And, args);
                self.compare_int(IntCC::NotEqual, common, 0)
            }
            Op::Is(wanted) => {
                let possible = graph[args[0]].ty;
                let set = SIMPLE.into_iter().rfind(|&set| set & possible == wanted & possible)?;
                let value = self.tagged(args[0]);
                self.is_in(value, set)
            }
            Op::Truthy => match graph[args[0]].rep {
                Rep::Bool => self.value(args[0]),
                Rep::Int => {
                    let int = self.value(args[0]);
                    self.compare_int(IntCC::NotEqual, int, 0)
                }
                Rep::Float => {
                    let float = self.value(args[0]);
                    self.float_is_truthy(float)
                }
                _ if (Type::BOOLEAN | Type::NULLISH).contains(graph[args[0]].ty) => {
                    let value = self.value(args[0]);
                    self.compare_word(IntCC::Equal, value, Value::TRUE.bits())
                }
                _ => return None,
            },
            _ if op.is_condition() => return None,
            _ => self.value(condition),
        })
    }

    fn float_is_truthy(&mut self, float: clif::Value) -> clif::Value {
        let (size, zero) = (self.at.ins().fabs(float), self.at.ins().f64const(0.0));
        self.at.ins().fcmp(FloatCC::GreaterThan, size, zero)
    }

    pub(super) fn evaluate(&mut self, condition: Node) -> clif::Value {
        self.simple_test(condition).unwrap_or_else(|| {
            let ((done, result), yes, no) = (self.new_join(I8), self.new_block(), self.new_block());
            self.branch_on(condition, yes, no);
            for (block, answer) in [(yes, 1), (no, 0)] {
                self.switch_to(block);
                let answer = self.at.ins().iconst(I8, answer);
                self.jump_with(done, answer);
            }
            self.switch_to(done);
            result
        })
    }

    pub(super) fn branch_on(&mut self, condition: Node, yes: clif::Block, no: clif::Block) {
        if let Some(answer) = self.simple_test(condition) {
            return self.branch(answer, yes, no);
        }
        let graph = self.graph;
        let Inst { op, args, .. } = &graph[condition];
        if *op == Op::Not {
            return self.branch_on(args[0], no, yes);
        }
        if let (Op::IsOneOf, [id, others @ .., last]) = (op, &args[..]) {
            let id = self.value(*id);
            for &other in others {
                let other = self.value(other);
                let matches = self.at.ins().icmp(IntCC::Equal, id, other);
                self.leave_if(matches, yes);
            }
            let last = self.value(*last);
            let matches = self.at.ins().icmp(IntCC::Equal, id, last);
            return self.branch(matches, yes, no);
        }
        let (value, possible) = (self.tagged(args[0]), graph[args[0]].ty);
        match *op {
            Op::Is(wanted) => self.branch_on_type(value, wanted, possible, yes, no),
            Op::HasKind(kind) => {
                self.require_cell(value, possible, no);
                let matches = self.kind_is_in(value, 1 << kind as u64);
                self.branch(matches, yes, no);
            }
            Op::Truthy => self.branch_on_truth(value, possible, yes, no),
            _ => self.branch_on_equality(value, args[0], args[1], yes, no),
        }
    }

    fn branch_on_type(
        &mut self,
        value: clif::Value,
        wanted: Type,
        mut possible: Type,
        yes: clif::Block,
        no: clif::Block,
    ) {
        for set in SIMPLE {
            if set.intersects(possible) && wanted.contains(set & possible) {
                let matches = self.is_in(value, set);
                self.leave_if(matches, yes);
                possible -= set;
            }
        }
        if kinds_of(wanted & possible) == 0 {
            self.at.ins().jump(no, &[]);
            return;
        }
        self.require_cell(value, possible, no);
        let matches = self.kind_is_in(value, kinds_of(wanted));
        self.branch(matches, yes, no);
    }

    fn branch_on_truth(&mut self, value: clif::Value, possible: Type, yes: clif::Block, no: clif::Block) {
        const { assert!(layout::STRING_LENGTH == layout::BIGINT_LENGTH) };
        if possible.contains(Type::BOOLEAN) {
            let is_true = self.compare_word(IntCC::Equal, value, Value::TRUE.bits());
            self.leave_if(is_true, yes);
        }
        let is_falsy_constant = self.compare_word(IntCC::UnsignedLessThanOrEqual, value, Value::HOLE.bits());
        self.leave_if(is_falsy_constant, no);
        if possible.intersects(Type::NUMBER) {
            let (number, cell, is_number) =
                (self.new_block(), self.new_block(), self.is_in(value, Type::NUMBER));
            self.branch(is_number, number, cell);
            self.switch_to(number);
            let (double, is_double) =
                (self.new_block(), self.compare_word(IntCC::UnsignedLessThan, value, Value::INT_TAG));
            self.leave_if(is_double, double);
            let int = self.at.ins().ireduce(I32, value);
            self.branch(int, yes, no);
            self.cold(double, |this| {
                let float = this.double_in(value);
                let is_truthy = this.float_is_truthy(float);
                this.branch(is_truthy, yes, no);
            });
            self.switch_to(cell);
        }
        let (sized, has_length) =
            (self.new_block(), self.kind_is_in(value, kinds_of(Type::STRING | Type::BIGINT)));
        self.branch(has_length, sized, yes);
        self.switch_to(sized);
        let length = self.at.ins().load(I32, TRUSTED, value, layout::STRING_LENGTH);
        self.branch(length, yes, no);
    }

    /// Settles inline whatever does not need the contents of two cells, or a double, compared.
    fn branch_on_equality(
        &mut self,
        left: clif::Value,
        first: Node,
        second: Node,
        yes: clif::Block,
        no: clif::Block,
    ) {
        let (right, types) = (self.tagged(second), [self.graph[first].ty, self.graph[second].ty]);
        let (common, by_content) = (types[0] & types[1], self.new_block());
        if types.iter().all(|ty| ty.intersects(Type::NUMBER)) {
            let (numeric, is_number) = (self.new_block(), self.is_in(left, Type::NUMBER));
            let other = self.new_block();
            self.branch(is_number, numeric, other);
            self.switch_to(numeric);
            let is_not_number = self.masked(right, Value::INT_TAG, IntCC::Equal, 0);
            self.leave_if(is_not_number, no);
            let both = self.at.ins().band(left, right);
            let has_double = self.compare_word(IntCC::UnsignedLessThan, both, Value::INT_TAG);
            self.leave_if(has_double, by_content);
            let is_same = self.at.ins().icmp(IntCC::Equal, left, right);
            self.branch(is_same, yes, no);
            self.switch_to(other);
        }
        let is_same = self.at.ins().icmp(IntCC::Equal, left, right);
        self.leave_if(is_same, yes);
        let contents = kinds_of(common & (Type::STRING | Type::BIGINT));
        if contents == 0 {
            self.at.ins().jump(no, &[]);
        } else {
            for (value, possible) in
                [left, right].into_iter().zip(types).filter(|&(_, possible)| possible != Type::STRING)
            {
                self.require_cell(value, possible, no);
                let (next, has_content) = (self.new_block(), self.kind_is_in(value, contents));
                self.branch(has_content, next, no);
                self.switch_to(next);
            }
            let lengths =
                [left, right].map(|cell| self.at.ins().load(I32, TRUSTED, cell, layout::STRING_LENGTH));
            let lengths_differ = self.at.ins().icmp(IntCC::NotEqual, lengths[0], lengths[1]);
            self.leave_if(lengths_differ, no);
            let flags = [left, right].map(|cell| self.has_flag(cell, layout::STRING_INTERNED));
            let both_interned = self.at.ins().band(flags[0], flags[1]);
            self.branch(both_interned, no, by_content);
        }
        self.cold(by_content, |this| {
            let is_equal = this.call_service(Shared::Helper(Helper::strictly_equal), &[left, right]);
            this.branch(is_equal, yes, no);
        });
    }

    pub(super) fn inherits(&mut self, node: Node, prototype: Node, exit: clif::Block) -> clif::Value {
        let ((done, result), (step, object), first, no) =
            (self.new_join(I8), self.new_join(I64), self.new_block(), self.new_block());
        let value = self.tagged(node);
        self.branch_on_type(value, Type::OBJECT, self.graph[node].ty, first, no);
        self.switch_to(first);
        self.jump_with(step, value);

        self.switch_to(step);
        let is_proxy = self.kind_is_in(object, 1 << Kind::Exotic as u64 | 1 << Kind::CallableExotic as u64);
        self.leave_if(is_proxy, exit);
        let id = self.at.ins().uload32(TRUSTED, object, layout::SHAPE);
        let shape = self.cell_with_id(id);
        let (parent, wanted) =
            (self.at.ins().load(I64, TRUSTED, shape, layout::SHAPE_PROTOTYPE), self.tagged(prototype));
        let (is_found, found, next) =
            (self.at.ins().icmp(IntCC::Equal, parent, wanted), self.at.ins().iconst(I8, 1), self.new_block());
        self.at.ins().brif(is_found, done, &[found.into()], next, &[]);
        self.switch_to(next);
        self.at.ins().brif(parent, step, &[parent.into()], no, &[]);

        self.switch_to(no);
        let missing = self.at.ins().iconst(I8, 0);
        self.jump_with(done, missing);
        self.switch_to(done);
        result
    }
}
