//! A pattern together with the names that it needs.

use gbc_core::*;
use icu_calendar::{AnyCalendar, Calendar, Iso};
use icu_datetime::DateTimeFormatter;
use icu_datetime::fieldsets::builder::FieldSetBuilder;
use icu_datetime::fieldsets::enums::CompositeFieldSet;
use icu_datetime::options::Length;
use icu_datetime::pattern::{DateTimePattern, FixedCalendarDateTimeNames};
use icu_datetime::provider::Baked;
use icu_datetime::range::DateRangeFormatter;
use icu_datetime::scaffold::CldrCalendar;
use icu_decimal::DecimalFormatter;
use icu_locale::Locale;
use icu_provider::DataProvider;
use writeable::TryWriteable;

use super::pattern::{Pattern, field_set};
use super::request::{Component, Group, Request};
use super::zone::Zone;
use crate::data::OrThrow;
use crate::locale::{remove_keyword, set_keyword};
use crate::parts::{LITERAL, Part, Parts};

/// A time whose year needs neither its century nor its era in the Gregorian calendar: 2025-06-15.
const SAMPLE_TIME: i64 = 1_750_000_000_000;

type Writer = Box<dyn Fn(&Zone, i64) -> Parts>;

pub struct Layout {
    pub request: Request,
    pub pattern: Pattern,
    locale: Locale,
    fields: CompositeFieldSet,
    write: Writer,
    /// What the hour after midnight is called, if it is 24.
    midnight: Option<String>,
}

struct Choice {
    pattern: Pattern,
    fields: CompositeFieldSet,
    calendar: AnyCalendar,
}

fn choose(vm: &Vm, locale: &Locale, set: FieldSetBuilder) -> Completion<Choice> {
    let fields = set.build_composite().or_throw(vm)?;
    let formatter = DateTimeFormatter::try_new(locale.into(), fields).or_throw(vm)?;
    let pattern = formatter.format(&Zone::utc().at(SAMPLE_TIME, Iso)).pattern();
    Ok(Choice {
        pattern: Pattern::parse(&pattern.to_string()),
        fields,
        calendar: formatter.calendar().0.clone(),
    })
}

/// The hour cycle that a locale prefers, among those of 12 or of 24 hours if `hour12` says which.
pub fn hour_cycle_of(vm: &Vm, locale: &Locale, hour12: Option<bool>) -> Completion<&'static str> {
    let mut locale = Locale::from(locale.id.clone());
    if let Some(hour12) = hour12 {
        set_keyword(&mut locale, "hc", if hour12 { "c12" } else { "c24" });
    }
    Ok(choose(vm, &locale, field_set(&Request::only(Component::Hour, "numeric")))?.pattern.hour_cycle())
}

fn writer<C>(vm: &Vm, locale: &Locale, calendar: C, pattern: DateTimePattern) -> Completion<Writer>
where
    C: CldrCalendar + Calendar + Clone + 'static,
    Baked: DataProvider<C::YearNamesV1> + DataProvider<C::MonthNamesV1>,
{
    let mut names =
        FixedCalendarDateTimeNames::<C, CompositeFieldSet>::try_new(locale.into()).or_throw(vm)?;
    names.include_for_pattern(&pattern).or_throw(vm)?;
    Ok(Box::new(move |zone, time| {
        let formatted = names.with_pattern_unchecked(&pattern).format(&zone.at(time, calendar.clone()));
        // ICU4X writes a stand-in for a name that it lacks.
        Parts::collect(|sink| formatted.try_write_to_parts(sink).map(drop))
    }))
}

/// Programs parse the space before "PM", so it stays an ordinary one, as in V8.
fn with_plain_spaces(mut parts: Parts) -> Parts {
    for part in parts.0.iter_mut().filter(|part| part.text.contains('\u{202f}')) {
        part.text = part.text.replace('\u{202f}', " ");
    }
    parts
}

