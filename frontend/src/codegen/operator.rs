//! Constants, and unary and binary operators.

use super::condition::Test;
use super::*;

/// How deep constant folding looks, which keeps long chains linear.
const FOLDING_DEPTH: u32 = 3;

pub(super) fn number(value: f64) -> Constant {
    let int = value as i32;
    if f64::from(int).to_bits() == value.to_bits() {
        Constant::Int(int)
    } else {
        Constant::Double(if value.is_nan() { f64::NAN } else { value }.to_bits())
    }
}

fn as_number(constant: &Constant) -> Option<f64> {
    match *constant {
        Constant::Int(value) => Some(value.into()),
        Constant::Double(bits) => Some(f64::from_bits(bits)),
        _ => None,
    }
}

/// `ToBoolean`, where that needs no table.
pub(super) fn truthiness(constant: &Constant) -> Option<bool> {
    match constant {
        Constant::True => Some(true),
        Constant::False | Constant::Null | Constant::Undefined => Some(false),
        other => as_number(other).map(|value| value != 0.0 && !value.is_nan()),
    }
}

fn fold_binary(operator: BinaryOperator, left: &Constant, right: &Constant) -> Option<Constant> {
    let (x, y) = (as_number(left)?, as_number(right)?);
    Some(match (operator, left, right) {
        (BinaryOperator::Addition, ..) => number(x + y),
        (BinaryOperator::Subtraction, ..) => number(x - y),
        (BinaryOperator::Multiplication, ..) => number(x * y),
        (BinaryOperator::Division, ..) => number(x / y),
        (BinaryOperator::BitwiseOR, Constant::Int(x), Constant::Int(y)) => Constant::Int(x | y),
        (BinaryOperator::BitwiseAnd, Constant::Int(x), Constant::Int(y)) => Constant::Int(x & y),
        (BinaryOperator::ShiftLeft, Constant::Int(x), Constant::Int(y)) => {
            Constant::Int(x.wrapping_shl(*y as u32))
        }
        _ => return None,
    })
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn constant_value(&mut self, expression: &Expression<'a>) -> Option<Constant> {
        self.fold(expression, FOLDING_DEPTH)
    }

    fn fold(&mut self, expression: &Expression<'a>, depth: u32) -> Option<Constant> {
        let boolean = |value| if value { Constant::True } else { Constant::False };
        Some(match expression.get_inner_expression() {
            Expression::NumericLiteral(it) => number(it.value),
            Expression::BooleanLiteral(it) => boolean(it.value),
            Expression::NullLiteral(_) => Constant::Null,
            Expression::BigIntLiteral(it) => Constant::BigInt(it.value.as_str().into()),
            Expression::StringLiteral(it) => Constant::String(self.string_literal(it)),
            Expression::TemplateLiteral(it) if it.expressions.is_empty() => {
                Constant::String(self.cooked(it.quasis.first()?)?)
            }
            Expression::Identifier(it) => {
                let reference = &self.analysis[ReferenceId::of(it)];
                match reference.name {
                    _ if reference.binding.is_some() || reference.usage.contains(Usage::DYNAMIC) => {
                        return None;
                    }
                    Atom::UNDEFINED => Constant::Undefined,
                    Atom::NAN => number(f64::NAN),
                    Atom::INFINITY => number(f64::INFINITY),
                    _ => return None,
                }
            }
            Expression::UnaryExpression(it) => {
                match (it.operator, self.fold(&it.argument, depth.checked_sub(1)?)?) {
                    (UnaryOperator::Void, _) => Constant::Undefined,
                    (UnaryOperator::LogicalNot, value) => boolean(!truthiness(&value)?),
                    (UnaryOperator::BitwiseNot, Constant::Int(value)) => Constant::Int(!value),
                    (UnaryOperator::UnaryNegation, Constant::BigInt(digits))
                        if !digits.starts_with(['0', '-']) =>
                    {
                        Constant::BigInt(format!("-{digits}").into())
                    }
                    (UnaryOperator::UnaryNegation, value) => number(-as_number(&value)?),
                    (UnaryOperator::UnaryPlus, value) => number(as_number(&value)?),
                    _ => return None,
                }
            }
            Expression::BinaryExpression(it) if self.input.options.optimize => {
                let left = self.fold(&it.left, depth.checked_sub(1)?)?;
                fold_binary(it.operator, &left, &self.fold(&it.right, depth - 1)?)?
            }
            _ => return None,
        })
    }

    pub(super) fn string_literal(&mut self, it: &StringLiteral<'a>) -> StringIndex {
        self.strings.literal(it.value.as_str(), it.lone_surrogates)
    }

    pub(super) fn cooked(&mut self, element: &TemplateElement<'a>) -> Option<StringIndex> {
        Some(self.strings.literal(element.value.cooked?.as_str(), element.lone_surrogates))
    }

    /// Both operands. The second may use `dst` when the first does not.
    pub(super) fn operands(&mut self, it: &BinaryExpression<'a>, dst: Option<Reg>) -> (Src, Src) {
        let left = self.operand(&it.left, dst, !self.is_inert(&it.right));
        let right = self.value(&it.right, dst.filter(|&dst| left != Register(dst)));
        self.at_operator(it.left.span());
        (left, right)
    }

    /// Attributes the next instructions to the operator that follows `left`.
    pub(super) fn at_operator(&mut self, left: Span) {
        let rest = self.tree.program.source_text.as_bytes().get(left.end as usize..).unwrap_or_default();
        if left.end != 0 {
            self.unit.offset = left.end + (rest.len() - rest.trim_ascii_start().len()) as u32;
        }
    }

    pub(super) fn binary(&mut self, it: &BinaryExpression<'a>, dst: Reg) {
        if let Some((test, when)) = self.test(it, Some(dst)) {
            let dst = Out(dst);
            let (lhs, rhs, comparison) = match test {
                Test::Typeof(value, kind) => return self.emit(I::TypeofIs { dst, value, kind, when }),
                Test::Nullish(value) => (value, self.constant(Constant::Null), Comparison::LooseEqual),
                Test::Undefined(value) => (value, self.undefined(), Comparison::StrictEqual),
                Test::Compare(lhs, rhs, comparison) => (lhs, rhs, comparison),
            };
            return self.emit(I::Compare { dst, lhs, rhs, comparison, when });
        }
        let (lhs, rhs) = self.operands(it, Some(dst));
        self.arithmetic(it.operator, dst, lhs, rhs);
    }

    /// Any binary operator that is not a comparison.
    pub(super) fn arithmetic(&mut self, operator: BinaryOperator, dst: Reg, lhs: Src, rhs: Src) {
        let dst = Out(dst);
        let instruction = match operator {
            BinaryOperator::Addition => I::Add { dst, lhs, rhs },
            BinaryOperator::Subtraction => I::Sub { dst, lhs, rhs },
            BinaryOperator::Multiplication => I::Mul { dst, lhs, rhs },
            BinaryOperator::Division => I::Div { dst, lhs, rhs },
            BinaryOperator::Remainder => I::Rem { dst, lhs, rhs },
            BinaryOperator::Exponential => I::Pow { dst, lhs, rhs },
            BinaryOperator::BitwiseAnd => I::BitAnd { dst, lhs, rhs },
            BinaryOperator::BitwiseOR => I::BitOr { dst, lhs, rhs },
            BinaryOperator::BitwiseXOR => I::BitXor { dst, lhs, rhs },
            BinaryOperator::ShiftLeft => I::Shl { dst, lhs, rhs },
            BinaryOperator::ShiftRight => I::Shr { dst, lhs, rhs },
            BinaryOperator::ShiftRightZeroFill => I::UShr { dst, lhs, rhs },
            BinaryOperator::In => I::HasProperty { dst, object: In(self.in_register(rhs, None)), key: lhs },
            BinaryOperator::Instanceof => I::InstanceOf {
                dst,
                value: In(self.in_register(lhs, None)),
                target: In(self.in_register(rhs, None)),
            },
            _ => unreachable!("comparisons are tests"),
        };
        self.emit(instruction);
    }

    pub(super) fn unary(&mut self, it: &UnaryExpression<'a>, dst: Reg) {
        let make: fn(Out, In) -> I = match it.operator {
            UnaryOperator::Delete => return self.delete(&it.argument, dst),
            UnaryOperator::Void => {
                self.effect(&it.argument);
                return self.set(dst, Constant::Undefined);
            }
            UnaryOperator::Typeof => {
                let value = self.typeof_operand(&it.argument, Some(dst));
                return self.emit(I::Typeof { dst: Out(dst), value });
            }
            UnaryOperator::UnaryPlus => |dst, value| I::ToNumber { dst, value },
            UnaryOperator::UnaryNegation => |dst, value| I::Negate { dst, value },
            UnaryOperator::LogicalNot => |dst, value| I::Not { dst, value },
            UnaryOperator::BitwiseNot => |dst, value| I::BitNot { dst, value },
        };
        let value = self.value_register(&it.argument, dst);
        self.at(it.span);
        self.emit(make(Out(dst), In(value)));
    }

    pub(super) fn typeof_operand(&mut self, argument: &Expression<'a>, hint: Option<Reg>) -> In {
        match argument.get_inner_expression() {
            Expression::Identifier(it) if self.register_of(ReferenceId::of(it)).is_none() => {
                let dst = self.scratch(hint);
                self.read_identifier(it, true, dst);
                In(dst)
            }
            other => In(self.value_register(other, hint)),
        }
    }

    fn delete(&mut self, argument: &Expression<'a>, dst: Reg) {
        match argument.get_inner_expression() {
            Expression::Identifier(it) => self.delete_identifier(ReferenceId::of(it), dst),
            Expression::ChainExpression(it) if it.expression.is_member_expression() => {
                self.chain(Constant::True, dst, |this| {
                    this.delete_member(it.expression.to_member_expression(), dst)
                });
            }
            other if other.is_member_expression() => self.delete_member(other.to_member_expression(), dst),
            other => {
                self.effect(other);
                self.set(dst, Constant::True);
            }
        }
    }

    fn delete_member(&mut self, member: &MemberExpression<'a>, dst: Reg) {
        let (object, key) = match self.member_place(member, Some(dst), false) {
            Place::Property { object, name, .. } => {
                (object, self.constant(Constant::String(StringIndex(name.0))))
            }
            Place::Element { object, key, .. } => (object, key),
            _ => return self.throw_error(RuntimeOp::ThrowReferenceError, "Unsupported reference to 'super'"),
        };
        let strict = self.strictness();
        self.at(member.span());
        self.runtime(dst, RuntimeOp::Delete, &[Register(object), key, strict]);
    }

    fn delete_identifier(&mut self, reference: ReferenceId, dst: Reg) {
        let delete_static = |this: &mut Self| {
            if this.local_binding(reference).is_some() {
                return this.set(dst, Constant::False);
            }
            let name = this.atom_string(this.analysis[reference].name);
            this.runtime(dst, RuntimeOp::DeleteGlobal, &[name]);
        };
        if !self.has_usage(reference, Usage::DYNAMIC) {
            return delete_static(self);
        }
        let holder = self.find_holder(reference, None);
        let delete_held = |this: &mut Self, name, strict| {
            this.runtime(dst, RuntimeOp::Delete, &[Register(holder), name, strict])
        };
        self.split_on_holder(reference, holder, delete_held, delete_static);
    }
}
