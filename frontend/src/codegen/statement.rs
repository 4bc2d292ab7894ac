//! Statements.

use super::*;

impl<'a> Generator<'_, 'a> {
    pub(super) fn statement(&mut self, statement: &Statement<'a>) {
        if !self.unit.reachable {
            return;
        }
        let mark = self.mark();
        self.at(statement.span());
        if resets_completion(statement) {
            self.reset_completion();
        }
        match statement {
            Statement::ExpressionStatement(it) => match self.unit.completion {
                Some(completion) => self.evaluate(&it.expression, completion),
                None => self.effect(&it.expression),
            },
            Statement::BlockStatement(it) => self.block(it),
            Statement::IfStatement(it) => self.if_statement(it),
            Statement::ReturnStatement(it) => match &it.argument {
                Some(argument) => self.return_expression(argument),
                None => self.return_undefined(),
            },
            Statement::ThrowStatement(it) => {
                let value = self.value(&it.argument, None);
                self.at(it.span);
                self.emit(I::Throw { value });
            }
            Statement::BreakStatement(_) | Statement::ContinueStatement(_) => match self.exit_of(statement) {
                Some(exit) => self.take_exit(exit),
                None => self.fail("this jump has no target"),
            },
            Statement::WhileStatement(it) => self.while_loop(&it.test, &it.body, true),
            Statement::DoWhileStatement(it) => self.while_loop(&it.test, &it.body, false),
            Statement::ForStatement(it) => self.for_loop(it),
            Statement::ForInStatement(it) => self.for_in_loop(it),
            Statement::ForOfStatement(it) => self.for_of_loop(it),
            Statement::SwitchStatement(it) => self.switch(it),
            Statement::TryStatement(it) => self.try_statement(it),
            Statement::LabeledStatement(it) => self.labeled_statement(it),
            Statement::WithStatement(it) => self.with_statement(it),
            Statement::ExportDeclaration(it) => self.declaration(&it.declaration),
            Statement::ExportDefaultDeclaration(it) => self.export_default(it),
            Statement::TSExportAssignment(_) => self.fail("`export =` is not supported here"),
            other => other.as_declaration().into_iter().for_each(|it| self.declaration(it)),
        }
        self.release(mark);
    }

    pub(super) fn reset_completion(&mut self) {
        if let Some(completion) = self.unit.completion {
            self.set(completion, Constant::Undefined);
        }
    }

    pub(super) fn block(&mut self, it: &BlockStatement<'a>) {
        self.scoped_statements(ScopeId::of(&it.scope_id), &it.body);
    }

    pub(super) fn scoped_statements(&mut self, scope: ScopeId, statements: &[Statement<'a>]) {
        let open = self.enter_scope(scope);
        self.hoist_functions(statements);
        let disposal = self.begin_disposal();
        statements.iter().for_each(|it| self.statement(it));
        self.end_disposal(disposal);
        self.leave_scope(open);
    }

    fn if_statement(&mut self, it: &IfStatement<'a>) {
        let (otherwise, end) = (self.label(), self.label());
        let only_statement = match &it.consequent {
            Statement::BlockStatement(block) if block.body.len() == 1 => &block.body[0],
            other => other,
        };
        if let Some(target) = self.exit_of(only_statement).and_then(|exit| self.plain_jump(exit)) {
            self.branch(&it.test, true, target);
        } else {
            self.branch(&it.test, false, otherwise);
            self.if_branch(&it.consequent);
            if it.alternate.is_some() {
                self.jump(end);
            }
            self.bind(otherwise);
        }
        it.alternate.iter().for_each(|it| self.if_branch(it));
        self.bind(end);
    }

    fn if_branch(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::FunctionDeclaration(it) => {
                self.scoped_statements(
                    self.analysis.implicit_scopes[&Node::of(&**it)],
                    std::slice::from_ref(statement),
                );
            }
            other => self.statement(other),
        }
    }

    pub(super) fn return_undefined(&mut self) {
        let value = self.undefined();
        self.return_value(value);
    }

    pub(super) fn return_expression(&mut self, argument: &Expression<'a>) {
        let mark = self.mark();
        match argument.get_inner_expression() {
            Expression::ConditionalExpression(it) if self.returns_directly() => {
                self.conditional(it, Self::return_expression)
            }
            Expression::SequenceExpression(it) => {
                if let Some(last) = self.leading_effects(it) {
                    self.return_expression(last);
                }
            }
            other => {
                let value = self.value(other, None);
                self.return_settled(value);
            }
        }
        self.release(mark);
    }

    fn labeled_statement(&mut self, it: &LabeledStatement<'a>) {
        let (mut names, mut body) = (vec![it.label.name.as_str()], &it.body);
        while let Statement::LabeledStatement(inner) = body {
            names.push(inner.label.name.as_str());
            body = &inner.body;
        }
        if body.is_iteration_statement() {
            self.unit.loop_labels = names.clone();
        }
        self.with_target(false, false, names, |this, _| this.statement(body));
    }

    fn with_statement(&mut self, it: &WithStatement<'a>) {
        let (scope, object) = (ScopeId::of(&it.scope_id), self.temporary());
        let value = self.value(&it.object, object);
        self.at(it.span);
        self.runtime(object, RuntimeOp::ToObject, &[value]);
        let open = self.enter_scope(scope);
        if let Some(binding) = self.analysis[scope].object {
            self.write_binding(binding, Register(object));
        }
        self.statement(&it.body);
        self.leave_scope(open);
    }
}

/// Whether the statement completes with undefined when nothing in it gives a value.
fn resets_completion(statement: &Statement) -> bool {
    statement.is_iteration_statement()
        || matches!(
            statement,
            Statement::IfStatement(_)
                | Statement::SwitchStatement(_)
                | Statement::TryStatement(_)
                | Statement::WithStatement(_)
        )
}
