//! `ArrayBuffer` and `SharedArrayBuffer`, which differ by the parameter `SHARED`.

use gbc_core::members::*;
use gbc_core::*;

use super::attached_bytes;
use crate::support::pace::copy_bytes;
use crate::support::{prototype_for_call, require_new};

pub(super) static ARRAY_BUFFER: Blueprint = Blueprint::constructor(
    "ArrayBuffer",
    1,
    construct::<false>,
    &[&[prototype(&ARRAY_BUFFER_PROTOTYPE), method("isView", 1, is_view), species()]],
);

pub static ARRAY_BUFFER_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &ARRAY_BUFFER),
    getter("byteLength", byte_length::<false>),
    getter("detached", detached),
    getter("maxByteLength", max_byte_length::<false>),
    getter("resizable", resizable::<false>),
    method("resize", 1, resize::<false>),
    method("slice", 2, slice::<false>),
    method("transfer", 0, |vm, this, args| transfer(vm, this, args.get(0), true)),
    method("transferToFixedLength", 0, |vm, this, args| transfer(vm, this, args.get(0), false)),
    tag("ArrayBuffer"),
]]);

pub(super) static SHARED_ARRAY_BUFFER: Blueprint = Blueprint::constructor(
    "SharedArrayBuffer",
    1,
    construct::<true>,
    &[&[prototype(&SHARED_ARRAY_BUFFER_PROTOTYPE), species()]],
);

static SHARED_ARRAY_BUFFER_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &SHARED_ARRAY_BUFFER),
    getter("byteLength", byte_length::<true>),
    method("grow", 1, resize::<true>),
    getter("growable", resizable::<true>),
    getter("maxByteLength", max_byte_length::<true>),
    method("slice", 2, slice::<true>),
    tag("SharedArrayBuffer"),
]]);

/// A zeroed `ArrayBuffer` of a fixed length.
#[inline]
pub fn new_array_buffer(vm: &Vm, length: usize) -> Completion<Data<ArrayBuffer>> {
    Ok(vm.new_data(vm.built_in(&ARRAY_BUFFER_PROTOTYPE), ArrayBuffer::new(vm, length, None, false)?))
}

#[inline]
fn require_buffer<const SHARED: bool>(vm: &Vm, value: Value) -> Completion<Data<ArrayBuffer>> {
    let name = if SHARED { "SharedArrayBuffer" } else { "non-shared ArrayBuffer" };
    value
        .data::<ArrayBuffer>()
        .filter(|buffer| buffer.is_shared == SHARED)
        .ok_or_else(|| vm.not_a(name, value))
}

fn to_byte_length(vm: &Vm, value: Value) -> Completion<usize> {
    value.to_index(vm, "array buffer length").map(|length| length as usize)
}

fn check_maximum(vm: &Vm, length: usize, max_length: Option<usize>) -> Completion<()> {
    match max_length {
        Some(max) if length > max => {
            Err(vm.range_error(format_args!("The length {length} exceeds maxByteLength, {max}")))
        }
        _ => Ok(()),
    }
}

