//! Standard, scientific, engineering and compact notation.

use fixed_decimal::Decimal;
use gbc_core::*;
use icu_decimal::provider::{Baked, CompactPatterns, DecimalCompactLongV1, DecimalCompactShortV1};
use icu_locale::Locale;
use icu_pattern::{SinglePlaceholder, SinglePlaceholderPattern};
use icu_plurals::{PluralOperands, PluralRules};

use super::Digits;
use crate::data::{Payload, load};
use crate::options::Options;
use crate::record::Record;

#[derive(Clone)]
pub struct Notation {
    pub name: &'static str,
    compact: Option<(&'static str, Payload<CompactPatterns<'static, SinglePlaceholder>>)>,
}

/// A rounded number, to be multiplied by a power of ten.
pub struct Scaled {
    pub significand: Decimal,
    pub exponent: i16,
}

impl Notation {
    pub const STANDARD: Self = Self { name: "standard", compact: None };

    pub fn read(options: Options) -> Completion<Self> {
        let name =
            options.choice_or_first("notation", &["standard", "scientific", "engineering", "compact"])?;
        Ok(Self { name, compact: None })
    }

    pub fn read_compact_display(&mut self, options: Options, locale: &Locale) -> Completion<()> {
        let display = options.choice_or_first("compactDisplay", &["short", "long"])?;
        let patterns = match display {
            _ if !self.is_compact() => None,
            "short" => load::<DecimalCompactShortV1>(&Baked, locale, "").map(|data| data.payload.cast()),
            _ => load::<DecimalCompactLongV1>(&Baked, locale, "").map(|data| data.payload.cast()),
        };
        self.compact = patterns.map(|patterns| (display, patterns));
        Ok(())
    }

    pub fn describe(&self, record: Record) {
        record
            .add("notation", self.name)
            .add("compactDisplay", self.compact.as_ref().map(|compact| compact.0));
    }

    pub fn is_compact(&self) -> bool {
        self.name == "compact"
    }

    pub fn shows_exponent(&self) -> bool {
        matches!(self.name, "scientific" | "engineering")
    }

    /// `ComputeExponentForMagnitude`
    fn exponent(&self, magnitude: i16) -> i16 {
        match (self.name, &self.compact) {
            ("scientific", _) => magnitude,
            ("engineering", _) => magnitude.div_euclid(3) * 3,
            (_, Some((_, patterns))) => {
                let row = patterns.get().0.iter().take_while(|row| i16::from(row.sized) <= magnitude).last();
                row.map_or(0, |row| (row.sized - row.variable.get_default().0.get()).into())
            }
            _ => 0,
        }
    }

    /// <https://tc39.es/ecma402/#sec-computeexponent>
    pub fn scale(&self, value: &Decimal, digits: &Digits) -> Scaled {
        let scaled = |exponent: i16| {
            let mut shifted = value.clone();
            shifted.absolute.multiply_pow10(-exponent);
            Scaled { significand: digits.round(&shifted), exponent }
        };
        let first = scaled(self.exponent(value.nonzero_magnitude_start()));
        match self.exponent(first.magnitude()) {
            carried if carried != first.exponent && !first.significand.is_zero() => scaled(carried),
            _ => first,
        }
    }

    pub fn compact_pattern(&self, number: &Scaled, rules: &PluralRules) -> Option<&SinglePlaceholderPattern> {
        let rows = &self.compact.as_ref()?.1.get().0;
        let row = rows.iter().take_while(|row| i16::from(row.sized) <= number.magnitude()).last()?;
        Some(row.variable.get((&number.significand).into(), rules).1)
    }

    /// What decides the plural form of the whole number.
    pub fn operands(&self, number: &Scaled) -> PluralOperands {
        match u8::try_from(number.exponent) {
            Ok(exponent) => {
                PluralOperands::from_significand_and_exponent(&number.significand.absolute, exponent)
            }
            Err(_) => (&number.significand.absolute.clone().multiplied_pow10(number.exponent)).into(),
        }
    }
}

impl Scaled {
    fn magnitude(&self) -> i16 {
        self.significand.nonzero_magnitude_start() + self.exponent
    }
}
