//! Functions: their headers, prologues and ways of finishing.

use gbc_bytecode::{FunctionHeader, Goal};

use super::emit::Role;
use super::pattern::Item;
use super::*;

/// The name that an anonymous function or class takes from its surroundings.
#[derive(Clone, Copy)]
pub(super) enum FunctionName {
    Anonymous,
    Variable(Atom),
    Text(StringIndex),
    Computed { key: Src, prefix: &'static str },
}

/// What a function is, apart from its body.
#[derive(Clone, Copy)]
pub(super) struct Outline<'o, 'a> {
    pub id: FunctionId,
    pub name: StringIndex,
    pub span: Span,
    pub is_async: bool,
    pub is_generator: bool,
    pub parameters: Option<&'o FormalParameters<'a>>,
}

impl Outline<'_, '_> {
    /// A plain function with no parameters.
    pub(super) fn plain(id: FunctionId, name: StringIndex, span: Span) -> Self {
        Self { id, name, span, is_async: false, is_generator: false, parameters: None }
    }
}

impl<'a> Generator<'_, 'a> {
    pub(super) fn static_name(
        &mut self,
        own: Option<&BindingIdentifier<'a>>,
        name: FunctionName,
    ) -> StringIndex {
        match (own, name) {
            (Some(own), _) => self.strings.index(own.name.as_str()),
            (None, FunctionName::Variable(atom)) => self.strings.index_of(atom),
            (None, FunctionName::Text(text)) => text,
            (None, _) => self.strings.index(""),
        }
    }

    pub(super) fn set_computed_name(&mut self, function: Reg, name: FunctionName) {
        if let FunctionName::Computed { key, prefix } = name {
            let prefix = self.string(prefix);
            self.perform(RuntimeOp::SetFunctionName, &[Register(function), key, prefix]);
        }
    }

    fn closure(&mut self, name: FunctionName, dst: Reg, compile: impl FnOnce(&mut Self) -> FunctionIndex) {
        if self.unit.reachable {
            let function = compile(self);
            self.emit(I::NewFunction { dst: Out(dst), function });
            self.set_computed_name(dst, name);
        }
    }

    pub(super) fn function_expression(&mut self, it: &Function<'a>, name: FunctionName, dst: Reg) {
        let is_constructed = matches!(self.input.origin, crate::Origin::FunctionConstructor { .. })
            && self.functions.len() == 1;
        let text = if is_constructed {
            self.strings.index("anonymous")
        } else {
            self.static_name(it.id.as_ref(), name)
        };
        self.closure(name, dst, |this| this.compile_function(it, text, it.span));
    }

    /// Gives a new temporary with the closure. `span` covers the whole definition.
    pub(super) fn method(&mut self, it: &Function<'a>, name: FunctionName, span: Span) -> Reg {
        let (dst, text) = (self.temporary(), self.static_name(None, name));
        self.closure(name, dst, |this| this.compile_function(it, text, span));
        dst
    }

    pub(super) fn compile_function(
        &mut self,
        it: &Function<'a>,
        name: StringIndex,
        span: Span,
    ) -> FunctionIndex {
        let id = self.analysis[ScopeId::of(&it.scope_id)].function;
        let outline = Outline {
            id,
            name,
            span,
            is_async: it.r#async,
            is_generator: it.generator,
            parameters: Some(&it.params),
        };
        self.compile(outline, |this| it.body.iter().for_each(|body| this.function_body(&body.statements)))
    }

