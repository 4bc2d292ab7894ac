//! Conversions between property descriptors and the objects that stand for them.

use gbc_core::*;

use crate::support::{add_field, require_object};

/// <https://tc39.es/ecma262/#sec-topropertydescriptor>
pub fn to_descriptor(vm: &Vm, value: Value) -> Completion<Descriptor> {
    let object = require_object(vm, value, "A property descriptor")?;
    let field = |key| -> Completion<Option<Value>> {
        if object.kind() == Kind::Ordinary
            && let Some(slot) = object.own_slot(vm, key)
        {
            return Content::unpack(object.slot(slot.index)).read(vm, value).map(Some);
        }
        object.has_property(vm, key)?.then(|| object.get(vm, key)).transpose()
    };
    let function = |key, role| match field(key)? {
        Some(value) if !value.is_undefined() && !value.is_callable() => {
            Err(vm.type_error(format_args!("{role} must be a function: {}", value.describe())))
        }
        value => Ok(value.map(Value::as_object)),
    };
    let descriptor = Descriptor {
        enumerable: field(vm.names.enumerable)?.map(Value::to_boolean),
        configurable: field(vm.names.configurable)?.map(Value::to_boolean),
        value: field(vm.names.value)?,
        writable: field(vm.names.writable)?.map(Value::to_boolean),
        get: function(vm.names.get, "Getter")?,
        set: function(vm.names.set, "Setter")?,
    };
    if descriptor.is_accessor() && descriptor.is_data() {
        return Err(vm.type_error(
            "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute",
        ));
    }
    Ok(descriptor)
}

/// <https://tc39.es/ecma262/#sec-frompropertydescriptor>
pub fn from_descriptor(vm: &Vm, descriptor: &Descriptor) -> Object {
    let function = |function: Option<Object>| function.map_or(Value::UNDEFINED, Value::from);
    let fields = [
        (vm.names.value, descriptor.value),
        (vm.names.writable, descriptor.writable.map(Value::from)),
        (vm.names.get, descriptor.get.map(function)),
        (vm.names.set, descriptor.set.map(function)),
        (vm.names.enumerable, descriptor.enumerable.map(Value::from)),
        (vm.names.configurable, descriptor.configurable.map(Value::from)),
    ];
    let object = vm.new_object();
    for (key, value) in fields {
        value.into_iter().for_each(|value| add_field(vm, object, key, value));
    }
    object
}

/// The descriptor object of an own property, or undefined.
pub fn describe_own(vm: &Vm, object: Object, key: Key) -> Completion {
    let property = object.get_own_property(vm, key)?;
    let Some(property) = property else { return Ok(Value::UNDEFINED) };
    let function = |function: Option<Object>| function.map_or(Value::UNDEFINED, Value::from);
    let (shape, first, second) = match property.content {
        Content::Data(value) => (KnownShape::DataDescriptor, value, property.is_writable().into()),
        Content::Accessor { getter, setter } => {
            (KnownShape::AccessorDescriptor, function(getter), function(setter))
        }
    };
    let fields = [first, second, property.is_enumerable().into(), property.is_configurable().into()];
    Ok(Object::with_shape(vm, vm.known_shape(shape), &fields).into())
}
