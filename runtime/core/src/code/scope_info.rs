//! What all instances of a scope have in common, and what has happened to them so far.

use std::cell::Cell;

use gbc_bytecode::{ScopeIndex, SlotKind};

use crate::*;

pub type ScopeInfo = Gc<Managed<ScopeInfoData>>;

/// The bit of a slot's state that is set once it has been reassigned. The rest is its `SlotKind`.
const REASSIGNED: u8 = 0x80;

#[derive(Default)]
struct WeakScope(Field<Option<Scope>>);

impl Trace for WeakScope {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.visit_weak(self);
    }
}

impl Weak for WeakScope {
    fn forget_dead(&self, tracer: &Tracer) {
        if self.0.get().is_some_and(|scope| !tracer.is_marked(scope.0)) {
            self.0.set(None);
        }
    }
}

traced! {
    pub struct ScopeInfoData {
        slot_count: u32,
        /// Stops counting at two.
        instances: Cell<u8>,
        first_instance: WeakScope,
        pub has_private_keys: bool,
        pub parent: Option<ScopeInfo>,
        states: Bytes,
        /// Absent for a synthetic scope.
        unit: Option<CodeUnit>,
        index: u32,
    }
}

impl ScopeInfoData {
    pub(super) fn new(vm: &Vm, unit: CodeUnit, index: ScopeIndex) -> Self {
        let scope = unit.module.scope(index);
        let states = Bytes::zeroed(vm, scope.slots.len() as u32);
        states.cells().iter().zip(&scope.slots).for_each(|(state, slot)| state.set(slot.kind as u8));
        Self {
            slot_count: scope.slots.len() as u32,
            instances: Cell::new(0),
            first_instance: WeakScope::default(),
            has_private_keys: scope.slots.iter().any(|slot| slot.kind == SlotKind::PrivateKey),
            parent: scope.parent.map(|parent| vm.scope_info(unit, parent)),
            states,
            unit: Some(unit),
            index: index.0,
        }
    }

    #[inline(always)]
    pub fn slot_count(&self) -> u32 {
        self.slot_count
    }

    #[inline(always)]
    fn is(&self, slot: u32, kind: SlotKind) -> bool {
        self.states.cells()[slot as usize].get() & !REASSIGNED == kind as u8
    }

    pub(crate) fn is_variable(&self, slot: u32) -> bool {
        !self.is(slot, SlotKind::PrivateKey)
    }

    /// What a variable holds in a new instance.
    #[inline(always)]
    pub fn initial_value(&self, slot: u32) -> Value {
        if self.is(slot, SlotKind::Lexical) { Value::UNINITIALIZED } else { Value::UNDEFINED }
    }

    pub fn has_one_instance(&self) -> bool {
        self.instances.get() == 1
    }

    pub fn only_instance(&self) -> Option<Scope> {
        self.first_instance.0.get().filter(|_| self.has_one_instance())
    }

    #[inline]
    pub fn is_reassigned(&self, slot: u32) -> bool {
        self.states.cells()[slot as usize].get() & REASSIGNED != 0
    }

    /// The verified description, and the unit whose strings it refers to.
    pub(crate) fn description(&self) -> Option<(CodeUnit, gbc_bytecode::Scope)> {
        self.unit.map(|unit| (unit, unit.module.scope(ScopeIndex(self.index))))
    }
}

impl Vm {
    #[inline]
    pub fn note_reassigned(&self, info: ScopeInfo, slot: u32) {
        if !info.is_reassigned(slot) {
            info.states.cells()[slot as usize].update(|state| state | REASSIGNED);
            self.break_assumption(Assumption::NotReassigned(info, slot));
        }
    }

    /// Gives up counting the instances of a scope, as compiled code that makes them must.
    #[inline]
    pub fn note_many_instances(&self, info: ScopeInfo) {
        if info.instances.replace(2) == 1 {
            self.break_assumption(Assumption::OnlyInstance(info));
        }
    }

    /// Panics unless `parent` is an instance of the scope's parent.
    #[inline]
    pub fn new_scope(&self, info: ScopeInfo, parent: Option<Scope>) -> Scope {
        assert!(parent.map(Scope::info) == info.parent);
        let scope = Scope::allocate(self, info, parent, |slot| info.initial_value(slot));
        if info.instances.get() == 0 {
            info.instances.set(1);
            info.first_instance.0.set(Some(scope));
        } else {
            self.note_many_instances(info);
        }
        if info.has_private_keys {
            self.make_private_keys(scope);
        }
        scope
    }

    #[inline(never)]
    fn make_private_keys(&self, scope: Scope) {
        let Some((unit, description)) = scope.info().description() else { return };
        for (index, slot) in
            (0..).zip(description.slots).filter(|(_, slot)| slot.kind == SlotKind::PrivateKey)
        {
            let name = slot.name.map(|name| unit.string(self, name));
            scope.set(self, index, Symbol::new_private(self, name, Some(scope)).into());
        }
    }

    /// The `CloneScope` instruction.
    pub fn clone_scope(&self, scope: Scope) -> Scope {
        self.note_many_instances(scope.info());
        Scope::allocate(self, scope.info(), scope.parent(), |slot| scope.get(slot))
    }

    /// A scope of undefined variables that belongs to no code, for imports to alias.
    pub fn synthetic_scope(&self, slot_count: u32) -> Scope {
        let states = Bytes::zeroed(self, slot_count);
        let info = ScopeInfoData {
            slot_count,
            instances: Cell::new(0),
            first_instance: WeakScope::default(),
            has_private_keys: false,
            parent: None,
            states,
            unit: None,
            index: 0,
        };
        self.new_scope(self.manage(info), None)
    }
}
