//! Assignments, increments and decrements. A result register is given only when the value is used.

use super::emit::Role;
use super::*;

impl<'a> Generator<'_, 'a> {
    pub(super) fn assignment(&mut self, it: &AssignmentExpression<'a>, dst: Option<Reg>) {
        let Some(target) = it.left.as_simple_assignment_target() else {
            let value = self.operand_register(&it.right, dst, true);
            self.destructure(Target::Assignment(&it.left), value);
            return self.deliver(dst, Register(value));
        };
        let mut place = self.target_place(target, !self.is_inert(&it.right));
        let name = self.name_from_target(&it.left, it.span);
        if it.operator.is_assign() {
            let value = self.assign(place, &it.right, name, dst, it.left.span());
            return self.deliver(dst, value);
        }

        self.settle_key(&mut place);
        let own = self.own_register(place);
        if let Some(operator) = it.operator.to_logical_operator() {
            let (result, end) = (own.unwrap_or_else(|| self.scratch(dst)), self.label());
            self.load(place, result);
            self.jump_if_decided(operator, result, end);
            self.evaluate_named(&it.right, name, result);
            self.at_operator(it.left.span());
            self.store(place, Register(result));
            self.bind(end);
            self.deliver(dst, Register(result));
        } else if let Some(operator) = it.operator.to_binary_operator() {
            let is_clobbered =
                matches!(place, Place::Variable(reference) if self.has_usage(reference, Usage::CLOBBERED));
            let old = own
                .filter(|_| !is_clobbered || self.is_inert(&it.right))
                .unwrap_or_else(|| self.scratch(dst));
            self.load(place, old);
            let (right, result) = (self.value(&it.right, None), own.unwrap_or(old));
            self.at_operator(it.left.span());
            self.arithmetic(operator, result, Register(old), right);
            self.store(place, Register(result));
            self.deliver(dst, Register(result));
        }
    }

    /// Evaluates `value` and stores it. `left` is the span of the target.
    pub(super) fn assign(
        &mut self,
        place: Place,
        value: &Expression<'a>,
        name: FunctionName,
        hint: Option<Reg>,
        left: Span,
    ) -> Src {
        if let Some(register) = self.own_register(place) {
            self.with_unobserved(place, register, |this| this.evaluate_named(value, name, register));
            return Register(register);
        }
        let existed = self.probe_global(place, value);
        let value = self.named_operand(value, name, hint, false);
        self.at_operator(left);
        if let Some((existed, name)) = existed {
            let (target, message) = (self.label(), format!("{} is not defined", self.strings.text(name)));
            self.emit(I::JumpTruthy { value: In(existed), when: true, target });
            self.throw_error(RuntimeOp::ThrowReferenceError, &message);
            self.bind(target);
        }
        self.store(place, value);
        value
    }

    /// Strict code cannot assign to a name that did not resolve before the value was evaluated.
    fn probe_global(&mut self, place: Place, value: &Expression<'a>) -> Option<(Reg, Atom)> {
        let Place::Variable(reference) = place else { return None };
        let reference = &self.analysis[reference];
        let store_decides = self.is_inert(value) && self.unit.flags.contains(FunctionFlags::STRICT_CODE);
        if reference.binding.is_some() || !self.is_strict() || store_decides {
            return None;
        }
        let (existed, name) = (self.temporary(), self.atom_string(reference.name));
        self.runtime(existed, RuntimeOp::HasGlobal, &[name]);
        Some((existed, reference.name))
    }

    /// Lets `fill` treat the register as a temporary, if the place is a declaration that nothing reads early.
    pub(super) fn with_unobserved(&mut self, place: Place, register: Reg, fill: impl FnOnce(&mut Self)) {
        if !self.is_unobserved(place) {
            return fill(self);
        }
        let name = self.unit.register_names[register as usize];
        let outer = self.unit.borrowed_variable.replace(register);
        self.unit.registers[register as usize] = Role::Temporary;
        fill(self);
        self.unit.registers[register as usize] = Role::Variable;
        (self.unit.register_names[register as usize], self.unit.borrowed_variable) = (name, outer);
    }

    pub(super) fn is_unobserved(&self, place: Place) -> bool {
        matches!(place, Place::Variable(reference) if self.has_usage(reference, Usage::INITIALIZES)
            && self.local_binding(reference).is_some_and(|it| !self.analysis[it].checked))
    }

    /// The register that is the whole of the place.
    pub(super) fn own_register(&self, place: Place) -> Option<Reg> {
        let Place::Variable(reference) = place else { return None };
        self.assignable_register(reference)
    }

    /// The name that an anonymous function gets from a target. One in parentheses gives none.
    pub(super) fn name_from_target(&self, target: &AssignmentTarget<'a>, whole: Span) -> FunctionName {
        match target {
            AssignmentTarget::AssignmentTargetIdentifier(it) if it.span.start == whole.start => {
                FunctionName::Variable(self.analysis[ReferenceId::of(it)].name)
            }
            _ => FunctionName::Anonymous,
        }
    }

    pub(super) fn update(&mut self, it: &UpdateExpression<'a>, dst: Option<Reg>) {
        let mut place = self.target_place(&it.argument, false);
        self.settle_key(&mut place);
        let own = self.own_register(place);
        let new = own.unwrap_or_else(|| self.temporary());
        self.load(place, new);
        self.at(it.span);
        let mut result = new;
        if let Some(dst) = dst.filter(|_| !it.prefix) {
            result = if own.is_some_and(|own| own != dst) { dst } else { self.scratch(dst) };
            self.emit(I::ToNumeric { dst: Out(result), value: In(new) });
        }
        self.emit(match it.operator {
            UpdateOperator::Increment => I::Increment { dst: Out(new), value: In(result) },
            UpdateOperator::Decrement => I::Decrement { dst: Out(new), value: In(result) },
        });
        self.store(place, Register(new));
        self.deliver(dst, Register(result));
    }

    fn deliver(&mut self, dst: Option<Reg>, value: Src) {
        if let Some(dst) = dst {
            self.copy(dst, value);
        }
    }
}
