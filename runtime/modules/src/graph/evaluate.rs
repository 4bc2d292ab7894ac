//! `Evaluate`, with top-level `await` and `import defer`:
//! <https://tc39.es/proposal-defer-import-eval/#sec-moduleevaluation>

use std::cell::Cell;

use gbc_bytecode::{FunctionIndex, Phase};
use gbc_core::*;
use rustc_hash::FxHashSet;

use super::{Body, Module, Status, walk};
use crate::commonjs;
use crate::error::throw_coded;

traced! {
    #[derive(Default)]
    pub(super) struct Progress {
        /// When the search reached it, and the earliest such time that it leads back to.
        index: Cell<u64>,
        ancestor_index: Cell<u64>,
        /// Its turn among the modules that wait, for as long as it does.
        async_order: Cell<Option<u64>>,
        pending_dependencies: Cell<u32>,
        async_parents: GcRefCell<Vec<Module>>,
        cycle_root: Field<Option<Module>>,
        error: Field<Option<Value>>,
        promise: Field<Option<Data<Promise>>>,
    }
}

traced! {
    #[derive(Default)]
    struct Clock {
        now: Cell<u64>,
    }
}

fn tick(vm: &Vm) -> u64 {
    let clock = vm.extension::<Clock>();
    clock.now.replace(clock.now.get() + 1)
}

fn cycle_root(module: Module) -> Module {
    module.evaluation.cycle_root.get().unwrap_or(module)
}

fn is_cycle_evaluated(module: Module) -> bool {
    cycle_root(module).status.get() == Status::Evaluated
}

fn rethrow(vm: &Vm, module: Module) -> Completion<()> {
    module.evaluation.error.get().map_or(Ok(()), |error| Err(vm.throw(error)))
}

/// Evaluates a linked module. The promise settles when it and all that it waits for have run.
pub(crate) fn evaluate(vm: &Vm, module: Module) -> Completion<Data<Promise>> {
    if module.status.get() == Status::Evaluating {
        return Err(not_ready(vm, module));
    }
    let module = cycle_root(module);
    if let Some(promise) = module.evaluation.promise.get() {
        return Ok(promise);
    }
    let promise = vm.new_promise();
    // Whoever asks for the evaluation reports its failure.
    promise.mark_handled();
    module.evaluation.promise.set(Some(promise));
    let mut stack = Vec::new();
    if let Err(thrown) = search(vm, module, &mut stack) {
        let caught = vm.catch(thrown);
        let error = caught.unwrap_or_else(|_| {
            let message = vm.string("The evaluation of this module was terminated");
            (vm.hooks.library.new_error)(vm, ErrorKind::Error, message).into()
        });
        for failed in stack {
            failed.status.set(Status::Evaluated);
            failed.evaluation.error.set(Some(error));
        }
        promise.reject(vm, error);
        caught?;
    } else if module.status.get() == Status::Evaluated {
        promise.settle(vm, Ok(Value::UNDEFINED));
    }
    Ok(promise)
}

/// `EvaluateModuleSync`: for a deferred namespace, and for `require`.
pub(crate) fn evaluate_now(vm: &Vm, root: Module) -> Completion<()> {
    if root.status.get() == Status::Evaluated && is_cycle_evaluated(root) {
        return rethrow(vm, cycle_root(root));
    }
    let check = |module: Module| match module.status.get() {
        _ if is_cycle_evaluated(module) => Ok(false),
        Status::Linked | Status::Evaluated if !module.has_top_level_await() => Ok(true),
        _ => Err(not_ready(vm, module)),
    };
    walk(root, &mut FxHashSet::default(), check, drop)?;
    let promise = evaluate(vm, root)?;
    if promise.state() == PromiseState::Rejected { Err(vm.throw(promise.result())) } else { Ok(()) }
}

fn not_ready(vm: &Vm, module: Module) -> Thrown {
    let (code, reason) = if module.status.get() == Status::Linked {
        ("ERR_REQUIRE_ASYNC_MODULE", "it uses top-level await")
    } else {
        ("ERR_REQUIRE_CYCLE_MODULE", "it is still being evaluated")
    };
    throw_coded(vm, ErrorKind::Type, Some(code), &format!("Cannot evaluate {} now: {reason}", module.address))
}

/// `GatherAsynchronousTransitiveDependencies`: what must run eagerly when `root` is deferred.
pub(crate) fn asynchronous_dependencies(
    root: Module,
    seen: &mut FxHashSet<Module>,
) -> Completion<Vec<Module>> {
    let mut found = Vec::new();
    let enter = |module: Module| {
        let is_open = module.status.get() != Status::Evaluating && !is_cycle_evaluated(module);
        let awaits = is_open && module.has_top_level_await();
        found.extend(awaits.then_some(module));
        Ok(is_open && !awaits)
    };
    walk(root, seen, enter, drop).map(|()| found)
}

struct Visit {
    module: Module,
    dependencies: std::vec::IntoIter<Module>,
}

/// `InnerModuleEvaluation`. `stack` holds the modules whose cycle is not complete.
fn search(vm: &Vm, root: Module, stack: &mut Vec<Module>) -> Completion<()> {
    if root.status.get() != Status::Linked {
        return rethrow(vm, root);
    }
    let mut path = vec![begin(vm, root, stack)?];
    while let Some(visit) = path.last_mut() {
        let module = visit.module;
        match visit.dependencies.next() {
            Some(next) if next.status.get() == Status::Linked => path.push(begin(vm, next, stack)?),
            Some(next) => depend(vm, module, next)?,
            None => {
                path.pop();
                finish(vm, module, stack, path.is_empty())?;
                path.last().map_or(Ok(()), |parent| depend(vm, parent.module, module))?;
            }
        }
    }
    Ok(())
}

