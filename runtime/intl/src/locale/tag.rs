//! Parsing and canonicalising language tags.

use gbc_builtins::support::to_text;
use gbc_core::*;
use icu_locale::extensions::unicode::Key as Keyword;
use icu_locale::{Locale, LocaleCanonicalizer};

use super::LocaleObject;
use crate::options::invalid;

/// ICU4X keeps subtags sorted as it parses, which takes quadratic time.
pub const LONGEST_TAG: usize = 2048;

pub fn parse(vm: &Vm, text: &str) -> Completion<Locale> {
    let parsed = (text.len() <= LONGEST_TAG).then(|| Locale::try_from_str(text).ok()).flatten();
    parsed.map(canonical).ok_or_else(|| invalid(vm, "language tag", text))
}

pub fn canonical(mut locale: Locale) -> Locale {
    LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
    for key in ["ca", "kb", "kc", "kh", "kk", "kn", "ks", "ms"] {
        if let Some(value) = keyword(&locale, key) {
            set_keyword(&mut locale, key, &value);
        }
    }
    locale
}

/// Replaces the aliases of UTS 35, which ICU4X leaves alone.
pub fn canonical_keyword<'a>(key: &str, value: &'a str) -> &'a str {
    match (key, value) {
        ("ca", "ethiopic-amete-alem") => "ethioaa",
        ("ca", "islamicc") => "islamic-civil",
        ("kb" | "kc" | "kh" | "kk" | "kn", "yes") => "true",
        ("ks", "primary") => "level1",
        ("ks", "tertiary") => "level3",
        ("ms", "imperial") => "uksystem",
        _ => value,
    }
}

fn to_key(key: &str) -> Keyword {
    key.parse().expect("the key is a constant")
}

/// The value of a Unicode extension key. It is empty for `true`.
pub fn keyword(locale: &Locale, key: &str) -> Option<String> {
    locale.extensions.unicode.keywords.get(&to_key(key)).map(ToString::to_string)
}

pub fn set_keyword(locale: &mut Locale, key: &str, value: &str) {
    if let Ok(value) = canonical_keyword(key, value).parse() {
        locale.extensions.unicode.keywords.set(to_key(key), value);
    }
}

pub fn remove_keyword(locale: &mut Locale, key: &str) {
    locale.extensions.unicode.keywords.remove(to_key(key));
}

/// The locale that an `Intl.Locale` holds, or that a string or another object spells.
pub fn to_locale(vm: &Vm, value: Value) -> Completion<Locale> {
    match value.data::<LocaleObject>() {
        Some(object) => Ok(object.0.clone()),
        None if value.is_string() || value.is_object() => parse(vm, &to_text(vm, value)?),
        None => Err(vm.not_a("language tag", value)),
    }
}

/// `CanonicalizeLocaleList`
pub fn locale_list(vm: &Vm, locales: Value) -> Completion<Vec<Locale>> {
    if locales.is_undefined() {
        return Ok(Vec::new());
    }
    if locales.is_string() || locales.data::<LocaleObject>().is_some() {
        return Ok(vec![to_locale(vm, locales)?]);
    }
    let object = locales.to_object(vm)?;
    let (mut list, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for index in 0..object.length_of_array_like(vm)? {
        vm.poll()?;
        let key = vm.integer_key(index);
        if object.has_property(vm, key)? {
            let locale = to_locale(vm, object.get(vm, key)?)?;
            if seen.insert(locale.clone()) {
                vm.reserve_memory(list.len() * LONGEST_TAG)?;
                list.push(locale);
            }
        }
    }
    Ok(list)
}
