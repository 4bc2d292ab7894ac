//! The getters, and the methods that only read elements.

use std::ops::Range;

use gbc_core::members::*;
use gbc_core::*;

use super::{View, require_typed_array, type_name};
use crate::array::ARRAY_TO_STRING;
use crate::array::iterator::{IterationKind, new_array_iterator};
use crate::support::pace::find_in_pieces;

static VALUES: Blueprint = Blueprint::function(
    Native::new("values", 0, |vm, this, _| iterate(vm, this, IterationKind::Values)),
    &[],
);

pub(super) const MEMBERS: &[Member] = &[
    getter("buffer", buffer),
    getter("byteLength", byte_length),
    getter("byteOffset", byte_offset),
    getter("length", length),
    getter("@@toStringTag", to_string_tag),
    method("at", 1, at),
    method("entries", 0, |vm, this, _| iterate(vm, this, IterationKind::Entries)),
    method("keys", 0, |vm, this, _| iterate(vm, this, IterationKind::Keys)),
    object("values", &VALUES),
    object("@@iterator", &VALUES),
    method("includes", 1, includes),
    method("indexOf", 1, index_of),
    method("lastIndexOf", 1, last_index_of),
    method("join", 1, join),
    method("toLocaleString", 0, to_locale_string),
    object("toString", &ARRAY_TO_STRING),
];

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.buffer>
fn buffer(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(require_typed_array(vm, this)?.buffer.into())
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.bytelength>
fn byte_length(vm: &Vm, this: Value, _: Args) -> Completion {
    let array = require_typed_array(vm, this)?;
    Ok((array.length().unwrap_or(0) * array.kind().element_size()).into())
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.byteoffset>
fn byte_offset(vm: &Vm, this: Value, _: Args) -> Completion {
    let array = require_typed_array(vm, this)?;
    Ok(array.length().map_or(0, |_| array.byte_offset).into())
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype.length>
fn length(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(require_typed_array(vm, this)?.length().unwrap_or(0).into())
}

/// <https://tc39.es/ecma262/#sec-get-%typedarray%.prototype-%symbol.tostringtag%>
fn to_string_tag(vm: &Vm, this: Value, _: Args) -> Completion {
    let array = this.as_object().and_then(Object::as_typed_array);
    Ok(array.map_or(Value::UNDEFINED, |array| vm.string(type_name(array)).into()))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.at>
fn at(vm: &Vm, this: Value, args: Args) -> Completion {
    let view = View::of(vm, this)?;
    let relative = args.get(0).to_number(vm)? as isize;
    let index = if relative < 0 { relative + view.length as isize } else { relative } as usize;
    Ok(if index < view.length { view.get(vm, index) } else { Value::UNDEFINED })
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.values>
fn iterate(vm: &Vm, this: Value, kind: IterationKind) -> Completion {
    Ok(new_array_iterator(vm, View::of(vm, this)?.array.object(), kind).into())
}

/// Searches as much of `range` as the array still has, since converting an argument may have run a script.
fn position(vm: &Vm, view: View, range: Range<usize>, wanted: Value, is_forward: bool) -> Completion {
    let current = view.array.length().map(|_| view.refreshed(vm)).transpose()?;
    let found = find_in_pieces(vm, range, is_forward, |piece| current?.find(vm, piece, wanted, is_forward))?;
    Ok(found.map_or(Value::int(-1), Value::from))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.includes>
fn includes(vm: &Vm, this: Value, args: Args) -> Completion {
    let view = View::of(vm, this)?;
    let start = if view.length == 0 { 0 } else { view.relative_index(vm, args.get(1), 0)? };
    let wanted = args.get(0);
    // A lost element matches undefined and NaN matches itself; otherwise this is the search of `indexOf`.
    if wanted.is_undefined() || wanted.as_number().is_some_and(f64::is_nan) {
        let search =
            |mut piece: Range<usize>| piece.find(|&index| view.get(vm, index).same_value_zero(wanted));
        return Ok(find_in_pieces(vm, start..view.length, true, search)?.is_some().into());
    }
    Ok((position(vm, view, start..view.length, wanted, true)? != Value::int(-1)).into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.indexof>
fn index_of(vm: &Vm, this: Value, args: Args) -> Completion {
    let view = View::of(vm, this)?;
    let start = if view.length == 0 { 0 } else { view.relative_index(vm, args.get(1), 0)? };
    position(vm, view, start..view.length, args.get(0), true)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.lastindexof>
fn last_index_of(vm: &Vm, this: Value, args: Args) -> Completion {
    let view = View::of(vm, this)?;
    let last =
        if view.length == 0 || args.len() < 2 { -1.0 } else { args.get(1).to_integer_or_infinity(vm)? };
    let end = (last + 1.0 + if last < 0.0 { view.length as f64 } else { 0.0 }) as usize;
    position(vm, view, 0..end.min(view.length), args.get(0), false)
}

fn join_with(vm: &Vm, view: View, separator: JsString, convert: impl Fn(Value) -> Completion) -> Completion {
    let mut out = StringBuilder::new();
    for index in 0..view.length {
        vm.poll()?;
        if index > 0 {
            out.push(separator);
        }
        if let Some(element) = view.array.get_element(vm, index) {
            out.push(convert(element)?.to_string(vm)?);
        }
        vm.check_string_length(out.len())?;
    }
    Ok(out.finish(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.join>
fn join(vm: &Vm, this: Value, args: Args) -> Completion {
    let view = View::of(vm, this)?;
    let separator = if args.get(0).is_undefined() { vm.string(",") } else { args.get(0).to_string(vm)? };
    join_with(vm, view, separator, Ok)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.tolocalestring>
fn to_locale_string(vm: &Vm, this: Value, args: Args) -> Completion {
    let (view, key) = (View::of(vm, this)?, vm.key("toLocaleString"));
    join_with(vm, view, vm.string(","), |element| vm.invoke(element, key, &[args.get(0), args.get(1)]))
}