/// <https://tc39.es/ecma262/#sec-arraybuffer-length>
fn construct<const SHARED: bool>(vm: &Vm, _: Value, args: Args) -> Completion {
    require_new(vm, args)?;
    let length = to_byte_length(vm, args.get(0))?;
    let option =
        args.get(1).as_object().map(|options| options.get(vm, vm.key("maxByteLength"))).transpose()?;
    let max_length =
        option.filter(|max| !max.is_undefined()).map(|max| to_byte_length(vm, max)).transpose()?;
    check_maximum(vm, length, max_length)?;
    let default = if SHARED { &SHARED_ARRAY_BUFFER_PROTOTYPE } else { &ARRAY_BUFFER_PROTOTYPE };
    let prototype = prototype_for_call(vm, args, default)?;
    Ok(vm.new_data(prototype, ArrayBuffer::new(vm, length, max_length, SHARED)?).into())
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.isview>
fn is_view(_: &Vm, _: Value, args: Args) -> Completion {
    let is_view = |object: Object| object.kind().is_typed_array() || object.data::<DataView>().is_some();
    Ok(args.get(0).as_object().is_some_and(is_view).into())
}

/// <https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.bytelength>
fn byte_length<const SHARED: bool>(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(require_buffer::<SHARED>(vm, this)?.byte_length().into())
}

/// <https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.detached>
fn detached(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(require_buffer::<false>(vm, this)?.is_detached().into())
}

/// <https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.maxbytelength>
fn max_byte_length<const SHARED: bool>(vm: &Vm, this: Value, _: Args) -> Completion {
    let buffer = require_buffer::<SHARED>(vm, this)?;
    Ok(buffer.max_length.filter(|_| !buffer.is_detached()).unwrap_or(buffer.byte_length()).into())
}

/// <https://tc39.es/ecma262/#sec-get-arraybuffer.prototype.resizable>
fn resizable<const SHARED: bool>(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(require_buffer::<SHARED>(vm, this)?.max_length.is_some().into())
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.prototype.resize>
fn resize<const SHARED: bool>(vm: &Vm, this: Value, args: Args) -> Completion {
    let buffer = require_buffer::<SHARED>(vm, this)?;
    if buffer.max_length.is_none() {
        return Err(vm.type_error("A buffer that was made without maxByteLength has a fixed length"));
    }
    let length = to_byte_length(vm, args.get(0))?;
    attached_bytes(vm, buffer)?;
    check_maximum(vm, length, buffer.max_length)?;
    if SHARED && length < buffer.byte_length() {
        return Err(vm.range_error("A SharedArrayBuffer cannot shrink"));
    }
    buffer.resize(vm, length)?;
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-arraybuffer.prototype.slice>
fn slice<const SHARED: bool>(vm: &Vm, this: Value, args: Args) -> Completion {
    let buffer = require_buffer::<SHARED>(vm, this)?;
    attached_bytes(vm, buffer)?;
    let length = buffer.byte_length() as u64;
    let start = args.get(0).to_relative_index(vm, length, 0)? as usize;
    let count = (args.get(1).to_relative_index(vm, length, length)? as usize).saturating_sub(start);
    let default = || vm.built_in(if SHARED { &SHARED_ARRAY_BUFFER } else { &ARRAY_BUFFER });
    let constructor = buffer.object().species_constructor(vm)?.unwrap_or_else(default);
    let copy = require_buffer::<SHARED>(vm, vm.construct(constructor, &[count.into()], constructor)?.into())?;
    let target = attached_bytes(vm, copy)?;
    if copy == buffer || copy.byte_length() < count {
        return Err(vm.type_error("The species constructor must give another buffer that is long enough"));
    }
    let (source, end) = (attached_bytes(vm, buffer)?, buffer.byte_length().min(start + count));
    copy_bytes(vm, target, 0, source, start.min(end)..end)?;
    Ok(copy.into())
}

/// <https://tc39.es/ecma262/#sec-arraybuffercopyanddetach>
fn transfer(vm: &Vm, this: Value, length: Value, stays_resizable: bool) -> Completion {
    let buffer = require_buffer::<false>(vm, this)?;
    let length = if length.is_undefined() { buffer.byte_length() } else { to_byte_length(vm, length)? };
    let (source, max_length) = (attached_bytes(vm, buffer)?, buffer.max_length.filter(|_| stays_resizable));
    check_maximum(vm, length, max_length)?;
    let moved =
        vm.new_data(vm.built_in(&ARRAY_BUFFER_PROTOTYPE), ArrayBuffer::new(vm, length, max_length, false)?);
    copy_bytes(vm, attached_bytes(vm, moved)?, 0, source, 0..length.min(buffer.byte_length()))?;
    buffer.detach(vm);
    Ok(moved.into())
}
