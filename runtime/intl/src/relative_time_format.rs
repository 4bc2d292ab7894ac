//! `Intl.RelativeTimeFormat`.

use gbc_builtins::support::to_text;
use gbc_core::members::*;
use gbc_core::*;
use icu_decimal::options::GroupingStrategy;
use icu_experimental::relativetime::provider::*;
use icu_locale::Locale;

use crate::data::{OrThrow, Payload, experimental};
use crate::locale::Negotiated;
use crate::number_format::{Formatter, Quantity, fill};
use crate::options::{Options, WIDTHS, invalid};
use crate::parts::{LITERAL, Parts};
use crate::record::Record;
use crate::service::*;

blueprints!(
    "RelativeTimeFormat",
    0,
    construct::<RelativeTimeFormat>,
    [
        method("resolvedOptions", 0, resolved_options::<RelativeTimeFormat>),
        method("format", 2, |vm, this, args| format(vm, this, args, Parts::into_string)),
        method("formatToParts", 2, |vm, this, args| format(vm, this, args, Parts::into_array)),
    ]
);

type Loader = fn(&Locale) -> Option<Payload<RelativeTimePatternData<'static>>>;

macro_rules! units {
    ($($unit:literal: $($marker:ty)*;)*) => {
        &[$(($unit, [$(|locale| Some(experimental::<$marker>(locale, "")?.payload.cast())),*])),*]
    };
}

/// The patterns of each unit, in the order of [`WIDTHS`].
const UNITS: &[(&str, [Loader; 3])] = units! {
    "second": LongSecondRelativeV1 ShortSecondRelativeV1 NarrowSecondRelativeV1;
    "minute": LongMinuteRelativeV1 ShortMinuteRelativeV1 NarrowMinuteRelativeV1;
    "hour": LongHourRelativeV1 ShortHourRelativeV1 NarrowHourRelativeV1;
    "day": LongDayRelativeV1 ShortDayRelativeV1 NarrowDayRelativeV1;
    "week": LongWeekRelativeV1 ShortWeekRelativeV1 NarrowWeekRelativeV1;
    "month": LongMonthRelativeV1 ShortMonthRelativeV1 NarrowMonthRelativeV1;
    "quarter": LongQuarterRelativeV1 ShortQuarterRelativeV1 NarrowQuarterRelativeV1;
    "year": LongYearRelativeV1 ShortYearRelativeV1 NarrowYearRelativeV1;
};

struct RelativeTimeFormat {
    locale: Negotiated,
    numbering_system: String,
    style: &'static str,
    numeric: &'static str,
    formatter: Formatter,
}

impl Service for RelativeTimeFormat {
    const NAME: &str = "Intl.RelativeTimeFormat";

    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-Intl.RelativeTimeFormat>
    fn new(vm: &Vm, locales: Value, options: Value) -> Completion<Self> {
        let (mut locale, options) = Negotiated::from_arguments(vm, locales, options, Options::coerce)?;
        Ok(Self {
            numbering_system: locale.numbering_system(options)?,
            style: options.choice_or_first("style", WIDTHS)?,
            numeric: options.choice_or_first("numeric", &["always", "auto"])?,
            formatter: Formatter::new(vm, &locale.data, GroupingStrategy::Auto)?,
            locale,
        })
    }

    fn resolved_options(&self, record: Record) -> Completion<()> {
        record
            .add("locale", self.locale.to_string())
            .add("style", self.style)
            .add("numeric", self.numeric)
            .add("numberingSystem", &*self.numbering_system);
        Ok(())
    }
}

impl RelativeTimeFormat {
    /// <https://tc39.es/ecma402/#sec-PartitionRelativeTimePattern>
    fn parts(&self, vm: &Vm, value: f64, unit: &str) -> Completion<Parts> {
        let Quantity::Finite(amount) = value.abs().into() else {
            return Err(vm.range_error("A relative time must be finite"));
        };
        let singular = unit.strip_suffix('s').unwrap_or(unit);
        let (unit, loaders) =
            UNITS.iter().find(|(name, _)| *name == singular).ok_or_else(|| invalid(vm, "unit", unit))?;
        let width = WIDTHS.iter().position(|&width| width == self.style).unwrap_or(0);
        let data = loaders[width](&self.locale.data).or_throw(vm)?;
        let data = data.get();
        if self.numeric == "auto"
            && f64::from(value as i8) == value
            && let Some(phrase) = data.relatives.get(&(value as i8))
        {
            return Ok(Parts::of(LITERAL, phrase));
        }
        let patterns = if value.is_sign_negative() { &data.past } else { &data.future };
        let pattern = patterns.get((&self.formatter.digits.round(&amount)).into(), &self.formatter.rules);
        Ok(fill(pattern, &self.formatter.format(Quantity::Finite(amount)).labelled("unit", unit), LITERAL))
    }
}

/// <https://tc39.es/ecma402/#sec-Intl.RelativeTimeFormat.prototype.format>
fn format(vm: &Vm, this: Value, args: Args, output: Output) -> Completion {
    with(vm, this, |format: &RelativeTimeFormat| {
        output(format.parts(vm, args.get(0).to_number(vm)?, &to_text(vm, args.get(1))?)?, vm)
    })
}
