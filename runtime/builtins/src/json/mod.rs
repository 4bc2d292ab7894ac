//! The `JSON` object.

mod parse;
mod revive;
mod shapes;
mod stringify;
mod text;

use gbc_core::members::*;
use gbc_core::*;

pub static JSON: Blueprint = Blueprint::object(&[&[
    method("parse", 2, parse),
    method("stringify", 3, stringify::stringify),
    method("rawJSON", 1, raw_json),
    method("isRawJSON", 1, is_raw_json),
    tag("JSON"),
]]);

traced! {
    /// An object with an `[[IsRawJSON]]` slot.
    struct RawJson {
        text: JsString,
    }
}
impl ObjectData for RawJson {}

/// `JSON.parse` with no reviver.
pub fn parse_json(vm: &Vm, text: JsString) -> Completion {
    parse::parse(vm, text, None)
}

/// <https://tc39.es/ecma262/#sec-json.parse>
fn parse(vm: &Vm, _: Value, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?;
    if args.get(1).is_callable() {
        revive::parse_and_revive(vm, text, args.get(1))
    } else {
        parse_json(vm, text)
    }
}

/// <https://tc39.es/ecma262/#sec-json.rawjson>
fn raw_json(vm: &Vm, _: Value, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?;
    if text.chars().trim_start().trim_end().len() != text.len() || parse_json(vm, text)?.is_object() {
        return Err(vm.syntax_error("Raw JSON must be one primitive value, with no space around it"));
    }
    let object = vm.new_exotic(None, Kind::Data, RawJson { text }).object();
    object.define_field(vm, vm.key("rawJSON"), text)?;
    object.restrict(vm, Integrity::Frozen)?;
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-json.israwjson>
fn is_raw_json(_: &Vm, _: Value, args: Args) -> Completion {
    Ok(args.get(0).data::<RawJson>().is_some().into())
}
