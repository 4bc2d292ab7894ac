//! `Intl.PluralRules`.

use gbc_core::members::*;
use gbc_core::*;
use icu_plurals::{PluralCategory, PluralOperands, PluralRuleType, PluralRulesWithRanges};

use crate::data::OrThrow;
use crate::locale::Negotiated;
use crate::number_format::{Digits, Notation, Quantity, quantity_range};
use crate::options::Options;
use crate::record::{Record, ToValue, array};
use crate::service::*;

blueprints!(
    "PluralRules",
    0,
    construct::<PluralRules>,
    [
        method("resolvedOptions", 0, resolved_options::<PluralRules>),
        method("select", 1, select),
        method("selectRange", 2, select_range),
    ]
);

struct PluralRules {
    locale: Negotiated,
    kind: &'static str,
    notation: Notation,
    digits: Digits,
    rules: PluralRulesWithRanges<icu_plurals::PluralRules>,
}

fn name(category: PluralCategory) -> &'static str {
    ["zero", "one", "two", "few", "many", "other"][category as usize]
}

impl PluralRules {
    fn operands(&self, quantity: Quantity) -> Option<PluralOperands> {
        let Quantity::Finite(value) = quantity else { return None };
        Some(self.notation.operands(&self.notation.scale(&value, &self.digits)))
    }

    fn category(&self, operands: Option<PluralOperands>) -> PluralCategory {
        operands.map_or(PluralCategory::Other, |operands| self.rules.rules().category_for(operands))
    }
}

impl Service for PluralRules {
    const NAME: &str = "Intl.PluralRules";

    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-intl.pluralrules>
    fn new(vm: &Vm, locales: Value, options: Value) -> Completion<Self> {
        let (locale, options) = Negotiated::from_arguments(vm, locales, options, Options::coerce)?;
        let kind = options.choice_or_first("type", &["cardinal", "ordinal"])?;
        let mut notation = Notation::read(options)?;
        notation.read_compact_display(options, &locale.data)?;
        let digits = Digits::read(options, (0, 3), notation.is_compact())?;
        let rule_type = if kind == "ordinal" { PluralRuleType::Ordinal } else { PluralRuleType::Cardinal };
        let rules = PluralRulesWithRanges::try_new((&locale.data).into(), rule_type.into()).or_throw(vm)?;
        Ok(Self { locale, kind, notation, digits, rules })
    }

    fn resolved_options(&self, record: Record) -> Completion<()> {
        self.notation.describe(record.add("locale", self.locale.to_string()).add("type", self.kind));
        self.digits.describe_counts(record);
        record.add("pluralCategories", array(record.vm, self.rules.rules().categories().map(name))?);
        self.digits.describe_rounding(record);
        Ok(())
    }
}

/// <https://tc39.es/ecma402/#sec-intl.pluralrules.prototype.select>
fn select(vm: &Vm, this: Value, args: Args) -> Completion {
    with(vm, this, |rules: &PluralRules| {
        let operands = rules.operands(Quantity::from_value(vm, args.get(0))?);
        Ok(name(rules.category(operands)).to_value(vm))
    })
}

/// <https://tc39.es/ecma402/#sec-intl.pluralrules.prototype.selectrange>
fn select_range(vm: &Vm, this: Value, args: Args) -> Completion {
    with(vm, this, |rules: &PluralRules| {
        let (start, end) = quantity_range(vm, args)?;
        let (start, end) = (rules.operands(start), rules.operands(end));
        let first = rules.category(start);
        let category =
            if start == end { first } else { rules.rules.resolve_range(first, rules.category(end)) };
        Ok(name(category).to_value(vm))
    })
}
