//! Scopes, imports and globals. A variable that has been written once is a constant.

use gbc_bytecode::{Src, Variable};
use gbc_core::cache::PropertySite;
use gbc_core::{Assumption, Attributes, Code, Item, Key, Kind, Scope, ScopeInfo, layout};

use super::Builder;
use crate::helper;
use crate::ir::*;

/// A larger scope is made by the runtime.
const MAX_INLINE_SLOTS: u32 = 30;

fn slot_offset(slot: u32) -> i32 {
    layout::SCOPE_SLOTS + slot as i32 * 8
}

impl Builder<'_> {
    fn known_scope(&self, node: Node) -> Option<Scope> {
        self.known(node)?.as_scope()
    }

    /// The only instance of a scope, or no scope, as a constant.
    fn constant_scope(&mut self, info: Option<ScopeInfo>) -> Option<Node> {
        let Some(info) = info else { return Some(self.null_pointer()) };
        let scope = info.only_instance().filter(|_| self.assume(Assumption::OnlyInstance(info)))?;
        Some(self.constant(scope.pack()))
    }

    /// The scope of a closure of `code`.
    pub(super) fn closure_scope(&mut self, closure: Node, code: Code) -> Node {
        match (self.known(closure).and_then(|value| value.as_closure()?.scope()), self.closures.get(&closure))
        {
            (Some(scope), _) => self.constant(scope.pack()),
            (_, Some(&(_, scope))) => scope,
            _ => self.constant_scope(code.outer_scope()).unwrap_or_else(|| {
                self.load(Region::Immutable, Width::Tagged, closure, layout::CLOSURE_SCOPE)
            }),
        }
    }

    fn parent_scope(&mut self, scope: Node, parent_info: Option<ScopeInfo>) -> Node {
        match (self.known_scope(scope).and_then(Scope::parent), self.scope_parents.get(&scope)) {
            (Some(parent), _) => self.constant(parent.pack()),
            (_, Some(&parent)) => parent,
            _ if parent_info == self.frame.code.outer_scope() => self.frame.outer_scope,
            _ => self
                .constant_scope(parent_info)
                .unwrap_or_else(|| self.load(Region::Immutable, Width::Tagged, scope, layout::SCOPE_PARENT)),
        }
    }

    fn scope_at(&mut self, depth: u32) -> (Node, ScopeInfo) {
        let (mut scope, mut info) = (self.frame.env.scope, self.frame.env.scope_info);
        for _ in 0..depth {
            info = info.and_then(|info| info.parent);
            scope = self.parent_scope(scope, info);
        }
        if self.known(scope).is_none() && !self.scope_parents.contains_key(&scope) {
            scope = self.constant_scope(info).unwrap_or(scope);
        }
        (scope, info.expect("the verifier checked the depth"))
    }

    fn read_slot(&mut self, scope: Node, info: ScopeInfo, slot: u32) -> Node {
        match self.known_scope(scope).map(|scope| scope.get(slot)) {
            Some(value) if !value.is_unset() && self.assume(Assumption::NotReassigned(info, slot)) => {
                self.constant(value)
            }
            _ => self.load_value(Region::Variable, scope, slot_offset(slot)),
        }
    }

    pub(super) fn get_variable(&mut self, depth: u32, slot: u32) -> Node {
        let (scope, info) = self.scope_at(depth);
        self.read_slot(scope, info, slot)
    }

    pub(super) fn set_variable(&mut self, variable: Variable, value: Src) {
        let ((scope, info), value, offset) =
            (self.scope_at(variable.depth), self.source(value), slot_offset(variable.slot));
        if !info.is_reassigned(variable.slot) {
            let old = self.load_value(Region::Variable, scope, offset);
            self.guard_type(old, Type::UNSET);
        }
        self.store(Region::Variable, Width::Tagged, scope, offset, value);
        self.barrier(scope, value);
    }

    pub(super) fn get_import(&mut self, index: u32) -> Node {
        let Some((scope, slot)) = self.frame.code.unit.import(index) else {
            return self.exit(ExitKind::Guard);
        };
        let node = self.constant(scope.pack());
        let value = self.read_slot(node, scope.info(), slot);
        self.guard_type_is_not(value, Type::UNINITIALIZED);
        value
    }

    fn allocate_scope(&mut self, info: ScopeInfo, parent: Node, values: &[Node]) -> Node {
        let id = self.cell_id(info);
        let scope = self.allocate(slot_offset(info.slot_count()), id, Kind::Scope);
        self.initialize(Region::Immutable, Width::Tagged, scope, layout::SCOPE_PARENT, parent);
        (0..).zip(values).for_each(|(slot, &value)| {
            self.initialize(Region::Variable, Width::Tagged, scope, slot_offset(slot), value)
        });
        scope
    }

    pub(super) fn push_scope(&mut self, info: ScopeInfo) {
        self.vm.note_many_instances(info);
        let parent = self.frame.env.scope;
        let scope = if info.has_private_keys || info.slot_count() > MAX_INLINE_SLOTS {
            let info = self.constant(info.pack());
            self.call_helper(helper!(new_scope), CallKind::PURE, &[info, parent], Type::INTERNAL)
        } else {
            let values: Vec<_> =
                (0..info.slot_count()).map(|slot| self.constant(info.initial_value(slot))).collect();
            self.allocate_scope(info, parent, &values)
        };
        self.scope_parents.insert(scope, parent);
        (self.frame.env.scope, self.frame.env.scope_info) = (scope, Some(info));
    }

    pub(super) fn pop_scope(&mut self) {
        self.frame.env.scope_info = self.frame.env.scope_info.and_then(|info| info.parent);
        self.frame.env.scope = self.parent_scope(self.frame.env.scope, self.frame.env.scope_info);
    }

    pub(super) fn clone_scope(&mut self) {
        let (old, info) = (
            self.frame.env.scope,
            self.frame.env.scope_info.expect("the verifier checked that there is a scope"),
        );
        self.vm.note_many_instances(info);
        let parent = self.parent_scope(old, info.parent);
        self.frame.env.scope = if info.slot_count() > MAX_INLINE_SLOTS {
            self.call_helper(helper!(clone_scope), CallKind::PURE, &[old], Type::INTERNAL)
        } else {
            let values: Vec<_> = (0..info.slot_count())
                .map(|slot| self.load_value(Region::Variable, old, slot_offset(slot)))
                .collect();
            self.allocate_scope(info, parent, &values)
        };
        self.scope_parents.insert(self.frame.env.scope, parent);
    }

    pub(super) fn get_global(&mut self, site: &PropertySite, key: Key, or_undefined: bool) -> Node {
        if let Some((holder, slot, _)) =
            self.vm.global_slot(key).filter(|found| self.assume(Assumption::Key(found.2)))
        {
            return self.read_watched(holder, slot);
        }
        let ((site, key), or_undefined) = (self.site_operands(site, key), self.int(or_undefined.into()));
        self.generic(helper!(get_global), &[site, key, or_undefined], Type::ANY)
    }

    pub(super) fn set_global(&mut self, site: &PropertySite, key: Key, value: Src) {
        let value = self.source(value);
        let found = self
            .vm
            .global_slot(key)
            .filter(|found| found.1.attributes.contains(Attributes::WRITABLE | Attributes::REPLACED));
        if let Some((holder, slot, _)) = found.filter(|found| self.assume(Assumption::Key(found.2))) {
            let object = self.constant(holder);
            return self.write_location(object, gbc_core::Location::of(holder.shape(), slot.index), value);
        }
        let ((site, key), strict) = (self.site_operands(site, key), self.strictness());
        self.generic(helper!(set_global), &[site, key, value, strict], Type::ANY);
    }
}
