//! Dates as text.

use gbc_core::members::*;
use gbc_core::*;

use super::calendar::{MONTH_NAMES, MS_PER_MINUTE, split, week_day};
use super::{this_date, zone};

static TO_UTC_STRING: Blueprint =
    Blueprint::function(Native::new("toUTCString", 0, |vm, this, _| format(vm, this, utc_string)), &[]);

pub(super) const METHODS: &[Member] = &[
    method("toString", 0, |vm, this, _| format(vm, this, date_and_time)),
    method("toDateString", 0, |vm, this, _| format(vm, this, date_string)),
    method("toTimeString", 0, |vm, this, _| format(vm, this, time_string)),
    method("toISOString", 0, to_iso_string),
    object("toUTCString", &TO_UTC_STRING),
    object("toGMTString", &TO_UTC_STRING),
    method("toLocaleString", 0, |vm, this, _| format(vm, this, locale_string)),
    method("toLocaleDateString", 0, |vm, this, _| format(vm, this, locale_date)),
    method("toLocaleTimeString", 0, |vm, this, _| format(vm, this, locale_time)),
];

fn format(vm: &Vm, this: Value, write: fn(&Vm, i64) -> String) -> Completion {
    let text = this_date(vm, this)?.time().map(|time| write(vm, time));
    Ok(vm.string(text.as_deref().unwrap_or("Invalid Date")).into())
}

/// The weekday, month, day and year, as the standard formats write them.
fn date_parts(time: i64) -> (&'static str, &'static str, i64, String) {
    let [year, month, day, ..] = split(time);
    let weekday = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"][week_day(time) as usize];
    (
        weekday,
        MONTH_NAMES[month as usize],
        day,
        format!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs()),
    )
}

/// <https://tc39.es/ecma262/#sec-timestring>
fn clock_string(time: i64) -> String {
    let [.., hour, minute, second, _] = split(time);
    format!("{hour:02}:{minute:02}:{second:02} GMT")
}

/// <https://tc39.es/ecma262/#sec-date.prototype.todatestring>
fn date_string(vm: &Vm, time: i64) -> String {
    let (weekday, month, day, year) = date_parts(time + zone::offset(vm, time));
    format!("{weekday} {month} {day:02} {year}")
}

/// <https://tc39.es/ecma262/#sec-date.prototype.totimestring>
fn time_string(vm: &Vm, time: i64) -> String {
    let offset = zone::offset(vm, time);
    let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / MS_PER_MINUTE);
    format!(
        "{}{sign}{:02}{:02} ({})",
        clock_string(time + offset),
        minutes / 60,
        minutes % 60,
        zone::name(vm, time)
    )
}

/// <https://tc39.es/ecma262/#sec-todatestring>
pub(super) fn date_and_time(vm: &Vm, time: i64) -> String {
    format!("{} {}", date_string(vm, time), time_string(vm, time))
}

/// <https://tc39.es/ecma262/#sec-date.prototype.toutcstring>
fn utc_string(_: &Vm, time: i64) -> String {
    let (weekday, month, day, year) = date_parts(time);
    format!("{weekday}, {day:02} {month} {year} {}", clock_string(time))
}

/// <https://tc39.es/ecma262/#sec-date.prototype.tolocaledatestring>, in American English.
fn locale_date(vm: &Vm, time: i64) -> String {
    let [year, month, day, ..] = split(time + zone::offset(vm, time));
    format!("{}/{day}/{year}", month + 1)
}

/// <https://tc39.es/ecma262/#sec-date.prototype.tolocaletimestring>, in American English.
fn locale_time(vm: &Vm, time: i64) -> String {
    let [.., hour, minute, second, _] = split(time + zone::offset(vm, time));
    format!("{}:{minute:02}:{second:02} {}", (hour + 11) % 12 + 1, if hour < 12 { "AM" } else { "PM" })
}

/// <https://tc39.es/ecma262/#sec-date.prototype.tolocalestring>, in American English.
fn locale_string(vm: &Vm, time: i64) -> String {
    format!("{}, {}", locale_date(vm, time), locale_time(vm, time))
}

/// <https://tc39.es/ecma262/#sec-date-time-string-format>
pub fn iso_string(time: i64) -> String {
    let [year, month, day, hour, minute, second, millisecond] = split(time);
    let mut text = String::with_capacity(27);
    let (sign, width) = match year {
        0..=9999 => ("", 4),
        ..0 => ("-", 6),
        _ => ("+", 6),
    };
    let date = [(sign, year.abs(), width), ("-", month + 1, 2), ("-", day, 2)];
    let clock = [("T", hour, 2), (":", minute, 2), (":", second, 2), (".", millisecond, 3)];
    for (prefix, number, width) in date.into_iter().chain(clock) {
        text.push_str(prefix);
        text.extend((0..width).rev().map(|place| char::from(b'0' + (number / 10i64.pow(place) % 10) as u8)));
    }
    text + "Z"
}

/// <https://tc39.es/ecma262/#sec-date.prototype.toisostring>
fn to_iso_string(vm: &Vm, this: Value, _: Args) -> Completion {
    let time = this_date(vm, this)?.time().ok_or_else(|| vm.range_error("Invalid time value"))?;
    Ok(vm.string(&iso_string(time)).into())
}
