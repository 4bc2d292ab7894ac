//! The walk over statements and expressions that drives collection.

use gbc_bytecode::FunctionKind;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::collect::Collector;
use super::{Context, Implicit, Kind, Node, ScopeCell, Storage, Time, Usage};
use crate::strings::Atom;
use crate::syntax::{is_direct_eval, is_method, is_plain_primitive};

fn storing(value: &Expression) -> Usage {
    if is_plain_primitive(value) { Usage::WRITES | Usage::STORES_PRIMITIVE } else { Usage::WRITES }
}

impl<'a> Collector<'_, 'a> {
    /// The parser lets a rest parameter through.
    pub fn check_getter(&mut self, function: &Function<'a>) {
        if let Some(rest) = &function.params.rest {
            self.fail(rest.span.start, "a getter must not have parameters");
        }
    }

    fn branch(&mut self, statement: &Statement<'a>) {
        if let Statement::FunctionDeclaration(function) = statement {
            let scope = self.scoped(|this, _| this.visit_statement(statement));
            self.analysis.implicit_scopes.insert(Node::of(&**function), scope);
        } else {
            self.visit_statement(statement);
        }
    }

    /// The head has two scopes: one where its names are uninitialised while `right` is evaluated, and the
    /// next for each iteration.
    fn for_each(
        &mut self,
        left: &ForStatementLeft<'a>,
        right: &Expression<'a>,
        body: &Statement<'a>,
        cell: &ScopeCell,
        usage: Usage,
    ) {
        let outer = self.state;
        let declaration = match left {
            ForStatementLeft::VariableDeclaration(it) => Some(it),
            _ => None,
        };
        if let Some(declaration) = declaration.filter(|it| it.declarations.iter().any(|it| it.init.is_some()))
        {
            self.visit_variable_declaration(declaration);
        }
        let dead_zone = self.push_scope();
        dead_zone.attach(cell);
        self.state = outer;
        self.state.in_loop = true;
        self.push_scope();
        let iteration = self.state;

        self.state.scope = Some(dead_zone);
        for declarator in declaration.iter().filter(|it| !it.kind.is_var()).flat_map(|it| &it.declarations) {
            for name in declarator.id.get_binding_identifiers() {
                let binding = self.declare_lexical_name(name, Kind::Let);
                self.analysis[binding].ready.start = Time::MAX;
            }
        }
        self.full_expression(right);

        self.state = iteration;
        self.settle();
        match declaration {
            Some(it) => it
                .declarations
                .iter()
                .for_each(|declarator| self.bind_declared(&declarator.id, it.kind, usage)),
            None => self.assigned(left.to_assignment_target(), usage, true),
        }
        self.visit_statement(body);
        self.state = outer;
    }

    fn assigned(&mut self, target: &AssignmentTarget<'a>, usage: Usage, allows_call: bool) {
        match target.as_simple_assignment_target() {
            Some(target) => self.assigned_simple(target, usage, allows_call),
            None => walk::walk_assignment_target(self, target),
        }
    }

    fn assigned_simple(&mut self, target: &SimpleAssignmentTarget<'a>, usage: Usage, allows_call: bool) {
        if allows_call && !self.state.strict && self.tree.call_targets.call(target).is_some() {
            self.call_targets += 1;
        }
        match (target, target.get_expression().map(Expression::get_inner_expression)) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(it), _)
            | (_, Some(Expression::Identifier(it))) => {
                self.reference(it, usage);
            }
            (_, Some(inner)) => self.visit_exposed(inner),
            _ => walk::walk_simple_assignment_target(self, target),
        }
    }

    /// Visits an expression whose base object may be changed or passed on: a target or a callee.
    fn visit_exposed(&mut self, expression: &Expression<'a>) {
        walk::walk_expression(self, expression.get_inner_expression());
    }

    fn visit_inspected(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::Identifier(it) => self.reference(it, Usage::INSPECTS),
            other => self.visit_expression(other),
        }
    }

    fn require(&mut self, context: Context, span: Span, what: &str) {
        if !self.context().contains(context) {
            self.fail(span.start, format!("{what} is not allowed here"));
        }
    }

    fn export(&mut self, name: &'a str) {
        self.exports.push(self.strings.atom(name));
    }
}

