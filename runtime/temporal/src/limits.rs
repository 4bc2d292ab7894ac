//! ICU4X counts the months of the Chinese and Korean calendars in quadratic time, and cannot be interrupted.

use gbc_core::{Completion, Vm};
use temporal_rs::Calendar;
use temporal_rs::options::Unit;

const MAX_YEARS_IN_MONTHS: f64 = 10_000.0;

/// The largest unit of a result, given the options and the unit that `"auto"` starts from.
pub(crate) fn largest_unit(largest: Option<Unit>, smallest: Option<Unit>, default: Unit) -> Unit {
    largest.filter(|&unit| unit != Unit::Auto).unwrap_or(default.max(smallest.unwrap_or(default)))
}

/// Refuses a span of so many `years` that expressing it in `unit` would take too long.
pub(crate) fn check_span(
    vm: &Vm,
    calendar: &Calendar,
    unit: Unit,
    years: impl FnOnce() -> f64,
) -> Completion<()> {
    let is_slow = unit == Unit::Month && [Calendar::CHINESE, Calendar::DANGI].contains(calendar);
    if is_slow && years().abs() > MAX_YEARS_IN_MONTHS {
        return Err(vm.range_error(format_args!(
            "Cannot count more than {MAX_YEARS_IN_MONTHS} years in months of the {} calendar: use years or days",
            calendar.identifier()
        )));
    }
    Ok(())
}
