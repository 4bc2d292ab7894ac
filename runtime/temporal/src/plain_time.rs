//! `Temporal.PlainTime`.

use std::cmp::Ordering;

use gbc_core::members::*;
use gbc_core::*;
use temporal_rs::options::Overflow;
use temporal_rs::{
    Calendar, Duration, PlainDateTime, PlainTime, TemporalError, TemporalResult, ZonedDateTime,
};

use crate::class::*;
use crate::convert::*;
use crate::fields::{Fields, Part};
use crate::options::{Options, after_overflow};
use crate::output::{OrThrow, Output};

/// <https://tc39.es/proposal-temporal/#sec-temporal-plaintime-objects>
pub static PLAIN_TIME: Blueprint = Blueprint::constructor(
    "PlainTime",
    0,
    construct,
    &[&[
        prototype(&PLAIN_TIME_PROTOTYPE),
        method("from", 1, from::<PlainTime>),
        method("compare", 2, compare::<PlainTime>),
    ]],
);

pub static PLAIN_TIME_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &PLAIN_TIME),
        method("with", 1, with),
        method("round", 1, |vm, this, args| round(vm, this, args, PlainTime::round)),
        method("equals", 1, equals::<PlainTime>),
    ],
    time_getters!(PlainTime),
    &point_methods::<PlainTime>(),
    &common_members::<PlainTime>(),
]);

impl Class for PlainTime {
    const NAME: &'static str = "Temporal.PlainTime";

    fn prototype() -> &'static Blueprint {
        &PLAIN_TIME_PROTOTYPE
    }

    fn convert(vm: &Vm, item: Value, options: Value) -> Completion<Self> {
        let known = unwrap(item)
            .or_else(|| unwrap::<PlainDateTime>(item).map(|date_time| date_time.to_plain_time()))
            .or_else(|| unwrap::<ZonedDateTime>(item).map(|zoned| zoned.to_plain_time()));
        if let Some(time) = known {
            after_overflow(vm, options, time)
        } else if item.is_object() {
            let fields = Fields::read(vm, item, Calendar::ISO, &[Part::Time])?.not_empty(vm)?;
            Self::from_partial(fields.time, fields.overflow(vm, options)?).or_throw(vm)
        } else {
            after_overflow(vm, options, parse_item::<Self, _>(vm, item, Self::from_utf8)?)
        }
    }

    fn format(&self, vm: &Vm, options: Value) -> Completion<String> {
        self.to_ixdtf_string(Options::new(vm, options)?.precision()?).or_throw(vm)
    }
}

impl Point for PlainTime {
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

/// The six arguments of a constructor from `first` on. The caller chooses when an invalid time is thrown.
pub(crate) fn time_arguments(vm: &Vm, args: Args, first: usize) -> Completion<TemporalResult<PlainTime>> {
    let names = ["hour", "minute", "second", "millisecond", "microsecond", "nanosecond"];
    let mut numbers = [0.0; 6];
    for (index, (number, name)) in numbers.iter_mut().zip(names).enumerate() {
        *number = optional(args.get(first + index), |value| integer(vm, value, name))?.unwrap_or(0.0);
    }
    if numbers.iter().any(|&number| number < 0.0) {
        return Ok(Err(TemporalError::range().with_message("The fields of a time must not be negative")));
    }
    let [hour, minute, second, milli, micro, nano] = numbers;
    Ok(PlainTime::try_new(hour as u8, minute as u8, second as u8, milli as u16, micro as u16, nano as u16))
}

fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    instantiate(vm, args, || time_arguments(vm, args, 0)?.or_throw(vm))
}

fn with(vm: &Vm, this: Value, args: Args) -> Completion {
    let time = this_value::<PlainTime>(vm, this)?;
    let fields = Fields::changes(vm, args.get(0), &Calendar::ISO, &[Part::Time])?;
    time.with(fields.time, fields.overflow(vm, args.get(1))?).output(vm)
}
