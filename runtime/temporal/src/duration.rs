//! `Temporal.Duration`.

use gbc_builtins::support::require_object;
use gbc_core::members::*;
use gbc_core::*;
use temporal_rs::options::{RelativeTo, Unit};
use temporal_rs::{Duration, PlainDate, TemporalResult, ZonedDateTime};

use crate::class::*;
use crate::convert::*;
use crate::fields::Fields;
use crate::fields::Part::*;
use crate::limits::{check_span, largest_unit};
use crate::options::Options;
use crate::output::{OrThrow, Output};
use crate::plain_date::date_slots;

/// <https://tc39.es/proposal-temporal/#sec-temporal-duration-objects>
pub static DURATION: Blueprint = Blueprint::constructor(
    "Duration",
    0,
    construct,
    &[&[prototype(&DURATION_PROTOTYPE), method("from", 1, from::<Duration>), method("compare", 2, compare)]],
);

pub static DURATION_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &DURATION),
        getter("sign", |vm, this, _| Ok(Value::int(this_value::<Duration>(vm, this)?.sign() as i32))),
        method("with", 1, with),
        method("add", 1, |vm, this, args| combine(vm, this, args, Duration::add)),
        method("subtract", 1, |vm, this, args| combine(vm, this, args, Duration::subtract)),
        method("round", 1, round),
        method("total", 1, total),
    ],
    readers!(getter, Duration;
        "years" => years, "months" => months, "weeks" => weeks, "days" => days, "hours" => hours,
        "minutes" => minutes, "seconds" => seconds, "milliseconds" => milliseconds,
        "microseconds" => microseconds, "nanoseconds" => nanoseconds, "blank" => is_zero,
    ),
    readers!(conversion, Duration; "negated" => negated, "abs" => abs),
    &common_members::<Duration>(),
]);

const UNITS: [&str; 10] = [
    "years",
    "months",
    "weeks",
    "days",
    "hours",
    "minutes",
    "seconds",
    "milliseconds",
    "microseconds",
    "nanoseconds",
];
const ALPHABETICAL_ORDER: [usize; 10] = [3, 4, 8, 7, 5, 1, 9, 6, 2, 0];

/// An amount for some of the [`UNITS`].
type Amounts = [Option<f64>; 10];

impl Class for Duration {
    const NAME: &'static str = "Temporal.Duration";

    fn prototype() -> &'static Blueprint {
        &DURATION_PROTOTYPE
    }

    fn convert(vm: &Vm, item: Value, _: Value) -> Completion<Self> {
        match (unwrap(item), item.as_object()) {
            (Some(duration), _) => Ok(duration),
            (_, Some(bag)) => merge(&Self::default(), read_amounts(vm, bag)?).or_throw(vm),
            _ => parse_item::<Self, _>(vm, item, Self::from_utf8),
        }
    }

    fn format(&self, vm: &Vm, options: Value) -> Completion<String> {
        self.as_temporal_string(Options::new(vm, options)?.precision()?).or_throw(vm)
    }
}

/// `ToTemporalPartialDurationRecord`
fn read_amounts(vm: &Vm, bag: Object) -> Completion<Amounts> {
    let mut amounts = Amounts::default();
    for index in ALPHABETICAL_ORDER {
        let unit = UNITS[index];
        amounts[index] = optional(bag.get(vm, vm.key(unit))?, |value| exact_integer(vm, value, unit))?;
    }
    if amounts == Amounts::default() {
        return Err(vm.type_error("A duration needs at least one field, such as days or hours"));
    }
    Ok(amounts)
}

/// An amount that saturates in conversion is beyond the limits of a duration either way.
fn merge(base: &Duration, amounts: Amounts) -> TemporalResult<Duration> {
    let narrow = |index: usize, kept| amounts[index].map_or(kept, |amount| amount as i64);
    let wide = |index: usize, kept| amounts[index].map_or(kept, |amount| amount as i128);
    Duration::new(
        narrow(0, base.years()),
        narrow(1, base.months()),
        narrow(2, base.weeks()),
        narrow(3, base.days()),
        narrow(4, base.hours()),
        narrow(5, base.minutes()),
        narrow(6, base.seconds()),
        narrow(7, base.milliseconds()),
        wide(8, base.microseconds()),
        wide(9, base.nanoseconds()),
    )
}

