//! `Intl.Locale`, and the handling of locales that every service shares.

mod information;
mod negotiation;
mod tag;

use gbc_builtins::support::{prototype_for_new, receiver};
use gbc_core::members::*;
use gbc_core::*;
use icu_locale::subtags::{Variant, Variants, language};
use icu_locale::{LanguageIdentifier, Locale, LocaleExpander, TransformResult};
pub use negotiation::*;
pub use tag::{LONGEST_TAG, canonical, keyword, locale_list, remove_keyword, set_keyword};

use crate::collator::CASE_FIRST;
use crate::date_time_format::HOUR_CYCLES;
use crate::options::{Options, to_keyword};
use crate::record::ToValue;

pub static CONSTRUCTOR: Blueprint =
    Blueprint::constructor("Locale", 1, construct, &[&[prototype(&PROTOTYPE)]]);

static PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &CONSTRUCTOR),
        method("maximize", 0, |vm, this, _| transform(vm, this, LocaleExpander::maximize)),
        method("minimize", 0, |vm, this, _| transform(vm, this, LocaleExpander::minimize)),
        method("toString", 0, |vm, this, _| read(vm, this, Locale::to_string)),
        getter("baseName", |vm, this, _| read(vm, this, |locale| locale.id.to_string())),
        getter("language", |vm, this, _| read(vm, this, |locale| locale.id.language.to_string())),
        getter("script", |vm, this, _| read(vm, this, |locale| Some(locale.id.script?.to_string()))),
        getter("region", |vm, this, _| read(vm, this, |locale| Some(locale.id.region?.to_string()))),
        getter("variants", |vm, this, _| {
            read(vm, this, |locale| Some(locale.id.variants.to_string()).filter(|text| !text.is_empty()))
        }),
        getter("calendar", |vm, this, _| read(vm, this, |locale| keyword(locale, "ca"))),
        getter("caseFirst", |vm, this, _| read(vm, this, |locale| keyword(locale, "kf"))),
        getter("collation", |vm, this, _| read(vm, this, |locale| keyword(locale, "co"))),
        getter("firstDayOfWeek", |vm, this, _| read(vm, this, |locale| keyword(locale, "fw"))),
        getter("hourCycle", |vm, this, _| read(vm, this, |locale| keyword(locale, "hc"))),
        getter("numberingSystem", |vm, this, _| read(vm, this, |locale| keyword(locale, "nu"))),
        getter("numeric", |vm, this, _| {
            read(vm, this, |locale| keyword(locale, "kn").as_deref() == Some(""))
        }),
        tag("Intl.Locale"),
    ],
    information::METHODS,
]);

struct LocaleObject(Locale);
untraced!(LocaleObject);
impl ObjectData for LocaleObject {}

fn this_locale(vm: &Vm, this: Value) -> Completion<Locale> {
    Ok(receiver::<LocaleObject>(vm, this, "Intl.Locale")?.0.clone())
}

fn read<T: ToValue>(vm: &Vm, this: Value, field: fn(&Locale) -> T) -> Completion {
    Ok(field(&this_locale(vm, this)?).to_value(vm))
}

fn transform(
    vm: &Vm,
    this: Value,
    change: fn(&LocaleExpander, &mut LanguageIdentifier) -> TransformResult,
) -> Completion {
    let mut locale = this_locale(vm, this)?;
    // ICU4X leaves out CLDR's last resort, which is English.
    let mut likely = locale.id.clone();
    LocaleExpander::new_extended().maximize(&mut likely);
    if likely.language.is_unknown() {
        locale.id.language = language!("en");
    }
    change(&LocaleExpander::new_extended(), &mut locale.id);
    Ok(vm.new_data(vm.built_in(&PROTOTYPE), LocaleObject(locale)).into())
}

fn to_variants(text: &str) -> Option<Variants> {
    let mut variants = text.split('-').map(|part| part.parse().ok()).collect::<Option<Vec<Variant>>>()?;
    variants.sort_unstable();
    variants.is_sorted_by(|left, right| left < right).then(|| Variants::from_vec_unchecked(variants))
}

fn to_weekday(text: &str) -> Option<String> {
    match text.as_bytes() {
        &[digit @ b'0'..=b'7'] => {
            Some(["sun", "mon", "tue", "wed", "thu", "fri", "sat"][usize::from(digit - b'0') % 7].into())
        }
        _ => to_keyword(text),
    }
}

/// <https://tc39.es/ecma402/#sec-Intl.Locale>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let prototype = prototype_for_new(vm, args, &PROTOTYPE)?;
    let mut locale = tag::to_locale(vm, args.get(0))?;
    let options = Options::coerce(vm, args.get(1))?;
    let id = &mut locale.id;
    id.language = options.parsed("language", |text| text.parse().ok())?.unwrap_or(id.language);
    id.script = options.parsed("script", |text| text.parse().ok())?.or(id.script);
    id.region = options.parsed("region", |text| text.parse().ok())?.or(id.region);
    if let Some(variants) = options.parsed("variants", to_variants)? {
        id.variants = variants;
    }
    let keywords = [
        ("ca", options.keyword("calendar")?),
        ("co", options.keyword("collation")?),
        ("fw", options.parsed("firstDayOfWeek", to_weekday)?),
        ("hc", options.choice("hourCycle", HOUR_CYCLES)?.map(String::from)),
        ("kf", options.choice("caseFirst", CASE_FIRST)?.map(String::from)),
        ("kn", options.flag("numeric")?.map(|numeric| numeric.to_string())),
        ("nu", options.keyword("numberingSystem")?),
    ];
    for (key, value) in keywords {
        if let Some(value) = value {
            set_keyword(&mut locale, key, &value);
        }
    }
    Ok(vm.new_data(prototype, LocaleObject(tag::canonical(locale))).into())
}
