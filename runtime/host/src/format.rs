//! The arguments of a console method as one text: <https://console.spec.whatwg.org/#formatter>

use gbc_builtins::json::JSON;
use gbc_core::*;

use crate::inspect::{Compact, Options, inspect_with};

pub fn to_value(vm: &Vm, text: &str) -> Completion {
    vm.check_string_length(text.len()).map(|()| vm.string(text).into())
}

pub fn format(vm: &Vm, options: &Options, values: &[Value]) -> Completion<String> {
    let mut values = values.iter().copied();
    let mut text = match values.next() {
        None => String::new(),
        Some(first) if first.is_string() && values.len() > 0 => {
            substitute(vm, options, &plain(vm, options, first)?, &mut values)?
        }
        Some(first) => plain(vm, options, first)?,
    };
    for value in values {
        text.push(' ');
        text.push_str(&plain(vm, options, value)?);
        vm.check_string_length(text.len())?;
    }
    Ok(text)
}

fn plain(vm: &Vm, options: &Options, value: Value) -> Completion<String> {
    value.as_string().map_or_else(
        || inspect_with(vm, value, options),
        |text| Ok(String::from_utf8(text.chars().to_utf8().into()).unwrap_or_default()),
    )
}

fn substitute(
    vm: &Vm,
    options: &Options,
    mut pattern: &str,
    values: &mut impl Iterator<Item = Value>,
) -> Completion<String> {
    let mut text = String::with_capacity(pattern.len() + 64);
    while let Some((before, after)) = pattern.split_once('%') {
        text.push_str(before);
        let specifier = after.bytes().next().unwrap_or_default();
        pattern = match b"sdifjoOc".contains(&specifier).then(|| values.next()).flatten() {
            Some(value) => {
                text.push_str(&convert(vm, options, specifier, value)?);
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

fn convert(vm: &Vm, options: &Options, specifier: u8, value: Value) -> Completion<String> {
    let (mut bare, mut detailed) = (options.with_depth(0.0), options.with_depth(4.0));
    (bare.colors, bare.compact) = (false, Compact::Levels(3));
    (detailed.show_hidden, detailed.show_proxy) = (true, true);
    let show = |value| inspect_with(vm, value, &bare);
    let parse = |method| show(vm.invoke(vm.intrinsic(Intrinsic::Number), vm.key(method), &[value])?);
    match (specifier, value.unpack()) {
        (b'c', _) => Ok(String::new()),
        (b's', Unpacked::Object(object)) if object.is_callable() || has_own_text(vm, object)? => {
            Ok(value.to_string(vm)?.to_string())
        }
        (b's', _) => plain(vm, &bare, value),
        (b'd' | b'i' | b'f', Unpacked::Symbol(_)) => Ok("NaN".into()),
        (b'd' | b'i', Unpacked::BigInt(_)) => show(value),
        (b'd', _) => show(Value::number(value.to_number(vm)?)),
        (b'i', _) => parse("parseInt"),
        (b'f', _) => parse("parseFloat"),
        (b'j', _) => match vm.outcome(vm.invoke(vm.built_in(&JSON), vm.key("stringify"), &[value]))? {
            Ok(json) => plain(vm, &bare, json),
            Err(error) if is_about_a_cycle(vm, error)? => Ok("[Circular]".into()),
            Err(error) => Err(vm.throw(error)),
        },
        (b'o', _) => inspect_with(vm, value, &detailed),
        _ => inspect_with(vm, value, options),
    }
}

fn is_about_a_cycle(vm: &Vm, error: Value) -> Completion<bool> {
    let message = error.as_object().map(|error| error.get(vm, vm.names.message)).transpose()?;
    Ok(message.and_then(Value::as_string).is_some_and(|text| text.to_string().contains("circular structure")))
}

/// Whether a script has said how the object becomes a string.
fn has_own_text(vm: &Vm, object: Object) -> Completion<bool> {
    let is_scripted = |key| Ok(object.get(vm, key)?.as_closure().is_some());
    Ok(is_scripted(vm.names.to_string)? || is_scripted(vm.symbols.to_primitive)?)
}
