//! The methods that give one character or one part of a string.

use gbc_core::members::*;
use gbc_core::*;

use super::{clamped_position, this_string};

pub(super) const METHODS: &[Member] = &[
    method("at", 1, at),
    quick_method("charAt", 1, char_at, char_within),
    quick_method("charCodeAt", 1, char_code_at, code_within),
    method("codePointAt", 1, code_point_at),
    method("slice", 2, slice),
    method("substr", 2, substr),
    method("substring", 2, substring),
];

/// `ToIntegerOrInfinity`, saturated.
#[inline(always)]
fn to_position(vm: &Vm, position: Value) -> Completion<isize> {
    position.as_int().map_or_else(|| Ok(position.to_number(vm)? as isize), |int| Ok(int as isize))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.at>
fn at(vm: &Vm, this: Value, args: Args) -> Completion {
    let string = this_string(vm, this, "at")?;
    let relative = to_position(vm, args.get(0))?;
    let index = if relative < 0 { relative + string.len() as isize } else { relative };
    Ok(string.chars().get(index as usize).map_or(Value::UNDEFINED, |unit| vm.unit_string(unit).into()))
}

#[inline(always)]
fn unit_within(this: Value, index: Value) -> Option<u16> {
    this.as_string().filter(|string| !string.is_rope())?.chars().get(index.as_int()? as usize)
}

extern "C" fn char_within(vm: &Vm, this: Value, index: Value, _: Value) -> Option<Value> {
    unit_within(this, index).map(|unit| vm.unit_string(unit).into())
}

extern "C" fn code_within(_: &Vm, this: Value, index: Value, _: Value) -> Option<Value> {
    unit_within(this, index).map(|unit| Value::int(unit.into()))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.charat>
fn char_at(vm: &Vm, this: Value, args: Args) -> Completion {
    let string = this_string(vm, this, "charAt")?;
    let index = to_position(vm, args.get(0))? as usize;
    Ok(string.chars().get(index).map_or(vm.empty_string(), |unit| vm.unit_string(unit)).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.charcodeat>
fn char_code_at(vm: &Vm, this: Value, args: Args) -> Completion {
    let string = this_string(vm, this, "charCodeAt")?;
    let index = to_position(vm, args.get(0))? as usize;
    Ok(string.chars().get(index).map_or(Value::NAN, |unit| Value::int(unit.into())))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.codepointat>
fn code_point_at(vm: &Vm, this: Value, args: Args) -> Completion {
    let string = this_string(vm, this, "codePointAt")?;
    let index = to_position(vm, args.get(0))? as usize;
    Ok(if index < string.len() { string.chars().code_point_at(index).0.into() } else { Value::UNDEFINED })
}

/// <https://tc39.es/ecma262/#sec-string.prototype.slice>
fn slice(vm: &Vm, this: Value, args: Args) -> Completion {
    let string = this_string(vm, this, "slice")?;
    let length = string.len() as u64;
    let start = args.get(0).to_relative_index(vm, length, 0)?;
    let end = args.get(1).to_relative_index(vm, length, length)?;
    Ok(string.substring(vm, start as usize, end.max(start) as usize).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.substr>
fn substr(vm: &Vm, this: Value, args: Args) -> Completion {
    let string = this_string(vm, this, "substr")?;
    let start = args.get(0).to_relative_index(vm, string.len() as u64, 0)? as usize;
    let rest = string.len() - start;
    let count = clamped_position(vm, args.get(1), rest, rest)?;
    Ok(string.substring(vm, start, start + count).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.substring>
fn substring(vm: &Vm, this: Value, args: Args) -> Completion {
    let string = this_string(vm, this, "substring")?;
    let start = clamped_position(vm, args.get(0), string.len(), 0)?;
    let end = clamped_position(vm, args.get(1), string.len(), string.len())?;
    Ok(string.substring(vm, start.min(end), start.max(end)).into())
}
