//! `Temporal.PlainDateTime`.

use std::cmp::Ordering;

use gbc_core::members::*;
use gbc_core::*;
use temporal_rs::options::Overflow;
use temporal_rs::parsed_intermediates::ParsedDateTime;
use temporal_rs::partial::PartialDateTime;
use temporal_rs::{Calendar, Duration, PlainDate, PlainDateTime, TemporalResult, ZonedDateTime};

use crate::class::*;
use crate::convert::*;
use crate::fields::{DATE_TIME, Fields};
use crate::options::{Options, after_overflow};
use crate::output::{OrThrow, Output};
use crate::plain_date::date_arguments;
use crate::plain_time::time_arguments;

/// <https://tc39.es/proposal-temporal/#sec-temporal-plaindatetime-objects>
pub static PLAIN_DATE_TIME: Blueprint = Blueprint::constructor(
    "PlainDateTime",
    3,
    construct,
    &[&[
        prototype(&PLAIN_DATE_TIME_PROTOTYPE),
        method("from", 1, from::<PlainDateTime>),
        method("compare", 2, compare::<PlainDateTime>),
    ]],
);

pub static PLAIN_DATE_TIME_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &PLAIN_DATE_TIME),
        method("with", 1, with),
        method("withPlainTime", 0, with_plain_time),
        method("withCalendar", 1, with_calendar),
        method("round", 1, |vm, this, args| round(vm, this, args, PlainDateTime::round)),
        method("equals", 1, equals::<PlainDateTime>),
        method("toZonedDateTime", 1, to_zoned_date_time),
    ],
    year_month_getters!(PlainDateTime),
    day_getters!(PlainDateTime),
    time_getters!(PlainDateTime),
    readers!(conversion, PlainDateTime; "toPlainDate" => to_plain_date, "toPlainTime" => to_plain_time),
    &point_methods::<PlainDateTime>(),
    &common_members::<PlainDateTime>(),
]);

impl Class for PlainDateTime {
    const NAME: &'static str = "Temporal.PlainDateTime";

    fn prototype() -> &'static Blueprint {
        &PLAIN_DATE_TIME_PROTOTYPE
    }

    fn convert(vm: &Vm, item: Value, options: Value) -> Completion<Self> {
        let known =
            unwrap(item).or_else(|| unwrap::<ZonedDateTime>(item).map(|zoned| zoned.to_plain_date_time()));
        if let Some(date_time) = known {
            after_overflow(vm, options, date_time)
        } else if let Some(date) = unwrap::<PlainDate>(item) {
            after_overflow(vm, options, date)?.to_plain_date_time(None).or_throw(vm)
        } else if item.is_object() {
            let fields = Fields::of_item(vm, item, DATE_TIME)?;
            let overflow = fields.overflow(vm, options)?;
            let partial = PartialDateTime { fields: fields.date_time(), calendar: fields.calendar };
            Self::from_partial(partial, overflow).or_throw(vm)
        } else {
            let parsed = parse_item::<Self, _>(vm, item, |text| ParsedDateTime::from_utf8(definite(text)?))?;
            Self::from_parsed(after_overflow(vm, options, parsed)?).or_throw(vm)
        }
    }

    fn format(&self, vm: &Vm, options: Value) -> Completion<String> {
        let options = Options::new(vm, options)?;
        let calendar = options.calendar_name()?;
        self.to_ixdtf_string(options.precision()?, calendar).or_throw(vm)
    }

    fn calendar_slot(&self) -> Option<&Calendar> {
        Some(self.calendar())
    }
}

impl Point for PlainDateTime {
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

fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    instantiate(vm, args, || {
        let ((year, month, day), time) = (date_arguments(vm, args)?, time_arguments(vm, args, 3)?);
        let date = PlainDate::try_new(year, month, day, calendar_identifier(vm, args.get(9))?);
        date.and_then(|date| date.to_plain_date_time(Some(time?))).or_throw(vm)
    })
}

fn with(vm: &Vm, this: Value, args: Args) -> Completion {
    let date_time = this_value::<PlainDateTime>(vm, this)?;
    let fields = Fields::changes(vm, args.get(0), date_time.calendar(), DATE_TIME)?;
    date_time.with(fields.date_time(), fields.overflow(vm, args.get(1))?).output(vm)
}

fn with_plain_time(vm: &Vm, this: Value, args: Args) -> Completion {
    this_value::<PlainDateTime>(vm, this)?.with_time(optional_time(vm, args.get(0))?).output(vm)
}

fn with_calendar(vm: &Vm, this: Value, args: Args) -> Completion {
    this_value::<PlainDateTime>(vm, this)?.with_calendar(calendar(vm, args.get(0))?).output(vm)
}

fn to_zoned_date_time(vm: &Vm, this: Value, args: Args) -> Completion {
    let (date_time, zone) = (this_value::<PlainDateTime>(vm, this)?, time_zone(vm, args.get(0))?);
    date_time.to_zoned_date_time(zone, Options::new(vm, args.get(1))?.disambiguation()?).output(vm)
}
