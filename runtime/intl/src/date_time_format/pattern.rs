//! UTS 35 date patterns. ICU4X offers a few sets of fields in three lengths, so the nearest of its patterns is
//! adjusted to what was asked for.

use std::fmt::{self, Write};

use icu_datetime::fieldsets::builder::{DateFields, FieldSetBuilder, ZoneStyle};
use icu_datetime::options::{SubsecondDigits, TimePrecision, YearStyle};

use super::request::Component::{self, *};
use super::request::{FRACTION_DIGITS, Group, Request};

/// The smallest of ICU4X's field sets that covers the request.
pub fn field_set(request: &Request) -> FieldSetBuilder {
    let mut set = FieldSetBuilder::new();
    set.length = Some(request.length());
    let has_year = request.has(Year) || request.has(Era) && request.has_any(Group::DATE);
    set.date_fields = match (has_year, request.has(Month), request.has(Day), request.has(Weekday)) {
        (false, false, false, false) => None,
        (false, false, false, true) => Some(DateFields::E),
        (false, false, true, false) => Some(DateFields::D),
        (false, false, true, true) => Some(DateFields::DE),
        (false, true, false, false) if !has_clock(request) => Some(DateFields::M),
        (false, true, _, false) => Some(DateFields::MD),
        (false, true, _, true) => Some(DateFields::MDE),
        (true, false, false, false) if !has_clock(request) => Some(DateFields::Y),
        (true, true, false, false) if !has_clock(request) => Some(DateFields::YM),
        (true, _, _, false) => Some(DateFields::YMD),
        (true, _, _, true) => Some(DateFields::YMDE),
    };
    set.year_style = has_year.then(|| match request.date_style {
        Some(_) => YearStyle::Auto,
        None if request.has(Era) => YearStyle::WithEra,
        None => YearStyle::Full,
    });
    let fraction =
        request.width(Fraction).and_then(|digits| SubsecondDigits::try_from_int(digits.parse().ok()?));
    set.time_precision = match fraction {
        Some(digits) => Some(TimePrecision::Subsecond(digits)),
        None if request.has(Second) => Some(TimePrecision::Second),
        None if request.has(Minute) => Some(TimePrecision::Minute),
        None => request.has_any(Group::TIME).then_some(TimePrecision::Hour),
    };
    set.zone_style = request.width(Zone).map(|width| match width {
        "long" => ZoneStyle::SpecificLong,
        "shortOffset" => ZoneStyle::LocalizedOffsetShort,
        "longOffset" => ZoneStyle::LocalizedOffsetLong,
        "shortGeneric" => ZoneStyle::GenericShort,
        "longGeneric" => ZoneStyle::GenericLong,
        _ => ZoneStyle::SpecificShort,
    });
    set
}

/// ICU4X joins a time or a zone only to a whole day.
fn has_clock(request: &Request) -> bool {
    request.has_any(Group::TIME) || request.has(Zone)
}

enum Token {
    Field { symbol: char, count: usize },
    Text(String),
}

fn component_of(symbol: char) -> Option<Component> {
    Some(match symbol {
        'E' | 'e' | 'c' => Weekday,
        'G' => Era,
        'y' | 'r' | 'U' | 'u' => Year,
        'M' | 'L' => Month,
        'd' => Day,
        'a' | 'b' | 'B' => DayPeriod,
        'h' | 'H' | 'K' => Hour,
        'm' => Minute,
        's' => Second,
        'S' => Fraction,
        'z' | 'v' | 'O' => Zone,
        _ => return None,
    })
}

/// How many letters spell a width of text.
fn text_count(width: &str) -> Option<usize> {
    ["short", "long", "narrow"].iter().position(|&name| name == width).map(|index| index + 3)
}

pub struct Pattern(Vec<Token>);