/// `GetTemporalRelativeToOption`
fn relative_to(vm: &Vm, options: Options) -> Completion<Option<RelativeTo>> {
    optional(options.get("relativeTo")?, |item| {
        if let Some(zoned) = unwrap::<ZonedDateTime>(item) {
            Ok(zoned.into())
        } else if let Some(date) = date_slots(item) {
            Ok(date.into())
        } else if item.is_object() {
            let fields = Fields::of_item(vm, item, &[Year, Month, Day, Time, Offset, Zone])?;
            match fields.zone {
                Some(_) => {
                    ZonedDateTime::from_partial(fields.partial_zoned(), None, None, None).map(Into::into)
                }
                None => PlainDate::from_partial(fields.partial_date(), None).map(Into::into),
            }
            .or_throw(vm)
        } else {
            parse(vm, item, "relativeTo", |text| {
                definite(text.as_bytes()).and(RelativeTo::try_from_str(text))
            })
        }
    })
}

fn check_length(vm: &Vm, duration: &Duration, start: &Option<RelativeTo>, unit: Unit) -> Completion<()> {
    let calendar = match start {
        Some(RelativeTo::PlainDate(date)) => date.calendar(),
        Some(RelativeTo::ZonedDateTime(zoned)) => zoned.calendar(),
        None => return Ok(()),
    };
    check_span(vm, calendar, unit, || {
        let days_and_time = [Some(0.0), Some(0.0), Some(0.0), None, None, None, None, None, None, None];
        let days = merge(duration, days_and_time).and_then(|rest| rest.total(Unit::Day, None));
        let days = days.map_or(f64::INFINITY, |days| days.as_inner()) + duration.weeks() as f64 * 7.0;
        duration.years() as f64 + duration.months() as f64 / 12.37 + days / 365.25
    })
}

fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    instantiate(vm, args, || {
        let mut amounts = Amounts::default();
        for (index, unit) in UNITS.into_iter().enumerate() {
            amounts[index] = optional(args.get(index), |value| exact_integer(vm, value, unit))?;
        }
        merge(&Duration::default(), amounts).or_throw(vm)
    })
}

fn compare(vm: &Vm, _: Value, args: Args) -> Completion {
    let (one, two) = (argument::<Duration>(vm, args.get(0))?, argument(vm, args.get(1))?);
    one.compare(&two, relative_to(vm, Options::new(vm, args.get(2))?)?).output(vm)
}

fn with(vm: &Vm, this: Value, args: Args) -> Completion {
    let duration = this_value(vm, this)?;
    merge(&duration, read_amounts(vm, require_object(vm, args.get(0), "The argument of with")?)?).output(vm)
}

fn combine(
    vm: &Vm,
    this: Value,
    args: Args,
    operation: fn(&Duration, &Duration) -> TemporalResult<Duration>,
) -> Completion {
    operation(&this_value(vm, this)?, &argument(vm, args.get(0))?).output(vm)
}

fn round(vm: &Vm, this: Value, args: Args) -> Completion {
    let duration = this_value::<Duration>(vm, this)?;
    let options = Options::or_shorthand(vm, args.get(0), "smallestUnit")?;
    let (largest, start) = (options.choice("largestUnit")?, relative_to(vm, options)?);
    let rounding = options.rounding(largest)?;
    let default_bound = match (duration.years(), duration.months()) {
        (0, 0) => Unit::Week,
        (0, _) => Unit::Month,
        _ => Unit::Year,
    };
    check_length(vm, &duration, &start, largest_unit(largest, rounding.smallest_unit, default_bound))?;
    duration.round(rounding, start).output(vm)
}

fn total(vm: &Vm, this: Value, args: Args) -> Completion {
    let duration = this_value::<Duration>(vm, this)?;
    let options = Options::or_shorthand(vm, args.get(0), "unit")?;
    let (start, unit) = (relative_to(vm, options)?, options.required("unit")?);
    check_length(vm, &duration, &start, unit)?;
    duration.total(unit, start).map(|total| total.as_inner()).output(vm)
}
