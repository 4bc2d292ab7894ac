//! The methods of `Intl.Locale` that tell the customs of a locale.

use gbc_core::members::*;
use gbc_core::*;
use icu_calendar::week::WeekInformation;
use icu_locale::{Direction, Locale, LocaleDirectionality, LocaleExpander};

use super::{keyword, this_locale};
use crate::data::OrThrow;
use crate::date_time_format::{default_calendar, hour_cycle_of};
use crate::record::{Record, array};
use crate::supported_values::{COLLATIONS, default_numbering_system, has_collation, time_zones};

pub const METHODS: &[Member] = &[
    method("getCalendars", 0, |vm, this, _| {
        preferred(vm, this, "ca", |locale| {
            let mut calendars = vec![default_calendar(locale), "gregory"];
            calendars.dedup();
            array(vm, calendars)
        })
    }),
    method("getCollations", 0, |vm, this, _| {
        preferred(vm, this, "co", |locale| {
            array(vm, COLLATIONS.iter().copied().filter(|name| has_collation(locale, name)))
        })
    }),
    method("getHourCycles", 0, |vm, this, _| {
        preferred(vm, this, "hc", |locale| array(vm, [hour_cycle_of(vm, locale, None)?]))
    }),
    method("getNumberingSystems", 0, |vm, this, _| {
        preferred(vm, this, "nu", |locale| array(vm, [default_numbering_system(locale)]))
    }),
    method("getTextInfo", 0, get_text_info),
    method("getTimeZones", 0, get_time_zones),
    method("getWeekInfo", 0, get_week_info),
];

/// The locale with the region whose customs apply: that of `rg`, its own, that of `sd`, or the likely one.
fn regional(locale: &Locale) -> Locale {
    let region_of = |key| keyword(locale, key)?.get(..2)?.parse().ok();
    let mut id = locale.id.clone();
    id.region = region_of("rg").or(id.region).or_else(|| region_of("sd"));
    LocaleExpander::new_extended().maximize(&mut id);
    id.into()
}

/// A list of the value that the tag gives `key`, or else of the usual ones.
fn preferred(vm: &Vm, this: Value, key: &str, usual: impl FnOnce(&Locale) -> Completion) -> Completion {
    let locale = this_locale(vm, this)?;
    keyword(&locale, key).map_or_else(|| usual(&regional(&locale)), |value| array(vm, [value]))
}

/// <https://tc39.es/ecma402/#sec-Intl.Locale.prototype.getTextInfo>
fn get_text_info(vm: &Vm, this: Value, _: Args) -> Completion {
    let direction = LocaleDirectionality::new_extended().get(&this_locale(vm, this)?.id);
    let name = if direction == Some(Direction::RightToLeft) { "rtl" } else { "ltr" };
    Ok(Record::new(vm).add("direction", name).finish())
}

/// <https://tc39.es/ecma402/#sec-Intl.Locale.prototype.getTimeZones>
fn get_time_zones(vm: &Vm, this: Value, _: Args) -> Completion {
    let Some(region) = this_locale(vm, this)?.id.region else { return Ok(Value::UNDEFINED) };
    // A zone's short identifier is a UN/LOCODE, which starts with its region, unless it has none.
    let is_within = |id: &str| {
        let code = match id {
            "jeruslm" => "il",
            "gaza" | "hebron" => "ps",
            _ if id.len() < 5 || id.starts_with("utc") => return false,
            _ => &id[..2],
        };
        code.eq_ignore_ascii_case(region.as_str())
    };
    array(vm, time_zones(is_within))
}

/// <https://tc39.es/ecma402/#sec-Intl.Locale.prototype.getWeekInfo>
fn get_week_info(vm: &Vm, this: Value, _: Args) -> Completion {
    let week = WeekInformation::try_new((&this_locale(vm, this)?).into()).or_throw(vm)?;
    let mut weekend: Vec<_> = week.weekend().map(|day| day as i16).collect();
    weekend.sort_unstable();
    Ok(Record::new(vm)
        .add("firstDay", week.first_weekday as i16)
        .add("weekend", array(vm, weekend)?)
        .finish())
}
