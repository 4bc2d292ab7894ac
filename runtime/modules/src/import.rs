//! The ways into a module graph: an entry, an import by the host, and `import()`.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use gbc_bytecode::{Goal, Phase, VerifiedModule};
use gbc_core::*;
use rustc_hash::FxHashSet;

use crate::graph::{asynchronous_dependencies, evaluate, link, namespace};
use crate::load::{Modules, check_profile, compile, instantiate, is_json, load, unsupported_attribute};
use crate::resolve::{Origin, Purpose, Resolved, address};
use crate::{Content, ModuleError, commonjs};

/// The program that a host starts.
pub enum Entry<'a> {
    File(&'a Path),
    /// Content that behaves as if it were at an address, which may be relative.
    Memory(&'a str, Content),
}

/// An entry that has run as far as it can without the job queue.
#[derive(Clone, Copy)]
pub struct Started {
    /// The promise of an ECMAScript module's evaluation, and otherwise undefined.
    pub evaluation: Value,
    /// For [`completion_value`] alone: no script may see it.
    pub program: Value,
}

/// The value of an entry's last expression statement, or its `module.exports`.
pub fn completion_value(program: Value) -> Value {
    let unit: Option<CodeUnit> = program.as_cell().and_then(Gc::downcast);
    unit.map(|unit| unit.completion.get()).unwrap_or_default()
}

/// Runs an entry. `goal` is detected, or taken from an artifact, unless it is given. The outer error comes
/// before any script has run.
pub fn run_entry(vm: &Vm, entry: Entry, goal: Option<Goal>) -> Result<Completion<Started>, ModuleError> {
    let modules = Modules::of(vm);
    let resolver = &modules.setup().resolver;
    let resolved = match entry {
        Entry::File(path) => resolver.resolve_entry(path)?,
        Entry::Memory(name, content) => {
            let is_located = address::is_location(name) || name.contains(':');
            let name = if is_located { name.into() } else { format!("./{name}") };
            Resolved::new(address::join(resolver.base(), &name), Origin::Memory(content))
        }
    };
    let address = resolved.address.as_str();
    if is_json(address) {
        return Err(ModuleError::Read(address.into(), std::io::Error::other("JSON is not a program")));
    }
    let code = match resolver.read(&resolved)? {
        Content::Source(text) => compile(vm, &text, address, goal),
        Content::Bytecode(code) => {
            check_profile(vm, &code, address)?;
            if let Some(asked) = goal.filter(|&asked| asked != code.goal()) {
                return Err(ModuleError::GoalConflict {
                    address: address.into(),
                    asked,
                    recorded: code.goal(),
                });
            }
            Ok(code)
        }
    };
    Ok(code.and_then(|code| start(vm, &resolved, code)))
}

fn start(vm: &Vm, resolved: &Resolved, code: Arc<VerifiedModule>) -> Completion<Started> {
    let unit = vm.load_unit(code, &resolved.address);
    let mut evaluation = Value::UNDEFINED;
    if unit.module.goal() == Goal::Script {
        unit.completion.set(vm.run_script(unit)?);
    } else {
        let module = Modules::of(vm).add(vm, resolved, Purpose::Import, instantiate(vm, unit));
        module.is_main.set(true);
        if unit.module.goal() == Goal::CommonJs {
            unit.completion.set(commonjs::run(vm, module, unit)?);
        } else {
            link(vm, module)?;
            evaluation = evaluate(vm, module)?.into();
        }
    }
    Ok(Started { evaluation, program: unit.pack() })
}

/// Runs text as a script of the current realm, and gives its completion value.
pub fn evaluate_script(vm: &Vm, text: &str, address: &str) -> Completion {
    vm.run_script(vm.load_unit(compile(vm, text, address, Some(Goal::Script))?, address))
}

/// Imports a module for the host, and gives the promise of its evaluation and its namespace.
pub fn import(vm: &Vm, specifier: &str) -> Completion<(Data<Promise>, Value)> {
    let kind = is_json(specifier).then_some("json");
    let module = load(vm, Modules::of(vm).setup().resolver.base(), specifier, Phase::Evaluation, kind)?;
    link(vm, module)?;
    Ok((evaluate(vm, module)?, namespace(vm, module, false)))
}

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
        let module = load(vm, &import.unit.address, &import.specifier.to_string(), phase, kind.as_deref())?;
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
