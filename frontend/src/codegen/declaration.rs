//! Declarations, and the hoisting of functions.

use gbc_bytecode::{Goal, HoistedFunction};

use super::emit::Role;
use super::*;

impl<'a> Generator<'_, 'a> {
    pub(super) fn declaration(&mut self, declaration: &Declaration<'a>) {
        match declaration {
            Declaration::VariableDeclaration(it) => self.variable_declaration(it),
            Declaration::FunctionDeclaration(it) => {
                it.id.iter().for_each(|name| self.assign_hoisted_variable(name))
            }
            Declaration::ClassDeclaration(it) => self.class_declaration(it),
            _ => self.fail("this TypeScript declaration is not supported here"),
        }
    }

    pub(super) fn variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        let (mark, kind) = (self.mark(), declaration.kind);
        for VariableDeclarator { id, init, .. } in &declaration.declarations {
            match (id, init) {
                (BindingPattern::BindingIdentifier(name), Some(init)) => {
                    let reference = ReferenceId::of_binding(name);
                    let function_name = FunctionName::Variable(self.analysis[reference].name);
                    if kind.is_using() {
                        let value = self.named_operand(init, function_name, None, false);
                        let value = self.in_register(value, None);
                        self.declare_with(kind, id, value);
                    } else {
                        let place = self.variable_place(reference);
                        self.assign(place, init, function_name, None, name.span);
                    }
                }
                (BindingPattern::BindingIdentifier(name), None) if !kind.is_var() => {
                    self.declare_undefined(ReferenceId::of_binding(name));
                }
                (_, Some(init)) => {
                    let value = self.operand_register(init, None, true);
                    self.declare_with(kind, id, value);
                }
                (_, None) => {}
            }
            self.release(mark);
        }
    }

    pub(super) fn declare_with(
        &mut self,
        kind: VariableDeclarationKind,
        pattern: &BindingPattern<'a>,
        value: Reg,
    ) {
        if let BindingPattern::BindingIdentifier(name) = pattern
            && kind.is_using()
        {
            self.add_resource(name, Register(value));
        }
        self.destructure(Target::Binding(pattern), value);
    }

    /// `let name;`, which no declared type applies to.
    fn declare_undefined(&mut self, reference: ReferenceId) {
        let Some(binding) = self.local_binding(reference) else {
            let (name, value) = (self.atom_string(self.analysis[reference].name), self.undefined());
            return self.perform(RuntimeOp::InitializeGlobalLexical, &[name, value]);
        };
        let is_blank = match self.home(binding) {
            Some(register) => self.role(register) == Role::BlankVariable,
            None => !self.analysis[binding].checked,
        };
        if !is_blank {
            let value = self.undefined();
            self.write_binding(binding, value);
        }
    }

    fn class_declaration(&mut self, it: &Class<'a>) {
        let class = self.temporary();
        let name =
            FunctionName::Text(self.strings.index(it.id.as_ref().map_or("default", |it| it.name.as_str())));
        self.class(it, name, class);
        match &it.id {
            Some(name) => self.write_static(ReferenceId::of_binding(name), Register(class)),
            None => self.write_binding(self.default_export(), Register(class)),
        }
    }

    pub(super) fn export_default(&mut self, it: &ExportDefaultDeclaration<'a>) {
        if let ExportDefaultDeclarationKind::ClassDeclaration(class) = &it.declaration {
            self.class_declaration(class);
        } else if let Some(expression) = it.declaration.as_expression() {
            let name = FunctionName::Text(self.strings.index("default"));
            let value = self.named_operand(expression, name, None, false);
            self.write_binding(self.default_export(), value);
        }
    }

    fn default_export(&self) -> BindingId {
        self.analysis
            .find(self.unit.scope, Atom::DEFAULT_EXPORT)
            .expect("analysis has declared the default export")
    }

    /// Creates the functions that `statements` declare.
    pub(super) fn hoist_functions(&mut self, statements: &[Statement<'a>]) {
        for mut statement in statements {
            while let Statement::LabeledStatement(it) = statement {
                statement = &it.body;
            }
            match statement {
                Statement::FunctionDeclaration(it) => self.hoist_function(it),
                Statement::ExportDeclaration(it) => {
                    if let Declaration::FunctionDeclaration(it) = &it.declaration {
                        self.hoist_function(it);
                    }
                }
                Statement::ExportDefaultDeclaration(it) => {
                    if let ExportDefaultDeclarationKind::FunctionDeclaration(it) = &it.declaration {
                        self.hoist_function(it);
                    }
                }
                _ => {}
            }
        }
    }

    fn hoist_function(&mut self, it: &Function<'a>) {
        if !self.unit.reachable {
            return;
        }
        let name = self.strings.index(it.id.as_ref().map_or("default", |it| it.name.as_str()));
        let function = self.compile_function(it, name, it.span);
        let atom =
            it.id.as_ref().map_or(Atom::DEFAULT_EXPORT, |it| self.analysis[ReferenceId::of_binding(it)].name);
        let binding = self
            .analysis
            .find(self.unit.scope, atom)
            .filter(|&it| self.analysis[it].storage != Storage::Global);
        if self.tree.goal == Goal::Module
            && self.unit.scope == self.analysis[self.analysis.top].root
            && let Some(Storage::Slot(slot)) = binding.map(|it| self.analysis[it].storage)
        {
            return self.plan.hoisted.push(HoistedFunction { slot, function });
        }
        let mark = self.mark();
        let closure = binding.and_then(|it| self.home(it)).unwrap_or_else(|| self.temporary());
        self.emit(I::NewFunction { dst: Out(closure), function });
        match binding {
            Some(binding) => self.write_binding(binding, Register(closure)),
            None => self.write_outer_variable(atom, Register(closure), RuntimeOp::InitializeGlobalFunction),
        }
        self.release(mark);
    }

    /// Annex B: reaching a block-level function copies it to the `var` of the same name.
    fn assign_hoisted_variable(&mut self, name: &BindingIdentifier<'a>) {
        let reference = ReferenceId::of_binding(name);
        let Some(&variable) = self.analysis.hoisted_functions.get(&reference) else { return };
        let function = Register(self.read_static(reference, false, None));
        match variable {
            Some(variable) => self.write_binding(variable, function),
            None => self.write_outer_variable(
                self.analysis[reference].name,
                function,
                RuntimeOp::SetHoistedGlobal,
            ),
        }
    }

    /// Stores to a variable of the function that called `eval`, or else to a global with `global_op`.
    fn write_outer_variable(&mut self, name: Atom, value: Src, global_op: RuntimeOp) {
        let key = self.atom_string(name);
        let Some(scope) = self.analysis.outer_variables else {
            return self.perform(global_op, &[key, value]);
        };
        if let Some(binding) = self.analysis.find(scope, name) {
            return self.write_binding(binding, value);
        }
        if let Some(object) = self.analysis[scope].object {
            let object = self.read_binding(object, false, None);
            self.perform(RuntimeOp::DefineField, &[Register(object), key, value]);
        }
    }

    /// Creates the variables that this code declares outside its own scopes.
    pub(super) fn declare_outer_variables(&mut self) {
        let analysis = self.analysis;
        let mark = self.mark();
        for &(name, kind) in &analysis.outer_declarations {
            let Some(scope) = analysis.outer_variables else {
                self.plan
                    .globals
                    .push(bytecode::GlobalDeclaration { name: self.strings.index_of(name), kind });
                continue;
            };
            let Some(object) = analysis[scope].object.filter(|_| analysis.find(scope, name).is_none()) else {
                continue;
            };
            let (object, exists, target) =
                (self.read_binding(object, false, None), self.temporary(), self.label());
            let (key, value) = (self.atom_string(name), self.undefined());
            self.emit(I::HasProperty { dst: Out(exists), object: In(object), key });
            self.emit(I::JumpTruthy { value: In(exists), when: true, target });
            self.runtime(exists, RuntimeOp::DefineField, &[Register(object), key, value]);
            self.bind(target);
            self.release(mark);
        }
    }
}
