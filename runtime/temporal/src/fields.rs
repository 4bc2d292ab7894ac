//! Property bags: objects such as `{ year: 2024, month: 2, day: 29 }`.

use gbc_builtins::support::require_object;
use gbc_core::*;
use temporal_rs::fields::{CalendarFields, DateTimeFields, ZonedDateTimeFields};
use temporal_rs::options::Overflow;
use temporal_rs::partial::{PartialDate, PartialTime, PartialZonedDateTime};
use temporal_rs::{Calendar, MonthCode, PlainTime, TemporalError, TimeZone, TinyAsciiStr, UtcOffset};

use crate::class::unwrap;
use crate::convert::{self, integer, optional, parse};
use crate::options::Options;

/// The kinds of field that an operation reads.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Year,
    Month,
    Day,
    Time,
    Offset,
    Zone,
    RequiredZone,
}

use Part::*;

pub(crate) const DATE: &[Part] = &[Year, Month, Day];
pub(crate) const DATE_TIME: &[Part] = &[Year, Month, Day, Time];

/// A number that is too large for its field is kept as one that is still out of range.
#[derive(Default)]
pub(crate) struct Fields {
    pub calendar: Calendar,
    pub date: CalendarFields,
    pub time: PartialTime,
    pub offset: Option<UtcOffset>,
    pub zone: Option<TimeZone>,
    /// A time field that was below zero, and has been constrained.
    negative: Option<&'static str>,
}

impl Fields {
    /// `PrepareCalendarFields`
    pub fn read(vm: &Vm, bag: Value, calendar: Calendar, parts: &[Part]) -> Completion<Self> {
        let get =
            |part, name| if parts.contains(&part) { bag.get(vm, vm.key(name)) } else { Ok(Value::UNDEFINED) };
        let ordinal = |part, name| optional(get(part, name)?, |value| ordinal(vm, value, name));
        let year = |name| optional(get(Year, name)?, |value| year(vm, value, name));
        let mut negative = None;
        let mut clock = |name| {
            let number = optional(get(Time, name)?, |value| integer(vm, value, name))?;
            negative = negative.or(number.is_some_and(|number| number < 0.0).then_some(name));
            Ok(number.map(|number| number as u16))
        };
        let narrow = |number: u16| number.try_into().unwrap_or(u8::MAX);

        let (mut date, mut time) = (CalendarFields::new(), PartialTime::new());
        date.day = ordinal(Day, "day")?;
        if ![Calendar::ISO, Calendar::CHINESE, Calendar::DANGI].contains(&calendar) {
            date.era = optional(get(Year, "era")?, |value| era(vm, value))?;
            date.era_year = year("eraYear")?;
        }
        time.hour = clock("hour")?.map(narrow);
        time.microsecond = clock("microsecond")?;
        time.millisecond = clock("millisecond")?;
        time.minute = clock("minute")?.map(narrow);
        date.month = ordinal(Month, "month")?;
        date.month_code = optional(get(Month, "monthCode")?, |value| month_code(vm, value))?;
        time.nanosecond = clock("nanosecond")?;
        let offset = optional(get(Offset, "offset")?, |value| {
            parse(vm, value.to_primitive(vm, Hint::String)?, "offset", str::parse)
        })?;
        time.second = clock("second")?.map(narrow);
        let zone = if parts.contains(&RequiredZone) {
            Some(convert::time_zone(vm, get(RequiredZone, "timeZone")?)?)
        } else {
            optional(get(Zone, "timeZone")?, |value| convert::time_zone(vm, value))?
        };
        date.year = year("year")?;
        Ok(Self { calendar, date, time, offset, zone, negative })
    }

    /// Reads an object that names its own calendar.
    pub fn of_item(vm: &Vm, item: Value, parts: &[Part]) -> Completion<Self> {
        Self::read(vm, item, convert::calendar_of(vm, item)?, parts)
    }

    /// Reads the argument of `with`.
    pub fn changes(vm: &Vm, bag: Value, calendar: &Calendar, parts: &[Part]) -> Completion<Self> {
        require_object(vm, bag, "The argument of with")?;
        if convert::calendar_slot(bag).is_some() || unwrap::<PlainTime>(bag).is_some() {
            return Err(vm.type_error("with takes an object of fields, not a Temporal object"));
        }
        for name in ["calendar", "timeZone"] {
            if !bag.get(vm, vm.key(name))?.is_undefined() {
                return Err(vm.type_error(format_args!("with cannot change the {name}")));
            }
        }
        Self::read(vm, bag, calendar.clone(), parts)?.not_empty(vm)
    }

    pub fn not_empty(self, vm: &Vm) -> Completion<Self> {
        if self.date.is_empty() && self.time.is_empty() && self.offset.is_none() {
            return Err(vm.type_error("The object has none of the expected date or time fields"));
        }
        Ok(self)
    }

    /// Reads the `overflow` option that applies to these fields.
    pub fn overflow(&self, vm: &Vm, options: Value) -> Completion<Option<Overflow>> {
        match (Options::new(vm, options)?.overflow()?, self.negative) {
            (Overflow::Reject, Some(name)) => {
                Err(vm.range_error(format_args!("{name} must not be negative")))
            }
            (overflow, _) => Ok(Some(overflow)),
        }
    }

    pub fn partial_date(&self) -> PartialDate {
        PartialDate { calendar_fields: self.date.clone(), calendar: self.calendar.clone() }
    }

    pub fn date_time(&self) -> DateTimeFields {
        DateTimeFields { calendar_fields: self.date.clone(), time: self.time }
    }

    pub fn partial_zoned(&self) -> PartialZonedDateTime {
        let fields =
            ZonedDateTimeFields { calendar_fields: self.date.clone(), time: self.time, offset: self.offset };
        PartialZonedDateTime { fields, timezone: self.zone, calendar: self.calendar.clone() }
    }
}

/// `ToPositiveIntegerWithTruncation`
fn ordinal(vm: &Vm, value: Value, name: &str) -> Completion<u8> {
    match integer(vm, value, name)? as u8 {
        0 => Err(vm.range_error(format_args!("{name} must be positive, not {}", value.describe()))),
        ordinal => Ok(ordinal),
    }
}

/// A year far out of range keeps its place in the leap cycle, which matters to a month and day.
fn year(vm: &Vm, value: Value, name: &str) -> Completion<i32> {
    const FAR: f64 = 400.0 * 1e6;
    let year = integer(vm, value, name)?;
    Ok(if year.abs() > FAR { FAR.copysign(year) + year % 400.0 } else { year } as i32)
}

/// A name that does not fit becomes the empty one, which the calendar refuses in its turn.
fn era(vm: &Vm, value: Value) -> Completion<TinyAsciiStr<19>> {
    Ok(value.to_string(vm)?.to_string().parse().unwrap_or(TinyAsciiStr::EMPTY))
}

/// `ToMonthCode`
fn month_code(vm: &Vm, value: Value) -> Completion<MonthCode> {
    parse(vm, value.to_primitive(vm, Hint::String)?, "monthCode", |text| match text {
        "M00" => Err(TemporalError::range()),
        _ => text.parse(),
    })
}
