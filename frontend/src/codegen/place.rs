//! Places: references whose base and key have been evaluated, ready to be read or written.

use super::operator::number;
use super::*;

#[derive(Clone, Copy)]
pub(super) enum Place {
    Variable(ReferenceId),
    /// A name that `holder`, a `with` object or a variable object, has unless it is undefined.
    Held {
        reference: ReferenceId,
        holder: Reg,
    },
    Property {
        object: Reg,
        name: Name,
        span: Span,
    },
    Element {
        object: Reg,
        key: Src,
        key_is_settled: bool,
        span: Span,
    },
    Private {
        object: Reg,
        binding: BindingId,
        span: Span,
    },
    Super {
        base: Reg,
        key: Src,
        this: Reg,
        span: Span,
    },
    /// A call. Evaluating it has already thrown.
    Invalid,
}

/// A property key that is known while compiling.
#[derive(Clone, Copy)]
pub(super) enum StaticKey {
    Name(Name),
    Index(u32),
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn variable_place(&mut self, reference: ReferenceId) -> Place {
        if self.has_usage(reference, Usage::DYNAMIC) {
            Place::Held { reference, holder: self.find_holder(reference, None) }
        } else {
            Place::Variable(reference)
        }
    }

    /// With `waits`, other code runs before the place is used.
    pub(super) fn target_place(&mut self, target: &SimpleAssignmentTarget<'a>, waits: bool) -> Place {
        if let Some(call) = self.tree.call_targets.call(target) {
            self.effect(call);
            self.throw_error(RuntimeOp::ThrowReferenceError, "Invalid left-hand side in assignment");
            return Place::Invalid;
        }
        let inner = target.get_expression().map(Expression::get_inner_expression);
        if let (SimpleAssignmentTarget::AssignmentTargetIdentifier(it), _)
        | (_, Some(Expression::Identifier(it))) = (target, inner)
        {
            self.at(it.span);
            return self.variable_place(ReferenceId::of(it));
        }
        let member = target.as_member_expression().or(inner.and_then(Expression::as_member_expression));
        member.map_or(Place::Invalid, |member| self.member_place(member, None, waits))
    }

    pub(super) fn member_place(
        &mut self,
        member: &MemberExpression<'a>,
        hint: Option<Reg>,
        waits: bool,
    ) -> Place {
        if member.object().is_super() {
            return self.super_place(member, waits);
        }
        let key_runs = matches!(member, MemberExpression::ComputedMemberExpression(it) if !self.is_inert(&it.expression));
        let object = self.operand_register(member.object(), hint, waits || key_runs);
        self.cut_chain_if_nullish(member.optional(), object);
        match member {
            MemberExpression::StaticMemberExpression(it) => {
                Place::Property { object, name: self.name(it.property.name.as_str()), span: it.property.span }
            }
            MemberExpression::PrivateFieldExpression(it) => {
                Place::Private { object, binding: self.private_binding(&it.field), span: it.field.span }
            }
            MemberExpression::ComputedMemberExpression(it) => {
                let span = Span::empty(it.object.span().end);
                if let Expression::StringLiteral(text) = it.expression.get_inner_expression() {
                    let key = self.string_key(text);
                    return self.static_place(object, key, span);
                }
                let key = self.operand(&it.expression, hint.filter(|&hint| hint != object), waits);
                Place::Element { object, key, key_is_settled: self.converts_quietly(&it.expression), span }
            }
        }
    }

    pub(super) fn static_place(&mut self, object: Reg, key: StaticKey, span: Span) -> Place {
        match key {
            StaticKey::Name(name) => Place::Property { object, name, span },
            index => Place::Element { object, key: self.key_constant(index), key_is_settled: true, span },
        }
    }

    fn super_place(&mut self, member: &MemberExpression<'a>, waits: bool) -> Place {
        let span = member.span();
        self.at(span);
        let this = self.read_implicit(Implicit::This, None);
        let key = match member {
            MemberExpression::ComputedMemberExpression(it) => self.operand(&it.expression, None, waits),
            _ => self.string(member.static_property_name().unwrap_or_default()),
        };
        let base = self.temporary();
        let home = self.read_implicit(Implicit::Home, Some(base));
        self.runtime(base, RuntimeOp::GetPrototype, &[Register(home)]);
        Place::Super { base, key, this, span }
    }

