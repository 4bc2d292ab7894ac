//! `Intl.DurationFormat`.

use fixed_decimal::{Decimal, Sign};
use gbc_builtins::support::require_object;
use gbc_core::members::*;
use gbc_core::*;
use icu_decimal::options::GroupingStrategy;
use icu_experimental::duration::provider::DigitalDurationDataV1;

use crate::data::{OrThrow, experimental};
use crate::list_format::Joiner;
use crate::locale::Negotiated;
use crate::number_format::{Formatter, Measure, Quantity, Style};
use crate::options::Options;
use crate::parts::{LITERAL, Parts};
use crate::record::Record;
use crate::service::*;

blueprints!(
    "DurationFormat",
    0,
    construct::<DurationFormat>,
    [
        method("resolvedOptions", 0, resolved_options::<DurationFormat>),
        method("format", 1, |vm, this, args| format(vm, this, args, Parts::into_string)),
        method("formatToParts", 1, |vm, this, args| format(vm, this, args, Parts::into_array)),
    ]
);

const UNITS: [&str; 10] = [
    "years",
    "months",
    "weeks",
    "days",
    "hours",
    "minutes",
    "seconds",
    "milliseconds",
    "microseconds",
    "nanoseconds",
];
const DAYS: usize = 3;
const HOURS: usize = 4;
const MINUTES: usize = 5;
const SECONDS: usize = 6;

/// The amount of each of the [`UNITS`].
type Amounts = [i128; UNITS.len()];

#[derive(Clone, Copy, Default)]
struct UnitOptions {
    style: &'static str,
    is_always_shown: bool,
}

impl UnitOptions {
    fn is_numeric(self) -> bool {
        matches!(self.style, "numeric" | "2-digit" | "fractional")
    }

    /// <https://tc39.es/ecma402/#sec-getdurationunitoptions>
    fn read(options: Options, unit: usize, base: &'static str, previous: Self) -> Completion<Self> {
        let (name, styles) = (UNITS[unit], ["long", "short", "narrow", "numeric", "2-digit"]);
        let (is_clock, is_subsecond) = ((HOURS..=SECONDS).contains(&unit), unit > SECONDS);
        let follows_on_clock = matches!(unit, MINUTES | SECONDS);
        let allowed = &styles[..3 + usize::from(unit >= HOURS) + usize::from(is_clock)];
        let (mut style, mut always) = match options.choice(name, allowed)? {
            Some(style) => (style, true),
            None if base == "digital" => (if unit < HOURS { "short" } else { "numeric" }, is_clock),
            None if previous.is_numeric() => ("numeric", follows_on_clock),
            None => (base, false),
        };
        if style == "numeric" && is_subsecond {
            (style, always) = ("fractional", false);
        }
        let display = options.choice(&format!("{name}Display"), &["auto", "always"])?;
        let mut read = Self { style, is_always_shown: display.map_or(always, |display| display == "always") };
        if style == "fractional" && read.is_always_shown {
            return Err(options
                .vm
                .range_error(format_args!("Numeric {name} are a fraction, and cannot always show")));
        }
        if previous.is_numeric() && !read.is_numeric() {
            return Err(options.vm.range_error(format_args!("{name} must be numeric after a numeric unit")));
        }
        if previous.is_numeric() && follows_on_clock {
            read.style = "2-digit";
        }
        Ok(read)
    }
}

pub struct DurationFormat {
    locale: Negotiated,
    numbering_system: String,
    style: &'static str,
    units: [UnitOptions; UNITS.len()],
    fractional_digits: Option<i16>,
}

