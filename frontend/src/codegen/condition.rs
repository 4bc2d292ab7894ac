//! Conditions, fused into jumps.

use gbc_bytecode::TypeName;

use super::operator::truthiness;
use super::variable::type_text;
use super::*;

/// A comparison whose operands have been evaluated.
pub(super) enum Test {
    Typeof(In, TypeName),
    Nullish(In),
    Undefined(In),
    Compare(In, Src, Comparison),
}

impl<'a> Generator<'_, 'a> {
    /// Jumps when the truthiness of the expression is `when`.
    pub(super) fn branch(&mut self, expression: &Expression<'a>, when: bool, target: Label) {
        let mark = self.mark();
        match expression.get_inner_expression() {
            Expression::UnaryExpression(it) if it.operator == UnaryOperator::LogicalNot => {
                self.branch(&it.argument, !when, target);
            }
            Expression::LogicalExpression(it) if it.operator != LogicalOperator::Coalesce => {
                let (decisive, skip) = (it.operator == LogicalOperator::Or, self.label());
                self.branch(&it.left, decisive, if decisive == when { target } else { skip });
                self.branch(&it.right, when, target);
                self.bind(skip);
            }
            Expression::ConditionalExpression(it) => {
                self.conditional(it, |this, branch| this.branch(branch, when, target))
            }
            Expression::SequenceExpression(it) => {
                if let Some(last) = self.leading_effects(it) {
                    self.branch(last, when, target);
                }
            }
            other => self.branch_on_leaf(other, when, target),
        }
        self.release(mark);
    }

    fn branch_on_leaf(&mut self, expression: &Expression<'a>, when: bool, target: Label) {
        if let Expression::BinaryExpression(it) = expression
            && let Some((test, means)) = self.test(it, None)
        {
            let when = when == means;
            return self.emit(match test {
                Test::Typeof(value, kind) => I::JumpTypeof { value, kind, when, target },
                Test::Nullish(value) => I::JumpNullish { value, when, target },
                Test::Undefined(value) => I::JumpUndefined { value, when, target },
                Test::Compare(lhs, rhs, comparison) => I::JumpCompare { lhs, rhs, comparison, when, target },
            });
        }
        match self.constant_value(expression).as_ref().and_then(truthiness) {
            Some(truth) if truth == when => self.jump(target),
            Some(_) => {}
            None => {
                let value = In(self.value_register(expression, None));
                self.emit(I::JumpTruthy { value, when, target });
            }
        }
    }

    pub(super) fn branch_nullish(&mut self, expression: &Expression<'a>, when: bool, target: Label) {
        let value = In(self.value_register(expression, None));
        self.emit(I::JumpNullish { value, when, target });
    }

    /// Evaluates the operands of a comparison. Also gives the outcome of the test that makes it true.
    pub(super) fn test(&mut self, it: &BinaryExpression<'a>, hint: Option<Reg>) -> Option<(Test, bool)> {
        let (comparison, mirrored, means) = match it.operator {
            BinaryOperator::StrictEquality => (Comparison::StrictEqual, Comparison::StrictEqual, true),
            BinaryOperator::StrictInequality => (Comparison::StrictEqual, Comparison::StrictEqual, false),
            BinaryOperator::Equality => (Comparison::LooseEqual, Comparison::LooseEqual, true),
            BinaryOperator::Inequality => (Comparison::LooseEqual, Comparison::LooseEqual, false),
            BinaryOperator::LessThan => (Comparison::Less, Comparison::Greater, true),
            BinaryOperator::LessEqualThan => (Comparison::LessEqual, Comparison::GreaterEqual, true),
            BinaryOperator::GreaterThan => (Comparison::Greater, Comparison::Less, true),
            BinaryOperator::GreaterEqualThan => (Comparison::GreaterEqual, Comparison::LessEqual, true),
            _ => return None,
        };
        if comparison == mirrored {
            for (subject, expected) in [(&it.left, &it.right), (&it.right, &it.left)] {
                if let Some(test) = self.equality_test(subject, expected, comparison, hint) {
                    return Some((test, means));
                }
            }
        }
        let test = match self.operands(it, hint) {
            (constant @ Src::Constant(_), Register(right)) => Test::Compare(In(right), constant, mirrored),
            (left, right) => Test::Compare(In(self.in_register(left, None)), right, comparison),
        };
        Some((test, means))
    }

    fn equality_test(
        &mut self,
        subject: &Expression<'a>,
        expected: &Expression<'a>,
        comparison: Comparison,
        hint: Option<Reg>,
    ) -> Option<Test> {
        if let Expression::StringLiteral(text) = expected.get_inner_expression() {
            let Expression::UnaryExpression(unary) = subject.get_inner_expression() else { return None };
            let kind = TypeName::ALL.iter().find(|&&kind| text.value == type_text(kind));
            let kind = *kind.filter(|_| unary.operator == UnaryOperator::Typeof)?;
            return Some(Test::Typeof(self.typeof_operand(&unary.argument, hint), kind));
        }
        let make = match (self.constant_value(expected)?, comparison) {
            (Constant::Null | Constant::Undefined, Comparison::LooseEqual) => Test::Nullish,
            (Constant::Undefined, _) => Test::Undefined,
            _ => return None,
        };
        Some(make(In(self.value_register(subject, hint))))
    }
}
