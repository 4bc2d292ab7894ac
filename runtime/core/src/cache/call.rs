//! What a call instruction has called, and how often.

use std::cell::Cell;

use crate::code::CodeData;
use crate::heap::cache_entry::remember_if_young;
use crate::*;

#[derive(Clone, Copy)]
pub enum CallTarget {
    Nothing,
    One(Object),
    /// Several closures of one function.
    SameCode(Code),
    Many,
}

#[repr(C)]
pub struct CallSite {
    target: Cell<Id<Value>>,
    count: Cell<u32>,
}

impl Trace for CallSite {
    fn trace(&self, tracer: &mut Tracer) {
        self.target.get().trace(tracer);
    }
}

impl CallSite {
    const MANY: Id<Value> = Id::tag(1);

    pub fn target(&self, vm: &Vm) -> CallTarget {
        match self.target.get().get(vm) {
            Some(target) => match (target.as_object(), target.as_cell().and_then(Gc::downcast::<CodeData>)) {
                (Some(object), _) => CallTarget::One(object),
                (_, Some(code)) => CallTarget::SameCode(code),
                _ => CallTarget::Many,
            },
            None if self.target.get() == Self::MANY => CallTarget::Many,
            None => CallTarget::Nothing,
        }
    }

    /// How many times the interpreter has run the instruction.
    pub fn count(&self) -> u32 {
        self.count.get()
    }

    #[inline(always)]
    pub fn record(&self, vm: &Vm, callee: Object) {
        self.count.update(|count| count.wrapping_add(1));
        let known = self.target.get();
        if known.number() != callee.id() && known != Self::MANY {
            self.generalize(vm, callee);
        }
    }

    #[inline(never)]
    fn generalize(&self, vm: &Vm, callee: Object) {
        let code_of = |object: Object| object.as_closure().map(Closure::code);
        let code = code_of(callee);
        if code.is_some_and(|code| code.id() == self.target.get().number()) {
            return;
        }
        let target = match (self.target(vm), code) {
            (CallTarget::Nothing, _) => callee.into(),
            (CallTarget::One(first), Some(code)) if code_of(first) == Some(code) => code.pack(),
            _ => return self.target.set(Self::MANY),
        };
        target.as_cell().into_iter().for_each(remember_if_young);
        self.target.set(Id::of(target));
    }

    pub(crate) fn clear(&self) {
        self.target.set(Id::NONE);
    }
}
