//! One instance of a verified module in a realm. Its parts are made when they are first needed.

use std::sync::Arc;

use gbc_bytecode::{FunctionIndex, ScopeIndex, StringIndex, TextRef, VerifiedModule};

use super::{CodeData, ScopeInfoData};
use crate::*;

pub type CodeUnit = Gc<Managed<UnitData>>;

traced! {
    pub struct UnitData {
        pub module: Arc<VerifiedModule>,
        /// Where it was loaded from: what stack traces show, and what imports are relative to.
        pub address: String,
        pub realm: Realm,
        /// The module system's record of it.
        pub host: Field<Value>,
        /// The completion value of a module's body.
        pub completion: Field<Value>,
        /// For eval code, the unit that it was called from.
        pub(crate) caller: Field<Option<CodeUnit>>,
        strings: FixedArray,
        functions: FixedArray,
        scopes: FixedArray,
        imports: GcRefCell<Vec<Option<(Scope, u32)>>>,
        size: ModuleSize,
    }
}

struct ModuleSize(usize);

impl Trace for ModuleSize {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.count_owned(self.0);
    }
}

impl UnitData {
    /// An interned string.
    #[inline]
    pub fn string(&self, vm: &Vm, index: StringIndex) -> JsString {
        self.strings.get(index.0 as usize).as_string().unwrap_or_else(|| self.make_string(vm, index))
    }

    #[inline(never)]
    fn make_string(&self, vm: &Vm, index: StringIndex) -> JsString {
        let string = match self.module.string(index) {
            TextRef::Latin1(units) => vm.intern(Chars::Latin1(units)),
            wide => vm.intern(Chars::Utf16(&wide.code_units().collect::<Vec<_>>())),
        };
        self.strings.set(index.0 as usize, string.into());
        string
    }

    pub fn key(&self, vm: &Vm, index: StringIndex) -> Key {
        self.string(vm, index).to_key(vm)
    }

    /// Makes an import an alias of a scope's slot. Every import must be bound before any code runs.
    pub fn bind_import(&self, index: u32, scope: Scope, slot: u32) {
        assert!(scope.info().is_variable(slot));
        let mut imports = self.imports.borrow_mut_adding([scope]);
        imports[index as usize].get_or_insert((scope, slot));
    }

    pub fn import(&self, index: u32) -> Option<(Scope, u32)> {
        match self.caller.get() {
            Some(caller) => caller.import(index),
            None => self.imports.borrow().get(index as usize).copied().flatten(),
        }
    }

    pub fn import_name(&self, vm: &Vm, index: u32) -> Key {
        match self.caller.get() {
            Some(caller) => caller.import_name(vm, index),
            None => self
                .module
                .plan()
                .imports
                .get(index as usize)
                .map_or(vm.names.default, |import| self.key(vm, import.local_name)),
        }
    }

    /// Makes scope `index` of eval code the same scope as one of its caller's.
    pub(crate) fn alias_scope(&self, index: usize, info: ScopeInfo) {
        self.scopes.set(index, info.pack());
    }
}

fn made<T: Trace + 'static>(table: FixedArray, index: u32) -> Option<Gc<Managed<T>>> {
    table.get(index as usize).as_cell()?.downcast()
}

impl Vm {
    /// Loads a module into the current realm. The caller has checked its profile.
    pub fn load_unit(&self, module: Arc<VerifiedModule>, address: &str) -> CodeUnit {
        let table = |length| FixedArray::new(self, length, Value::UNDEFINED);
        let (strings, functions, scopes) =
            (table(module.string_count()), table(module.function_count()), table(module.scope_count()));
        self.charge(module.bytes().len());
        self.manage(UnitData {
            imports: GcRefCell::new(vec![None; module.plan().imports.len()]),
            size: ModuleSize(module.bytes().len()),
            module,
            address: address.into(),
            realm: self.realm(),
            host: Field::default(),
            completion: Field::default(),
            caller: Field::default(),
            strings,
            functions,
            scopes,
        })
    }

    pub fn unit_code(&self, unit: CodeUnit, index: FunctionIndex) -> Code {
        made(unit.functions, index.0).unwrap_or_else(|| {
            let code = self.manage(CodeData::new(self, unit, index));
            unit.functions.set(index.0 as usize, code.pack());
            code
        })
    }

    /// Panics unless `scope` is an instance of the function's outer scope.
    pub fn unit_closure(&self, unit: CodeUnit, index: FunctionIndex, scope: Option<Scope>) -> Closure {
        Closure::new(self, self.unit_code(unit, index), scope)
    }

    pub fn scope_info(&self, unit: CodeUnit, index: ScopeIndex) -> ScopeInfo {
        made(unit.scopes, index.0).unwrap_or_else(|| {
            let info = self.manage(ScopeInfoData::new(self, unit, index));
            unit.scopes.set(index.0 as usize, info.pack());
            info
        })
    }

    /// Instantiates the scope of a module's top-level bindings.
    pub fn module_scope(&self, unit: CodeUnit) -> Scope {
        self.new_scope(self.scope_info(unit, ScopeIndex(0)), None)
    }
}
