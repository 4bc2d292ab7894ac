//! Options objects. Each method reads its properties in alphabetical order, and leaves it to `temporal_rs` to
//! check them against each other.

use std::str::FromStr;

use gbc_builtins::support::require_object;
use gbc_core::*;
use temporal_rs::options::{
    DifferenceSettings, Disambiguation, DisplayCalendar, Overflow, RoundingIncrement, RoundingOptions,
    ToStringRoundingOptions, Unit,
};
use temporal_rs::parsers::Precision;

use crate::convert::optional;
use crate::output::OrThrow;

#[derive(Clone, Copy)]
pub(crate) struct Options<'a> {
    vm: &'a Vm,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Absent,
    Object(Object),
    /// A string that stands for one option.
    Shorthand(&'static str, Value),
}

impl<'a> Options<'a> {
    /// `GetOptionsObject`
    pub fn new(vm: &'a Vm, value: Value) -> Completion<Self> {
        let object = optional(value, |value| require_object(vm, value, "options"))?;
        Ok(Self { vm, source: object.map_or(Source::Absent, Source::Object) })
    }

    /// Options that must be given, as an object or as the string value of the option `name`.
    pub fn or_shorthand(vm: &'a Vm, value: Value, name: &'static str) -> Completion<Self> {
        if value.is_string() {
            return Ok(Self { vm, source: Source::Shorthand(name, value) });
        }
        let source = value.as_object().map(Source::Object).ok_or_else(|| {
            vm.type_error(format_args!("Expected a {name} or an options object, not {}", value.describe()))
        })?;
        Ok(Self { vm, source })
    }

    pub fn get(self, name: &str) -> Completion {
        match self.source {
            Source::Object(object) => object.get(self.vm, self.vm.key(name)),
            Source::Shorthand(only, value) if only == name => Ok(value),
            _ => Ok(Value::UNDEFINED),
        }
    }

    fn invalid(self, name: &str, value: Value) -> Thrown {
        self.vm.range_error(format_args!("{} is not a valid value for {name}", value.describe()))
    }

    /// `GetOption` for one of a set of strings.
    pub fn choice<T: FromStr>(self, name: &str) -> Completion<Option<T>> {
        optional(self.get(name)?, |value| {
            let text = value.to_string(self.vm)?;
            text.to_string().parse().map_err(|_| self.invalid(name, text.into()))
        })
    }

    pub fn choice_or_default<T: FromStr + Default>(self, name: &str) -> Completion<T> {
        self.choice(name).map(Option::unwrap_or_default)
    }

    pub fn required<T: FromStr>(self, name: &str) -> Completion<T> {
        self.choice(name)?.ok_or_else(|| self.vm.range_error(format_args!("The option {name} is required")))
    }

    pub fn overflow(self) -> Completion<Overflow> {
        self.choice_or_default("overflow")
    }

    pub fn disambiguation(self) -> Completion<Disambiguation> {
        self.choice_or_default("disambiguation")
    }

    pub fn calendar_name(self) -> Completion<DisplayCalendar> {
        self.choice_or_default("calendarName")
    }

    /// The options of `round` that follow `largestUnit`.
    pub fn rounding(self, largest_unit: Option<Unit>) -> Completion<RoundingOptions> {
        let mut options = RoundingOptions::default();
        options.largest_unit = largest_unit;
        options.increment = optional(self.get("roundingIncrement")?, |value| {
            RoundingIncrement::try_from(value.to_number(self.vm)?).or_throw(self.vm)
        })?;
        options.rounding_mode = self.choice("roundingMode")?;
        options.smallest_unit = self.choice("smallestUnit")?;
        Ok(options)
    }

    /// `GetDifferenceSettings`
    pub fn difference(self) -> Completion<DifferenceSettings> {
        let rounding = self.rounding(self.choice("largestUnit")?)?;
        let mut settings = DifferenceSettings::default();
        settings.largest_unit = rounding.largest_unit;
        settings.increment = rounding.increment;
        settings.rounding_mode = rounding.rounding_mode;
        settings.smallest_unit = rounding.smallest_unit;
        Ok(settings)
    }

    /// `GetTemporalFractionalSecondDigitsOption`
    pub fn digits(self) -> Completion<Precision> {
        const NAME: &str = "fractionalSecondDigits";
        let value = self.get(NAME)?;
        match value.as_number() {
            Some(digits) if (0.0..10.0).contains(&digits) => Ok(Precision::Digit(digits as u8)),
            None if value.is_undefined() || value.to_string(self.vm)?.chars() == Chars::Latin1(b"auto") => {
                Ok(Precision::Auto)
            }
            _ => Err(self.invalid(NAME, value)),
        }
    }

    /// The options of `toString` that round the time and follow `fractionalSecondDigits`.
    pub fn string_rounding(self, precision: Precision) -> Completion<ToStringRoundingOptions> {
        let rounding_mode = self.choice("roundingMode")?;
        Ok(ToStringRoundingOptions { precision, rounding_mode, smallest_unit: self.choice("smallestUnit")? })
    }

    pub fn precision(self) -> Completion<ToStringRoundingOptions> {
        self.string_rounding(self.digits()?)
    }
}

/// The options of a conversion that has nothing to overflow are still checked.
pub(crate) fn after_overflow<T>(vm: &Vm, options: Value, result: T) -> Completion<T> {
    Options::new(vm, options)?.overflow().map(|_| result)
}
