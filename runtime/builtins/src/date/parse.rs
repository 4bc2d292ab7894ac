//! Reads the standard date format, and the free forms that programs expect from V8.

use gbc_core::*;
use smallvec::SmallVec;

use super::calendar::{MONTH_NAMES, MS_PER_MINUTE, clip, combine};
use super::zone;
use crate::support::pace::{PIECE, on_text};

/// Hours ahead of UTC.
const ZONES: [(&str, i64); 12] = [
    ("z", 0),
    ("ut", 0),
    ("utc", 0),
    ("gmt", 0),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// The value of the first nine significant digits, and how many digits there were.
    Number(i64, usize),
    Symbol(u8),
    Month(i64),
    /// `Z` is the only zone of the standard format.
    Zone {
        hours: i64,
        is_z: bool,
    },
    /// The hours that AM or PM adds.
    Half(i64),
    T,
    OtherWord,
    Space,
    /// A comment in brackets, or an unknown sign.
    Noise,
    End,
}
use Token::*;

fn classify(word: Chars) -> Token {
    let starts_with = |name: &str| {
        name.bytes()
            .enumerate()
            .all(|(index, letter)| word.get(index).is_some_and(|unit| unit | 0x20 == (letter | 0x20).into()))
    };
    let is = |name: &str| word.len() == name.len() && starts_with(name);
    let month = || (1..).zip(MONTH_NAMES).find(|(_, name)| starts_with(name)).map(|(month, _)| Month(month));
    let zone =
        || ZONES.iter().find(|(name, _)| is(name)).map(|&(name, hours)| Zone { hours, is_z: name == "z" });
    let simple = [("t", T), ("am", Half(0)), ("pm", Half(12))].into_iter().find(|(name, _)| is(name));
    simple.map(|(_, token)| token).or_else(zone).or_else(month).unwrap_or(OtherWord)
}

struct Scanner<'a> {
    rest: Chars<'a>,
    ahead: Token,
}

impl Scanner<'_> {
    fn scan(&mut self) -> Token {
        let text = self.rest;
        let run = |belongs: fn(u16) -> bool| text.iter().take_while(|&unit| belongs(unit)).count();
        let (token, length) = match text.get(0) {
            None | Some(0) => return End,
            Some(0x30..=0x39) => {
                let length = run(|unit| matches!(unit, 0x30..=0x39));
                let digits = text.iter().take(length).map(|unit| i64::from(unit - 0x30));
                (
                    Number(
                        digits.skip_while(|&digit| digit == 0).take(9).fold(0, |sum, digit| sum * 10 + digit),
                        length,
                    ),
                    length,
                )
            }
            Some(unit) if is_whitespace(unit) => (Space, run(is_whitespace)),
            Some(0x41..) => {
                let length = run(|unit| unit >= 0x41 && !is_whitespace(unit));
                (classify(text.slice(0..length)), length)
            }
            Some(unit) if b":-+.)".contains(&(unit as u8)) => (Symbol(unit as u8), 1),
            Some(_) => {
                let mut depth = 0;
                let closes = |unit| {
                    depth += i32::from(unit == b'('.into()) - i32::from(unit == b')'.into());
                    depth == 0
                };
                (Noise, text.iter().position(closes).map_or(text.len(), |last| last + 1))
            }
        };
        self.rest = text.slice(length..text.len());
        token
    }

    fn next(&mut self) -> Token {
        let following = self.scan();
        std::mem::replace(&mut self.ahead, following)
    }

    fn eat(&mut self, token: Token) -> bool {
        self.ahead == token && self.next() == token
    }

    fn sign(&mut self) -> Option<i64> {
        if self.eat(Symbol(b'+')) { Some(1) } else { self.eat(Symbol(b'-')).then_some(-1) }
    }

    /// A number of exactly `width` digits that lies in `range`.
    fn fixed(&mut self, width: usize, range: std::ops::RangeInclusive<i64>) -> Option<i64> {
        let Number(value, length) = self.ahead else { return None };
        (length == width && range.contains(&value) && self.eat(self.ahead)).then_some(value)
    }

    /// The digits after a decimal point.
    fn milliseconds(&mut self) -> Option<i64> {
        let Number(value, length) = self.next() else { return None };
        Some(value * 1000 / 10i64.pow(length.min(9) as u32))
    }
}

