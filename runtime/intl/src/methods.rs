//! The locale-sensitive methods of the other built-ins.

use std::cell::RefCell;
use std::rc::Rc;

use gbc_builtins::array::text::join_locale_strings;
use gbc_builtins::bigint::this_bigint;
use gbc_builtins::date::this_date;
use gbc_builtins::number::this_number;
use gbc_builtins::string::case::{map_well_formed, with_case};
use gbc_builtins::string::{collation, this_string};
use gbc_core::members::*;
use gbc_core::*;
use icu_casemap::CaseMapper;

use crate::collator::Collator;
use crate::date_time_format::{DateTimeFormat, Group};
use crate::locale::{LONGEST_TAG, default_locale, locale_list};
use crate::number_format::NumberFormat;
use crate::service::Service;

pub const ARRAY: &[Member] = &[method("toLocaleString", 0, |vm, this, args| {
    join_locale_strings(vm, this, &[args.get(0), args.get(1)])
})];

pub const BIGINT: &[Member] =
    &[method("toLocaleString", 0, |vm, this, args| format_number(vm, this_bigint(vm, this)?.into(), args))];

pub const NUMBER: &[Member] = &[method("toLocaleString", 0, |vm, this, args| {
    format_number(vm, Value::number(this_number(vm, this)?), args)
})];

pub const DATE: &[Member] = &[
    method("toLocaleString", 0, |vm, this, args| date_to_locale_string(vm, this, args, Group::ALL)),
    method("toLocaleDateString", 0, |vm, this, args| date_to_locale_string(vm, this, args, Group::DATE)),
    method("toLocaleTimeString", 0, |vm, this, args| date_to_locale_string(vm, this, args, Group::TIME)),
];

pub const STRING: &[Member] = &[
    method("localeCompare", 1, locale_compare),
    method("toLocaleLowerCase", 0, |vm, this, args| change_case(vm, this, args, false)),
    method("toLocaleUpperCase", 0, |vm, this, args| change_case(vm, this, args, true)),
];

/// The formatters that were last made without options, by their tag and their variant.
struct Recent<K, T>(RefCell<Vec<Entry<K, T>>>);
type Entry<K, T> = ((Option<String>, K), Rc<T>);

impl<K, T> Default for Recent<K, T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K, T> Trace for Recent<K, T> {
    fn trace(&self, _: &mut Tracer) {}
}

/// Calls `create`, unless these arguments run no script and it has been called for them lately.
fn cached<K: PartialEq + 'static, T: 'static>(
    vm: &Vm,
    (locales, options): (Value, Value),
    variant: K,
    create: impl FnOnce(&Vm, Value, Value) -> Completion<T>,
) -> Completion<Rc<T>> {
    const CAPACITY: usize = 8;
    let tag = locales.as_string().filter(|tag| tag.len() <= LONGEST_TAG);
    if !options.is_undefined() || tag.is_none() && !locales.is_undefined() {
        return create(vm, locales, options).map(Rc::new);
    }
    let (recent, key) = (vm.extension::<Recent<K, T>>(), (tag.map(|tag| tag.to_string()), variant));
    if let Some((_, known)) = recent.0.borrow().iter().find(|(known, _)| *known == key) {
        return Ok(known.clone());
    }
    let made = Rc::new(create(vm, locales, options)?);
    let mut entries = recent.0.borrow_mut();
    entries.truncate(CAPACITY - 1);
    entries.insert(0, (key, made.clone()));
    Ok(made)
}

/// <https://tc39.es/ecma402/#sup-number.prototype.tolocalestring>
fn format_number(vm: &Vm, number: Value, args: Args) -> Completion {
    cached(vm, (args.get(0), args.get(1)), (), NumberFormat::new)?.format(vm, number)?.into_string(vm)
}

pub fn format_date(vm: &Vm, value: Value, args: Args, group: Group) -> Completion {
    let create = |vm: &Vm, locales, options| DateTimeFormat::create(vm, locales, options, group, None);
    cached(vm, (args.get(0), args.get(1)), group, create)?.format(vm, value)?.into_string(vm)
}

/// <https://tc39.es/ecma402/#sup-date.prototype.tolocalestring>
fn date_to_locale_string(vm: &Vm, this: Value, args: Args, group: Group) -> Completion {
    match this_date(vm, this)?.time() {
        Some(time) => format_date(vm, time.into(), args, group),
        None => Ok(vm.string("Invalid Date").into()),
    }
}

/// <https://tc39.es/ecma402/#sup-String.prototype.localeCompare>
fn locale_compare(vm: &Vm, this: Value, args: Args) -> Completion {
    // English has the root collation, which has a fast path.
    if args.len() < 2 && default_locale().id.language.as_str() == "en" {
        return collation::locale_compare(vm, this, args);
    }
    let (left, right) = (this_string(vm, this, "localeCompare")?, args.get(0).to_string(vm)?);
    cached(vm, (args.get(1), args.get(2)), (), Collator::new)?.compare(vm, left, right)
}

/// <https://tc39.es/ecma402/#sec-transform-case>
fn change_case(vm: &Vm, this: Value, args: Args, is_upper: bool) -> Completion {
    /// The copies in UTF-8, and a result in which each character has become three.
    const BYTES_PER_UNIT: usize = 16;
    let text = this_string(vm, this, args.callee().native.name)?;
    let requested = locale_list(vm, args.get(0))?;
    let language = &requested.first().unwrap_or(default_locale()).id;
    vm.reserve_memory(text.len() * BYTES_PER_UNIT)?;
    if !matches!(language.language.as_str(), "az" | "el" | "hy" | "lt" | "nl" | "tr") {
        return with_case(vm, text, is_upper);
    }
    let (mapper, language) = (CaseMapper::new(), language.clone());
    map_well_formed(vm, text, move |run| match is_upper {
        true => mapper.uppercase_to_string(run, &language).into_owned(),
        false => mapper.lowercase_to_string(run, &language).into_owned(),
    })
}
