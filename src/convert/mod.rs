//! Conversion between Rust and JavaScript values, through serde.

mod from_js;
mod to_js;

use std::cell::Cell;
use std::fmt;

use gbc_core::Thrown;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

pub(crate) use self::from_js::{from_arguments, from_js};
pub(crate) use self::to_js::{to_arguments, to_js};
use crate::Value;

/// The name of the newtype that a handle pretends to be. Serde's model has no place for the handle itself, so it
/// goes through `IN_TRANSIT`, within that one call.
const HANDLE: &str = "$gbc_jit::Value";

thread_local! {
    static IN_TRANSIT: Cell<Option<Value>> = const { Cell::new(None) };
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("the script threw")]
    Thrown,
    #[error("{0}")]
    Mismatch(String),
}

impl From<Thrown> for Failure {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

impl ser::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Mismatch(message.to_string())
    }
}

impl de::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Mismatch(message.to_string())
    }
}

/// Only an engine's serialiser accepts a handle. For another format, convert it first with [`Value::to`].
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Opaque;
        impl Serialize for Opaque {
            fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
                Err(ser::Error::custom("a JavaScript value can only be given to its engine"))
            }
        }
        IN_TRANSIT.set(Some(self.clone()));
        let result = serializer.serialize_newtype_struct(HANDLE, &Opaque);
        IN_TRANSIT.take();
        result
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Receiver;
        impl de::Visitor<'_> for Receiver {
            type Value = Value;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a value from a JavaScript engine")
            }

            fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
                IN_TRANSIT.take().ok_or_else(|| E::invalid_type(de::Unexpected::Unit, &self))
            }
        }
        deserializer.deserialize_newtype_struct(HANDLE, Receiver)
    }
}
