//! The methods that make a changed copy of a string.

use gbc_core::members::*;
use gbc_core::*;
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

use super::case::{to_lower_case, to_upper_case};
use super::this_string;
use crate::support::is_text;
use crate::support::pace::{PIECE, build_string, find_in_pieces, on_text, repeat_start};

static TRIM_START: Blueprint = Blueprint::function(Native::new("trimStart", 0, trim_start), &[]);
static TRIM_END: Blueprint = Blueprint::function(Native::new("trimEnd", 0, trim_end), &[]);

pub(super) const METHODS: &[Member] = &[
    method("concat", 1, concat),
    method("isWellFormed", 0, is_well_formed),
    method("normalize", 0, normalize),
    method("padEnd", 1, pad_end),
    method("padStart", 1, pad_start),
    method("repeat", 1, repeat),
    method("toLocaleLowerCase", 0, to_lower_case),
    method("toLocaleUpperCase", 0, to_upper_case),
    method("toLowerCase", 0, to_lower_case),
    method("toUpperCase", 0, to_upper_case),
    method("toWellFormed", 0, to_well_formed),
    method("trim", 0, trim),
    object("trimStart", &TRIM_START),
    object("trimLeft", &TRIM_START),
    object("trimEnd", &TRIM_END),
    object("trimRight", &TRIM_END),
];

/// <https://tc39.es/ecma262/#sec-string.prototype.concat>
fn concat(vm: &Vm, this: Value, args: Args) -> Completion {
    let first = this_string(vm, this, "concat")?;
    Ok(args.all().iter().try_fold(first, |joined, next| joined.concat(vm, next.to_string(vm)?))?.into())
}

fn has_lone_surrogate(chars: Chars) -> bool {
    chars.well_formed_length() < chars.len()
}

