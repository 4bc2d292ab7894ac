//! What follows the entry on the command line.

use std::cell::OnceCell;

use gbc_core::*;

/// The program's own arguments.
#[derive(Default)]
pub struct Arguments(pub OnceCell<Vec<String>>);
untraced!(Arguments);

impl Arguments {
    pub fn install(vm: &Vm, arguments: Vec<String>) {
        vm.extension::<Self>().0.get_or_init(|| arguments);
    }
}
