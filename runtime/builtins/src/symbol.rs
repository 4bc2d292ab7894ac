//! `Symbol`, and the registry behind `Symbol.for`.

use gbc_core::members::*;
use gbc_core::*;
use rustc_hash::FxHashMap;

use crate::support::{incompatible_receiver, unwrapped};
use crate::weak::{retain_live, survives};

macro_rules! well_known {
    ($($name:literal => $field:ident),* $(,)?) => {
        &[$(computed($name, |vm| vm.symbols.$field.to_value(vm)).with(Attributes::empty())),*]
    };
}

pub static SYMBOL: Blueprint = Blueprint::constructor(
    "Symbol",
    0,
    construct,
    &[
        &[prototype(&SYMBOL_PROTOTYPE), method("for", 1, for_key), method("keyFor", 1, key_for)],
        well_known! {
            "asyncDispose" => async_dispose, "asyncIterator" => async_iterator, "dispose" => dispose,
            "hasInstance" => has_instance, "isConcatSpreadable" => is_concat_spreadable, "iterator" => iterator,
            "match" => r#match, "matchAll" => match_all, "replace" => replace, "search" => search,
            "species" => species, "split" => split, "toPrimitive" => to_primitive,
            "toStringTag" => to_string_tag, "unscopables" => unscopables,
        },
    ],
);

pub static SYMBOL_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &SYMBOL),
    method("toString", 0, to_string),
    method("valueOf", 0, value_of),
    getter("description", description),
    method("@@toPrimitive", 1, value_of).with(Attributes::CONFIGURABLE),
    tag("Symbol"),
]])
.known_as(Intrinsic::SymbolPrototype);

/// Shared by all realms. The keys are interned, and each is its symbol's description.
#[derive(Default)]
struct Registry {
    symbols: GcRefCell<FxHashMap<JsString, Symbol>>,
}

/// A registered symbol cannot be held weakly, so no script can tell that one which nothing held was made again.
impl Trace for Registry {
    fn trace(&self, tracer: &mut Tracer) {
        match tracer.collection() {
            Collection::Minor => self.symbols.trace(tracer),
            Collection::Full => tracer.visit_weak(self),
        }
    }
}

impl Weak for Registry {
    fn forget_dead(&self, tracer: &Tracer) {
        retain_live(&mut self.symbols.borrow_mut_removing(), |_, &symbol| survives(tracer, symbol.into()));
    }
}

/// <https://tc39.es/ecma262/#sec-symbol-description>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    if args.new_target().is_some() {
        return Err(vm.type_error("Symbol is not a constructor"));
    }
    let description = Some(args.get(0)).filter(|value| !value.is_undefined());
    Ok(Symbol::new(vm, description.map(|value| value.to_string(vm)).transpose()?).into())
}

/// The symbol that `Symbol.for` gives.
pub fn registered_symbol(vm: &Vm, key: JsString) -> Symbol {
    let (key, registry) = (key.interned(vm), vm.extension::<Registry>());
    let known = registry.symbols.borrow().get(&key).copied();
    known.unwrap_or_else(|| {
        let symbol = Symbol::new_registered(vm, key);
        registry.symbols.borrow_mut_adding([symbol]).insert(key, symbol);
        symbol
    })
}

/// <https://tc39.es/ecma262/#sec-symbol.for>
fn for_key(vm: &Vm, _: Value, args: Args) -> Completion {
    Ok(registered_symbol(vm, args.get(0).to_string(vm)?).into())
}

/// <https://tc39.es/ecma262/#sec-symbol.keyfor>
fn key_for(vm: &Vm, _: Value, args: Args) -> Completion {
    let symbol = args.get(0).as_symbol().ok_or_else(|| vm.not_a("symbol", args.get(0)))?;
    Ok(symbol.description().filter(|_| symbol.is_registered()).map_or(Value::UNDEFINED, Value::from))
}

fn this_symbol(vm: &Vm, this: Value) -> Completion<Symbol> {
    unwrapped(this).as_symbol().ok_or_else(|| incompatible_receiver(vm, this, "Symbol"))
}

/// <https://tc39.es/ecma262/#sec-symboldescriptivestring>
pub(crate) fn descriptive_string(vm: &Vm, symbol: Symbol) -> Completion<JsString> {
    let description = symbol.description().unwrap_or(vm.empty_string());
    vm.join([vm.string("Symbol("), description, vm.string(")")].into_iter())
}

/// <https://tc39.es/ecma262/#sec-symbol.prototype.tostring>
fn to_string(vm: &Vm, this: Value, _: Args) -> Completion {
    descriptive_string(vm, this_symbol(vm, this)?).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-symbol.prototype.valueof>
fn value_of(vm: &Vm, this: Value, _: Args) -> Completion {
    this_symbol(vm, this).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-symbol.prototype.description>
fn description(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(this_symbol(vm, this)?.description().map_or(Value::UNDEFINED, Value::from))
}
