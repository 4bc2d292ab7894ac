//! Adding to the global object, and the host's two functions that need nothing else.

use gbc_core::*;

pub(crate) fn define_global(vm: &Vm, name: &str, value: Object) {
    vm.global().add_named(vm, vm.key(name), value.into(), Attributes::HIDDEN, Growth::Named);
}

pub(crate) fn define_function(vm: &Vm, native: &'static Native) {
    define_global(vm, native.name, vm.new_native(NativeFunction::new(vm, native)));
}

/// Adds `queueMicrotask` to a new realm. What its callback throws is an uncaught exception.
pub fn install_microtasks(vm: &Vm) {
    static QUEUE_MICROTASK: Native = Native::new("queueMicrotask", 1, |vm, _, args| {
        let continuation = Continuation(|vm, callback, _| vm.call(callback, Value::UNDEFINED, &[]).map(drop));
        let callback = args.get(0).to_callable(vm)?;
        vm.check_memory();
        vm.await_value(Value::UNDEFINED, continuation, callback.into()).map(|()| Value::UNDEFINED)
    });
    define_function(vm, &QUEUE_MICROTASK);
}

/// Adds `gc` to a new realm.
pub fn install_gc(vm: &Vm) {
    static GC: Native = Native::new("gc", 0, collect);
    define_function(vm, &GC);
}

pub(crate) fn collect(vm: &Vm, _: Value, _: Args) -> Completion {
    vm.collect_garbage();
    Ok(Value::UNDEFINED)
}
