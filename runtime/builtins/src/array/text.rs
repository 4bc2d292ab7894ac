//! The array methods that make a string.

use std::cell::RefCell;

use gbc_core::*;
use rustc_hash::FxHashSet;

use super::like::ArrayLike;

traced! {
    /// The ids of the objects that are being joined. One that contains itself gives "" there, as on the web.
    #[derive(Default)]
    struct Joining {
        ids: RefCell<FxHashSet<u32>>,
    }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.join>
pub fn join(vm: &Vm, this: Value, args: Args) -> Completion {
    let array = ArrayLike::of(vm, this)?;
    let separator = if args.get(0).is_undefined() { vm.string(",") } else { args.get(0).to_string(vm)? };
    match array.readable(vm).and_then(|elements| join_strings(vm, elements, separator)) {
        Some(joined) => joined.map(Value::from),
        None => join_with(vm, array, separator, |value| value.to_string(vm)),
    }
}

/// Writes each string straight into the result, without flattening it. It declines anything but strings.
fn join_strings(vm: &Vm, elements: Elements, separator: JsString) -> Option<Completion<JsString>> {
    let strings = (0..elements.len()).map_while(move |index| elements.get(index)?.as_string());
    if strings.clone().count() != elements.len() as usize {
        return None;
    }
    Some(match elements.len() {
        0 | 1 => Ok(strings.last().unwrap_or(vm.empty_string())),
        _ if separator.is_empty() => vm.join(strings),
        _ => vm.join(strings.flat_map(|string| [separator, string]).skip(1)),
    })
}

#[inline]
fn join_with(
    vm: &Vm,
    array: ArrayLike,
    separator: JsString,
    convert: impl Fn(Value) -> Completion<JsString>,
) -> Completion {
    vm.poll()?;
    vm.check_string_length(separator.len().saturating_mul(array.length.saturating_sub(1) as usize))?;
    let joining = vm.extension::<Joining>();
    if !joining.ids.borrow_mut().insert(array.object.id()) {
        return Ok(vm.empty_string().into());
    }
    let (mut text, mut checked_length) = (StringBuilder::new(), 1 << 16);
    let written = (0..array.length).try_for_each(|index| {
        vm.poll()?;
        if index > 0 {
            text.push(separator);
        }
        let value = array.get(vm, index)?;
        if !value.is_nullish() {
            text.push(convert(value)?);
        }
        if text.len() > checked_length {
            checked_length = (text.len() * 2).min(JsString::MAX_LENGTH);
            vm.check_string_length(text.len())?;
        }
        Ok(())
    });
    joining.ids.borrow_mut().remove(&array.object.id());
    written.and_then(|()| text.finish(vm)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tolocalestring>
pub fn to_locale_string(vm: &Vm, this: Value, _: Args) -> Completion {
    join_locale_strings(vm, this, &[])
}

/// Passes `args` to the `toLocaleString` of each element.
pub fn join_locale_strings(vm: &Vm, this: Value, args: &[Value]) -> Completion {
    let (array, key) = (ArrayLike::of(vm, this)?, vm.key("toLocaleString"));
    join_with(vm, array, vm.string(","), |value| vm.invoke(value, key, args)?.to_string(vm))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tostring>
pub fn to_string(vm: &Vm, this: Value, _: Args) -> Completion {
    let object = this.to_object(vm)?;
    let join = object.get(vm, vm.names.join)?;
    if join.is_callable() {
        vm.call(join, object, &[])
    } else {
        crate::object::prototype::to_string(vm, object.into())
    }
}
