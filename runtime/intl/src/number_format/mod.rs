//! `Intl.NumberFormat`.

mod currency;
mod digits;
mod formatter;
mod notation;
mod quantity;
mod unit;

use currency::Currency;
pub use currency::{currency_symbol, to_currency_code};
pub use digits::Digits;
pub use formatter::{Formatter, Style, fill};
use gbc_core::members::*;
use gbc_core::*;
use icu_decimal::options::GroupingStrategy;
use icu_locale::Locale;
pub use notation::Notation;
pub use quantity::Quantity;
pub use unit::{Measure, UNITS};

use crate::data::OrThrow;
use crate::locale::Negotiated;
use crate::options::{Options, to_choice};
use crate::parts::Parts;
use crate::record::{Record, ToValue};
use crate::service::*;

blueprints!(
    "NumberFormat",
    0,
    construct_or_chain::<NumberFormat>,
    [
        method("resolvedOptions", 0, |vm, this, args| {
            resolved_options::<NumberFormat>(vm, unchain::<NumberFormat>(vm, this)?, args)
        }),
        getter("format", |vm, this, _| {
            bound_function::<NumberFormat>(vm, unchain::<NumberFormat>(vm, this)?, &FORMAT)
        }),
        method("formatToParts", 1, |vm, this, args| format(vm, this, args, Parts::into_array)),
        method("formatRange", 2, |vm, this, args| format_range(vm, this, args, Parts::into_string)),
        method("formatRangeToParts", 2, |vm, this, args| format_range(vm, this, args, Parts::into_array)),
    ]
);

static FORMAT: Native =
    Native::new("", 1, |vm, _, args| format(vm, bound_receiver(args), args, Parts::into_string));

pub struct NumberFormat {
    locale: Negotiated,
    numbering_system: String,
    grouping: Option<&'static str>,
    formatter: Formatter,
}

impl NumberFormat {
    pub fn format(&self, vm: &Vm, value: Value) -> Completion<Parts> {
        Ok(self.formatter.format(Quantity::from_value(vm, value)?))
    }
}

/// <https://tc39.es/ecma402/#sec-setnumberformatunitoptions>
fn read_style(options: Options, locale: &Locale) -> Completion<Style> {
    let vm = options.vm;
    let style = options.choice_or_first("style", &["decimal", "percent", "currency", "unit"])?;
    let read_subject = |name, parse: fn(&str) -> Option<String>| match options.parsed(name, parse)? {
        None if style == name => Err(vm.type_error(format_args!("The {name} style needs the {name} option"))),
        subject => Ok(subject.filter(|_| style == name)),
    };
    let currency = read_subject("currency", to_currency_code)?;
    let display = options.choice_or_first("currencyDisplay", &["symbol", "code", "narrowSymbol", "name"])?;
    let sign = options.choice_or_first("currencySign", &["standard", "accounting"])?;
    let unit = read_subject("unit", |text| unit::is_unit(text).then(|| text.into()))?;
    let width = options.choice_or_first("unitDisplay", &["short", "narrow", "long"])?;
    Ok(match (currency, unit) {
        (Some(code), _) => Style::Currency(Currency::new(locale, code, display, sign).or_throw(vm)?.into()),
        (_, Some(unit)) => Style::Unit(Measure::new(locale, unit, width)),
        _ if style == "percent" => Style::Percent,
        _ => Style::Decimal,
    })
}

fn read_grouping(options: Options, default: &'static str) -> Completion<Option<&'static str>> {
    Ok(match options.get("useGrouping")? {
        None => Some(default),
        Some(value) if value.as_boolean() == Some(true) => Some("always"),
        Some(value) if !value.to_boolean() => None,
        Some(value) => {
            match to_choice(options.vm, "useGrouping", value, &["min2", "auto", "always", "true", "false"])? {
                "true" | "false" => Some(default),
                choice => Some(choice),
            }
        }
    })
}

impl Service for NumberFormat {
    const NAME: &str = "Intl.NumberFormat";

    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-intl.numberformat>
    fn new(vm: &Vm, locales: Value, options: Value) -> Completion<Self> {
        let (mut locale, options) = Negotiated::from_arguments(vm, locales, options, Options::coerce)?;
        let numbering_system = locale.numbering_system(options)?;
        let style = read_style(options, &locale.data)?;
        let mut notation = Notation::read(options)?;
        let fraction = match &style {
            Style::Currency(currency) if notation.name == "standard" => {
                (currency.digits(), currency.digits())
            }
            Style::Percent => (0, 0),
            _ => (0, 3),
        };
        let digits = Digits::read(options, fraction, notation.is_compact())?;
        notation.read_compact_display(options, &locale.data)?;
        let grouping = read_grouping(options, if notation.is_compact() { "min2" } else { "auto" })?;
        let strategy = match grouping {
            None => GroupingStrategy::Never,
            Some("min2") => GroupingStrategy::Min2,
            Some("always") => GroupingStrategy::Always,
            Some(_) => GroupingStrategy::Auto,
        };
        let mut formatter = Formatter::new(vm, &locale.data, strategy)?;
        (formatter.style, formatter.digits, formatter.notation) = (style, digits, notation);
        formatter.sign_display =
            options.choice_or_first("signDisplay", &["auto", "never", "always", "exceptZero", "negative"])?;
        Ok(Self { locale, numbering_system, grouping, formatter })
    }

    fn resolved_options(&self, record: Record) -> Completion<()> {
        let Formatter { style, digits, notation, sign_display, .. } = &self.formatter;
        record.add("locale", self.locale.to_string()).add("numberingSystem", &*self.numbering_system);
        match style {
            Style::Decimal => record.add("style", "decimal"),
            Style::Percent => record.add("style", "percent"),
            Style::Currency(currency) => record
                .add("style", "currency")
                .add("currency", &*currency.code)
                .add("currencyDisplay", currency.display)
                .add("currencySign", currency.sign),
            Style::Unit(measure) => {
                record.add("style", "unit").add("unit", &*measure.unit).add("unitDisplay", measure.width)
            }
        };
        digits.describe_counts(record);
        record.add("useGrouping", self.grouping.map_or(Value::FALSE, |name| name.to_value(record.vm)));
        notation.describe(record);
        digits.describe_rounding(record.add("signDisplay", *sign_display));
        Ok(())
    }
}

/// <https://tc39.es/ecma402/#sec-formatnumbertoparts>
fn format(vm: &Vm, this: Value, args: Args, output: Output) -> Completion {
    with(vm, this, |format: &NumberFormat| output(format.format(vm, args.get(0))?, vm))
}

/// Both ends of a range, neither of which may be NaN.
pub fn quantity_range(vm: &Vm, args: Args) -> Completion<(Quantity, Quantity)> {
    let [start, end] = range_arguments(vm, args)?;
    match (Quantity::from_value(vm, start)?, Quantity::from_value(vm, end)?) {
        (Quantity::NotANumber, _) | (_, Quantity::NotANumber) => {
            Err(vm.range_error("A range cannot start or end at NaN"))
        }
        ends => Ok(ends),
    }
}

/// <https://tc39.es/ecma402/#sec-intl.numberformat.prototype.formatrange>
fn format_range(vm: &Vm, this: Value, args: Args, output: Output) -> Completion {
    with(vm, this, |format: &NumberFormat| {
        let (start, end) = quantity_range(vm, args)?;
        output(format.formatter.format_range(start, end), vm)
    })
}
