//! Scopes, imports and globals. A variable that has been written once is a constant.

use gbc_bytecode::{Src, Variable};
use gbc_core::cache::PropertySite;
use gbc_core::frame::operands::Op as Packed;
use gbc_core::{Code, Item, Kind, ScopeInfo, Value, layout};

use super::{Builder, Mode};
use crate::ir::*;
use crate::machine::Helper;
use crate::question::{Answer, NOTHING, Question};

/// A larger scope is made by the runtime.
const MAX_INLINE_SLOTS: u32 = 30;

fn slot_offset(slot: u32) -> i32 {
    layout::SCOPE_SLOTS + slot as i32 * 8
}

impl Builder<'_> {
    /// The scope that a constant gives as its answer, as a constant.
    fn related_scope(&mut self, question: Question, node: Node) -> Option<Node> {
        let scope = self.ask(question, self.known(node)?)?.value.as_scope()?;
        Some(self.constant(scope.pack()))
    }

    fn parent_info(&mut self, info: Option<ScopeInfo>) -> Option<ScopeInfo> {
        self.ask(Question::ParentInfo, info?)?.cell()
    }

    /// The only instance of a scope, or no scope, as a constant.
    fn constant_scope(&mut self, info: Option<ScopeInfo>) -> Option<Node> {
        let Some(info) = info else { return Some(self.null_pointer()) };
        let scope = self.ask(Question::OnlyInstance, info)?.value;
        Some(self.constant(scope))
    }

    /// The scope of a closure of `code`.
    pub(super) fn closure_scope(&mut self, closure: Node, code: Code) -> Node {
        let info = self.ask(Question::OuterScope, code).and_then(Answer::cell);
        self.related_scope(Question::ScopeOf, closure)
            .or_else(|| self.closures.get(&closure).map(|&(_, scope)| scope))
            .or_else(|| self.constant_scope(info))
            .unwrap_or_else(|| self.load(Region::Immutable, Width::Tagged, closure, layout::CLOSURE_SCOPE))
    }

    fn parent_scope(&mut self, scope: Node, parent_info: Option<ScopeInfo>) -> Node {
        self.related_scope(Question::ParentScope, scope)
            .or_else(|| self.scope_parents.get(&scope).copied())
            .or_else(|| (parent_info == self.frame.code.outer_scope()).then_some(self.frame.outer_scope))
            .or_else(|| self.constant_scope(parent_info))
            .unwrap_or_else(|| self.load(Region::Immutable, Width::Tagged, scope, layout::SCOPE_PARENT))
    }

    fn scope_at(&mut self, depth: u32) -> (Node, ScopeInfo) {
        let (mut scope, mut info) = (self.frame.env.scope, self.frame.env.scope_info);
        for _ in 0..depth {
            info = self.parent_info(info);
            scope = self.parent_scope(scope, info);
        }
        if self.known(scope).is_none() && !self.scope_parents.contains_key(&scope) {
            scope = self.constant_scope(info).unwrap_or(scope);
        }
        (scope, info.expect("the verifier checked the depth"))
    }

    fn read_slot(&mut self, scope: Node, slot: u32) -> Node {
        // A fraction is likely to be a time or a random number, which another process will not have.
        let is_repeatable = |value: Value| value.as_int().is_some() || !value.is_number();
        let known = self.known(scope).and_then(Value::as_scope);
        let known = known.filter(|known| !self.is_portable() || is_repeatable(known.get(slot)));
        match known.and_then(|known| self.ask(Question::Variable(slot), known)) {
            Some(answer) => self.constant(answer.value),
            None => self.load_value(Region::Variable, scope, slot_offset(slot)),
        }
    }

    pub(super) fn get_variable(&mut self, depth: u32, slot: u32) -> Node {
        let (scope, _) = self.scope_at(depth);
        self.read_slot(scope, slot)
    }

    pub(super) fn set_variable(&mut self, variable: Variable, value: Src) {
        let ((scope, info), value, offset) =
            (self.scope_at(variable.depth), self.source(value), slot_offset(variable.slot));
        let store = |this: &mut Self| {
            this.store(Region::Variable, Width::Tagged, scope, offset, value);
            this.barrier(scope, value);
            value
        };
        if info.is_reassigned(variable.slot) {
            self.ask(Question::Reassigned(variable.slot), info);
        } else {
            let old = self.load_value(Region::Variable, scope, offset);
            if self.mode == Mode::Generic {
                let (is_first, operands) =
                    (self.is(old, Type::UNSET), [scope, self.int(variable.slot as i32), value]);
                self.choose(is_first, store, |this| this.generic(Helper::set_variable, &operands, Type::ANY));
                return;
            }
            self.guard_type(old, Type::UNSET);
        }
        store(self);
    }

    pub(super) fn get_import(&mut self, index: u32) -> Node {
        let value = match (self.ask(Question::Import(index), self.frame.code), self.pc().op()) {
            (Some(import), _) => {
                let scope = self.constant(import.value);
                self.read_slot(scope, import.offset)
            }
            // The stream has the id of the variable, once the module is linked.
            (None, Packed::GetImport(op)) => {
                let (vm, binding) = (self.raw_parameter(Parameter::Vm), self.address_of(&op.import.binding));
                let id = self.load(Region::Immutable, Width::I32, binding, 0);
                self.emit(
                    Op::Load(Access::new(Region::Volatile, Width::Tagged, 0)),
                    &[vm, id],
                    Rep::Tagged,
                    Type::ANY,
                )
            }
            (None, _) => unreachable!("a stream matches its bytecode"),
        };
        self.guard_type_is_not(value, Type::UNINITIALIZED);
        value
    }

    /// A property of a known module namespace, which is read as an import is.
    pub(super) fn get_export(&mut self, namespace: Node, key: Value) -> Option<Node> {
        let namespace = self.known_object(namespace).filter(|_| self.failures() < 2)?;
        let export = self.ask_with_key(Question::Export, namespace.into(), key)?;
        let scope = self.constant(export.value);
        let value = self.read_slot(scope, export.offset);
        self.guard_type_is_not(value, Type::UNINITIALIZED);
        Some(value)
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

    pub(super) fn push_scope(&mut self) {
        let info: ScopeInfo = self.operand_cell();
        self.ask(Question::ManyInstances, info);
        let parent = self.frame.env.scope;
        let scope = if info.has_private_keys || info.slot_count() > MAX_INLINE_SLOTS {
            let info = self.constant(info.pack());
            self.call_helper(Helper::new_scope, CallKind::PURE, &[info, parent], Type::INTERNAL)
        } else {
            let values: Vec<_> =
                (0..info.slot_count()).map(|slot| self.constant(info.initial_value(slot))).collect();
            self.allocate_scope(info, parent, &values)
        };
        self.scope_parents.insert(scope, parent);
        (self.frame.env.scope, self.frame.env.scope_info) = (scope, Some(info));
    }

    pub(super) fn pop_scope(&mut self) {
        self.frame.env.scope_info = self.parent_info(self.frame.env.scope_info);
        self.frame.env.scope = self.parent_scope(self.frame.env.scope, self.frame.env.scope_info);
    }

    pub(super) fn clone_scope(&mut self) {
        let (old, info) = (
            self.frame.env.scope,
            self.frame.env.scope_info.expect("the verifier checked that there is a scope"),
        );
        self.ask(Question::ManyInstances, info);
        let parent_info = self.parent_info(Some(info));
        let parent = self.parent_scope(old, parent_info);
        self.frame.env.scope = if info.slot_count() > MAX_INLINE_SLOTS {
            self.call_helper(Helper::clone_scope, CallKind::PURE, &[old], Type::INTERNAL)
        } else {
            let values: Vec<_> = (0..info.slot_count())
                .map(|slot| self.load_value(Region::Variable, old, slot_offset(slot)))
                .collect();
            self.allocate_scope(info, parent, &values)
        };
        self.scope_parents.insert(self.frame.env.scope, parent);
    }

    pub(super) fn get_global(&mut self, site: &PropertySite, or_undefined: bool) -> Node {
        let key = self.name();
        if let Some(answer) = self.ask_with_key(Question::Global, NOTHING, key.pack()) {
            let unused = self.undefined();
            return self.load_answer(unused, answer);
        }
        let ((site, key), or_undefined) = (self.site_operands(site, key), self.int(or_undefined.into()));
        self.generic(Helper::get_global, &[site, key, or_undefined], Type::ANY)
    }

    pub(super) fn set_global(&mut self, site: &PropertySite, value: Src) {
        let (key, value) = (self.name(), self.source(value));
        if let Some(answer) = self.ask_with_key(Question::WritableGlobal, NOTHING, key.pack()) {
            let holder = self.constant(answer.value);
            return self.write_location(holder, answer.location(), value);
        }
        let ((site, key), strict) = (self.site_operands(site, key), self.strictness());
        self.generic(Helper::set_global, &[site, key, value, strict], Type::ANY);
    }
}