impl Layout {
    pub fn new(vm: &Vm, locale: &Locale, request: Request, hour_cycle: &str) -> Completion<Self> {
        // Periods such as "in the morning" belong to the clock of 12 hours.
        let is_period_alone = request.has(Component::DayPeriod) && !request.has(Component::Hour);
        let mut locale = locale.clone();
        let is_12 = is_period_alone || matches!(hour_cycle, "h11" | "h12");
        remove_keyword(&mut locale, "hc");
        let mut set = field_set(&request);
        let mut choice = choose(vm, &locale, set.clone())?;
        // Naming a cycle, even the usual one, makes ICU4X use plainer patterns.
        if request.has_any(Group::TIME) && is_12 == (choice.pattern.hour_cycle() == "h23") {
            set_keyword(&mut locale, "hc", if is_12 { "h12" } else { "h23" });
            choice = choose(vm, &locale, set.clone())?;
        }
        if !request.is_styled() && set.length == Some(Length::Medium) && choice.pattern.has_numeric_month() {
            set.length = Some(Length::Long);
            choice = choose(vm, &locale, set)?;
        }
        let Choice { mut pattern, fields, calendar } = choice;
        pattern.adjust(&request, hour_cycle);
        let adjusted = pattern.to_string().parse().or_throw(vm)?;
        macro_rules! writer_for {
            ($($kind:ident)*) => {
                match calendar {
                    $(AnyCalendar::$kind(calendar) => writer(vm, &locale, calendar, adjusted),)*
                    _ => None.or_throw(vm),
                }
            };
        }
        let write = writer_for!(
            Buddhist Chinese Coptic Dangi Ethiopian Gregorian Hebrew HijriTabular HijriUmmAlQura Indian Japanese
            Persian Roc
        )?;
        let midnight = (hour_cycle == "h24")
            .then(|| DecimalFormatter::try_new((&locale).into(), Default::default()).ok())
            .flatten()
            .map(|digits| digits.format(&24.into()).to_string());
        Ok(Self { request, pattern, locale, fields, write, midnight })
    }

    pub fn format(&self, zone: &Zone, time: i64) -> Parts {
        let mut parts = with_plain_spaces((self.write)(zone, time));
        if let Some(midnight) = &self.midnight
            && zone.at(time, Iso).time.hour.number() == 0
            && let Some(hour) = parts.0.iter_mut().find(|part| part.kind == "hour")
        {
            hour.text.clone_from(midnight);
        }
        parts
    }

    /// <https://tc39.es/ecma402/#sec-partitiondatetimerangepattern>
    pub fn format_range(&self, vm: &Vm, zone: &Zone, ends: [i64; 2]) -> Completion<Parts> {
        let [start, end] = ends.map(|time| self.format(zone, time));
        if start == end {
            return Ok(start.with_source("shared"));
        }
        let formatter = DateRangeFormatter::try_new((&self.locale).into(), self.fields).or_throw(vm)?;
        let write = |from, to| {
            let (from, mut to) = (zone.at(from, Iso), zone.at(to, Iso));
            // ICU4X shares no fields between ends whose zones differ at all, even in their timestamps.
            if !self.request.has(Component::Zone) || from.zone.offset() == to.zone.offset() {
                to.zone = from.zone;
            }
            with_plain_spaces(Parts::written(&formatter.format(&from, &to)))
        };
        // ICU4X's patterns for ranges cannot be adjusted, so they serve only where the plain one was not.
        let is_unadjusted = write(ends[0], ends[0]) == start && write(ends[1], ends[1]) == end;
        let collapsed = is_unadjusted.then(|| with_sources(write(ends[0], ends[1]))).flatten();
        // Some of them leave out fields, such as the seconds or the zone.
        let is_whole =
            |range: &Parts| start.0.iter().all(|field| range.0.iter().any(|part| part.kind == field.kind));
        Ok(match collapsed {
            Some(range) if is_whole(&range) && !self.request.has(Component::Second) => range,
            _ => joined(start, end),
        })
    }
}

/// Both ends in full, except for a date that they both start with.
fn joined(mut start: Parts, mut end: Parts) -> Parts {
    let is_date =
        |part: &Part| matches!(part.kind, "weekday" | "era" | "year" | "relatedYear" | "month" | "day");
    let clock = start.0.iter().position(|part| matches!(part.kind, "dayPeriod" | "hour"));
    let shared = clock
        .filter(|&clock| end.0.starts_with(&start.0[..clock]) && !start.0[clock..].iter().any(is_date))
        .unwrap_or(0);
    let times =
        Parts::range(Parts(start.0.split_off(shared)), "\u{2009}–\u{2009}", Parts(end.0.split_off(shared)));
    let mut range = start.with_source("shared");
    range.append(&times);
    range
}

/// The first of each field that occurs twice belongs to the start, and the second to the end.
fn with_sources(range: Parts) -> Option<Parts> {
    let twin = |index: usize| {
        let kind = Some(range.0[index].kind).filter(|&kind| kind != LITERAL)?;
        Some((index, (index + 1..range.0.len()).find(|&later| range.0[later].kind == kind)?))
    };
    let (firsts, seconds): (Vec<_>, Vec<_>) = (0..range.0.len()).filter_map(twin).unzip();
    let mut range = range.with_source("shared");
    for (indexes, source) in [(firsts, "startRange"), (seconds, "endRange")] {
        for part in &mut range.0[*indexes.iter().min()?..=*indexes.iter().max()?] {
            part.label = Some(("source", source));
        }
    }
    Some(range)
}
