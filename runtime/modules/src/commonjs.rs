//! CommonJS: `require`, `module`, and what an importer sees of them.

use std::path::Path;

use gbc_bytecode::{FunctionIndex, Goal};
use gbc_core::members::*;
use gbc_core::*;

use crate::computed;
use crate::graph::{Body, Module, evaluate_now, link, namespace};
use crate::load::{Modules, acquire, is_json};
use crate::meta::directory_name;
use crate::resolve::{Origin, Purpose, Resolved, address};

/// What `node:module` and `process` are built on.
pub static BINDING: Blueprint = Blueprint::object(&[&[
    method("createRequire", 1, |vm, _, args| {
        let address = address::join("/", &args.get(0).to_string(vm)?.to_string());
        let module = new_module(vm, &address, Value::UNDEFINED, None)?;
        Ok(new_require(vm, Requirer { address, module, unit: None, addresses: vm.new_object_with(None) })?
            .into())
    }),
    method("entry", 0, |vm, _, _| {
        let entry = Modules::of(vm).setup().entry.get().map(|entry| address::from_path(entry));
        Ok(entry.map_or(Value::UNDEFINED, |entry| vm.string(&entry).into()))
    }),
    object("cache", &CACHE),
]]);

/// `require.cache`
static CACHE: Blueprint = Blueprint::object(&[]).without_prototype();

traced! {
    #[derive(Default)]
    struct Main {
        module: Field<Option<Object>>,
    }
}

traced! {
    /// The file that a `require` function belongs to.
    struct Requirer {
        address: String,
        module: Object,
        unit: Option<CodeUnit>,
        /// From each specifier that it has resolved to the address, so that asking again touches no file.
        addresses: Object,
    }
}

fn new_module(vm: &Vm, address: &str, exports: Value, parent: Option<Object>) -> Completion<Object> {
    let (module, file, directory) = (vm.new_object(), vm.string(address).into(), directory_name(address));
    let fields = [
        ("id", file),
        ("path", vm.string(directory).into()),
        ("exports", exports),
        ("filename", file),
        ("loaded", Value::FALSE),
        ("children", vm.new_array(&[]).into()),
        ("paths", search_paths(vm, directory)),
    ];
    fields.into_iter().try_for_each(|(name, value)| module.define_field(vm, vm.key(name), value))?;
    let hidden = Descriptor::data(parent.map_or(Value::NULL, Value::from), Attributes::HIDDEN);
    module.define_or_throw(vm, vm.key("parent"), &hidden)?;
    if let Some(children) =
        parent.map(|it| it.get(vm, vm.key("children"))).transpose()?.and_then(Value::as_object)
    {
        children.set(vm, vm.integer_key(children.length_of_array_like(vm)?), module)?;
    }
    Ok(module)
}

fn search_paths(vm: &Vm, directory: &str) -> Value {
    let folders =
        Path::new(directory).ancestors().filter(|it| it.has_root() && !it.ends_with("node_modules"));
    let paths = folders.map(|folder| vm.string(&address::from_path(&folder.join("node_modules"))).into());
    vm.array_from(List::collect(vm, paths)).into()
}

/// Makes the `module` object of a record, and enters it in `require.cache`.
fn start(vm: &Vm, record: Module, exports: Value, parent: Option<Object>) -> Completion<Object> {
    let module = new_module(vm, &record.address, exports, parent)?;
    record.common_js.set(Some(module));
    vm.built_in(&CACHE).create_data_property(vm, vm.key(&record.address), module.into())?;
    Ok(module)
}

fn finish(vm: &Vm, module: Object) -> Completion {
    module.create_data_property(vm, vm.key("loaded"), Value::TRUE)?;
    module.get(vm, vm.key("exports"))
}

/// Runs the code unless it has started, and gives `module.exports`.
pub(crate) fn run(vm: &Vm, record: Module, unit: CodeUnit, parent: Option<Object>) -> Completion {
    if let Some(module) = record.common_js.get() {
        return module.get(vm, vm.key("exports"));
    }
    let exports = vm.new_object();
    let module = start(vm, record, exports.into(), parent)?;
    if record.is_main.get() {
        vm.extension::<Main>().module.set(Some(module));
        module.set(vm, vm.key("id"), vm.string("."))?;
    }
    let (address, addresses) = (record.address.clone(), vm.new_object_with(None));
    let require = new_require(vm, Requirer { address, module, unit: Some(unit), addresses })?;
    module.define_or_throw(vm, vm.key("require"), &Descriptor::data(require.into(), Attributes::HIDDEN))?;
    let result = if unit.module.goal() == Goal::Script {
        // The bundler saw no sign of CommonJS in it, so it has no use for the arguments.
        vm.run_script(unit)
    } else {
        let (file, directory) = (module.get(vm, vm.key("filename"))?, module.get(vm, vm.key("path"))?);
        let arguments = [exports.into(), require.into(), module.into(), file, directory];
        vm.call(vm.unit_closure(unit, FunctionIndex(0), None), exports, &arguments)
    };
    // The next `require` of a module that threw runs it again.
    result.inspect_err(|_| {
        record.common_js.set(None);
        vm.built_in(&CACHE).ordinary_delete(vm, vm.key(&record.address));
    })?;
    finish(vm, module)
}

