//! ECMA-402 for gbc-jit: `Intl` and the locale-sensitive methods of the other built-ins, on ICU4X.
//!
//! Everything is a lazy member of a blueprint, and the locale data is static, so a script that does not use it
//! pays nothing.

mod collator;
mod data;
mod date_time_format;
mod display_names;
mod duration_format;
mod list_format;
mod locale;
mod methods;
mod number_format;
mod options;
mod parts;
mod plural_rules;
mod record;
mod relative_time_format;
mod segmenter;
mod service;
mod supported_values;
#[cfg(feature = "temporal")]
mod temporal;

use gbc_builtins::{array, bigint, date, global, number, string};
use gbc_core::members::*;
use gbc_core::*;
#[cfg(feature = "temporal")]
pub use temporal::TEMPORAL_EXTENSIONS;

/// What this library adds to the built-ins, for [`Hooks::extensions`].
pub static EXTENSIONS: &[Extension] = &[
    Extension { target: &global::GLOBAL, members: &[object("Intl", &INTL)] },
    Extension { target: &array::ARRAY_PROTOTYPE, members: methods::ARRAY },
    Extension { target: &bigint::BIGINT_PROTOTYPE, members: methods::BIGINT },
    Extension { target: &date::DATE_PROTOTYPE, members: methods::DATE },
    Extension { target: &number::NUMBER_PROTOTYPE, members: methods::NUMBER },
    Extension { target: &string::STRING_PROTOTYPE, members: methods::STRING },
];

static INTL: Blueprint = Blueprint::object(&[&[
    method("getCanonicalLocales", 1, locale::get_canonical_locales),
    method("supportedValuesOf", 1, supported_values::supported_values_of),
    object("Collator", &collator::CONSTRUCTOR),
    object("DateTimeFormat", &date_time_format::CONSTRUCTOR),
    object("DisplayNames", &display_names::CONSTRUCTOR),
    object("DurationFormat", &duration_format::CONSTRUCTOR),
    object("ListFormat", &list_format::CONSTRUCTOR),
    object("Locale", &locale::CONSTRUCTOR),
    object("NumberFormat", &number_format::CONSTRUCTOR),
    object("PluralRules", &plural_rules::CONSTRUCTOR),
    object("RelativeTimeFormat", &relative_time_format::CONSTRUCTOR),
    object("Segmenter", &segmenter::CONSTRUCTOR),
    tag("Intl"),
]]);
