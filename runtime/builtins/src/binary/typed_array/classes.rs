//! The twelve classes of typed arrays.

use gbc_core::members::*;
use gbc_core::*;

use super::construct::construct;
use super::{TYPED_ARRAY, TYPED_ARRAY_PROTOTYPE};
use crate::binary::encoding;

pub(crate) struct Class {
    name: &'static str,
    pub constructor: Blueprint,
    pub prototype: Blueprint,
}

macro_rules! classes {
    ($($class:ident: $kind:ident, $size:literal $(, $statics:expr, $methods:expr)?;)*) => {
        $(pub(crate) static $class: Class = Class {
            name: stringify!($kind),
            constructor: Blueprint::constructor(
                stringify!($kind),
                3,
                |vm, _, args| construct(vm, Kind::$kind, args),
                &[&[prototype(&$class.prototype), constant("BYTES_PER_ELEMENT", $size)], $($statics)?],
            )
            .inherits(&TYPED_ARRAY),
            prototype: Blueprint::object(&[
                &[object("constructor", &$class.constructor), constant("BYTES_PER_ELEMENT", $size)],
                $($methods)?
            ])
            .inherits(&TYPED_ARRAY_PROTOTYPE),
        };)*

        /// Panics unless `kind` is that of a typed array.
        #[inline]
        pub(super) fn class(kind: Kind) -> &'static Class {
            match kind {
                $(Kind::$kind => &$class,)*
                _ => panic!("{kind:?} is not a kind of typed array"),
            }
        }
    };
}

classes! {
    INT8: Int8Array, 1.0;
    UINT8: Uint8Array, 1.0, encoding::STATICS, encoding::METHODS;
    UINT8_CLAMPED: Uint8ClampedArray, 1.0;
    INT16: Int16Array, 2.0;
    UINT16: Uint16Array, 2.0;
    INT32: Int32Array, 4.0;
    UINT32: Uint32Array, 4.0;
    FLOAT16: Float16Array, 2.0;
    FLOAT32: Float32Array, 4.0;
    FLOAT64: Float64Array, 8.0;
    BIGINT64: BigInt64Array, 8.0;
    BIGUINT64: BigUint64Array, 8.0;
}

/// `[[TypedArrayName]]`
pub fn type_name(array: Data<TypedArray>) -> &'static str {
    class(array.kind()).name
}
