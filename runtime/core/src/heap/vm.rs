//! Places a VM at the start of its own region, and owns both.

use std::io;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError};

use gbc_heap::{AREA_CACHES, Heap, Region};

use crate::vm::Signals;
use crate::{Hooks, Interrupt, Vm, VmOptions};

pub struct OwnedVm {
    region: Region,
    handle: InterruptHandle,
}

impl OwnedVm {
    pub fn new(options: VmOptions, hooks: Hooks) -> io::Result<Self> {
        const { assert!(size_of::<Vm>() <= AREA_CACHES.start) };
        let region = Region::reserve()?;
        let place = region.base().cast::<Heap>();
        // SAFETY: the region starts with room for a VM, whose first field is the heap. The heap serves the
        // first allocations from that address, is moved out only after the last of them, and moves straight
        // back. Nothing is collected outside `enter`.
        let vm = unsafe {
            place.write(Heap::new(&region, options.heap, super::collect));
            let seed = crate::vm::Seed::new(place.as_ref());
            place.cast::<Vm>().write(Vm::new(place.read(), place.addr().get(), seed, options, hooks));
            place.cast::<Vm>().as_ref()
        };
        let handle = InterruptHandle(Arc::new(Mutex::new(std::ptr::from_ref(&vm.signals) as usize)));
        vm.interrupt_handle.get_or_init(|| handle.clone());
        Ok(Self { region, handle })
    }

    /// Runs `body` on the VM's stack. No value or cell may outlive the call, unless the VM itself holds it.
    pub fn enter<R>(&self, body: impl FnOnce(&Vm) -> R) -> R {
        // SAFETY: `new` put a VM there.
        let vm = unsafe { self.region.base().cast::<Vm>().as_ref() };
        if vm.has_used_weak_references.get() {
            vm.wipe_idle_stack();
        }
        vm.heap.enter(|| body(vm))
    }

    pub fn interrupt_handle(&self) -> InterruptHandle {
        self.handle.clone()
    }
}

impl Drop for OwnedVm {
    fn drop(&mut self) {
        *self.handle.0.lock().unwrap_or_else(PoisonError::into_inner) = 0;
        // SAFETY: `new` put a VM there, and nothing borrows it.
        unsafe { self.region.base().cast::<Vm>().drop_in_place() };
    }
}

/// Interrupts a VM from any thread. It does nothing once the VM is gone.
#[derive(Clone)]
pub struct InterruptHandle(Arc<Mutex<usize>>);

impl InterruptHandle {
    pub fn request(&self, interrupt: Interrupt) {
        let address = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the VM clears the address under this lock before it goes, and the signals are atomic.
        if let Some(signals) = unsafe { (*address as *const Signals).as_ref() } {
            signals.requested.fetch_or(interrupt.bits(), Ordering::SeqCst);
            signals.call_limit.store(0, Ordering::SeqCst);
            signals.stack_limit.store(usize::MAX, Ordering::SeqCst);
        }
    }
}