impl Service for DurationFormat {
    const NAME: &str = "Intl.DurationFormat";

    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-Intl.DurationFormat>
    fn new(vm: &Vm, locales: Value, options: Value) -> Completion<Self> {
        let (mut locale, options) = Negotiated::from_arguments(vm, locales, options, Options::require)?;
        let numbering_system = locale.numbering_system(options)?;
        let style = options.choice_or_first("style", &["short", "long", "narrow", "digital"])?;
        let mut units = [UnitOptions::default(); UNITS.len()];
        for unit in 0..UNITS.len() {
            units[unit] = UnitOptions::read(options, unit, style, units[unit.saturating_sub(1)])?;
        }
        let fractional_digits = options.number("fractionalDigits", 0..=9)?;
        Ok(Self { locale, numbering_system, style, units, fractional_digits })
    }

    fn resolved_options(&self, record: Record) -> Completion<()> {
        record
            .add("locale", self.locale.to_string())
            .add("numberingSystem", &*self.numbering_system)
            .add("style", self.style);
        for (name, unit) in UNITS.into_iter().zip(self.units) {
            record
                .add(name, if unit.style == "fractional" { "numeric" } else { unit.style })
                .add(&format!("{name}Display"), if unit.is_always_shown { "always" } else { "auto" });
        }
        record.add("fractionalDigits", self.fractional_digits);
        Ok(())
    }
}

impl DurationFormat {
    /// The size of a unit together with the smaller ones that are its fraction, and how many those are.
    fn size(&self, amounts: &Amounts, unit: usize) -> (Decimal, i16) {
        let fractions =
            (unit + 1..UNITS.len()).take_while(|&smaller| self.units[smaller].style == "fractional");
        let (total, count) = fractions
            .fold((amounts[unit], 0), |(total, count), smaller| (total * 1000 + amounts[smaller], count + 1));
        let mut size = Decimal::from(total.abs());
        size.absolute.multiply_pow10(-3 * count);
        (size, count)
    }

    fn format_unit(&self, vm: &Vm, amounts: &Amounts, unit: usize, sign: Sign) -> Completion<Parts> {
        let (options, locale, (size, fractions)) =
            (self.units[unit], &self.locale.data, self.size(amounts, unit));
        let singular = UNITS[unit].trim_end_matches('s');
        let grouping = if options.is_numeric() { GroupingStrategy::Never } else { GroupingStrategy::Auto };
        let mut formatter = Formatter::new(vm, locale, grouping)?;
        match options.style {
            "2-digit" => formatter.digits.integer = 2,
            "numeric" => {}
            width => formatter.style = Style::Unit(Measure::new(locale, singular.into(), width)),
        }
        if fractions > 0 {
            formatter.digits.fraction =
                Some(self.fractional_digits.map_or((0, 9), |digits| (digits, digits)));
            formatter.digits.mode = "trunc";
        }
        Ok(formatter.format(Quantity::Finite(size.with_sign(sign))).labelled("unit", singular))
    }

    /// <https://tc39.es/ecma402/#sec-partitiondurationformatpattern>
    pub fn format(&self, vm: &Vm, value: Value) -> Completion<Parts> {
        let amounts = to_amounts(vm, value)?;
        let digital = experimental::<DigitalDurationDataV1>(&self.locale.data, "").or_throw(vm)?.payload;
        let is_wanted =
            |unit: usize| self.units[unit].is_always_shown || !self.size(&amounts, unit).0.is_zero();
        let mut sign = if amounts.iter().any(|&amount| amount < 0) { Sign::Negative } else { Sign::None };
        let (mut items, mut is_in_clock) = (Vec::<Parts>::new(), false);
        for unit in (0..UNITS.len()).take_while(|&unit| self.units[unit].style != "fractional") {
            if !(is_wanted(unit) || unit == MINUTES && is_in_clock && is_wanted(SECONDS)) {
                continue;
            }
            let parts = self.format_unit(vm, &amounts, unit, std::mem::replace(&mut sign, Sign::None))?;
            match items.last_mut().filter(|_| is_in_clock) {
                Some(clock) => {
                    clock.push(LITERAL, &digital.get().separator);
                    clock.append(&parts);
                }
                None => items.push(parts),
            }
            is_in_clock = self.units[unit].is_numeric();
        }
        let joiner = Joiner::new(vm, &self.locale.data, "unit", self.style)?;
        let layout = joiner.layout(&Vec::from_iter(items.iter().map(Parts::text)));
        let (mut parts, mut items) = (Parts::default(), items.into_iter());
        for part in layout {
            match part.kind {
                LITERAL => parts.0.push(part),
                _ => parts.append(&items.next().unwrap_or_default()),
            }
        }
        Ok(parts)
    }
}

