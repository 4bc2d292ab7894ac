//! `Temporal.Instant`.

use std::cmp::Ordering;

use gbc_builtins::date::this_date;
use gbc_core::members::*;
use gbc_core::*;
use temporal_rs::options::Overflow;
use temporal_rs::{Duration, Instant, TemporalResult, ZonedDateTime};

use crate::class::*;
use crate::convert::*;
use crate::options::Options;
use crate::output::{OrThrow, Output};

/// <https://tc39.es/proposal-temporal/#sec-temporal-instant-objects>
pub static INSTANT: Blueprint = Blueprint::constructor(
    "Instant",
    1,
    construct,
    &[&[
        prototype(&INSTANT_PROTOTYPE),
        method("from", 1, from::<Instant>),
        method("fromEpochMilliseconds", 1, |vm, _, args| from_milliseconds(vm, args.get(0))),
        method("fromEpochNanoseconds", 1, |vm, _, args| epoch_nanoseconds(vm, args.get(0))?.output(vm)),
        method("compare", 2, compare::<Instant>),
    ]],
);

pub static INSTANT_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &INSTANT),
        method("round", 1, |vm, this, args| round(vm, this, args, Instant::round)),
        method("equals", 1, equals::<Instant>),
        method("toZonedDateTimeISO", 1, to_zoned_date_time_iso),
    ],
    readers!(getter, Instant; "epochMilliseconds" => epoch_milliseconds, "epochNanoseconds" => epoch_nanoseconds),
    &point_methods::<Instant>(),
    &common_members::<Instant>(),
]);

impl Class for Instant {
    const NAME: &'static str = "Temporal.Instant";

    fn prototype() -> &'static Blueprint {
        &INSTANT_PROTOTYPE
    }

    fn convert(vm: &Vm, item: Value, _: Value) -> Completion<Self> {
        match unwrap(item).or_else(|| unwrap::<ZonedDateTime>(item).map(|zoned| zoned.to_instant())) {
            Some(instant) => Ok(instant),
            None => parse_item::<Self, _>(vm, item.to_primitive(vm, Hint::String)?, Self::from_utf8),
        }
    }

    fn format(&self, vm: &Vm, options: Value) -> Completion<String> {
        let options = Options::new(vm, options)?;
        let precision = options.precision()?;
        let zone = optional(options.get("timeZone")?, |zone| time_zone(vm, zone))?;
        self.to_ixdtf_string(zone, precision).or_throw(vm)
    }
}

impl Point for Instant {
    const CAN_OVERFLOW: bool = false;
    const UNTIL: Difference<Self> = Self::until;
    const SINCE: Difference<Self> = Self::since;

    fn order(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    fn plus(&self, duration: &Duration, _: Overflow) -> TemporalResult<Self> {
        self.add(duration)
    }
}

fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    instantiate(vm, args, || epoch_nanoseconds(vm, args.get(0)))
}

fn from_milliseconds(vm: &Vm, time: Value) -> Completion {
    Instant::from_epoch_milliseconds(exact_integer(vm, time, "epochMilliseconds")? as i64).output(vm)
}

/// <https://tc39.es/proposal-temporal/#sec-date.prototype.totemporalinstant>
pub fn from_date(vm: &Vm, this: Value, _: Args) -> Completion {
    let time = this_date(vm, this)?.time().ok_or_else(|| vm.range_error("Invalid time value"))?;
    Instant::from_epoch_milliseconds(time).output(vm)
}

fn to_zoned_date_time_iso(vm: &Vm, this: Value, args: Args) -> Completion {
    this_value::<Instant>(vm, this)?.to_zoned_date_time_iso(time_zone(vm, args.get(0))?).output(vm)
}