    pub(super) fn read_member(&mut self, member: &MemberExpression<'a>, dst: Reg) {
        let place = self.member_place(member, Some(dst), false);
        self.load(place, dst);
    }

    /// Converts the key of a place that is both read and written, so that this happens once.
    pub(super) fn settle_key(&mut self, place: &mut Place) {
        if let Place::Element { object, key, key_is_settled: false, span }
        | Place::Super { base: object, key, span, .. } = place
            && let Register(register) = *key
        {
            let settled = self.scratch(register);
            self.at(*span);
            self.runtime(settled, RuntimeOp::ToElementKey, &[Register(*object), *key]);
            *key = Register(settled);
        }
    }

    pub(super) fn load(&mut self, place: Place, dst: Reg) {
        match place {
            Place::Variable(reference) => {
                let value = self.read_static(reference, false, Some(dst));
                self.copy(dst, Register(value));
            }
            Place::Held { reference, holder } => self.read_held(reference, holder, false, dst),
            Place::Property { object, name, span } => {
                self.at(span);
                self.emit(I::GetProp { dst: Out(dst), object: In(object), name });
            }
            Place::Element { object, key, span, .. } => {
                self.at(span);
                self.emit(I::GetElem { dst: Out(dst), object: In(object), key });
            }
            Place::Private { object, binding, span } => {
                self.at(span);
                self.load_private(object, binding, dst);
            }
            Place::Super { base, key, this, span } => {
                self.at(span);
                self.runtime(dst, RuntimeOp::GetWithReceiver, &[Register(base), key, Register(this)]);
            }
            Place::Invalid => {}
        }
    }

    pub(super) fn store(&mut self, place: Place, value: Src) {
        // The heritage and computed keys of a class are strict even inside a sloppy function.
        let is_strict_island = self.is_strict() && !self.unit.flags.contains(FunctionFlags::STRICT_CODE);
        match place {
            Place::Variable(reference) => self.write_static(reference, value),
            Place::Held { reference, holder } => self.split_on_holder(
                reference,
                holder,
                |this, name, strict| {
                    this.perform(RuntimeOp::SetBinding, &[Register(holder), name, value, strict])
                },
                |this| this.write_static(reference, value),
            ),
            Place::Property { object, name, .. } if is_strict_island => {
                let key = self.key_constant(StaticKey::Name(name));
                self.store_with_receiver(None, key, value, object);
            }
            Place::Element { object, key, .. } if is_strict_island => {
                self.store_with_receiver(None, key, value, object)
            }
            Place::Property { object, name, .. } => self.emit(I::SetProp { object: In(object), name, value }),
            Place::Element { object, key, .. } => self.emit(I::SetElem { object: In(object), key, value }),
            Place::Private { object, binding, .. } => self.store_private(object, binding, value),
            Place::Super { base, key, this, .. } => self.store_with_receiver(Some(base), key, value, this),
            Place::Invalid => {}
        }
    }

    fn store_with_receiver(&mut self, base: Option<Reg>, key: Src, value: Src, receiver: Reg) {
        let base = base.unwrap_or_else(|| {
            let base = self.temporary();
            self.runtime(base, RuntimeOp::ToObject, &[Register(receiver)]);
            base
        });
        let strict = self.strictness();
        self.perform(RuntimeOp::SetWithReceiver, &[Register(base), key, value, Register(receiver), strict]);
    }

    pub(super) fn private_binding(&mut self, identifier: &PrivateIdentifier) -> BindingId {
        let name = self.strings.private_atom(&identifier.name);
        self.analysis.lookup(self.unit.scope, name).expect("analysis has checked private names")
    }

    pub(super) fn private_setter(&mut self, binding: BindingId) -> Option<BindingId> {
        let binding = &self.analysis[binding];
        self.analysis.find(binding.scope, self.strings.setter_atom(binding.name))
    }

