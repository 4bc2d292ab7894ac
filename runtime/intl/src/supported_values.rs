//! `Intl.supportedValuesOf`, and the sets of values that it tells.

use gbc_core::*;
use icu_collator::provider::CollationMetadataV1;
use icu_decimal::provider::{DecimalDigitsV1, DecimalSymbolsV1};
use icu_experimental::dimension::provider::currency::displayname::CurrencyDisplaynameV1;
use icu_locale::{Locale, locale};
use icu_provider::IterableDataProvider;
use icu_time::zone::iana::IanaParserExtended;

use crate::data::{OrThrow, experimental, load};
use crate::date_time_format::CALENDARS;
use crate::number_format::UNITS;
use crate::options::to_choice;
use crate::record::array;

pub const COLLATIONS: &[&str] =
    &["compat", "dict", "emoji", "eor", "phonebk", "pinyin", "stroke", "trad", "unihan", "zhuyin"];

/// The digits of each numbering system. Unlike ICU4X's own provider, it can list them.
struct Digits;

const _: () = {
    extern crate alloc;
    mod icu {
        pub use icu_decimal as decimal;
    }
    use icu_decimal_data::*;
    make_provider!(Digits);
    impl_decimal_digits_v1!(Digits, ITER);
};

pub fn is_numbering_system(name: &str) -> bool {
    load::<DecimalDigitsV1>(&Digits, &Locale::UNKNOWN, name).is_some()
}

pub fn default_numbering_system(locale: &Locale) -> String {
    let symbols = load::<DecimalSymbolsV1>(&icu_decimal::provider::Baked, locale, "");
    symbols.map_or("latn".into(), |symbols| symbols.payload.get().numsys().into())
}

pub fn has_collation(locale: &Locale, name: &str) -> bool {
    // Chinese has pinyin as its default, which is stored without a name.
    let is_default = name == "pinyin" && locale.id.language.as_str() == "zh";
    COLLATIONS.contains(&name)
        && (is_default || load::<CollationMetadataV1>(&icu_collator::provider::Baked, locale, name).is_some())
}

/// The sorted primary names of the zones whose short identifiers are wanted.
pub fn time_zones(is_wanted: impl Fn(&str) -> bool) -> Vec<&'static str> {
    let zones = IanaParserExtended::new().iter();
    let mut names: Vec<_> = zones
        .filter(|zone| !zone.time_zone.is_unknown() && is_wanted(zone.time_zone.as_str()))
        .map(|zone| if matches!(zone.canonical, "Etc/UTC" | "Etc/GMT") { "UTC" } else { zone.canonical })
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn currencies() -> impl Iterator<Item = String> {
    let letters = || 'A'..='Z';
    let codes = letters()
        .flat_map(move |a| letters().flat_map(move |b| letters().map(move |c| String::from_iter([a, b, c]))));
    codes.filter(|code| experimental::<CurrencyDisplaynameV1>(&locale!("en"), code).is_some())
}

/// <https://tc39.es/ecma402/#sec-intl.supportedvaluesof>
pub fn supported_values_of(vm: &Vm, _: Value, args: Args) -> Completion {
    let keys = ["calendar", "collation", "currency", "numberingSystem", "timeZone", "unit"];
    match to_choice(vm, "key", args.get(0), &keys)? {
        "calendar" => array(vm, CALENDARS.iter().copied()),
        "collation" => array(vm, COLLATIONS.iter().copied()),
        "currency" => array(vm, currencies()),
        "numberingSystem" => {
            let systems = IterableDataProvider::<DecimalDigitsV1>::iter_ids(&Digits).or_throw(vm)?;
            array(vm, systems.iter().map(|id| id.marker_attributes.as_str()))
        }
        "timeZone" => array(vm, time_zones(|_| true)),
        _ => array(vm, UNITS.split_whitespace()),
    }
}
