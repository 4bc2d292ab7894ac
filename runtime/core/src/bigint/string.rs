use gbc_core::*;
pub static STRING: Blueprint = Blueprint::object(&[]);
pub static STRING_PROTOTYPE: Blueprint = Blueprint::object(&[]);