impl<'a> Visit<'a> for Collector<'_, 'a> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        self.settle();
        match statement {
            Statement::ExpressionStatement(it) => self.full_expression(&it.expression),
            Statement::ReturnStatement(it) => it.argument.iter().for_each(|it| self.full_expression(it)),
            Statement::IfStatement(it) => {
                self.full_expression(&it.test);
                self.branch(&it.consequent);
                it.alternate.iter().for_each(|it| self.branch(it));
            }
            Statement::WhileStatement(it) => self.looping(|this| {
                this.full_expression(&it.test);
                this.visit_statement(&it.body);
            }),
            Statement::DoWhileStatement(it) => self.looping(|this| {
                this.visit_statement(&it.body);
                this.full_expression(&it.test);
            }),
            Statement::ForInStatement(it) => {
                self.for_each(
                    &it.left,
                    &it.right,
                    &it.body,
                    &it.scope_id,
                    Usage::WRITES | Usage::STORES_PRIMITIVE,
                );
            }
            Statement::ForOfStatement(it) => {
                self.analysis[self.state.function].awaits |= it.r#await;
                self.for_each(&it.left, &it.right, &it.body, &it.scope_id, Usage::WRITES);
            }
            other => walk::walk_statement(self, other),
        }
    }

    fn visit_block_statement(&mut self, it: &BlockStatement<'a>) {
        self.scoped(|this, _| this.visit_statements(&it.body)).attach(&it.scope_id);
    }

    fn visit_for_statement(&mut self, it: &ForStatement<'a>) {
        let scope = self.scoped(|this, scope| {
            match &it.init {
                Some(ForStatementInit::VariableDeclaration(it)) => {
                    this.analysis[scope].isolated |= it.kind == VariableDeclarationKind::Let;
                    this.visit_variable_declaration(it);
                }
                Some(init) => this.full_expression(init.to_expression()),
                None => {}
            }
            this.looping(|this| {
                it.test.iter().for_each(|it| this.full_expression(it));
                this.visit_statement(&it.body);
                it.update.iter().for_each(|it| this.full_expression(it));
            });
        });
        scope.attach(&it.scope_id);
    }

    fn visit_switch_statement(&mut self, it: &SwitchStatement<'a>) {
        self.full_expression(&it.discriminant);
        let scope = self.scoped(|this, scope| {
            it.cases.iter().flat_map(|case| &case.test).for_each(|test| this.visit_expression(test));
            for case in &it.cases {
                let first = this.analysis[scope].bindings.len();
                this.visit_statements(&case.consequent);
                // A later clause can be entered without passing these declarations.
                let now = this.now();
                for index in first..this.analysis[scope].bindings.len() {
                    let binding = this.analysis[scope].bindings[index];
                    if this.analysis[binding].ready.start > 0 {
                        this.analysis[binding].ready.end = now;
                    }
                }
            }
        });
        scope.attach(&it.scope_id);
    }

    fn visit_catch_clause(&mut self, it: &CatchClause<'a>) {
        let scope = self.scoped(|this, _| {
            if let Some(CatchParameter { pattern, .. }) = &it.param {
                let kind = if pattern.is_binding_identifier() { Kind::CatchParameter } else { Kind::Let };
                this.bind_pattern(pattern, kind, Usage::WRITES);
            }
            this.visit_block_statement(&it.body);
        });
        scope.attach(&it.scope_id);
    }

    fn visit_with_statement(&mut self, it: &WithStatement<'a>) {
        self.full_expression(&it.object);
        let scope = self.scoped(|this, scope| {
            this.analysis[scope].object = Some(this.analysis.declare(scope, Atom::WITH_OBJECT, Kind::Hidden));
            this.visit_statement(&it.body);
        });
        scope.attach(&it.scope_id);
    }

    fn visit_variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        for VariableDeclarator { id, init, .. } in &it.declarations {
            self.settle();
            match init {
                None => self.bind_declared(id, it.kind, Usage::STORES_PRIMITIVE),
                // Nothing can call the function before the name has it.
                Some(init) if init.is_function() && id.is_binding_identifier() => {
                    self.bind_declared(id, it.kind, Usage::WRITES);
                    self.visit_expression(init);
                }
                Some(init) => {
                    self.full_expression(init);
                    self.bind_declared(id, it.kind, storing(init));
                }
            }
        }
    }

    fn visit_function(&mut self, it: &Function<'a>, _: oxc_semantic::ScopeFlags) {
        if it.is_expression() {
            let id = self.add_function(FunctionKind::Normal, Context::NEW_TARGET);
            self.function(id, it);
        } else {
            self.function_declaration(it);
        }
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.arrow_function(it);
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        self.class(it);
    }

    fn visit_decorator(&mut self, it: &Decorator<'a>) {
        self.fail(it.span.start, "decorators are not supported");
    }

    fn visit_import_declaration(&mut self, it: &ImportDeclaration<'a>) {
        for specifier in it.specifiers.iter().flatten() {
            let binding = self.declare_lexical_name(specifier.local(), Kind::Import);
            self.analysis[binding].storage = Storage::Import(self.imports);
            self.imports += 1;
        }
    }

    fn visit_export_declaration(&mut self, it: &ExportDeclaration<'a>) {
        self.visit_declaration(&it.declaration);
        for name in crate::syntax::declared_names(&it.declaration) {
            self.export(name);
        }
    }

    fn visit_export_named_declaration(&mut self, it: &ExportNamedDeclaration<'a>) {
        it.specifiers.iter().for_each(|specifier| self.export(specifier.local.name().as_str()));
    }

    fn visit_export_from_declaration(&mut self, _: &ExportFromDeclaration<'a>) {}

    fn visit_export_default_declaration(&mut self, it: &ExportDefaultDeclaration<'a>) {
        walk::walk_export_default_declaration(self, it);
        if let Some(name) = crate::syntax::default_export_name(it) {
            return self.export(name);
        }
        let is_hoisted = matches!(it.declaration, ExportDefaultDeclarationKind::FunctionDeclaration(_));
        self.declare_lexical(Atom::DEFAULT_EXPORT, if is_hoisted { Kind::Hidden } else { Kind::Let });
        self.exports.push(Atom::DEFAULT_EXPORT);
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::Identifier(it) => self.reference(it, Usage::empty()),
            Expression::StaticMemberExpression(it) if it.property.name == "length" => {
                self.visit_inspected(&it.object)
            }
            Expression::ComputedMemberExpression(it) => {
                self.visit_inspected(&it.object);
                self.visit_expression(&it.expression);
            }
            Expression::JSXElement(_) | Expression::JSXFragment(_) | Expression::V8IntrinsicExpression(_) => {
                self.fail(expression.span().start, "this syntax is not supported here");
            }
            other => walk::walk_expression(self, other),
        }
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.reference(it, Usage::empty());
    }

    fn visit_this_expression(&mut self, _: &ThisExpression) {
        self.use_implicit(Implicit::This);
    }

    fn visit_new_target(&mut self, it: &NewTarget) {
        self.require(Context::NEW_TARGET, it.span, "`new.target`");
        self.use_implicit(Implicit::NewTarget);
    }

    fn visit_super(&mut self, it: &Super) {
        self.require(Context::SUPER_PROPERTY, it.span, "`super`");
        self.use_implicit(Implicit::This);
        self.use_implicit(Implicit::Home);
    }

    fn visit_private_identifier(&mut self, it: &PrivateIdentifier<'a>) {
        self.check_private(it);
    }

    fn visit_await_expression(&mut self, it: &AwaitExpression<'a>) {
        self.analysis[self.state.function].awaits = true;
        self.visit_expression(&it.argument);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if it.callee.is_super() {
            self.require(Context::SUPER_CALL, it.span, "`super()`");
            self.super_call();
        } else {
            self.visit_exposed(&it.callee);
        }
        if is_direct_eval(it) {
            self.direct_eval();
        }
        let is_apply =
            matches!(&it.callee, Expression::StaticMemberExpression(it) if it.property.name == "apply");
        for (index, argument) in it.arguments.iter().enumerate() {
            match argument.as_expression() {
                Some(list) if is_apply && index == 1 => self.visit_inspected(list),
                _ => self.visit_argument(argument),
            }
        }
    }

    fn visit_new_expression(&mut self, it: &NewExpression<'a>) {
        if it.callee.is_super() {
            self.fail(it.span.start, "`super` is not allowed here");
        }
        self.visit_expression(&it.callee);
        self.visit_arguments(&it.arguments);
    }

    fn visit_tagged_template_expression(&mut self, it: &TaggedTemplateExpression<'a>) {
        self.visit_exposed(&it.tag);
        self.visit_expressions(&it.quasi.expressions);
    }

    fn visit_unary_expression(&mut self, it: &UnaryExpression<'a>) {
        if it.operator == UnaryOperator::Delete {
            self.visit_exposed(&it.argument);
        } else {
            self.visit_expression(&it.argument);
        }
    }

    fn visit_update_expression(&mut self, it: &UpdateExpression<'a>) {
        self.assigned_simple(&it.argument, Usage::WRITES | Usage::STORES_PRIMITIVE, true);
    }

    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        if it.left.is_assignment_target_pattern() {
            self.visit_expression(&it.right);
            self.assigned(&it.left, Usage::WRITES, false);
        } else {
            let computes = !it.operator.is_assign() && !it.operator.is_logical();
            let usage = if computes { Usage::WRITES | Usage::STORES_PRIMITIVE } else { storing(&it.right) };
            self.assigned(&it.left, usage, !it.operator.is_logical());
            self.visit_expression(&it.right);
        }
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        self.assigned_simple(it, Usage::WRITES, false);
    }

    fn visit_assignment_target_property_identifier(&mut self, it: &AssignmentTargetPropertyIdentifier<'a>) {
        self.reference(&it.binding, Usage::WRITES);
        it.init.iter().for_each(|it| self.visit_expression(it));
    }

    fn visit_object_expression(&mut self, it: &ObjectExpression<'a>) {
        if !it.properties.iter().filter_map(ObjectPropertyKind::as_property).any(is_method) {
            return walk::walk_object_expression(self, it);
        }
        let scope = self.scoped(|this, scope| {
            for property in &it.properties {
                match property.as_property().map(|it| (it, &it.value)) {
                    Some((method, Expression::FunctionExpression(function))) if is_method(method) => {
                        if method.kind == PropertyKind::Get {
                            this.check_getter(function);
                        }
                        this.visit_property_key(&method.key);
                        let id =
                            this.add_method(FunctionKind::Method, Context::empty(), (scope, Atom::OBJECT));
                        this.function(id, function);
                    }
                    _ => this.visit_object_property_kind(property),
                }
            }
        });
        if !self.analysis[scope].bindings.is_empty() {
            self.analysis.implicit_scopes.insert(Node::of(it), scope);
        }
    }
}
