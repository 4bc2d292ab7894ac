//! What is known about a node: how it is held, and which values it can have.

use gbc_bytecode::TypeName;
use gbc_core::{Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Rep {
    None,
    Tagged,
    Int,
    Float,
    Bool,
    /// An address or a count, which no script sees.
    Raw,
}

bitflags::bitflags! {
    /// A set of tagged forms. `INT` and `DOUBLE` are the two forms of a number, whatever its value.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Type: u16 {
        const INT = 1 << 0;
        const DOUBLE = 1 << 1;
        const BOOLEAN = 1 << 2;
        const UNDEFINED = 1 << 3;
        const NULL = 1 << 4;
        const UNINITIALIZED = 1 << 5;
        const HOLE = 1 << 6;
        const STRING = 1 << 7;
        const SYMBOL = 1 << 8;
        const BIGINT = 1 << 9;
        const ARRAY = 1 << 10;
        const CLOSURE = 1 << 11;
        const OTHER_CALLABLE = 1 << 12;
        const OTHER_OBJECT = 1 << 13;
        /// A scope, a function's code, or another cell that is not a value.
        const INTERNAL = 1 << 14;

        const NUMBER = Self::INT.bits() | Self::DOUBLE.bits();
        const NULLISH = Self::UNDEFINED.bits() | Self::NULL.bits();
        const UNSET = Self::UNDEFINED.bits() | Self::UNINITIALIZED.bits();
        const ODDBALL = Self::BOOLEAN.bits() | Self::NULL.bits() | Self::UNSET.bits() | Self::HOLE.bits();
        const CALLABLE = Self::CLOSURE.bits() | Self::OTHER_CALLABLE.bits();
        const OBJECT = Self::ARRAY.bits() | Self::CALLABLE.bits() | Self::OTHER_OBJECT.bits();
        const CELL = Self::STRING.bits() | Self::SYMBOL.bits() | Self::BIGINT.bits() | Self::OBJECT.bits() | Self::INTERNAL.bits();
        /// What is equal to something else that has the same content.
        const BY_CONTENT = Self::NUMBER.bits() | Self::STRING.bits() | Self::BIGINT.bits();
        const ANY = (1 << 14) - 1 - Self::HOLE.bits();
    }
}

impl Type {
    pub fn of(value: Value) -> Self {
        match value.as_cell().map(Kind::of) {
            Some(kind) => Self::of_kind(kind),
            None if value.as_int().is_some() => Self::INT,
            None if value.is_number() => Self::DOUBLE,
            None => match value {
                Value::UNDEFINED => Self::UNDEFINED,
                Value::NULL => Self::NULL,
                Value::UNINITIALIZED => Self::UNINITIALIZED,
                Value::HOLE => Self::HOLE,
                _ => Self::BOOLEAN,
            },
        }
    }

    pub fn of_kind(kind: Kind) -> Self {
        match kind {
            Kind::String => Self::STRING,
            Kind::Symbol => Self::SYMBOL,
            Kind::BigInt => Self::BIGINT,
            Kind::Array => Self::ARRAY,
            Kind::Closure => Self::CLOSURE,
            Kind::Native | Kind::CallableExotic => Self::OTHER_CALLABLE,
            _ if kind >= Kind::Ordinary => Self::OTHER_OBJECT,
            _ => Self::INTERNAL,
        }
    }

    /// The values for which `typeof` gives `name`.
    pub fn named(name: TypeName) -> Self {
        match name {
            TypeName::Undefined => Self::UNSET,
            TypeName::Object => Self::NULL | Self::ARRAY | Self::OTHER_OBJECT,
            TypeName::Boolean => Self::BOOLEAN,
            TypeName::Number => Self::NUMBER,
            TypeName::String => Self::STRING,
            TypeName::Symbol => Self::SYMBOL,
            TypeName::BigInt => Self::BIGINT,
            TypeName::Function => Self::CALLABLE,
        }
    }
}
