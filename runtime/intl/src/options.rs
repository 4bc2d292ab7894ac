//! Reading an options argument.

use std::ops::RangeInclusive;

use gbc_builtins::support::require_object;
use gbc_builtins::support::to_text;
use gbc_core::*;

pub const WIDTHS: &[&str] = &["long", "short", "narrow"];

#[derive(Clone, Copy)]
pub struct Options<'vm> {
    pub vm: &'vm Vm,
    object: Option<Object>,
}

impl<'vm> Options<'vm> {
    /// `CoerceOptionsToObject`
    pub fn coerce(vm: &'vm Vm, value: Value) -> Completion<Self> {
        Ok(Self { vm, object: defined(value).map(|value| value.to_object(vm)).transpose()? })
    }

    /// `GetOptionsObject`
    pub fn require(vm: &'vm Vm, value: Value) -> Completion<Self> {
        Ok(Self { vm, object: defined(value).map(|value| require_object(vm, value, "Options")).transpose()? })
    }

    pub fn get(self, name: &str) -> Completion<Option<Value>> {
        self.object.map_or(Ok(None), |object| object.get(self.vm, self.vm.key(name)).map(defined))
    }

    pub fn flag(self, name: &str) -> Completion<Option<bool>> {
        Ok(self.get(name)?.map(Value::to_boolean))
    }

    pub fn text(self, name: &str) -> Completion<Option<String>> {
        self.get(name)?.map(|value| to_text(self.vm, value)).transpose()
    }

    /// A string that `parse` must accept.
    pub fn parsed<T>(self, name: &str, parse: impl FnOnce(&str) -> Option<T>) -> Completion<Option<T>> {
        self.text(name)?.map(|text| parse(&text).ok_or_else(|| invalid(self.vm, name, &text))).transpose()
    }

    pub fn choice(self, name: &str, choices: &[&'static str]) -> Completion<Option<&'static str>> {
        self.get(name)?.map(|value| to_choice(self.vm, name, value, choices)).transpose()
    }

    /// A choice whose default is the first.
    pub fn choice_or_first(self, name: &str, choices: &[&'static str]) -> Completion<&'static str> {
        Ok(self.choice(name, choices)?.unwrap_or(choices[0]))
    }

    /// The value of a Unicode extension key, in lower case.
    pub fn keyword(self, name: &str) -> Completion<Option<String>> {
        self.parsed(name, to_keyword)
    }

    /// `GetNumberOption`
    pub fn number(self, name: &str, range: RangeInclusive<i16>) -> Completion<Option<i16>> {
        self.to_number(name, self.get(name)?, range)
    }

    /// `DefaultNumberOption`
    pub fn to_number(
        self,
        name: &str,
        value: Option<Value>,
        range: RangeInclusive<i16>,
    ) -> Completion<Option<i16>> {
        let Some(value) = value else { return Ok(None) };
        let (number, (least, most)) = (value.to_number(self.vm)?, range.into_inner());
        if !(f64::from(least)..=f64::from(most)).contains(&number) {
            return Err(self.vm.range_error(format_args!("{name} must be from {least} to {most}")));
        }
        Ok(Some(number as i16))
    }
}

pub fn defined(value: Value) -> Option<Value> {
    Some(value).filter(|value| !value.is_undefined())
}

pub fn to_choice(vm: &Vm, name: &str, value: Value, choices: &[&'static str]) -> Completion<&'static str> {
    let text = value.to_string(vm)?;
    choices.iter().copied().find(|choice| text.chars() == *choice).ok_or_else(|| {
        let found = Value::from(text).describe();
        vm.range_error(format_args!("Invalid {name}: {found}; expected one of {}", choices.join(", ")))
    })
}

/// Accepts the `type` of a Unicode locale identifier.
pub fn to_keyword(text: &str) -> Option<String> {
    let is_subtag =
        |part: &str| (3..=8).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphanumeric());
    text.split('-').all(is_subtag).then(|| text.to_ascii_lowercase())
}

#[cold]
pub fn invalid(vm: &Vm, name: &str, text: &str) -> Thrown {
    vm.range_error(format_args!("Invalid {name}: {}", Value::from(vm.string(text)).describe()))
}
