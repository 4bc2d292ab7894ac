//! Loops and the iteration protocols.

use super::control::Escapes;
use super::*;

#[derive(Clone, Copy)]
pub(super) struct Iteration {
    pub iterator: Reg,
    pub next: Reg,
    /// The registers hold the protocol's own objects, rather than the state of `IterOpen`.
    is_async: bool,
}

impl<'a> Generator<'_, 'a> {
    /// Runs `whole` with the loop's `break` target, and the labels that `continue` may name.
    fn breakable_loop(&mut self, whole: impl FnOnce(&mut Self, Label, Vec<&'a str>)) {
        let names = std::mem::take(&mut self.unit.loop_labels);
        self.with_target(false, true, Vec::new(), |this, end| whole(this, end, names));
    }

    fn loop_body(&mut self, body: &Statement<'a>, names: Vec<&'a str>) {
        self.with_target(true, true, names, |this, _| this.statement(body));
    }

    pub(super) fn while_loop(&mut self, test: &Expression<'a>, body: &Statement<'a>, tests_first: bool) {
        self.breakable_loop(|this, end, names| {
            let header = this.begin_loop();
            if tests_first {
                this.branch(test, false, end);
            }
            this.loop_body(body, names);
            if !tests_first {
                this.branch(test, false, end);
            }
            this.end_loop(header);
        });
    }

    pub(super) fn for_loop(&mut self, it: &ForStatement<'a>) {
        let scope = ScopeId::of(&it.scope_id);
        let open = self.enter_scope(scope);
        let disposal = self.begin_disposal();
        let (functions, mut copies) = (self.functions.len(), false);
        match &it.init {
            Some(ForStatementInit::VariableDeclaration(declaration)) => {
                copies = declaration.kind == VariableDeclarationKind::Let && self.analysis[scope].owns_heap;
                self.variable_declaration(declaration);
            }
            Some(init) => self.effect(init.to_expression()),
            None => {}
        }
        // Only a closure made by the initialiser can tell the first copy from the original.
        if copies && (self.functions.len() != functions || self.analysis[scope].visible_to_eval) {
            self.emit(I::CloneScope {});
        }
        self.breakable_loop(|this, end, names| {
            let header = this.begin_loop();
            it.test.iter().for_each(|test| this.branch(test, false, end));
            this.loop_body(&it.body, names);
            if copies {
                this.emit(I::CloneScope {});
            }
            it.update.iter().for_each(|update| this.effect(update));
            this.end_loop(header);
        });
        self.end_disposal(disposal);
        self.leave_scope(open);
    }

    /// Evaluates what a `for...in` or `for...of` walks, while the names of its head are uninitialised.
    fn loop_subject(&mut self, right: &Expression<'a>, dead_zone: ScopeId, hint: Reg) -> Reg {
        let open = self.enter_scope(dead_zone);
        let mark = self.mark();
        let mut subject = self.value_register(right, hint);
        if (hint as usize + 1..mark).contains(&(subject as usize)) {
            self.copy(hint, Register(subject));
            subject = hint;
        }
        self.leave_scope(open);
        self.at(right.span());
        subject
    }

    /// The register that receives each value: the loop variable's own, if nothing can tell.
    fn loop_value(&mut self, left: &ForStatementLeft<'a>) -> Reg {
        let register = self.temporary();
        if let ForStatementLeft::VariableDeclaration(declaration) = left
            && let [VariableDeclarator { id: BindingPattern::BindingIdentifier(name), .. }] =
                declaration.declarations.as_slice()
            && self.is_unobserved(Place::Variable(ReferenceId::of_binding(name)))
            && let Some(binding) = self.local_binding(ReferenceId::of_binding(name))
            && self.analysis[binding].storage == Storage::Register
        {
            self.set_home(binding, register);
            self.unit.registers[register as usize] = emit::Role::Variable;
        }
        register
    }

    fn iteration_body(
        &mut self,
        left: &ForStatementLeft<'a>,
        value: Reg,
        scope: ScopeId,
        body: &Statement<'a>,
        names: Vec<&'a str>,
    ) {
        let open = self.enter_scope(scope);
        let disposal = self.begin_disposal();
        match left {
            ForStatementLeft::VariableDeclaration(declaration) => {
                for declarator in &declaration.declarations {
                    self.declare_with(declaration.kind, &declarator.id, value);
                }
            }
            target => self.destructure(Target::Assignment(target.to_assignment_target()), value),
        }
        self.loop_body(body, names);
        self.end_disposal(disposal);
        self.leave_scope(open);
    }

    pub(super) fn for_in_loop(&mut self, it: &ForInStatement<'a>) {
        if let ForStatementLeft::VariableDeclaration(declaration) = &it.left
            && declaration.kind.is_var()
        {
            self.variable_declaration(declaration);
        }
        let (dead_zone, enumerator) = (ScopeId::of(&it.scope_id), self.temporary());
        let object = In(self.loop_subject(&it.right, dead_zone, enumerator));
        self.emit(I::ForInOpen { dst: Out(enumerator), object });
        let key = self.loop_value(&it.left);
        self.breakable_loop(|this, done, names| {
            let header = this.begin_loop();
            this.emit(I::ForInNext { dst: Out(key), enumerator: In(enumerator), done });
            this.iteration_body(&it.left, key, dead_zone.next(), &it.body, names);
            this.end_loop(header);
        });
    }

    pub(super) fn for_of_loop(&mut self, it: &ForOfStatement<'a>) {
        let (dead_zone, pending) = (ScopeId::of(&it.scope_id), self.temporary());
        let iterable = self.loop_subject(&it.right, dead_zone, pending);
        let iteration =
            if it.r#await { self.open_protocol(iterable, true) } else { self.open_iteration(iterable) };
        let value = self.loop_value(&it.left);
        self.breakable_loop(|this, done, names| {
            let header = this.begin_loop();
            this.at(it.left.span());
            this.step_iteration(iteration, value, done);
            let protection = this.begin_cleanup(pending);
            this.iteration_body(&it.left, value, dead_zone.next(), &it.body, names);
            let escapes = this.end_protection(protection);
            this.end_loop(header);
            this.at(it.left.span());
            this.close_on_escapes(iteration, escapes);
        });
    }

    pub(super) fn open_iteration(&mut self, iterable: Reg) -> Iteration {
        let (iterator, next) = (self.temporary(), self.temporary());
        self.emit(I::IterOpen { iterator: Out(iterator), next: Out(next), iterable: In(iterable) });
        Iteration { iterator, next, is_async: false }
    }

    /// Gets the iterator object itself, and its `next` method.
    pub(super) fn open_protocol(&mut self, iterable: Reg, is_async: bool) -> Iteration {
        let (iterator, next) = (self.temporary(), self.temporary());
        let op = if is_async { RuntimeOp::GetAsyncIterator } else { RuntimeOp::GetIterator };
        self.runtime(iterator, op, &[Register(iterable)]);
        self.get_property(next, iterator, "next");
        Iteration { iterator, next, is_async }
    }

    pub(super) fn step_iteration(
        &mut self,
        Iteration { iterator, next, is_async }: Iteration,
        dst: Reg,
        done: Label,
    ) {
        if !is_async {
            return self.emit(I::IterNext {
                dst: Out(dst),
                iterator: InOut(iterator),
                next: InOut(next),
                done,
            });
        }
        self.call_method(dst, next, iterator, &[]);
        self.jump_if_done(dst, true, done);
        self.get_property(dst, dst, "value");
    }

    /// Settles and checks an iterator result, and jumps if it says that the iterator is done.
    pub(super) fn jump_if_done(&mut self, result: Reg, is_async: bool, target: Label) {
        self.check_result(result, is_async);
        let done = self.temporary();
        self.get_property(done, result, "done");
        self.emit(I::JumpTruthy { value: In(done), when: true, target });
        self.release(done as usize);
    }

    fn check_result(&mut self, result: Reg, is_async: bool) {
        if is_async {
            self.await_value(result, Register(result));
        }
        self.perform(RuntimeOp::RequireIteratorResult, &[Register(result)]);
    }

    /// Collects the remaining values in an array.
    pub(super) fn drain_iteration(&mut self, iteration: Iteration, dst: Reg) {
        let (array, value, done) = (self.scratch(dst), self.temporary(), self.label());
        self.emit(I::NewArray { dst: Out(array), items: Sources::new() });
        let header = self.begin_loop();
        self.step_iteration(iteration, value, done);
        self.runtime(value, RuntimeOp::ArrayAppend, &[Register(array), Register(value)]);
        self.end_loop(header);
        self.bind(done);
        self.copy(dst, Register(array));
    }

    /// With `quiet`, whatever goes wrong is ignored.
    pub(super) fn close_iteration(&mut self, iteration: Iteration, quiet: bool) {
        if !iteration.is_async {
            return self.emit(I::IterClose {
                iterator: In(iteration.iterator),
                next: In(iteration.next),
                quiet,
            });
        }
        let guard = self.begin_guard();
        self.close_protocol(iteration);
        if quiet {
            let ignored = self.end_guard(guard, iteration.next);
            self.bind(ignored);
        }
    }

    /// Calls the `return` method of an iterator object, if it has one.
    pub(super) fn close_protocol(&mut self, Iteration { iterator, is_async, .. }: Iteration) {
        let (result, end) = (self.temporary(), self.label());
        self.get_property(result, iterator, "return");
        self.emit(I::JumpNullish { value: In(result), when: true, target: end });
        self.call_method(result, result, iterator, &[]);
        self.check_result(result, is_async);
        self.bind(end);
        self.release(result as usize);
    }

    pub(super) fn close_on_escapes(&mut self, iteration: Iteration, escapes: Escapes) {
        self.bind(escapes.handler);
        self.close_iteration(iteration, true);
        self.emit(I::Throw { value: Register(escapes.exception) });
        for (exit, stub) in escapes.exits {
            self.bind(stub);
            self.close_iteration(iteration, false);
            self.take_exit(exit);
        }
    }
}
