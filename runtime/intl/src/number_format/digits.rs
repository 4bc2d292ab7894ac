//! The digit and rounding options, which `Intl.PluralRules` shares.

use fixed_decimal::{Decimal, RoundingIncrement, SignedRoundingMode, UnsignedRoundingMode};
use gbc_core::*;

use crate::options::Options;
use crate::record::Record;

const MODES: &[&str] =
    &["halfExpand", "ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfTrunc", "halfEven"];
const INCREMENTS: &[i16] = &[1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

/// The least and the most digits.
type Bounds = (i16, i16);

#[derive(Clone, Copy)]
pub struct Digits {
    pub integer: i16,
    pub fraction: Option<Bounds>,
    pub significant: Option<Bounds>,
    pub increment: i16,
    pub mode: &'static str,
    pub priority: &'static str,
    pub trailing_zeros: &'static str,
}

impl Digits {
    pub const DEFAULT: Self = Self {
        integer: 1,
        fraction: Some((0, 3)),
        significant: None,
        increment: 1,
        mode: "halfExpand",
        priority: "auto",
        trailing_zeros: "auto",
    };

    /// <https://tc39.es/ecma402/#sec-setnfdigitoptions>
    pub fn read(options: Options, (least, most): Bounds, is_compact: bool) -> Completion<Self> {
        let vm = options.vm;
        let integer = options.number("minimumIntegerDigits", 1..=21)?.unwrap_or(1);
        let raw = |name| options.get(name).map(|value| (name, value));
        let fractions = [raw("minimumFractionDigits")?, raw("maximumFractionDigits")?];
        let significants = [raw("minimumSignificantDigits")?, raw("maximumSignificantDigits")?];
        let increment = options.number("roundingIncrement", 1..=5000)?.unwrap_or(1);
        if !INCREMENTS.contains(&increment) {
            return Err(vm.range_error(format_args!("roundingIncrement must be one of {INCREMENTS:?}")));
        }
        let mode = options.choice_or_first("roundingMode", MODES)?;
        let mut priority =
            options.choice_or_first("roundingPriority", &["auto", "morePrecision", "lessPrecision"])?;
        let trailing_zeros = options.choice_or_first("trailingZeroDisplay", &["auto", "stripIfInteger"])?;

        let most = if increment == 1 { most } else { least };
        let [has_fraction, has_significant] =
            [fractions, significants].map(|pair| pair.iter().any(|(_, value)| value.is_some()));
        let number = |(name, value), range| options.to_number(name, value, range);
        let (mut fraction, mut significant) = (None, None);
        if priority != "auto" || has_significant {
            let least = number(significants[0], 1..=21)?.unwrap_or(1);
            significant = Some((least, number(significants[1], least..=21)?.unwrap_or(21)));
        }
        if priority != "auto" || !has_significant && (has_fraction || !is_compact) {
            fraction = Some(match (number(fractions[0], 0..=100)?, number(fractions[1], 0..=100)?) {
                (None, None) => (least, most),
                (None, Some(most)) => (least.min(most), most),
                (Some(least), None) => (least, most.max(least)),
                (Some(least), Some(most)) if least <= most => (least, most),
                _ => return Err(vm.range_error("minimumFractionDigits exceeds maximumFractionDigits")),
            });
        }
        if fraction.is_none() && significant.is_none() {
            (fraction, significant, priority) = (Some((0, 0)), Some((1, 2)), "morePrecision");
        }
        if increment != 1 && significant.is_some() {
            return Err(vm.type_error("roundingIncrement cannot be used with significant digits"));
        }
        if increment != 1 && fraction.is_some_and(|(least, most)| least != most) {
            return Err(vm.range_error("roundingIncrement needs a fixed number of fraction digits"));
        }
        Ok(Self { integer, fraction, significant, increment, mode, priority, trailing_zeros })
    }

    pub fn describe_counts(&self, record: Record) {
        record.add("minimumIntegerDigits", self.integer);
        if let Some((least, most)) = self.fraction {
            record.add("minimumFractionDigits", least).add("maximumFractionDigits", most);
        }
        if let Some((least, most)) = self.significant {
            record.add("minimumSignificantDigits", least).add("maximumSignificantDigits", most);
        }
    }

    pub fn describe_rounding(&self, record: Record) {
        record
            .add("roundingIncrement", self.increment)
            .add("roundingMode", self.mode)
            .add("roundingPriority", self.priority)
            .add("trailingZeroDisplay", self.trailing_zeros);
    }

    fn rounded_at(&self, value: &Decimal, position: i16) -> Decimal {
        let mode = match self.mode {
            "ceil" => SignedRoundingMode::Ceil,
            "floor" => SignedRoundingMode::Floor,
            "halfCeil" => SignedRoundingMode::HalfCeil,
            "halfFloor" => SignedRoundingMode::HalfFloor,
            "expand" => SignedRoundingMode::Unsigned(UnsignedRoundingMode::Expand),
            "trunc" => SignedRoundingMode::Unsigned(UnsignedRoundingMode::Trunc),
            "halfTrunc" => SignedRoundingMode::Unsigned(UnsignedRoundingMode::HalfTrunc),
            "halfEven" => SignedRoundingMode::Unsigned(UnsignedRoundingMode::HalfEven),
            _ => SignedRoundingMode::Unsigned(UnsignedRoundingMode::HalfExpand),
        };
        let (mut step, mut position) = (self.increment, position);
        while step % 10 == 0 {
            (step, position) = (step / 10, position + 1);
        }
        let increment = match step {
            2 => RoundingIncrement::MultiplesOf2,
            5 => RoundingIncrement::MultiplesOf5,
            25 => RoundingIncrement::MultiplesOf25,
            _ => RoundingIncrement::MultiplesOf1,
        };
        let mut rounded = value.clone().rounded_with_mode_and_increment(position, mode, increment);
        rounded.absolute.trim_start();
        rounded.absolute.trim_end();
        rounded
    }

    /// <https://tc39.es/ecma402/#sec-formatnumberstring>
    pub fn round(&self, value: &Decimal) -> Decimal {
        // Each candidate has the position that it was rounded at, and the one to pad it to.
        let fixed = self.fraction.map(|(least, most)| (self.rounded_at(value, -most), -most, -least));
        let precise = self.significant.map(|(least, most)| {
            let rounded = self.rounded_at(value, value.nonzero_magnitude_start() - most + 1);
            let above = rounded.nonzero_magnitude_start() + 1;
            (rounded, above - most, above - least)
        });
        let (mut rounded, _, padding) =
            match (fixed, precise) {
                (Some(fixed), Some(precise)) => {
                    if (precise.1 <= fixed.1) == (self.priority == "morePrecision") { precise } else { fixed }
                }
                (fixed, precise) => fixed.or(precise).expect("one kind of rounding is always set"),
            };
        if self.trailing_zeros == "auto" || rounded.nonzero_magnitude_end() < 0 {
            rounded.absolute.pad_end(padding.min(0));
        }
        rounded.absolute.pad_start(self.integer);
        rounded
    }
}
