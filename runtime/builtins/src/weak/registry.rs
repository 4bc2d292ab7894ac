//! `FinalizationRegistry`.

use std::cell::Cell;
use std::collections::BTreeMap;

use gbc_core::members::*;
use gbc_core::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{require_holdable, survives};
use crate::support::{Outcome, prototype_for_new, receiver};

traced! {
    #[derive(Clone, Copy)]
    struct Registration {
        target: Value,
        held: Value,
        /// Undefined if there is none, or once it has been collected.
        token: Value,
    }
}

traced! {
    /// Registrations are numbered in order.
    #[derive(Default)]
    struct Registrations {
        watching: BTreeMap<u64, Registration>,
        /// Those whose targets have been collected.
        due: BTreeMap<u64, Registration>,
        count: u64,
        by_token: FxHashMap<Value, Numbers>,
    }
}

#[derive(Default)]
struct Numbers(FxHashSet<u64>);
untraced!(Numbers);

pub struct FinalizationRegistry {
    callback: Object,
    /// The registry's own object, for the collector to hand to the cleanup job.
    object: Field<Value>,
    registrations: GcRefCell<Registrations>,
    is_scheduled: Cell<bool>,
}
impl ObjectData for FinalizationRegistry {}

impl Trace for FinalizationRegistry {
    fn trace(&self, tracer: &mut Tracer) {
        self.callback.trace(tracer);
        let registrations = self.registrations.borrow();
        if tracer.collection() == Collection::Minor {
            return registrations.trace(tracer);
        }
        registrations
            .watching
            .values()
            .chain(registrations.due.values())
            .for_each(|it| it.held.trace(tracer));
        tracer.count_entries::<Registration>(registrations.watching.len() + registrations.due.len());
        tracer.visit_weak(self);
    }
}

impl Weak for FinalizationRegistry {
    fn forget_dead(&self, tracer: &Tracer) {
        let Registrations { watching, due, by_token, .. } = &mut *self.registrations.borrow_mut_removing();
        by_token.retain(|&token, _| survives(tracer, token));
        let all = watching.values_mut().chain(due.values_mut());
        all.filter(|it| !survives(tracer, it.token)).for_each(|it| it.token = Value::UNDEFINED);
        let dead = watching.extract_if(.., |_, it| !survives(tracer, it.target));
        due.extend(dead.map(|(number, it)| (number, Registration { target: Value::UNDEFINED, ..it })));
        if !due.is_empty() && !self.is_scheduled.replace(true) {
            let job = Reaction::Native { continuation: Continuation(clean_up), state: self.object.get() };
            Vm::being_traced(tracer).enqueue(job, Ok(Value::UNDEFINED));
        }
    }
}

impl Registrations {
    /// Removes the earliest registration that is due, and gives its held value.
    fn take_due(&mut self) -> Option<Value> {
        let (number, registration) = self.due.pop_first()?;
        if let Some(numbers) = self.by_token.get_mut(&registration.token) {
            numbers.0.remove(&number);
        }
        Some(registration.held)
    }
}

pub static FINALIZATION_REGISTRY: Blueprint = Blueprint::constructor(
    "FinalizationRegistry",
    1,
    construct,
    &[&[prototype(&FINALIZATION_REGISTRY_PROTOTYPE)]],
);

static FINALIZATION_REGISTRY_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &FINALIZATION_REGISTRY),
    method("register", 2, register),
    method("unregister", 1, unregister),
    tag("FinalizationRegistry"),
]]);

fn this_registry(vm: &Vm, this: Value) -> Completion<Data<FinalizationRegistry>> {
    receiver(vm, this, "FinalizationRegistry")
}

/// <https://tc39.es/ecma262/#sec-finalization-registry-cleanup-callback>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let callback = args.get(0).to_callable(vm)?;
    let prototype = prototype_for_new(vm, args, &FINALIZATION_REGISTRY_PROTOTYPE)?;
    let (object, registrations, is_scheduled) = Default::default();
    let registry =
        vm.new_data(prototype, FinalizationRegistry { callback, object, registrations, is_scheduled });
    registry.object.set(registry.into());
    Ok(registry.into())
}

/// <https://tc39.es/ecma262/#sec-finalization-registry.prototype.register>
fn register(vm: &Vm, this: Value, args: Args) -> Completion {
    let registry = this_registry(vm, this)?;
    let (target, held, token) =
        (require_holdable(vm, args.get(0), "a finalization target")?, args.get(1), args.get(2));
    if target == held {
        return Err(vm.type_error("The held value must not be the finalization target"));
    }
    if !token.is_undefined() {
        require_holdable(vm, token, "an unregister token")?;
    }
    vm.charge(2 * size_of::<Registration>());
    vm.check_memory();
    let Registrations { watching, count, by_token, .. } =
        &mut *registry.registrations.borrow_mut_adding([target, held, token]);
    *count += 1;
    watching.insert(*count, Registration { target, held, token });
    if !token.is_undefined() {
        by_token.entry(token).or_default().0.insert(*count);
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-finalization-registry.prototype.unregister>
fn unregister(vm: &Vm, this: Value, args: Args) -> Completion {
    let (registry, token) =
        (this_registry(vm, this)?, require_holdable(vm, args.get(0), "an unregister token")?);
    let mut registrations = registry.registrations.borrow_mut_removing();
    let Numbers(numbers) = registrations.by_token.remove(&token).unwrap_or_default();
    for number in &numbers {
        registrations.watching.remove(number);
        registrations.due.remove(number);
    }
    Ok((!numbers.is_empty()).into())
}

/// <https://tc39.es/ecma262/#sec-cleanup-finalization-registry>
fn clean_up(vm: &Vm, state: Value, _: Outcome) -> Completion<()> {
    let registry = this_registry(vm, state)?;
    registry.is_scheduled.set(false);
    let mut due = std::iter::from_fn(|| registry.registrations.borrow_mut_removing().take_due());
    due.try_for_each(|held| vm.call(registry.callback, Value::UNDEFINED, &[held]).map(drop))
}
