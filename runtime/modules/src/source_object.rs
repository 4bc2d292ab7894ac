//! What a source-phase import gives: <https://tc39.es/proposal-source-phase-imports/#sec-module-source-objects>

use gbc_core::members::*;
use gbc_core::*;

traced! {
    struct ModuleSource {}
}
impl ObjectData for ModuleSource {}

pub static ABSTRACT_MODULE_SOURCE: Blueprint =
    Blueprint::constructor("AbstractModuleSource", 0, refuse, &[&[prototype(&ABSTRACT_PROTOTYPE)]]);

static ABSTRACT_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &ABSTRACT_MODULE_SOURCE),
    getter("@@toStringTag", class_name),
]]);

static MODULE_SOURCE: Blueprint =
    Blueprint::constructor("ModuleSource", 0, refuse, &[&[prototype(&PROTOTYPE)]])
        .inherits(&ABSTRACT_MODULE_SOURCE);

static PROTOTYPE: Blueprint =
    Blueprint::object(&[&[object("constructor", &MODULE_SOURCE)]]).inherits(&ABSTRACT_PROTOTYPE);

fn refuse(vm: &Vm, _: Value, _: Args) -> Completion {
    Err(vm.type_error("A module source comes only from a source-phase import"))
}

fn class_name(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(this.data::<ModuleSource>().map_or(Value::UNDEFINED, |_| vm.string("ModuleSource").into()))
}

pub(crate) fn new_source_object(vm: &Vm) -> Object {
    vm.new_data(vm.built_in(&PROTOTYPE), ModuleSource {}).object()
}
