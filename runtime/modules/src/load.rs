//! The module map: one record for each address, made from source or from bytecode.

use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;
use std::sync::Arc;

use gbc_bytecode::{Goal, Phase, VerifiedModule};
use gbc_core::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Body, Module, Record};
use crate::resolve::{Origin, Purpose, Resolved, Resolver};
use crate::source_object::new_source_object;
use crate::{Compile, Content, ModuleError, ModuleOptions, ReadCheck, built_in};

/// The ways in which one address can be a module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Program,
    /// See [`Resolved::is_apart`].
    Apart,
    SourceObject,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    /// Absent for a host module, which all realms share.
    realm: Option<Realm>,
    url: String,
    form: Form,
}

impl Trace for Identity {
    fn trace(&self, tracer: &mut Tracer) {
        self.realm.trace(tracer);
    }
}

pub(crate) struct Setup {
    compile: Box<Compile>,
    parse_json: fn(&Vm, JsString) -> Completion,
    pub resolver: Resolver,
    pub check_read: Option<ReadCheck>,
    /// The address of the first main program, and the project that it is in.
    pub entry: OnceCell<PathBuf>,
    pub project: OnceCell<PathBuf>,
}

#[derive(Default)]
pub(crate) struct Modules {
    setup: OnceCell<Setup>,
    map: GcRefCell<FxHashMap<Identity, Module>>,
    /// Records that a later entry at their address has pushed out of the map.
    replaced: GcRefCell<Vec<Module>>,
    /// The entry, if it is a script, which has no record.
    pub main_script: Field<Option<CodeUnit>>,
    loaded_addresses: RefCell<FxHashSet<String>>,
}

impl Trace for Modules {
    fn trace(&self, tracer: &mut Tracer) {
        self.map.trace(tracer);
        self.replaced.trace(tracer);
        self.main_script.trace(tracer);
    }
}

impl Modules {
    pub fn of(vm: &Vm) -> Gc<Managed<Self>> {
        vm.extension()
    }

    pub fn setup(&self) -> &Setup {
        self.setup.get().expect("the module system is configured before any script runs")
    }

    /// Makes the record of `resolved`.
    pub fn add(&self, vm: &Vm, resolved: &Resolved, purpose: Purpose, body: Body) -> Module {
        let module = vm.manage(Record::new(resolved.address.clone(), resolved.url(), body));
        if let Body::Code { unit, .. } | Body::CommonJs { unit } = body {
            unit.host.set(module.pack());
        }
        let added = [module.erase(), vm.realm().erase()];
        let replaced = self.map.borrow_mut_adding(added).insert(identity(vm, resolved, purpose), module);
        self.replaced.borrow_mut_adding(replaced).extend(replaced);
        self.loaded_addresses.borrow_mut().insert(resolved.address.clone());
        module
    }

    pub fn find(&self, vm: &Vm, resolved: &Resolved, purpose: Purpose) -> Option<Module> {
        self.map.borrow().get(&identity(vm, resolved, purpose)).copied()
    }

    /// Makes the next request read the file again.
    pub fn forget(&self, vm: &Vm, resolved: &Resolved) {
        let forgotten = self.map.borrow_mut_removing().remove(&identity(vm, resolved, Purpose::Require));
        self.replaced.borrow_mut_adding(forgotten).extend(forgotten);
    }

    fn claim(&self, address: &str) -> Result<String, ModuleError> {
        let address = self.setup().resolver.free_address(address)?;
        if self.loaded_addresses.borrow().contains(&address) {
            return Err(ModuleError::AlreadyLoaded(address));
        }
        Ok(address)
    }
}

fn identity(vm: &Vm, resolved: &Resolved, purpose: Purpose) -> Identity {
    let form = match purpose {
        Purpose::Source => Form::SourceObject,
        _ if resolved.is_apart => Form::Apart,
        _ => Form::Program,
    };
    Identity {
        realm: (!matches!(resolved.origin, Origin::Host)).then(|| vm.realm()),
        url: resolved.url(),
        form,
    }
}

