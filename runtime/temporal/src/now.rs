//! `Temporal.Now`.

use std::cell::OnceCell;

use gbc_core::members::*;
use gbc_core::*;
use jiff::Timestamp;
use temporal_rs::{Instant, TimeZone, UtcOffset, ZonedDateTime};

use crate::convert::{optional, time_zone};
use crate::output::{OrThrow, Output};

/// <https://tc39.es/proposal-temporal/#sec-temporal-now-object>
pub static NOW: Blueprint = Blueprint::object(&[&[
    method("timeZoneId", 0, |vm, _, _| system_time_zone(vm).identifier().output(vm)),
    method("instant", 0, |vm, _, _| instant(vm)?.output(vm)),
    method("zonedDateTimeISO", 0, |vm, _, args| zoned(vm, args)?.output(vm)),
    method("plainDateTimeISO", 0, |vm, _, args| zoned(vm, args)?.to_plain_date_time().output(vm)),
    method("plainDateISO", 0, |vm, _, args| zoned(vm, args)?.to_plain_date().output(vm)),
    method("plainTimeISO", 0, |vm, _, args| zoned(vm, args)?.to_plain_time().output(vm)),
    tag("Temporal.Now"),
]]);

traced! {
    #[derive(Default)]
    struct SystemZone {
        zone: OnceCell<TimeZone>,
    }
}

/// The zone that `Date` uses. If it has no known name, its present offset stands for it.
pub fn system_time_zone(vm: &Vm) -> TimeZone {
    *vm.extension::<SystemZone>().zone.get_or_init(|| {
        let system = jiff::tz::TimeZone::system();
        let known = |name| TimeZone::try_from_identifier_str(name).ok()?.primary_identifier().ok();
        system.iana_name().and_then(known).unwrap_or_else(|| {
            match system.to_offset(Timestamp::now()).seconds() / 60 {
                0 => TimeZone::utc(),
                minutes => UtcOffset::from_minutes(minutes as i16).into(),
            }
        })
    })
}

fn instant(vm: &Vm) -> Completion<Instant> {
    Instant::try_new(Timestamp::now().as_nanosecond()).or_throw(vm)
}

fn zoned(vm: &Vm, args: Args) -> Completion<ZonedDateTime> {
    let zone = optional(args.get(0), |zone| time_zone(vm, zone))?.unwrap_or_else(|| system_time_zone(vm));
    instant(vm)?.to_zoned_date_time_iso(zone).or_throw(vm)
}