fn begin(vm: &Vm, module: Module, stack: &mut Vec<Module>) -> Completion<Visit> {
    let index = tick(vm);
    module.status.set(Status::Evaluating);
    module.evaluation.index.set(index);
    module.evaluation.ancestor_index.set(index);
    stack.push(module);
    let (mut dependencies, mut gathered) = (Vec::new(), FxHashSet::default());
    for (target, phase) in (0..).map_while(|index| module.request(index)) {
        match phase {
            Phase::Evaluation => dependencies.push(target),
            Phase::Defer => dependencies.extend(asynchronous_dependencies(target, &mut gathered)?),
            Phase::Source => {}
        }
    }
    let mut listed = FxHashSet::default();
    dependencies.retain(|&dependency| listed.insert(dependency));
    Ok(Visit { module, dependencies: dependencies.into_iter() })
}

/// Notes that `module` needs `required`, which the search has been through.
fn depend(vm: &Vm, module: Module, mut required: Module) -> Completion<()> {
    let progress = &module.evaluation;
    if required.status.get() == Status::Evaluating {
        progress.ancestor_index.update(|index| index.min(required.evaluation.ancestor_index.get()));
    } else {
        rethrow(vm, required)?;
        required = cycle_root(required);
        rethrow(vm, required)?;
    }
    if required.evaluation.async_order.get().is_some() {
        progress.pending_dependencies.update(|count| count + 1);
        required.evaluation.async_parents.borrow_mut_adding([module]).push(module);
    }
    Ok(())
}

/// The root of a search always closes its cycle: a host function may start one search inside another.
fn finish(vm: &Vm, module: Module, stack: &mut Vec<Module>, is_root: bool) -> Completion<()> {
    let progress = &module.evaluation;
    let waits = progress.pending_dependencies.get() > 0;
    if waits || module.has_top_level_await() {
        progress.async_order.set(Some(tick(vm)));
    }
    if !waits {
        execute(vm, module)?;
    }
    if is_root || progress.ancestor_index.get() == progress.index.get() {
        while let Some(member) = stack.pop() {
            let is_async = member.evaluation.async_order.get().is_some();
            member.status.set(if is_async { Status::EvaluatingAsync } else { Status::Evaluated });
            member.evaluation.cycle_root.set(Some(module));
            if member == module {
                break;
            }
        }
    }
    Ok(())
}

/// `ExecuteModule`, or `ExecuteAsyncModule` if it awaits.
fn execute(vm: &Vm, module: Module) -> Completion<()> {
    match module.body {
        Body::Code { unit, scope } => vm.in_realm(unit.realm, || {
            let result =
                vm.call(vm.unit_closure(unit, FunctionIndex(0), Some(scope)), Value::UNDEFINED, &[])?;
            vm.forget_finished_calls();
            if module.has_top_level_await() {
                let reaction = Reaction::Native { continuation: Continuation(settled), state: module.pack() };
                match result.data::<Promise>() {
                    Some(promise) => promise.subscribe(vm, reaction),
                    // Verified bytecode need not come from the compiler, and may return anything.
                    None => vm.enqueue(reaction, Ok(result)),
                }
            }
            Ok(())
        }),
        Body::CommonJs { unit } => commonjs::evaluate_for_import(vm, module, unit),
        Body::Values => Ok(()),
    }
}

fn settled(vm: &Vm, module: Value, outcome: Result<Value, Value>) -> Completion<()> {
    let module = crate::load::as_module(module).expect("the state of the reaction is its module");
    match outcome {
        Ok(_) => fulfilled(vm, module)?,
        Err(error) => rejected(vm, module, error),
    }
    Ok(())
}

fn conclude(vm: &Vm, module: Module, outcome: Result<Value, Value>) {
    module.status.set(Status::Evaluated);
    module.evaluation.async_order.set(None);
    module.evaluation.error.set(outcome.err());
    module.evaluation.promise.get().into_iter().for_each(|promise| promise.settle(vm, outcome));
}

/// `AsyncModuleExecutionFulfilled`
fn fulfilled(vm: &Vm, module: Module) -> Completion<()> {
    if module.status.get() == Status::Evaluated {
        return Ok(());
    }
    conclude(vm, module, Ok(Value::UNDEFINED));
    for ready in available_ancestors(module) {
        if ready.status.get() != Status::Evaluated {
            match execute(vm, ready) {
                Ok(()) if ready.has_top_level_await() => {}
                Ok(()) => conclude(vm, ready, Ok(Value::UNDEFINED)),
                Err(thrown) => rejected(vm, ready, vm.catch(thrown)?),
            }
        }
    }
    Ok(())
}

/// `GatherAvailableAncestors`, in the order in which they began to wait.
fn available_ancestors(module: Module) -> Vec<Module> {
    let (mut available, mut finished) = (Vec::new(), vec![module]);
    while let Some(module) = finished.pop() {
        for &parent in module.evaluation.async_parents.borrow().iter() {
            if cycle_root(parent).evaluation.error.get().is_none() {
                parent.evaluation.pending_dependencies.update(|count| count - 1);
                if parent.evaluation.pending_dependencies.get() == 0 {
                    available.push(parent);
                    finished.extend((!parent.has_top_level_await()).then_some(parent));
                }
            }
        }
    }
    available.sort_by_key(|module| module.evaluation.async_order.get());
    available
}

/// `AsyncModuleExecutionRejected`
fn rejected(vm: &Vm, module: Module, error: Value) {
    let mut pending = vec![module];
    while let Some(module) = pending.pop() {
        if module.status.get() != Status::Evaluated {
            conclude(vm, module, Err(error));
            pending.extend(module.evaluation.async_parents.borrow().iter().rev());
        }
    }
}
