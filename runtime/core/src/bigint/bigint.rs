use gbc_core::*;
pub static BIGINT: Blueprint = Blueprint::object(&[]);
pub static BIGINT_PROTOTYPE: Blueprint = Blueprint::object(&[]);
