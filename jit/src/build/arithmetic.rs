//! Arithmetic and comparisons, specialised to the operands that have been seen.

use gbc_bytecode::{Comparison, Src};
use gbc_core::code::Seen;
use gbc_core::ops::{Binary, Unary};
use gbc_core::{JsString, Value, layout};

use super::Builder;
use crate::ir::*;
use crate::machine::Helper;

#[derive(Clone, Copy, PartialEq)]
enum Operands {
    Ints,
    Numbers,
    /// Numbers, booleans, undefined and null.
    Coercible,
    Other,
}

impl Builder<'_> {
    /// The feedback of the current instruction, widened by what is known of its operands here.
    fn seen_with(&self, operands: &[Node]) -> Seen {
        let kinds = [
            (Type::DOUBLE, Seen::DOUBLE),
            (Type::STRING, Seen::STRING),
            (Type::BIGINT, Seen::BIGINT),
            (Type::OBJECT, Seen::REFERENCE),
            (Type::NULLISH | Type::BOOLEAN, Seen::ODDBALL),
        ];
        let known = |&operand: &Node| match self.out.graph[operand].op {
            Op::Float(_) => Some(Seen::DOUBLE),
            _ => kinds.iter().find(|(ty, _)| ty.contains(self.ty(operand))).map(|&(_, seen)| seen),
        };
        let widening = match self.failures() {
            0 => Seen::empty(),
            1 if !self.pc().seen().is_empty() => Seen::empty(),
            1 | 2 => Seen::DOUBLE | Seen::OVERFLOW,
            _ => Seen::all(),
        };
        operands.iter().filter_map(known).fold(self.pc().seen() | widening, Seen::union)
    }

    fn classify(seen: Seen) -> Operands {
        match seen - Seen::OVERFLOW - Seen::INT {
            rest if rest.is_empty() => Operands::Ints,
            Seen::DOUBLE => Operands::Numbers,
            rest if (Seen::DOUBLE | Seen::ODDBALL).contains(rest) => Operands::Coercible,
            _ => Operands::Other,
        }
    }

    pub(super) fn as_int(&mut self, value: Node) -> Node {
        let int = self.speculate(Op::ToInt, &[value], Rep::Int, Type::INT);
        self.refine(value, int);
        int
    }

    pub(super) fn as_float(&mut self, value: Node) -> Node {
        self.speculate(Op::ToFloat, &[value], Rep::Float, Type::NUMBER)
    }

    /// `ToInt32` of a number. Arithmetic on integers that is exact as doubles may as well wrap at once.
    pub(super) fn truncate(&mut self, value: Node) -> Node {
        let Inst { op, args, .. } = self.out.graph[value].clone();
        let operator = match op {
            Op::FloatOp(FloatOp::Add) => Some(IntOp::Add),
            Op::FloatOp(FloatOp::Sub) => Some(IntOp::Sub),
            Op::FloatOp(FloatOp::Mul) => Some(IntOp::Mul),
            _ => None,
        };
        match operator.filter(|_| self.exact_bound(value, 8).is_some()) {
            Some(operator) => {
                let (left, right) = (self.truncate(args[0]), self.truncate(args[1]));
                self.int_op(operator, left, right)
            }
            None => self.speculate(Op::Truncate, &[value], Rep::Int, Type::INT),
        }
    }

    /// The greatest size of a double that is an integer, and that nothing has rounded.
    fn exact_bound(&self, value: Node, depth: u32) -> Option<f64> {
        let Inst { op, args, .. } = &self.out.graph[value];
        let operand = |index: usize| self.exact_bound(args[index], depth.checked_sub(1)?);
        let bound = match *op {
            Op::FloatOp(FloatOp::Add | FloatOp::Sub) => operand(0)? + operand(1)?,
            Op::FloatOp(FloatOp::Mul) => operand(0)? * operand(1)?,
            Op::ToFloat if self.out.graph[args[0]].rep == Rep::Int => -f64::from(i32::MIN),
            Op::UnsignedToFloat => u32::MAX.into(),
            Op::Float(bits) if f64::from_bits(bits).fract() == 0.0 => f64::from_bits(bits).abs(),
            _ => return None,
        };
        (bound < Value::MAX_SAFE_INTEGER as f64).then_some(bound)
    }

    /// An operator that Cranelift lacks. Exits unless both operands are numbers.
    pub(super) fn on_numbers(&mut self, operator: Binary, left: Node, right: Node) -> Node {
        if let Some((left, right)) = self.out.graph.as_int(left).zip(self.out.graph.as_int(right)) {
            return self.constant(operator.on_numbers(left.into(), right.into()));
        }
        if operator == Binary::Pow && self.out.graph.as_int(right) == Some(2) {
            let base = self.as_float(left);
            return self.emit(Op::FloatOp(FloatOp::Mul), &[base, base], Rep::Float, Type::NUMBER);
        }
        [left, right].into_iter().for_each(|operand| self.guard_type(operand, Type::NUMBER));
        let operands = [left, right, self.int(operator as i32)];
        self.call_helper(Helper::on_numbers, CallKind::PURE, &operands, Type::NUMBER)
    }

    fn numeric(&mut self, operands: Operands, value: Node) -> Node {
        match operands {
            Operands::Ints => self.as_int(value),
            Operands::Coercible if !Type::NUMBER.contains(self.ty(value)) => {
                let is_number = self.is(value, Type::NUMBER);
                self.choose(
                    is_number,
                    |_| value,
                    |this| {
                        this.guard_type_is_not(value, Type::CELL);
                        let (truthy, is_nan) = (this.test(Op::Truthy, &[value]), this.is(value, Type::UNSET));
                        let (one, zero, nan) = (this.int(1), this.int(0), this.constant(f64::NAN));
                        let bit = this.select(truthy, one, zero);
                        this.select(is_nan, nan, bit)
                    },
                )
            }
            _ => value,
        }
    }

    pub(super) fn float_op(&mut self, operator: FloatOp, args: &[Node]) -> Node {
        let args: Args = args.iter().map(|&arg| self.as_float(arg)).collect();
        // The interpreter leaves these three as doubles, and turns any other whole result into an int32.
        let ty = if matches!(operator, FloatOp::Add | FloatOp::Sub | FloatOp::Mul) {
            Type::DOUBLE
        } else {
            Type::NUMBER
        };
        self.emit(Op::FloatOp(operator), &args, Rep::Float, ty)
    }

    pub(super) fn checked(&mut self, operator: IntOp, left: Node, right: Node) -> Node {
        self.speculate(Op::Checked(operator), &[left, right], Rep::Int, Type::INT)
    }

    pub(super) fn unsigned(&mut self, bits: Node, may_be_large: bool) -> Node {
        if self.out.graph.is_natural(bits) {
            return bits;
        }
        if may_be_large {
            return self.emit(Op::UnsignedToFloat, &[bits], Rep::Float, Type::NUMBER);
        }
        let zero = self.int(0);
        self.guard_ints(Relation::LessEqual, zero, bits);
        bits
    }

    pub(super) fn binary(&mut self, operator: Binary, lhs: Src, rhs: Src) -> Node {
        let (left, right) = (self.source(lhs), self.source(rhs));
        let seen = self.seen_with(&[left, right]);
        if seen == Seen::all() {
            return self
                .on_ints_or(operator, left, right, |this| this.other_binary(operator, seen, left, right));
        }
        let operands = Self::classify(seen);
        if operands == Operands::Other {
            return self.other_binary(operator, seen, left, right);
        }
        let (left, right) = (self.numeric(operands, left), self.numeric(operands, right));
        let (int_operator, float_operator) = match operator {
            Binary::Add => (IntOp::Add, Some(FloatOp::Add)),
            Binary::Sub => (IntOp::Sub, Some(FloatOp::Sub)),
            Binary::Mul => (IntOp::Mul, Some(FloatOp::Mul)),
            Binary::Div => (IntOp::Div, Some(FloatOp::Div)),
            Binary::Rem => (IntOp::Rem, None),
            Binary::Pow => return self.on_numbers(operator, left, right),
            Binary::BitAnd => return self.bitwise(IntOp::And, left, right),
            Binary::BitOr => return self.bitwise(IntOp::Or, left, right),
            Binary::BitXor => return self.bitwise(IntOp::Xor, left, right),
            Binary::Shl => return self.bitwise(IntOp::Shl, left, right),
            Binary::Shr => return self.bitwise(IntOp::Shr, left, right),
            Binary::UShr => {
                let bits = self.bitwise(IntOp::UShr, left, right);
                return self.unsigned(bits, seen.contains(Seen::OVERFLOW));
            }
        };
        match float_operator {
            _ if operands == Operands::Ints && !seen.contains(Seen::OVERFLOW) => {
                self.checked(int_operator, left, right)
            }
            Some(float_operator) => self.float_op(float_operator, &[left, right]),
            None => self.on_numbers(operator, left, right),
        }
    }

    fn bitwise(&mut self, operator: IntOp, left: Node, right: Node) -> Node {
        let (left, right) = (self.truncate(left), self.truncate(right));
        self.int_op(operator, left, right)
    }

    fn other_binary(&mut self, operator: Binary, seen: Seen, left: Node, right: Node) -> Node {
        let (code, has_string) =
            (self.int(operator as i32), [left, right].iter().any(|&it| self.ty(it) == Type::STRING));
        let ty = if operator == Binary::Add && has_string { Type::STRING } else { Type::BY_CONTENT };
        let (only, helper) = match seen - Seen::OVERFLOW {
            Seen::STRING if operator == Binary::Add => (Type::STRING, Helper::add_strings),
            Seen::BIGINT => match operator {
                Binary::Add => (Type::BIGINT, Helper::add_bigints),
                Binary::Mul => (Type::BIGINT, Helper::multiply_bigints),
                _ => (Type::BIGINT, Helper::bigint_binary),
            },
            _ if !seen.contains(Seen::REFERENCE) => {
                [left, right].into_iter().for_each(|operand| self.guard_type_is_not(operand, Type::OBJECT));
                return self.call_helper(Helper::binary, CallKind::THROWING, &[left, right, code], ty);
            }
            _ => {
                return self.generic(Helper::binary, &[left, right, code], ty);
            }
        };
        [left, right].into_iter().for_each(|operand| self.guard_type(operand, only));
        self.call_helper(helper, CallKind::THROWING, &[left, right, code], only)
    }

    pub(super) fn unary(&mut self, operator: Unary, value: Node) -> Node {
        let seen = self.seen_with(&[value]);
        let operands = Self::classify(seen);
        if operands == Operands::Other {
            let code = self.int(operator as i32);
            let generic =
                |this: &mut Self| this.generic(Helper::unary, &[value, code], Type::NUMBER | Type::BIGINT);
            let (operator, operand) = match operator {
                Unary::Increment => (Binary::Add, 1),
                Unary::Decrement => (Binary::Sub, 1),
                Unary::BitNot => (Binary::BitXor, -1),
                Unary::ToNumber | Unary::ToNumeric => (Binary::BitOr, 0),
                Unary::Negate => return generic(self),
            };
            let operand = self.int(operand);
            return self.on_ints_or(operator, value, operand, generic);
        }
        let (value, is_int) =
            (self.numeric(operands, value), operands == Operands::Ints && !seen.contains(Seen::OVERFLOW));
        let step = self.int(if operator == Unary::Increment { 1 } else { -1 });
        match operator {
            Unary::BitNot => self.bitwise(IntOp::Xor, value, step),
            Unary::Negate if is_int => self.checked(IntOp::Mul, value, step),
            Unary::Negate => self.float_op(FloatOp::Negate, &[value]),
            Unary::Increment | Unary::Decrement if is_int => self.checked(IntOp::Add, value, step),
            Unary::Increment | Unary::Decrement => self.float_op(FloatOp::Add, &[value, step]),
            Unary::ToNumber | Unary::ToNumeric => {
                self.guard_type(value, Type::NUMBER);
                value
            }
        }
    }

    pub(super) fn compare(&mut self, comparison: Comparison, left: Node, rhs: Src) -> Node {
        let right = self.source(rhs);
        let (relation, first, second) = match comparison {
            Comparison::StrictEqual | Comparison::LooseEqual => (Relation::Equal, left, right),
            Comparison::Less => (Relation::Less, left, right),
            Comparison::LessEqual => (Relation::LessEqual, left, right),
            Comparison::Greater => (Relation::Less, right, left),
            Comparison::GreaterEqual => (Relation::LessEqual, right, left),
        };
        let (is_strict, seen) = (comparison == Comparison::StrictEqual, self.seen_with(&[left, right]));
        if is_strict && [left, right].iter().any(|&operand| !self.ty(operand).intersects(Type::BY_CONTENT)) {
            return self.identical(left, right);
        }
        let both_ints = [left, right].iter().all(|&operand| self.out.graph[operand].rep == Rep::Int);
        let operands = if both_ints { Operands::Ints } else { Self::classify(seen) };
        if !both_ints && self.pc().seen().is_empty() {
            if is_strict {
                return self.test(Op::StrictEqual, &[left, right]);
            }
            self.exit_if_unreached(false);
        }
        match operands {
            Operands::Ints => {
                let (first, second) = (self.as_int(first), self.as_int(second));
                self.compare_ints(relation, first, second)
            }
            Operands::Numbers | Operands::Coercible
                if operands == Operands::Numbers || relation != Relation::Equal =>
            {
                let floats = [first, second].map(|operand| {
                    let number = self.numeric(operands, operand);
                    self.as_float(number)
                });
                self.test(Op::Compare(relation, Rep::Float), &floats)
            }
            _ if is_strict && (Seen::REFERENCE | Seen::ODDBALL).contains(seen) => {
                self.guard_type_is_not(right, Type::BY_CONTENT);
                self.identical(left, right)
            }
            _ if is_strict && seen == Seen::STRING && self.failures() == 0 => {
                [left, right].into_iter().for_each(|operand| self.guard_interned(operand));
                self.identical(left, right)
            }
            _ if is_strict => self.test(Op::StrictEqual, &[left, right]),
            _ if relation == Relation::Equal && (seen == Seen::STRING || seen == Seen::REFERENCE) => {
                let ty = if seen == Seen::STRING { Type::STRING } else { Type::OBJECT };
                [left, right].into_iter().for_each(|operand| self.guard_type(operand, ty));
                if seen == Seen::STRING {
                    self.test(Op::StrictEqual, &[left, right])
                } else {
                    self.identical(left, right)
                }
            }
            _ if seen == Seen::STRING => {
                self.order(relation, [first, second], Type::STRING, Helper::order_strings)
            }
            _ if seen == Seen::BIGINT => {
                self.order(relation, [first, second], Type::BIGINT, Helper::order_bigints)
            }
            _ => {
                let operands = [left, right, self.int(comparison as i32)];
                let result = match seen {
                    _ if seen.contains(Seen::INT) => self.attempt(
                        |this, failed| {
                            let [first, second] =
                                [first, second].map(|operand| this.int_or_fail(failed, operand));
                            let holds = this.compare_ints(relation, first, second);
                            this.append(Op::Evaluate, &[holds], Rep::Bool, Type::BOOLEAN, None)
                        },
                        |this| this.generic(Helper::compare, &operands, Type::BOOLEAN),
                    ),
                    _ => self.generic(Helper::compare, &operands, Type::BOOLEAN),
                };
                self.test(Op::Truthy, &[result])
            }
        }
    }

    /// `helper` gives -1, 0 or 1 for two values of this type.
    fn order(&mut self, relation: Relation, operands: [Node; 2], ty: Type, helper: Helper) -> Node {
        operands.into_iter().for_each(|operand| self.guard_type(operand, ty));
        let order = self.call_helper(helper, CallKind::PURE, &operands, Type::INT);
        let (order, zero) = (self.emit(Op::AsInt, &[order], Rep::Int, Type::INT), self.int(0));
        self.compare_ints(relation, order, zero)
    }

    fn guard_interned(&mut self, value: Node) {
        if self.known(value).and_then(Value::as_string).is_some_and(JsString::is_interned)
            || self.enumerations.has_key(value)
        {
            return;
        }
        self.guard_type(value, Type::STRING);
        let (flags, bit) = (
            self.load(Region::Immutable, Width::U8, value, layout::FLAGS),
            self.int(layout::STRING_INTERNED),
        );
        let is_interned = self.test(Op::Intersects, &[flags, bit]);
        self.guard(is_interned);
    }

    pub(super) fn truthy(&mut self, value: Node) -> Node {
        let is_unknown = self.out.graph[value].rep == Rep::Tagged
            && self.ty(value).contains(Type::ANY)
            && self.failures() == 0;
        match self.pc().seen() {
            Seen::INT if is_unknown => {
                let int = self.as_int(value);
                self.test(Op::Truthy, &[int])
            }
            Seen::ODDBALL if is_unknown => {
                self.guard_type(value, Type::ODDBALL);
                let yes = self.constant(true);
                self.identical(value, yes)
            }
            _ => self.test(Op::Truthy, &[value]),
        }
    }

    /// The index into a `Switch` table of `length` entries, which is out of range if none is selected.
    pub(super) fn switch_index(&mut self, value: Node, low: i32, length: usize) -> Node {
        let offset = |this: &mut Self, value| {
            let (int, low) = (this.as_int(value), this.int(low));
            this.int_op(IntOp::Sub, int, low)
        };
        // The subtraction wraps, which is harmless unless the table itself does.
        let wraps = low.checked_add(length as i32).is_none();
        if self.seen_with(&[value]).is_empty() && !wraps {
            return offset(self, value);
        }
        let is_int = if wraps { self.constant(false) } else { self.is(value, Type::INT) };
        self.choose(
            is_int,
            |this| offset(this, value),
            |this| {
                let operands = [value, this.int(low)];
                let index = this.call_helper(Helper::switch_index, CallKind::PURE, &operands, Type::INT);
                this.as_int(index)
            },
        )
    }
}
