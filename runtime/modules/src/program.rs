//! The code that a host starts: it is loaded and linked, and then run.

use std::path::Path;
use std::sync::Arc;

use gbc_bytecode::{Goal, Phase, VerifiedModule};
use gbc_core::*;

use crate::graph::{Body, Module, evaluate, link, namespace};
use crate::load::{Modules, check_profile, compile, instantiate, is_json, load};
use crate::resolve::{Origin, Purpose, Resolved, address};
use crate::{Content, ModuleError, built_in, commonjs};

/// Where the main program comes from.
pub enum Entry<'a> {
    File(&'a Path),
    /// Content that behaves as if it were at an address, which may be relative.
    Memory(&'a str, Content),
}

traced! {
    /// Linked code, of which nothing has run yet. It is an object so that a host can hold it like any value.
    pub struct Program {
        /// Absent for an import.
        entry: Option<CodeUnit>,
        /// Absent for a script.
        module: Option<Module>,
    }
}
impl ObjectData for Program {}

impl Program {
    /// `goal` is detected, or taken from an artifact, unless it is given. The outer error is about the entry
    /// itself.
    pub fn entry(vm: &Vm, entry: Entry, goal: Option<Goal>) -> Result<Completion<Data<Self>>, ModuleError> {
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
        Ok(code.and_then(|code| Self::main(vm, &resolved, code)))
    }

    fn main(vm: &Vm, resolved: &Resolved, code: Arc<VerifiedModule>) -> Completion<Data<Self>> {
        let unit = vm.load_unit(code, &resolved.address);
        let is_module = unit.module.goal() != Goal::Script;
        Modules::of(vm).setup().entry.get_or_init(|| resolved.address.clone().into());
        Modules::of(vm).main_script.set((!is_module).then_some(unit));
        let module =
            is_module.then(|| Modules::of(vm).add(vm, resolved, Purpose::Import, instantiate(vm, unit)));
        module.inspect(|module| module.is_main.set(true));
        Self { entry: Some(unit), module }.link(vm)
    }

    /// A module that the host imports.
    pub fn import(vm: &Vm, specifier: &str) -> Completion<Data<Self>> {
        let kind = is_json(specifier).then_some("json");
        let module = load(
            vm,
            Modules::of(vm).setup().resolver.base(),
            specifier,
            Phase::Evaluation,
            kind,
            |_| Ok(()),
        )?;
        built_in::expose(vm, module, None)?;
        Self { entry: None, module: Some(module) }.link(vm)
    }

    fn link(self, vm: &Vm) -> Completion<Data<Self>> {
        self.module.map_or(Ok(()), |module| link(vm, module))?;
        Ok(vm.new_exotic(None, Kind::Data, self))
    }

    /// Runs it as far as it gets without the job queue. It gives the promise of a module's evaluation, and
    /// otherwise undefined.
    pub fn start(&self, vm: &Vm) -> Completion {
        match (self.entry, self.module) {
            (Some(unit), None) => unit.completion.set(vm.run_script(unit)?),
            (Some(unit), Some(module)) if matches!(module.body, Body::CommonJs { .. }) => {
                unit.completion.set(commonjs::run(vm, module, unit, None)?)
            }
            (_, Some(module)) => return Ok(evaluate(vm, module)?.into()),
            (None, None) => {}
        }
        Ok(Value::UNDEFINED)
    }

    /// The namespace of its module. For a CommonJS entry or a script, what [`Self::result`] gives.
    pub fn exports(&self, vm: &Vm) -> Value {
        match (self.entry, self.module) {
            (Some(unit), _) if unit.module.goal() != Goal::Module => unit.completion.get(),
            (_, module) => module.map(|module| namespace(vm, module, false)).unwrap_or_default(),
        }
    }

    /// The namespace of an import. For an entry, the value of its last expression statement or `module.exports`.
    pub fn result(&self, vm: &Vm) -> Value {
        self.entry.map_or_else(|| self.exports(vm), |unit| unit.completion.get())
    }
}

/// Runs text as a script of the current realm, and gives its completion value.
pub fn evaluate_script(vm: &Vm, text: &str, address: &str) -> Completion {
    vm.run_script(vm.load_unit(compile(vm, text, address, Some(Goal::Script))?, address))
}
