//! `Temporal.PlainYearMonth`.

use std::cmp::Ordering;

use gbc_builtins::support::require_object;
use gbc_core::members::*;
use gbc_core::*;
use temporal_rs::options::{Overflow, Unit};
use temporal_rs::parsed_intermediates::ParsedDate;
use temporal_rs::partial::PartialYearMonth;
use temporal_rs::{Calendar, Duration, PlainYearMonth, TemporalResult};

use crate::class::*;
use crate::convert::*;
use crate::fields::{Fields, Part};
use crate::options::{Options, after_overflow};
use crate::output::{OrThrow, Output};

/// <https://tc39.es/proposal-temporal/#sec-temporal-plainyearmonth-objects>
pub static PLAIN_YEAR_MONTH: Blueprint = Blueprint::constructor(
    "PlainYearMonth",
    2,
    construct,
    &[&[
        prototype(&PLAIN_YEAR_MONTH_PROTOTYPE),
        method("from", 1, from::<PlainYearMonth>),
        method("compare", 2, compare::<PlainYearMonth>),
    ]],
);

pub static PLAIN_YEAR_MONTH_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &PLAIN_YEAR_MONTH),
        method("with", 1, with),
        method("equals", 1, equals::<PlainYearMonth>),
        method("toPlainDate", 1, to_plain_date),
    ],
    year_month_getters!(PlainYearMonth),
    &point_methods::<PlainYearMonth>(),
    &common_members::<PlainYearMonth>(),
]);

const YEAR_MONTH: &[Part] = &[Part::Year, Part::Month];

impl Class for PlainYearMonth {
    const NAME: &'static str = "Temporal.PlainYearMonth";

    fn prototype() -> &'static Blueprint {
        &PLAIN_YEAR_MONTH_PROTOTYPE
    }

    fn convert(vm: &Vm, item: Value, options: Value) -> Completion<Self> {
        if let Some(year_month) = unwrap(item) {
            after_overflow(vm, options, year_month)
        } else if item.is_object() {
            let fields = Fields::of_item(vm, item, YEAR_MONTH)?;
            let overflow = fields.overflow(vm, options)?;
            let partial = PartialYearMonth { calendar_fields: fields.date.into(), calendar: fields.calendar };
            Self::from_partial(partial, overflow).or_throw(vm)
        } else {
            let parsed =
                parse_item::<Self, _>(vm, item, |text| ParsedDate::year_month_from_utf8(definite(text)?))?;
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

impl Point for PlainYearMonth {
    const CAN_OVERFLOW: bool = true;
    const DEFAULT_UNIT_BOUND: Unit = Unit::Year;
    const UNTIL: Difference<Self> = Self::until;
    const SINCE: Difference<Self> = Self::since;

    fn order(&self, other: &Self) -> Ordering {
        self.compare_iso(other)
    }

    fn plus(&self, duration: &Duration, overflow: Overflow) -> TemporalResult<Self> {
        self.add(duration, overflow)
    }
}

fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    instantiate(vm, args, || {
        let (year, month) = (integer(vm, args.get(0), "year")?, integer(vm, args.get(1), "month")?);
        let calendar = calendar_identifier(vm, args.get(2))?;
        let day = optional(args.get(3), |day| Ok(integer(vm, day, "day")? as u8))?;
        PlainYearMonth::try_new(year as i32, month as u8, day, calendar).or_throw(vm)
    })
}

fn with(vm: &Vm, this: Value, args: Args) -> Completion {
    let year_month = this_value::<PlainYearMonth>(vm, this)?;
    let fields = Fields::changes(vm, args.get(0), year_month.calendar(), YEAR_MONTH)?;
    let overflow = fields.overflow(vm, args.get(1))?;
    year_month.with(fields.date.into(), overflow).output(vm)
}

fn to_plain_date(vm: &Vm, this: Value, args: Args) -> Completion {
    let year_month = this_value::<PlainYearMonth>(vm, this)?;
    let bag = require_object(vm, args.get(0), "The argument of toPlainDate")?;
    let fields = Fields::read(vm, bag.into(), year_month.calendar().clone(), &[Part::Day])?;
    year_month.to_plain_date(Some(fields.date)).output(vm)
}
