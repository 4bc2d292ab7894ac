//! `using` and `await using`.
//!
//! Each resource of a scope has two registers: its value, and its dispose method. The method is undefined
//! while there is nothing to do, and null for an `await using` of nothing, which still takes a turn.

use super::control::{Finally, TOKEN_THROW};
use super::*;

impl Generator<'_, '_> {
    /// Starts the range in which the current scope's resources are live.
    pub(super) fn begin_disposal(&mut self) -> Option<Finally> {
        let resources = &self.analysis[self.unit.scope].resources;
        if resources.is_empty() {
            return None;
        }
        self.unit.resources.push(self.mark() as Reg);
        for _ in resources {
            let (_value, method) = (self.temporary(), self.temporary());
            self.set(method, Constant::Undefined);
        }
        Some(self.begin_finally())
    }

    pub(super) fn add_resource(&mut self, name: &BindingIdentifier, resource: Src) {
        let binding = self.analysis[ReferenceId::of_binding(name)].binding;
        let resources = &self.analysis[self.unit.scope].resources;
        let index = resources.binary_search_by_key(&binding, |it| Some(it.0));
        let (Ok(index), Some(&first)) = (index, self.unit.resources.last()) else { return };
        let (value, is_async) = (first + 2 * index as Reg, resources[index].1);
        let (method, hint) = (value + 1, self.boolean(is_async));
        self.at(name.span);
        self.copy(value, resource);
        self.runtime(method, RuntimeOp::GetDisposeMethod, &[resource, hint]);
        if is_async {
            let target = self.label();
            self.emit(I::JumpUndefined { value: In(method), when: false, target });
            self.set(method, Constant::Null);
            self.bind(target);
        }
    }

    pub(super) fn end_disposal(&mut self, disposal: Option<Finally>) {
        if let Some(finally) = disposal
            && let Some(first) = self.unit.resources.pop()
        {
            let (token, error) = (finally.token, finally.value);
            self.end_finally(finally, |this| this.dispose_resources(first, token, error));
        }
    }

    /// <https://tc39.es/proposal-explicit-resource-management/#sec-disposeresources>
    fn dispose_resources(&mut self, first: Reg, token: Reg, error: Reg) {
        let resources = &self.analysis[self.unit.scope].resources;
        let awaits = resources.iter().any(|it| it.1).then(|| (self.temporary(), self.temporary()));
        for flag in awaits.into_iter().flat_map(<[Reg; 2]>::from) {
            self.set(flag, Constant::False);
        }
        let result = self.temporary();
        for (index, &(_, is_async)) in resources.iter().enumerate().rev() {
            let (value, [next, present, first_error]) =
                (first + 2 * index as Reg, std::array::from_fn(|_| self.label()));
            let method = value + 1;
            self.emit(I::JumpUndefined { value: In(method), when: true, target: next });
            match awaits {
                Some((needs_await, _)) if is_async => {
                    self.emit(I::JumpNullish { value: In(method), when: false, target: present });
                    self.set(needs_await, Constant::True);
                    self.jump(next);
                    self.bind(present);
                }
                Some(flags) => self.take_owed_turn(flags),
                None => {}
            }

            let guard = self.begin_guard();
            self.call_method(result, method, value, &[]);
            if let Some((_, has_awaited)) = awaits.filter(|_| is_async) {
                self.set(has_awaited, Constant::True);
                self.await_value(result, Register(result));
            }
            let failed = self.end_guard(guard, result);
            self.jump(next);
            self.bind(failed);
            self.jump_if_int(token, TOKEN_THROW, false, first_error);
            self.runtime(result, RuntimeOp::NewSuppressedError, &[Register(result), Register(error)]);
            self.bind(first_error);
            self.copy(error, Register(result));
            self.set(token, Constant::Int(TOKEN_THROW));
            self.bind(next);
        }
        if let Some(flags) = awaits {
            self.take_owed_turn(flags);
        }
    }

    fn take_owed_turn(&mut self, (needs_await, has_awaited): (Reg, Reg)) {
        let (target, nothing) = (self.label(), self.undefined());
        self.emit(I::JumpTruthy { value: In(needs_await), when: false, target });
        self.emit(I::JumpTruthy { value: In(has_awaited), when: true, target });
        // Awaiting undefined also clears the flag.
        self.await_value(needs_await, nothing);
        self.bind(target);
    }
}