/// `module.exports` becomes the default export, and each of its properties, as it is now, a named export.
pub(crate) fn evaluate_for_import(vm: &Vm, record: Module, unit: CodeUnit) -> Completion<()> {
    let exports = run(vm, record, unit, None)?;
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

fn new_require(vm: &Vm, requirer: Requirer) -> Completion<Object> {
    static REQUIRE: Native = Native::new("require", 1, require);
    static RESOLVE: Native = Native::new("resolve", 2, require_resolve);
    static PATHS: Native = Native::new("paths", 1, |vm, _, args| {
        Ok(search_paths(vm, directory_name(&args.captures::<Requirer>().address)))
    });
    static EXTENSIONS: Blueprint = Blueprint::object(&[]).without_prototype();
    let requirer = vm.manage(requirer);
    let (function, resolve) = (vm.native_closure(&REQUIRE, requirer), vm.native_closure(&RESOLVE, requirer));
    resolve.define_field(vm, vm.key("paths"), vm.native_closure(&PATHS, requirer))?;
    let fields = [
        ("resolve", resolve.into()),
        ("main", vm.extension::<Main>().module.get().map_or(Value::UNDEFINED, Value::from)),
        ("extensions", vm.built_in(&EXTENSIONS).into()),
        ("cache", vm.built_in(&CACHE).into()),
    ];
    fields.into_iter().try_for_each(|(name, value)| function.define_field(vm, vm.key(name), value))?;
    Ok(function)
}

fn resolve(vm: &Vm, args: Args, referrer: &str) -> Completion<Resolved> {
    let specifier = args.get(0).as_string().ok_or_else(|| vm.not_a("string", args.get(0)))?.to_string();
    let resolved = Modules::of(vm).setup().resolver.resolve(&specifier, referrer, Purpose::Require);
    let resolved = resolved.map_err(|error| error.throw_as(vm, ErrorKind::Error, "MODULE_NOT_FOUND"))?;
    computed::check(vm, args.captures::<Requirer>().unit, &specifier, &resolved).map(|()| resolved)
}

fn require_resolve(vm: &Vm, _: Value, args: Args) -> Completion {
    let mut referrers = vec![args.captures::<Requirer>().address.clone()];
    let paths = args.get(1).as_object().map(|options| options.get(vm, vm.key("paths"))).transpose()?;
    if let Some(paths) = paths.filter(|paths| paths.is_object()) {
        let base = Modules::of(vm).setup().resolver.base().to_owned();
        let directory = |path: &Value| {
            Ok(address::from_directory(&Path::new(&base).join(path.to_string(vm)?.to_string())))
        };
        referrers = paths.with_arguments(vm, |paths| paths.iter().map(directory).collect())?;
    }
    let mut found = resolve(vm, args, referrers.first().map_or("/", String::as_str));
    for referrer in referrers.iter().skip(1) {
        found = found.or_else(|thrown| vm.catch(thrown).and_then(|_| resolve(vm, args, referrer)));
    }
    found.map(|it| {
        if matches!(it.origin, Origin::BuiltIn(_)) { args.get(0) } else { vm.string(&it.address).into() }
    })
}

fn require(vm: &Vm, _: Value, args: Args) -> Completion {
    let requirer = args.captures::<Requirer>();
    let specifier = args.get(0).as_string().map(|specifier| specifier.to_key(vm));
    if let Some(address) =
        specifier.map(|it| requirer.addresses.get(vm, it)).transpose()?.and_then(Value::as_string)
        && let Some(module) = vm.built_in(&CACHE).get(vm, address.to_key(vm))?.as_object()
    {
        return module.get(vm, vm.key("exports"));
    }
    let resolved = resolve(vm, args, &requirer.address)?;
    if let Origin::BuiltIn(built_ins) = resolved.origin {
        return (built_ins.load)(vm, &resolved.address);
    }
    if let Some(specifier) = specifier.filter(|_| !resolved.is_apart) {
        requirer.addresses.set(vm, specifier, vm.string(&resolved.address))?;
    }
    let (modules, parent) = (Modules::of(vm), Some(requirer.module));
    let known = modules.find(vm, &resolved, Purpose::Require).and_then(|record| record.common_js.get());
    // A program may replace an entry, or delete it to have the file loaded again.
    match vm.built_in(&CACHE).get(vm, vm.key(&resolved.address))?.as_object() {
        Some(module) if !resolved.is_apart => return module.get(vm, vm.key("exports")),
        None if known.is_some() && !matches!(resolved.origin, Origin::Host) => modules.forget(vm, &resolved),
        _ => {}
    }
    let record = acquire(vm, &resolved, Purpose::Require)?;
    let exports = match record.body {
        Body::CommonJs { unit } => return run(vm, record, unit, parent),
        Body::Values if is_json(&record.address) => record.value_binding(vm, vm.names.default).scope.get(0),
        _ => {
            link(vm, record)?;
            evaluate_now(vm, record)?;
            as_exports(vm, namespace(vm, record, false).to_object(vm)?)?
        }
    };
    finish(vm, start(vm, record, exports, parent)?)
}

/// What `require` gives for an ES module. Transpiled importers find its default export by `__esModule`.
fn as_exports(vm: &Vm, namespace: Object) -> Completion {
    static GET: Native = Native::new("get", 0, |vm, _, args| {
        let (namespace, name) = **args.captures::<(Object, Key)>();
        namespace.get(vm, name)
    });
    let (chosen, marker) = (vm.key("module.exports"), vm.key("__esModule"));
    if namespace.has_property(vm, chosen)? {
        return namespace.get(vm, chosen);
    }
    if !namespace.has_property(vm, vm.names.default)? || namespace.has_property(vm, marker)? {
        return Ok(namespace.into());
    }
    let exports = vm.new_object_with(None);
    exports.define_field(vm, marker, Value::TRUE)?;
    for name in namespace.enumerable_own_keys(vm)?.iter() {
        let getter = Some(vm.native_closure(&GET, vm.manage((namespace, name))));
        let content = Content::Accessor { getter, setter: None };
        let property = Property { content, attributes: Attributes::ENUMERABLE | Attributes::ACCESSOR };
        exports.define_or_throw(vm, name, &property.into())?;
    }
    Ok(exports.into())
}
