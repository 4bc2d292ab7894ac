use gbc_core::*;
pub static DATE: Blueprint = Blueprint::object(&[]);
pub struct Date; untraced!(Date); impl ObjectData for Date {}
