//! `import()`, `import.defer()` and `import.source()`.

use std::cell::Cell;

use gbc_bytecode::Phase;
use gbc_core::*;
use rustc_hash::FxHashSet;

use crate::graph::{asynchronous_dependencies, evaluate, link, namespace};
use crate::load::{Modules, as_module, load, unsupported_attribute};
use crate::{built_in, computed};

traced! {
    struct DynamicImport {
        promise: Data<Promise>,
        unit: CodeUnit,
        specifier: JsString,
        kind: Option<JsString>,
        phase: Cell<Phase>,
        /// What the promise is resolved with, once so many evaluations have finished.
        result: Field<Value>,
        evaluations: Cell<usize>,
    }
}

/// `EvaluateImportCall`
pub(crate) fn dynamic_import(
    vm: &Vm,
    unit: CodeUnit,
    specifier: Value,
    options: Value,
    phase: Phase,
) -> Completion {
    let promise = vm.new_promise();
    match specifier.to_string(vm).and_then(|specifier| Ok((specifier, type_attribute(vm, options)?))) {
        Ok((specifier, kind)) => {
            let (phase, result, evaluations) = (phase.into(), Field::default(), Cell::new(0));
            let state =
                vm.manage(DynamicImport { promise, unit, specifier, kind, phase, result, evaluations });
            vm.await_value(Value::UNDEFINED, Continuation(continue_import), state.pack())?;
        }
        Err(thrown) => promise.reject(vm, vm.catch(thrown)?),
    }
    Ok(promise.into())
}

fn type_attribute(vm: &Vm, options: Value) -> Completion<Option<JsString>> {
    let object_unless_absent = |value: Value, what: &str| match value.as_object() {
        None if !value.is_undefined() => {
            Err(vm.type_error(format_args!("The {what} of import() must be an object")))
        }
        object => Ok(object),
    };
    let Some(options) = object_unless_absent(options, "options")? else { return Ok(None) };
    let Some(attributes) = object_unless_absent(options.get(vm, vm.key("with"))?, "attributes")? else {
        return Ok(None);
    };
    let (mut kind, mut unsupported) = (None, None);
    for key in attributes.enumerable_own_keys(vm)?.iter() {
        let value = attributes.get(vm, key)?.as_string();
        let value = value
            .ok_or_else(|| vm.type_error(format_args!("The import attribute \"{key}\" must be a string")))?;
        if key == vm.key("type") { kind = Some(value) } else { unsupported = Some(key) }
    }
    unsupported.map_or(Ok(kind), |key| Err(vm.type_error(unsupported_attribute(key))))
}

fn as_import(state: Value) -> Gc<Managed<DynamicImport>> {
    state.as_cell().and_then(Gc::downcast).expect("the state of the reaction is its import")
}

/// `ContinueDynamicImport`
fn continue_import(vm: &Vm, state: Value, _: Result<Value, Value>) -> Completion<()> {
    let import = as_import(state);
    let begin = || {
        let (kind, phase) = (import.kind.map(|kind| kind.to_string()), import.phase.get());
        let specifier = import.specifier.to_string();
        // Eval code is itself computed, so only the file that it was called from counts.
        let file = as_module(import.unit.host.get()).and_then(|module| module.unit());
        let file = file.or(Modules::of(vm).main_script.get());
        let permit = |resolved: &_| computed::check(vm, file, &specifier, resolved);
        let module = load(vm, &import.unit.address, &specifier, phase, kind.as_deref(), permit)?;
        built_in::expose(vm, module, None)?;
        link(vm, module)?;
        let (result, needed) = match phase {
            Phase::Evaluation => (namespace(vm, module, false), vec![module]),
            Phase::Defer => {
                (namespace(vm, module, true), asynchronous_dependencies(module, &mut FxHashSet::default())?)
            }
            Phase::Source => (module.value_binding(vm, vm.names.default).scope.get(0), Vec::new()),
        };
        import.result.set(result);
        import.evaluations.set(needed.len());
        for &module in &needed {
            evaluate(vm, module)?
                .subscribe(vm, Reaction::Native { continuation: Continuation(evaluated), state });
        }
        if needed.is_empty() { import.promise.resolve(vm, result) } else { Ok(()) }
    };
    vm.in_realm(import.unit.realm, begin)
        .or_else(|thrown| vm.catch(thrown).map(|error| import.promise.reject(vm, error)))
}

fn evaluated(vm: &Vm, state: Value, outcome: Result<Value, Value>) -> Completion<()> {
    let import = as_import(state);
    match outcome {
        Err(error) => import.promise.reject(vm, error),
        Ok(_) if import.evaluations.get() == 1 => import.promise.resolve(vm, import.result.get())?,
        Ok(_) => import.evaluations.update(|count| count - 1),
    }
    Ok(())
}