    /// The key that an object must have for the private name to apply to it.
    fn key_or_brand(&self, binding: BindingId) -> bytecode::PrivateKey {
        let info = &self.analysis[binding];
        let brand = self.analysis.find(info.scope, Atom::brand(info.is_static));
        self.private_key(brand.filter(|_| info.kind != Kind::PrivateField).unwrap_or(binding))
    }

    fn load_private(&mut self, object: Reg, binding: BindingId, dst: Reg) {
        let (key, info) = (self.key_or_brand(binding), &self.analysis[binding]);
        let found = if info.kind == Kind::PrivateField { dst } else { self.temporary() };
        self.emit(I::GetPrivate { dst: Out(found), object: In(object), key });
        match info.kind {
            Kind::PrivateField => return,
            Kind::PrivateMethod => _ = self.read_binding(binding, false, Some(dst)),
            Kind::PrivateGetter => {
                self.read_binding(binding, false, Some(found));
                self.call_method(dst, found, object, &[]);
            }
            _ => self.throw_about_private(binding, "was defined without a getter"),
        }
        self.release(found as usize);
    }

    fn store_private(&mut self, object: Reg, binding: BindingId, value: Src) {
        let (key, kind) = (self.key_or_brand(binding), self.analysis[binding].kind);
        if kind == Kind::PrivateField {
            return self.emit(I::SetPrivate { object: In(object), key, value });
        }
        let scratch = self.temporary();
        self.emit(I::GetPrivate { dst: Out(scratch), object: In(object), key });
        match self.private_setter(binding) {
            Some(setter) => {
                self.read_binding(setter, false, Some(scratch));
                self.call_method(scratch, scratch, object, &[value]);
            }
            None if kind == Kind::PrivateMethod => {
                self.throw_about_private(binding, "is a method and is not writable")
            }
            None => self.throw_about_private(binding, "was defined without a setter"),
        }
    }

    fn throw_about_private(&mut self, binding: BindingId, problem: &str) {
        let name = self.strings.text(self.analysis[binding].name);
        self.throw_error(RuntimeOp::ThrowTypeError, &format!("'{name}' {problem}"));
    }

    pub(super) fn private_in(&mut self, it: &PrivateInExpression<'a>, dst: Reg) {
        let (object, binding) = (self.value_register(&it.right, dst), self.private_binding(&it.left));
        self.at(it.span);
        self.emit(I::HasPrivate { dst: Out(dst), object: In(object), key: self.key_or_brand(binding) });
    }

    fn string_key(&mut self, literal: &StringLiteral<'a>) -> StaticKey {
        let text = self.string_literal(literal);
        self.text_key(text)
    }

    fn text_key(&self, text: StringIndex) -> StaticKey {
        self.strings.array_index(text).map_or(StaticKey::Name(Name(text.0)), StaticKey::Index)
    }

    pub(super) fn static_key(&mut self, key: &PropertyKey<'a>) -> Option<StaticKey> {
        use oxc_syntax::number::ToJsString;
        let text = match key {
            PropertyKey::StaticIdentifier(it) => return Some(StaticKey::Name(self.name(it.name.as_str()))),
            PropertyKey::StringLiteral(it) => self.string_literal(it),
            PropertyKey::BigIntLiteral(it) => self.strings.index(it.value.as_str()),
            PropertyKey::NumericLiteral(it) => match number(it.value) {
                Constant::Int(index) => return Some(StaticKey::Index(index.unsigned_abs())),
                _ => self.strings.copied_index(&it.value.to_js_string()),
            },
            _ => return None,
        };
        Some(self.text_key(text))
    }

    pub(super) fn key_constant(&mut self, key: StaticKey) -> Src {
        self.constant(match key {
            StaticKey::Name(name) => Constant::String(StringIndex(name.0)),
            StaticKey::Index(index) => number(index.into()),
        })
    }

    /// Evaluates a key that is not static, and converts it.
    pub(super) fn computed_key(&mut self, key: &PropertyKey<'a>) -> Src {
        let (expression, converted) = (key.to_expression(), self.temporary());
        let value = self.value(expression, converted);
        self.at(expression.span());
        self.runtime(converted, RuntimeOp::ToPropertyKey, &[value]);
        Register(converted)
    }
}
