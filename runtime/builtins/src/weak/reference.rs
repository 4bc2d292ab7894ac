//! `WeakRef`.

use gbc_core::members::*;
use gbc_core::*;

use super::{require_holdable, survives};
use crate::support::{prototype_for_new, receiver};

pub struct WeakRef {
    target: Field<Value>,
}
impl ObjectData for WeakRef {}

impl WeakRef {
    /// Undefined once the target has been collected.
    pub fn target(&self) -> Value {
        self.target.get()
    }
}

impl Trace for WeakRef {
    fn trace(&self, tracer: &mut Tracer) {
        match tracer.collection() {
            Collection::Minor => self.target.trace(tracer),
            Collection::Full => tracer.visit_weak(self),
        }
    }
}

impl Weak for WeakRef {
    fn forget_dead(&self, tracer: &Tracer) {
        if !survives(tracer, self.target()) {
            self.target.set(Value::UNDEFINED);
        }
    }
}

pub static WEAK_REF: Blueprint =
    Blueprint::constructor("WeakRef", 1, construct, &[&[prototype(&WEAK_REF_PROTOTYPE)]]);

static WEAK_REF_PROTOTYPE: Blueprint =
    Blueprint::object(&[&[object("constructor", &WEAK_REF), method("deref", 0, deref), tag("WeakRef")]]);

/// <https://tc39.es/ecma262/#sec-weak-ref-target>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let target = require_holdable(vm, args.get(0), "a WeakRef target")?;
    let prototype = prototype_for_new(vm, args, &WEAK_REF_PROTOTYPE)?;
    vm.keep_during_job(target);
    Ok(vm.new_data(prototype, WeakRef { target: Field::new(target) }).into())
}

/// <https://tc39.es/ecma262/#sec-weak-ref.prototype.deref>
fn deref(vm: &Vm, this: Value, _: Args) -> Completion {
    let target = receiver::<WeakRef>(vm, this, "WeakRef")?.target();
    vm.keep_during_job(target);
    Ok(target)
}
