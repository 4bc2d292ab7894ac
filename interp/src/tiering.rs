//! Counting calls and loop iterations, and asking for machine code.

use gbc_core::code::{Compiled, Position, Temperature};
use gbc_core::*;

use crate::frame::{Cursor, Returned};

/// How many iterations a loop makes between two reports.
const LAPS: u16 = 64;
/// How many reports one activation makes before its loop is worth compiling by itself.
const LONG_RUNNING: u32 = 12;

/// How many resumptions make a coroutine hot, and after how many it is warm.
const RESUMPTIONS: (u16, u16) = (257, 17);

fn report(vm: &Vm, closure: Closure, place: Option<Place>, temperature: Temperature) {
    if temperature == Temperature::Warm && vm.options.ahead_of_time == AheadOfTime::Off {
        return;
    }
    if let Some(optimizer) = vm
        .hooks
        .optimizer
        .filter(|_| vm.options.tier != Tier::Interpreter && closure.code().realm == vm.main_realm())
    {
        (optimizer.report)(vm, closure.code(), place, temperature);
    }
}

/// For a function that is called with no heat left: its first call, or a hot one.
#[cold]
pub fn function_is_hot(vm: &Vm, closure: Closure) -> Completion<Option<Compiled>> {
    let Some(body) = closure.code().body() else { return vm.prepare(closure.code()).map(|_| None) };
    if body.compiled_at(None).is_none() {
        let temperature = vm.temperature(closure.code());
        vm.reheat(closure.code());
        report(vm, closure, None, temperature);
    }
    Ok(body.compiled_at(None))
}

/// The machine code to resume a coroutine with.
#[inline]
pub fn resuming(vm: &Vm, closure: Closure, position: Position, scope: Option<Scope>) -> Option<Compiled> {
    let body = closure.code().body()?;
    body.compiled_at(Some(position)).or_else(|| {
        let (hot, warm) = if vm.options.tier == Tier::Jit { (2, 2) } else { RESUMPTIONS };
        let resumptions = body.resumptions.get() + 1;
        body.resumptions.set(resumptions % hot);
        let temperature = if resumptions == hot { Temperature::Hot } else { Temperature::Warm };
        (resumptions == hot || resumptions % warm == 0)
            .then(|| report(vm, closure, Some((position, scope)), temperature))?;
        body.compiled_at(Some(position))
    })
}

/// For a `Loop` instruction that has made its laps, or has an interrupt to see to. `header` is its target.
#[cold]
#[inline(never)]
pub fn loop_report(vm: &Vm, at: Cursor, header: Cursor) -> Completion<Returned> {
    vm.poll()?;
    let (code, position, eager) = (at.code(), header.position(), vm.options.tier == Tier::Jit);
    let compiled = || code.body().and_then(|body| body.compiled_at(Some(position)));
    let reports = at.header().loop_reports.get() + 1;
    at.header().loop_reports.set(reports);
    at.pc.laps().set(if eager { 1 } else { LAPS });
    if compiled().is_none() && reports > 1 {
        code.spend_in_loop(LAPS / 4);
        let patience = if eager { 2 } else { LONG_RUNNING }
            << code.body().map_or(0, |body| body.invalidations.get().min(8));
        if reports.is_multiple_of(patience) {
            report(vm, at.closure(), Some((position, at.scope())), Temperature::Hot);
        } else if reports.is_power_of_two() {
            report(vm, at.closure(), Some((position, at.scope())), Temperature::Warm);
        }
    }
    Ok(compiled().map_or(Returned::To(header), |compiled| {
        at.pc.laps().set(0);
        header.switch_to(vm, compiled)
    }))
}
