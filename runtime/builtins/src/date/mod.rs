//! `Date` and `Date.prototype`.

mod calendar;
mod fields;
mod format;
mod parse;
mod zone;

use std::cell::Cell;

pub use calendar::clip;
use calendar::{Fields, YEAR, combine, full_year};
pub use format::iso_string;
use gbc_core::members::*;
use gbc_core::*;
pub use zone::timestamp;

use crate::support::{prototype_for_call, receiver};

pub static DATE: Blueprint = Blueprint::constructor(
    "Date",
    7,
    construct,
    &[&[prototype(&DATE_PROTOTYPE), method("now", 0, now), method("parse", 1, parse), method("UTC", 7, utc)]],
);

pub static DATE_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &DATE),
        method("getTime", 0, value_of),
        method("setTime", 1, set_time),
        method("valueOf", 0, value_of),
        method("toJSON", 1, to_json),
        method("@@toPrimitive", 1, to_primitive).with(Attributes::CONFIGURABLE),
    ],
    fields::METHODS,
    format::METHODS,
]);

traced! {
    pub struct Date {
        time: Cell<Option<i64>>,
    }
}
impl ObjectData for Date {}

impl Date {
    /// Milliseconds since the epoch, or `None` for an invalid date.
    pub fn time(&self) -> Option<i64> {
        self.time.get()
    }

    fn store(&self, time: Option<i64>) -> Completion {
        self.time.set(time);
        Ok(time_value(time))
    }
}

fn time_value(time: Option<i64>) -> Value {
    time.map_or(Value::NAN, Value::from)
}

#[inline]
pub fn this_date(vm: &Vm, this: Value) -> Completion<Data<Date>> {
    receiver(vm, this, "Date")
}

pub fn current_time() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

/// The time that the arguments of `Date.UTC` spell.
fn time_from_arguments(vm: &Vm, args: Args) -> Completion<f64> {
    let mut fields: Fields<f64> = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (field, value) in fields.iter_mut().zip(args.all()) {
        *field = value.to_number(vm)?;
    }
    fields[YEAR] = full_year(fields[YEAR]);
    Ok(combine(fields))
}

fn time_from_value(vm: &Vm, value: Value) -> Completion<Option<i64>> {
    if let Some(date) = value.data::<Date>() {
        return Ok(date.time());
    }
    let primitive = value.to_primitive(vm, Hint::Default)?;
    match primitive.as_string() {
        Some(text) => parse::parse(vm, text.chars()),
        None => primitive.to_number(vm).map(clip),
    }
}

/// <https://tc39.es/ecma262/#sec-date>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    if args.new_target().is_none() {
        return Ok(vm.string(&format::date_and_time(vm, current_time())).into());
    }
    let time = match args.all() {
        [] => Some(current_time()),
        [value] => time_from_value(vm, *value)?,
        _ => zone::local_to_utc(vm, time_from_arguments(vm, args)?),
    };
    Ok(vm.new_data(prototype_for_call(vm, args, &DATE_PROTOTYPE)?, Date { time: time.into() }).into())
}

/// <https://tc39.es/ecma262/#sec-date.now>
fn now(_: &Vm, _: Value, _: Args) -> Completion {
    Ok(current_time().into())
}

/// <https://tc39.es/ecma262/#sec-date.parse>
fn parse(vm: &Vm, _: Value, args: Args) -> Completion {
    parse::parse(vm, args.get(0).to_string(vm)?.chars()).map(time_value)
}

/// <https://tc39.es/ecma262/#sec-date.utc>
fn utc(vm: &Vm, _: Value, args: Args) -> Completion {
    time_from_arguments(vm, args).map(clip).map(time_value)
}

/// <https://tc39.es/ecma262/#sec-date.prototype.valueof>
fn value_of(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(time_value(this_date(vm, this)?.time()))
}

/// <https://tc39.es/ecma262/#sec-date.prototype.settime>
fn set_time(vm: &Vm, this: Value, args: Args) -> Completion {
    this_date(vm, this)?.store(clip(args.get(0).to_number(vm)?))
}

/// <https://tc39.es/ecma262/#sec-date.prototype.tojson>
fn to_json(vm: &Vm, this: Value, _: Args) -> Completion {
    let object = Value::from(this.to_object(vm)?);
    if object.to_primitive(vm, Hint::Number)?.as_number().is_some_and(|time| !time.is_finite()) {
        return Ok(Value::NULL);
    }
    vm.invoke(object, vm.key("toISOString"), &[])
}

/// <https://tc39.es/ecma262/#sec-date.prototype-%symbol.toprimitive%>
fn to_primitive(vm: &Vm, this: Value, args: Args) -> Completion {
    let object = this.as_object().ok_or_else(|| vm.not_a("Date", this))?;
    let hint = match args.get(0).as_string().map(|hint| hint.to_key(vm)) {
        Some(hint) if hint == vm.names.number => Hint::Number,
        Some(hint) if hint == vm.names.string || hint == vm.names.default => Hint::String,
        _ => return Err(vm.type_error(format_args!("Invalid hint: {}", args.get(0).describe()))),
    };
    object.ordinary_to_primitive(vm, hint)
}
