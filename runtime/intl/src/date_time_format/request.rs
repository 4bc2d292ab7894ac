//! Which fields of a date and time are asked for, and how wide.

use gbc_core::*;
use icu_datetime::options::Length;

use crate::options::{Options, WIDTHS};

#[derive(Clone, Copy, PartialEq)]
pub enum Component {
    Weekday,
    Era,
    Year,
    Month,
    Day,
    DayPeriod,
    Hour,
    Minute,
    Second,
    Fraction,
    Zone,
}
use Component::*;

const NUMERIC: &[&str] = &["numeric", "2-digit"];
pub const FRACTION_DIGITS: &[&str] = &["1", "2", "3"];

/// Each component's option and its values, in the order of the specification.
pub const COMPONENTS: [(Component, &str, &[&str]); 11] = [
    (Weekday, "weekday", WIDTHS),
    (Era, "era", WIDTHS),
    (Year, "year", NUMERIC),
    (Month, "month", &["numeric", "2-digit", "long", "short", "narrow"]),
    (Day, "day", NUMERIC),
    (DayPeriod, "dayPeriod", WIDTHS),
    (Hour, "hour", NUMERIC),
    (Minute, "minute", NUMERIC),
    (Second, "second", NUMERIC),
    (Fraction, "fractionalSecondDigits", FRACTION_DIGITS),
    (Zone, "timeZoneName", &["short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"]),
];

/// The fields that a kind of value has.
#[derive(Clone, Copy, PartialEq)]
pub struct Group {
    fields: &'static [Component],
    /// Those shown when none is asked for.
    defaults: &'static [Component],
}

impl Group {
    pub const DATE: Self = Self { fields: &[Weekday, Year, Month, Day], defaults: &[Year, Month, Day] };
    pub const TIME: Self =
        Self { fields: &[DayPeriod, Hour, Minute, Second, Fraction], defaults: &[Hour, Minute, Second] };
    pub const ALL: Self = Self {
        fields: &[Weekday, Year, Month, Day, DayPeriod, Hour, Minute, Second, Fraction],
        defaults: &[Year, Month, Day, Hour, Minute, Second],
    };
    /// What the constructor uses: anything may be asked for, and the default is a date.
    pub const ANY: Self = Self { defaults: Self::DATE.defaults, ..Self::ALL };
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Request {
    widths: [Option<&'static str>; COMPONENTS.len()],
    pub date_style: Option<&'static str>,
    pub time_style: Option<&'static str>,
}

/// The width of a field that a style asks for: whatever the locale's pattern has.
const STYLED: &str = "";

impl Request {
    pub fn read(options: Options, group: Group) -> Completion<Self> {
        let mut request = Self::default();
        for (component, name, choices) in COMPONENTS {
            request.widths[component as usize] = match component {
                Fraction => options.number(name, 1..=3)?.map(|digits| choices[digits as usize - 1]),
                _ => options.choice(name, choices)?,
            };
        }
        options.choice("formatMatcher", &["basic", "best fit"])?;
        let styles = ["full", "long", "medium", "short"];
        request.date_style = options.choice("dateStyle", &styles)?;
        request.time_style = options.choice("timeStyle", &styles)?;
        let refuse = |message| Err(options.vm.type_error(message));
        if request.is_styled() && request.widths.iter().any(Option::is_some) {
            return refuse("dateStyle and timeStyle cannot be used with options for single fields");
        }
        match (request.date_style, request.time_style) {
            (Some(_), _) if group == Group::TIME => refuse("A time has no dateStyle"),
            (_, Some(_)) if group == Group::DATE => refuse("A date has no timeStyle"),
            _ => Ok(request.with_styles_expanded()),
        }
    }

    fn with_styles_expanded(mut self) -> Self {
        if let Some(style) = self.date_style {
            self.fill(&[Year, Month, Day], STYLED);
            self.widths[Weekday as usize] = (style == "full").then_some("long");
        }
        if let Some(style) = self.time_style {
            self.fill(if style == "short" { &[Hour, Minute] } else { &[Hour, Minute, Second] }, STYLED);
            self.widths[Zone as usize] =
                (style == "full").then_some("long").or((style == "long").then_some("short"));
        }
        self
    }

    pub fn only(component: Component, width: &'static str) -> Self {
        let mut request = Self::default();
        request.fill(&[component], width);
        request
    }

    fn fill(&mut self, components: &[Component], width: &'static str) {
        for &component in components {
            self.widths[component as usize].get_or_insert(width);
        }
    }

    pub fn width(&self, component: Component) -> Option<&'static str> {
        self.widths[component as usize]
    }

    pub fn has(&self, component: Component) -> bool {
        self.width(component).is_some()
    }

    pub fn has_any(&self, group: Group) -> bool {
        group.fields.iter().any(|&component| self.has(component))
    }

    pub fn is_styled(&self) -> bool {
        self.date_style.or(self.time_style).is_some()
    }

    pub fn with_defaults(mut self, group: Group) -> Self {
        if !self.has_any(group) {
            self.fill(group.defaults, "numeric");
        }
        self
    }

    /// The length of the locale's pattern to start from.
    pub fn length(&self) -> Length {
        match self.date_style.or(self.width(Month)) {
            Some("full" | "long") => Length::Long,
            Some("medium") => Length::Medium,
            Some("short" | "narrow") if self.date_style.is_none() => Length::Medium,
            _ => Length::Short,
        }
    }
}

#[cfg(feature = "temporal")]
impl Group {
    pub const YEAR_MONTH: Self = Self { fields: &[Year, Month], defaults: &[Year, Month] };
    pub const MONTH_DAY: Self = Self { fields: &[Month, Day], defaults: &[Month, Day] };
}

#[cfg(feature = "temporal")]
impl Request {
    /// What applies to a value without a time zone, unless only fields that it lacks were asked for.
    pub fn restricted_to(mut self, group: Group) -> Option<Self> {
        if self.has_any(Group::ALL) && !self.has_any(group) {
            return None;
        }
        for (component, ..) in COMPONENTS {
            if !group.fields.contains(&if component == Era { Year } else { component }) {
                self.widths[component as usize] = None;
            }
        }
        Some(self.with_defaults(group))
    }

    /// The defaults of a `ZonedDateTime` include its zone.
    pub fn with_zoned_defaults(mut self) -> Self {
        if !self.has_any(Group::ALL) {
            self.fill(&[Zone], "short");
        }
        self.with_defaults(Group::ALL)
    }
}
