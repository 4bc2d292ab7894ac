//! Measurements.

use icu_experimental::dimension::provider::units::categorized_display_names::*;
use icu_experimental::dimension::provider::units::display_names::UnitsDisplayNames;
use icu_experimental::dimension::provider::units::essentials::UnitsEssentialsV1;
use icu_locale::Locale;
use icu_plurals::{PluralOperands, PluralRules};

use crate::data::{Payload, experimental};
use crate::parts::Parts;

/// The sanctioned single units, in order.
pub const UNITS: &str = "acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit \
    gigabyte gram hectare hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond \
    mile mile-scandinavian milliliter millimeter millisecond minute month nanosecond ounce percent petabyte pound \
    second stone terabit terabyte week yard year";

/// `IsWellFormedUnitIdentifier`
pub fn is_unit(text: &str) -> bool {
    text.splitn(2, "-per-").all(|single| UNITS.split_whitespace().any(|unit| unit == single))
}

/// ICU4X names units of area, duration, length, mass and volume only. The rest get their international symbols.
fn symbol_pattern(unit: &str) -> String {
    let symbol = match unit {
        "celsius" => return "{0}°C".into(),
        "fahrenheit" => return "{0}°F".into(),
        "degree" => return "{0}°".into(),
        "percent" => return "{0}%".into(),
        "kilobit" => "kb",
        "kilobyte" => "kB",
        "megabit" => "Mb",
        "megabyte" => "MB",
        "gigabit" => "Gb",
        "gigabyte" => "GB",
        "terabit" => "Tb",
        "terabyte" => "TB",
        "petabyte" => "PB",
        _ => unit,
    };
    format!("{{0}} {symbol}")
}

enum Names {
    Local(Payload<UnitsDisplayNames<'static>>),
    Symbol(String),
}

impl Names {
    fn load(locale: &Locale, unit: &str, width: &str) -> Self {
        let attributes = format!("{width}-{unit}");
        macro_rules! candidates {
            ($($marker:ty)*) => {
                [$(experimental::<$marker>(locale, &attributes).map(|data| (data.metadata.locale, data.payload.cast()))),*]
            };
        }
        let candidates = candidates!(
            UnitsNamesAreaCoreV1 UnitsNamesAreaExtendedV1 UnitsNamesAreaOutlierV1
            UnitsNamesDurationCoreV1 UnitsNamesDurationExtendedV1 UnitsNamesDurationOutlierV1
            UnitsNamesLengthCoreV1 UnitsNamesLengthExtendedV1 UnitsNamesLengthOutlierV1
            UnitsNamesMassCoreV1 UnitsNamesMassExtendedV1 UnitsNamesMassOutlierV1
            UnitsNamesVolumeCoreV1 UnitsNamesVolumeExtendedV1 UnitsNamesVolumeOutlierV1
        );
        // Which set holds a unit varies by locale, so the nearest ancestor in any of them wins.
        let nearest = candidates.into_iter().flatten().max_by_key(|(ancestor, _)| {
            ancestor
                .map_or((true, true, true), |id| (!id.is_unknown(), id.region.is_some(), id.script.is_some()))
        });
        nearest.map_or_else(|| Self::Symbol(symbol_pattern(unit)), |(_, names)| Self::Local(names))
    }

    fn pattern(&self, count: PluralOperands, rules: &PluralRules) -> String {
        match self {
            Self::Local(names) => names.get().get(count, rules).interpolate_to_string(["{0}"]),
            Self::Symbol(pattern) => pattern.clone(),
        }
    }
}

pub struct Measure {
    pub unit: String,
    pub width: &'static str,
    numerator: Names,
    /// With the pattern that joins it to the numerator.
    denominator: Option<(Names, String)>,
}

impl Measure {
    pub fn new(locale: &Locale, unit: String, width: &'static str) -> Self {
        let (numerator, denominator) = unit.split_once("-per-").map_or((&*unit, None), |(a, b)| (a, Some(b)));
        let denominator = denominator.map(|unit| {
            let per = experimental::<UnitsEssentialsV1>(locale, width);
            // A rate takes the briefest symbol, as in km/h.
            let names = Names::load(locale, unit, if width == "long" { width } else { "narrow" });
            (names, per.map_or("{0}/{1}".into(), |data| data.payload.get().per.to_string()))
        });
        Self { numerator: Names::load(locale, numerator, width), denominator, unit, width }
    }

    pub fn format(&self, number: &Parts, count: PluralOperands, rules: &PluralRules) -> Parts {
        let mut pattern = self.numerator.pattern(count, rules);
        if let Some((names, per)) = &self.denominator {
            let denominator = names.pattern(1u8.into(), rules).replace("{0}", "");
            pattern = per.replace("{0}", &pattern).replace("{1}", denominator.trim());
        }
        let mut parts = Parts::default();
        for (index, text) in pattern.split("{0}").enumerate() {
            if index > 0 {
                parts.append(number);
            }
            parts.push_trimmed("unit", text);
        }
        parts
    }
}
