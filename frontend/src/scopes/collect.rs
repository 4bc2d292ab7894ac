//! Gathers scopes, declarations and references in the order of evaluation.

use gbc_bytecode::{BindingKind, FunctionKind, Goal};
use oxc_ast::ast::{self, BindingIdentifier, BindingPattern, Expression, IdentifierReference, UnaryOperator};
use oxc_ast_visit::Visit;
use oxc_syntax::symbol::SymbolId;
use rustc_hash::FxHashMap;

use super::*;

/// What is restored at the end of a function.
#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub scope: Option<ScopeId>,
    pub function: FunctionId,
    /// Where `var` declares. Absent in sloppy eval code, whose variables belong to its caller.
    pub variables: Option<ScopeId>,
    pub strict: bool,
    /// A loop lies between the current scope and here.
    pub in_loop: bool,
    /// The first reference whose value may still be waiting to be used.
    pub first_live: ReferenceId,
}

/// A function declaration that Annex B may hoist out of its block.
pub(super) struct BlockFunction {
    pub reference: ReferenceId,
    pub variables: Option<ScopeId>,
}

pub(super) struct Collector<'c, 'a> {
    pub analysis: Analysis,
    pub tree: &'c Tree<'a>,
    pub strings: &'c mut Strings<'a>,
    pub state: State,
    pub block_functions: Vec<BlockFunction>,
    pub imports: u32,
    /// The local names that the module exports.
    pub exports: Vec<Atom>,
    pub call_targets: usize,
    clock: Time,
    /// By atom, the last reference that is not yet known to be clobbered.
    latest: Vec<Option<ReferenceId>>,
    outer_positions: FxHashMap<Atom, usize>,
    fault: Option<Fault>,
}

pub(super) fn collect<'a>(
    tree: &Tree<'a>,
    origin: Origin,
    strings: &mut Strings<'a>,
) -> Result<Analysis, Fault> {
    let mut collector = Collector {
        analysis: Analysis::default(),
        tree,
        strings,
        state: State::default(),
        block_functions: Vec::new(),
        imports: 0,
        exports: Vec::new(),
        call_targets: 0,
        clock: 0,
        latest: Vec::new(),
        outer_positions: FxHashMap::default(),
        fault: None,
    };
    collector.program(origin);
    collector.hoist_block_functions();
    if collector.call_targets != tree.call_targets.len() {
        collector.fail(tree.call_targets.first_offset(), crate::syntax::INVALID_TARGET);
    }
    collector.fault.map_or(Ok(collector.analysis), Err)
}

