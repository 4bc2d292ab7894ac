//! `Iterator.concat`.

use std::cell::Cell;

use gbc_core::*;

use super::helper::{Body, OpenIterator, new_helper};
use crate::support::require_object;

traced! {
    struct Concat {
        /// Each iterable, followed by its iterator method.
        sources: List<Object>,
        position: Cell<usize>,
        current: OpenIterator,
    }
}

/// <https://tc39.es/ecma262/#sec-iterator.concat>
pub fn concat(vm: &Vm, _: Value, args: Args) -> Completion {
    let sources = List::with_capacity(vm, args.len() * 2);
    for &source in args.all() {
        sources.push(require_object(vm, source, "An argument of Iterator.concat")?);
        let method = source.get_method(vm, vm.symbols.iterator)?;
        sources.push(
            method.ok_or_else(|| vm.type_error(format_args!("{} is not iterable", source.describe())))?,
        );
    }
    new_helper(vm, Concat { sources, position: 0.into(), current: OpenIterator::default() })
}

impl Body for Concat {
    fn step(&self, vm: &Vm) -> Completion<Option<Value>> {
        loop {
            if let Some(value) = self.current.step(vm)? {
                return Ok(Some(value));
            }
            let position = self.position.replace(self.position.get() + 2);
            let Some(source) = self.sources.get(position) else { return Ok(None) };
            self.current.set(Iteration::from_method(vm, source.into(), self.sources.at(position + 1))?);
        }
    }

    fn close(&self, vm: &Vm) -> Completion<()> {
        self.current.close(vm)
    }
}
