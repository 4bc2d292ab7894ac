use gbc_core::*;
pub static GLOBAL_FUNCTIONS: &[Member] = &[];
