//! Turning a number into parts.

use fixed_decimal::{Decimal, Sign};
use gbc_core::*;
use icu_decimal::DecimalFormatter;
use icu_decimal::options::GroupingStrategy;
use icu_decimal::provider::{Baked, DecimalDigitsV1, DecimalSymbolsV1};
use icu_experimental::dimension::provider::percent::PercentEssentialsV1;
use icu_locale::Locale;
use icu_pattern::{DoublePlaceholderKey, PatternItem, SinglePlaceholderPattern};
use icu_plurals::{PluralOperands, PluralRules};
use icu_provider::prelude::*;

use super::currency::Currency;
use super::notation::Scaled;
use super::{Digits, Measure, Notation, Quantity};
use crate::data::{OrThrow, experimental};
use crate::parts::Parts;

pub enum Style {
    Decimal,
    Percent,
    Currency(Box<Currency>),
    Unit(Measure),
}

pub struct Formatter {
    pub style: Style,
    pub digits: Digits,
    pub notation: Notation,
    pub sign_display: &'static str,
    pub rules: PluralRules,
    decimal: DecimalFormatter,
    percent: DataPayload<PercentEssentialsV1>,
}

/// The compiled data, changed so that `Always` groups four digits too. ICU4X treats it as `Auto`.
struct Symbols(GroupingStrategy);

impl DataProvider<DecimalSymbolsV1> for Symbols {
    fn load(&self, request: DataRequest) -> Result<DataResponse<DecimalSymbolsV1>, DataError> {
        let mut response: DataResponse<DecimalSymbolsV1> = Baked.load(request)?;
        if self.0 == GroupingStrategy::Always {
            response.payload.with_mut(|symbols| symbols.grouping_sizes.min_grouping = 1);
        }
        Ok(response)
    }
}

impl DataProvider<DecimalDigitsV1> for Symbols {
    fn load(&self, request: DataRequest) -> Result<DataResponse<DecimalDigitsV1>, DataError> {
        Baked.load(request)
    }
}

/// Puts `number` into `pattern`, whose text becomes parts of the given kind.
pub fn fill(pattern: &SinglePlaceholderPattern, number: &Parts, kind: &'static str) -> Parts {
    let mut parts = Parts::default();
    for item in pattern.iter() {
        match item {
            PatternItem::Literal(text) => parts.push_trimmed(kind, text),
            PatternItem::Placeholder(_) => parts.append(number),
        }
    }
    parts
}

impl Formatter {
    /// A formatter of plain decimals, whose other fields can then be set.
    pub fn new(vm: &Vm, locale: &Locale, grouping: GroupingStrategy) -> Completion<Self> {
        Ok(Self {
            style: Style::Decimal,
            digits: Digits::DEFAULT,
            notation: Notation::STANDARD,
            sign_display: "auto",
            rules: PluralRules::try_new_cardinal(locale.into()).or_throw(vm)?,
            decimal: DecimalFormatter::try_new_unstable(&Symbols(grouping), locale.into(), grouping.into())
                .or_throw(vm)?,
            percent: experimental(locale, "").or_throw(vm)?.payload,
        })
    }

    /// <https://tc39.es/ecma402/#sec-partitionnumberpattern>
    pub fn format(&self, quantity: Quantity) -> Parts {
        let many = PluralOperands::from(100u8);
        let (number, sign, count) = match quantity {
            Quantity::NotANumber => (Parts::of("nan", "NaN"), self.shown_sign(Sign::None, true), many),
            Quantity::Infinite(sign) => (Parts::of("infinity", "∞"), self.shown_sign(sign, false), many),
            Quantity::Finite(mut value) => {
                if matches!(self.style, Style::Percent) {
                    value.absolute.multiply_pow10(2);
                }
                let mut scaled = self.notation.scale(&value, &self.digits);
                scaled.significand.sign = Sign::None;
                let sign = self.shown_sign(value.sign, scaled.significand.is_zero());
                (self.unsigned(&scaled), sign, self.notation.operands(&scaled))
            }
        };
        match &self.style {
            Style::Decimal => self.signed(sign, number),
            Style::Percent => self.percentage(sign, &number),
            Style::Currency(currency) => currency.format(self, number, sign, count),
            Style::Unit(measure) => measure.format(&self.signed(sign, number), count, &self.rules),
        }
    }

    /// <https://tc39.es/ecma402/#sec-partitionnumberrangepattern>
    pub fn format_range(&self, start: Quantity, end: Quantity) -> Parts {
        let (start, end) = (self.format(start), self.format(end));
        if start == end {
            let mut parts = Parts::of("approximatelySign", &self.percent.get().approximately_sign);
            parts.append(&start);
            return parts.with_source("shared");
        }
        let is_digits = |kind| matches!(kind, "integer" | "group" | "decimal" | "fraction");
        let is_bare = start.0.iter().all(|part| is_digits(part.kind));
        Parts::range(start, if is_bare { "–" } else { " – " }, end)
    }

    fn shown_sign(&self, sign: Sign, is_zero: bool) -> Sign {
        match self.sign_display {
            "never" => Sign::None,
            "exceptZero" | "negative" if is_zero => Sign::None,
            _ if sign == Sign::Negative => sign,
            "always" | "exceptZero" => Sign::Positive,
            _ => Sign::None,
        }
    }

    fn unsigned(&self, number: &Scaled) -> Parts {
        let mut parts = Parts::written(&self.decimal.format(&number.significand));
        if self.notation.shows_exponent() {
            parts.push("exponentSeparator", "E");
            if number.exponent < 0 {
                parts.push_trimmed("exponentMinusSign", &self.percent.get().minus_sign);
            }
            parts.push("exponentInteger", &self.decimal.format(&number.exponent.abs().into()).to_string());
        }
        match self.notation.compact_pattern(number, &self.rules) {
            Some(pattern) => fill(pattern, &parts, "compact"),
            None => parts,
        }
    }

    /// Puts the locale's sign around `number`.
    pub(super) fn signed(&self, sign: Sign, number: Parts) -> Parts {
        if sign == Sign::None {
            return number;
        }
        let mut parts = Parts::default();
        for part in Parts::written(&self.decimal.format(&Decimal::from(1).with_sign(sign))).0 {
            match part.kind {
                "integer" => parts.append(&number),
                kind => parts.push_trimmed(kind, &part.text),
            }
        }
        parts
    }

    fn percentage(&self, sign: Sign, number: &Parts) -> Parts {
        let data = self.percent.get();
        let (kind, symbol) = match sign {
            Sign::None => return fill(&data.unsigned_pattern, number, "percentSign"),
            Sign::Negative => ("minusSign", &data.minus_sign),
            Sign::Positive => ("plusSign", &data.plus_sign),
        };
        let mut parts = Parts::default();
        for item in data.signed_pattern.iter() {
            match item {
                PatternItem::Placeholder(DoublePlaceholderKey::Place0) => parts.append(number),
                PatternItem::Placeholder(_) => parts.push_trimmed(kind, symbol),
                PatternItem::Literal(text) => parts.push_trimmed("percentSign", text),
            }
        }
        parts
    }
}
