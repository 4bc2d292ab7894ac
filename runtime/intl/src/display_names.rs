//! `Intl.DisplayNames`. ICU4X has no names for calendars or for the fields of a date.

use gbc_builtins::support::to_text;
use gbc_core::members::*;
use gbc_core::*;
use icu_experimental::dimension::provider::currency::displayname::CurrencyDisplaynameV1;
use icu_experimental::displaynames::multi::{
    LanguageDisplayNames, LocaleDisplayNamesFormatter, RegionDisplayNames, ScriptDisplayNames,
};
use icu_experimental::displaynames::{DisplayNamesOptions, LanguageDisplay, Style};
use icu_locale::LanguageIdentifier;
use icu_locale::subtags::{Region, Script};

use crate::data::experimental;
use crate::locale::{LONGEST_TAG, Negotiated, canonical};
use crate::number_format::{currency_symbol, to_currency_code};
use crate::options::{Options, WIDTHS, invalid, to_keyword};
use crate::record::{Record, ToValue};
use crate::service::*;

const FIELDS: &str =
    "era year quarter month weekOfYear weekday day dayPeriod hour minute second timeZoneName";

blueprints!(
    "DisplayNames",
    2,
    construct::<DisplayNames>,
    [method("resolvedOptions", 0, resolved_options::<DisplayNames>), method("of", 1, of),]
);

struct DisplayNames {
    locale: Negotiated,
    style: &'static str,
    kind: &'static str,
    fallback: &'static str,
    language_display: &'static str,
}

impl Service for DisplayNames {
    const NAME: &str = "Intl.DisplayNames";

    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-Intl.DisplayNames>
    fn new(vm: &Vm, locales: Value, options: Value) -> Completion<Self> {
        let (locale, options) = Negotiated::from_arguments(vm, locales, options, Options::require)?;
        let kinds = ["language", "region", "script", "currency", "calendar", "dateTimeField"];
        Ok(Self {
            locale,
            style: options.choice_or_first("style", WIDTHS)?,
            kind: (options.choice("type", &kinds)?)
                .ok_or_else(|| vm.type_error("Intl.DisplayNames needs the type option"))?,
            fallback: options.choice_or_first("fallback", &["code", "none"])?,
            language_display: options.choice_or_first("languageDisplay", &["dialect", "standard"])?,
        })
    }

    fn resolved_options(&self, record: Record) -> Completion<()> {
        record
            .add("locale", self.locale.to_string())
            .add("style", self.style)
            .add("type", self.kind)
            .add("fallback", self.fallback)
            .add("languageDisplay", (self.kind == "language").then_some(self.language_display));
        Ok(())
    }
}

impl DisplayNames {
    /// The canonical form of `code`, if it is valid, and its name, if it has one.
    fn look_up(&self, code: &str) -> Option<(String, Option<String>)> {
        let (locale, mut options) = (&self.locale.data, DisplayNamesOptions::default());
        options.style = (self.style != "long").then_some(Style::Short);
        if self.language_display == "standard" {
            options.language_display = LanguageDisplay::Standard;
        }
        Some(match self.kind {
            "language" => {
                let tag = canonical(code.parse::<LanguageIdentifier>().ok()?.into());
                let languages = LanguageDisplayNames::try_new(locale.into(), options).ok();
                let names = LocaleDisplayNamesFormatter::try_new(locale.into(), options).ok();
                let is_known = languages.is_some_and(|names| names.of(tag.id.language).is_some());
                (tag.to_string(), names.filter(|_| is_known).map(|names| names.of(&tag).into()))
            }
            "region" => {
                let region = code.parse::<Region>().ok()?;
                let names = RegionDisplayNames::try_new(locale.into(), options).ok();
                (region.to_string(), names.and_then(|names| Some(names.of(region)?.into())))
            }
            "script" => {
                let script = code.parse::<Script>().ok()?;
                let names = ScriptDisplayNames::try_new(locale.into(), options).ok();
                (script.to_string(), names.and_then(|names| Some(names.of(script)?.into())))
            }
            "currency" => {
                let code = to_currency_code(code)?;
                let name = match self.style {
                    "long" => experimental::<CurrencyDisplaynameV1>(locale, &code)
                        .map(|name| String::from(&**name.payload.get())),
                    width => currency_symbol(locale, &code, width),
                };
                (code, name)
            }
            "calendar" => (to_keyword(code)?, None),
            _ => (FIELDS.split(' ').find(|&field| field == code)?.into(), None),
        })
    }
}

/// <https://tc39.es/ecma402/#sec-Intl.DisplayNames.prototype.of>
fn of(vm: &Vm, this: Value, args: Args) -> Completion {
    with(vm, this, |names: &DisplayNames| {
        let code = to_text(vm, args.get(0))?;
        let found = (code.len() <= LONGEST_TAG).then(|| names.look_up(&code)).flatten();
        let (code, name) = found.ok_or_else(|| invalid(vm, names.kind, &code))?;
        Ok(name.or((names.fallback == "code").then_some(code)).to_value(vm))
    })
}
