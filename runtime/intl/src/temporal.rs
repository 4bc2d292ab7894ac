//! The `toLocaleString` methods of the Temporal classes.

use gbc_core::members::*;
use gbc_core::*;
use gbc_temporal::temporal_rs::{
    Duration, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth,
};

use crate::date_time_format::temporal::{this_slots, to_locale_string, zoned_to_locale_string};
use crate::duration_format::DurationFormat;
use crate::service::Service;

macro_rules! extensions {
    ($($target:ident => $call:expr,)*) => {
        &[$(Extension { target: &gbc_temporal::$target, members: &[method("toLocaleString", 0, $call)] }),*]
    };
}

/// What this library adds to Temporal, for [`Hooks::extensions`].
pub static TEMPORAL_EXTENSIONS: &[Extension] = extensions! {
    DURATION_PROTOTYPE => duration_to_locale_string,
    INSTANT_PROTOTYPE => to_locale_string::<Instant>,
    PLAIN_DATE_PROTOTYPE => to_locale_string::<PlainDate>,
    PLAIN_DATE_TIME_PROTOTYPE => to_locale_string::<PlainDateTime>,
    PLAIN_MONTH_DAY_PROTOTYPE => to_locale_string::<PlainMonthDay>,
    PLAIN_TIME_PROTOTYPE => to_locale_string::<PlainTime>,
    PLAIN_YEAR_MONTH_PROTOTYPE => to_locale_string::<PlainYearMonth>,
    ZONED_DATE_TIME_PROTOTYPE => zoned_to_locale_string,
};

/// <https://tc39.es/proposal-temporal/#sup-temporal.duration.prototype.tolocalestring>
fn duration_to_locale_string(vm: &Vm, this: Value, args: Args) -> Completion {
    this_slots::<Duration>(vm, this)?;
    DurationFormat::new(vm, args.get(0), args.get(1))?.format(vm, this)?.into_string(vm)
}