/// Call it once, before any script runs.
pub fn configure(vm: &Vm, options: ModuleOptions) -> Result<(), ModuleError> {
    let ModuleOptions { compile, parse_json, resolution, built_ins, check_read } = options;
    let resolver = Resolver::new(resolution, built_ins)?;
    let (entry, project) = Default::default();
    Modules::of(vm).setup.get_or_init(|| Setup { compile, parse_json, resolver, check_read, entry, project });
    Ok(())
}

/// Puts content at an address, ahead of any file there. It can be replaced until it has been loaded.
pub fn register(vm: &Vm, address: &str, content: Content) -> Result<(), ModuleError> {
    let modules = Modules::of(vm);
    let address = modules.claim(address)?;
    if let Content::Bytecode(code) = &content {
        check_profile(vm, code, &address)?;
    }
    modules.setup().resolver.register(address, Origin::Memory(content));
    Ok(())
}

/// Makes a built-in module. The caller keeps the names and values alive meanwhile.
pub fn define_host_module(
    vm: &Vm,
    address: &str,
    exports: impl IntoIterator<Item = (Key, Value)>,
) -> Result<(), ModuleError> {
    let modules = Modules::of(vm);
    let resolved = Resolved::new(modules.claim(address)?, Origin::Host);
    let module = modules.add(vm, &resolved, Purpose::Import, Body::Values);
    exports.into_iter().for_each(|(name, value)| module.set_value(vm, name, value));
    modules.setup().resolver.register(resolved.address, Origin::Host);
    Ok(())
}

pub(crate) fn as_module(value: Value) -> Option<Module> {
    value.as_cell()?.downcast()
}

pub(crate) fn check_profile(vm: &Vm, code: &VerifiedModule, address: &str) -> Result<(), ModuleError> {
    code.check_profile(&vm.options.profile).map_err(|mismatch| ModuleError::Profile(address.into(), mismatch))
}

pub(crate) fn is_json(address: &str) -> bool {
    address.ends_with(".json")
}

pub(crate) fn compile(
    vm: &Vm,
    text: &str,
    address: &str,
    goal: Option<Goal>,
) -> Completion<Arc<VerifiedModule>> {
    vm.poll()?;
    (Modules::of(vm).setup().compile)(text, address, goal).map_err(|message| vm.syntax_error(message))
}

/// Where nothing in the text says what it is, it is what was asked for.
pub(crate) fn compile_for(
    vm: &Vm,
    text: &str,
    address: &str,
    purpose: Purpose,
) -> Completion<Arc<VerifiedModule>> {
    let goal = if purpose == Purpose::Require { Goal::CommonJs } else { Goal::Module };
    let code = compile(vm, text, address, None)?;
    if code.goal() == Goal::Script { compile(vm, text, address, Some(goal)) } else { Ok(code) }
}

pub(crate) fn instantiate(vm: &Vm, unit: CodeUnit) -> Body {
    match unit.module.goal() {
        Goal::Module => Body::Code { unit, scope: vm.module_scope(unit) },
        _ => Body::CommonJs { unit },
    }
}

/// `HostLoadImportedModule`. `kind` is the value of the `type` attribute. `permit` may refuse what was found.
pub(crate) fn load(
    vm: &Vm,
    referrer: &str,
    specifier: &str,
    phase: Phase,
    kind: Option<&str>,
    permit: impl FnOnce(&Resolved) -> Completion<()>,
) -> Completion<Module> {
    let purpose = if phase == Phase::Source { Purpose::Source } else { Purpose::Import };
    let checked =
        Modules::of(vm).setup().resolver.resolve(specifier, referrer, purpose).and_then(|resolved| {
            match (kind, is_json(&resolved.address)) {
                (None, false) | (Some("json"), true) => Ok(resolved),
                (None, true) => Err(ModuleError::JsonWithoutType(resolved.address)),
                (Some("json"), false) => Err(ModuleError::NotJson(resolved.address)),
                (Some(other), _) => Err(ModuleError::UnsupportedType(other.into())),
            }
        });
    let resolved = checked.map_err(|error| error.throw(vm))?;
    permit(&resolved)?;
    let module = acquire(vm, &resolved, purpose)?;
    match module.body {
        Body::CommonJs { unit } if unit.module.goal() == Goal::Script => {
            Err(ModuleError::Script(module.address.clone()).throw(vm))
        }
        _ => Ok(module),
    }
}

