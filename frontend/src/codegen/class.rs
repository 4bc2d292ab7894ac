//! Classes.

use super::function::Outline;
use super::literal::Key;
use super::place::StaticKey;
use super::*;

impl<'a> Generator<'_, 'a> {
    /// <https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation>
    pub(super) fn class(&mut self, it: &Class<'a>, name: FunctionName, dst: Reg) {
        if !self.unit.reachable {
            return;
        }
        let analysis = self.analysis;
        let (scope, info) = (ScopeId::of(&it.scope_id), analysis.classes[&Node::of(it)]);
        let class = self.scratch(dst);
        let outer = self.enter_scope(scope);
        let parent = match &it.heritage {
            Some(heritage) => self.value(&heritage.expression, class),
            None => self.undefined(),
        };
        let inner = self.enter_scope(info.body);
        let text = self.static_name(it.id.as_ref(), name);
        let function = self.constructor(it, info.constructor, text);
        self.at(it.heritage.as_ref().map_or(it.span, |it| it.expression.span()));
        self.emit(I::NewClass { dst: Out(class), function, parent });
        self.set_computed_name(class, name);
        let prototype = self.temporary();
        self.get_property(prototype, class, "prototype");
        self.write_if_used(info.body, Atom::CLASS, class);
        self.write_if_used(info.body, Atom::OBJECT, prototype);

        let mark = self.mark();
        for element in &it.body.body {
            match element {
                ClassElement::MethodDefinition(it) => {
                    self.class_method(it, if it.r#static { class } else { prototype })
                }
                ClassElement::PropertyDefinition(field) if field.computed => {
                    let key = self.computed_key(&field.key);
                    self.write_binding(analysis.field_keys[&Node::of(&**field)], key);
                }
                _ => {}
            }
            self.release(mark);
        }

        if let Some(id) = info.instance_initializer {
            let initializer = self.initializer(it, id, false);
            self.write_if_used(info.body, Atom::FIELDS, initializer);
        }
        if let Some(own_name) = it.id.as_ref().map(|it| self.strings.atom(it.name.as_str())) {
            self.write_if_used(scope, own_name, class);
        }
        self.stamp(class, info.body, true);
        if let Some(id) = info.static_initializer {
            let initializer = self.initializer(it, id, true);
            self.at(it.span);
            self.call_method(initializer, initializer, class, &[]);
        }
        self.leave_scope(inner);
        self.leave_scope(outer);
        self.copy(dst, Register(class));
    }

    fn write_if_used(&mut self, scope: ScopeId, name: Atom, value: Reg) {
        if let Some(binding) = self.analysis.find(scope, name) {
            self.write_binding(binding, Register(value));
        }
    }

    /// Gives `object` the private methods of the class whose body is `scope`.
    fn stamp(&mut self, object: Reg, scope: ScopeId, is_static: bool) {
        if let Some(brand) = self.analysis.find(scope, Atom::brand(is_static)) {
            let value = self.undefined();
            self.emit(I::DefinePrivate { object: In(object), key: self.private_key(brand), value });
        }
    }

    fn constructor(&mut self, class: &Class<'a>, id: FunctionId, name: StringIndex) -> FunctionIndex {
        for element in &class.body.body {
            if let ClassElement::MethodDefinition(it) = element
                && it.kind == MethodDefinitionKind::Constructor
            {
                return self.compile_function(&it.value, name, class.span);
            }
        }
        self.compile(Outline::plain(id, name, class.span), |this| {
            if class.heritage.is_some() {
                this.forward_to_parent();
            }
        })
    }

    /// The body of a derived class's default constructor, which does not iterate its arguments.
    fn forward_to_parent(&mut self) {
        let (parent, new_target, args) = (self.temporary(), self.temporary(), self.temporary());
        self.unit.flags |= FunctionFlags::VARIADIC;
        self.emit(I::NewRest { dst: Out(args), skip: Count(0) });
        self.emit(I::GetNewTarget { dst: Out(new_target) });
        self.emit(I::GetCallee { dst: Out(parent) });
        self.runtime(parent, RuntimeOp::GetPrototype, &[Register(parent)]);
        self.emit(I::ConstructSpread {
            dst: Out(THIS),
            callee: In(parent),
            new_target: In(new_target),
            args: In(args),
        });
        self.initialize_instance(THIS);
        self.unit.this_is_bound = true;
    }

    /// The key of an element, or for a private one its name.
    fn element_key(&mut self, key: &PropertyKey<'a>) -> (Key, Option<BindingId>) {
        let PropertyKey::PrivateIdentifier(identifier) = key else { return (self.key(key), None) };
        let binding = self.private_binding(identifier);
        (Key::Static(StaticKey::Name(self.atom_name(self.analysis[binding].name))), Some(binding))
    }

    fn class_method(&mut self, it: &MethodDefinition<'a>, object: Reg) {
        let prefix = match it.kind {
            MethodDefinitionKind::Constructor => return,
            MethodDefinitionKind::Method => "",
            MethodDefinitionKind::Get => "get ",
            MethodDefinitionKind::Set => "set ",
        };
        let (key, private) = self.element_key(&it.key);
        let name = self.key_name(key, prefix);
        let function = Register(self.method(&it.value, name, self.span_after_static(it)));
        self.at(it.span);
        match (private, it.kind) {
            (Some(binding), MethodDefinitionKind::Set) => {
                self.private_setter(binding)
                    .into_iter()
                    .for_each(|setter| self.write_binding(setter, function));
            }
            (Some(binding), _) => self.write_binding(binding, function),
            (None, MethodDefinitionKind::Method) => {
                let key = self.key_operand(key);
                self.perform(RuntimeOp::DefineMethod, &[Register(object), key, function]);
            }
            (None, kind) => {
                self.define_accessor(object, key, function, kind == MethodDefinitionKind::Get, false)
            }
        }
    }

    /// The source text of a method does not include `static`.
    fn span_after_static(&self, it: &MethodDefinition) -> Span {
        let text = it.span.source_text(self.tree.program.source_text);
        let Some(mut rest) = text.strip_prefix("static").filter(|_| it.r#static) else { return it.span };
        loop {
            rest = rest.trim_start();
            let after_comment = match rest.strip_prefix("/*") {
                Some(comment) => comment.split_once("*/"),
                None => {
                    rest.strip_prefix("//").and_then(|it| it.split_once(['\n', '\r', '\u{2028}', '\u{2029}']))
                }
            };
            match after_comment {
                Some((_, after)) => rest = after,
                None => return Span::new(it.span.end - rest.len() as u32, it.span.end),
            }
        }
    }

    /// Gives a new temporary with the method that defines the fields, and runs the static blocks.
    fn initializer(&mut self, class: &Class<'a>, id: FunctionId, is_static: bool) -> Reg {
        let name = self.strings.index(if is_static {
            "<static_initializer>"
        } else {
            "<instance_members_initializer>"
        });
        let body = self.unit.scope;
        let function = self.compile(Outline::plain(id, name, class.span), |this| {
            if !is_static {
                this.stamp(THIS, body, false);
            }
            let mark = this.mark();
            for element in &class.body.body {
                match element {
                    ClassElement::PropertyDefinition(it) if it.r#static == is_static => this.class_field(it),
                    ClassElement::StaticBlock(it) if is_static => {
                        this.scoped_statements(ScopeId::of(&it.scope_id), &it.body)
                    }
                    _ => {}
                }
                this.release(mark);
            }
        });
        let closure = self.temporary();
        self.emit(I::NewFunction { dst: Out(closure), function });
        closure
    }

    fn class_field(&mut self, it: &PropertyDefinition<'a>) {
        let (key, private) = match self.analysis.field_keys.get(&Node::of(it)) {
            Some(&key) => (Key::Computed(Register(self.read_binding(key, false, None))), None),
            None => self.element_key(&it.key),
        };
        let value = match &it.value {
            Some(value) => self.field_value(value, key),
            None => self.undefined(),
        };
        self.at(it.key.span());
        match private {
            Some(binding) => {
                self.emit(I::DefinePrivate { object: In(THIS), key: self.private_key(binding), value })
            }
            None => self.define_field(THIS, key, value),
        }
    }
}
