//! Choosing a locale, and the values of its extension keys, from what a script asked for.

use std::fmt;
use std::sync::LazyLock;

use gbc_core::*;
use icu_experimental::relativetime::provider::LongDayRelativeV1;
use icu_locale::{LanguageIdentifier, Locale, locale};

use super::tag::{canonical, canonical_keyword, keyword, locale_list, set_keyword};
use crate::data::experimental;
use crate::options::Options;
use crate::record::array;
use crate::supported_values::{default_numbering_system, is_numbering_system};

/// The language, script and region of `requested`, or else its language alone, if there is data for them.
fn available(requested: &Locale) -> Option<Locale> {
    let LanguageIdentifier { language, script, region, .. } = requested.id;
    // ICU4X has no list of its locales, but each of them has its own words for days.
    let has_data = |locale: &Locale| {
        let days = experimental::<LongDayRelativeV1>(locale, "");
        days.is_some_and(|days| days.metadata.locale.is_none_or(|source| !source.is_unknown()))
    };
    let candidates = [(language, script, region), (language, None, None)];
    candidates
        .map(|id| LanguageIdentifier::from(id).into())
        .into_iter()
        .find(has_data)
        .filter(|_| !language.is_unknown())
}

/// The locale that the environment names, as in `de_CH.UTF-8`, or else American English.
pub fn default_locale() -> &'static Locale {
    static DEFAULT: LazyLock<Locale> = LazyLock::new(|| {
        let mut settings = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().flat_map(std::env::var);
        let named = settings.find(|setting| !setting.is_empty()).and_then(|setting| {
            let tag = setting.split(['.', '@']).next()?.replace('_', "-");
            available(&canonical(tag.parse().ok()?))
        });
        named.unwrap_or(locale!("en-US"))
    });
    &DEFAULT
}

fn read_matcher(options: Options) -> Completion<()> {
    options.choice("localeMatcher", &["lookup", "best fit"]).map(drop)
}

/// The result of `ResolveLocale`. It displays as the resolved tag.
#[derive(Clone)]
pub struct Negotiated {
    requested: Locale,
    /// Has the requested keys that were honoured.
    resolved: Locale,
    /// Has every chosen key, for ICU4X.
    pub data: Locale,
}

impl Negotiated {
    pub fn new(requested: &[Locale], options: Options) -> Completion<Self> {
        read_matcher(options)?;
        let (requested, resolved) = requested
            .iter()
            .find_map(|locale| Some((locale.clone(), available(locale)?)))
            .unwrap_or_else(|| (Locale::UNKNOWN, default_locale().clone()));
        Ok(Self { requested, data: resolved.clone(), resolved })
    }

    /// `ResolveOptions`: reads both arguments of a constructor, the second by `open`.
    pub fn from_arguments<'vm>(
        vm: &'vm Vm,
        locales: Value,
        options: Value,
        open: fn(&'vm Vm, Value) -> Completion<Options<'vm>>,
    ) -> Completion<(Self, Options<'vm>)> {
        let (requested, options) = (locale_list(vm, locales)?, open(vm, options)?);
        Ok((Self::new(&requested, options)?, options))
    }

    /// Chooses the value of `key`: that of the option, or else of the tag, if it is supported.
    pub fn choose(
        &mut self,
        key: &str,
        option: Option<&str>,
        is_supported: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let tagged = keyword(&self.requested, key);
        let tagged = tagged.as_deref().map(|value| if value.is_empty() { "true" } else { value });
        let option = option.map(|value| canonical_keyword(key, value));
        let chosen = [option, tagged].into_iter().flatten().find(|value| is_supported(value))?;
        if tagged == Some(chosen) {
            set_keyword(&mut self.resolved, key, chosen);
        }
        set_keyword(&mut self.data, key, chosen);
        Some(chosen.into())
    }

    /// Reads the `numberingSystem` option, and gives the system to use.
    pub fn numbering_system(&mut self, options: Options) -> Completion<String> {
        let chosen = self.choose("nu", options.keyword("numberingSystem")?.as_deref(), is_numbering_system);
        Ok(chosen.unwrap_or_else(|| default_numbering_system(&self.data)))
    }
}

impl fmt::Display for Negotiated {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.resolved.fmt(formatter)
    }
}

/// <https://tc39.es/ecma402/#sec-intl.getcanonicallocales>
pub fn get_canonical_locales(vm: &Vm, _: Value, args: Args) -> Completion {
    array(vm, locale_list(vm, args.get(0))?.iter().map(Locale::to_string))
}

/// <https://tc39.es/ecma402/#sec-filterlocales>
pub fn supported_locales_of(vm: &Vm, _: Value, args: Args) -> Completion {
    let requested = locale_list(vm, args.get(0))?;
    read_matcher(Options::coerce(vm, args.get(1))?)?;
    array(vm, requested.iter().filter(|locale| available(locale).is_some()).map(Locale::to_string))
}
