//! Lets `new Function` reuse the code that it made from the same text, with its feedback and machine code.

use std::cell::Cell;

use gbc_core::*;

use crate::collections::Table;

/// The cache is emptied when its texts, with an allowance for each entry, come to this many units.
const BUDGET: usize = 1 << 19;
const ENTRY_ALLOWANCE: usize = 256;

traced! {
    struct FunctionCache {
        /// From a text to a function that no script has seen.
        functions: Table,
        spent: Cell<usize>,
    }
}

impl Default for FunctionCache {
    fn default() -> Self {
        Self { functions: Table::for_map(), spent: 0.into() }
    }
}

/// A new function like the one that `compile` gives, which depends only on `text` and on who asks.
pub(super) fn cached(
    vm: &Vm,
    text: JsString,
    compile: impl FnOnce() -> Completion<Object>,
) -> Completion<Object> {
    // Each compilation must have template objects of its own.
    let has_template = crate::string::search::find_character(text.chars(), b'`', 0).is_some();
    let caller = vm.call_stack().next().map(|(code, _)| code.unit);
    let Some(caller) =
        caller.filter(|_| !has_template && text.len() < BUDGET / 4 && vm.realm() == vm.main_realm())
    else {
        return compile();
    };
    let (cache, twin) =
        (vm.extension::<FunctionCache>(), |it: Closure| Closure::new(vm, it.code(), None).object());
    // `import()` in the function is relative to its caller.
    let has_same_caller = |known: &Closure| {
        let unit = known.code().unit;
        unit.host.get() == caller.host.get() && unit.address == caller.address
    };
    if let Some(known) =
        cache.functions.get(vm, text.into()).and_then(Value::as_closure).filter(has_same_caller)
    {
        return Ok(twin(known));
    }
    let function = compile()?;
    if let Some(closure) = function.as_closure().filter(|closure| closure.scope().is_none()) {
        if cache.spent.get() > BUDGET {
            cache.functions.clear(vm);
            cache.spent.set(0);
        }
        cache.spent.set(cache.spent.get() + text.len() + ENTRY_ALLOWANCE);
        cache.functions.set(vm, text.into(), twin(closure).into())?;
    }
    Ok(function)
}
