//! CommonJS: `require`, `module`, and what an importer sees of them.

use gbc_bytecode::{FunctionIndex, Goal};
use gbc_core::*;

use crate::graph::{Body, Module, Record, evaluate_now, link, namespace};
use crate::load::{Modules, acquire, is_json};
use crate::meta::directory_name;
use crate::resolve::{Purpose, Resolved};

traced! {
    #[derive(Default)]
    struct Main {
        module: Field<Option<Object>>,
    }
}

/// Runs the code unless it has started, and gives `module.exports`.
pub(crate) fn run(vm: &Vm, record: Module, unit: CodeUnit) -> Completion {
    let exports_key = vm.key("exports");
    if let Some(module) = record.common_js.get() {
        return module.get(vm, exports_key);
    }
    let (module, exports) = (vm.new_object(), vm.new_object());
    if record.is_main.get() {
        vm.extension::<Main>().module.set(Some(module));
    }
    let require = new_require(vm, record)?.into();
    let (file, directory) =
        (vm.string(&record.address).into(), vm.string(directory_name(&record.address)).into());
    let fields = [
        ("id", file),
        ("path", directory),
        ("exports", exports.into()),
        ("filename", file),
        ("loaded", Value::FALSE),
        ("require", require),
    ];
    fields.into_iter().try_for_each(|(name, value)| module.define_field(vm, vm.key(name), value))?;

    record.common_js.set(Some(module));
    let result = if unit.module.goal() == Goal::Script {
        // The bundler saw no sign of CommonJS in it, so it has no use for the arguments.
        vm.run_script(unit)
    } else {
        let arguments = [exports.into(), require, module.into(), file, directory];
        vm.call(vm.unit_closure(unit, FunctionIndex(0), None), exports, &arguments)
    };
    // The next `require` of a module that threw runs it again.
    result.inspect_err(|_| record.common_js.set(None))?;
    module.create_data_property(vm, vm.key("loaded"), Value::TRUE)?;
    module.get(vm, exports_key)
}

/// `module.exports` becomes the default export, and each of its properties, as it is now, a named export.
pub(crate) fn evaluate_for_import(vm: &Vm, record: Module, unit: CodeUnit) -> Completion<()> {
    let exports = run(vm, record, unit)?;
    if let Some(object) = exports.as_object() {
        let names = object.enumerable_own_keys(vm)?;
        let imported: Vec<_> = record.values.borrow().keys().copied().collect();
        imported.into_iter().for_each(|name| names.push(name));
        for name in names.iter().filter(|&name| name != vm.names.default) {
            // A getter that throws must not fail an importer that has no use for it.
            record.set_value(vm, name, vm.outcome(object.get(vm, name))?.unwrap_or_default());
        }
    }
    record.set_value(vm, vm.names.default, exports);
    Ok(())
}

fn new_require(vm: &Vm, record: Module) -> Completion<Object> {
    static REQUIRE: Native = Native::new("require", 1, require);
    static RESOLVE: Native =
        Native::new("resolve", 1, |vm, _, args| Ok(vm.string(&resolve(vm, args)?.address).into()));
    let function = vm.native_closure(&REQUIRE, record);
    function.define_field(vm, vm.names.resolve, vm.native_closure(&RESOLVE, record))?;
    let main = vm.extension::<Main>().module.get();
    function.define_field(vm, vm.key("main"), main.map_or(Value::UNDEFINED, Value::from))?;
    Ok(function)
}

fn resolve(vm: &Vm, args: Args) -> Completion<Resolved> {
    let specifier = args.get(0).as_string().ok_or_else(|| vm.not_a("string", args.get(0)))?.to_string();
    let referrer = args.captures::<Record>();
    let resolved = Modules::of(vm).setup().resolver.resolve(&specifier, &referrer.address, Purpose::Require);
    resolved.map_err(|error| error.throw_as(vm, ErrorKind::Error, "MODULE_NOT_FOUND"))
}

fn require(vm: &Vm, _: Value, args: Args) -> Completion {
    let module = acquire(vm, &resolve(vm, args)?, Purpose::Require)?;
    match module.body {
        Body::CommonJs { unit } => run(vm, module, unit),
        Body::Values if is_json(&module.address) => {
            Ok(module.value_binding(vm, vm.names.default).scope.get(0))
        }
        _ => {
            link(vm, module)?;
            evaluate_now(vm, module)?;
            Ok(namespace(vm, module, false))
        }
    }
}