/// The record at an address, which is read on the first request. A failure leaves no record.
pub(crate) fn acquire(vm: &Vm, resolved: &Resolved, purpose: Purpose) -> Completion<Module> {
    let (modules, address) = (Modules::of(vm), resolved.address.as_str());
    if let Some(module) = modules.find(vm, resolved, purpose) {
        return Ok(module);
    }
    let with_default = |value| {
        let module = modules.add(vm, resolved, purpose, Body::Values);
        module.set_value(vm, vm.names.default, value);
        Ok(module)
    };
    if let (Origin::BuiltIn(built_ins), Purpose::Import) = (&resolved.origin, purpose) {
        let exports = (built_ins.load)(vm, address)?;
        return with_default(exports).inspect(|module: &Module| module.built_in.set(exports.as_object()));
    }
    let code = match (modules.setup().resolver.read(resolved).map_err(|error| error.throw(vm))?, purpose) {
        (Content::Source(_), Purpose::Source) if is_json(address) => {
            return Err(vm.syntax_error(format_args!("The JSON module {address} has no source phase")));
        }
        (Content::Source(text), Purpose::Source) => {
            compile(vm, &text, address, Some(Goal::Module))?;
            return with_default(new_source_object(vm).into());
        }
        (Content::Bytecode(_), Purpose::Source) => {
            return Err(ModuleError::NoSource(address.into()).throw(vm));
        }
        (Content::Source(text), _) if is_json(address) => {
            return with_default(parse_json(vm, &text, address)?);
        }
        (Content::Source(text), _) => compile_for(vm, &text, address, purpose)?,
        (Content::Bytecode(code), _) => {
            check_profile(vm, &code, address).map_err(|error| error.throw(vm))?;
            code
        }
    };
    Ok(modules.add(vm, resolved, purpose, instantiate(vm, vm.load_unit(code, address))))
}

fn parse_json(vm: &Vm, text: &str, address: &str) -> Completion {
    vm.check_string_length(text.len())?;
    (Modules::of(vm).setup().parse_json)(vm, vm.string(text)).or_else(|thrown| {
        let message = vm.catch(thrown)?.get(vm, vm.names.message)?.to_string(vm)?;
        Err(vm.syntax_error(format_args!("{address}: {message}")))
    })
}

/// Loads those requests of a module that have not been loaded.
pub(crate) fn load_requests(vm: &Vm, module: Module) -> Completion<()> {
    let Some(unit) = module.code() else { return Ok(()) };
    let text = |index| unit.module.string(index).to_string();
    let loaded = module.requested.borrow().len();
    for (index, request) in (0..).zip(&unit.module.plan().requests).skip(loaded) {
        let mut kind = None;
        for &(key, value) in &request.attributes {
            match text(key).as_str() {
                "type" => kind = Some(text(value)),
                other => return Err(vm.syntax_error(unsupported_attribute(other))),
            }
        }
        let target =
            load(vm, &module.address, &text(request.specifier), request.phase, kind.as_deref(), |_| Ok(()))?;
        built_in::expose_requested(vm, unit, index, target)?;
        module.requested.borrow_mut_adding([target]).push(target);
    }
    Ok(())
}

pub(crate) fn unsupported_attribute(key: impl std::fmt::Display) -> String {
    format!("The import attribute \"{key}\" is not supported")
}
