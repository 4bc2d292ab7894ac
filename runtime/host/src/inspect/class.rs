//! What an object is by its internal slots, whatever its prototype says.

use gbc_builtins::binary::type_name;
use gbc_builtins::collections::CollectionIterator;
use gbc_builtins::collections::map::Map;
use gbc_builtins::collections::set::Set;
use gbc_builtins::weak;
use gbc_bytecode::FunctionFlags;
use gbc_core::*;

fn is<T: ObjectData>(object: Object) -> bool {
    object.data::<T>().is_some()
}

type Test = fn(Object) -> bool;

const CLASSES: &[(&str, Test)] = &[
    ("Map", is::<Map>),
    ("Set", is::<Set>),
    ("Date", is::<gbc_builtins::date::Date>),
    ("RegExp", is::<gbc_builtins::regexp::RegExp>),
    ("Promise", is::<Promise>),
    ("Proxy", is::<gbc_builtins::proxy::Proxy>),
    ("DataView", is::<DataView>),
    ("Arguments", is::<MappedArguments>),
    ("Generator", is::<Coroutine>),
    ("Map Iterator", is::<CollectionIterator<Map>>),
    ("Set Iterator", is::<CollectionIterator<Set>>),
    ("WeakMap", is::<weak::map::WeakMap>),
    ("WeakSet", is::<weak::set::WeakSet>),
    ("WeakRef", is::<weak::reference::WeakRef>),
    ("Module", gbc_modules::is_namespace),
    ("Function", Object::is_callable),
];

/// `Object` for an ordinary object, and `Native` for one with slots of a class that has no name here.
pub fn class_of(object: Object) -> &'static str {
    match object.kind() {
        Kind::Ordinary => return "Object",
        Kind::Array => return "Array",
        Kind::Error => return "Error",
        Kind::Arguments => return "Arguments",
        _ => {}
    }
    if let Some(array) = object.as_typed_array() {
        type_name(array)
    } else if let Some(buffer) = object.data::<ArrayBuffer>() {
        if buffer.is_shared { "SharedArrayBuffer" } else { "ArrayBuffer" }
    } else if let Some(closure) = Value::from(object).as_closure() {
        match [FunctionFlags::ASYNC, FunctionFlags::GENERATOR].map(|flag| closure.code().flags.contains(flag))
        {
            [true, true] => "AsyncGeneratorFunction",
            [true, false] => "AsyncFunction",
            [false, true] => "GeneratorFunction",
            [false, false] => "Function",
        }
    } else if let Some(wrapper) = object.data::<Wrapper>() {
        match wrapper.value.unpack() {
            Unpacked::Boolean(_) => "Boolean",
            Unpacked::Number(_) => "Number",
            Unpacked::String(_) => "String",
            Unpacked::BigInt(_) => "BigInt",
            _ => "Symbol",
        }
    } else {
        CLASSES.iter().find(|(_, test)| test(object)).map_or("Native", |(name, _)| name)
    }
}
