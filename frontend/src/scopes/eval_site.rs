//! What a direct eval learns about its caller, through the scope table and the `CallEval` instruction.

use gbc_bytecode::{self as bytecode, EvalSite, FunctionKind, ScopeIndex, SlotKind, TypeName};

use super::collect::Collector;
use super::{Binding, Implicit, Kind, Scope, Storage, Time};
use crate::strings::Atom;

bitflags::bitflags! {
    /// What code may contain. The bits are part of the file format.
    #[derive(Clone, Copy, Default)]
    pub struct Context: u32 {
        const STRICT = 1 << 0;
        const NEW_TARGET = 1 << 1;
        const SUPER_PROPERTY = 1 << 2;
        const SUPER_CALL = 1 << 3;
        /// A field initialiser or static block, where `arguments` is an error.
        const INITIALIZER = 1 << 4;
    }
}

impl Context {
    pub fn of(site: &EvalSite) -> Self {
        Self::from_bits_truncate(site.context)
    }
}

/// A slot's role is an index into this list, a static bit, and its declared type plus one. The order is part
/// of the file format.
const KINDS: [Kind; 15] = [
    Kind::Hidden,
    Kind::Var,
    Kind::Parameter,
    Kind::Let,
    Kind::Const,
    Kind::CatchParameter,
    Kind::BlockFunction,
    Kind::FunctionName,
    Kind::ClassName,
    Kind::Import,
    Kind::PrivateField,
    Kind::PrivateMethod,
    Kind::PrivateGetter,
    Kind::PrivateSetterOnly,
    Kind::Brand,
];
const STATIC_BIT: u8 = 1 << 4;
const TYPE_SHIFT: u8 = 5;
/// The role of a scope that holds parameters alone.
const ONLY_PARAMETERS: u8 = 1;

impl Binding {
    pub(super) fn role(&self) -> u8 {
        let kind = KINDS.iter().position(|&kind| kind == self.kind).unwrap_or_default() as u8;
        let declared_type = self.declared_type.map_or(0, |name| name as u8 + 1);
        kind | if self.is_static { STATIC_BIT } else { 0 } | declared_type << TYPE_SHIFT
    }
}

impl Scope {
    pub(super) fn role(&self) -> u8 {
        if self.only_parameters && self.visible_to_eval { ONLY_PARAMETERS } else { 0 }
    }
}

impl Collector<'_, '_> {
    /// Rebuilds the caller's scopes, as those of one function around the eval code.
    pub(super) fn enter_site(&mut self, site: &EvalSite) {
        let caller = self.add_function(FunctionKind::Method, Context::of(site));
        self.state.function = caller;
        let imports = self.push_scope();
        for (index, name) in site.imports.iter().enumerate() {
            let binding = self.analysis.declare(imports, self.strings.text_atom(name), Kind::Import);
            self.analysis[binding].storage = Storage::Import(index as u32);
        }

        for (depth, outer) in (0u32..).zip(&site.scopes) {
            let scope = self.push_scope();
            let mut slots = Vec::with_capacity(outer.slots.len());
            for (index, slot) in (0..).zip(&outer.slots) {
                let name = slot.name.as_ref().map(|name| self.strings.text_atom(name));
                let string = name.map(|name| self.strings.index_of(name));
                slots.push(bytecode::Slot { kind: slot.kind, name: string, role: slot.role });
                let (Some(name), Some(&kind)) = (name, KINDS.get(usize::from(slot.role % STATIC_BIT))) else {
                    continue;
                };
                let is_static = slot.role & STATIC_BIT != 0;
                let name = if kind == Kind::Brand { Atom::brand(is_static) } else { name };
                let id = self.analysis.declare(scope, name, kind);
                if name == Atom::WITH_OBJECT || name == Atom::VARIABLE_OBJECT {
                    self.analysis[scope].object = Some(id);
                }
                let binding = &mut self.analysis[id];
                binding.storage = Storage::Slot(index);
                binding.is_static = is_static;
                binding.declared_type =
                    (slot.role >> TYPE_SHIFT).checked_sub(1).and_then(TypeName::from_number);
                binding.plain_primitive = false;
                if slot.kind == SlotKind::Lexical {
                    binding.checked = true;
                    binding.ready.start = Time::MAX;
                }
            }
            let parent = depth.checked_sub(1).map(ScopeIndex);
            self.analysis.heap_scopes.push(bytecode::Scope { parent, role: outer.role, slots });
            let scope = &mut self.analysis[scope];
            scope.only_parameters = outer.role == ONLY_PARAMETERS;
            (scope.heap, scope.heap_depth) = (Some(ScopeIndex(depth)), depth + 1);
        }

        let innermost = self.scope();
        self.analysis[caller].parameters = imports;
        self.analysis[caller].implicit =
            Implicit::ALL.map(|which| self.analysis.lookup(innermost, which.name()));
        let variables = self.analysis.lookup(innermost, Atom::VARIABLE_OBJECT);
        self.analysis.outer_variables = variables.map(|binding| self.analysis[binding].scope);
    }
}

impl Atom {
    pub fn brand(is_static: bool) -> Self {
        if is_static { Self::STATIC_BRAND } else { Self::INSTANCE_BRAND }
    }
}
