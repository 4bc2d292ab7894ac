//! Turns the results of `temporal_rs` into values and exceptions.

use std::cmp::Ordering;

use gbc_core::*;
use temporal_rs::unix_time::EpochNanoseconds;
use temporal_rs::{MonthCode, TemporalResult, TinyAsciiStr};

use crate::{Class, Slots};

pub trait OrThrow<T> {
    /// Throws the error as a TypeError or a RangeError.
    fn or_throw(self, vm: &Vm) -> Completion<T>;
}

impl<T> OrThrow<T> for TemporalResult<T> {
    fn or_throw(self, vm: &Vm) -> Completion<T> {
        self.map_err(|error| match (error.kind(), error.into_message()) {
            (temporal_rs::error::ErrorKind::Type, message) => vm.type_error(message),
            (_, "") => vm.range_error("Invalid Temporal value"),
            (_, message) => vm.range_error(message),
        })
    }
}

/// What a method can give to a script.
pub(crate) trait Output {
    fn output(self, vm: &Vm) -> Completion;
}

impl<T: Class> Output for T {
    fn output(self, vm: &Vm) -> Completion {
        Ok(vm.new_data(vm.built_in(T::prototype()), Slots(self)).into())
    }
}

impl<T: Output> Output for Option<T> {
    fn output(self, vm: &Vm) -> Completion {
        self.map_or(Ok(Value::UNDEFINED), |value| value.output(vm))
    }
}

impl<T: Output> Output for TemporalResult<T> {
    fn output(self, vm: &Vm) -> Completion {
        self.or_throw(vm)?.output(vm)
    }
}

macro_rules! outputs {
    ($($($type:ty),+ => |$value:ident, $vm:pat_param| $convert:expr;)*) => {$($(
        impl Output for $type {
            fn output(self, $vm: &Vm) -> Completion {
                let $value = self;
                Ok($convert.into())
            }
        }
    )+)*};
}

outputs! {
    bool, i32, i64, f64 => |value, _| value;
    u8, u16 => |value, _| i32::from(value);
    i128 => |value, _| value as f64;
    Ordering => |order, _| order as i32;
    &str => |text, vm| vm.string(text);
    String, MonthCode, TinyAsciiStr<16> => |text, vm| vm.string(text.as_str());
    &EpochNanoseconds => |time, vm| BigInt::from_big(vm, &time.as_i128().into())?;
}
