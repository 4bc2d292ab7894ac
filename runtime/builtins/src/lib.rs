//! The ECMAScript built-in objects of gbc-jit.
//!
//! Each is a static [`Blueprint`], which a realm turns into an object on first use. A fast path runs no
//! script, and changes nothing before it declines.

pub mod array;
pub mod bigint;
pub mod binary;
mod boolean;
pub mod collections;
pub mod date;
mod disposable_stack;
pub mod error;
mod function;
mod generator;
pub mod global;
mod global_functions;
mod iterator;
pub mod json;
mod math;
pub mod number;
mod object;
mod promise;
pub mod proxy;
mod reflect;
pub mod regexp;
pub mod string;
pub mod support;
pub mod symbol;
pub mod weak;

use gbc_core::{Blueprint, Intrinsic, Library};

pub static LIBRARY: Library = Library {
    blueprint,
    new_error: error::new_error,
    new_suppressed_error: error::new_suppressed_error,
    compile_regexp: regexp::compile_literal,
    new_regexp: regexp::from_literal,
    array_iterator: array::iterator::values_from,
    finish_walk: array::finish_walk,
    drain_collection: collections::drain,
    async_from_sync_iterator: iterator::async_from_sync::create,
    combined_promise: promise::combined_promise,
    async_generator_resumed: generator::asynchronous::resumed,
};

/// The standard blueprint of an intrinsic.
fn blueprint(intrinsic: Intrinsic) -> &'static Blueprint {
    match intrinsic {
        Intrinsic::Global => &global::GLOBAL,
        Intrinsic::Eval => &function::dynamic::EVAL,
        Intrinsic::ThrowTypeError => &function::THROW_TYPE_ERROR,
        Intrinsic::Math => &math::MATH,
        Intrinsic::Object => &object::OBJECT,
        Intrinsic::ObjectPrototype => &object::prototype::OBJECT_PROTOTYPE,
        Intrinsic::FunctionPrototype => &function::FUNCTION_PROTOTYPE,
        Intrinsic::Array => &array::ARRAY,
        Intrinsic::ArrayPrototype => &array::ARRAY_PROTOTYPE,
        Intrinsic::ArrayValues => &array::iterator::ARRAY_VALUES,
        Intrinsic::ArrayIteratorPrototype => &array::iterator::ARRAY_ITERATOR_PROTOTYPE,
        Intrinsic::IteratorPrototype => &iterator::ITERATOR_PROTOTYPE,
        Intrinsic::BooleanPrototype => &boolean::BOOLEAN_PROTOTYPE,
        Intrinsic::Number => &number::NUMBER,
        Intrinsic::NumberPrototype => &number::NUMBER_PROTOTYPE,
        Intrinsic::String => &string::STRING,
        Intrinsic::StringPrototype => &string::STRING_PROTOTYPE,
        Intrinsic::SymbolPrototype => &symbol::SYMBOL_PROTOTYPE,
        Intrinsic::BigIntPrototype => &bigint::BIGINT_PROTOTYPE,
        Intrinsic::RegExp => &regexp::REGEXP,
        Intrinsic::RegExpPrototype => &regexp::REGEXP_PROTOTYPE,
        Intrinsic::Promise => &promise::PROMISE,
        Intrinsic::PromisePrototype => &promise::PROMISE_PROTOTYPE,
        Intrinsic::MapPrototype => &collections::map::MAP_PROTOTYPE,
        Intrinsic::SetPrototype => &collections::set::SET_PROTOTYPE,
        Intrinsic::TypedArrayPrototype => &binary::TYPED_ARRAY_PROTOTYPE,
        Intrinsic::DataViewPrototype => &binary::DATA_VIEW_PROTOTYPE,
        Intrinsic::GeneratorFunctionPrototype => &function::dynamic::GENERATOR_FUNCTION_PROTOTYPE,
        Intrinsic::GeneratorPrototype => &generator::GENERATOR_PROTOTYPE,
        Intrinsic::AsyncFunctionPrototype => &function::dynamic::ASYNC_FUNCTION_PROTOTYPE,
        Intrinsic::AsyncGeneratorFunctionPrototype => &function::dynamic::ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
        Intrinsic::AsyncGeneratorPrototype => &generator::asynchronous::ASYNC_GENERATOR_PROTOTYPE,
    }
}
