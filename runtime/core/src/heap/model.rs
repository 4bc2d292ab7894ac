//! Tells the collector how to trace each kind of cell, and where the roots are.

use gbc_heap::{Collection, Gc, Header, Heap, Model, Slice, Trace, Tracer};

use super::{Closure, Elements, JsString, Kind, Object, Scope, Symbol};
use crate::{Value, Vm};

impl Vm {
    fn being_collected(heap: &Heap) -> &Self {
        // SAFETY: the heap is the first field of a VM, which is complete before anything is collected.
        unsafe { &*std::ptr::from_ref(heap).cast::<Self>() }
    }

    /// For a weak cell that queues a job when something dies. It must not allocate.
    pub fn being_traced<'a>(tracer: &'a Tracer) -> &'a Self {
        Self::being_collected(tracer.heap())
    }
}

pub(crate) fn collect(heap: &Heap, collection: Collection) {
    let vm = Vm::being_collected(heap);
    let start = vm.options.is_profiled.then(std::time::Instant::now);
    heap.collect(vm, collection);
    start.into_iter().for_each(|start| vm.note_collection(start.elapsed()));
    vm.after_collection(collection);
}

impl Model for Vm {
    /// Only characters, limbs and bytes are borrowed across an allocation without their owner being held.
    fn is_sequence(kind: u8) -> bool {
        [Kind::Leaf, Kind::String, Kind::BigInt].iter().any(|&sequence| sequence as u8 == kind)
    }

    #[inline(always)]
    fn trace_cell(&self, cell: Gc<Header>, tracer: &mut Tracer) {
        // SAFETY: a cell's kind says what its layout is.
        unsafe {
            // The commonest kind need not wait for the jump table.
            if Kind::of(cell) == Kind::Ordinary {
                return Object(cell.cast()).trace_slots(tracer);
            }
            match Kind::of(cell) {
                Kind::Leaf | Kind::Managed | Kind::BigInt => {}
                Kind::Values => {
                    cell.cast::<Slice<Value>>().items().iter().for_each(|item| item.get().trace(tracer))
                }
                Kind::Elements => Elements(cell.cast()).trace_contents(tracer),
                Kind::Scope => Scope(cell.cast()).trace_contents(tracer),
                Kind::Symbol => Symbol(cell.cast()).trace_contents(tracer),
                Kind::String => JsString(cell.cast()).trace_contents(tracer),
                kind => {
                    let object = Object(cell.cast());
                    object.trace_slots(tracer);
                    match kind {
                        Kind::Ordinary | Kind::Error => {}
                        Kind::Array | Kind::Arguments => Elements(cell.cast()).trace_contents(tracer),
                        Kind::Closure => Closure(cell.cast()).trace_contents(tracer),
                        _ => object.dynamic_data().into_iter().for_each(|data| data.trace(tracer)),
                    }
                }
            }
        }
    }

    fn trace_stacks(&self, tracer: &mut Tracer) {
        // SAFETY: this part of the register stack is mapped and aligned.
        unsafe { tracer.visit_conservatively(self.stack.used(self)) };
    }

    fn trace_roots(&self, tracer: &mut Tracer) {
        self.trace(tracer);
    }

    fn forget_dead(&self, tracer: &Tracer) {
        self.atoms.forget_dead(tracer);
        if tracer.collection() == Collection::Full {
            self.clear_shared_caches();
        }
    }
}