#[derive(Default)]
struct Parts {
    /// The numbers of the date, in the order given.
    date: SmallVec<[i64; 3]>,
    named_month: Option<i64>,
    is_standard: bool,
    /// From the hour to the millisecond.
    clock: SmallVec<[i64; 4]>,
    half: Option<i64>,
    zone: Option<Offset>,
}

#[derive(Clone, Copy)]
struct Offset {
    sign: i64,
    hours: i64,
    /// `None` while they are still to come.
    minutes: Option<i64>,
}

impl Offset {
    const UTC: Self = Self { sign: 1, hours: 0, minutes: Some(0) };
}

pub(super) fn parse(vm: &Vm, text: Chars) -> Completion<Option<i64>> {
    Ok(on_text(vm, text, PIECE, read)?.and_then(|(reading, offset)| match offset {
        Some(Offset { sign, hours, minutes }) => {
            clip(reading - (sign * (hours * 60 + minutes.unwrap_or(0)) * MS_PER_MINUTE) as f64)
        }
        None => zone::local_to_utc(vm, reading),
    }))
}

/// What the clock reads, and its zone unless that is the local one.
fn read(text: Chars) -> Option<(f64, Option<Offset>)> {
    let (mut scanner, mut parts) = (Scanner { rest: text, ahead: End }, Parts::default());
    scanner.next();
    parts.standard(&mut scanner)?;
    parts.free_form(&mut scanner)?;
    let ([year, month, day], [hour, minute, second, millisecond]) =
        (parts.resolve_date()?, parts.resolve_clock()?);
    let reading =
        combine([year, month - 1, day, hour, minute, second, millisecond].map(|field| field as f64));
    Some((reading, parts.zone))
}

impl Parts {
    /// Reads as much of the standard format as there is. After a `T`, the rest must conform.
    fn standard(&mut self, scanner: &mut Scanner) -> Option<()> {
        let year = match scanner.sign() {
            None => scanner.fixed(4, 0..=9999),
            Some(sign) => match scanner.fixed(6, 0..=999_999) {
                Some(0) if sign < 0 => return None,
                year => year.map(|year| sign * year),
            },
        };
        let Some(year) = year else { return Some(()) };
        self.date.push(year);
        for last in [12, 31] {
            if scanner.eat(Symbol(b'-')) {
                let Some(number) = scanner.fixed(2, 1..=last) else { return Some(()) };
                self.date.push(number);
            }
        }
        if scanner.eat(T) {
            self.standard_time(scanner)?;
        } else if scanner.ahead == End {
            self.zone = Some(Offset::UTC);
        } else {
            return Some(());
        }
        self.is_standard = true;
        (scanner.ahead == End).then_some(())
    }

    fn standard_time(&mut self, scanner: &mut Scanner) -> Option<()> {
        self.clock.push(scanner.fixed(2, 0..=24)?);
        scanner.eat(Symbol(b':')).then_some(())?;
        self.clock.push(scanner.fixed(2, 0..=59)?);
        if scanner.eat(Symbol(b':')) {
            self.clock.push(scanner.fixed(2, 0..=59)?);
            if scanner.eat(Symbol(b'.')) {
                self.clock.push(scanner.milliseconds()?);
            }
        }
        if scanner.eat(Zone { hours: 0, is_z: true }) {
            self.zone = Some(Offset::UTC);
        } else if let Some(sign) = scanner.sign() {
            let (hours, minutes) = match scanner.fixed(4, 0..=2359) {
                Some(both) => (both / 100, both % 100),
                None => (
                    scanner.fixed(2, 0..=23).filter(|_| scanner.eat(Symbol(b':')))?,
                    scanner.fixed(2, 0..=59)?,
                ),
            };
            self.zone = Some(Offset { sign, hours, minutes: Some((minutes < 60).then_some(minutes)?) });
        }
        Some(())
    }

