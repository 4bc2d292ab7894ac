//! The global object. A host adds to it with an [`Extension`].

use gbc_core::members::*;
use gbc_core::*;

use crate::binary::BINARY_GLOBALS;
use crate::global_functions::GLOBAL_FUNCTIONS;
use crate::{
    array, bigint, boolean, collections, date, disposable_stack, error, function, iterator, json, math,
};
use crate::{number, object, promise, proxy, reflect, regexp, string, symbol, weak};

/// <https://tc39.es/ecma262/#sec-global-object>
pub static GLOBAL: Blueprint =
    Blueprint::object(&[STANDARD_GLOBALS, GLOBAL_FUNCTIONS, BINARY_GLOBALS]).known_as(Intrinsic::Global);

static STANDARD_GLOBALS: &[Member] = &[
    computed("globalThis", |vm| vm.global().into()),
    constant("Infinity", f64::INFINITY),
    constant("NaN", f64::NAN),
    computed("undefined", |_| Value::UNDEFINED).with(Attributes::empty()),
    object("eval", &function::dynamic::EVAL),
    object("Object", &object::OBJECT),
    object("Function", &function::dynamic::FUNCTION),
    object("Array", &array::ARRAY),
    object("Boolean", &boolean::BOOLEAN),
    object("Number", &number::NUMBER),
    object("BigInt", &bigint::BIGINT),
    object("String", &string::STRING),
    object("Symbol", &symbol::SYMBOL),
    object("Date", &date::DATE),
    object("RegExp", &regexp::REGEXP),
    object("Promise", &promise::PROMISE),
    object("Proxy", &proxy::PROXY),
    object("Iterator", &iterator::ITERATOR),
    object("Map", &collections::map::MAP),
    object("Set", &collections::set::SET),
    object("WeakMap", &weak::map::WEAK_MAP),
    object("WeakSet", &weak::set::WEAK_SET),
    object("WeakRef", &weak::reference::WEAK_REF),
    object("FinalizationRegistry", &weak::registry::FINALIZATION_REGISTRY),
    object("DisposableStack", &disposable_stack::DISPOSABLE_STACK),
    object("AsyncDisposableStack", &disposable_stack::ASYNC_DISPOSABLE_STACK),
    object("Error", &error::ERROR),
    object("AggregateError", &error::AGGREGATE_ERROR),
    object("EvalError", &error::EVAL_ERROR),
    object("RangeError", &error::RANGE_ERROR),
    object("ReferenceError", &error::REFERENCE_ERROR),
    object("SuppressedError", &error::SUPPRESSED_ERROR),
    object("SyntaxError", &error::SYNTAX_ERROR),
    object("TypeError", &error::TYPE_ERROR),
    object("URIError", &error::URI_ERROR),
    object("JSON", &json::JSON),
    object("Math", &math::MATH),
    object("Reflect", &reflect::REFLECT),
];