/// <https://tc39.es/ecma262/#sec-string.prototype.iswellformed>
fn is_well_formed(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok((!has_lone_surrogate(this_string(vm, this, "isWellFormed")?.chars())).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.towellformed>
fn to_well_formed(vm: &Vm, this: Value, _: Args) -> Completion {
    let string = this_string(vm, this, "toWellFormed")?;
    Ok(if has_lone_surrogate(string.chars()) { vm.string(&string.to_string()) } else { string }.into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.normalize>
fn normalize(vm: &Vm, this: Value, args: Args) -> Completion {
    let string = this_string(vm, this, "normalize")?;
    let form = if args.get(0).is_undefined() { None } else { Some(Value::from(args.get(0).to_string(vm)?)) };
    let forms = ["NFC", "NFKC", "NFD", "NFKD"];
    let form = form.map_or(Some(0), |form| forms.iter().position(|name| is_text(form, name)));
    let form =
        form.ok_or_else(|| vm.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD."))?;
    // Latin-1 has no combining marks.
    if (forms[form] == "NFC" && !string.is_wide()) || string.chars().as_ascii().is_some() {
        return Ok(string.into());
    }
    let form = forms[form];
    let normal = on_text(vm, string.chars(), PIECE, move |text| {
        text.with_utf16(|units| normalize_units(units, form))
    })?;
    let Some(normal) = normal else { return Ok(string.into()) };
    vm.check_string_length(normal.len())?;
    Ok(vm.string_from(Chars::Utf16(&normal)).into())
}

/// It may give nothing for text that is normal already.
fn normalize_units(units: &[u16], form: &str) -> Option<Vec<u16>> {
    let (mut out, mut rest) = (Vec::new(), units);
    loop {
        // The library would replace a lone surrogate.
        let (run, after) = rest.split_at(Chars::Utf16(rest).well_formed_length());
        let normal = match form {
            "NFC" => ComposingNormalizerBorrowed::new_nfc().normalize_utf16(run),
            "NFKC" => ComposingNormalizerBorrowed::new_nfkc().normalize_utf16(run),
            "NFD" => DecomposingNormalizerBorrowed::new_nfd().normalize_utf16(run),
            _ => DecomposingNormalizerBorrowed::new_nfkd().normalize_utf16(run),
        };
        if run.len() == units.len() {
            return (*normal != *run).then(|| normal.into_owned());
        }
        out.extend_from_slice(&normal);
        let Some((&lone, after)) = after.split_first() else { return Some(out) };
        out.push(lone);
        rest = after;
    }
}

/// The first `length` units of `pattern`, which is not empty, repeated without end.
fn cycle(vm: &Vm, pattern: JsString, length: usize) -> Completion<JsString> {
    if length <= pattern.len() {
        return Ok(pattern.substring(vm, 0, length));
    }
    with_units!(pattern.chars(), |units| build_string(vm, length, |out| {
        out[..units.len()].copy_from_slice(units);
        repeat_start(vm, units.len(), length, |count, to| out.copy_within(..count, to))
    }))
}

/// The padding of <https://tc39.es/ecma262/#sec-stringpaddingbuiltinsimpl>.
fn padding(vm: &Vm, string: JsString, args: Args) -> Completion<JsString> {
    let missing = (args.get(0).to_length(vm)? as usize).saturating_sub(string.len());
    if missing == 0 {
        return Ok(vm.empty_string());
    }
    let filler = if args.get(1).is_undefined() { vm.string(" ") } else { args.get(1).to_string(vm)? };
    if filler.is_empty() { Ok(filler) } else { cycle(vm, filler, missing) }
}

/// <https://tc39.es/ecma262/#sec-string.prototype.padend>
fn pad_end(vm: &Vm, this: Value, args: Args) -> Completion {
    let string = this_string(vm, this, "padEnd")?;
    Ok(string.concat(vm, padding(vm, string, args)?)?.into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.padstart>
fn pad_start(vm: &Vm, this: Value, args: Args) -> Completion {
    let string = this_string(vm, this, "padStart")?;
    Ok(padding(vm, string, args)?.concat(vm, string)?.into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.repeat>
fn repeat(vm: &Vm, this: Value, args: Args) -> Completion {
    let string = this_string(vm, this, "repeat")?;
    let count = args.get(0).to_integer_or_infinity(vm)?;
    if count < 0.0 || count.is_infinite() {
        return Err(vm.range_error(format_args!("Invalid count value: {}", args.get(0).describe())));
    }
    Ok(cycle(vm, string, string.len().saturating_mul(count as usize))?.into())
}

/// Where the white space at the start ends.
#[inline]
fn visible_start(vm: &Vm, text: Chars) -> Completion<usize> {
    let found = find_in_pieces(vm, 0..text.len(), true, |piece| {
        let rest = text.slice(piece.clone()).trim_start();
        (!rest.is_empty()).then(|| piece.end - rest.len())
    })?;
    Ok(found.unwrap_or(text.len()))
}

/// Where the white space at the end starts, but not before `start`.
#[inline]
fn visible_end(vm: &Vm, text: Chars, start: usize) -> Completion<usize> {
    let found = find_in_pieces(vm, start..text.len(), false, |piece| {
        let rest = text.slice(piece.clone()).trim_end();
        (!rest.is_empty()).then(|| piece.start + rest.len())
    })?;
    Ok(found.unwrap_or(start))
}

/// <https://tc39.es/ecma262/#sec-string.prototype.trim>
fn trim(vm: &Vm, this: Value, _: Args) -> Completion {
    let string = this_string(vm, this, "trim")?;
    let start = visible_start(vm, string.chars())?;
    Ok(string.substring(vm, start, visible_end(vm, string.chars(), start)?).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.trimstart>
fn trim_start(vm: &Vm, this: Value, _: Args) -> Completion {
    let string = this_string(vm, this, "trimStart")?;
    Ok(string.substring(vm, visible_start(vm, string.chars())?, string.len()).into())
}

/// <https://tc39.es/ecma262/#sec-string.prototype.trimend>
fn trim_end(vm: &Vm, this: Value, _: Args) -> Completion {
    let string = this_string(vm, this, "trimEnd")?;
    Ok(string.substring(vm, 0, visible_end(vm, string.chars(), 0)?).into())
}
