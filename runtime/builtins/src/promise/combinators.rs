//! `Promise.all`, `allSettled`, `any` and `race`.

use std::cell::Cell;

use gbc_core::members::*;
use gbc_core::*;

use super::{Resolvers, is_intrinsic};
use crate::error::new_aggregate_error;
use crate::support::{Outcome, Task, add_field, is_original, push_checked, reaction};

pub static METHODS: &[Member] = &[
    method("all", 1, |vm, this, args| combine(vm, this, args.get(0), Rule::All)),
    method("allSettled", 1, |vm, this, args| combine(vm, this, args.get(0), Rule::AllSettled)),
    method("any", 1, |vm, this, args| combine(vm, this, args.get(0), Rule::Any)),
    method("race", 1, |vm, this, args| combine(vm, this, args.get(0), Rule::Race)),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    /// <https://tc39.es/ecma262/#sec-promise.all>
    All,
    /// <https://tc39.es/ecma262/#sec-promise.allsettled>
    AllSettled,
    /// <https://tc39.es/ecma262/#sec-promise.any>
    Any,
    /// <https://tc39.es/ecma262/#sec-promise.race>
    Race,
}
untraced!(Rule);

impl Rule {
    /// Whether such an outcome of an element is collected. Any other settles the result.
    fn collects(self, fulfilled: bool) -> bool {
        self == Self::AllSettled || self == if fulfilled { Self::All } else { Self::Any }
    }
}

traced! {
    struct Combination {
        rule: Rule,
        result: Resolvers,
        collected: List,
        /// The elements that have yet to report, and one more until the iteration has ended.
        remaining: Cell<usize>,
    }
}

traced! {
    struct Element {
        combination: Gc<Managed<Combination>>,
        index: usize,
        has_reported: Cell<bool>,
    }
}

pub fn combined_promise(state: Value) -> Option<Object> {
    Some(state.as_cell()?.downcast::<Element>()?.combination.result.promise)
}

fn combine(vm: &Vm, constructor: Value, iterable: Value, rule: Rule) -> Completion {
    let result = Resolvers::new(vm, constructor)?;
    let combination = vm.manage(Combination { rule, result, collected: List::new(vm), remaining: 1.into() });
    if let Err(thrown) = subscribe_all(vm, combination, constructor, iterable) {
        vm.call(result.reject, Value::UNDEFINED, &[vm.catch(thrown)?])?;
    }
    Ok(result.promise.into())
}

fn subscribe_all(
    vm: &Vm,
    combination: Gc<Managed<Combination>>,
    constructor: Value,
    iterable: Value,
) -> Completion<()> {
    static ON_FULFILLED: Native =
        Native::new("", 1, |vm, _, args| args.captures::<Element>().report(vm, Ok(args.get(0))));
    static ON_REJECTED: Native =
        Native::new("", 1, |vm, _, args| args.captures::<Element>().report(vm, Err(args.get(0))));

    let Combination { rule, result, collected, .. } = **combination;
    let resolve = constructor.get(vm, vm.names.resolve)?.to_callable(vm)?;
    let is_built_in = is_intrinsic(vm, constructor) && is_original(resolve, Intrinsic::Promise, "resolve");
    vm.iterate(iterable, |value| {
        let element = vm.manage(Element { combination, index: collected.len(), has_reported: false.into() });
        push_checked(vm, collected, Value::UNDEFINED)?;
        let promise = if is_built_in {
            vm.promise_resolve(value)?.into()
        } else {
            vm.call(resolve, constructor, &[value])?
        };
        combination.remaining.set(combination.remaining.get() + 1);
        if let Some(promise) = promise.as_plain_promise(vm).filter(|_| is_built_in) {
            promise.subscribe(vm, reaction(element));
            return Ok(());
        }
        let on_fulfilled =
            if rule.collects(true) { vm.native_closure(&ON_FULFILLED, element) } else { result.resolve };
        let on_rejected =
            if rule.collects(false) { vm.native_closure(&ON_REJECTED, element) } else { result.reject };
        vm.invoke(promise, vm.names.then, &[on_fulfilled.into(), on_rejected.into()]).map(drop)
    })?;
    match combination.count_down(vm) {
        Some(Ok(values)) => result.capability().complete(vm, Ok(values)),
        Some(Err(error)) => Err(vm.throw(error)),
        None => Ok(()),
    }
}

impl Combination {
    /// The outcome, if this was the last thing to wait for.
    fn count_down(&self, vm: &Vm) -> Option<Outcome> {
        self.remaining.set(self.remaining.get() - 1);
        let collected =
            (self.remaining.get() == 0 && self.rule != Rule::Race).then(|| vm.array_from(self.collected))?;
        Some(match self.rule {
            Rule::Any => Err(new_aggregate_error(vm, collected, "All promises were rejected").into()),
            _ => Ok(collected.into()),
        })
    }
}

impl Element {
    /// Collects the outcome, if it is the element's first.
    fn report(&self, vm: &Vm, outcome: Outcome) -> Completion {
        if self.has_reported.replace(true) {
            return Ok(Value::UNDEFINED);
        }
        let (combination, Ok(value) | Err(value)) = (self.combination, outcome);
        combination.collected.set(
            self.index,
            if combination.rule == Rule::AllSettled { settlement(vm, outcome) } else { value },
        );
        match combination.count_down(vm) {
            Some(Ok(values)) => vm.call(combination.result.resolve, Value::UNDEFINED, &[values]),
            Some(Err(error)) => vm.call(combination.result.reject, Value::UNDEFINED, &[error]),
            None => Ok(Value::UNDEFINED),
        }
    }
}

impl Task for Element {
    fn resume(element: Gc<Managed<Self>>, vm: &Vm, outcome: Outcome) -> Completion<()> {
        if element.combination.rule.collects(outcome.is_ok()) {
            return element.report(vm, outcome).map(drop);
        }
        element.combination.result.capability().complete(vm, outcome)
    }
}

/// An element of the result of `allSettled`.
fn settlement(vm: &Vm, outcome: Outcome) -> Value {
    let (status, key, value) = match outcome {
        Ok(value) => ("fulfilled", vm.names.value, value),
        Err(reason) => ("rejected", vm.key("reason"), reason),
    };
    let object = vm.new_object();
    add_field(vm, object, vm.key("status"), vm.key(status).to_value(vm));
    add_field(vm, object, key, value);
    object.into()
}
