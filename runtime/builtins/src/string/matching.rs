//! The methods that take either a string or a regular expression.

use std::ops::Range;

use gbc_core::members::*;
use gbc_core::*;

use super::search::find;
use super::substitution::{Replacer, Rewrite, Template};
use super::{require_coercible, this_string};
use crate::regexp::{self, is_regexp};
use crate::support::pace::in_pieces;

pub(super) const METHODS: &[Member] = &[
    method("match", 1, r#match),
    method("matchAll", 1, match_all),
    method("replace", 2, replace),
    method("replaceAll", 2, replace_all),
    method("search", 1, search),
    method("split", 2, split),
];

/// Calls the method `key` of `pattern`, if it is an object that has one. `built_in` is the method that an
/// untouched regular expression has.
#[inline(always)]
fn delegate<const N: usize>(
    vm: &Vm,
    pattern: Value,
    key: Key,
    args: [Value; N],
    built_in: impl FnOnce() -> Completion,
) -> Completion<Option<Value>> {
    if !pattern.is_object() {
        return Ok(None);
    }
    if regexp::untouched(vm, pattern).is_some() {
        return built_in().map(Some);
    }
    pattern.get_method(vm, key)?.map(|method| vm.call(method, pattern, &args)).transpose()
}

/// Delegates to `pattern`, or else to a regular expression that is made from it.
#[inline(always)]
fn through_regexp(
    vm: &Vm,
    this: Value,
    pattern: Value,
    key: Key,
    flags: &str,
    built_in: fn(&Vm, Value, Value) -> Completion,
) -> Completion {
    if let Some(result) = delegate(vm, pattern, key, [this], || built_in(vm, pattern, this))? {
        return Ok(result);
    }
    let string = this.to_string(vm)?;
    vm.invoke(regexp::create(vm, pattern, vm.string(flags).into())?, key, &[string.into()])
}

fn require_global(vm: &Vm, pattern: Value, name: &str) -> Completion<()> {
    if is_regexp(vm, pattern)? && !regexp::has_global_flag(vm, pattern)? {
        return Err(vm.type_error(format_args!("{name} must be called with a global RegExp")));
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.match>
fn r#match(vm: &Vm, this: Value, args: Args) -> Completion {
    require_coercible(vm, this, "match")?;
    through_regexp(vm, this, args.get(0), vm.symbols.r#match, "", regexp::r#match)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.matchall>
fn match_all(vm: &Vm, this: Value, args: Args) -> Completion {
    require_coercible(vm, this, "matchAll")?;
    require_global(vm, args.get(0), "matchAll")?;
    through_regexp(vm, this, args.get(0), vm.symbols.match_all, "g", regexp::match_all)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.search>
fn search(vm: &Vm, this: Value, args: Args) -> Completion {
    require_coercible(vm, this, "search")?;
    through_regexp(vm, this, args.get(0), vm.symbols.search, "", regexp::search)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.replace>
fn replace(vm: &Vm, this: Value, args: Args) -> Completion {
    require_coercible(vm, this, "replace")?;
    replace_up_to(vm, this, args, 1)
}

/// <https://tc39.es/ecma262/#sec-string.prototype.replaceall>
fn replace_all(vm: &Vm, this: Value, args: Args) -> Completion {
    require_coercible(vm, this, "replaceAll")?;
    require_global(vm, args.get(0), "replaceAll")?;
    replace_up_to(vm, this, args, usize::MAX)
}

fn replace_up_to(vm: &Vm, this: Value, args: Args, limit: usize) -> Completion {
    let (pattern, replacement) = (args.get(0), args.get(1));
    let built_in = || regexp::replace(vm, pattern, this, replacement);
    if let Some(result) = delegate(vm, pattern, vm.symbols.replace, [this, replacement], built_in)? {
        return Ok(result);
    }
    let (string, needle) = (this.to_string(vm)?, pattern.to_string(vm)?);
    let replacer = Replacer::new(vm, replacement)?;
    let mut rewrite = Rewrite::new(string);
    let matches = occurrences(vm, string.chars(), needle.chars()).take(limit);
    match replacer {
        Replacer::Function(function) => {
            for matched in matches {
                let matched = matched?;
                let args = [needle.into(), matched.start.into(), string.into()];
                rewrite
                    .replace(vm, matched)?
                    .push(vm.call(function, Value::UNDEFINED, &args)?.to_string(vm)?);
            }
        }
        Replacer::Template(text) => {
            let template = Template::parse(text.chars(), 0, false);
            for matched in matches {
                let matched = matched?;
                vm.poll()?;
                template.expand(
                    rewrite.replace(vm, matched.clone())?,
                    string.chars(),
                    matched,
                    |out, _| {
                        out.push(needle);
                        Ok(())
                    },
                )?;
            }
        }
    }
    rewrite.finish(vm)
}

/// The starts of the occurrences of `needle` that do not overlap.
#[inline]
fn occurrences(vm: &Vm, text: Chars, needle: Chars) -> impl Iterator<Item = Completion<Range<usize>>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let found = find(vm, text, needle, from).transpose()?;
        Some(
            found
                .inspect(|start| from = start + needle.len().max(1))
                .map(|start| start..start + needle.len()),
        )
    })
}

/// <https://tc39.es/ecma262/#sec-string.prototype.split>
fn split(vm: &Vm, this: Value, args: Args) -> Completion {
    require_coercible(vm, this, "split")?;
    let (separator, limit) = (args.get(0), args.get(1));
    let built_in = || regexp::split(vm, separator, this, limit);
    if let Some(result) = delegate(vm, separator, vm.symbols.split, [this, limit], built_in)? {
        return Ok(result);
    }
    let string = this_string(vm, this, "split")?;
    let mut parts = regexp::Parts::new(vm, limit)?;
    let needle = separator.to_string(vm)?;
    let mut start = 0;
    if needle.is_empty() {
        let units = string.chars().slice(0..string.len().min(parts.room()));
        vm.reserve_elements(units.len() as u64)?;
        let array = vm.new_array_with_room(&[], units.len() as u32);
        in_pieces(vm, 0..units.len(), |piece| {
            units.slice(piece).iter().for_each(|unit| array.push(vm.unit_string(unit).into()));
        })?;
        return Ok(array.into());
    }
    if !separator.is_undefined() {
        for matched in occurrences(vm, string.chars(), needle.chars()).take(parts.room()) {
            let matched = matched?;
            parts.push(vm, string.substring(vm, start, matched.start).into())?;
            start = matched.end;
        }
    }
    parts.finish(vm, string, start)
}
