//! Conversions of single arguments and property values.

use gbc_core::*;
use temporal_rs::*;

use crate::class::{Class, argument, unwrap};
use crate::output::OrThrow;

/// Converts `value` unless it is undefined.
pub(crate) fn optional<T>(
    value: Value,
    convert: impl FnOnce(Value) -> Completion<T>,
) -> Completion<Option<T>> {
    if value.is_undefined() { Ok(None) } else { convert(value).map(Some) }
}

/// `ToIntegerWithTruncation`. Here and below, `what` names the value in an error.
pub(crate) fn integer(vm: &Vm, value: Value, what: &str) -> Completion<f64> {
    match value.to_number(vm)? {
        number if number.is_finite() => Ok(number.trunc()),
        _ => Err(vm.range_error(format_args!("{what} must be a finite number, not {}", value.describe()))),
    }
}

/// `ToIntegerIfIntegral`
pub(crate) fn exact_integer(vm: &Vm, value: Value, what: &str) -> Completion<f64> {
    match value.to_number(vm)? {
        number if number.fract() == 0.0 => Ok(number),
        _ => Err(vm.range_error(format_args!("{what} must be an integer, not {}", value.describe()))),
    }
}

/// The text of a value that must already be a string.
pub(crate) fn string(vm: &Vm, value: Value, what: &str) -> Completion<String> {
    let text = value.as_string().map(|text| text.to_string());
    text.ok_or_else(|| vm.type_error(format_args!("{what} must be a string, not {}", value.describe())))
}

/// Parses a value that must already be a string.
pub(crate) fn parse<T>(
    vm: &Vm,
    value: Value,
    what: &str,
    parse: impl FnOnce(&str) -> TemporalResult<T>,
) -> Completion<T> {
    parse(&string(vm, value, what)?).map_err(|error| {
        let message = format!("Invalid {what} {}: {}", value.describe(), error.into_message());
        vm.range_error(message.trim_end_matches([':', ' ']))
    })
}

/// Parses the argument of `T.from` when it is not an object.
pub(crate) fn parse_item<T: Class, P>(
    vm: &Vm,
    item: Value,
    from_utf8: impl FnOnce(&[u8]) -> TemporalResult<P>,
) -> Completion<P> {
    if !item.is_string() {
        let (class, item) = (T::NAME, item.describe());
        return Err(vm.type_error(format_args!("A {class} is made from an object or a string, not {item}")));
    }
    parse(vm, item, T::NAME, |text| from_utf8(text.as_bytes()))
}

/// Passes on a calendar identifier or a date string, unless its calendar is `islamic`. That names no one
/// calendar, yet `temporal_rs` would choose one.
pub(crate) fn definite(text: &[u8]) -> TemporalResult<&[u8]> {
    let mut annotations = text.split(|byte| b"[]!".contains(byte));
    let calendar = annotations.find_map(|annotation| annotation.strip_prefix(b"u-ca=")).unwrap_or(text);
    if calendar.eq_ignore_ascii_case(b"islamic") {
        return Err(
            TemporalError::range().with_message("use islamic-civil, islamic-tbla or islamic-umalqura")
        );
    }
    Ok(text)
}

/// The instant that a BigInt counts the nanoseconds to.
pub(crate) fn epoch_nanoseconds(vm: &Vm, value: Value) -> Completion<Instant> {
    Instant::try_new(i128::try_from(value.to_bigint(vm)?.to_big()).unwrap_or(i128::MAX)).or_throw(vm)
}

/// The calendar of a Temporal object that has one.
pub(crate) fn calendar_slot(value: Value) -> Option<Calendar> {
    fn of<T: Class>(value: Value) -> Option<Calendar> {
        unwrap::<T>(value)?.calendar_slot().cloned()
    }
    [of::<PlainDate>, of::<PlainDateTime>, of::<ZonedDateTime>, of::<PlainYearMonth>, of::<PlainMonthDay>]
        .into_iter()
        .find_map(|of| of(value))
}

/// `ToTemporalCalendarIdentifier`
pub(crate) fn calendar(vm: &Vm, value: Value) -> Completion<Calendar> {
    calendar_slot(value)
        .map_or_else(|| parse(vm, value, "calendar", |text| definite(text.as_bytes()).and(text.parse())), Ok)
}

/// `GetTemporalCalendarIdentifierWithISODefault`
pub(crate) fn calendar_of(vm: &Vm, item: Value) -> Completion<Calendar> {
    match calendar_slot(item) {
        Some(calendar) => Ok(calendar),
        None => {
            Ok(optional(item.get(vm, vm.key("calendar"))?, |value| calendar(vm, value))?.unwrap_or_default())
        }
    }
}

/// The calendar argument of a constructor, which is an identifier and never a date string.
pub(crate) fn calendar_identifier(vm: &Vm, value: Value) -> Completion<Calendar> {
    let identifier =
        |value| parse(vm, value, "calendar", |text| Calendar::try_from_utf8(definite(text.as_bytes())?));
    Ok(optional(value, identifier)?.unwrap_or_default())
}

/// `ToTemporalTimeZoneIdentifier`
pub(crate) fn time_zone(vm: &Vm, value: Value) -> Completion<TimeZone> {
    match unwrap::<ZonedDateTime>(value) {
        Some(zoned) => Ok(*zoned.time_zone()),
        None => parse(vm, value, "time zone", TimeZone::try_from_str),
    }
}

pub(crate) fn optional_time(vm: &Vm, value: Value) -> Completion<Option<PlainTime>> {
    optional(value, |value| argument(vm, value))
}
