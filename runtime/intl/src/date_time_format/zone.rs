//! Time zones: ICU4X knows their names, and the system their rules.

use gbc_builtins::date::timestamp;
use icu_calendar::types::RataDie;
use icu_calendar::{AsCalendar, Date};
use icu_time::zone::iana::IanaParserExtended;
use icu_time::zone::models::AtTime;
use icu_time::zone::{UtcOffset, ZoneNameTimestamp};
use icu_time::{Time, TimeZone, TimeZoneInfo, ZonedDateTime};
use jiff::tz;

#[derive(Clone)]
pub struct Zone {
    pub name: String,
    id: TimeZone,
    rules: tz::TimeZone,
}

/// Minutes ahead of UTC, from `±HH`, `±HHMM` or `±HH:MM`.
fn parse_offset(text: &str) -> Option<i32> {
    let pair =
        |tens: u8, ones: u8| Some(char::from(tens).to_digit(10)? * 10 + char::from(ones).to_digit(10)?);
    let (sign, hours, minutes) = match *text.as_bytes() {
        [sign, a, b] => (sign, pair(a, b)?, 0),
        [sign, a, b, c, d] | [sign, a, b, b':', c, d] => (sign, pair(a, b)?, pair(c, d)?),
        _ => return None,
    };
    let size = (hours < 24 && minutes < 60).then_some((hours * 60 + minutes) as i32)?;
    (sign == b'+').then_some(size).or((sign == b'-').then_some(-size))
}

impl Zone {
    pub fn utc() -> Self {
        Self { name: "UTC".into(), id: TimeZoneInfo::utc().id(), rules: tz::TimeZone::UTC }
    }

    pub fn system() -> Self {
        let rules = tz::TimeZone::system();
        let named = rules.iana_name().filter(|&name| name != "Etc/UTC").and_then(Self::parse);
        Self { rules, ..named.unwrap_or_else(Self::utc) }
    }

    pub fn parse(text: &str) -> Option<Self> {
        if let Some(minutes) = parse_offset(text) {
            let sign = if minutes < 0 { '-' } else { '+' };
            let name = format!("{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60);
            let rules = tz::Offset::from_seconds(minutes * 60).ok()?.to_time_zone();
            let id = if minutes == 0 { TimeZone::from_iana_id("Etc/GMT") } else { TimeZone::UNKNOWN };
            return Some(Self { name, id, rules });
        }
        let found = IanaParserExtended::new().parse(text);
        if found.time_zone.is_unknown() {
            return None;
        }
        let rules = match found.canonical {
            "Etc/UTC" | "Etc/GMT" => tz::TimeZone::UTC,
            canonical => {
                tz::TimeZone::get(found.normalized).or_else(|_| tz::TimeZone::get(canonical)).ok()?
            }
        };
        Some(Self { name: found.normalized.into(), id: found.time_zone, rules })
    }

    /// The wall clock at `time` milliseconds since the epoch.
    pub fn at<A: AsCalendar>(&self, time: i64, calendar: A) -> ZonedDateTime<A, TimeZoneInfo<AtTime>> {
        const MS_PER_DAY: i64 = 86_400_000;
        const EPOCH_DAY: i64 = 719_163;
        let offset = self.rules.to_offset(timestamp(time)).seconds();
        let local = time + i64::from(offset) * 1000;
        let clock = local.rem_euclid(MS_PER_DAY) as u32;
        let [hour, minute, second] =
            [clock / 3_600_000, clock / 60_000 % 60, clock / 1000 % 60].map(|n| n as u8);
        ZonedDateTime {
            date: Date::from_rata_die(RataDie::new(local.div_euclid(MS_PER_DAY) + EPOCH_DAY), calendar),
            time: Time::try_new(hour, minute, second, clock % 1000 * 1_000_000).expect("a time within a day"),
            zone: (self.id.with_offset(Some(UtcOffset::from_seconds_unchecked(offset))))
                .with_zone_name_timestamp(ZoneNameTimestamp::from_epoch_seconds(time.div_euclid(1000))),
        }
    }
}
