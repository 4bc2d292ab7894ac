use gbc_core::*;
pub static TYPED_ARRAY_PROTOTYPE: Blueprint = Blueprint::object(&[]);
pub static BINARY_GLOBALS: &[Member] = &[];
