//! `Intl.DateTimeFormat`.

mod layout;
mod pattern;
mod request;
#[cfg(feature = "temporal")]
pub mod temporal;
mod zone;

use std::cell::RefCell;
use std::rc::Rc;

use gbc_builtins::date::{clip, current_time};
use gbc_core::members::*;
use gbc_core::*;
use icu_calendar::AnyCalendarKind;
use icu_locale::Locale;
use layout::Layout;
pub use layout::hour_cycle_of;
pub use request::Group;
use request::{COMPONENTS, Component, Request};
use zone::Zone;

use crate::locale::{Negotiated, set_keyword};
use crate::options::{Options, defined};
use crate::parts::Parts;
use crate::record::Record;
use crate::service::*;

pub const HOUR_CYCLES: &[&str] = &["h11", "h12", "h23", "h24"];

pub const CALENDARS: &[&str] = &[
    "buddhist",
    "chinese",
    "coptic",
    "dangi",
    "ethioaa",
    "ethiopic",
    "gregory",
    "hebrew",
    "indian",
    "islamic-civil",
    "islamic-tbla",
    "islamic-umalqura",
    "iso8601",
    "japanese",
    "persian",
    "roc",
];

blueprints!(
    "DateTimeFormat",
    0,
    construct_or_chain::<DateTimeFormat>,
    [
        method("resolvedOptions", 0, |vm, this, args| {
            resolved_options::<DateTimeFormat>(vm, unchain::<DateTimeFormat>(vm, this)?, args)
        }),
        getter("format", |vm, this, _| {
            bound_function::<DateTimeFormat>(vm, unchain::<DateTimeFormat>(vm, this)?, &FORMAT)
        }),
        method("formatToParts", 1, |vm, this, args| format(vm, this, args, Parts::into_array)),
        method("formatRange", 2, |vm, this, args| format_range(vm, this, args, Parts::into_string)),
        method("formatRangeToParts", 2, |vm, this, args| format_range(vm, this, args, Parts::into_array)),
    ]
);

static FORMAT: Native =
    Native::new("", 1, |vm, _, args| format(vm, bound_receiver(args), args, Parts::into_string));

pub fn default_calendar(locale: &Locale) -> &'static str {
    match AnyCalendarKind::try_new((&locale.id).into()) {
        Ok(AnyCalendarKind::Buddhist) => "buddhist",
        Ok(AnyCalendarKind::Persian) => "persian",
        _ => "gregory",
    }
}

pub struct DateTimeFormat {
    locale: Negotiated,
    calendar: String,
    numbering_system: String,
    hour_cycle: &'static str,
    zone: Zone,
    /// The options as they were given, without defaults.
    request: Request,
    group: Group,
    /// One for each kind of value that has been formatted.
    layouts: RefCell<Vec<Rc<Layout>>>,
}

/// A value that is ready to be formatted.
struct Moment {
    /// Milliseconds since the epoch.
    time: i64,
    request: Request,
    zone: Zone,
}

impl DateTimeFormat {
    /// <https://tc39.es/ecma402/#sec-createdatetimeformat>. A `zone` replaces the `timeZone` option.
    pub fn create(
        vm: &Vm,
        locales: Value,
        options: Value,
        group: Group,
        zone: Option<Zone>,
    ) -> Completion<Self> {
        let (mut locale, options) = Negotiated::from_arguments(vm, locales, options, Options::coerce)?;
        let is_vague = |name: &str| matches!(name, "islamic" | "islamic-rgsa");
        let chosen = locale.choose("ca", options.keyword("calendar")?.as_deref(), |name| {
            CALENDARS.contains(&name) || is_vague(name)
        });
        let calendar = match chosen {
            Some(name) if is_vague(&name) => "islamic-tbla".into(),
            Some(name) => name,
            None => default_calendar(&locale.data).into(),
        };
        set_keyword(&mut locale.data, "ca", if calendar == "iso8601" { "gregory" } else { &calendar });
        let numbering_system = locale.numbering_system(options)?;
        let (hour12, cycle) = (options.flag("hour12")?, options.choice("hourCycle", HOUR_CYCLES)?);
        let chosen = hour12
            .is_none()
            .then(|| locale.choose("hc", cycle, |name| HOUR_CYCLES.contains(&name)))
            .flatten();
        let hour_cycle = match HOUR_CYCLES.iter().find(|&&name| Some(name) == chosen.as_deref()) {
            Some(name) => name,
            None => hour_cycle_of(vm, &locale.data, hour12)?,
        };
        let zone = match zone {
            None => options.parsed("timeZone", Zone::parse)?.unwrap_or_else(Zone::system),
            Some(zone) if options.get("timeZone")?.is_none() => zone,
            Some(_) => return Err(vm.type_error("A ZonedDateTime is formatted in its own time zone")),
        };
        let request = Request::read(options, group)?;
        Ok(Self {
            locale,
            calendar,
            numbering_system,
            hour_cycle,
            zone,
            request,
            group,
            layouts: RefCell::default(),
        })
    }

