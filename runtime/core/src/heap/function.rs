//! Closure cells, and the one convention by which any function is called.

use gbc_heap::{CellType, Heap, Trace, Tracer};

use super::object::ObjectCell;
use super::{Kind, Object, Scope};
use crate::{Code, Completion, Shape, Value, Vm};

/// Calls `callee` with `count` values at `args`, which must stay unchanged and visible to the collector until
/// it returns. `new_target` is undefined for a plain call. For `new`, the caller creates the `this` of a base
/// constructor and checks the result.
pub type Entry = unsafe extern "C" fn(
    vm: &Vm,
    callee: Object,
    this: Value,
    args: *const Value,
    count: usize,
    new_target: Value,
) -> Completion;

#[repr(C)]
pub struct ClosureCell {
    object: ObjectCell,
    pub(super) code: Code,
    pub(super) scope: Option<Scope>,
}

// SAFETY: it is `repr(C)` and starts with a header.
unsafe impl CellType for ClosureCell {}

handle! {
    /// A function written in JavaScript.
    Closure(ClosureCell)
}
value_conversions!(Closure, as_closure, |kind| kind == Kind::Closure as u8);

impl Closure {
    /// Panics unless `scope` is an instance of the code's outer scope.
    #[inline]
    pub fn new(vm: &Vm, code: Code, scope: Option<Scope>) -> Self {
        assert!(scope.map(Scope::info) == code.outer_scope());
        // SAFETY: just checked.
        unsafe { Self::new_unchecked(vm, code.closure_shape, code, scope) }
    }

    /// # Safety
    /// `scope` must be an instance of the code's outer scope, and `shape` a closure shape with no slots.
    #[inline(always)]
    pub unsafe fn new_unchecked(heap: &Heap, shape: Shape, code: Code, scope: Option<Scope>) -> Self {
        let cell = ClosureCell { object: ObjectCell::new(shape.id(), Kind::Closure), code, scope };
        // SAFETY: the cell holds nothing beyond its fields.
        Self(unsafe { heap.allocate(size_of::<ClosureCell>(), cell) })
    }

    #[inline(always)]
    pub fn code(self) -> Code {
        self.0.code
    }

    #[inline(always)]
    pub fn scope(self) -> Option<Scope> {
        self.0.scope
    }

    #[inline(always)]
    pub fn object(self) -> Object {
        // SAFETY: the cell starts with an object.
        Object(unsafe { self.0.cast() })
    }

    /// Runs the function in the current realm, or in its own if it is interpreted.
    #[inline(always)]
    pub(crate) fn enter(self, vm: &Vm, this: Value, args: &[Value], new_target: Value) -> Completion {
        // SAFETY: the entry belongs to this closure's code, and the slice outlives the call.
        unsafe { self.code().entry()(vm, self.object(), this, args.as_ptr(), args.len(), new_target) }
    }

    #[inline(always)]
    pub(super) fn trace_contents(self, tracer: &mut Tracer) {
        (self.code(), self.scope()).trace(tracer);
    }
}

impl Object {
    #[inline(always)]
    pub fn as_closure(self) -> Option<Closure> {
        Value::from(self).as_closure()
    }
}
