//! Where machine code meets Rust: its memory, the functions that it calls, and the frames that it leaves.

#![allow(unsafe_code)]

mod exit;
pub mod helpers;
mod memory;

use std::cell::{Cell, RefCell};

pub use memory::CodeMemory;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lower::{Exit, Service};

/// A Rust function that machine code calls, with the VM and then one word for each operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Helper {
    pub name: &'static str,
    pub address: usize,
}

#[macro_export]
#[doc(hidden)]
macro_rules! helper {
    ($name:ident) => {
        $crate::machine::Helper {
            name: stringify!($name),
            address: $crate::machine::helpers::$name as *const () as usize,
        }
    };
}

/// What installed code owns.
pub struct Installed {
    _memory: CodeMemory,
    exits: FxHashMap<u32, Exit>,
    exits_taken: Cell<u32>,
    failed_sites: RefCell<FxHashSet<u32>>,
}

impl Installed {
    pub fn seal(
        memory: CodeMemory,
        exits: FxHashMap<u32, Exit>,
    ) -> (gbc_core::Entry, Box<dyn std::any::Any>) {
        // SAFETY: the memory holds a function that was lowered with this signature, and outlives the entry.
        let entry = unsafe { std::mem::transmute::<usize, gbc_core::Entry>(memory.address()) };
        (
            entry,
            Box::new(Self {
                _memory: memory,
                exits,
                exits_taken: Cell::new(0),
                failed_sites: RefCell::default(),
            }),
        )
    }
}

pub fn service_address(service: Service) -> usize {
    let helper = match service {
        Service::PreservingStub => return crate::backend::preserving_stub_address(),
        Service::Exit => return exit::exit as *const () as usize,
        Service::Poll => helper!(poll),
        Service::Allocate => helper!(allocate),
        Service::Barrier => helper!(barrier),
        Service::Flatten => helper!(flatten),
        Service::Truncate => helper!(truncate),
        Service::StrictEqual => helper!(strictly_equal),
    };
    helper.address
}
