//! Array, object, template and regular expression literals.

use gbc_bytecode::MAX_LIST_LENGTH;

use super::expression::is_anonymous_definition;
use super::place::StaticKey;
use super::*;
use crate::syntax::is_method;

/// How many temporaries one list operand may tie up.
const MAX_PENDING_REGISTERS: usize = 16;
const MAX_INITIAL_FIELDS: usize = 64;

pub(super) enum Element<'e, 'a> {
    Value(&'e Expression<'a>),
    Spread(&'e Expression<'a>),
    Hole,
}

/// The key of a property that is being defined.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Static(StaticKey),
    Computed(Src),
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn array_literal(&mut self, it: &ArrayExpression<'a>, dst: Reg) {
        let elements = it.elements.iter().map(|element| match element {
            ArrayExpressionElement::SpreadElement(it) => Element::Spread(&it.argument),
            ArrayExpressionElement::Elision(_) => Element::Hole,
            other => Element::Value(other.to_expression()),
        });
        self.array(elements, dst);
    }

    pub(super) fn array<'e>(&mut self, elements: impl Iterator<Item = Element<'e, 'a>>, dst: Reg)
    where
        'a: 'e,
    {
        let (start, mut elements) = (self.mark(), elements.peekable());
        let items = self.array_chunk(&mut elements);
        self.release(start);
        let array = if elements.peek().is_none() { dst } else { self.scratch(dst) };
        self.emit(I::NewArray { dst: Out(array), items });
        let mark = self.mark();
        while let Some(element) = elements.peek() {
            match *element {
                Element::Value(_) => {
                    let mut args = self.array_chunk(&mut elements);
                    args.insert(0, Register(array));
                    self.perform(RuntimeOp::ArrayAppend, &args);
                }
                Element::Spread(iterable) => {
                    let value = self.value(iterable, None);
                    self.at(iterable.span());
                    self.perform(RuntimeOp::ArraySpread, &[Register(array), value]);
                    elements.next();
                }
                Element::Hole => {
                    self.perform(RuntimeOp::ArrayAppendHole, &[Register(array)]);
                    elements.next();
                }
            }
            self.release(mark);
        }
        self.copy(dst, Register(array));
    }

    /// Evaluates as many of the leading plain elements as one instruction should take.
    fn array_chunk<'e>(
        &mut self,
        elements: &mut std::iter::Peekable<impl Iterator<Item = Element<'e, 'a>>>,
    ) -> Sources
    where
        'a: 'e,
    {
        let (mark, mut items) = (self.mark(), Sources::new());
        while self.mark() - mark < MAX_PENDING_REGISTERS
            && items.len() < MAX_LIST_LENGTH - 1
            && let Some(Element::Value(value)) = elements.next_if(|it| matches!(it, Element::Value(_)))
        {
            items.push(self.held(value, None));
        }
        items
    }

    pub(super) fn object_literal(&mut self, it: &ObjectExpression<'a>, dst: Reg) {
        let has_methods = it.properties.iter().filter_map(ObjectPropertyKind::as_property).any(is_method);
        let home_scope =
            if has_methods { self.analysis.implicit_scopes.get(&Node::of(it)).copied() } else { None };
        let reserved = home_scope.map(|_| self.scratch(dst));
        let open = home_scope.map(|scope| self.enter_scope(scope));

        let (start, mut fields) = (self.mark(), Vec::<(Name, Src)>::new());
        for property in
            it.properties.iter().take(MAX_INITIAL_FIELDS).map_while(ObjectPropertyKind::as_property)
        {
            let Some(key @ StaticKey::Name(name)) = self.static_key(&property.key) else { break };
            if property.kind != PropertyKind::Init
                || sets_prototype(property)
                || fields.iter().any(|field| field.0 == name)
            {
                break;
            }
            fields.push((name, self.property_value(property, Key::Static(key))));
        }
        let rest = &it.properties[fields.len()..];
        self.release(start);
        let object = reserved.unwrap_or_else(|| if rest.is_empty() { dst } else { self.scratch(dst) });
        self.emit(I::NewObject { dst: Out(object), spare: Count(rest.len() as u32), fields: fields.into() });
        if let Some(home) = home_scope.and_then(|scope| self.analysis.find(scope, Atom::OBJECT)) {
            self.write_binding(home, Register(object));
        }

        let mark = self.mark();
        for property in rest {
            match property {
                ObjectPropertyKind::ObjectProperty(it) => self.object_property(it, object),
                ObjectPropertyKind::SpreadProperty(it) => {
                    let source = self.value(&it.argument, None);
                    self.at(it.span);
                    self.perform(RuntimeOp::CopyDataProperties, &[Register(object), source]);
                }
            }
            self.release(mark);
        }
        if let Some(open) = open {
            self.leave_scope(open);
        }
        self.copy(dst, Register(object));
    }

    fn object_property(&mut self, property: &ObjectProperty<'a>, object: Reg) {
        if sets_prototype(property) {
            let prototype = self.value(&property.value, None);
            return self.perform(RuntimeOp::SetLiteralPrototype, &[Register(object), prototype]);
        }
        let key = self.key(&property.key);
        let value = self.property_value(property, key);
        match property.kind {
            PropertyKind::Init => self.define_field(object, key, value),
            kind => self.define_accessor(object, key, value, kind == PropertyKind::Get, true),
        }
    }

    fn property_value(&mut self, property: &ObjectProperty<'a>, key: Key) -> Src {
        match &property.value {
            Expression::FunctionExpression(function) if is_method(property) => {
                let prefix = match property.kind {
                    PropertyKind::Init => "",
                    PropertyKind::Get => "get ",
                    PropertyKind::Set => "set ",
                };
                let name = self.key_name(key, prefix);
                Register(self.method(function, name, property.span))
            }
            other => self.field_value(other, key),
        }
    }

    pub(super) fn field_value(&mut self, value: &Expression<'a>, key: Key) -> Src {
        let name =
            if is_anonymous_definition(value) { self.key_name(key, "") } else { FunctionName::Anonymous };
        self.named_operand(value, name, None, true)
    }

    pub(super) fn key(&mut self, key: &PropertyKey<'a>) -> Key {
        self.static_key(key).map_or_else(|| Key::Computed(self.computed_key(key)), Key::Static)
    }

    pub(super) fn key_operand(&mut self, key: Key) -> Src {
        match key {
            Key::Static(key) => self.key_constant(key),
            Key::Computed(key) => key,
        }
    }

    pub(super) fn key_name(&mut self, key: Key, prefix: &'static str) -> FunctionName {
        match key {
            Key::Static(StaticKey::Name(name)) => {
                FunctionName::Text(self.strings.prefixed(prefix, StringIndex(name.0)))
            }
            Key::Static(StaticKey::Index(index)) => {
                FunctionName::Text(self.strings.copied_index(&format!("{prefix}{index}")))
            }
            Key::Computed(key) => FunctionName::Computed { key, prefix },
        }
    }

    pub(super) fn define_field(&mut self, object: Reg, key: Key, value: Src) {
        if let Key::Static(StaticKey::Name(name)) = key {
            return self.emit(I::DefineProp { object: In(object), name, value });
        }
        let key = self.key_operand(key);
        self.perform(RuntimeOp::DefineField, &[Register(object), key, value]);
    }

    pub(super) fn define_accessor(
        &mut self,
        object: Reg,
        key: Key,
        function: Src,
        is_getter: bool,
        enumerable: bool,
    ) {
        let op = if is_getter { RuntimeOp::DefineGetter } else { RuntimeOp::DefineSetter };
        let (key, enumerable) = (self.key_operand(key), self.boolean(enumerable));
        self.perform(op, &[Register(object), key, function, enumerable]);
    }

    pub(super) fn template_literal(&mut self, it: &TemplateLiteral<'a>, dst: Reg) {
        let last_to_run = it.expressions.iter().rposition(|it| !self.is_inert(it)).unwrap_or(0);
        let (mark, mut parts) = (self.mark(), Sources::new());
        for (index, element) in it.quasis.iter().enumerate() {
            if let Some(text) = self.cooked(element).filter(|_| !element.value.raw.is_empty()) {
                parts.push(self.constant(Constant::String(text)));
            }
            let Some(expression) = it.expressions.get(index) else { break };
            if self.mark() - mark >= MAX_PENDING_REGISTERS || parts.len() >= MAX_LIST_LENGTH - 2 {
                self.release(mark);
                let prefix = self.temporary();
                self.emit(I::Concat { dst: Out(prefix), parts });
                parts = Sources::from_slice(&[Register(prefix)]);
            }
            if index < last_to_run && !self.converts_quietly(expression) {
                let text = self.temporary();
                let value = In(self.value_register(expression, text));
                self.at(expression.span());
                self.emit(I::ToString { dst: Out(text), value });
                parts.push(Register(text));
            } else {
                parts.push(self.operand(expression, None, index < last_to_run));
                self.at(expression.span());
            }
        }
        self.emit(match *parts {
            [Register(value)] => I::ToString { dst: Out(dst), value: In(value) },
            _ => I::Concat { dst: Out(dst), parts },
        });
    }

    pub(super) fn regular_expression(&mut self, it: &RegExpLiteral<'a>, dst: Reg) {
        let pattern = self.strings.literal(it.regex.pattern.text.as_str(), false);
        let flags = self.strings.copied_index(it.regex.flags.to_inline_string().as_str());
        self.at(it.span);
        self.emit(I::NewRegExp { dst: Out(dst), pattern, flags });
    }
}

fn sets_prototype(property: &ObjectProperty) -> bool {
    let is_named_proto = match &property.key {
        PropertyKey::StaticIdentifier(it) => it.name == "__proto__",
        PropertyKey::StringLiteral(it) => it.value == "__proto__",
        _ => false,
    };
    is_named_proto && !property.computed && !property.shorthand && !is_method(property)
}
