use gbc_core::*;
pub static MATH: Blueprint = Blueprint::object(&[]);
