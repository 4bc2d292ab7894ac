//! `Temporal.PlainDate`.

use std::cmp::Ordering;

use gbc_core::members::*;
use gbc_core::*;
use temporal_rs::options::Overflow;
use temporal_rs::parsed_intermediates::ParsedDate;
use temporal_rs::{Calendar, Duration, PlainDate, PlainDateTime, TemporalResult, ZonedDateTime};

use crate::class::*;
use crate::convert::*;
use crate::fields::{DATE, Fields};
use crate::options::{Options, after_overflow};
use crate::output::{OrThrow, Output};

/// <https://tc39.es/proposal-temporal/#sec-temporal-plaindate-objects>
pub static PLAIN_DATE: Blueprint = Blueprint::constructor(
    "PlainDate",
    3,
    construct,
    &[&[
        prototype(&PLAIN_DATE_PROTOTYPE),
        method("from", 1, from::<PlainDate>),
        method("compare", 2, compare::<PlainDate>),
    ]],
);

pub static PLAIN_DATE_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &PLAIN_DATE),
        method("with", 1, with),
        method("withCalendar", 1, with_calendar),
        method("equals", 1, equals::<PlainDate>),
        method("toPlainDateTime", 0, to_plain_date_time),
        method("toZonedDateTime", 1, to_zoned_date_time),
    ],
    year_month_getters!(PlainDate),
    day_getters!(PlainDate),
    readers!(conversion, PlainDate; "toPlainYearMonth" => to_plain_year_month, "toPlainMonthDay" => to_plain_month_day),
    &point_methods::<PlainDate>(),
    &common_members::<PlainDate>(),
]);

impl Class for PlainDate {
    const NAME: &'static str = "Temporal.PlainDate";

    fn prototype() -> &'static Blueprint {
        &PLAIN_DATE_PROTOTYPE
    }

    fn convert(vm: &Vm, item: Value, options: Value) -> Completion<Self> {
        if let Some(date) = date_slots(item) {
            after_overflow(vm, options, date)
        } else if item.is_object() {
            let fields = Fields::of_item(vm, item, DATE)?;
            Self::from_partial(fields.partial_date(), fields.overflow(vm, options)?).or_throw(vm)
        } else {
            let parsed = parse_item::<Self, _>(vm, item, |text| ParsedDate::from_utf8(definite(text)?))?;
            Self::from_parsed(after_overflow(vm, options, parsed)?).or_throw(vm)
        }
    }

    fn format(&self, vm: &Vm, options: Value) -> Completion<String> {
        Ok(self.to_ixdtf_string(Options::new(vm, options)?.calendar_name()?))
    }

    fn calendar_slot(&self) -> Option<&Calendar> {
        Some(self.calendar())
    }
}

impl Point for PlainDate {
    const CAN_OVERFLOW: bool = true;
    const UNTIL: Difference<Self> = Self::until;
    const SINCE: Difference<Self> = Self::since;

    fn order(&self, other: &Self) -> Ordering {
        self.compare_iso(other)
    }

    fn plus(&self, duration: &Duration, overflow: Overflow) -> TemporalResult<Self> {
        self.add(duration, Some(overflow))
    }
}

/// The date of a Temporal object that has a whole one.
pub(crate) fn date_slots(item: Value) -> Option<PlainDate> {
    unwrap(item)
        .or_else(|| unwrap::<PlainDateTime>(item).map(|date_time| date_time.to_plain_date()))
        .or_else(|| unwrap::<ZonedDateTime>(item).map(|zoned| zoned.to_plain_date()))
}

/// The first three arguments of a constructor.
pub(crate) fn date_arguments(vm: &Vm, args: Args) -> Completion<(i32, u8, u8)> {
    let read = |index, name| integer(vm, args.get(index), name);
    Ok((read(0, "year")? as i32, read(1, "month")? as u8, read(2, "day")? as u8))
}

fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    instantiate(vm, args, || {
        let (year, month, day) = date_arguments(vm, args)?;
        PlainDate::try_new(year, month, day, calendar_identifier(vm, args.get(3))?).or_throw(vm)
    })
}

fn with(vm: &Vm, this: Value, args: Args) -> Completion {
    let date = this_value::<PlainDate>(vm, this)?;
    let fields = Fields::changes(vm, args.get(0), date.calendar(), DATE)?;
    let overflow = fields.overflow(vm, args.get(1))?;
    date.with(fields.date, overflow).output(vm)
}

fn with_calendar(vm: &Vm, this: Value, args: Args) -> Completion {
    this_value::<PlainDate>(vm, this)?.with_calendar(calendar(vm, args.get(0))?).output(vm)
}

fn to_plain_date_time(vm: &Vm, this: Value, args: Args) -> Completion {
    this_value::<PlainDate>(vm, this)?.to_plain_date_time(optional_time(vm, args.get(0))?).output(vm)
}

fn to_zoned_date_time(vm: &Vm, this: Value, args: Args) -> Completion {
    let (date, item) = (this_value::<PlainDate>(vm, this)?, args.get(0));
    let zone = if item.is_object() { item.get(vm, vm.key("timeZone"))? } else { Value::UNDEFINED };
    if zone.is_undefined() {
        return date.to_zoned_date_time(time_zone(vm, item)?, None).output(vm);
    }
    let zone = time_zone(vm, zone)?;
    date.to_zoned_date_time(zone, optional_time(vm, item.get(vm, vm.key("plainTime"))?)?).output(vm)
}
