//! The methods that have the same steps in several classes.

use std::cmp::Ordering;

use gbc_builtins::support::{prototype_for_new, receiver, require_new};
use gbc_core::members::*;
use gbc_core::*;
use temporal_rs::options::{DifferenceSettings, Overflow, RoundingOptions, Unit};
use temporal_rs::{Calendar, Duration, TemporalResult};

use crate::limits::{check_span, largest_unit};
use crate::options::Options;
use crate::output::Output;

/// The internal slots of a Temporal object.
pub struct Slots<T>(pub T);

impl<T: Class> Trace for Slots<T> {
    fn trace(&self, _: &mut Tracer) {}
}
impl<T: Class> ObjectData for Slots<T> {}

/// A `temporal_rs` type that scripts see as a class.
pub trait Class: Clone + 'static {
    const NAME: &'static str;

    fn prototype() -> &'static Blueprint;

    /// `ToTemporalDate` and its like. `options` is the second argument of `from`.
    fn convert(vm: &Vm, item: Value, options: Value) -> Completion<Self>;

    /// What `toString` gives for these options.
    fn format(&self, vm: &Vm, options: Value) -> Completion<String>;

    fn calendar_slot(&self) -> Option<&Calendar> {
        None
    }
}

/// A point on a time line, which can be ordered, moved and subtracted.
pub(crate) trait Point: Class {
    /// Whether `add` and `subtract` take options.
    const CAN_OVERFLOW: bool;
    /// The largest unit that a difference has by default is no larger than this.
    const DEFAULT_UNIT_BOUND: Unit = Unit::Day;
    const UNTIL: Difference<Self>;
    const SINCE: Difference<Self>;

    fn order(&self, other: &Self) -> Ordering;
    fn plus(&self, duration: &Duration, overflow: Overflow) -> TemporalResult<Self>;
}

pub(crate) type Difference<T> = fn(&T, &T, DifferenceSettings) -> TemporalResult<Duration>;

/// A copy of the internal slots, if `value` is a `T`.
pub fn unwrap<T: Class>(value: Value) -> Option<T> {
    value.data::<Slots<T>>().map(|slots| slots.0.clone())
}

pub(crate) fn this_value<T: Class>(vm: &Vm, this: Value) -> Completion<T> {
    receiver::<Slots<T>>(vm, this, T::NAME).map(|slots| slots.0.clone())
}

/// Converts an argument that comes without options.
pub(crate) fn argument<T: Class>(vm: &Vm, item: Value) -> Completion<T> {
    T::convert(vm, item, Value::UNDEFINED)
}

/// A constructor. The prototype is read from `new.target` only once the arguments have proved valid.
pub(crate) fn instantiate<T: Class>(vm: &Vm, args: Args, read: impl FnOnce() -> Completion<T>) -> Completion {
    require_new(vm, args)?;
    let value = read()?;
    Ok(vm.new_data(prototype_for_new(vm, args, T::prototype())?, Slots(value)).into())
}

/// A group of members that take no arguments, each made by `getter` or by `conversion`.
macro_rules! readers {
    ($kind:path, $class:ty; $($name:literal => $($call:ident).+),* $(,)?) => {
        &[$($kind($name, |vm, this, _| {
            $crate::output::Output::output($crate::class::this_value::<$class>(vm, this)?$(.$call())+, vm)
        })),*]
    };
}

/// The getters that describe a year and a month.
macro_rules! year_month_getters {
    ($class:ty) => {
        readers!(getter, $class;
            "calendarId" => calendar.identifier, "era" => era, "eraYear" => era_year, "year" => year,
            "month" => month, "monthCode" => month_code, "daysInMonth" => days_in_month,
            "daysInYear" => days_in_year, "monthsInYear" => months_in_year, "inLeapYear" => in_leap_year,
        )
    };
}

macro_rules! day_getters {
    ($class:ty) => {
        readers!(getter, $class;
            "day" => day, "dayOfWeek" => day_of_week, "dayOfYear" => day_of_year, "weekOfYear" => week_of_year,
            "yearOfWeek" => year_of_week, "daysInWeek" => days_in_week,
        )
    };
}