impl Pattern {
    pub fn parse(source: &str) -> Self {
        let (mut tokens, mut is_quoted, mut letters) = (Vec::new(), false, source.chars().peekable());
        while let Some(letter) = letters.next() {
            if letter == '\'' && letters.next_if_eq(&'\'').is_none() {
                is_quoted = !is_quoted;
                continue;
            }
            match (tokens.last_mut(), !is_quoted && letter.is_ascii_alphabetic()) {
                (Some(Token::Field { symbol, count }), true) if *symbol == letter => *count += 1,
                (_, true) => tokens.push(Token::Field { symbol: letter, count: 1 }),
                (Some(Token::Text(text)), false) => text.push(letter),
                (_, false) => tokens.push(Token::Text(letter.into())),
            }
        }
        Self(tokens)
    }

    fn find(&self, component: Component) -> Option<(usize, char, usize)> {
        self.0.iter().enumerate().find_map(|(index, token)| match *token {
            Token::Field { symbol, count } if component_of(symbol) == Some(component) => {
                Some((index, symbol, count))
            }
            _ => None,
        })
    }

    pub fn hour_cycle(&self) -> &'static str {
        match self.find(Hour) {
            Some((_, 'h', _)) => "h12",
            Some((_, 'K', _)) => "h11",
            _ => "h23",
        }
    }

    pub fn has_numeric_month(&self) -> bool {
        self.find(Month).is_some_and(|(_, _, count)| count < 3)
    }

    /// The value of a component's option that describes this pattern.
    pub fn width(&self, component: Component, request: &Request) -> Option<&'static str> {
        let (_, _, count) = self.find(component)?;
        Some(match (component, count) {
            (DayPeriod | Zone, _) => return request.width(component),
            (Fraction, _) => FRACTION_DIGITS.get(count - 1)?,
            (Weekday | Era | Month, 4) => "long",
            (Weekday | Era | Month, 5) => "narrow",
            (Weekday | Era, _) | (Month, 3) => "short",
            (_, 2) => "2-digit",
            _ => "numeric",
        })
    }

    /// Removes a field together with the text that sets it off.
    fn remove(&mut self, component: Component) {
        let Some((index, ..)) = self.find(component) else { return };
        self.0.remove(index);
        let beside = if index < self.0.len() { index } else { index.saturating_sub(1) };
        if matches!(self.0.get(beside), Some(Token::Text(_))) {
            self.0.remove(beside);
        }
    }

    pub fn adjust(&mut self, request: &Request, hour_cycle: &str) {
        if !request.has(Hour) {
            self.remove(Hour);
            if !request.has(DayPeriod) {
                self.remove(DayPeriod);
            }
            if !request.has(Minute) {
                self.remove(Minute);
            }
        }
        for component in [Year, Month, Day] {
            if !request.has(component) {
                self.remove(component);
            }
        }
        let is_alone = self.0.iter().filter(|token| matches!(token, Token::Field { .. })).count() == 1;
        for token in &mut self.0 {
            let Token::Field { symbol, count } = token else { continue };
            let Some(component) = component_of(*symbol) else { continue };
            let Some(width) = request.width(component) else { continue };
            match (component, width) {
                (Hour, _) if hour_cycle == "h11" => *symbol = 'K',
                (Hour, _) if hour_cycle == "h12" => *symbol = 'h',
                (DayPeriod, _) => *symbol = 'B',
                _ => {}
            }
            *count = match (component, width) {
                (Zone | Fraction, _) => *count,
                (Year, _) if *symbol != 'y' => *count,
                (Month, "long" | "short" | "narrow") if *count < 3 || *count > 5 => *count,
                (Minute | Second, _) if is_alone => 1,
                (_, "2-digit") => 2,
                (Year, "numeric") => 1,
                (Month, "numeric") if (3..=5).contains(count) => 1,
                _ => text_count(width).unwrap_or(*count),
            };
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|token| match token {
            Token::Field { symbol, count } => (0..*count).try_for_each(|_| formatter.write_char(*symbol)),
            Token::Text(text) if text.contains(|c: char| c.is_ascii_alphabetic()) => {
                write!(formatter, "'{}'", text.replace('\'', "''"))
            }
            Token::Text(text) => formatter.write_str(&text.replace('\'', "''")),
        })
    }
}
