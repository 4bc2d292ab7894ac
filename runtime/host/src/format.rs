//! The arguments of a console method as one text: <https://console.spec.whatwg.org/#formatter>

use gbc_builtins::json::JSON;
use gbc_core::*;

use crate::inspect::{inspect, inspect_to_depth};

pub fn format(vm: &Vm, values: &[Value]) -> Completion<String> {
    let mut values = values.iter().copied();
    let mut text = match values.next() {
        None => String::new(),
        Some(first) if first.is_string() && values.len() > 0 => {
            substitute(vm, &plain(vm, first)?, &mut values)?
        }
        Some(first) => plain(vm, first)?,
    };
    for value in values {
        text.push(' ');
        text.push_str(&plain(vm, value)?);
        vm.check_string_length(text.len())?;
    }
    Ok(text)
}

fn plain(vm: &Vm, value: Value) -> Completion<String> {
    value.as_string().map_or_else(|| inspect(vm, value), |text| Ok(text.to_string()))
}

fn substitute(vm: &Vm, mut pattern: &str, values: &mut impl Iterator<Item = Value>) -> Completion<String> {
    let mut text = String::new();
    while let Some((before, after)) = pattern.split_once('%') {
        text.push_str(before);
        let specifier = after.bytes().next().unwrap_or_default();
        pattern = match b"sdifjoOc".contains(&specifier).then(|| values.next()).flatten() {
            Some(value) => {
                text.push_str(&convert(vm, specifier, value)?);
                vm.check_string_length(text.len())?;
                &after[1..]
            }
            None => {
                text.push('%');
                after.strip_prefix('%').unwrap_or(after)
            }
        };
    }
    Ok(text + pattern)
}

fn convert(vm: &Vm, specifier: u8, value: Value) -> Completion<String> {
    let parse = |method| inspect(vm, vm.invoke(vm.intrinsic(Intrinsic::Number), vm.key(method), &[value])?);
    match (specifier, value.unpack()) {
        (b'c', _) => Ok(String::new()),
        (b's', Unpacked::Object(object)) if object.is_callable() || has_own_text(vm, object)? => {
            Ok(value.to_string(vm)?.to_string())
        }
        (b's', Unpacked::Object(_)) => inspect_to_depth(vm, value, 0),
        (b's', _) => plain(vm, value),
        (b'd' | b'i' | b'f', Unpacked::Symbol(_)) => Ok("NaN".into()),
        (b'd' | b'i', Unpacked::BigInt(_)) => inspect(vm, value),
        (b'd', _) => inspect(vm, Value::number(value.to_number(vm)?)),
        (b'i', _) => parse("parseInt"),
        (b'f', _) => parse("parseFloat"),
        (b'j', _) => plain(vm, vm.invoke(vm.built_in(&JSON), vm.key("stringify"), &[value])?),
        (b'o', _) => inspect_to_depth(vm, value, 4),
        _ => inspect(vm, value),
    }
}

/// Whether a script has said how the object becomes a string.
fn has_own_text(vm: &Vm, object: Object) -> Completion<bool> {
    let is_scripted = |key| Ok(object.get(vm, key)?.as_closure().is_some());
    Ok(is_scripted(vm.names.to_string)? || is_scripted(vm.symbols.to_primitive)?)
}