macro_rules! time_getters {
    ($class:ty) => {
        readers!(getter, $class;
            "hour" => hour, "minute" => minute, "second" => second, "millisecond" => millisecond,
            "microsecond" => microsecond, "nanosecond" => nanosecond,
        )
    };
}

pub(crate) use {day_getters, readers, time_getters, year_month_getters};

/// A method without parameters.
pub(crate) const fn conversion(name: &'static str, call: NativeFn) -> Member {
    method(name, 0, call)
}

/// The members of every prototype.
pub(crate) const fn common_members<T: Class>() -> [Member; 5] {
    [
        method("toString", 0, |vm, this, args| {
            this_value::<T>(vm, this)?.format(vm, args.get(0))?.output(vm)
        }),
        method("toLocaleString", 0, to_json::<T>),
        method("toJSON", 0, to_json::<T>),
        method("valueOf", 0, value_of::<T>),
        tag(T::NAME),
    ]
}

pub(crate) const fn point_methods<T: Point>() -> [Member; 4] {
    [
        method("add", 1, |vm, this, args| add::<T>(vm, this, args, |duration| *duration)),
        method("subtract", 1, |vm, this, args| add::<T>(vm, this, args, Duration::negated)),
        method("until", 1, |vm, this, args| difference(vm, this, args, T::UNTIL)),
        method("since", 1, |vm, this, args| difference(vm, this, args, T::SINCE)),
    ]
}

pub(crate) fn from<T: Class>(vm: &Vm, _: Value, args: Args) -> Completion {
    T::convert(vm, args.get(0), args.get(1))?.output(vm)
}

pub(crate) fn compare<T: Point>(vm: &Vm, _: Value, args: Args) -> Completion {
    argument::<T>(vm, args.get(0))?.order(&argument(vm, args.get(1))?).output(vm)
}

pub(crate) fn equals<T: Class + PartialEq>(vm: &Vm, this: Value, args: Args) -> Completion {
    (this_value::<T>(vm, this)? == argument::<T>(vm, args.get(0))?).output(vm)
}

pub(crate) fn round<T: Class>(
    vm: &Vm,
    this: Value,
    args: Args,
    round: fn(&T, RoundingOptions) -> TemporalResult<T>,
) -> Completion {
    let value = this_value(vm, this)?;
    round(&value, Options::or_shorthand(vm, args.get(0), "smallestUnit")?.rounding(None)?).output(vm)
}

fn add<T: Point>(vm: &Vm, this: Value, args: Args, signed: fn(&Duration) -> Duration) -> Completion {
    let point = this_value::<T>(vm, this)?;
    let duration = signed(&argument(vm, args.get(0))?);
    let options = if T::CAN_OVERFLOW { args.get(1) } else { Value::UNDEFINED };
    point.plus(&duration, Options::new(vm, options)?.overflow()?).output(vm)
}

fn difference<T: Point>(vm: &Vm, this: Value, args: Args, subtract: Difference<T>) -> Completion {
    let (point, other) = (this_value::<T>(vm, this)?, argument::<T>(vm, args.get(0))?);
    if let Some((one, two)) = point.calendar_slot().zip(other.calendar_slot()).filter(|(one, two)| one != two)
    {
        let (one, two) = (one.identifier(), two.identifier());
        return Err(vm.range_error(format_args!("Cannot subtract dates of the calendars {one} and {two}")));
    }
    let settings = Options::new(vm, args.get(1))?.difference()?;
    if let Some(calendar) = point.calendar_slot() {
        let unit = largest_unit(settings.largest_unit, settings.smallest_unit, T::DEFAULT_UNIT_BOUND);
        check_span(vm, calendar, unit, || {
            let mut in_years = DifferenceSettings::default();
            in_years.largest_unit = Some(Unit::Year);
            subtract(&point, &other, in_years).map_or(f64::INFINITY, |span| span.years() as f64)
        })?;
    }
    subtract(&point, &other, settings).output(vm)
}

fn to_json<T: Class>(vm: &Vm, this: Value, _: Args) -> Completion {
    this_value::<T>(vm, this)?.format(vm, Value::UNDEFINED)?.output(vm)
}

fn value_of<T: Class>(vm: &Vm, _: Value, _: Args) -> Completion {
    Err(vm.type_error(format_args!("A {} has no primitive value: use its methods to compare it", T::NAME)))
}
