use gbc_core::*;
pub static JSON: Blueprint = Blueprint::object(&[]);
