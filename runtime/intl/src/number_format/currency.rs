//! Amounts of money.

use fixed_decimal::Sign;
use icu_experimental::dimension::provider::currency::essentials::CurrencyEssentialsV1;
use icu_experimental::dimension::provider::currency::extended::CurrencyExtendedDataV1;
use icu_experimental::dimension::provider::currency::fractions::CurrencyFractionsV1;
use icu_experimental::dimension::provider::currency::patterns::CurrencyPatternsDataV1;
use icu_experimental::dimension::provider::currency::symbols::CurrencySymbolsV1;
use icu_locale::Locale;
use icu_pattern::{DoublePlaceholderKey, DoublePlaceholderPattern, PatternItem};
use icu_plurals::PluralOperands;
use icu_provider::DataPayload;

use super::Formatter;
use crate::data::experimental;
use crate::parts::{LITERAL, Parts};

/// Accepts three letters, and gives them in upper case.
pub fn to_currency_code(text: &str) -> Option<String> {
    (text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_alphabetic()))
        .then(|| text.to_ascii_uppercase())
}

/// `width` is `narrow`, or anything else for the usual symbol.
pub fn currency_symbol(locale: &Locale, code: &str, width: &str) -> Option<String> {
    let load = |prefix| experimental::<CurrencySymbolsV1>(locale, &format!("{prefix}/{code}"));
    let symbol = (width == "narrow").then(|| load("n")).flatten().or_else(|| load("s"))?;
    Some(symbol.payload.get().as_str().into())
}

pub struct Currency {
    pub code: String,
    pub display: &'static str,
    pub sign: &'static str,
    symbol: String,
    patterns: DataPayload<CurrencyEssentialsV1>,
    names: Option<DataPayload<CurrencyExtendedDataV1>>,
    name_patterns: DataPayload<CurrencyPatternsDataV1>,
}

impl Currency {
    pub fn new(locale: &Locale, code: String, display: &'static str, sign: &'static str) -> Option<Self> {
        let symbol = match display {
            "symbol" => currency_symbol(locale, &code, "short"),
            "narrowSymbol" => currency_symbol(locale, &code, "narrow"),
            _ => None,
        };
        Some(Self {
            symbol: symbol.unwrap_or_else(|| code.clone()),
            patterns: experimental(locale, "")?.payload,
            names: experimental(locale, &code).map(|names| names.payload),
            name_patterns: experimental(locale, "")?.payload,
            code,
            display,
            sign,
        })
    }

    /// `CurrencyDigits`
    pub fn digits(&self) -> i16 {
        let table = experimental::<CurrencyFractionsV1>(&Locale::UNKNOWN, "").map(|data| data.payload);
        table.zip(self.code.parse().ok()).map_or(2, |(table, code)| table.get().resolve(code).digits.into())
    }

    pub(super) fn format(
        &self,
        formatter: &Formatter,
        number: Parts,
        sign: Sign,
        count: PluralOperands,
    ) -> Parts {
        if self.display == "name" {
            let name =
                self.names.as_ref().map_or(&*self.code, |names| names.get().get(count, &formatter.rules));
            let pattern = self.name_patterns.get().get(count, &formatter.rules);
            return fill(pattern, &formatter.signed(sign, number), name);
        }
        let (starts, ends) =
            (self.symbol.starts_with(char::is_alphabetic), self.symbol.ends_with(char::is_alphabetic));
        let patterns = self.patterns.get();
        let (positive, negative) = match self.sign {
            "accounting" => (
                patterns.get_positive_accounting(starts, ends),
                patterns.get_negative_accounting(starts, ends),
            ),
            _ => (patterns.get_positive(starts, ends), patterns.get_negative(starts, ends)),
        };
        match negative.filter(|_| sign == Sign::Negative) {
            Some(negative) => fill(negative, &number, &self.symbol),
            None => formatter.signed(sign, fill(positive, &number, &self.symbol)),
        }
    }
}

fn fill(pattern: &DoublePlaceholderPattern, number: &Parts, currency: &str) -> Parts {
    let mut parts = Parts::default();
    for item in pattern.iter() {
        match item {
            PatternItem::Placeholder(DoublePlaceholderKey::Place0) => parts.append(number),
            PatternItem::Placeholder(_) => parts.push("currency", currency),
            PatternItem::Literal(text) if text.contains(['-', '−']) => {
                parts.push_trimmed("minusSign", text)
            }
            PatternItem::Literal(text) => parts.push(LITERAL, text),
        }
    }
    parts
}
