//! The local time zone, which is read from the system on first use.

use std::cell::OnceCell;

use gbc_core::*;
use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, TimeZone};

use super::calendar::{DAYS_PER_CYCLE, MAX_TIME, MS_PER_DAY, clip};

traced! {
    #[derive(Default)]
    struct LocalZone {
        zone: OnceCell<TimeZone>,
    }
}

fn with_zone<R>(vm: &Vm, body: impl FnOnce(&TimeZone) -> R) -> R {
    body(vm.extension::<LocalZone>().zone.get_or_init(TimeZone::system))
}

/// The second of `time`, moved by whole calendar cycles into the years that the zone's rules cover.
pub fn timestamp(time: i64) -> Timestamp {
    const CYCLE: i64 = DAYS_PER_CYCLE * MS_PER_DAY;
    let covered = if time.abs() < 16 * CYCLE { time } else { time % CYCLE + time.signum() * 15 * CYCLE };
    Timestamp::from_second(covered.div_euclid(1000)).expect("within 6,400 years of the epoch")
}

/// How many milliseconds local time is ahead of UTC at `time`.
pub(super) fn offset(vm: &Vm, time: i64) -> i64 {
    with_zone(vm, |zone| i64::from(zone.to_offset(timestamp(time)).seconds()) * 1000)
}

/// What the zone is called at `time`.
pub(super) fn name(vm: &Vm, time: i64) -> String {
    with_zone(vm, |zone| match zone.to_offset_info(timestamp(time)).abbreviation() {
        "UTC" => "Coordinated Universal Time".into(),
        abbreviation => abbreviation.into(),
    })
}

/// `TimeClip` of <https://tc39.es/ecma262/#sec-utc-t>
pub(super) fn local_to_utc(vm: &Vm, local: f64) -> Option<i64> {
    let local = (local.abs() <= MAX_TIME + MS_PER_DAY as f64).then_some(local as i64)?;
    let wall_clock = TimeZone::UTC.to_datetime(timestamp(local));
    let (AmbiguousOffset::Unambiguous { offset }
    | AmbiguousOffset::Gap { before: offset, .. }
    | AmbiguousOffset::Fold { before: offset, .. }) =
        with_zone(vm, |zone| zone.to_ambiguous_timestamp(wall_clock).offset());
    clip((local - i64::from(offset.seconds()) * 1000) as f64)
}
