use gbc_core::*;
pub static REGEXP: Blueprint = Blueprint::object(&[]);
pub static REGEXP_PROTOTYPE: Blueprint = Blueprint::object(&[]);
pub struct RegExp; untraced!(RegExp); impl ObjectData for RegExp {} pub fn compile_literal(_:&Vm,_:JsString,_:JsString)->Completion<Gc<Header>>{loop{}} pub fn from_literal(_:&Vm,_:Gc<Header>)->Object{loop{}}
