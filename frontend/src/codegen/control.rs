//! Leaving constructs: `break`, `continue`, `return`, and the cleanups on their way.
//!
//! An exit that must run a cleanup jumps to a stub after the protected range, which cleans up and goes on.
//! Cleanup code is therefore never covered by the handlers that it has left.

use super::emit::Guard;
use super::*;

pub(super) enum Control<'a> {
    /// A heap scope that must be popped.
    Scope,
    /// `anonymous` targets take a `break` or `continue` that has no label.
    Target { is_continue: bool, anonymous: bool, names: Vec<&'a str>, label: Label },
    /// A range with a handler. One that has a `value` register also has a cleanup, and a `return` waits in
    /// that register. Exits stop at a plain `catch` only to pop scopes outside its range.
    Protected { value: Option<Reg>, exits: Vec<(Exit, Label)> },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    /// To the target at this index of the control stack.
    Jump(usize),
    /// Returns what is in this register.
    Return(Reg),
}

pub(super) struct Protection {
    guard: Guard,
    exception: Reg,
}

/// The ways out of a protected range, other than its end.
pub(super) struct Escapes {
    pub handler: Label,
    pub exception: Reg,
    pub exits: Vec<(Exit, Label)>,
}

/// What a `finally` block does when it ends. Exits follow these numbers.
const TOKEN_NORMAL: i32 = 0;
pub(super) const TOKEN_THROW: i32 = 1;

/// A protected range with a cleanup that all ways out share.
pub(super) struct Finally {
    protection: Protection,
    pub token: Reg,
    pub value: Reg,
}