    pub(super) fn arrow_function(&mut self, it: &ArrowFunctionExpression<'a>, name: FunctionName, dst: Reg) {
        let id = self.analysis[ScopeId::of(&it.scope_id)].function;
        let plain = Outline::plain(id, self.static_name(None, name), it.span);
        let outline = Outline { is_async: it.r#async, parameters: Some(&it.params), ..plain };
        self.closure(name, dst, |this| {
            this.compile(outline, |this| match &it.body {
                ArrowFunctionBody::FunctionBody(body) => this.function_body(&body.statements),
                expression => this.return_expression(expression.to_expression()),
            })
        });
    }

    pub(super) fn function_body(&mut self, statements: &[Statement<'a>]) {
        self.hoist_functions(statements);
        self.start_generator();
        let disposal = self.begin_disposal();
        for statement in statements {
            self.statement(statement);
            self.unit.this_is_bound |=
                matches!(statement, Statement::ExpressionStatement(it) if calls_super(&it.expression));
        }
        self.end_disposal(disposal);
    }

    fn start_generator(&mut self) {
        if self.unit.flags.contains(FunctionFlags::GENERATOR) {
            self.emit(I::NewCoroutine { dst: Out(self.unit.coroutine) });
            self.emit(I::Start { coroutine: In(self.unit.coroutine) });
        }
    }

    /// Adds a function to the module. `body` emits what follows the initialisation of the parameters.
    pub(super) fn compile(
        &mut self,
        outline: Outline<'_, 'a>,
        body: impl FnOnce(&mut Self),
    ) -> FunctionIndex {
        let index = self.functions.len();
        self.functions.push(None);
        let (header, info) = (self.header(&outline), &self.analysis[outline.id]);
        let outer = self.begin_unit(outline.id, header.flags, outline.span.start);
        self.receive_arguments(&outline, header.parameters);
        if outline.is_async || outline.is_generator {
            self.unit.coroutine = self.temporary();
        }
        let rejection = self.has_promise().then(|| {
            self.emit(I::NewCoroutine { dst: Out(self.unit.coroutine) });
            self.begin_guard_in(header.outer_scope)
        });
        if matches!(info.kind, FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor) {
            self.emit(I::RequireNew {});
        }

        self.prologue(&outline);
        if info.kind == FunctionKind::DerivedConstructor {
            self.derived_body(body);
        } else {
            body(self);
            if self.unit.reachable {
                self.return_undefined();
            }
        }

        if let Some(guard) = rejection {
            self.reject_on_throw(guard);
        }
        self.functions[index] = Some(self.finish_unit(outer, header));
        FunctionIndex(index as u32)
    }

    fn reject_on_throw(&mut self, guard: emit::Guard) {
        self.release(self.unit.coroutine as usize + 1);
        let reason = self.temporary();
        let handler = self.end_guard(guard, reason);
        self.bind(handler);
        self.runtime(reason, RuntimeOp::AsyncReject, &[Register(self.unit.coroutine), Register(reason)]);
        self.emit(I::Return { value: Register(reason) });
    }

    fn header(&self, outline: &Outline) -> FunctionHeader {
        let info = &self.analysis[outline.id];
        let (root, is_top) = (&self.analysis[info.root], outline.id == self.analysis.top);
        let items = outline.parameters.map_or(&[][..], |it| &it.items);
        let mut flags = FunctionFlags::empty();
        flags.set(FunctionFlags::STRICT_CODE | FunctionFlags::STRICT_THIS, root.strict);
        flags.set(FunctionFlags::ASYNC, outline.is_async);
        flags.set(FunctionFlags::GENERATOR, outline.is_generator);
        let original = |offset| self.tree.call_targets.original_offset(offset);
        let keeps_source = self.input.options.keep_source;
        FunctionHeader {
            name: outline.name,
            kind: if is_top { FunctionKind::Method } else { info.kind },
            flags,
            length: items.iter().take_while(|it| it.initializer.is_none()).count() as u32,
            parameters: match self.tree.goal {
                Goal::CommonJs if is_top => crate::scopes::COMMON_JS_PARAMETERS.len() as u32,
                _ => items.len() as u32,
            },
            registers: 0,
            outer_scope: match self.tree.goal {
                Goal::Module if is_top => root.heap,
                _ => root.parent.and_then(|parent| self.analysis[parent].heap),
            },
            source_range: if keeps_source {
                (original(outline.span.start), original(outline.span.end))
            } else {
                (0, 0)
            },
        }
    }

    /// The bindings of the parameters that are plain names, by position.
    fn parameter_bindings(&mut self, outline: &Outline<'_, 'a>) -> Vec<Option<BindingId>> {
        let analysis = self.analysis;
        if outline.id == analysis.top && self.tree.goal == Goal::CommonJs {
            let find = |name| analysis.find(analysis[outline.id].root, self.strings.atom(name));
            let bindings = crate::scopes::COMMON_JS_PARAMETERS.map(find);
            return bindings.map(|it| it.filter(|&it| analysis[it].kind == Kind::Parameter)).into();
        }
        let items = outline.parameters.iter().flat_map(|it| &it.items);
        items.map(|it| analysis[ReferenceId::of_binding(plain_name(it)?)].binding).collect()
    }

    /// Lets `this` and the parameters stay in the registers in which they arrive.
    fn receive_arguments(&mut self, outline: &Outline<'_, 'a>, count: u32) {
        for _ in 0..=count {
            self.allocate(Role::Variable);
        }
        let this = self.analysis[outline.id].implicit(Implicit::This);
        let parameters = self.parameter_bindings(outline);
        for (register, binding) in (THIS..).zip([this].into_iter().chain(parameters)) {
            let Some(binding) = binding else { continue };
            let info = &self.analysis[binding];
            let stays = match info.storage {
                Storage::Register => !info.checked || register == THIS,
                _ => !info.checked && !info.assigned,
            };
            self.homes[binding.0 as usize] = stays.then_some(register);
            self.unit.register_names[register as usize] = Some(self.analysis[binding].name);
        }
    }

    fn prologue(&mut self, outline: &Outline<'_, 'a>) {
        let info = &self.analysis[outline.id];
        if outline.id == self.analysis.top && self.tree.goal == Goal::Module {
            // The linker has created the scope, and `this` is undefined.
            return self.allocate_variables(info.root);
        }
        self.enter_scope(info.root);
        if info.parameters != info.root {
            for &name in self.analysis[info.root].bindings.iter().filter(|&&it| self.analysis[it].used) {
                self.initialize_with(name, |_, dst| I::GetCallee { dst });
            }
            self.enter_scope(info.parameters);
        }
        self.capture_implicit_values();
        self.create_variable_object();
        if let Some(arguments) = info.arguments {
            self.create_arguments(arguments, outline);
        }
        if info.kind == FunctionKind::BaseConstructor {
            self.initialize_instance(THIS);
        }
        self.initialize_parameters(outline);
        if info.body != info.parameters {
            self.enter_body_scope();
        }
    }

    /// Stores the result of one instruction in a binding.
    fn initialize_with(&mut self, binding: BindingId, instruction: impl FnOnce(&mut Self, Out) -> I) {
        let mark = self.mark();
        let value = self.home(binding).unwrap_or_else(|| self.temporary());
        let instruction = instruction(self, Out(value));
        self.emit(instruction);
        self.write_binding(binding, Register(value));
        self.release(mark);
    }

    fn capture_implicit_values(&mut self) {
        let info = &self.analysis[self.unit.function];
        if let Some(this) =
            info.implicit(Implicit::This).filter(|_| info.kind != FunctionKind::DerivedConstructor)
        {
            if !self.is_strict() {
                self.emit(I::CoerceThis { dst: Out(THIS), value: In(THIS) });
            }
            self.write_binding(this, Register(THIS));
        }
        if let Some(binding) = info.implicit(Implicit::NewTarget) {
            self.initialize_with(binding, |_, dst| I::GetNewTarget { dst });
        }
        if let Some(binding) = info.implicit(Implicit::Callee) {
            self.initialize_with(binding, |_, dst| I::GetCallee { dst });
        }
        // Eval code cannot tell which enclosing class or object is its own, so it gets copies.
        for which in [Implicit::Home, Implicit::Initializer] {
            if let (Some(original), Some(copy)) =
                (info.implicit(which), self.analysis.find(info.parameters, which.name()))
            {
                let mark = self.mark();
                let value = self.read_binding(original, false, None);
                self.write_binding(copy, Register(value));
                self.release(mark);
            }
        }
    }

    fn create_variable_object(&mut self) {
        if let Some(object) = self.analysis[self.unit.scope].object {
            self.initialize_with(object, |_, dst| I::Runtime {
                dst,
                op: RuntimeOp::NewVariableObject,
                args: Sources::new(),
            });
        }
    }

    fn create_arguments(&mut self, binding: BindingId, outline: &Outline<'_, 'a>) {
        let info = &self.analysis[outline.id];
        self.unit.flags |= FunctionFlags::VARIADIC;
        if !info.maps_arguments {
            return self.initialize_with(binding, |_, dst| I::NewArguments {
                dst,
                sloppy: info.has_sloppy_arguments,
            });
        }
        let mut seen = rustc_hash::FxHashSet::default();
        let last_to_first = self.parameter_bindings(outline).into_iter().rev();
        let slots = last_to_first.map(|parameter| {
            match self.analysis[parameter.filter(|&it| seen.insert(it))?].storage {
                Storage::Slot(slot) => Some(slot),
                _ => None,
            }
        });
        let mut slots: Box<[_]> = slots.collect();
        slots.reverse();
        self.check_length(slots.len());
        self.initialize_with(binding, |_, dst| I::NewMappedArguments { dst, slots });
    }

    fn initialize_parameters(&mut self, outline: &Outline<'_, 'a>) {
        let Some(parameters) = outline.parameters else {
            for (register, binding) in (THIS + 1..).zip(self.parameter_bindings(outline)) {
                binding.into_iter().for_each(|binding| self.write_binding(binding, Register(register)));
            }
            return;
        };
        let has_duplicates = self.analysis[outline.id].has_sloppy_arguments;
        for (register, parameter) in (THIS + 1..).zip(&parameters.items) {
            let item = Item {
                default: parameter.initializer.as_deref(),
                ..Target::Binding(&parameter.pattern).item()
            };
            self.apply_default(item, register);
            // Of parameters with one name, the last has it.
            let home = plain_name(parameter).and_then(|it| self.register_of(ReferenceId::of_binding(it)));
            if !has_duplicates || home.is_none_or(|home| home == register) {
                self.destructure(item.target, register);
            }
        }
        if let Some(rest) = &parameters.rest {
            self.unit.flags |= FunctionFlags::VARIADIC;
            let skip = Count(parameters.items.len() as u32);
            self.bind_item(Target::Binding(&rest.rest.argument).item(), |this, dst| {
                this.emit(I::NewRest { dst: Out(dst), skip })
            });
        }
    }

    /// A `var` that has the name of a parameter starts with its value.
    fn enter_body_scope(&mut self) {
        let (analysis, info) = (self.analysis, &self.analysis[self.unit.function]);
        self.enter_scope(info.body);
        self.create_variable_object();
        for &variable in analysis[info.body].bindings.iter().filter(|&&it| analysis[it].kind == Kind::Var) {
            if let Some(parameter) = analysis.find(info.parameters, analysis[variable].name) {
                let mark = self.mark();
                let value = self.read_binding(parameter, false, None);
                self.write_binding(variable, Register(value));
                self.release(mark);
            }
        }
    }

    /// Every `return` comes to one place outside all `try` blocks, where the result is checked.
    fn derived_body(&mut self, body: impl FnOnce(&mut Self)) {
        let result = self.temporary();
        self.unit.controls.push(Control::Protected { value: Some(result), exits: Vec::new() });
        body(self);
        let exits = self.take_exits();
        if self.unit.this_is_bound {
            let this = self.read_implicit(Implicit::This, Some(result));
            self.emit(I::Return { value: Register(this) });
        } else {
            self.set(result, Constant::Undefined);
            self.return_derived_result(result);
        }
        for (_, stub) in exits {
            self.bind(stub);
            self.return_derived_result(result);
        }
    }

    fn return_derived_result(&mut self, result: Reg) {
        let this =
            self.implicit_binding(Implicit::This).map_or(THIS, |it| self.read_binding(it, false, None));
        self.runtime(result, RuntimeOp::DerivedResult, &[Register(result), Register(this)]);
        self.emit(I::Return { value: Register(result) });
    }

    fn has_promise(&self) -> bool {
        self.is_async() && !self.unit.flags.contains(FunctionFlags::GENERATOR)
    }

    /// Ends the function, with nothing left to clean up.
    pub(super) fn finish_with(&mut self, mut value: Src) {
        if self.has_promise() {
            let promise = self.temporary();
            self.runtime(promise, RuntimeOp::AsyncResolve, &[Register(self.unit.coroutine), value]);
            value = Register(promise);
        }
        self.emit(I::Return { value });
    }
}

fn calls_super(expression: &Expression) -> bool {
    match expression.get_inner_expression() {
        Expression::CallExpression(it) => it.callee.is_super(),
        Expression::SequenceExpression(it) => it.expressions.iter().any(calls_super),
        _ => false,
    }
}

fn plain_name<'p, 'a>(parameter: &'p FormalParameter<'a>) -> Option<&'p BindingIdentifier<'a>> {
    match &parameter.pattern {
        BindingPattern::BindingIdentifier(name) => Some(name),
        _ => None,
    }
}
