//! Entering scopes, and reading and writing variables.

use gbc_bytecode::{ImportIndex, PrivateKey, TypeName, Variable};

use super::emit::Role;
use super::*;

/// What leaving a scope restores.
pub(super) struct OpenScope {
    outer: ScopeId,
    mark: usize,
}

impl Generator<'_, '_> {
    pub(super) fn enter_scope(&mut self, id: ScopeId) -> OpenScope {
        let open = OpenScope { outer: self.unit.scope, mark: self.mark() };
        if let Some(scope) = self.analysis[id].heap.filter(|_| self.analysis[id].owns_heap) {
            self.emit(I::PushScope { scope });
            self.unit.controls.push(Control::Scope);
        }
        self.allocate_variables(id);
        open
    }

    pub(super) fn allocate_variables(&mut self, id: ScopeId) {
        self.unit.scope = id;
        let analysis = self.analysis;
        for &binding in &analysis[id].bindings {
            let info = &analysis[binding];
            if info.storage != Storage::Register || !info.used {
                continue;
            }
            let register = self.homes[binding.0 as usize].unwrap_or_else(|| self.variable_register());
            self.set_home(binding, register);
            if info.checked {
                self.unit.registers[register as usize] = Role::Variable;
                self.set(register, Constant::Uninitialized);
            } else if info.kind == Kind::Var && self.role(register) != Role::BlankVariable {
                self.set(register, Constant::Undefined);
            }
        }
    }

    pub(super) fn leave_scope(&mut self, open: OpenScope) {
        if self.analysis[self.unit.scope].owns_heap {
            self.emit(I::PopScope {});
            self.unit.controls.pop();
        }
        self.unit.scope = open.outer;
        self.release(open.mark);
    }

    /// The register that holds the binding's current value.
    pub(super) fn home(&self, binding: BindingId) -> Option<Reg> {
        self.homes[binding.0 as usize]
            .filter(|_| self.analysis[self.analysis[binding].scope].function == self.unit.function)
    }

    fn slot(&self, binding: BindingId) -> Option<Variable> {
        let binding = &self.analysis[binding];
        let Storage::Slot(slot) = binding.storage else { return None };
        Some(Variable {
            depth: self.analysis[self.unit.scope].heap_depth - self.analysis[binding.scope].heap_depth,
            slot,
        })
    }

    pub(super) fn private_key(&self, binding: BindingId) -> PrivateKey {
        // Only a forged eval site has a private name outside a slot, and the verifier refuses the result.
        let Variable { depth, slot } = self.slot(binding).unwrap_or(Variable { depth: u32::MAX, slot: 0 });
        PrivateKey { depth, slot }
    }

    /// Reads a binding. The result is its own register if it has one, and otherwise `dst` or a new temporary.
    pub(super) fn read_binding(&mut self, binding: BindingId, checked: bool, dst: Option<Reg>) -> Reg {
        let info = &self.analysis[binding];
        let shown = |this: &mut Self| {
            if info.name == Atom::THIS { this.name("this") } else { this.atom_name(info.name) }
        };
        if let Some(register) = self.home(binding) {
            if checked {
                let name = shown(self);
                self.emit(I::CheckInitialized { value: In(register), name });
            }
            return register;
        }
        let dst = Out(dst.unwrap_or_else(|| self.temporary()));
        let instruction = match (self.slot(binding), info.storage) {
            (Some(variable), _) if checked => I::GetScopedChecked { dst, variable, name: shown(self) },
            (Some(variable), _) => I::GetScoped { dst, variable },
            (_, Storage::Import(index)) => I::GetImport { dst, import: ImportIndex(index) },
            _ => I::GetGlobal { dst, name: shown(self), or_undefined: false },
        };
        let lacks_name = matches!(instruction, I::GetScoped { .. });
        self.emit(instruction);
        if lacks_name {
            self.name_variable(info.name);
        }
        dst.0
    }

