//! Boxing, unboxing and arithmetic.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use gbc_core::Value;

use super::{Helper, Lowering};
use crate::ir::*;

impl Lowering<'_> {
    fn bits_of(&mut self, float: clif::Value) -> clif::Value {
        self.at.ins().bitcast(I64, MemFlagsData::new(), float)
    }

    pub(super) fn box_int(&mut self, int: clif::Value) -> clif::Value {
        let (wide, tag) = (self.at.ins().uextend(I64, int), self.word(Value::INT_TAG));
        self.at.ins().bor(wide, tag)
    }

    /// The nearest int32, and whether it is exact.
    fn narrow(&mut self, float: clif::Value) -> (clif::Value, clif::Value) {
        let int = self.at.ins().fcvt_to_sint_sat(I32, float);
        let back = self.at.ins().fcvt_from_sint(F64, int);
        let (before, after) = (self.bits_of(float), self.bits_of(back));
        (int, self.at.ins().icmp(IntCC::Equal, before, after))
    }

    pub(super) fn box_float(&mut self, float: clif::Value, prefer_int: bool) -> clif::Value {
        let (bits, offset) = (self.bits_of(float), self.word(Value::DOUBLE_OFFSET));
        let double = self.at.ins().iadd(bits, offset);
        if !prefer_int {
            return double;
        }
        let (int, is_exact) = self.narrow(float);
        let int = self.box_int(int);
        self.at.ins().select(is_exact, int, double)
    }

    pub(super) fn double_in(&mut self, tagged: clif::Value) -> clif::Value {
        let offset = self.word(Value::DOUBLE_OFFSET.wrapping_neg());
        let bits = self.at.ins().iadd(tagged, offset);
        self.at.ins().bitcast(F64, MemFlagsData::new(), bits)
    }

    fn require(&mut self, condition: clif::Value, exit: clif::Block) {
        let next = self.new_block();
        self.branch(condition, next, exit);
        self.switch_to(next);
    }

    pub(super) fn unbox_int(&mut self, node: Node, exit: clif::Block) -> clif::Value {
        let value = if self.graph[node].rep == Rep::Bool { self.tagged(node) } else { self.value(node) };
        let (int, is_int) = match self.graph[node].rep {
            Rep::Int => return value,
            Rep::Float => self.narrow(value),
            _ => (self.at.ins().ireduce(I32, value), self.is_in(value, Type::INT)),
        };
        self.require(is_int, exit);
        int
    }

    /// Converts either form of a tagged number.
    fn by_form(
        &mut self,
        node: Node,
        exit: clif::Block,
        ty: clif::Type,
        from_int: fn(&mut Self, clif::Value) -> clif::Value,
        from_float: fn(&mut Self, clif::Value) -> clif::Value,
    ) -> clif::Value {
        let value = if self.graph[node].rep == Rep::Bool { self.tagged(node) } else { self.value(node) };
        match self.graph[node].rep {
            Rep::Int => return from_int(self, value),
            Rep::Float => return from_float(self, value),
            _ => {}
        }
        let ((done, result), as_int, is_int) =
            (self.new_join(ty), self.new_block(), self.is_in(value, Type::INT));
        self.leave_if(is_int, as_int);
        if !Type::NUMBER.contains(self.graph[node].ty) {
            let is_number = self.is_in(value, Type::NUMBER);
            self.require(is_number, exit);
        }
        let float = self.double_in(value);
        let converted = from_float(self, float);
        self.jump_with(done, converted);
        self.switch_to(as_int);
        let int = self.at.ins().ireduce(I32, value);
        let converted = from_int(self, int);
        self.jump_with(done, converted);
        self.switch_to(done);
        result
    }

    pub(super) fn unbox_float(&mut self, node: Node, exit: clif::Block) -> clif::Value {
        self.by_form(node, exit, F64, |this, int| this.at.ins().fcvt_from_sint(F64, int), |_, float| float)
    }

    pub(super) fn truncate(&mut self, node: Node, exit: clif::Block) -> clif::Value {
        self.by_form(node, exit, I32, |_, int| int, Self::truncate_float)
    }

    fn truncate_float(&mut self, float: clif::Value) -> clif::Value {
        let ((done, wide), huge) = (self.new_join(I64), self.new_block());
        let (size, limit) = (self.at.ins().fabs(float), self.at.ins().f64const(2f64.powi(63)));
        let (fits, truncated) =
            (self.at.ins().fcmp(FloatCC::LessThan, size, limit), self.at.ins().fcvt_to_sint_sat(I64, float));
        self.at.ins().brif(fits, done, &[truncated.into()], huge, &[]);
        self.cold(huge, |this| {
            let bits = this.bits_of(float);
            let result = this.service_result(Helper::truncate, &[bits]);
            this.jump_with(done, result);
        });
        self.switch_to(done);
        self.at.ins().ireduce(I32, wide)
    }

    pub(super) fn int_op(&mut self, operator: IntOp, args: &[Node]) -> clif::Value {
        let (left, right) = (self.value(args[0]), self.value(args[args.len() - 1]));
        let ins = self.at.ins();
        match operator {
            IntOp::Add => ins.iadd(left, right),
            IntOp::Sub => ins.isub(left, right),
            IntOp::Mul => ins.imul(left, right),
            IntOp::Div => ins.sdiv(left, right),
            IntOp::Rem => ins.srem(left, right),
            IntOp::And => ins.band(left, right),
            IntOp::Or => ins.bor(left, right),
            IntOp::Xor => ins.bxor(left, right),
            IntOp::Shl => ins.ishl(left, right),
            IntOp::Shr => ins.sshr(left, right),
            IntOp::UShr => ins.ushr(left, right),
            IntOp::Min => ins.smin(left, right),
            IntOp::Max => ins.smax(left, right),
            IntOp::Clz => ins.clz(left),
        }
    }

    pub(super) fn checked(
        &mut self,
        operator: IntOp,
        first: Node,
        second: Node,
        exit: clif::Block,
    ) -> clif::Value {
        let (left, right) = (self.value(first), self.value(second));
        let is_positive = |node| self.graph.as_int(node).is_some_and(|int| int > 0);
        let has_known_sign = is_positive(first)
            || is_positive(second)
            || [first, second].iter().all(|&node| self.graph.is_natural(node));
        let result = if self.graph.cannot_overflow(operator, first, second) {
            self.int_op(operator, &[first, second])
        } else {
            let (result, overflowed) = match operator {
                IntOp::Add => self.at.ins().sadd_overflow(left, right),
                IntOp::Sub => self.at.ins().ssub_overflow(left, right),
                IntOp::Mul => self.at.ins().smul_overflow(left, right),
                _ => return self.divide(operator, first, second, exit),
            };
            self.leave_if(overflowed, exit);
            result
        };
        if operator == IntOp::Mul && !has_known_sign {
            self.exit_on_negative_zero(result, exit, |this| this.at.ins().bor(left, right));
        }
        result
    }

    fn exit_on_negative_zero(
        &mut self,
        result: clif::Value,
        exit: clif::Block,
        sign: impl FnOnce(&mut Self) -> clif::Value,
    ) {
        let (zero, next) = (self.new_block(), self.new_block());
        self.branch(result, next, zero);
        self.cold(zero, |this| {
            let sign = sign(this);
            let is_negative = this.compare_int(IntCC::SignedLessThan, sign, 0);
            this.branch(is_negative, exit, next);
        });
        self.switch_to(next);
    }

    /// An exact quotient or a remainder, for a positive divisor.
    fn divide(&mut self, operator: IntOp, first: Node, second: Node, exit: clif::Block) -> clif::Value {
        let (left, right) = (self.value(first), self.value(second));
        let quotient = match self.graph.as_int(second).filter(|&divisor| divisor > 0) {
            Some(divisor) => self.divide_by_constant(left, divisor),
            None => {
                let is_invalid = self.compare_int(IntCC::SignedLessThanOrEqual, right, 0);
                self.leave_if(is_invalid, exit);
                self.at.ins().sdiv(left, right)
            }
        };
        let whole = self.at.ins().imul(quotient, right);
        let remainder = self.at.ins().isub(left, whole);
        if operator == IntOp::Div {
            self.leave_if(remainder, exit);
            return quotient;
        }
        if !self.graph.is_natural(first) {
            self.exit_on_negative_zero(remainder, exit, |_| left);
        }
        remainder
    }

    /// Multiplies by a reciprocal that is rounded up (Granlund and Montgomery, 1994).
    fn divide_by_constant(&mut self, dividend: clif::Value, divisor: i32) -> clif::Value {
        let shift = 31 + (divisor as u32).next_power_of_two().ilog2();
        let (wide, reciprocal) =
            (self.at.ins().sextend(I64, dividend), self.word((1 << shift) / divisor as u64 + 1));
        let (product, shift, sign_bit) =
            (self.at.ins().imul(wide, reciprocal), self.int(shift as i32), self.int(31));
        let floor = self.at.ins().sshr(product, shift);
        let (floor, is_negative) =
            (self.at.ins().ireduce(I32, floor), self.at.ins().ushr(dividend, sign_bit));
        let quotient = self.at.ins().iadd(floor, is_negative);
        // The one product that overflows is that of the least int32 and the reciprocal of one.
        if divisor == 1 { dividend } else { quotient }
    }

    pub(super) fn float_op(&mut self, operator: FloatOp, args: &[Node]) -> clif::Value {
        let (left, right) = (self.value(args[0]), self.value(args[args.len() - 1]));
        let ins = self.at.ins();
        match operator {
            FloatOp::Add => ins.fadd(left, right),
            FloatOp::Sub => ins.fsub(left, right),
            FloatOp::Mul => ins.fmul(left, right),
            FloatOp::Div => ins.fdiv(left, right),
            FloatOp::Min => ins.fmin(left, right),
            FloatOp::Max => ins.fmax(left, right),
            FloatOp::Negate => ins.fneg(left),
            FloatOp::Abs => ins.fabs(left),
            FloatOp::Sqrt => ins.sqrt(left),
            FloatOp::Floor => ins.floor(left),
            FloatOp::Ceil => ins.ceil(left),
            FloatOp::Trunc => ins.trunc(left),
            FloatOp::Fround => {
                let single = ins.fdemote(F32, left);
                self.at.ins().fpromote(F64, single)
            }
        }
    }
}