    fn layout(&self, vm: &Vm, request: Request) -> Completion<Rc<Layout>> {
        if let Some(known) = self.layouts.borrow().iter().find(|layout| layout.request == request) {
            return Ok(known.clone());
        }
        let layout = Rc::new(Layout::new(vm, &self.locale.data, request, self.hour_cycle)?);
        self.layouts.borrow_mut().push(layout.clone());
        Ok(layout)
    }

    /// `HandleDateTimeValue`
    fn moment(&self, vm: &Vm, value: Value) -> Completion<Moment> {
        #[cfg(feature = "temporal")]
        if let Some(subject) = temporal::Subject::of(value) {
            return subject.moment(vm, self);
        }
        let time = clip(value.to_number(vm)?).ok_or_else(|| vm.range_error("Invalid time value"))?;
        Ok(Moment { time, request: self.request.with_defaults(self.group), zone: self.zone.clone() })
    }

    fn format_moment(&self, vm: &Vm, moment: Moment) -> Completion<Parts> {
        Ok(self.layout(vm, moment.request)?.format(&moment.zone, moment.time))
    }

    pub fn format(&self, vm: &Vm, value: Value) -> Completion<Parts> {
        self.format_moment(vm, self.moment(vm, value)?)
    }
}

impl Service for DateTimeFormat {
    const NAME: &str = "Intl.DateTimeFormat";

    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    fn new(vm: &Vm, locales: Value, options: Value) -> Completion<Self> {
        Self::create(vm, locales, options, Group::ANY, None)
    }

    fn resolved_options(&self, record: Record) -> Completion<()> {
        let request = self.request.with_defaults(self.group);
        record
            .add("locale", self.locale.to_string())
            .add("calendar", &*self.calendar)
            .add("numberingSystem", &*self.numbering_system)
            .add("timeZone", &*self.zone.name);
        if request.has(Component::Hour) {
            record.add("hourCycle", self.hour_cycle).add("hour12", matches!(self.hour_cycle, "h11" | "h12"));
        }
        if request.is_styled() {
            record.add("dateStyle", request.date_style).add("timeStyle", request.time_style);
            return Ok(());
        }
        let layout = self.layout(record.vm, request)?;
        for (component, name, _) in COMPONENTS {
            let width = layout.pattern.width(component, &request);
            match component {
                Component::Fraction => record.add(name, width.and_then(|digits| digits.parse::<i16>().ok())),
                _ => record.add(name, width),
            };
        }
        Ok(())
    }
}

/// <https://tc39.es/ecma402/#sec-formatdatetimetoparts>
fn format(vm: &Vm, this: Value, args: Args, output: Output) -> Completion {
    with(vm, this, |format: &DateTimeFormat| {
        output(format.format(vm, defined(args.get(0)).unwrap_or_else(|| current_time().into()))?, vm)
    })
}

/// The name of a Temporal object's class.
#[cfg(feature = "temporal")]
fn temporal_class(value: Value) -> Option<&'static str> {
    temporal::Subject::of(value).map(|subject| subject.class)
}

#[cfg(not(feature = "temporal"))]
fn temporal_class(_: Value) -> Option<&'static str> {
    None
}

/// <https://tc39.es/ecma402/#sec-intl.datetimeformat.prototype.formatRange>
fn format_range(vm: &Vm, this: Value, args: Args, output: Output) -> Completion {
    with(vm, this, |format: &DateTimeFormat| {
        let mut ends = range_arguments(vm, args)?;
        for end in ends.iter_mut().filter(|end| temporal_class(**end).is_none()) {
            *end = Value::number(end.to_number(vm)?);
        }
        if temporal_class(ends[0]) != temporal_class(ends[1]) {
            return Err(vm.type_error("Both ends of a range must be of the same type"));
        }
        let (start, end) = (format.moment(vm, ends[0])?, format.moment(vm, ends[1])?);
        output(format.layout(vm, start.request)?.format_range(vm, &start.zone, [start.time, end.time])?, vm)
    })
}