    /// Stores with no checks.
    pub(super) fn write_binding(&mut self, binding: BindingId, value: Src) {
        if let Some(variable) = self.slot(binding) {
            self.emit(I::SetScoped { variable, value });
        }
        if let Some(register) = self.home(binding) {
            self.copy(register, value);
        }
    }

    /// The binding of a reference, unless that is global.
    pub(super) fn local_binding(&self, reference: ReferenceId) -> Option<BindingId> {
        self.analysis[reference].binding.filter(|&it| self.analysis[it].storage != Storage::Global)
    }

    pub(super) fn has_usage(&self, reference: ReferenceId, usage: Usage) -> bool {
        self.analysis[reference].usage.intersects(usage)
    }

    /// The register that the reference certainly means.
    pub(super) fn register_of(&self, reference: ReferenceId) -> Option<Reg> {
        self.home(self.analysis[reference].binding.filter(|_| !self.has_usage(reference, Usage::DYNAMIC))?)
    }

    /// The register that is all that a store to the reference has to write.
    pub(super) fn assignable_register(&self, reference: ReferenceId) -> Option<Reg> {
        self.register_of(reference).filter(|_| self.stores_quietly(reference))
    }

    /// Whether a store to the reference can neither throw nor run code.
    pub(super) fn stores_quietly(&self, reference: ReferenceId) -> bool {
        self.local_binding(reference).map(|it| &self.analysis[it]).is_some_and(|binding| {
            (binding.kind.is_mutable() || self.has_usage(reference, Usage::INITIALIZES))
                && binding.declared_type.is_none()
                && !self.has_usage(reference, Usage::CHECKED | Usage::DYNAMIC)
        })
    }

    /// Like `read_binding`, as if no `with` object or variable object had the name.
    pub(super) fn read_static(
        &mut self,
        reference: ReferenceId,
        or_undefined: bool,
        dst: Option<Reg>,
    ) -> Reg {
        if let Some(binding) = self.local_binding(reference) {
            return self.read_binding(binding, self.has_usage(reference, Usage::CHECKED), dst);
        }
        let (dst, name) =
            (dst.unwrap_or_else(|| self.temporary()), self.atom_name(self.analysis[reference].name));
        self.emit(I::GetGlobal { dst: Out(dst), name, or_undefined });
        dst
    }

    pub(super) fn write_static(&mut self, reference: ReferenceId, value: Src) {
        let name = self.analysis[reference].name;
        let initializes = self.has_usage(reference, Usage::INITIALIZES);
        let Some(binding) = self.local_binding(reference) else {
            self.check_type(self.analysis[reference].binding, value);
            if initializes {
                let name = self.atom_string(name);
                return self.perform(RuntimeOp::InitializeGlobalLexical, &[name, value]);
            }
            let name = self.atom_name(name);
            return self.emit(I::SetGlobal { name, value });
        };
        if self.has_usage(reference, Usage::CHECKED) {
            let mark = self.mark();
            self.read_binding(binding, true, None);
            self.release(mark);
        }
        let kind = self.analysis[binding].kind;
        if initializes || kind.is_mutable() {
            self.check_type(Some(binding), value);
            self.write_binding(binding, value);
        } else if kind != Kind::FunctionName || self.is_strict() {
            self.throw_error(RuntimeOp::ThrowTypeError, "Assignment to constant variable.");
        }
    }

    fn check_type(&mut self, binding: Option<BindingId>, value: Src) {
        let Some(binding) = binding.map(|it| &self.analysis[it]) else { return };
        if let Some(expected) = binding.declared_type {
            let (expected, name) = (self.string(type_text(expected)), self.atom_string(binding.name));
            self.perform(RuntimeOp::CheckType, &[value, expected, name]);
        }
    }

