//! What test262 asks of a host: <https://github.com/tc39/test262/blob/main/INTERPRETING.md>

use gbc_core::members::*;
use gbc_core::*;

use crate::console::{Level, write};
use crate::globals::{collect, define_function, define_global};

static HOST: Blueprint = Blueprint::object(&[&[
    object("AbstractModuleSource", &gbc_modules::ABSTRACT_MODULE_SOURCE),
    method("createRealm", 0, create_realm),
    method("detachArrayBuffer", 1, detach_array_buffer),
    method("evalScript", 1, eval_script),
    method("gc", 0, collect),
    computed("global", |vm| vm.global().into()),
]]);

/// Adds `$262` and `print`, which writes to the console, to a new realm.
pub fn install_test262(vm: &Vm) {
    static PRINT: Native =
        Native::new("print", 1, |vm, _, args| write(vm, Level::Log, &args.get(0).to_string(vm)?.to_string()));
    define_function(vm, &PRINT);
    define_global(vm, "$262", vm.built_in(&HOST));
}

fn create_realm(vm: &Vm, _: Value, _: Args) -> Completion {
    vm.in_realm(vm.new_realm(), || {
        install_test262(vm);
        Ok(vm.built_in(&HOST).into())
    })
}

fn detach_array_buffer(vm: &Vm, _: Value, args: Args) -> Completion {
    let buffer = args.get(0).data::<ArrayBuffer>().filter(|buffer| !buffer.is_shared);
    buffer.ok_or_else(|| vm.not_a("buffer that can be detached", args.get(0)))?.detach(vm);
    Ok(Value::NULL)
}

fn eval_script(vm: &Vm, _: Value, args: Args) -> Completion {
    gbc_modules::evaluate_script(vm, &args.get(0).to_string(vm)?.to_string(), "<script>")
}
