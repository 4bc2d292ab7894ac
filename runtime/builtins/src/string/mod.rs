//! `String` and `String.prototype`.

mod access;
pub mod case;
pub mod collation;
mod html;
mod iterator;
mod matching;
pub(crate) mod search;
pub(crate) mod substitution;
mod transform;

use gbc_core::members::*;
use gbc_core::*;

use crate::support::unwrapped;
use crate::symbol::descriptive_string;

pub static STRING: Blueprint = Blueprint::constructor(
    "String",
    1,
    construct,
    &[&[
        prototype(&STRING_PROTOTYPE),
        method("fromCharCode", 1, from_char_code),
        method("fromCodePoint", 1, from_code_point),
        method("raw", 1, raw),
    ]],
)
.known_as(Intrinsic::String);

pub static STRING_PROTOTYPE: Blueprint = Blueprint::custom(
    |vm, prototype| vm.wrap(vm.empty_string().into(), prototype),
    &[
        &[
            object("constructor", &STRING),
            method("toString", 0, value_of),
            method("valueOf", 0, value_of),
            method("localeCompare", 1, collation::locale_compare),
            method("@@iterator", 0, iterator::create),
        ],
        access::METHODS,
        search::METHODS,
        matching::METHODS,
        transform::METHODS,
        html::METHODS,
    ],
)
.known_as(Intrinsic::StringPrototype);

/// `RequireObjectCoercible` for the receiver of `String.prototype[name]`.
#[inline(always)]
fn require_coercible(vm: &Vm, this: Value, name: &str) -> Completion<()> {
    #[cold]
    fn refusal(vm: &Vm, name: &str) -> Thrown {
        vm.type_error(format_args!("String.prototype.{name} called on null or undefined"))
    }
    if this.is_nullish() { Err(refusal(vm, name)) } else { Ok(()) }
}

/// The receiver of `String.prototype[name]`, as a string.
#[inline(always)]
pub fn this_string(vm: &Vm, this: Value, name: &str) -> Completion<JsString> {
    this.as_string().map_or_else(|| require_coercible(vm, this, name).and_then(|()| this.to_string(vm)), Ok)
}

/// A position clamped to `0..=length`, or `default` if it is undefined.
#[inline(always)]
fn clamped_position(vm: &Vm, position: Value, length: usize, default: usize) -> Completion<usize> {
    match position.as_int() {
        Some(int) => Ok((int.max(0) as usize).min(length)),
        None if position.is_undefined() => Ok(default),
        None => Ok((position.to_number(vm)? as usize).min(length)),
    }
}

/// <https://tc39.es/ecma262/#sec-string-constructor-string-value>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let string = match (args.get(0).as_symbol(), args.new_target()) {
        _ if args.is_empty() => vm.empty_string(),
        (Some(symbol), None) => descriptive_string(vm, symbol)?,
        _ => args.get(0).to_string(vm)?,
    };
    let Some(new_target) = args.new_target() else { return Ok(string.into()) };
    Ok(vm.wrap(string.into(), Some(vm.prototype_from(new_target, &STRING_PROTOTYPE)?)).into())
}

/// <https://tc39.es/ecma262/#sec-string.fromcharcode>
fn from_char_code(vm: &Vm, _: Value, args: Args) -> Completion {
    if let [code] = args.all() {
        return Ok(vm.unit_string(code.to_int32(vm)? as u16).into());
    }
    let mut out = StringBuilder::with_capacity(args.len());
    for code in args.all() {
        out.push_unit(code.to_int32(vm)? as u16);
    }
    Ok(out.finish(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-string.fromcodepoint>
fn from_code_point(vm: &Vm, _: Value, args: Args) -> Completion {
    if let (1, Some(unit @ 0..=0xffff)) = (args.len(), args.get(0).as_int()) {
        return Ok(vm.unit_string(unit as u16).into());
    }
    let mut out = StringBuilder::with_capacity(args.len());
    for code in args.all() {
        let number = code.to_number(vm)?;
        if f64::from((number as u32).min(char::MAX.into())) != number {
            return Err(vm.range_error(format_args!("Invalid code point {}", code.describe())));
        }
        out.push_code_point(number as u32);
    }
    Ok(out.finish(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-string.raw>
fn raw(vm: &Vm, _: Value, args: Args) -> Completion {
    let literals = args.get(0).to_object(vm)?.get(vm, vm.names.raw)?.to_object(vm)?;
    let count = literals.length_of_array_like(vm)?;
    let mut out = StringBuilder::new();
    for index in 0..count {
        vm.poll()?;
        out.push(literals.get(vm, vm.integer_key(index))?.to_string(vm)?);
        if let Some(substitution) = args.rest(1).get(index as usize).filter(|_| index + 1 < count) {
            out.push(substitution.to_string(vm)?);
        }
        vm.check_string_length(out.len())?;
    }
    Ok(out.finish(vm)?.into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.valueof>
fn value_of(vm: &Vm, this: Value, _: Args) -> Completion {
    let value = unwrapped(this);
    if value.is_string() { Ok(value) } else { Err(vm.not_a("string", this)) }
}