/// Reads a `Temporal.Duration`, or a string that spells one.
#[cfg(feature = "temporal")]
fn temporal_amounts(vm: &Vm, value: Value) -> Completion<Option<Amounts>> {
    use gbc_temporal::temporal_rs::Duration;
    let it = match (value.data::<gbc_temporal::Slots<Duration>>(), value.as_string()) {
        (Some(slots), _) => slots.0,
        (_, Some(text)) => gbc_temporal::OrThrow::or_throw(text.to_string().parse::<Duration>(), vm)?,
        _ => return Ok(None),
    };
    let [years, months, weeks, days] = [it.years(), it.months(), it.weeks(), it.days()].map(i128::from);
    let [hours, minutes, seconds, millis] =
        [it.hours(), it.minutes(), it.seconds(), it.milliseconds()].map(i128::from);
    Ok(Some([
        years,
        months,
        weeks,
        days,
        hours,
        minutes,
        seconds,
        millis,
        it.microseconds(),
        it.nanoseconds(),
    ]))
}

/// <https://tc39.es/ecma402/#sec-todurationrecord>
fn to_amounts(vm: &Vm, value: Value) -> Completion<Amounts> {
    #[cfg(feature = "temporal")]
    if let Some(amounts) = temporal_amounts(vm, value)? {
        return Ok(amounts);
    }
    if value.is_string() {
        return Err(vm.range_error("A duration must be an object, not a string"));
    }
    let fields = Options::require(vm, require_object(vm, value, "A duration")?.into())?;
    let mut order: [usize; UNITS.len()] = std::array::from_fn(|unit| unit);
    order.sort_unstable_by_key(|&unit| UNITS[unit]);
    let mut given = [None; UNITS.len()];
    for unit in order {
        let Some(field) = fields.get(UNITS[unit])? else { continue };
        let number = field.to_number(vm)?;
        if number.fract() != 0.0 {
            return Err(vm.range_error(format_args!("The {} of a duration must be an integer", UNITS[unit])));
        }
        given[unit] = Some(number as i128);
    }
    if given.iter().all(Option::is_none) {
        return Err(vm.type_error("A duration needs at least one unit, such as hours"));
    }
    Some(given.map(Option::unwrap_or_default))
        .filter(is_valid)
        .ok_or_else(|| vm.range_error("The duration is too long, or its units differ in sign"))
}

/// `IsValidDuration`
fn is_valid(amounts: &Amounts) -> bool {
    let ratios = [1, 24, 60, 60, 1000, 1000, 1000];
    let nanoseconds = (amounts[DAYS..].iter().zip(ratios)).fold(0u128, |total, (amount, ratio)| {
        total.saturating_mul(ratio).saturating_add(amount.unsigned_abs())
    });
    (amounts.iter().all(|&amount| amount >= 0) || amounts.iter().all(|&amount| amount <= 0))
        && amounts[..DAYS].iter().all(|amount| amount.unsigned_abs() < 1 << 32)
        && nanoseconds < (1 << 53) * 1_000_000_000
}

/// <https://tc39.es/ecma402/#sec-Intl.DurationFormat.prototype.format>
fn format(vm: &Vm, this: Value, args: Args, output: Output) -> Completion {
    with(vm, this, |format: &DurationFormat| output(format.format(vm, args.get(0))?, vm))
}
