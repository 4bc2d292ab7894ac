//! `Temporal.PlainMonthDay`.

use gbc_builtins::support::require_object;
use gbc_core::members::*;
use gbc_core::*;
use temporal_rs::options::Overflow;
use temporal_rs::parsed_intermediates::ParsedDate;
use temporal_rs::{Calendar, PlainMonthDay};

use crate::class::*;
use crate::convert::*;
use crate::fields::{DATE, Fields, Part};
use crate::options::{Options, after_overflow};
use crate::output::{OrThrow, Output};

/// <https://tc39.es/proposal-temporal/#sec-temporal-plainmonthday-objects>
pub static PLAIN_MONTH_DAY: Blueprint = Blueprint::constructor(
    "PlainMonthDay",
    2,
    construct,
    &[&[prototype(&PLAIN_MONTH_DAY_PROTOTYPE), method("from", 1, from::<PlainMonthDay>)]],
);

pub static PLAIN_MONTH_DAY_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &PLAIN_MONTH_DAY),
        method("with", 1, with),
        method("equals", 1, equals::<PlainMonthDay>),
        method("toPlainDate", 1, to_plain_date),
    ],
    readers!(getter, PlainMonthDay; "calendarId" => calendar_id, "monthCode" => month_code, "day" => day),
    &common_members::<PlainMonthDay>(),
]);

impl Class for PlainMonthDay {
    const NAME: &'static str = "Temporal.PlainMonthDay";

    fn prototype() -> &'static Blueprint {
        &PLAIN_MONTH_DAY_PROTOTYPE
    }

    fn convert(vm: &Vm, item: Value, options: Value) -> Completion<Self> {
        if let Some(month_day) = unwrap(item) {
            after_overflow(vm, options, month_day)
        } else if item.is_object() {
            let fields = Fields::of_item(vm, item, DATE)?;
            Self::from_partial(fields.partial_date(), fields.overflow(vm, options)?).or_throw(vm)
        } else {
            let parsed =
                parse_item::<Self, _>(vm, item, |text| ParsedDate::month_day_from_utf8(definite(text)?))?;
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

fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    instantiate(vm, args, || {
        let (month, day) = (integer(vm, args.get(0), "month")?, integer(vm, args.get(1), "day")?);
        let calendar = calendar_identifier(vm, args.get(2))?;
        let year = optional(args.get(3), |year| Ok(integer(vm, year, "year")? as i32))?;
        PlainMonthDay::new_with_overflow(month as u8, day as u8, calendar, Overflow::Reject, year)
            .or_throw(vm)
    })
}

fn with(vm: &Vm, this: Value, args: Args) -> Completion {
    let month_day = this_value::<PlainMonthDay>(vm, this)?;
    let fields = Fields::changes(vm, args.get(0), month_day.calendar(), DATE)?;
    let overflow = fields.overflow(vm, args.get(1))?;
    month_day.with(fields.date, overflow).output(vm)
}

fn to_plain_date(vm: &Vm, this: Value, args: Args) -> Completion {
    let month_day = this_value::<PlainMonthDay>(vm, this)?;
    let bag = require_object(vm, args.get(0), "The argument of toPlainDate")?;
    let fields = Fields::read(vm, bag.into(), month_day.calendar().clone(), &[Part::Year])?;
    // `PlainMonthDay::to_plain_date` would not check an era against the year.
    let date = fields.date.with_month_code(month_day.month_code()).with_day(month_day.day());
    fields.calendar.date_from_fields(date, Overflow::Constrain).output(vm)
}
