//! The native stack that scripts run on, whose bounds the collector and the overflow check both need.

use std::ops::Range;

use corosensei::stack::{Stack, StackPointer};

use crate::region::{AREA_GUARD, AREA_STACK, Mapping};
use crate::{Heap, Tracer};

const WIPED: usize = 8 << 10;

/// The addresses of a stack, with those of the guard at its start.
struct GuardedStack(Range<usize>);

// SAFETY: both places that make one give an area that is aligned, guarded, writable and used for nothing else.
unsafe impl Stack for GuardedStack {
    fn base(&self) -> StackPointer {
        StackPointer::new(self.0.end).expect("a mapping is not at address zero")
    }

    fn limit(&self) -> StackPointer {
        StackPointer::new(self.0.start).expect("a mapping is not at address zero")
    }
}

/// Runs `body` on a new stack of `size` bytes, which may be far more than the machine has: only the pages that it
/// touches are paid for. The collector does not scan it.
pub fn on_new_stack<R>(size: usize, body: impl FnOnce() -> R) -> std::io::Result<R> {
    let guard = AREA_GUARD.len();
    let mapping = Mapping::reserve(size.next_multiple_of(guard) + guard)?;
    let addresses = mapping.addresses();
    mapping.forbid(0..guard)?;
    Ok(corosensei::on_stack(GuardedStack(addresses), body))
}

impl Heap {
    /// Runs `body` on this heap's own stack. Cell pointers may be held only there.
    pub fn enter<R>(&self, body: impl FnOnce() -> R) -> R {
        struct Leave<'a>(&'a Heap);
        impl Drop for Leave<'_> {
            fn drop(&mut self) {
                self.0.entered.set(false);
            }
        }

        if self.entered.replace(true) {
            assert!(self.stack().contains(&stack_pointer()), "an engine was re-entered from inside another");
            return body();
        }
        let _leave = Leave(self);
        corosensei::on_stack(GuardedStack(self.base() + AREA_GUARD.start..self.stack().end), body)
    }

    /// Wipes what finished calls have left just below the current frame. Later frames would otherwise
    /// inherit those pointers in their unused slots, and keep dead cells alive.
    #[inline(never)]
    pub fn wipe_dead_stack(&self) {
        std::hint::black_box(&mut [0u8; WIPED]);
    }

    /// [`Self::wipe_dead_stack`] for the outermost frames, which only a caller that has not entered can reach.
    pub fn wipe_idle_stack(&self) {
        if !self.entered.get() {
            // SAFETY: the addresses are the top of the stack, and nothing runs on it.
            unsafe { ((self.stack().end - WIPED) as *mut u8).write_bytes(0, WIPED) };
        }
    }

    /// The addresses of the stack, which grows downwards.
    pub fn stack(&self) -> Range<usize> {
        self.base() + AREA_STACK.start..self.base() + AREA_STACK.end
    }

    #[inline(never)]
    pub(crate) fn scan_native_stack(&self, tracer: &mut Tracer) {
        let registers = callee_saved_registers();
        let top = std::hint::black_box(&registers).as_ptr().addr();
        assert!(self.stack().contains(&top), "a collection outside `Heap::enter`");
        // SAFETY: the range is the part of the stack that is in use, from this frame up.
        unsafe { tracer.visit_conservatively(top..self.stack().end) };
        std::hint::black_box(&registers);
    }
}

#[inline(always)]
fn stack_pointer() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

/// On AArch64 that includes eight floating-point registers, in which a compiler may keep any word across a call.
#[inline(always)]
fn callee_saved_registers() -> [usize; 19] {
    let mut saved = [0; 19];
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it only writes within `saved`.
    unsafe {
        std::arch::asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12",
            "mov [rax + 24], r13", "mov [rax + 32], r14", "mov [rax + 40], r15",
            in("rax") saved.as_mut_ptr(), options(nostack, preserves_flags),
        );
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: it only writes within `saved`.
    unsafe {
        std::arch::asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]",
            "stp x25, x26, [x0, 48]", "stp x27, x28, [x0, 64]", "str x29, [x0, 80]",
            "stp d8, d9, [x0, 88]", "stp d10, d11, [x0, 104]", "stp d12, d13, [x0, 120]", "stp d14, d15, [x0, 136]",
            in("x0") saved.as_mut_ptr(), options(nostack, preserves_flags),
        );
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    compile_error!("the collector supports x86-64 and AArch64");
    saved
}
