//! Calls, `new`, `super()` and tagged templates.

use super::literal::Element;
use super::*;
use crate::scopes::Context;

/// A call with more arguments passes them in an array.
const MAX_DIRECT_ARGUMENTS: usize = 4096;

enum Arguments {
    Direct(Sources),
    Array(In),
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn call(&mut self, it: &CallExpression<'a>, dst: Reg) {
        if it.callee.is_super() {
            return self.super_call(it, dst);
        }
        let waits = !it.arguments.iter().all(|it| it.as_expression().is_some_and(|it| self.is_inert(it)));
        let (callee, this) = self.callee(&it.callee, dst, waits);
        self.cut_chain_if_nullish(it.optional, callee);
        let (is_eval, spare) = (
            crate::syntax::is_direct_eval(it),
            Some(dst).filter(|&dst| dst != callee && Register(dst) != this),
        );
        let arguments = self.arguments(&it.arguments, is_eval, spare);
        self.at_callee(&it.callee);
        let (dst, callee) = (Out(dst), In(callee));
        self.emit(match arguments {
            Arguments::Direct(args) => I::Call { dst, callee, this, args },
            Arguments::Array(args) if is_eval => {
                I::CallEval { dst, callee, this, args, context: self.eval_context() }
            }
            Arguments::Array(args) => I::CallSpread { dst, callee, this, args },
        });
    }

    fn eval_context(&self) -> Count {
        let mut context = self.analysis[self.analysis[self.unit.function].receiver].context;
        context.set(Context::STRICT, self.is_strict());
        Count(context.bits())
    }

    /// A call is at the name of its function, or else at its opening bracket.
    fn at_callee(&mut self, callee: &Expression<'a>) {
        match callee {
            Expression::Identifier(it) => self.at(it.span),
            Expression::StaticMemberExpression(it) => self.at(it.property.span),
            Expression::PrivateFieldExpression(it) => self.at(it.field.span),
            other => self.at_operator(other.span()),
        }
    }

    /// The function and its `this`.
    fn callee(&mut self, callee: &Expression<'a>, hint: Reg, waits: bool) -> (Reg, Src) {
        match callee.get_inner_expression() {
            Expression::Identifier(it) if self.has_usage(ReferenceId::of(it), Usage::DYNAMIC) => {
                self.at(it.span);
                let this = self.scratch(hint);
                let function = self.find_holder(ReferenceId::of(it), Some(this));
                self.read_held(ReferenceId::of(it), function, false, function);
                (function, Register(this))
            }
            Expression::ChainExpression(it) if it.expression.is_member_expression() => {
                let (function, this) = (self.temporary(), self.temporary());
                self.chain(Constant::Undefined, function, |generator| {
                    let place =
                        generator.member_place(it.expression.to_member_expression(), Some(this), waits);
                    let receiver = generator.receiver_of(place);
                    generator.load(place, function);
                    generator.copy(this, receiver);
                });
                (function, Register(this))
            }
            member if member.is_member_expression() => {
                let place = self.member_place(member.to_member_expression(), Some(hint), waits);
                let this = self.receiver_of(place);
                let function = self.scratch(Some(hint).filter(|&hint| Register(hint) != this));
                self.load(place, function);
                (function, this)
            }
            other => (self.operand_register(other, Some(hint), waits), self.undefined()),
        }
    }

    fn receiver_of(&mut self, place: Place) -> Src {
        match place {
            Place::Property { object, .. }
            | Place::Element { object, .. }
            | Place::Private { object, .. }
            | Place::Super { this: object, .. } => Register(object),
            _ => self.undefined(),
        }
    }

