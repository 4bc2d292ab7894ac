//! The ways to make a typed array.

use gbc_core::*;

use super::classes::class;
use super::copying::{copy_elements, copy_from_array_like};
use super::{View, require_same_content};
use crate::array::like::{iterable_to_array, unpacked};
use crate::binary::{attached_bytes, new_array_buffer};
use crate::support::{optional_callable, prototype_for_call, require_new};

/// A zeroed instance of the built-in class for `kind`, which must be a kind of typed array.
pub fn new_typed_array(vm: &Vm, kind: Kind, length: usize) -> Completion<Data<TypedArray>> {
    allocate(vm, kind, vm.built_in(&class(kind).prototype), length)
}

/// A `Uint8Array` with a copy of `bytes`.
pub fn new_uint8_array(vm: &Vm, bytes: &[u8]) -> Completion<Data<TypedArray>> {
    let array = new_typed_array(vm, Kind::Uint8Array, bytes.len())?;
    View::of(vm, array)?.write(bytes);
    Ok(array)
}

#[inline]
fn allocate(vm: &Vm, kind: Kind, prototype: Object, length: usize) -> Completion<Data<TypedArray>> {
    let buffer = new_array_buffer(vm, length * kind.element_size())?;
    Ok(vm.new_typed_array(kind, prototype, buffer, 0, Some(length)))
}

/// <https://tc39.es/ecma262/#sec-typedarray>
pub(super) fn construct(vm: &Vm, kind: Kind, args: Args) -> Completion {
    require_new(vm, args)?;
    let find_prototype = || prototype_for_call(vm, args, &class(kind).prototype);
    let Some(source) = args.get(0).as_object() else {
        let length = args.get(0).to_index(vm, "typed array length")?;
        return Ok(allocate(vm, kind, find_prototype()?, length as usize)?.into());
    };
    let prototype = find_prototype()?;
    if let Some(buffer) = source.data::<ArrayBuffer>() {
        return view_of_buffer(vm, kind, prototype, buffer, args.get(1), args.get(2));
    }
    if source.kind().is_typed_array() {
        let source = View::of(vm, source)?;
        let array = allocate(vm, kind, prototype, source.length)?;
        require_same_content(vm, kind, source.kind())?;
        copy_elements(vm, View::of(vm, array)?, 0, source)?;
        return Ok(array.into());
    }
    // Converting a primitive runs no script that could change the array, so it needs no copy.
    let holds_primitives =
        |array: &Elements| (0..array.len()).all(|index| !array.get(index).is_some_and(Value::is_object));
    let (source, length) = match args.get(0).as_iterable_array(vm).filter(holds_primitives) {
        Some(array) => (source, array.len() as usize),
        None => array_like(vm, args.get(0))?,
    };
    let array = allocate(vm, kind, prototype, length)?;
    copy_from_array_like(vm, array, 0, source, length)?;
    Ok(array.into())
}

/// A new array of what `source` iterates over, or else `source` itself, and its length.
fn array_like(vm: &Vm, source: Value) -> Completion<(Object, usize)> {
    if let Some(array) = source.as_iterable_array(vm) {
        let copy = unpacked(vm, array)?;
        return Ok((copy.object(), copy.len() as usize));
    }
    let Some(method) = source.get_method(vm, vm.symbols.iterator)? else {
        let object = source.to_object(vm)?;
        return Ok((object, object.length_of_array_like(vm)? as usize));
    };
    let values = iterable_to_array(vm, Iteration::from_method(vm, source, method)?)?;
    Ok((values.object(), values.len() as usize))
}

/// <https://tc39.es/ecma262/#sec-initializetypedarrayfromarraybuffer>
#[inline]
pub(super) fn view_of_buffer(
    vm: &Vm,
    kind: Kind,
    prototype: Object,
    buffer: Data<ArrayBuffer>,
    offset: Value,
    length: Value,
) -> Completion {
    let size = kind.element_size();
    let misaligned = |what| vm.range_error(format_args!("{what} of {kind:?} should be a multiple of {size}"));
    let offset = offset.to_index(vm, "typed array offset")? as usize;
    if offset & (size - 1) != 0 {
        return Err(misaligned("start offset"));
    }
    let length =
        if length.is_undefined() { None } else { Some(length.to_index(vm, "typed array length")? as usize) };
    attached_bytes(vm, buffer)?;
    let outside =
        || vm.range_error(format_args!("Start offset {offset} is outside the bounds of the buffer"));
    let room = buffer.byte_length().checked_sub(offset).ok_or_else(outside)?;
    let length = match length {
        Some(length) if length * size > room => {
            return Err(vm.range_error(format_args!("Invalid typed array length: {length}")));
        }
        None if buffer.max_length.is_none() && !room.is_multiple_of(size) => {
            return Err(misaligned("byte length"));
        }
        None if buffer.max_length.is_none() => Some(room / size),
        given_or_tracking => given_or_tracking,
    };
    Ok(vm.new_typed_array(kind, prototype, buffer, offset, length).into())
}

/// <https://tc39.es/ecma262/#sec-typedarraycreatefromctor>, given a length.
fn create_with(vm: &Vm, constructor: Object, length: usize) -> Completion<View> {
    let view = View::of(vm, vm.construct(constructor, &[length.into()], constructor)?)?;
    if view.length < length {
        return Err(vm.type_error("The derived constructor made a typed array that is too small"));
    }
    Ok(view)
}

/// The species of `exemplar`, unless that is the built-in class.
#[inline]
pub(super) fn derived_species(vm: &Vm, exemplar: Data<TypedArray>) -> Completion<Option<Object>> {
    let species = exemplar.object().species_constructor(vm)?;
    Ok(species.filter(|&species| species != vm.built_in(&class(exemplar.kind()).constructor)))
}

/// <https://tc39.es/ecma262/#typedarray-species-create>, given a length.
pub(super) fn species_create(vm: &Vm, exemplar: Data<TypedArray>, length: usize) -> Completion<View> {
    let view = match derived_species(vm, exemplar)? {
        Some(constructor) => create_with(vm, constructor, length)?,
        None => View::of(vm, new_typed_array(vm, exemplar.kind(), length)?)?,
    };
    require_same_content(vm, exemplar.kind(), view.kind()).map(|()| view)
}

fn this_constructor(vm: &Vm, this: Value) -> Completion<Object> {
    this.as_constructor().ok_or_else(|| vm.not_a("constructor", this))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.from>
pub(super) fn from(vm: &Vm, this: Value, args: Args) -> Completion {
    let constructor = this_constructor(vm, this)?;
    let mapper = optional_callable(vm, args.get(1))?;
    let (source, length) = array_like(vm, args.get(0))?;
    let array = create_with(vm, constructor, length)?.array;
    let Some(mapper) = mapper else {
        return copy_from_array_like(vm, array, 0, source, length).map(|()| array.into());
    };
    for index in 0..length {
        let value = source.get(vm, vm.integer_key(index as u64))?;
        array.set_element(vm, index, vm.call(mapper, args.get(2), &[value, index.into()])?)?;
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.of>
pub(super) fn of(vm: &Vm, this: Value, args: Args) -> Completion {
    let array = create_with(vm, this_constructor(vm, this)?, args.len())?.array;
    args.all().iter().enumerate().try_for_each(|(index, &value)| array.set_element(vm, index, value))?;
    Ok(array.into())
}
