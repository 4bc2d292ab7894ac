//! `Intl.Collator`.

use std::sync::Arc;

use gbc_builtins::string::collation::{compare_long, compare_units};
use gbc_builtins::support::pace::PIECE;
use gbc_core::members::*;
use gbc_core::*;
use icu_collator::CollatorBorrowed;
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};

use crate::data::OrThrow;
use crate::locale::{Negotiated, locale_list, set_keyword};
use crate::options::Options;
use crate::record::Record;
use crate::service::*;
use crate::supported_values::has_collation;

pub const CASE_FIRST: &[&str] = &["upper", "lower", "false"];

blueprints!(
    "Collator",
    0,
    call_or_construct::<Collator>,
    [
        method("resolvedOptions", 0, resolved_options::<Collator>),
        getter("compare", |vm, this, _| bound_function::<Collator>(vm, this, &COMPARE)),
    ]
);

/// <https://tc39.es/ecma402/#sec-collator-compare-functions>
static COMPARE: Native = Native::new("", 2, |vm, _, args| {
    let (left, right) = (args.get(0).to_string(vm)?, args.get(1).to_string(vm)?);
    with(vm, bound_receiver(args), |collator: &Collator| collator.compare(vm, left, right))
});

pub struct Collator {
    locale: Negotiated,
    usage: &'static str,
    sensitivity: &'static str,
    collation: Option<String>,
    collator: Arc<CollatorBorrowed<'static>>,
}

impl Collator {
    pub fn compare(&self, vm: &Vm, left: JsString, right: JsString) -> Completion {
        let (left, right) = (left.chars(), right.chars());
        if left.len().max(right.len()) > PIECE {
            return compare_long(vm, self.collator.clone(), left, right);
        }
        let order = match (u8::units(left), u8::units(right)) {
            (Some(left), Some(right)) if left.is_ascii() && right.is_ascii() => {
                self.collator.compare_utf8(left, right)
            }
            _ => compare_units(&self.collator, left, right),
        };
        Ok(Value::int(order as i32))
    }
}

impl Service for Collator {
    const NAME: &str = "Intl.Collator";

    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-intl.collator>
    fn new(vm: &Vm, locales: Value, options: Value) -> Completion<Self> {
        let (requested, options) = (locale_list(vm, locales)?, Options::coerce(vm, options)?);
        let usage = options.choice_or_first("usage", &["sort", "search"])?;
        let mut locale = Negotiated::new(&requested, options)?;
        let base = locale.data.clone();
        let collation = locale.choose("co", options.keyword("collation")?.as_deref(), |name| {
            usage == "sort" && has_collation(&base, name)
        });
        let numeric = options.flag("numeric")?.map(|numeric| numeric.to_string());
        locale.choose("kn", numeric.as_deref(), |value| matches!(value, "true" | "false"));
        locale.choose("kf", options.choice("caseFirst", CASE_FIRST)?, |value| CASE_FIRST.contains(&value));
        if usage == "search" {
            set_keyword(&mut locale.data, "co", usage);
        }
        let sensitivity = options.choice_or_first("sensitivity", &["variant", "base", "accent", "case"])?;
        let mut settings = CollatorOptions::default();
        settings.strength = Some(match sensitivity {
            "variant" => Strength::Tertiary,
            "accent" => Strength::Secondary,
            _ => Strength::Primary,
        });
        settings.case_level = (sensitivity == "case").then_some(CaseLevel::On);
        settings.alternate_handling = options
            .flag("ignorePunctuation")?
            .map(|ignore| if ignore { AlternateHandling::Shifted } else { AlternateHandling::NonIgnorable });
        let collator = CollatorBorrowed::try_new((&locale.data).into(), settings).or_throw(vm)?.into();
        Ok(Self { locale, usage, sensitivity, collation, collator })
    }

    fn resolved_options(&self, record: Record) -> Completion<()> {
        let resolved = self.collator.resolved_options();
        let case_first = match resolved.case_first {
            CollationCaseFirst::Upper => "upper",
            CollationCaseFirst::Lower => "lower",
            _ => "false",
        };
        record
            .add("locale", self.locale.to_string())
            .add("usage", self.usage)
            .add("sensitivity", self.sensitivity)
            .add("ignorePunctuation", resolved.alternate_handling == AlternateHandling::Shifted)
            .add("collation", self.collation.as_deref().unwrap_or("default"))
            .add("numeric", resolved.numeric == CollationNumericOrdering::True)
            .add("caseFirst", case_first);
        Ok(())
    }
}