impl<'a> Generator<'_, 'a> {
    /// Runs `body` with a target for `break` or `continue` at its end.
    pub(super) fn with_target(
        &mut self,
        is_continue: bool,
        anonymous: bool,
        names: Vec<&'a str>,
        body: impl FnOnce(&mut Self, Label),
    ) {
        let label = self.label();
        self.unit.controls.push(Control::Target { is_continue, anonymous, names, label });
        body(self, label);
        self.unit.controls.pop();
        self.bind(label);
    }

    /// The exit that a `break` or `continue` statement takes.
    pub(super) fn exit_of(&self, statement: &Statement<'a>) -> Option<Exit> {
        let (continues, name) = match statement {
            Statement::BreakStatement(it) => (false, &it.label),
            Statement::ContinueStatement(it) => (true, &it.label),
            _ => return None,
        };
        let is_target = |control: &Control| {
            matches!(control, Control::Target { is_continue, anonymous, names, .. } if *is_continue == continues
                && name.as_ref().map_or(*anonymous, |name| names.contains(&name.name.as_str())))
        };
        self.unit.controls.iter().rposition(is_target).map(Exit::Jump)
    }

    /// The label of a `break` or `continue` that is no more than a jump.
    pub(super) fn plain_jump(&mut self, exit: Exit) -> Option<Label> {
        let Exit::Jump(target) = exit else { return None };
        let stop = self.first_stop(target);
        (!self.unit.controls[stop..].iter().any(is_scope)).then(|| self.label_at(stop, exit))
    }

    /// The first control that does something with a jump to `target`.
    fn first_stop(&self, target: usize) -> usize {
        self.innermost_cleanup(target).map_or(target, |(index, _)| index)
    }

    /// The innermost cleanup above `floor`: its index and its register.
    fn innermost_cleanup(&self, floor: usize) -> Option<(usize, Reg)> {
        self.unit.controls.iter().enumerate().skip(floor).rev().find_map(|(index, control)| match control {
            Control::Protected { value, .. } => Some((index, (*value)?)),
            _ => None,
        })
    }

    /// Whether a `return` is a single instruction here.
    pub(super) fn returns_directly(&self) -> bool {
        self.innermost_cleanup(0).is_none()
    }

    pub(super) fn return_value(&mut self, value: Src) {
        let Some((index, register)) = self.innermost_cleanup(0) else { return self.finish_with(value) };
        self.copy(register, value);
        self.unwind(index, Exit::Return(register));
    }

    pub(super) fn take_exit(&mut self, exit: Exit) {
        match exit {
            Exit::Return(value) => self.return_value(Register(value)),
            Exit::Jump(target) => self.unwind(self.first_stop(target), exit),
        }
    }

    /// Pops scopes on the way to the control at `stop`, and jumps to what that does with `exit`.
    fn unwind(&mut self, mut stop: usize, exit: Exit) {
        if !self.unit.reachable {
            return;
        }
        let controls = &self.unit.controls;
        if let Some(outermost) = controls[stop..].iter().position(is_scope).map(|offset| stop + offset)
            && let Some(offset) =
                controls[outermost..].iter().rposition(|it| matches!(it, Control::Protected { .. }))
        {
            stop = outermost + offset;
        }
        for _ in 0..controls[stop..].iter().filter(|it| is_scope(it)).count() {
            self.emit(I::PopScope {});
        }
        let label = self.label_at(stop, exit);
        self.jump(label);
    }

    fn label_at(&mut self, stop: usize, exit: Exit) -> Label {
        let fresh = self.label();
        match &mut self.unit.controls[stop] {
            Control::Target { label, .. } => *label,
            Control::Protected { exits, .. } => {
                exits.iter().find(|it| it.0 == exit).map(|it| it.1).unwrap_or_else(|| {
                    exits.push((exit, fresh));
                    fresh
                })
            }
            Control::Scope => unreachable!("no exit stops at a scope"),
        }
    }

    /// Starts a range that has a cleanup. `value` receives an exception or a pending return value.
    pub(super) fn begin_cleanup(&mut self, value: Reg) -> Protection {
        self.unit.controls.push(Control::Protected { value: Some(value), exits: Vec::new() });
        Protection { guard: self.begin_guard(), exception: value }
    }

    pub(super) fn begin_catch(&mut self, exception: Reg) -> Protection {
        self.unit.controls.push(Control::Protected { value: None, exits: Vec::new() });
        Protection { guard: self.begin_guard(), exception }
    }

    pub(super) fn end_protection(&mut self, Protection { guard, exception }: Protection) -> Escapes {
        Escapes { handler: self.end_guard(guard, exception), exception, exits: self.take_exits() }
    }

    /// Pops the innermost protected range, and gives the exits that stopped there.
    pub(super) fn take_exits(&mut self) -> Vec<(Exit, Label)> {
        match self.unit.controls.pop() {
            Some(Control::Protected { exits, .. }) => exits,
            _ => unreachable!("controls nest"),
        }
    }

    pub(super) fn begin_finally(&mut self) -> Finally {
        let (token, value) = (self.temporary(), self.temporary());
        Finally { protection: self.begin_cleanup(value), token, value }
    }

    pub(super) fn end_finally(
        &mut self,
        Finally { protection, token, value }: Finally,
        cleanup: impl FnOnce(&mut Self),
    ) {
        let Escapes { handler, exits, .. } = self.end_protection(protection);
        let (entry, end, can_complete) = (self.label(), self.label(), self.unit.reachable);
        self.set(token, Constant::Int(TOKEN_NORMAL));
        for (number, &(_, stub)) in (TOKEN_THROW + 1..).zip(&exits) {
            self.jump(entry);
            self.bind(stub);
            self.set(token, Constant::Int(number));
        }
        self.jump(entry);
        self.bind(handler);
        self.set(token, Constant::Int(TOKEN_THROW));
        self.bind(entry);

        cleanup(self);
        if can_complete {
            self.emit(I::JumpTruthy { value: In(token), when: false, target: end });
        }
        for (number, &(exit, _)) in (TOKEN_THROW + 1..).zip(&exits) {
            let other = self.label();
            self.jump_if_int(token, number, false, other);
            self.take_exit(exit);
            self.bind(other);
        }
        self.emit(I::Throw { value: Register(value) });
        self.bind(end);
    }

    pub(super) fn try_statement(&mut self, it: &TryStatement<'a>) {
        let finally = it.finalizer.as_ref().map(|block| (self.begin_finally(), block));
        match &it.handler {
            Some(clause) => self.try_catch(&it.block, clause),
            None => self.block(&it.block),
        }
        let Some((finally, block)) = finally else { return };
        self.end_finally(finally, |this| {
            // The block's own value counts only if it leaves by a jump.
            let saved = this.unit.completion.map(|completion| (completion, this.temporary()));
            saved.into_iter().for_each(|(completion, saved)| this.copy(saved, Register(completion)));
            this.reset_completion();
            this.block(block);
            saved.into_iter().for_each(|(completion, saved)| this.copy(completion, Register(saved)));
        });
    }

    fn try_catch(&mut self, block: &BlockStatement<'a>, clause: &CatchClause<'a>) {
        let (exception, end) = (self.temporary(), self.label());
        let protection = self.begin_catch(exception);
        self.block(block);
        let escapes = self.end_protection(protection);
        self.jump(end);
        for (exit, stub) in escapes.exits {
            self.bind(stub);
            self.take_exit(exit);
        }
        self.bind(escapes.handler);
        self.reset_completion();
        let open = self.enter_scope(ScopeId::of(&clause.scope_id));
        if let Some(parameter) = &clause.param {
            self.destructure(Target::Binding(&parameter.pattern), exception);
        }
        self.block(&clause.body);
        self.leave_scope(open);
        self.bind(end);
    }
}

fn is_scope(control: &Control) -> bool {
    matches!(control, Control::Scope)
}
