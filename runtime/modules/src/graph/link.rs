//! `Link`, with `InitializeEnvironment`.

use gbc_bytecode::{Export, StringIndex};
use gbc_core::*;
use rustc_hash::FxHashSet;

use super::exports::{Resolution, resolve_import};
use super::{Binding, Body, Module, Status, walk};
use crate::load::load_requests;

/// Loads and links all that `root` leads to. If that fails, no module has changed its status.
pub(crate) fn link(vm: &Vm, root: Module) -> Completion<()> {
    let mut unlinked = Vec::new();
    let enter = |module: Module| match module.status.get() {
        Status::New => vm.poll().and_then(|()| load_requests(vm, module)).map(|()| true),
        _ => Ok(false),
    };
    walk(root, &mut FxHashSet::default(), enter, |module| unlinked.push(module))?;
    unlinked.iter().try_for_each(|&module| bind_imports(vm, module))?;
    for module in unlinked {
        if let Body::Code { unit, scope } = module.body {
            for hoisted in &unit.module.plan().hoisted {
                scope.set(vm, hoisted.slot, vm.unit_closure(unit, hoisted.function, Some(scope)).into());
            }
        }
        module.status.set(Status::Linked);
    }
    Ok(())
}

fn bind_imports(vm: &Vm, module: Module) -> Completion<()> {
    vm.poll()?;
    let Some(unit) = module.code() else { return Ok(()) };
    let plan = unit.module.plan();
    for export in &plan.exports {
        if let Export::Indirect { request, import: name @ Some(_), .. } = *export {
            require_binding(vm, module, unit, request, name)?;
        }
    }
    for (index, import) in (0..).zip(&plan.imports) {
        let Binding { scope, slot } = require_binding(vm, module, unit, import.request, import.name)?;
        unit.bind_import(index, scope, slot);
    }
    Ok(())
}

fn require_binding(
    vm: &Vm,
    module: Module,
    unit: CodeUnit,
    request: u32,
    name: Option<StringIndex>,
) -> Completion<Binding> {
    let problem = match resolve_import(vm, module, request, name) {
        Resolution::Found { binding } => return Ok(binding),
        Resolution::Missing => "does not provide an export",
        Resolution::Ambiguous => "has conflicting star exports",
    };
    let specifier = unit.module.string(unit.module.plan().requests[request as usize].specifier);
    let name = name.map(|name| unit.module.string(name).to_string()).unwrap_or_default();
    Err(vm.syntax_error(format_args!(
        "The module '{specifier}' {problem} named '{name}', which {} asks for",
        module.address
    )))
}