impl<'a> Collector<'_, 'a> {
    fn program(&mut self, origin: Origin) {
        let Tree { program, goal, .. } = self.tree;
        let top = match origin {
            Origin::Eval(Some(site)) => {
                self.enter_site(site);
                self.add_function(FunctionKind::Arrow, Context::empty())
            }
            _ if *goal == Goal::CommonJs => self.add_function(FunctionKind::Method, Context::NEW_TARGET),
            _ => self.add_function(FunctionKind::Method, Context::empty()),
        };
        self.analysis.top = top;
        self.state.strict = *goal == Goal::Module || program.has_use_strict_directive();
        let root = self.enter_function(top);
        if *goal == Goal::Eval && !self.state.strict {
            self.state.variables = None;
        }
        if *goal == Goal::CommonJs {
            self.analysis[top].has_sloppy_arguments = !self.state.strict;
        }
        self.visit_statements(&program.body);
        for &name in &self.exports {
            let binding = self.analysis.declare(root, name, Kind::Var);
            let binding = &mut self.analysis[binding];
            (binding.used, binding.captured, binding.checked) = (true, true, binding.ready.start > 0);
        }
        if *goal == Goal::CommonJs {
            for name in COMMON_JS_PARAMETERS {
                // A `let` of the same name replaces the parameter.
                let binding = self.analysis.declare(root, self.strings.atom(name), Kind::Parameter);
                if self.analysis[binding].kind == Kind::Var {
                    self.analysis[binding].kind = Kind::Parameter;
                    self.analysis[binding].plain_primitive = false;
                }
            }
            self.declare_arguments(top);
        }
    }

    pub fn fail(&mut self, offset: u32, message: impl Into<String>) {
        self.fault.get_or_insert_with(|| Fault::new(offset, message));
    }

    pub fn now(&mut self) -> Time {
        self.clock += 1;
        self.clock
    }

    pub fn scope(&self) -> ScopeId {
        self.state.scope.unwrap_or_default()
    }

    pub fn push_scope(&mut self) -> ScopeId {
        let scope = ScopeId(self.analysis.scopes.len() as u32);
        let entered_at = self.now();
        self.analysis.scopes.push(Scope {
            parent: self.state.scope,
            function: self.state.function,
            strict: self.state.strict,
            isolated: self.state.in_loop,
            entered_at,
            ..Scope::default()
        });
        self.state.scope = Some(scope);
        self.state.in_loop = false;
        scope
    }

    /// Runs `visit` in a new scope.
    pub fn scoped(&mut self, visit: impl FnOnce(&mut Self, ScopeId)) -> ScopeId {
        let outer = self.state;
        let scope = self.push_scope();
        visit(self, scope);
        self.state = outer;
        scope
    }

    pub fn looping(&mut self, visit: impl FnOnce(&mut Self)) {
        let was_in_loop = std::mem::replace(&mut self.state.in_loop, true);
        visit(self);
        self.state.in_loop = was_in_loop;
    }

    /// Marks a point where no operand is waiting to be used.
    pub fn settle(&mut self) {
        self.state.first_live = ReferenceId(self.analysis.references.len() as u32);
    }

    /// Visits an expression that is evaluated while no operand is waiting.
    pub fn full_expression(&mut self, expression: &Expression<'a>) {
        self.settle();
        match expression.get_inner_expression() {
            Expression::SequenceExpression(it) => {
                it.expressions.iter().for_each(|it| self.full_expression(it))
            }
            Expression::LogicalExpression(it) => {
                self.full_expression(&it.left);
                self.full_expression(&it.right);
            }
            Expression::ConditionalExpression(it) => {
                self.full_expression(&it.test);
                self.full_expression(&it.consequent);
                self.full_expression(&it.alternate);
            }
            Expression::UnaryExpression(it) if it.operator == UnaryOperator::LogicalNot => {
                self.full_expression(&it.argument);
            }
            other => self.visit_expression(other),
        }
    }

    fn add_reference(&mut self, name: Atom, usage: Usage) -> ReferenceId {
        let id = ReferenceId(self.analysis.references.len() as u32);
        if self.latest.len() <= name.0 as usize {
            self.latest.resize(name.0 as usize + 1, None);
        }
        let mut previous = self.latest[name.0 as usize].replace(id);
        while let Some(earlier) =
            previous.filter(|&it| usage.contains(Usage::WRITES) && it >= self.state.first_live)
        {
            if self.analysis[self.analysis[earlier].scope].function == self.state.function {
                self.analysis[earlier].usage |= Usage::CLOBBERED;
            }
            previous = self.analysis[earlier].previous;
        }
        if name == Atom::ARGUMENTS {
            let receiver = self.receiver();
            self.analysis[receiver].mentions_arguments = true;
        }
        let (scope, time) = (self.scope(), self.now());
        self.analysis.references.push(Reference { name, scope, binding: None, usage, time, previous });
        id
    }

    pub fn reference(&mut self, identifier: &IdentifierReference<'a>, usage: Usage) {
        let name = self.strings.atom(identifier.name.as_str());
        if name == Atom::ARGUMENTS && self.context().contains(Context::INITIALIZER) {
            self.fail(identifier.span.start, "'arguments' is not allowed in a class field initializer");
        }
        let id = self.add_reference(name, usage);
        identifier.set_reference_id(oxc_syntax::reference::ReferenceId::from_usize(id.0 as usize));
    }

    /// Declares the identifier, and adds the reference that stores to it.
    pub fn bind(
        &mut self,
        identifier: &BindingIdentifier<'a>,
        kind: Kind,
        usage: Usage,
    ) -> Option<BindingId> {
        let name = self.strings.atom(identifier.name.as_str());
        let (binding, usage) = if kind == Kind::Var {
            let is_function = usage.contains(Usage::INITIALIZES);
            let global = if is_function { BindingKind::Function } else { BindingKind::Var };
            (self.declare_variable(self.state.variables, name, global, identifier.span.start), usage)
        } else {
            (Some(self.declare_lexical(name, kind)), usage.difference(Usage::WRITES) | Usage::INITIALIZES)
        };
        if let (Some(binding), Some(annotation)) = (binding, self.tree.annotations.of(identifier)) {
            self.analysis[binding].declared_type = Some(annotation);
        }
        let id = self.add_reference(name, usage);
        identifier.set_symbol_id(SymbolId::from_usize(id.0 as usize));
        binding
    }

    /// Declares a binding of the current scope that gets its value now.
    pub fn declare_lexical(&mut self, name: Atom, kind: Kind) -> BindingId {
        let scope = self.scope();
        let binding = self.analysis.declare(scope, name, kind);
        let has_dead_zone = matches!(kind, Kind::Let | Kind::Const | Kind::ClassName);
        if has_dead_zone || (kind == Kind::Parameter && self.analysis[scope].only_parameters) {
            self.analysis[binding].ready.start = self.now();
        }
        if self.is_global(scope) {
            self.analysis[binding].storage = Storage::Global;
            self.declare_outer(name, if kind == Kind::Const { BindingKind::Const } else { BindingKind::Let });
        }
        binding
    }

    fn declare_variable(
        &mut self,
        scope: Option<ScopeId>,
        name: Atom,
        global: BindingKind,
        offset: u32,
    ) -> Option<BindingId> {
        let Some(scope) = scope else {
            if self.is_lexical_in_caller(name) {
                self.fail(
                    offset,
                    format!("Identifier `{}` has already been declared", self.strings.text(name)),
                );
            }
            self.declare_outer(name, global);
            return None;
        };
        let binding = self.analysis.declare(scope, name, Kind::Var);
        if self.is_global(scope) {
            self.analysis[binding].storage = Storage::Global;
            self.declare_outer(name, global);
        }
        Some(binding)
    }

    pub fn is_global(&self, scope: ScopeId) -> bool {
        self.tree.goal == Goal::Script && scope == self.analysis[self.analysis.top].root
    }

    fn declare_outer(&mut self, name: Atom, kind: BindingKind) {
        let declarations = &mut self.analysis.outer_declarations;
        let position = *self.outer_positions.entry(name).or_insert_with(|| {
            declarations.push((name, kind));
            declarations.len() - 1
        });
        if kind == BindingKind::Function {
            declarations[position].1 = kind;
        }
    }

    /// Whether a `var` of sloppy eval code would be hoisted past a lexical declaration of its caller.
    fn is_lexical_in_caller(&self, name: Atom) -> bool {
        let analysis = &self.analysis;
        for scope in analysis.chain(analysis[analysis.top].root).skip(1) {
            if analysis
                .find(scope, name)
                .is_some_and(|it| analysis[it].kind.blocks_var() || analysis[scope].only_parameters)
            {
                return true;
            }
            if Some(scope) == analysis.outer_variables {
                break;
            }
        }
        false
    }

    pub fn bind_pattern(&mut self, pattern: &BindingPattern<'a>, kind: Kind, usage: Usage) {
        let rest = match pattern {
            BindingPattern::BindingIdentifier(it) => {
                self.bind(it, kind, usage);
                return;
            }
            BindingPattern::AssignmentPattern(it) => {
                self.visit_expression(&it.right);
                Some(&it.left)
            }
            BindingPattern::ArrayPattern(it) => {
                it.elements.iter().flatten().for_each(|it| self.bind_pattern(it, kind, Usage::WRITES));
                it.rest.as_ref().map(|it| &it.argument)
            }
            BindingPattern::ObjectPattern(it) => {
                for property in &it.properties {
                    self.visit_property_key(&property.key);
                    self.bind_pattern(&property.value, kind, Usage::WRITES);
                }
                it.rest.as_ref().map(|it| &it.argument)
            }
        };
        if let Some(rest) = rest {
            self.bind_pattern(rest, kind, Usage::WRITES);
        }
    }

    /// Declares `pattern`, and registers it for disposal if it is a `using` declaration.
    pub fn bind_declared(
        &mut self,
        pattern: &BindingPattern<'a>,
        kind: ast::VariableDeclarationKind,
        usage: Usage,
    ) {
        match (kind, pattern) {
            (ast::VariableDeclarationKind::Var, _) => self.bind_pattern(pattern, Kind::Var, usage),
            (ast::VariableDeclarationKind::Let, _) => self.bind_pattern(pattern, Kind::Let, usage),
            (_, BindingPattern::BindingIdentifier(it)) if kind.is_using() => {
                let (binding, scope) = (self.bind(it, Kind::Const, usage), self.scope());
                self.analysis[scope].resources.extend(binding.map(|binding| (binding, kind.is_await())));
                self.analysis[self.state.function].awaits |= kind.is_await();
            }
            _ => self.bind_pattern(pattern, Kind::Const, usage),
        }
    }

    /// <https://tc39.es/ecma262/#sec-block-level-function-declarations-web-legacy-compatibility-semantics>
    fn hoist_block_functions(&mut self) {
        for BlockFunction { reference, variables } in std::mem::take(&mut self.block_functions) {
            let analysis = &self.analysis;
            let Reference { name, scope, .. } = analysis[reference];
            let function = analysis[scope].function;
            let parameters = analysis[function].parameters;
            let conflicts = |scope| {
                analysis.find(scope, name).is_some_and(|it| {
                    analysis[it].kind.blocks_var()
                        || analysis[it].kind == Kind::Parameter
                        || analysis[function].arguments == Some(it)
                })
            };
            let is_blocked =
                analysis.chain(scope).skip(1).take_while(|&scope| scope >= parameters).any(conflicts);
            if is_blocked || (variables.is_none() && self.is_lexical_in_caller(name)) {
                continue;
            }
            let binding = self.declare_variable(variables, name, BindingKind::BlockFunction, 0);
            let binding = binding.filter(|&it| self.analysis[it].storage != Storage::Global);
            if let Some(binding) = binding {
                let binding = &mut self.analysis[binding];
                (binding.used, binding.assigned, binding.plain_primitive) = (true, true, false);
            }
            self.analysis.hoisted_functions.insert(reference, binding);
        }
    }
}
