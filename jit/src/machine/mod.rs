//! Where machine code meets Rust: its memory, the functions that it calls, and the frames that it leaves.

#![allow(unsafe_code)]

pub mod executable;
mod exit;
mod helpers;
mod memory;

use std::any::Any;
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

use gbc_core::code::{Compiled, InlineFrame, LinkTable, MachineCode};
use gbc_core::{Entry, FixedArray, Value, Vm};
use gbc_regexp::native;
pub use helpers::Helper;
pub use memory::CodeMemory;
use memory::synchronize_instructions;
use rustc_hash::FxHashMap;

use crate::aot::Taken;
use crate::ir::Site;
use crate::question::managed;
use crate::records::Records;
use crate::regexp::Layout;

/// A word of the table that all code shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shared {
    /// Stands in for a missing argument.
    Undefined,
    PreservingStub,
    Exit,
    Helper(Helper),
}

impl Shared {
    const COUNT: u32 = 3 + helpers::ADDRESSES.len() as u32;
    /// The offset at which other fixed tables may start.
    pub const END: u32 = LinkTable::FIXED.start + Self::COUNT * 8;

    pub fn offset(self) -> i32 {
        let word = match self {
            Self::Undefined => 0,
            Self::PreservingStub => 1,
            Self::Exit => 2,
            Self::Helper(helper) => 3 + helper as u32,
        };
        (LinkTable::FIXED.start + word * 8) as i32
    }

    /// Fills the table, unless that has been done. `stub` must outlive the VM.
    pub fn fill(vm: &Vm, stub: usize) {
        let table = LinkTable::fixed(LinkTable::FIXED.start, Self::COUNT);
        if vm.link(&table, 0).get() == 0 {
            let first = [Value::UNDEFINED.bits(), stub as u64, exit::exit as *const () as u64];
            let words = first.into_iter().chain(helpers::ADDRESSES.iter().map(|&address| address as u64));
            (0..).zip(words).for_each(|(word, bits)| vm.link(&table, word).set(bits));
        }
    }
}

impl fmt::Display for Shared {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Self::Helper(helper) = self { write!(f, "{helper:?}") } else { write!(f, "{self:?}") }
    }
}

/// Where machine code is.
pub enum Origin {
    Compiler(CodeMemory),
    /// In the executable, with the contract that says how to bind its links.
    Image {
        code: &'static [u8],
        contract: Records<'static>,
        taken: RefCell<Taken>,
    },
}

/// What installed code owns.
pub struct Installed {
    pub origin: Origin,
    sites: Cow<'static, [u8]>,
    exits_taken: Cell<u32>,
    /// The exits that have been taken, by site. One that an exception takes may be hot.
    plans: RefCell<FxHashMap<u32, Rc<exit::Plan>>>,
    /// Whether it was taken out of use for its exits, and not for a broken assumption.
    pub is_retired: Cell<bool>,
}

impl Installed {
    pub fn new(origin: Origin, sites: Cow<'static, [u8]>) -> Box<Self> {
        synchronize_instructions();
        let (exits_taken, plans, is_retired) = Default::default();
        Box::new(Self { origin, sites, exits_taken, plans, is_retired })
    }

    /// Panics unless the code has been installed.
    pub fn of(compiled: &Compiled) -> &Self {
        let machine = compiled.machine.get().and_then(|machine| (&**machine as &dyn Any).downcast_ref());
        machine.expect("running code is installed")
    }

    pub fn address(&self) -> usize {
        match &self.origin {
            Origin::Compiler(memory) => memory.address(),
            Origin::Image { code, .. } => code.as_ptr().addr(),
        }
    }
}

/// Makes callable the code that `regexp` has compiled. It is at `address` for as long as `memory` lives.
pub fn pattern_code(
    address: usize,
    layout: Layout,
    memory: Box<dyn Any + Send + Sync>,
) -> native::MachineCode {
    synchronize_instructions();
    // SAFETY: a function that was lowered with this signature starts there, and the result keeps it alive. It reads the
    // text only after comparing with the length, names only the program's registers, and looks at the limit of the
    // stack at least once for every `headroom` entries.
    let entry = unsafe { std::mem::transmute::<usize, native::Entry>(address) };
    native::MachineCode::new(entry, address + layout.tables as usize, layout.headroom, memory)
}

impl Site {
    fn frame(self, cells: FixedArray) -> InlineFrame {
        let code = managed(cells.get(self.code as usize)).expect("a function is bound before its code runs");
        InlineFrame { code, position: self.position, caller: self.caller }
    }
}

impl MachineCode for Installed {
    fn entry(&self) -> Entry {
        // SAFETY: a function that was lowered with this signature starts there, and lives as long as this does.
        unsafe { std::mem::transmute::<usize, Entry>(self.address()) }
    }

    fn size(&self) -> usize {
        if let Origin::Compiler(memory) = &self.origin { memory.size() + self.sites.len() } else { 0 }
    }

    fn frame(&self, cells: FixedArray, site: u32) -> InlineFrame {
        Records(&self.sites).get(site).read::<Site>().frame(cells)
    }
}
