//! Gathers the scopes of functions, and what their code needs from them.

use gbc_bytecode::FunctionKind;
use oxc_ast::ast::{self, BindingPattern, FormalParameters, FunctionBody};
use oxc_ast_visit::Visit;

use super::collect::{BlockFunction, Collector};
use super::*;

impl<'a> Collector<'_, 'a> {
    pub fn receiver(&self) -> FunctionId {
        self.analysis[self.state.function].receiver
    }

    pub fn context(&self) -> Context {
        self.analysis[self.receiver()].context
    }

    /// Adds a function whose closure is created now.
    pub fn add_function(&mut self, kind: FunctionKind, context: Context) -> FunctionId {
        let id = FunctionId(self.analysis.functions.len() as u32);
        let function = Function {
            kind,
            parent: self.state.scope.map(|_| self.state.function),
            receiver: if kind == FunctionKind::Arrow { self.receiver() } else { id },
            context,
            root: ScopeId::default(),
            parameters: ScopeId::default(),
            body: ScopeId::default(),
            implicit: [None; 5],
            home: None,
            arguments: None,
            mentions_arguments: false,
            has_sloppy_arguments: false,
            maps_arguments: false,
            has_eval: false,
            awaits: false,
            super_calls: 0,
            created_at: self.now(),
        };
        self.analysis.functions.push(function);
        id
    }

    pub fn add_method(&mut self, kind: FunctionKind, context: Context, home: (ScopeId, Atom)) -> FunctionId {
        let id = self.add_function(kind, context | Context::NEW_TARGET | Context::SUPER_PROPERTY);
        self.analysis[id].home = Some(home);
        id
    }

    /// Makes `id` the current function, with one scope.
    pub fn enter_function(&mut self, id: FunctionId) -> ScopeId {
        self.state.function = id;
        let root = self.push_scope();
        self.state.variables = Some(root);
        let function = &mut self.analysis[id];
        (function.root, function.parameters, function.body) = (root, root, root);
        self.settle();
        root
    }

    pub fn function(&mut self, id: FunctionId, it: &ast::Function<'a>) {
        let outer = self.state;
        self.state.strict |= it.has_use_strict_directive();
        self.enter_function(id).attach(&it.scope_id);
        if let Some(name) = it.id.as_ref().filter(|_| it.is_expression()) {
            self.declare_lexical_name(name, Kind::FunctionName);
            let parameters = self.push_scope();
            self.state.variables = Some(parameters);
            (self.analysis[id].parameters, self.analysis[id].body) = (parameters, parameters);
        }
        self.parameters(&it.params);
        if let Some(body) = &it.body {
            self.visit_statements(&body.statements);
        }
        self.declare_arguments(id);
        self.state = outer;
    }

    pub fn declare_lexical_name(&mut self, name: &ast::BindingIdentifier<'a>, kind: Kind) -> BindingId {
        let name = self.strings.atom(name.name.as_str());
        self.declare_lexical(name, kind)
    }

    pub fn arrow_function(&mut self, it: &ast::ArrowFunctionExpression<'a>) {
        let outer = self.state;
        let body: Option<&FunctionBody> = match &it.body {
            ast::ArrowFunctionBody::FunctionBody(body) => Some(body),
            _ => None,
        };
        self.state.strict |= body.is_some_and(|body| body.has_use_strict_directive());
        let id = self.add_function(FunctionKind::Arrow, Context::empty());
        self.enter_function(id).attach(&it.scope_id);
        self.parameters(&it.params);
        match body {
            Some(body) => self.visit_statements(&body.statements),
            None => self.full_expression(it.body.to_expression()),
        }
        self.state = outer;
    }

    fn parameters(&mut self, parameters: &FormalParameters<'a>) {
        let (id, scope) = (self.state.function, self.scope());
        let rest = parameters.rest.as_ref().map(|rest| &rest.rest.argument);
        let has_expressions = rest.is_some_and(has_expression)
            || parameters.items.iter().any(|it| it.initializer.is_some() || has_expression(&it.pattern));
        let is_plain = |it: &ast::FormalParameter| it.pattern.is_binding_identifier();
        self.analysis[id].has_sloppy_arguments =
            !self.state.strict && !has_expressions && rest.is_none() && parameters.items.iter().all(is_plain);
        self.analysis[scope].only_parameters = has_expressions;

        parameters.rest.iter().for_each(|rest| self.visit_decorators(&rest.decorators));
        for parameter in &parameters.items {
            self.visit_decorators(&parameter.decorators);
            if let Some(initializer) = &parameter.initializer {
                self.visit_expression(initializer);
            }
            self.bind_pattern(&parameter.pattern, Kind::Parameter, Usage::WRITES);
        }
        if let Some(rest) = rest {
            self.bind_pattern(rest, Kind::Parameter, Usage::WRITES);
        }
        if has_expressions {
            let body = self.push_scope();
            self.analysis[id].body = body;
            self.state.variables = Some(body);
        }
    }

    pub fn declare_arguments(&mut self, id: FunctionId) {
        let function = &self.analysis[id];
        if function.mentions_arguments || function.has_eval {
            let binding = self.analysis.declare(function.parameters, Atom::ARGUMENTS, Kind::Var);
            if self.analysis[binding].kind == Kind::Var {
                (self.analysis[binding].used, self.analysis[binding].plain_primitive) = (true, false);
                self.analysis[id].arguments = Some(binding);
            }
        }
    }

    pub fn function_declaration(&mut self, it: &ast::Function<'a>) {
        let scope = self.scope();
        let is_top_level =
            self.state.variables == Some(scope) || scope == self.analysis[self.state.function].body;
        match &it.id {
            Some(name) if is_top_level => {
                self.bind(name, Kind::Var, Usage::WRITES | Usage::INITIALIZES);
            }
            Some(name) => {
                self.bind(name, Kind::BlockFunction, Usage::empty());
                if !self.state.strict && !it.r#async && !it.generator {
                    let reference = ReferenceId::of_binding(name);
                    self.block_functions.push(BlockFunction { reference, variables: self.state.variables });
                }
            }
            None => {}
        }
        let id = self.add_function(FunctionKind::Normal, Context::NEW_TARGET);
        self.analysis[id].created_at = self.analysis[scope].entered_at;
        self.function(id, it);
    }

    /// Records that the current code reads one of the implicit values of its function.
    pub fn use_implicit(&mut self, which: Implicit) {
        let receiver = self.receiver();
        let function = &self.analysis[receiver];
        let binding = match (function.implicit(which), which, function.home) {
            (Some(binding), ..) => binding,
            (None, Implicit::Initializer, _) | (None, Implicit::Home, None) => return,
            // A caller that did not keep the value has none to give.
            _ if receiver < self.analysis.top => return,
            (None, Implicit::Home, Some((scope, name))) => self.analysis.declare(scope, name, Kind::Hidden),
            (None, ..) => self.analysis.declare(function.parameters, which.name(), Kind::Hidden),
        };
        if which == Implicit::This && self.analysis[receiver].kind == FunctionKind::DerivedConstructor {
            (self.analysis[binding].checked, self.analysis[binding].assigned) = (true, true);
        }
        self.analysis[receiver].implicit[which as usize] = Some(binding);
        self.analysis.touch(binding, self.state.function);
    }

    pub fn super_call(&mut self) {
        let receiver = self.receiver();
        self.analysis[receiver].super_calls += 1;
        for which in [Implicit::This, Implicit::NewTarget, Implicit::Callee, Implicit::Initializer] {
            self.use_implicit(which);
        }
    }

    /// Keeps everything that eval code could name where it can find it.
    pub fn direct_eval(&mut self) {
        let mut next = self.state.scope;
        while let Some(scope) = next.filter(|&scope| !self.analysis[scope].visible_to_eval) {
            self.analysis[scope].visible_to_eval = true;
            next = self.analysis[scope].parent;
        }
        if let Some(scope) =
            self.state.variables.filter(|&scope| !self.state.strict && !self.is_global(scope))
        {
            let object = self.analysis.declare(scope, Atom::VARIABLE_OBJECT, Kind::Hidden);
            self.analysis[scope].object = Some(object);
        }

        let (receiver, context) = (self.receiver(), self.context());
        if receiver < self.analysis.top {
            return;
        }
        self.analysis[receiver].has_eval = true;
        let parameters = self.analysis[receiver].parameters;
        for (which, needs) in [
            (Implicit::This, Context::empty()),
            (Implicit::NewTarget, Context::NEW_TARGET),
            (Implicit::Home, Context::SUPER_PROPERTY),
            (Implicit::Callee, Context::SUPER_CALL),
            (Implicit::Initializer, Context::SUPER_CALL),
        ] {
            if context.contains(needs) {
                self.use_implicit(which);
                self.analysis.declare(parameters, which.name(), Kind::Hidden);
            }
        }
        // Eval code may call `super` any number of times.
        self.analysis[receiver].super_calls += 2;
    }
}

fn has_expression(pattern: &BindingPattern) -> bool {
    match pattern {
        BindingPattern::BindingIdentifier(_) => false,
        BindingPattern::AssignmentPattern(_) => true,
        BindingPattern::ArrayPattern(it) => it
            .elements
            .iter()
            .flatten()
            .chain(it.rest.as_ref().map(|rest| &rest.argument))
            .any(has_expression),
        BindingPattern::ObjectPattern(it) => {
            it.properties.iter().any(|it| it.computed || has_expression(&it.value))
        }
    }
}