    fn arguments(
        &mut self,
        arguments: &[Argument<'a>],
        needs_array: bool,
        mut spare: Option<Reg>,
    ) -> Arguments {
        if needs_array || arguments.len() > MAX_DIRECT_ARGUMENTS || arguments.iter().any(Argument::is_spread)
        {
            let array = self.scratch(spare);
            let elements = arguments.iter().map(|argument| match argument {
                Argument::SpreadElement(it) => Element::Spread(&it.argument),
                other => Element::Value(other.to_expression()),
            });
            self.array(elements, array);
            return Arguments::Array(In(array));
        }
        let last_to_run = arguments.iter().rposition(|it| !self.is_inert(it.to_expression())).unwrap_or(0);
        let values = arguments.iter().enumerate().map(|(index, argument)| {
            let value = self.operand(argument.to_expression(), spare, index < last_to_run);
            spare = spare.filter(|&spare| Register(spare) != value);
            value
        });
        Arguments::Direct(values.collect())
    }

    pub(super) fn construct(&mut self, it: &NewExpression<'a>, dst: Reg) {
        let callee = self.operand_register(&it.callee, Some(dst), !it.arguments.is_empty());
        let arguments = self.arguments(&it.arguments, false, Some(dst).filter(|&dst| dst != callee));
        self.at(it.span);
        self.emit_construct(dst, callee, callee, arguments);
    }

    fn emit_construct(&mut self, dst: Reg, callee: Reg, new_target: Reg, arguments: Arguments) {
        let (dst, callee, new_target) = (Out(dst), In(callee), In(new_target));
        self.emit(match arguments {
            Arguments::Direct(args) => I::Construct { dst, callee, new_target, args },
            Arguments::Array(args) => I::ConstructSpread { dst, callee, new_target, args },
        });
    }

    fn super_call(&mut self, it: &CallExpression<'a>, dst: Reg) {
        let result = self.scratch(dst);
        let active = self.read_implicit(Implicit::Callee, Some(result));
        self.runtime(result, RuntimeOp::GetPrototype, &[Register(active)]);
        let arguments = self.arguments(&it.arguments, false, None);
        let new_target = self.read_implicit(Implicit::NewTarget, None);
        self.at(it.span);
        self.emit_construct(result, result, new_target, arguments);
        if let Some(this) = self.implicit_binding(Implicit::This) {
            // An arrow function, which has no count of its own, can be called again.
            if self.analysis[self.unit.function].super_calls != 1 || self.unit.loop_depth > 0 {
                let current = self.read_binding(this, false, None);
                self.perform(RuntimeOp::RequireUnboundThis, &[Register(current)]);
            }
            self.write_binding(this, Register(result));
        }
        self.initialize_instance(result);
        self.copy(dst, Register(result));
    }

    /// Adds the fields and the brand of the current constructor's class.
    pub(super) fn initialize_instance(&mut self, instance: Reg) {
        let Some(binding) = self.implicit_binding(Implicit::Initializer) else { return };
        let (initializer, end) = (self.temporary(), self.label());
        self.read_binding(binding, false, Some(initializer));
        // Eval code sees a copy, which is there even if the class has no fields.
        if self.analysis[binding].name == Atom::INITIALIZER {
            self.emit(I::JumpUndefined { value: In(initializer), when: true, target: end });
        }
        self.call_method(initializer, initializer, instance, &[]);
        self.bind(end);
        self.release(initializer as usize);
    }

    pub(super) fn tagged_template(&mut self, it: &TaggedTemplateExpression<'a>, dst: Reg) {
        let (callee, this) = self.callee(&it.tag, dst, true);
        let mut strings = Sources::new();
        for element in &it.quasi.quasis {
            let cooked = self.cooked(element).map_or(Constant::Undefined, Constant::String);
            let raw = Constant::String(self.strings.literal(element.value.raw.as_str(), false));
            strings.extend([self.constant(cooked), self.constant(raw)]);
        }
        self.check_length(strings.len());
        let template = self.temporary();
        self.emit(I::GetTemplate { dst: Out(template), strings });
        let substitutions = it.quasi.expressions.iter().map(|it| self.held(it, None));
        let args = [Register(template)].into_iter().chain(substitutions).collect();
        self.at_callee(&it.tag);
        self.emit(I::Call { dst: Out(dst), callee: In(callee), this, args });
    }
}
