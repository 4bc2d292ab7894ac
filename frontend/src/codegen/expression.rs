//! The ways to evaluate an expression: as an operand, into a register, or for its effects.
//!
//! A destination that is a variable is written once, by the last instruction of each path. One that is a
//! temporary may also hold intermediate values.

use gbc_bytecode::Phase;

use super::*;

impl<'a> Generator<'_, 'a> {
    /// An operand for immediate use. It may be a variable's own register, `hint`, or a new temporary.
    pub(super) fn value(&mut self, expression: &Expression<'a>, hint: impl Into<Option<Reg>>) -> Src {
        let expression = expression.get_inner_expression();
        if let Some(constant) = self.constant_value(expression) {
            self.unit.operand_is_clobbered = false;
            return self.constant(constant);
        }
        if let Some(register) = self.variable_operand(expression) {
            return Register(register);
        }
        let dst = self.scratch(hint);
        self.compute(expression, dst);
        self.unit.operand_is_clobbered = false;
        Register(dst)
    }

    /// Evaluates an expression that leaves its value in a variable's register.
    fn variable_operand(&mut self, expression: &Expression<'a>) -> Option<Reg> {
        let (reference, register) = match expression {
            Expression::Identifier(it) => {
                let reference = ReferenceId::of(it);
                self.register_of(reference)?;
                self.at(it.span);
                (reference, self.read_static(reference, false, None))
            }
            Expression::ThisExpression(it) => {
                self.home(self.implicit_binding(Implicit::This)?)?;
                self.at(it.span);
                self.unit.operand_is_clobbered = false;
                return Some(self.read_implicit(Implicit::This, None));
            }
            _ => {
                let reference = assigned_identifier(expression)?;
                let register = self.assignable_register(reference)?;
                self.effect(expression);
                (reference, register)
            }
        };
        self.unit.operand_is_clobbered = self.has_usage(reference, Usage::CLOBBERED);
        Some(register)
    }

    /// An operand that keeps its value while the rest of the enclosing expression is evaluated.
    pub(super) fn held(&mut self, expression: &Expression<'a>, hint: impl Into<Option<Reg>>) -> Src {
        self.operand(expression, hint.into(), true)
    }

    /// `held` if other code runs before the operand is used, and otherwise `value`.
    pub(super) fn operand(&mut self, expression: &Expression<'a>, hint: Option<Reg>, waits: bool) -> Src {
        let value = self.value(expression, hint);
        if !(waits && self.unit.operand_is_clobbered) {
            return value;
        }
        let copy = self.scratch(hint);
        self.copy(copy, value);
        Register(copy)
    }

    pub(super) fn operand_register(
        &mut self,
        expression: &Expression<'a>,
        hint: Option<Reg>,
        waits: bool,
    ) -> Reg {
        let value = self.operand(expression, hint, waits);
        self.in_register(value, hint)
    }

    pub(super) fn value_register(
        &mut self,
        expression: &Expression<'a>,
        hint: impl Into<Option<Reg>>,
    ) -> Reg {
        self.operand_register(expression, hint.into(), false)
    }

    pub(super) fn evaluate(&mut self, expression: &Expression<'a>, dst: Reg) {
        let expression = expression.get_inner_expression();
        match self.constant_value(expression) {
            Some(constant) => self.set(dst, constant),
            None => self.compute(expression, dst),
        }
    }

    /// Like `evaluate`, and gives `name` to an anonymous function or class.
    pub(super) fn evaluate_named(&mut self, expression: &Expression<'a>, name: FunctionName, dst: Reg) {
        let mark = self.mark();
        match expression.get_inner_expression() {
            Expression::FunctionExpression(it) => self.function_expression(it, name, dst),
            Expression::ArrowFunctionExpression(it) => self.arrow_function(it, name, dst),
            Expression::ClassExpression(it) => self.class(it, name, dst),
            other => self.evaluate(other, dst),
        }
        self.release(mark);
    }

    pub(super) fn named_operand(
        &mut self,
        expression: &Expression<'a>,
        name: FunctionName,
        hint: Option<Reg>,
        waits: bool,
    ) -> Src {
        if !is_anonymous_definition(expression) {
            return self.operand(expression, hint, waits);
        }
        let dst = self.scratch(hint);
        self.evaluate_named(expression, name, dst);
        Register(dst)
    }

    pub(super) fn effect(&mut self, expression: &Expression<'a>) {
        let mark = self.mark();
        match expression.get_inner_expression() {
            Expression::AssignmentExpression(it) => self.assignment(it, None),
            Expression::UpdateExpression(it) => self.update(it, None),
            Expression::SequenceExpression(it) => it.expressions.iter().for_each(|it| self.effect(it)),
            Expression::UnaryExpression(it)
                if matches!(it.operator, UnaryOperator::Void | UnaryOperator::LogicalNot) =>
            {
                self.effect(&it.argument);
            }
            Expression::LogicalExpression(it) => {
                let end = self.label();
                match it.operator {
                    LogicalOperator::Coalesce => self.branch_nullish(&it.left, false, end),
                    operator => self.branch(&it.left, operator == LogicalOperator::Or, end),
                }
                self.effect(&it.right);
                self.bind(end);
            }
            Expression::ConditionalExpression(it) => self.conditional(it, Self::effect),
            other if self.is_inert(other) => {}
            other => _ = self.value(other, None),
        }
        self.release(mark);
    }

    fn compute(&mut self, expression: &Expression<'a>, dst: Reg) {
        let mark = self.mark();
        match expression {
            Expression::Identifier(it) => self.read_identifier(it, false, dst),
            Expression::ThisExpression(it) => self.copy_implicit(Implicit::This, it.span, dst),
            Expression::NewTarget(it) => self.copy_implicit(Implicit::NewTarget, it.span, dst),
            Expression::StaticMemberExpression(_)
            | Expression::ComputedMemberExpression(_)
            | Expression::PrivateFieldExpression(_) => {
                self.read_member(expression.to_member_expression(), dst)
            }
            Expression::CallExpression(it) => self.call(it, dst),
            Expression::NewExpression(it) => self.construct(it, dst),
            Expression::TaggedTemplateExpression(it) => self.tagged_template(it, dst),
            Expression::ChainExpression(it) => {
                self.chain(Constant::Undefined, dst, |this| this.chain_element(it, dst))
            }
            Expression::BinaryExpression(it) => self.binary(it, dst),
            Expression::UnaryExpression(it) => self.unary(it, dst),
            Expression::LogicalExpression(it) => self.logical(it, dst),
            Expression::PrivateInExpression(it) => self.private_in(it, dst),
            Expression::ConditionalExpression(it) => {
                self.conditional(it, |this, branch| this.evaluate(branch, dst))
            }
            Expression::AssignmentExpression(it) => self.assignment(it, Some(dst)),
            Expression::UpdateExpression(it) => self.update(it, Some(dst)),
            Expression::SequenceExpression(it) => {
                if let Some(last) = self.leading_effects(it) {
                    self.evaluate(last, dst);
                }
            }
            Expression::ArrayExpression(it) => self.array_literal(it, dst),
            Expression::ObjectExpression(it) => self.object_literal(it, dst),
            Expression::TemplateLiteral(it) => self.template_literal(it, dst),
            Expression::RegExpLiteral(it) => self.regular_expression(it, dst),
            Expression::FunctionExpression(_)
            | Expression::ArrowFunctionExpression(_)
            | Expression::ClassExpression(_) => {
                self.evaluate_named(expression, FunctionName::Anonymous, dst);
            }
            Expression::AwaitExpression(it) => {
                let value = self.value(&it.argument, dst);
                self.at(it.span);
                self.await_value(dst, value);
            }
            Expression::YieldExpression(it) => self.yield_expression(it, dst),
            Expression::ImportExpression(it) => self.import_call(it, dst),
            Expression::ImportMeta(_) => self.runtime(dst, RuntimeOp::ImportMeta, &[]),
            other => {
                self.at(other.span());
                self.fail("this syntax is not supported here");
            }
        }
        self.release(mark);
    }

    /// Evaluates all but the last expression, and gives that one.
    pub(super) fn leading_effects<'e>(
        &mut self,
        sequence: &'e SequenceExpression<'a>,
    ) -> Option<&'e Expression<'a>> {
        let (last, leading) = sequence.expressions.split_last()?;
        leading.iter().for_each(|it| self.effect(it));
        Some(last)
    }

    fn copy_implicit(&mut self, which: Implicit, span: Span, dst: Reg) {
        self.at(span);
        let value = self.read_implicit(which, Some(dst));
        self.copy(dst, Register(value));
    }

    pub(super) fn conditional(
        &mut self,
        it: &ConditionalExpression<'a>,
        mut each: impl FnMut(&mut Self, &Expression<'a>),
    ) {
        let (otherwise, end) = (self.label(), self.label());
        self.branch(&it.test, false, otherwise);
        each(self, &it.consequent);
        self.jump(end);
        self.bind(otherwise);
        each(self, &it.alternate);
        self.bind(end);
    }

    fn logical(&mut self, it: &LogicalExpression<'a>, dst: Reg) {
        let updates_itself = matches!(it.left.get_inner_expression(),
            Expression::Identifier(left) if self.register_of(ReferenceId::of(left)) == Some(dst));
        let (result, end) = (if updates_itself { dst } else { self.scratch(dst) }, self.label());
        self.short_circuit(&it.left, it.operator, result, end);
        self.evaluate(&it.right, result);
        self.bind(end);
        self.copy(dst, Register(result));
    }

    /// Evaluates the left side of `operator`. A chain of one operator leaves in a single jump.
    fn short_circuit(&mut self, left: &Expression<'a>, operator: LogicalOperator, result: Reg, end: Label) {
        match left.get_inner_expression() {
            Expression::LogicalExpression(inner) if inner.operator == operator => {
                self.short_circuit(&inner.left, operator, result, end);
                self.evaluate(&inner.right, result);
            }
            other => self.evaluate(other, result),
        }
        self.jump_if_decided(operator, result, end);
    }

    pub(super) fn jump_if_decided(&mut self, operator: LogicalOperator, value: Reg, target: Label) {
        self.emit(match operator {
            LogicalOperator::Coalesce => I::JumpNullish { value: In(value), when: false, target },
            _ => I::JumpTruthy { value: In(value), when: operator == LogicalOperator::Or, target },
        });
    }

    /// Runs `body` as an optional chain. `dst` receives `fallback` when the chain is cut short.
    pub(super) fn chain<T>(&mut self, fallback: Constant, dst: Reg, body: impl FnOnce(&mut Self) -> T) -> T {
        let (cut, end) = (self.label(), self.label());
        let outer = self.unit.chain_end.replace(cut);
        let result = body(self);
        self.unit.chain_end = outer;
        self.jump(end);
        self.bind(cut);
        self.set(dst, fallback);
        self.bind(end);
        result
    }

    pub(super) fn chain_element(&mut self, chain: &ChainExpression<'a>, dst: Reg) {
        match &chain.expression {
            ChainElement::CallExpression(it) => self.call(it, dst),
            ChainElement::TSNonNullExpression(it) => self.evaluate(&it.expression, dst),
            member => self.read_member(member.to_member_expression(), dst),
        }
    }

    pub(super) fn cut_chain_if_nullish(&mut self, is_optional: bool, value: Reg) {
        if let Some(target) = self.unit.chain_end.filter(|_| is_optional) {
            self.emit(I::JumpNullish { value: In(value), when: true, target });
        }
    }

    fn import_call(&mut self, it: &ImportExpression<'a>, dst: Reg) {
        let specifier = self.held(&it.source, dst);
        let options = match &it.options {
            Some(options) => self.value(options, None),
            None => self.undefined(),
        };
        let phase = self.int(phase_of(it.phase) as i32);
        self.at(it.span);
        self.runtime(dst, RuntimeOp::Import, &[specifier, options, phase]);
    }

    /// Whether evaluating it has no effect, and gives the same whatever other functions do.
    pub(super) fn is_inert(&self, expression: &Expression<'a>) -> bool {
        match expression.get_inner_expression() {
            Expression::Identifier(it) => {
                let reference = ReferenceId::of(it);
                self.register_of(reference).is_some() && !self.has_usage(reference, Usage::CHECKED)
            }
            Expression::BooleanLiteral(_)
            | Expression::NullLiteral(_)
            | Expression::NumericLiteral(_)
            | Expression::BigIntLiteral(_)
            | Expression::StringLiteral(_) => true,
            _ => false,
        }
    }

    /// Whether converting its value to a string or a key runs no code and cannot throw.
    pub(super) fn converts_quietly(&self, expression: &Expression<'a>) -> bool {
        let Expression::Identifier(identifier) = expression.get_inner_expression() else {
            return crate::syntax::is_plain_primitive(expression);
        };
        let reference = &self.analysis[ReferenceId::of(identifier)];
        !reference.usage.contains(Usage::DYNAMIC)
            && reference.binding.is_some_and(|it| self.analysis[it].plain_primitive)
    }
}

pub(super) fn phase_of(phase: Option<ImportPhase>) -> Phase {
    match phase {
        None => Phase::Evaluation,
        Some(ImportPhase::Defer) => Phase::Defer,
        Some(ImportPhase::Source) => Phase::Source,
    }
}

pub(super) fn is_anonymous_definition(expression: &Expression) -> bool {
    match expression.get_inner_expression() {
        Expression::FunctionExpression(it) => it.id.is_none(),
        Expression::ClassExpression(it) => it.id.is_none(),
        other => matches!(other, Expression::ArrowFunctionExpression(_)),
    }
}

/// The variable that holds the value of an assignment or a prefix update afterwards.
fn assigned_identifier(expression: &Expression) -> Option<ReferenceId> {
    let target = match expression {
        Expression::AssignmentExpression(it) => it.left.as_simple_assignment_target()?,
        Expression::UpdateExpression(it) if it.prefix => &it.argument,
        _ => return None,
    };
    let SimpleAssignmentTarget::AssignmentTargetIdentifier(identifier) = target else { return None };
    Some(ReferenceId::of(identifier))
}
