use gbc_core::*;
pub static NUMBER: Blueprint = Blueprint::object(&[]);
pub static NUMBER_PROTOTYPE: Blueprint = Blueprint::object(&[]);
