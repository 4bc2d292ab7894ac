//! From JavaScript to Rust. Nothing is coerced: a string is never a number.

use std::borrow::Cow;
use std::rc::Rc;

use gbc_builtins::collections::map::Map;
use gbc_builtins::collections::set::Set;
use gbc_core::*;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, IntoDeserializer, Unexpected, Visitor};

use super::{Failure, HANDLE, IN_TRANSIT};
use crate::Error;
use crate::engine::Shared;

/// Dropping a Rust value recurses as deeply as it nests, on a stack that the engine knows nothing about.
const MAX_DEPTH: u32 = 128;

type Converted<T> = Result<T, Failure>;

/// The outer error is one that a getter or a proxy threw.
pub(crate) fn from_js<T: DeserializeOwned>(
    engine: &Rc<Shared>,
    vm: &Vm,
    value: Value,
) -> Completion<crate::Result<T>> {
    finish(T::deserialize(Reader { engine, vm, value, depth: 0, role: Role::Plain }))
}

pub(crate) fn from_arguments<T: DeserializeOwned>(
    engine: &Rc<Shared>,
    vm: &Vm,
    arguments: &[Value],
) -> Completion<crate::Result<T>> {
    finish(T::deserialize(Reader {
        engine,
        vm,
        value: vm.new_array(arguments).into(),
        depth: 0,
        role: Role::Arguments,
    }))
}

fn finish<T>(result: Converted<T>) -> Completion<crate::Result<T>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Failure::Mismatch(message)) => Ok(Err(Error::Conversion(message))),
        Err(Failure::Thrown) => Err(Thrown),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Plain,
    /// There may be fewer or more than are asked for.
    Arguments,
    /// A string that may stand for an integer.
    PropertyName,
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    engine: &'a Rc<Shared>,
    vm: &'a Vm,
    value: Value,
    depth: u32,
    role: Role,
}

impl<'a> Reader<'a> {
    fn child(self, value: Value, role: Role) -> Converted<Self> {
        self.vm.poll()?;
        if self.depth == MAX_DEPTH {
            return Err(Failure::custom(format_args!(
                "the value is cyclic, or nested more than {MAX_DEPTH} deep"
            )));
        }
        Ok(Self { value, role, depth: self.depth + 1, ..self })
    }

    /// The items of an array, a typed array or a Set.
    fn items(self) -> Converted<Option<Items<'a>>> {
        let (vm, Some(mut object)) = (self.vm, self.value.as_object()) else { return Ok(None) };
        if let Some(set) = object.data::<Set>() {
            object = vm.array_from(List::collect(vm, set.table.entries().map(|(item, _)| item))).object();
        } else if !self.value.is_array(vm)? && object.as_typed_array().is_none() {
            return Ok(None);
        }
        let length = object.length_of_array_like(vm)?;
        // A sparse array costs the script nothing, however long it is.
        vm.reserve_elements(length)?;
        Ok(Some(Items { parent: self, object, indices: 0..length }))
    }

    /// The entries of a Map, or the enumerable own properties of another object.
    fn entries(self, object: Object) -> Converted<Entries<'a>> {
        let (vm, pairs) = (self.vm, List::with_capacity(self.vm, 2 * object.shape().slot_count() as usize));
        let role = if let Some(map) = object.data::<Map>() {
            map.table.entries().flat_map(<[Value; 2]>::from).for_each(|value| pairs.push(value));
            Role::Plain
        } else {
            for key in object.enumerable_own_keys(vm)?.iter() {
                pairs.push(key.to_value(vm));
                pairs.push(object.get(vm, key)?);
            }
            Role::PropertyName
        };
        Ok(Entries { parent: self, pairs, next: 0, role })
    }

    fn object<'de, V: Visitor<'de>>(self, object: Object, visitor: V) -> Converted<V::Value> {
        match self.items()? {
            Some(items) => visitor.visit_seq(items),
            None if object.is_callable() => {
                Err(Failure::invalid_type(Unexpected::Other("function"), &visitor))
            }
            None if object.data::<Promise>().is_some() => {
                Err(Failure::invalid_type(Unexpected::Other("promise"), &visitor))
            }
            None => visitor.visit_map(self.entries(object)?),
        }
    }

    fn integer<'de, V: Visitor<'de>>(self, visitor: V) -> Converted<V::Value> {
        let named = self.value.as_string().filter(|_| self.role == Role::PropertyName);
        let integer = match (named, self.value.as_number()) {
            (Some(name), _) => name.to_string().parse::<i128>().ok(),
            (_, Some(number)) if number.fract() == 0.0 && number.abs() < 2f64.powi(127) => {
                Some(number as i128)
            }
            _ => None,
        };
        match integer {
            Some(integer) => visit_integer(visitor, integer < 0, integer.unsigned_abs()),
            None => de::Deserializer::deserialize_any(self, visitor),
        }
    }
}

