//! The methods that get and set the fields of a date.

use gbc_core::members::*;
use gbc_core::*;

use super::calendar::*;
use super::{this_date, time_value, zone};

#[derive(Clone, Copy)]
enum Clock {
    Local,
    Utc,
}

impl Clock {
    #[inline]
    fn reading(self, vm: &Vm, time: i64) -> i64 {
        match self {
            Self::Local => time + zone::offset(vm, time),
            Self::Utc => time,
        }
    }

    fn time(self, vm: &Vm, reading: f64) -> Option<i64> {
        match self {
            Self::Local => zone::local_to_utc(vm, reading),
            Self::Utc => clip(reading),
        }
    }
}

macro_rules! methods {
    ($($name:literal: $field:ident through $last:ident),* $(,)?) => {
        &[
            $(
                method(concat!("get", $name), 0, |vm, this, _| get(vm, this, Clock::Local, |time| split(time)[$field])),
                method(concat!("getUTC", $name), 0, |vm, this, _| get(vm, this, Clock::Utc, |time| split(time)[$field])),
                method(concat!("set", $name), ($last - $field + 1) as u8, set::<$field, $last, false>),
                method(concat!("setUTC", $name), ($last - $field + 1) as u8, set::<$field, $last, true>),
            )*
            method("getDay", 0, |vm, this, _| get(vm, this, Clock::Local, week_day)),
            method("getUTCDay", 0, |vm, this, _| get(vm, this, Clock::Utc, week_day)),
            method("getYear", 0, |vm, this, _| get(vm, this, Clock::Local, |time| split(time)[YEAR] - 1900)),
            method("setYear", 1, set_year),
            method("getTimezoneOffset", 0, timezone_offset),
        ]
    };
}

pub(super) const METHODS: &[Member] = methods! {
    "FullYear": YEAR through DAY,
    "Month": MONTH through DAY,
    "Date": DAY through DAY,
    "Hours": HOUR through MILLISECOND,
    "Minutes": MINUTE through MILLISECOND,
    "Seconds": SECOND through MILLISECOND,
    "Milliseconds": MILLISECOND through MILLISECOND,
};

/// <https://tc39.es/ecma262/#sec-date.prototype.getdate> and its like.
#[inline(always)]
fn get(vm: &Vm, this: Value, clock: Clock, field: fn(i64) -> i64) -> Completion {
    Ok(time_value(this_date(vm, this)?.time().map(|time| field(clock.reading(vm, time)))))
}

/// <https://tc39.es/ecma262/#sec-date.prototype.gettimezoneoffset>
fn timezone_offset(vm: &Vm, this: Value, _: Args) -> Completion {
    let minutes = |time| Value::number(-zone::offset(vm, time) as f64 / MS_PER_MINUTE as f64);
    Ok(this_date(vm, this)?.time().map_or(Value::NAN, minutes))
}

/// Replaces the fields from `first` on, with `values` as they are converted.
fn update(
    vm: &Vm,
    this: Value,
    clock: Clock,
    first: usize,
    values: &[Value],
    adjust: fn(f64) -> f64,
) -> Completion {
    let date = this_date(vm, this)?;
    let reading = date.time().map(|time| clock.reading(vm, time));
    let mut fields = split(reading.unwrap_or(0)).map(|field| field as f64);
    fields[first] = f64::NAN;
    for (field, value) in fields[first..].iter_mut().zip(values) {
        *field = adjust(value.to_number(vm)?);
    }
    if reading.is_none() && first != YEAR {
        return Ok(Value::NAN);
    }
    date.store(clock.time(vm, combine(fields)))
}

/// <https://tc39.es/ecma262/#sec-date.prototype.sethours> and its like.
fn set<const FIRST: usize, const LAST: usize, const UTC: bool>(
    vm: &Vm,
    this: Value,
    args: Args,
) -> Completion {
    let values = &args.all()[..args.len().min(LAST - FIRST + 1)];
    update(vm, this, if UTC { Clock::Utc } else { Clock::Local }, FIRST, values, |number| number)
}

/// <https://tc39.es/ecma262/#sec-date.prototype.setyear>
fn set_year(vm: &Vm, this: Value, args: Args) -> Completion {
    update(vm, this, Clock::Local, YEAR, &[args.get(0)], full_year)
}
