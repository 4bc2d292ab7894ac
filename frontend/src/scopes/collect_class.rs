//! Gathers the scopes and private names of classes.

use gbc_bytecode::FunctionKind;
use oxc_ast::ast::{self, ClassElement, MethodDefinitionKind, PrivateIdentifier, PropertyKey};
use oxc_ast_visit::Visit;

use super::collect::Collector;
use super::*;

impl<'a> Collector<'_, 'a> {
    pub fn class(&mut self, it: &ast::Class<'a>) {
        self.visit_decorators(&it.decorators);
        let was_strict = std::mem::replace(&mut self.state.strict, true);
        let scope = self.scoped(|this, _| {
            if let Some(heritage) = &it.heritage {
                this.visit_expression(&heritage.expression);
            }
            this.scoped(|this, body| this.class_body(it, body));
            if let Some(name) = &it.id {
                this.declare_lexical_name(name, Kind::ClassName);
            }
        });
        scope.attach(&it.scope_id);
        self.state.strict = was_strict;
        if let Some(name) = it.id.as_ref().filter(|_| it.is_declaration()) {
            self.bind(name, Kind::Let, Usage::WRITES);
        }
    }

    fn class_body(&mut self, it: &ast::Class<'a>, body: ScopeId) {
        let elements = &it.body.body;
        self.analysis[body].is_class_body = true;
        elements.iter().for_each(|element| self.declare_private(element));
        let home = |is_static| (body, if is_static { Atom::CLASS } else { Atom::OBJECT });

        let [instance_initializer, static_initializer] = [false, true].map(|is_static| {
            let needs_initializer = |element: &ClassElement| match element {
                ClassElement::PropertyDefinition(it) => it.r#static == is_static,
                ClassElement::MethodDefinition(it) => {
                    !is_static && !it.r#static && it.key.is_private_identifier()
                }
                _ => is_static,
            };
            elements.iter().any(needs_initializer).then(|| {
                let id = self.add_method(FunctionKind::Method, Context::INITIALIZER, home(is_static));
                self.within(|this| _ = this.enter_function(id));
                id
            })
        });

        let constructor = match it.heritage {
            Some(_) => self.add_method(FunctionKind::DerivedConstructor, Context::SUPER_CALL, home(false)),
            None => self.add_method(FunctionKind::BaseConstructor, Context::empty(), home(false)),
        };
        if instance_initializer.is_some() {
            let fields = self.analysis.declare(body, Atom::FIELDS, Kind::Hidden);
            self.analysis.touch(fields, constructor);
            self.analysis[constructor].implicit[Implicit::Initializer as usize] = Some(fields);
        }

        let mut has_constructor = false;
        for element in elements {
            match element {
                ClassElement::MethodDefinition(it) if it.kind == MethodDefinitionKind::Constructor => {
                    has_constructor = true;
                    self.function(constructor, &it.value);
                }
                ClassElement::MethodDefinition(it) => {
                    if it.kind == MethodDefinitionKind::Get {
                        self.check_getter(&it.value);
                    }
                    self.visit_decorators(&it.decorators);
                    self.visit_property_key(&it.key);
                    let id = self.add_method(FunctionKind::Method, Context::empty(), home(it.r#static));
                    self.function(id, &it.value);
                }
                ClassElement::PropertyDefinition(field) => {
                    self.visit_decorators(&field.decorators);
                    self.visit_property_key(&field.key);
                    if field.computed {
                        let key = self.analysis.add_binding(body, Atom::FIELD_KEY, Kind::Hidden);
                        self.analysis[key].captured = true;
                        self.analysis.field_keys.insert(Node::of(&**field), key);
                    }
                    let initializer = if field.r#static { static_initializer } else { instance_initializer };
                    self.in_initializer(initializer, |this| {
                        field.value.iter().for_each(|it| this.full_expression(it))
                    });
                }
                ClassElement::StaticBlock(block) => self.in_initializer(static_initializer, |this| {
                    let scope = this.push_scope();
                    scope.attach(&block.scope_id);
                    this.state.variables = Some(scope);
                    this.visit_statements(&block.body);
                }),
                ClassElement::AccessorProperty(it) => {
                    self.fail(it.span.start, "`accessor` fields are not supported")
                }
                ClassElement::TSIndexSignature(_) => {}
            }
        }
        if !has_constructor {
            self.within(|this| _ = this.enter_function(constructor));
        }
        if it.heritage.is_some() {
            // Returning reads `this`.
            self.within(|this| {
                this.state.function = constructor;
                this.use_implicit(Implicit::This);
            });
        }
        self.analysis
            .classes
            .insert(Node::of(it), Class { body, constructor, instance_initializer, static_initializer });
    }

    fn within(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.state;
        visit(self);
        self.state = outer;
    }

    fn in_initializer(&mut self, initializer: Option<FunctionId>, visit: impl FnOnce(&mut Self)) {
        let Some(id) = initializer else { return };
        self.within(|this| {
            let root = Some(this.analysis[id].root);
            (this.state.function, this.state.scope, this.state.variables) = (id, root, root);
            visit(this);
        });
    }

    fn declare_private(&mut self, element: &ClassElement<'a>) {
        let Some(PropertyKey::PrivateIdentifier(identifier)) = element.property_key() else { return };
        let scope = self.scope();
        self.analysis[scope].isolated = true;
        let name = self.strings.private_atom(&identifier.name);
        let is_static = element.r#static();
        let declare = |analysis: &mut Analysis, name, kind| {
            let id = analysis.declare(scope, name, kind);
            let binding = &mut analysis[id];
            (binding.used, binding.captured, binding.is_static) = (true, true, is_static);
            id
        };
        // A key keeps its scope alive, and through this its class.
        declare(&mut self.analysis, Atom::CLASS, Kind::Hidden);
        let ClassElement::MethodDefinition(method) = element else {
            declare(&mut self.analysis, name, Kind::PrivateField);
            return;
        };
        if self.analysis.find(scope, Atom::brand(is_static)).is_none() {
            // Error messages call the brand after the first method.
            let brand = declare(&mut self.analysis, Atom::brand(is_static), Kind::Brand);
            self.analysis[brand].name = name;
        }
        match method.kind {
            MethodDefinitionKind::Get => {
                let getter = declare(&mut self.analysis, name, Kind::PrivateGetter);
                self.analysis[getter].kind = Kind::PrivateGetter;
            }
            MethodDefinitionKind::Set => {
                declare(&mut self.analysis, name, Kind::PrivateSetterOnly);
                declare(&mut self.analysis, self.strings.setter_atom(name), Kind::Hidden);
            }
            _ => _ = declare(&mut self.analysis, name, Kind::PrivateMethod),
        }
    }

    pub fn check_private(&mut self, identifier: &PrivateIdentifier) {
        let name = self.strings.private_atom(&identifier.name);
        if self.analysis.lookup(self.scope(), name).is_none() {
            let message =
                format!("Private field '#{}' must be declared in an enclosing class", identifier.name);
            self.fail(identifier.span.start, message);
        }
    }
}
