//! Module records, and the specification's algorithms on them.
//!
//! No walk recurses, so a graph may be as deep as memory allows. The VM keeps every record for as long as it
//! lives, so a `Vec` may hold them.

mod evaluate;
mod exports;
mod link;
mod namespace;

use std::cell::Cell;

use gbc_bytecode::{FunctionFlags, FunctionIndex, Phase};
use gbc_core::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::evaluate::{asynchronous_dependencies, evaluate, evaluate_now};
pub(crate) use self::exports::Binding;
use self::exports::Exports;
pub(crate) use self::link::link;
pub(crate) use self::namespace::namespace;
pub use self::namespace::{is_namespace, namespace_keys};

pub(crate) type Module = Gc<Managed<Record>>;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Status {
    /// Its requests may not all have been loaded.
    New,
    Linked,
    Evaluating,
    EvaluatingAsync,
    Evaluated,
}

traced! {
    #[derive(Clone, Copy)]
    pub(crate) enum Body {
        Code { unit: CodeUnit, scope: Scope },
        CommonJs { unit: CodeUnit },
        /// JSON, a source object or a host module: exports that have their values from the start.
        Values,
    }
}

traced! {
    pub(crate) struct Record {
        pub address: String,
        pub url: String,
        pub body: Body,
        pub is_main: Cell<bool>,
        pub meta: Field<Option<Object>>,
        /// The `module` object of CommonJS code that has started, or of anything else that was required.
        pub common_js: Field<Option<Object>>,
        /// The exports of a `node:` module.
        pub built_in: Field<Option<Object>>,
        /// One for each request of the plan, as far as they have been loaded.
        pub requested: GcRefCell<Vec<Module>>,
        /// The exports of a body that is not `Code`, each in the one slot of its scope.
        pub values: GcRefCell<FxHashMap<Key, Scope>>,
        pub status: Cell<Status>,
        exports: Exports,
        /// The namespace, then the deferred namespace.
        namespaces: [Field<Option<Scope>>; 2],
        evaluation: evaluate::Progress,
    }
}

impl Record {
    pub fn new(address: String, url: String, body: Body) -> Self {
        Self {
            address,
            url,
            body,
            is_main: false.into(),
            meta: Field::default(),
            common_js: Field::default(),
            built_in: Field::default(),
            requested: GcRefCell::default(),
            values: GcRefCell::default(),
            status: if matches!(body, Body::Values) { Status::Evaluated } else { Status::New }.into(),
            exports: Exports::default(),
            namespaces: Default::default(),
            evaluation: evaluate::Progress::default(),
        }
    }

    /// The unit of an ECMAScript module.
    pub fn code(&self) -> Option<CodeUnit> {
        if let Body::Code { unit, .. } = self.body { Some(unit) } else { None }
    }

    pub fn unit(&self) -> Option<CodeUnit> {
        if let Body::Code { unit, .. } | Body::CommonJs { unit } = self.body { Some(unit) } else { None }
    }

    /// The binding of an export of a body that is not `Code`. It starts as undefined.
    pub fn value_binding(&self, vm: &Vm, name: Key) -> Binding {
        let known = self.values.borrow().get(&name).copied();
        let scope = known.unwrap_or_else(|| {
            let scope = binding_scope(vm, Value::UNDEFINED);
            self.values.borrow_mut(vm).insert(name, scope);
            scope
        });
        Binding { scope, slot: 0 }
    }

    pub fn set_value(&self, vm: &Vm, name: Key, value: Value) {
        self.value_binding(vm, name).scope.set(vm, 0, value);
    }

    fn has_top_level_await(&self) -> bool {
        let flags = self.code().map(|unit| unit.module.function_header(FunctionIndex(0)).flags);
        flags.is_some_and(|flags| flags.contains(FunctionFlags::ASYNC))
    }

    /// The module that a request of the plan led to, and the phase that it asks for.
    fn request(&self, index: u32) -> Option<(Module, Phase)> {
        let module = *self.requested.borrow().get(index as usize)?;
        Some((module, self.code()?.module.plan().requests[index as usize].phase))
    }
}

fn binding_scope(vm: &Vm, value: Value) -> Scope {
    let scope = vm.synthetic_scope(1);
    scope.set(vm, 0, value);
    scope
}

/// Visits each module that can be reached from `root` once, in the order of a depth-first search. `enter` says
/// whether to go on to the requests of a module.
pub(crate) fn walk(
    root: Module,
    seen: &mut FxHashSet<Module>,
    mut enter: impl FnMut(Module) -> Completion<bool>,
    mut leave: impl FnMut(Module),
) -> Completion<()> {
    let mut path = Vec::new();
    let mut next = Some(root);
    loop {
        if let Some(module) = next.filter(|&module| seen.insert(module))
            && enter(module)?
        {
            path.push((module, 0));
        }
        let Some((module, position)) = path.last_mut() else { return Ok(()) };
        next = module.requested.borrow().get(*position).copied();
        *position += 1;
        if next.is_none() {
            leave(*module);
            path.pop();
        }
    }
}