fn visit_integer<'de, V: Visitor<'de>>(
    visitor: V,
    is_negative: bool,
    magnitude: u128,
) -> Converted<V::Value> {
    if !is_negative {
        return match u64::try_from(magnitude) {
            Ok(small) => visitor.visit_u64(small),
            Err(_) => visitor.visit_u128(magnitude),
        };
    }
    let integer = 0i128.checked_sub_unsigned(magnitude).ok_or_else(|| too_large(&visitor))?;
    match i64::try_from(integer) {
        Ok(small) => visitor.visit_i64(small),
        Err(_) => visitor.visit_i128(integer),
    }
}

fn too_large(expected: &dyn de::Expected) -> Failure {
    Failure::invalid_value(Unexpected::Other("a BigInt of more than 128 bits"), expected)
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Converted<V::Value> {
            self.integer(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Converted<V::Value> {
        match self.value.unpack() {
            Unpacked::Undefined | Unpacked::Null => visitor.visit_unit(),
            Unpacked::Boolean(boolean) => visitor.visit_bool(boolean),
            Unpacked::Number(number) => {
                let is_integer = (number as i64 as f64).to_bits() == number.to_bits();
                if is_integer && number.abs() <= Value::MAX_SAFE_INTEGER as f64 {
                    visit_integer(visitor, number < 0.0, number.abs() as u128)
                } else {
                    visitor.visit_f64(number)
                }
            }
            Unpacked::BigInt(bigint) if bigint.limbs().len() > 2 => Err(too_large(&visitor)),
            Unpacked::BigInt(bigint) => {
                let magnitude = bigint.limbs().iter().rfold(0, |high, &limb| high << 64 | u128::from(limb));
                visit_integer(visitor, bigint.is_negative(), magnitude)
            }
            Unpacked::String(string) => match string.chars().to_utf8() {
                Cow::Borrowed(ascii) => visitor.visit_str(str::from_utf8(ascii).map_err(Failure::custom)?),
                Cow::Owned(bytes) => visitor.visit_string(String::from_utf8(bytes).map_err(Failure::custom)?),
            },
            Unpacked::Symbol(_) => Err(Failure::invalid_type(Unexpected::Other("symbol"), &visitor)),
            Unpacked::Object(object) => self.object(object, visitor),
        }
    }

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Converted<V::Value> {
        if self.value.is_nullish() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Converted<V::Value> {
        if self.role == Role::Arguments { visitor.visit_unit() } else { self.deserialize_any(visitor) }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Converted<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Converted<V::Value> {
        if name != HANDLE {
            return visitor.visit_newtype_struct(self);
        }
        IN_TRANSIT.set(Some(self.engine.root(self.vm, self.value)));
        visitor.visit_unit()
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Converted<V::Value> {
        match self.items()? {
            Some(items) if self.role == Role::Arguments => {
                visitor.visit_seq(Items { indices: 0..length as u64, ..items })
            }
            Some(items) if items.indices.end != length as u64 => {
                Err(Failure::invalid_length(items.indices.end as usize, &visitor))
            }
            Some(items) => visitor.visit_seq(items),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Converted<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Converted<V::Value> {
        match self.value.unpack() {
            Unpacked::String(variant) => visitor.visit_enum(variant.to_string().into_deserializer()),
            Unpacked::Object(object) => {
                visitor.visit_enum(de::value::MapAccessDeserializer::new(self.entries(object)?))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! { bool f32 f64 char str string bytes byte_buf unit_struct seq map struct identifier }
}

struct Items<'a> {
    parent: Reader<'a>,
    object: Object,
    indices: std::ops::Range<u64>,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Failure;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Converted<Option<S::Value>> {
        let (vm, Some(index)) = (self.parent.vm, self.indices.next()) else { return Ok(None) };
        let item = self.object.get(vm, vm.integer_key(index))?;
        seed.deserialize(self.parent.child(item, Role::Plain)?).map(Some).map_err(|failure| match failure {
            Failure::Mismatch(message) if self.parent.role == Role::Arguments => {
                Failure::custom(format_args!("argument {}: {message}", index + 1))
            }
            other => other,
        })
    }

    fn size_hint(&self) -> Option<usize> {
        self.indices.size_hint().1
    }
}

struct Entries<'a> {
    parent: Reader<'a>,
    /// Each key, then its value.
    pairs: List,
    next: usize,
    role: Role,
}

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Failure;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Converted<Option<S::Value>> {
        let Some(key) = self.pairs.get(self.next) else { return Ok(None) };
        self.next += 2;
        seed.deserialize(self.parent.child(key, self.role)?).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Converted<S::Value> {
        let value = self.pairs.get(self.next.wrapping_sub(1)).unwrap_or_default();
        seed.deserialize(self.parent.child(value, Role::Plain)?)
    }
}