    /// Words before the first number are ignored, unless they name a month.
    fn free_form(&mut self, scanner: &mut Scanner) -> Option<()> {
        let mut has_number = !self.date.is_empty();
        loop {
            let may_have_offset = !self.clock.is_empty()
                || self.zone.is_some_and(|zone| zone.hours == 0 && zone.minutes == Some(0));
            match scanner.next() {
                End => return Some(()),
                Number(number, _) => {
                    has_number = true;
                    self.number(number, scanner)?;
                }
                Half(hours) if !self.clock.is_empty() => self.half = Some(hours),
                Month(month) => {
                    self.named_month = Some(month);
                    scanner.eat(Symbol(b'-'));
                }
                Zone { hours, .. } if has_number => {
                    self.zone = Some(Offset { sign: hours.signum(), hours: hours.abs(), ..Offset::UTC })
                }
                Half(_) | Zone { .. } | T | OtherWord
                    if has_number || matches!(scanner.ahead, Number(..)) =>
                {
                    return None;
                }
                Symbol(sign @ (b'+' | b'-')) if may_have_offset => {
                    has_number = true;
                    self.zone = Some(free_offset(if sign == b'+' { 1 } else { -1 }, scanner)?);
                }
                Symbol(b'+' | b'-' | b')') if has_number => return None,
                _ => {}
            }
        }
    }

    /// Gives a number to the clock, the zone or the date, by what surrounds it.
    fn number(&mut self, number: i64, scanner: &mut Scanner) -> Option<()> {
        let continues_clock = matches!((self.clock.len(), number), (1 | 2, 0..60) | (3, 0..1000));
        if scanner.eat(Symbol(b':')) {
            (self.clock.len() < 4).then(|| self.clock.push(number))?;
            if scanner.eat(Symbol(b':')) {
                (self.clock.len() == 1).then(|| self.clock.push(0))?;
            } else {
                scanner.eat(Symbol(b'.'));
            }
        } else if scanner.eat(Symbol(b'.')) && continues_clock {
            self.clock.extend([number, scanner.milliseconds()?]);
            self.clock.resize(4, 0);
        } else if let Some(zone) = self.zone.as_mut().filter(|zone| zone.minutes.is_none() && number < 60) {
            zone.minutes = Some(number);
        } else if continues_clock {
            self.clock.push(number);
            self.clock.resize(4, 0);
            matches!(scanner.ahead, End | Space | Zone { is_z: true, .. } | Symbol(b'+' | b'-'))
                .then_some(())?;
        } else {
            (self.date.len() < 3).then(|| self.date.push(number))?;
            scanner.eat(Symbol(b'-'));
        }
        Some(())
    }

    /// The year, month and day. A number that is missing is 1.
    fn resolve_date(&self) -> Option<[i64; 3]> {
        let (first, is_day) = (*self.date.first()?, |number| (1..=31).contains(&number));
        let [second, third] = [1, 2].map(|index| self.date.get(index).copied().unwrap_or(1));
        let [year, month, day] = match self.named_month {
            None if self.is_standard || !is_day(first) => [first, second, third],
            None => [third, first, second],
            Some(month) if is_day(first) => [second, month, first],
            Some(month) => [first, month, second],
        };
        let century = match year {
            0..50 if !self.is_standard => 2000,
            50..100 if !self.is_standard => 1900,
            _ => 0,
        };
        ((1..=12).contains(&month) && is_day(day)).then_some([century + year, month, day])
    }

    fn resolve_clock(&self) -> Option<[i64; 4]> {
        let mut clock = std::array::from_fn(|index| self.clock.get(index).copied().unwrap_or(0));
        if let Some(half) = self.half {
            clock[0] = (clock[0] <= 12).then_some(clock[0] % 12 + half)?;
        }
        matches!(clock, [0..24, 0..60, 0..60, 0..1000] | [24, 0, 0, 0]).then_some(clock)
    }
}

/// What follows the sign in `GMT+1`, `+0100` or `+01:00`.
fn free_offset(sign: i64, scanner: &mut Scanner) -> Option<Offset> {
    let Number(number, length) = scanner.ahead else { return None };
    scanner.next();
    match length {
        _ if scanner.ahead == Symbol(b':') => Some(Offset { sign, hours: number, minutes: None }),
        1 | 2 => Some(Offset { sign, hours: number, minutes: Some(0) }),
        3 | 4 => Some(Offset { sign, hours: number / 100, minutes: Some(number % 100) }),
        _ => None,
    }
}
