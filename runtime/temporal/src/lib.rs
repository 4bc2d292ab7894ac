//! `Temporal`. The arithmetic, the calendars and the time-zone data come from [`temporal_rs`]; this crate reads
//! arguments in the order that the specification makes observable.
//!
//! An object's internal slots are a [`Slots`] around the `temporal_rs` type of the same name.

mod class;
mod convert;
mod duration;
mod fields;
mod instant;
mod limits;
mod now;
mod options;
mod output;
mod plain_date;
mod plain_date_time;
mod plain_month_day;
mod plain_time;
mod plain_year_month;
mod zoned_date_time;

pub use class::{Class, Slots, unwrap};
pub use duration::DURATION_PROTOTYPE;
use gbc_core::members::*;
use gbc_core::{Blueprint, Extension};
pub use instant::INSTANT_PROTOTYPE;
pub use now::system_time_zone;
pub use output::OrThrow;
pub use plain_date::PLAIN_DATE_PROTOTYPE;
pub use plain_date_time::PLAIN_DATE_TIME_PROTOTYPE;
pub use plain_month_day::PLAIN_MONTH_DAY_PROTOTYPE;
pub use plain_time::PLAIN_TIME_PROTOTYPE;
pub use plain_year_month::PLAIN_YEAR_MONTH_PROTOTYPE;
pub use temporal_rs;
pub use zoned_date_time::ZONED_DATE_TIME_PROTOTYPE;

/// What this library adds to the standard built-ins.
pub static EXTENSIONS: &[Extension] = &[
    Extension { target: &gbc_builtins::global::GLOBAL, members: &[object("Temporal", &TEMPORAL)] },
    Extension {
        target: &gbc_builtins::date::DATE_PROTOTYPE,
        members: &[method("toTemporalInstant", 0, instant::from_date)],
    },
];

/// <https://tc39.es/proposal-temporal/#sec-temporal-objects>
static TEMPORAL: Blueprint = Blueprint::object(&[&[
    object("Now", &now::NOW),
    object("Instant", &instant::INSTANT),
    object("ZonedDateTime", &zoned_date_time::ZONED_DATE_TIME),
    object("PlainDate", &plain_date::PLAIN_DATE),
    object("PlainTime", &plain_time::PLAIN_TIME),
    object("PlainDateTime", &plain_date_time::PLAIN_DATE_TIME),
    object("PlainYearMonth", &plain_year_month::PLAIN_YEAR_MONTH),
    object("PlainMonthDay", &plain_month_day::PLAIN_MONTH_DAY),
    object("Duration", &duration::DURATION),
    tag("Temporal"),
]]);
