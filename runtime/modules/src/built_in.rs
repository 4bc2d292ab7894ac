//! The `node:` modules, as an importer sees them.

use gbc_bytecode::{Export, StringIndex};
use gbc_core::*;

use crate::graph::Module;

/// Modules that the host makes on first use.
pub struct BuiltIns {
    /// Whether there is one at an address such as `node:fs`.
    pub exists: fn(&str) -> bool,
    /// Gives its `module.exports`.
    pub load: fn(&Vm, &str) -> Completion,
}

/// Gives a built-in module the export `name`, or else all of them. Those that nobody asks for are not read,
/// since many are getters that load more code.
pub(crate) fn expose(vm: &Vm, module: Module, name: Option<Key>) -> Completion<()> {
    let Some(exports) = module.built_in.get() else { return Ok(()) };
    let names = match name {
        Some(name) => List::collect(vm, exports.has_property(vm, name)?.then_some(name)),
        None => exports.enumerable_own_keys(vm)?,
    };
    for name in names.iter().filter(|name| !module.values.borrow().contains_key(name)) {
        module.set_value(vm, name, exports.get(vm, name)?);
    }
    Ok(())
}

/// Exposes what `unit` takes from its request number `request`, which led to `target`.
pub(crate) fn expose_requested(vm: &Vm, unit: CodeUnit, request: u32, target: Module) -> Completion<()> {
    if target.built_in.get().is_none() {
        return Ok(());
    }
    let plan = unit.module.plan();
    let passed_on = plan.exports.iter().filter_map(|export| match *export {
        Export::Indirect { request, import, .. } => Some((request, import)),
        Export::Star { request } => Some((request, None)),
        Export::Local { .. } => None,
    });
    let key = |name: StringIndex| unit.key(vm, name);
    let taken = plan.imports.iter().map(|import| (import.request, import.name)).chain(passed_on);
    taken.filter(|&(from, _)| from == request).try_for_each(|(_, name)| expose(vm, target, name.map(key)))
}
