//! `RegExp.prototype`, and the properties that describe a pattern.

use gbc_core::members::*;
use gbc_core::*;
use gbc_regexp::Flags;

use super::{REGEXP, RegExp, exec, this_object, this_regexp, untouched};

pub static REGEXP_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &REGEXP),
    method("exec", 1, exec::exec),
    getter("dotAll", |vm, this, _| has_flag(vm, this, Flags::DOT_ALL)),
    getter("flags", flags),
    getter("global", |vm, this, _| has_flag(vm, this, Flags::GLOBAL)),
    getter("hasIndices", |vm, this, _| has_flag(vm, this, Flags::HAS_INDICES)),
    getter("ignoreCase", |vm, this, _| has_flag(vm, this, Flags::IGNORE_CASE)),
    getter("multiline", |vm, this, _| has_flag(vm, this, Flags::MULTILINE)),
    getter("source", source),
    getter("sticky", |vm, this, _| has_flag(vm, this, Flags::STICKY)),
    getter("unicode", |vm, this, _| has_flag(vm, this, Flags::UNICODE)),
    getter("unicodeSets", |vm, this, _| has_flag(vm, this, Flags::UNICODE_SETS)),
    method("compile", 2, super::compile),
    method("toString", 0, to_string),
    method("test", 1, exec::test),
    method("@@match", 1, |vm, this, args| super::r#match(vm, this, args.get(0))),
    method("@@matchAll", 1, |vm, this, args| super::match_all(vm, this, args.get(0))),
    method("@@replace", 2, |vm, this, args| super::replace(vm, this, args.get(0), args.get(1))),
    method("@@search", 1, |vm, this, args| super::search(vm, this, args.get(0))),
    method("@@split", 2, |vm, this, args| super::split(vm, this, args.get(0), args.get(1))),
]])
.known_as(Intrinsic::RegExpPrototype);

/// The property of each flag, in the order of the bits of [`Flags`].
const FLAG_NAMES: [&str; 8] =
    ["hasIndices", "global", "ignoreCase", "multiline", "dotAll", "unicode", "unicodeSets", "sticky"];

/// `None` for `RegExp.prototype` itself.
fn regexp_or_prototype(vm: &Vm, this: Value) -> Completion<Option<Data<RegExp>>> {
    if this == vm.intrinsic(Intrinsic::RegExpPrototype).into() {
        Ok(None)
    } else {
        this_regexp(vm, this).map(Some)
    }
}

/// <https://tc39.es/ecma262/#sec-regexphasflag>
fn has_flag(vm: &Vm, this: Value, flag: Flags) -> Completion {
    Ok(regexp_or_prototype(vm, this)?.map_or(Value::UNDEFINED, |regexp| regexp.flags().contains(flag).into()))
}

/// <https://tc39.es/ecma262/#sec-get-regexp.prototype.flags>
fn flags(vm: &Vm, this: Value, _: Args) -> Completion {
    if let Some(regexp) = untouched(vm, this) {
        return Ok(vm.string(&regexp.flags().to_string()).into());
    }
    let (object, mut flags) = (this_object(vm, this)?, Flags::empty());
    for (flag, name) in Flags::all().iter().zip(FLAG_NAMES) {
        flags.set(flag, object.get(vm, vm.key(name))?.to_boolean());
    }
    Ok(vm.string(&flags.to_string()).into())
}

/// <https://tc39.es/ecma262/#sec-get-regexp.prototype.source>
fn source(vm: &Vm, this: Value, _: Args) -> Completion {
    let source = regexp_or_prototype(vm, this)?.map_or(vm.empty_string(), |regexp| regexp.source());
    Ok(escape_pattern(vm, source)?.into())
}

/// <https://tc39.es/ecma262/#sec-escaperegexppattern>
fn escape_pattern(vm: &Vm, source: JsString) -> Completion<JsString> {
    if source.is_empty() {
        return Ok(vm.string("(?:)"));
    }
    let (text, mut out, mut copied) = (source.chars(), StringBuilder::default(), 0);
    let (mut is_escaped, mut is_in_class) = (false, false);
    for (index, unit) in text.iter().enumerate() {
        let character = char::from_u32(unit.into());
        let spelling = match character {
            Some('/') if !is_in_class && !is_escaped => Some("/"),
            Some('\n') => Some("n"),
            Some('\r') => Some("r"),
            Some('\u{2028}') => Some("u2028"),
            Some('\u{2029}') => Some("u2029"),
            Some(bracket @ ('[' | ']')) if !is_escaped => {
                is_in_class = bracket == '[';
                None
            }
            _ => None,
        };
        if let Some(spelling) = spelling {
            out.push_chars(text.slice(copied..index));
            out.push_str(if is_escaped { "" } else { "\\" });
            out.push_str(spelling);
            copied = index + 1;
        }
        is_escaped = !is_escaped && character == Some('\\');
    }
    if copied == 0 {
        return Ok(source);
    }
    out.push_chars(text.slice(copied..text.len()));
    out.finish(vm)
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.tostring>
fn to_string(vm: &Vm, this: Value, _: Args) -> Completion {
    let (object, slash) = (this_object(vm, this)?, vm.string("/"));
    let source = object.get(vm, vm.names.source)?.to_string(vm)?;
    let flags = object.get(vm, vm.names.flags)?.to_string(vm)?;
    Ok(vm.join([slash, source, slash, flags].into_iter())?.into())
}