    /// Gives a register with the object that has the name, or undefined. `this` receives the same if it is
    /// a `with` object, and otherwise undefined.
    pub(super) fn find_holder(&mut self, reference: ReferenceId, this: Option<Reg>) -> Reg {
        let analysis = self.analysis;
        let (holder, found) = (self.temporary(), self.label());
        let has_name = self.temporary();
        let key = self.atom_string(analysis[reference].name);
        let declaring = analysis[reference].binding.map(|it| analysis[it].scope);
        let scopes = analysis.chain(analysis[reference].scope).take_while(|&it| Some(it) != declaring);
        for binding in scopes.filter_map(|it| analysis[it].object) {
            let object = self.read_binding(binding, false, Some(holder));
            self.copy(holder, Register(object));
            let receiver = if analysis[binding].name == Atom::WITH_OBJECT {
                self.runtime(has_name, RuntimeOp::HasBinding, &[Register(holder), key]);
                Register(holder)
            } else {
                self.emit(I::HasProperty { dst: Out(has_name), object: In(holder), key });
                self.undefined()
            };
            this.into_iter().for_each(|this| self.copy(this, receiver));
            self.emit(I::JumpTruthy { value: In(has_name), when: true, target: found });
        }
        this.into_iter().chain([holder]).for_each(|register| self.set(register, Constant::Undefined));
        self.bind(found);
        self.release(has_name as usize);
        holder
    }

    /// Emits `on_object` for when `holder` is an object, with the name as a constant, and `otherwise`.
    pub(super) fn split_on_holder(
        &mut self,
        reference: ReferenceId,
        holder: Reg,
        on_object: impl FnOnce(&mut Self, Src, Src),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let (unheld, end) = (self.label(), self.label());
        self.emit(I::JumpUndefined { value: In(holder), when: true, target: unheld });
        let (name, strict) = (self.atom_string(self.analysis[reference].name), self.strictness());
        on_object(self, name, strict);
        self.jump(end);
        self.bind(unheld);
        otherwise(self);
        self.bind(end);
    }

    pub(super) fn read_held(&mut self, reference: ReferenceId, holder: Reg, or_undefined: bool, dst: Reg) {
        self.split_on_holder(
            reference,
            holder,
            |this, name, strict| this.runtime(dst, RuntimeOp::GetBinding, &[Register(holder), name, strict]),
            |this| {
                let value = this.read_static(reference, or_undefined, Some(dst));
                this.copy(dst, Register(value));
            },
        );
    }

    pub(super) fn read_identifier(&mut self, identifier: &IdentifierReference, or_undefined: bool, dst: Reg) {
        let reference = ReferenceId::of(identifier);
        self.at(identifier.span);
        if self.has_usage(reference, Usage::DYNAMIC) {
            let holder = self.find_holder(reference, None);
            self.read_held(reference, holder, or_undefined, dst);
        } else {
            let value = self.read_static(reference, or_undefined, Some(dst));
            self.copy(dst, Register(value));
        }
    }

    pub(super) fn implicit_binding(&self, which: Implicit) -> Option<BindingId> {
        self.analysis[self.analysis[self.unit.function].receiver].implicit(which)
    }

    /// Reads `this` or its like, in the manner of `read_binding`.
    pub(super) fn read_implicit(&mut self, which: Implicit, dst: Option<Reg>) -> Reg {
        let Some(binding) = self.implicit_binding(which) else {
            let dst = dst.unwrap_or_else(|| self.temporary());
            self.set(dst, Constant::Undefined);
            return dst;
        };
        self.read_binding(binding, self.analysis[binding].checked && !self.unit.this_is_bound, dst)
    }
}

pub(super) fn type_text(name: TypeName) -> &'static str {
    match name {
        TypeName::Undefined => "undefined",
        TypeName::Object => "object",
        TypeName::Boolean => "boolean",
        TypeName::Number => "number",
        TypeName::String => "string",
        TypeName::Symbol => "symbol",
        TypeName::BigInt => "bigint",
        TypeName::Function => "function",
    }
}
