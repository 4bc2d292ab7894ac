//! Time values, and their fields in the proleptic Gregorian calendar.

pub(super) const MS_PER_MINUTE: i64 = 60_000;
pub(super) const MS_PER_DAY: i64 = 86_400_000;
/// The calendar repeats, weekdays included, every 400 years.
pub(super) const DAYS_PER_CYCLE: i64 = 146_097;
/// From 1 March of the year 0 to the epoch. Years that start in March have their leap day last.
const DAYS_TO_EPOCH: i64 = 719_468;
pub(super) const MAX_TIME: f64 = 8.64e15;

pub(super) const MONTH_NAMES: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub(super) const YEAR: usize = 0;
pub(super) const MONTH: usize = 1;
pub(super) const DAY: usize = 2;
pub(super) const HOUR: usize = 3;
pub(super) const MINUTE: usize = 4;
pub(super) const SECOND: usize = 5;
pub(super) const MILLISECOND: usize = 6;

/// From the year down to the millisecond. Months count from 0 and days from 1.
pub(super) type Fields<T> = [T; 7];

/// The days before the year `year` of a cycle.
fn days_before(year: i64) -> i64 {
    year * 365 + year / 4 - year / 100 + year / 400
}

#[inline]
pub(super) fn split(time: i64) -> Fields<i64> {
    let (days, clock) = (time.div_euclid(MS_PER_DAY) + DAYS_TO_EPOCH, time.rem_euclid(MS_PER_DAY));
    let (cycle, day) = (days.div_euclid(DAYS_PER_CYCLE), days.rem_euclid(DAYS_PER_CYCLE));
    let year = day / 365 - i64::from(days_before(day / 365) > day);
    let day = day - days_before(year);
    // From March on, every five months have 153 days.
    let month = (5 * day + 2) / 153;
    let (year, day) = (cycle * 400 + year + i64::from(month >= 10), day - (153 * month + 2) / 5 + 1);
    [
        year,
        (month + 2) % 12,
        day,
        clock / 3_600_000,
        clock / MS_PER_MINUTE % 60,
        clock / 1000 % 60,
        clock % 1000,
    ]
}

/// <https://tc39.es/ecma262/#sec-week-day>
pub(super) fn week_day(time: i64) -> i64 {
    (time.div_euclid(MS_PER_DAY) + 4).rem_euclid(7)
}

/// <https://tc39.es/ecma262/#sec-makedate> of `MakeDay` and `MakeTime`. It is not finite if a field is not.
pub(super) fn combine(fields: Fields<f64>) -> f64 {
    let [year, month, day, hour, minute, second, millisecond] = fields.map(f64::trunc);
    let months = year * 12.0 + month - 2.0;
    if months.is_nan() || year.abs().max(month.abs()) > 1e14 {
        return f64::NAN;
    }
    let (cycle, months) = ((months as i64).div_euclid(4800), (months as i64).rem_euclid(4800));
    let first =
        cycle * DAYS_PER_CYCLE + days_before(months / 12) + (153 * (months % 12) + 2) / 5 - DAYS_TO_EPOCH;
    let clock = hour * 3_600_000.0 + minute * 60_000.0 + second * 1000.0 + millisecond;
    (first as f64 + day - 1.0) * MS_PER_DAY as f64 + clock
}

/// <https://tc39.es/ecma262/#sec-timeclip>
pub fn clip(time: f64) -> Option<i64> {
    (time.abs() <= MAX_TIME).then_some(time as i64)
}

/// <https://tc39.es/ecma262/#sec-makefullyear>
pub(super) fn full_year(year: f64) -> f64 {
    if (0.0..100.0).contains(&year.trunc()) { 1900.0 + year.trunc() } else { year }
}
