//! `Temporal.ZonedDateTime`.

use std::cmp::Ordering;

use gbc_core::members::*;
use gbc_core::*;
use temporal_rs::options::{Disambiguation, OffsetDisambiguation, Overflow};
use temporal_rs::parsed_intermediates::ParsedZonedDateTime;
use temporal_rs::{Calendar, Duration, TemporalResult, TimeZone, ZonedDateTime};

use crate::class::*;
use crate::convert::*;
use crate::fields::Fields;
use crate::fields::Part::*;
use crate::options::{Options, after_overflow};
use crate::output::{OrThrow, Output};

/// <https://tc39.es/proposal-temporal/#sec-temporal-zoneddatetime-objects>
pub static ZONED_DATE_TIME: Blueprint = Blueprint::constructor(
    "ZonedDateTime",
    2,
    construct,
    &[&[
        prototype(&ZONED_DATE_TIME_PROTOTYPE),
        method("from", 1, from::<ZonedDateTime>),
        method("compare", 2, compare::<ZonedDateTime>),
    ]],
);

pub static ZONED_DATE_TIME_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &ZONED_DATE_TIME),
        method("with", 1, with),
        method("withPlainTime", 0, with_plain_time),
        method("withTimeZone", 1, with_time_zone),
        method("withCalendar", 1, with_calendar),
        method("round", 1, |vm, this, args| round(vm, this, args, ZonedDateTime::round)),
        method("equals", 1, equals),
        method("getTimeZoneTransition", 1, get_time_zone_transition),
    ],
    year_month_getters!(ZonedDateTime),
    day_getters!(ZonedDateTime),
    time_getters!(ZonedDateTime),
    readers!(getter, ZonedDateTime;
        "timeZoneId" => time_zone.identifier, "offset" => offset, "offsetNanoseconds" => offset_nanoseconds,
        "epochMilliseconds" => epoch_milliseconds, "epochNanoseconds" => epoch_nanoseconds,
        "hoursInDay" => hours_in_day,
    ),
    readers!(conversion, ZonedDateTime;
        "startOfDay" => start_of_day, "toInstant" => to_instant, "toPlainDate" => to_plain_date,
        "toPlainTime" => to_plain_time, "toPlainDateTime" => to_plain_date_time,
    ),
    &point_methods::<ZonedDateTime>(),
    &common_members::<ZonedDateTime>(),
]);

impl Class for ZonedDateTime {
    const NAME: &'static str = "Temporal.ZonedDateTime";

    fn prototype() -> &'static Blueprint {
        &ZONED_DATE_TIME_PROTOTYPE
    }

    fn convert(vm: &Vm, item: Value, options: Value) -> Completion<Self> {
        let resolution = || resolution(vm, options, OffsetDisambiguation::Reject);
        if let Some(zoned) = unwrap(item) {
            resolution()?;
            after_overflow(vm, options, zoned)
        } else if item.is_object() {
            let fields = Fields::of_item(vm, item, &[Year, Month, Day, Time, Offset, RequiredZone])?;
            let ((disambiguation, offset), overflow) = (resolution()?, fields.overflow(vm, options)?);
            Self::from_partial(fields.partial_zoned(), overflow, Some(disambiguation), Some(offset))
                .or_throw(vm)
        } else {
            let parsed =
                parse_item::<Self, _>(vm, item, |text| ParsedZonedDateTime::from_utf8(definite(text)?))?;
            let (disambiguation, offset) = resolution()?;
            Self::from_parsed(after_overflow(vm, options, parsed)?, disambiguation, offset).or_throw(vm)
        }
    }

    fn format(&self, vm: &Vm, options: Value) -> Completion<String> {
        let options = Options::new(vm, options)?;
        let (calendar, digits) = (options.calendar_name()?, options.digits()?);
        let (offset, rounding) = (options.choice_or_default("offset")?, options.string_rounding(digits)?);
        self.to_ixdtf_string(offset, options.choice_or_default("timeZoneName")?, calendar, rounding)
            .or_throw(vm)
    }

    fn calendar_slot(&self) -> Option<&Calendar> {
        Some(self.calendar())
    }
}

impl Point for ZonedDateTime {
    const CAN_OVERFLOW: bool = true;
    const UNTIL: Difference<Self> = Self::until;
    const SINCE: Difference<Self> = Self::since;

    fn order(&self, other: &Self) -> Ordering {
        self.compare_instant(other)
    }

    fn plus(&self, duration: &Duration, overflow: Overflow) -> TemporalResult<Self> {
        self.add(duration, Some(overflow))
    }
}

/// The options that choose an instant for a wall-clock time.
fn resolution(
    vm: &Vm,
    options: Value,
    default: OffsetDisambiguation,
) -> Completion<(Disambiguation, OffsetDisambiguation)> {
    let options = Options::new(vm, options)?;
    Ok((options.disambiguation()?, options.choice("offset")?.unwrap_or(default)))
}

fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    instantiate(vm, args, || {
        let instant = epoch_nanoseconds(vm, args.get(0))?;
        let zone = parse(vm, args.get(1), "time zone", TimeZone::try_from_identifier_str)?;
        ZonedDateTime::try_new_from_instant(instant, zone, calendar_identifier(vm, args.get(2))?).or_throw(vm)
    })
}

fn with(vm: &Vm, this: Value, args: Args) -> Completion {
    let zoned = this_value::<ZonedDateTime>(vm, this)?;
    let fields = Fields::changes(vm, args.get(0), zoned.calendar(), &[Year, Month, Day, Time, Offset])?;
    let (disambiguation, offset) = resolution(vm, args.get(1), OffsetDisambiguation::Prefer)?;
    let overflow = fields.overflow(vm, args.get(1))?;
    zoned.with(fields.partial_zoned().fields, Some(disambiguation), Some(offset), overflow).output(vm)
}

fn with_plain_time(vm: &Vm, this: Value, args: Args) -> Completion {
    this_value::<ZonedDateTime>(vm, this)?.with_plain_time(optional_time(vm, args.get(0))?).output(vm)
}

fn with_time_zone(vm: &Vm, this: Value, args: Args) -> Completion {
    this_value::<ZonedDateTime>(vm, this)?.with_timezone(time_zone(vm, args.get(0))?).output(vm)
}

fn with_calendar(vm: &Vm, this: Value, args: Args) -> Completion {
    this_value::<ZonedDateTime>(vm, this)?.with_calendar(calendar(vm, args.get(0))?).output(vm)
}

fn get_time_zone_transition(vm: &Vm, this: Value, args: Args) -> Completion {
    let zoned = this_value::<ZonedDateTime>(vm, this)?;
    let direction = Options::or_shorthand(vm, args.get(0), "direction")?.required("direction")?;
    zoned.get_time_zone_transition(direction).or_throw(vm)?.map_or(Ok(Value::NULL), |found| found.output(vm))
}

/// Unlike `==`, it takes two names of one time zone to be the same.
fn equals(vm: &Vm, this: Value, args: Args) -> Completion {
    this_value::<ZonedDateTime>(vm, this)?.equals(&argument(vm, args.get(0))?).output(vm)
}
