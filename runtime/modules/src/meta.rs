//! `import.meta`

use gbc_core::*;

use crate::graph::Record;
use crate::load::{Modules, as_module};
use crate::resolve::{Purpose, address};

pub(crate) fn import_meta(vm: &Vm, unit: CodeUnit) -> Completion {
    let module = as_module(unit.host.get())
        .ok_or_else(|| vm.syntax_error("Cannot use import.meta outside a module"))?;
    if let Some(meta) = module.meta.get() {
        return Ok(meta.into());
    }
    static RESOLVE: Native = Native::new("resolve", 1, resolve);
    let meta = vm.new_object_with(None);
    if address::is_path(&module.address) {
        meta.define_field(vm, vm.key("dirname"), vm.string(directory_name(&module.address)))?;
        meta.define_field(vm, vm.key("filename"), vm.string(&module.address))?;
    }
    meta.define_field(vm, vm.key("main"), module.is_main.get())?;
    meta.define_field(vm, vm.names.resolve, vm.native_closure(&RESOLVE, module))?;
    meta.define_field(vm, vm.key("url"), vm.string(&module.url))?;
    module.meta.set(Some(meta));
    Ok(meta.into())
}

pub(crate) fn directory_name(file: &str) -> &str {
    let directory = address::directory(file);
    directory.strip_suffix('/').filter(|name| !name.is_empty()).unwrap_or(directory)
}

fn resolve(vm: &Vm, _: Value, args: Args) -> Completion {
    let (module, specifier) = (args.captures::<Record>(), args.get(0).to_string(vm)?.to_string());
    let url = match Modules::of(vm).setup().resolver.resolve(&specifier, &module.address, Purpose::Import) {
        Ok(resolved) => resolved.url(),
        // Programs also name files that are not modules, or that they have yet to write.
        Err(crate::ModuleError::NotFound { .. }) if address::is_location(&specifier) => {
            let (name, suffix) = address::split_suffix(&specifier);
            address::to_url(&address::join(address::directory(&module.address), &address::unescape(name)))
                + suffix
        }
        Err(error) => return Err(error.throw(vm)),
    };
    Ok(vm.string(&url).into())
}
