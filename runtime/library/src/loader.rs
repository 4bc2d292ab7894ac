//! The `require` of the library's own files.

use std::sync::{Arc, OnceLock};

use gbc_bytecode::{FunctionIndex, VerifiedModule};
use gbc_core::members::*;
use gbc_core::*;

include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// Verified once, for all the engines of the process.
static CODE: [OnceLock<Arc<VerifiedModule>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];

/// The `node:` modules that can be imported, and throw when they are used.
const UNSUPPORTED: &[&str] = &[
    "node:cluster",
    "node:dgram",
    "node:domain",
    "node:http2",
    "node:inspector",
    "node:inspector/promises",
    "node:punycode",
    "node:repl",
    "node:sea",
    "node:sqlite",
    "node:test",
    "node:test/reporters",
    "node:trace_events",
    "node:v8",
    "node:vm",
    "node:wasi",
    "node:worker_threads",
];

pub static BINDING: Blueprint = Blueprint::object(&[&[method("publicNames", 0, public_names)]]);

traced! {
    /// The `module` object of each file that has started, by its name.
    #[derive(Default)]
    struct Started {
        modules: Field<Option<Object>>,
    }
}

fn place(name: &str) -> Option<usize> {
    FILES.binary_search_by_key(&name, |&(name, _)| name).ok()
}

pub fn exists(name: &str) -> bool {
    place(name).is_some() || UNSUPPORTED.contains(&name)
}

fn public_names(vm: &Vm, _: Value, _: Args) -> Completion {
    let names = FILES.iter().map(|&(name, _)| name).chain(UNSUPPORTED.iter().copied());
    let names = names.filter(|name| name.starts_with("node:")).map(|name| vm.string(name).into());
    Ok(vm.array_from(List::collect(vm, names)).into())
}

/// The exports of `node:fs`, `web/streams`, `internal/errors`, `native:fs` or the like.
pub fn require(vm: &Vm, name: &str) -> Completion {
    let missing = || vm.error(ErrorKind::Error, &format_args!("There is no built-in module '{name}'"));
    if let Some(name) = name.strip_prefix("native:") {
        let binding = crate::BINDINGS.iter().copied().flatten().find(|(known, _)| *known == name);
        return Ok(vm.built_in(binding.ok_or_else(missing)?.1).into());
    }
    let started = vm.extension::<Started>();
    let modules = started.modules.get().unwrap_or_else(|| vm.new_object_with(None));
    started.modules.set(Some(modules));
    let (key, exports_key) = (vm.key(name), vm.key("exports"));
    if let Some(module) = modules.get(vm, key)?.as_object() {
        return module.get(vm, exports_key);
    }
    let (module, exports) = (vm.new_object(), vm.new_object());
    module.define_field(vm, exports_key, exports)?;
    modules.define_field(vm, key, module)?;
    let result = match place(name) {
        Some(place) => run(vm, place, module, exports),
        None if exists(name) => require(vm, "internal/unsupported")
            .and_then(|it| vm.invoke(it, vm.key("unsupportedModule"), &[vm.string(name).into()]))
            .and_then(|exports| module.set(vm, exports_key, exports)),
        None => Err(missing()),
    };
    // A file that ran out of stack or time is run again by the next use.
    result.inspect_err(|_| _ = modules.ordinary_delete(vm, key))?;
    module.get(vm, exports_key)
}

fn run(vm: &Vm, place: usize, module: Object, exports: Object) -> Completion<()> {
    static REQUIRE: Blueprint = Blueprint::function(
        Native::new("require", 1, |vm, _, args| require(vm, &args.get(0).to_string(vm)?.to_string())),
        &[],
    );
    let (name, bytes) = FILES[place];
    let code = CODE[place]
        .get_or_init(|| VerifiedModule::load_embedded(bytes).expect("the build verified it").into());
    let address = if name.starts_with("node:") { name.into() } else { format!("gbc:{name}") };
    let body = vm.unit_closure(vm.load_unit(code.clone(), &address), FunctionIndex(0), None);
    vm.call(body, exports, &[exports.into(), vm.built_in(&REQUIRE).into(), module.into()]).map(drop)
}
