//! From Rust to JavaScript. The shapes are those of serde_json, with BigInts for integers that a number cannot hold.

use std::rc::Rc;

use gbc_core::*;
use serde::ser::{self, Error as _, Serialize};

use super::{Failure, HANDLE, IN_TRANSIT};
use crate::engine::Shared;

type Converted<T = Value> = Result<T, Failure>;

/// A value that cannot be converted is a TypeError.
pub(crate) fn to_js(engine: &Rc<Shared>, vm: &Vm, value: &(impl Serialize + ?Sized)) -> Completion {
    Writer { engine, vm }.write(value).map_err(|failure| match failure {
        Failure::Thrown => Thrown,
        Failure::Mismatch(message) => vm.type_error(message),
    })
}

/// An array of the arguments.
pub(crate) fn to_arguments(engine: &Rc<Shared>, vm: &Vm, arguments: &impl Serialize) -> Completion {
    match to_js(engine, vm, arguments)? {
        none if none.is_undefined() => Ok(vm.new_array(&[]).into()),
        array if array.is_array(vm)? => Ok(array),
        _ => {
            Err(vm
                .type_error("The arguments must be a tuple or a sequence; write a single one as `(value,)`"))
        }
    }
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    engine: &'a Rc<Shared>,
    vm: &'a Vm,
}

impl<'a> Writer<'a> {
    fn write(self, value: &(impl Serialize + ?Sized)) -> Converted {
        self.vm.poll()?;
        value.serialize(self)
    }

    fn integer(self, is_negative: bool, magnitude: u128) -> Converted {
        if magnitude <= Value::MAX_SAFE_INTEGER.into() {
            return Ok(Value::number(if is_negative { -(magnitude as f64) } else { magnitude as f64 }));
        }
        let limbs = [magnitude as u64, (magnitude >> 64) as u64];
        Ok(BigInt::from_limbs(self.vm, is_negative, &limbs[..if limbs[1] == 0 { 1 } else { 2 }]).into())
    }

    /// `{ variant: content }`
    fn tagged(self, variant: Option<&str>, content: Value) -> Converted {
        let Some(variant) = variant else { return Ok(content) };
        let object = self.vm.new_object();
        object.define_field(self.vm, self.vm.key(variant), content)?;
        Ok(object.into())
    }

    fn items(self, variant: Option<&'static str>) -> Converted<Items<'a>> {
        Ok(Items { writer: self, variant, items: List::new(self.vm) })
    }

    fn fields(self, variant: Option<&'static str>) -> Converted<Fields<'a>> {
        Ok(Fields { writer: self, variant, object: self.vm.new_object(), key: Value::UNDEFINED })
    }
}

macro_rules! numbers {
    ($($method:ident($type:ty)),*) => {$(
        fn $method(self, value: $type) -> Converted {
            let number = f64::from(value);
            Ok(if number.is_nan() { Value::NAN } else { Value::number(number) })
        }
    )*};
}

impl<'a> ser::Serializer for Writer<'a> {
    type Ok = Value;
    type Error = Failure;
    type SerializeSeq = Items<'a>;
    type SerializeTuple = Items<'a>;
    type SerializeTupleStruct = Items<'a>;
    type SerializeTupleVariant = Items<'a>;
    type SerializeMap = Fields<'a>;
    type SerializeStruct = Fields<'a>;
    type SerializeStructVariant = Fields<'a>;

    numbers! {
        serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_u8(u8), serialize_u16(u16),
        serialize_u32(u32), serialize_f32(f32), serialize_f64(f64)
    }

    fn serialize_bool(self, value: bool) -> Converted {
        Ok(value.into())
    }

    fn serialize_i64(self, value: i64) -> Converted {
        self.serialize_i128(value.into())
    }

    fn serialize_u64(self, value: u64) -> Converted {
        self.serialize_u128(value.into())
    }

    fn serialize_i128(self, value: i128) -> Converted {
        self.integer(value < 0, value.unsigned_abs())
    }

    fn serialize_u128(self, value: u128) -> Converted {
        self.integer(false, value)
    }

    fn serialize_char(self, value: char) -> Converted {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Converted {
        self.vm.check_string_length(value.len())?;
        Ok(self.vm.string(value).into())
    }

    fn serialize_bytes(self, value: &[u8]) -> Converted {
        Ok(gbc_builtins::binary::new_uint8_array(self.vm, value)?.into())
    }

    fn serialize_none(self) -> Converted {
        Ok(Value::NULL)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Converted {
        self.write(value)
    }

    fn serialize_unit(self) -> Converted {
        Ok(Value::UNDEFINED)
    }

    fn serialize_unit_struct(self, _: &str) -> Converted {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Converted {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Converted {
        match IN_TRANSIT.take().filter(|_| name == HANDLE) {
            Some(handle) if handle.engine.as_ptr() == Rc::as_ptr(self.engine) => Ok(handle.root.get(self.vm)),
            Some(_) => Err(Failure::custom("The value belongs to another engine")),
            None => self.write(value),
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Converted {
        self.tagged(Some(variant), self.write(value)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Converted<Items<'a>> {
        self.items(None)
    }

    fn serialize_tuple(self, _: usize) -> Converted<Items<'a>> {
        self.items(None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Converted<Items<'a>> {
        self.items(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Converted<Items<'a>> {
        self.items(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Converted<Fields<'a>> {
        self.fields(None)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Converted<Fields<'a>> {
        self.fields(None)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Converted<Fields<'a>> {
        self.fields(Some(variant))
    }
}

struct Items<'a> {
    writer: Writer<'a>,
    variant: Option<&'static str>,
    items: List,
}

macro_rules! sequences {
    ($($trait:ident::$method:ident),*) => {$(
        impl ser::$trait for Items<'_> {
            type Ok = Value;
            type Error = Failure;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Converted<()> {
                self.writer.write(item).map(|item| self.items.push(item))
            }

            fn end(self) -> Converted {
                self.writer.tagged(self.variant, self.writer.vm.array_from(self.items).into())
            }
        }
    )*};
}
sequences! {
    SerializeSeq::serialize_element, SerializeTuple::serialize_element, SerializeTupleStruct::serialize_field,
    SerializeTupleVariant::serialize_field
}

struct Fields<'a> {
    writer: Writer<'a>,
    variant: Option<&'static str>,
    object: Object,
    key: Value,
}

impl ser::SerializeMap for Fields<'_> {
    type Ok = Value;
    type Error = Failure;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Converted<()> {
        self.key = self.writer.write(key)?;
        if self.key.is_object() {
            Err(Failure::custom("The key of a map must be a primitive"))
        } else {
            Ok(())
        }
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Converted<()> {
        let vm = self.writer.vm;
        Ok(self.object.define_field(vm, self.key.to_key(vm)?, self.writer.write(value)?)?)
    }

    fn end(self) -> Converted {
        self.writer.tagged(self.variant, self.object.into())
    }
}

macro_rules! structs {
    ($($trait:ident),*) => {$(
        impl ser::$trait for Fields<'_> {
            type Ok = Value;
            type Error = Failure;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Converted<()> {
                let vm = self.writer.vm;
                Ok(self.object.define_field(vm, vm.key(name), self.writer.write(value)?)?)
            }

            fn end(self) -> Converted {
                ser::SerializeMap::end(self)
            }
        }
    )*};
}
structs!(SerializeStruct, SerializeStructVariant);
