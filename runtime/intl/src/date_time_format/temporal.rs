//! Formatting Temporal objects.

use gbc_builtins::support::receiver;
use gbc_core::*;
use gbc_temporal::temporal_rs::{
    Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth, ZonedDateTime,
};
use gbc_temporal::{Class, OrThrow as _, Slots};

use super::{DateTimeFormat, Group, Moment, Zone};
use crate::options::invalid;

const ISO: &str = "iso8601";

/// What a formatter needs to know of a Temporal object.
pub struct Subject {
    pub class: &'static str,
    /// Since the epoch. A plain value is read as if it were in UTC.
    nanoseconds: i128,
    calendar: &'static str,
    /// The fields of a plain value.
    group: Option<Group>,
}

impl Subject {
    pub fn of(value: Value) -> Option<Self> {
        macro_rules! classes {
            ($($class:ident => |$inner:ident| $nanoseconds:expr, $calendar:expr, $group:expr;)*) => {$(
                if let Some(slots) = value.data::<Slots<$class>>() {
                    let ($inner, class) = (&slots.0, stringify!($class));
                    let nanoseconds = $nanoseconds.as_i128();
                    return Some(Self { class, nanoseconds, calendar: $calendar, group: $group });
                }
            )*};
        }
        classes! {
            PlainDate => |it| it.epoch_ns_for_utc(), it.calendar().identifier(), Some(Group::DATE);
            PlainDateTime => |it| it.epoch_ns_for_utc(), it.calendar().identifier(), Some(Group::ALL);
            PlainYearMonth => |it| it.epoch_ns_for_utc(), it.calendar().identifier(), Some(Group::YEAR_MONTH);
            PlainMonthDay => |it| it.epoch_ns_for_utc(), it.calendar().identifier(), Some(Group::MONTH_DAY);
            PlainTime => |it| it.epoch_ns_for_utc(), ISO, Some(Group::TIME);
            Instant => |it| it.epoch_nanoseconds(), ISO, None;
            ZonedDateTime => |it| it.epoch_nanoseconds(), it.calendar().identifier(), None;
        }
        None
    }

    /// Whether it is a whole month or a day of every year, which mean nothing in another calendar.
    fn is_partial(&self) -> bool {
        matches!(self.group, Some(Group::YEAR_MONTH | Group::MONTH_DAY))
    }

    fn time(&self, vm: &Vm, format: &DateTimeFormat) -> Completion<i64> {
        if self.calendar != format.calendar && (self.calendar != ISO || self.is_partial()) {
            let (class, own, wanted) = (self.class, self.calendar, &format.calendar);
            return Err(
                vm.range_error(format_args!("Cannot format a {class} of the {own} calendar as {wanted}"))
            );
        }
        Ok(self.nanoseconds.div_euclid(1_000_000) as i64)
    }

    pub(super) fn moment(&self, vm: &Vm, format: &DateTimeFormat) -> Completion<Moment> {
        if self.class == "ZonedDateTime" {
            return Err(
                vm.type_error("Intl.DateTimeFormat cannot format a ZonedDateTime; use its toLocaleString")
            );
        }
        let time = self.time(vm, format)?;
        let Some(group) = self.group else {
            return Ok(Moment {
                time,
                request: format.request.with_defaults(Group::ALL),
                zone: format.zone.clone(),
            });
        };
        let request = format.request.restricted_to(group).ok_or_else(|| {
            vm.type_error(format_args!("A {} has none of the fields that the options ask for", self.class))
        })?;
        Ok(Moment { time, request, zone: Zone::utc() })
    }
}

pub fn this_slots<T: Class>(vm: &Vm, this: Value) -> Completion<Data<Slots<T>>> {
    receiver(vm, this, "Temporal")
}

fn this_subject<T: Class>(vm: &Vm, this: Value) -> Completion<Subject> {
    this_slots::<T>(vm, this)?;
    Subject::of(this).ok_or_else(|| vm.not_a("date or time", this))
}

/// <https://tc39.es/proposal-temporal/#sup-temporal.plaindate.prototype.tolocalestring>, and its like.
pub fn to_locale_string<T: Class>(vm: &Vm, this: Value, args: Args) -> Completion {
    let subject = this_subject::<T>(vm, this)?;
    let group = if subject.is_partial() { Group::DATE } else { subject.group.unwrap_or(Group::ALL) };
    crate::methods::format_date(vm, this, args, group)
}

/// <https://tc39.es/proposal-temporal/#sup-temporal.zoneddatetime.prototype.tolocalestring>
pub fn zoned_to_locale_string(vm: &Vm, this: Value, args: Args) -> Completion {
    let subject = this_subject::<ZonedDateTime>(vm, this)?;
    let name = this_slots::<ZonedDateTime>(vm, this)?.0.time_zone().identifier().or_throw(vm)?;
    let zone = Zone::parse(&name).ok_or_else(|| invalid(vm, "time zone", &name))?;
    let format = DateTimeFormat::create(vm, args.get(0), args.get(1), Group::ALL, Some(zone.clone()))?;
    let moment =
        Moment { time: subject.time(vm, &format)?, request: format.request.with_zoned_defaults(), zone };
    format.format_moment(vm, moment)?.into_string(vm)
}
