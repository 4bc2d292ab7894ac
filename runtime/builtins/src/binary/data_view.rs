//! `DataView`.

use gbc_core::members::*;
use gbc_core::*;

use super::{attached_bytes, load_bits, store_bits};
use crate::support::{prototype_for_call, receiver, require_new};

pub(super) static DATA_VIEW: Blueprint =
    Blueprint::constructor("DataView", 1, construct, &[&[prototype(&DATA_VIEW_PROTOTYPE)]]);

macro_rules! accessors {
    ($($name:literal => $kind:ident),* $(,)?) => {
        &[$(
            method(concat!("get", $name), 1, |vm, this, args| get_value(vm, this, args, Kind::$kind)),
            method(concat!("set", $name), 2, |vm, this, args| set_value(vm, this, args, Kind::$kind)),
        )*]
    };
}

pub(crate) static DATA_VIEW_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &DATA_VIEW),
        getter("buffer", buffer),
        getter("byteLength", byte_length),
        getter("byteOffset", byte_offset),
        tag("DataView"),
    ],
    accessors! {
        "Int8" => Int8Array, "Uint8" => Uint8Array, "Int16" => Int16Array, "Uint16" => Uint16Array,
        "Int32" => Int32Array, "Uint32" => Uint32Array, "Float16" => Float16Array, "Float32" => Float32Array,
        "Float64" => Float64Array, "BigInt64" => BigInt64Array, "BigUint64" => BigUint64Array,
    },
])
.known_as(Intrinsic::DataViewPrototype);

#[inline]
fn valid_length(vm: &Vm, view: &DataView) -> Completion<usize> {
    view.byte_length().ok_or_else(|| vm.type_error("The DataView is detached or out of bounds"))
}

/// The bytes that hold `size` bytes at `index`, and their offset.
#[inline(always)]
fn locate(vm: &Vm, view: &DataView, index: usize, size: usize) -> Completion<(Bytes, usize)> {
    if index + size > valid_length(vm, view)? {
        return Err(vm.range_error("Offset is outside the bounds of the DataView"));
    }
    Ok((attached_bytes(vm, view.buffer)?, view.byte_offset + index))
}

#[inline(always)]
fn this_view(vm: &Vm, this: Value) -> Completion<Data<DataView>> {
    receiver(vm, this, "DataView")
}

#[inline(always)]
fn to_offset(vm: &Vm, value: Value) -> Completion<usize> {
    match value.as_int() {
        Some(offset @ 0..) => Ok(offset as usize),
        _ => value.to_index(vm, "DataView offset").map(|offset| offset as usize),
    }
}

/// <https://tc39.es/ecma262/#sec-dataview-buffer-byteoffset-bytelength>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    require_new(vm, args)?;
    let buffer = args.get(0).data::<ArrayBuffer>().ok_or_else(|| vm.not_a("buffer", args.get(0)))?;
    let byte_offset = to_offset(vm, args.get(1))?;
    let room = || {
        attached_bytes(vm, buffer)?;
        let outside =
            || vm.range_error(format_args!("Start offset {byte_offset} is outside the bounds of the buffer"));
        buffer.byte_length().checked_sub(byte_offset).ok_or_else(outside)
    };
    let check = |length: Option<usize>, room: usize| match length {
        Some(length) if length > room => {
            Err(vm.range_error(format_args!("Invalid DataView length {length}")))
        }
        _ => Ok(()),
    };
    let initial_room = room()?;
    let length = Some(args.get(2)).filter(|length| !length.is_undefined());
    let length = length
        .map(|length| length.to_index(vm, "DataView length").map(|length| length as usize))
        .transpose()?;
    check(length, initial_room)?;
    let prototype = prototype_for_call(vm, args, &DATA_VIEW_PROTOTYPE)?;
    check(length, room()?)?;
    let fixed_length = length.or(buffer.max_length.is_none().then_some(initial_room));
    Ok(DataView::create(vm, prototype, buffer, byte_offset, fixed_length).into())
}

/// <https://tc39.es/ecma262/#sec-get-dataview.prototype.buffer>
fn buffer(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(this_view(vm, this)?.buffer.into())
}

/// <https://tc39.es/ecma262/#sec-get-dataview.prototype.bytelength>
fn byte_length(vm: &Vm, this: Value, _: Args) -> Completion {
    valid_length(vm, &*this_view(vm, this)?).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-get-dataview.prototype.byteoffset>
fn byte_offset(vm: &Vm, this: Value, _: Args) -> Completion {
    let view = this_view(vm, this)?;
    valid_length(vm, &view).map(|_| view.byte_offset.into())
}

#[inline(always)]
fn in_byte_order(bits: u64, size: usize, little_endian: Value) -> u64 {
    if little_endian.to_boolean() { bits } else { bits.swap_bytes() >> (64 - 8 * size) }
}

/// <https://tc39.es/ecma262/#sec-getviewvalue>
#[inline(always)]
fn get_value(vm: &Vm, this: Value, args: Args, kind: Kind) -> Completion {
    let (view, size) = (this_view(vm, this)?, kind.element_size());
    let (bytes, offset) = locate(vm, &view, to_offset(vm, args.get(0))?, size)?;
    Ok(kind.decode_element(vm, in_byte_order(load_bits(bytes, offset, size), size, args.get(1))))
}

/// <https://tc39.es/ecma262/#sec-setviewvalue>
#[inline(always)]
fn set_value(vm: &Vm, this: Value, args: Args, kind: Kind) -> Completion {
    let (view, size) = (this_view(vm, this)?, kind.element_size());
    let (index, bits) = (to_offset(vm, args.get(0))?, kind.encode_element(vm, args.get(1))?);
    let (bytes, offset) = locate(vm, &view, index, size)?;
    store_bits(bytes, offset, size, in_byte_order(bits, size, args.get(2)));
    Ok(Value::UNDEFINED)
}
