//! `Intl.ListFormat`.

use gbc_builtins::support::push_checked;
use gbc_core::members::*;
use gbc_core::*;
use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};
use icu_locale::Locale;

use crate::data::OrThrow;
use crate::locale::Negotiated;
use crate::options::{Options, WIDTHS, defined};
use crate::parts::{LITERAL, Part, Parts};
use crate::record::{Record, array};
use crate::service::*;

blueprints!(
    "ListFormat",
    0,
    construct::<ListFormat>,
    [
        method("resolvedOptions", 0, resolved_options::<ListFormat>),
        method("format", 1, format),
        method("formatToParts", 1, format_to_parts),
    ]
);

/// Punctuates lists.
pub struct Joiner(ListFormatter);

impl Joiner {
    pub fn new(vm: &Vm, locale: &Locale, kind: &str, style: &str) -> Completion<Self> {
        let length = match style {
            "long" => ListLength::Wide,
            "narrow" => ListLength::Narrow,
            _ => ListLength::Short,
        };
        let create = match kind {
            "conjunction" => ListFormatter::try_new_and,
            "disjunction" => ListFormatter::try_new_or,
            _ => ListFormatter::try_new_unit,
        };
        create(locale.into(), ListFormatterOptions::default().with_length(length)).map(Self).or_throw(vm)
    }

    /// Literals, and one placeholder for each item, given how the items start.
    pub fn layout(&self, starts: &[String]) -> Vec<Part> {
        // An empty item would leave no part.
        let items = starts.iter().map(|start| if start.is_empty() { " " } else { start.as_str() });
        Parts::written(&self.0.format(items)).0
    }
}

struct ListFormat {
    locale: Negotiated,
    kind: &'static str,
    style: &'static str,
    joiner: Joiner,
}

impl Service for ListFormat {
    const NAME: &str = "Intl.ListFormat";

    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-Intl.ListFormat>
    fn new(vm: &Vm, locales: Value, options: Value) -> Completion<Self> {
        let (locale, options) = Negotiated::from_arguments(vm, locales, options, Options::require)?;
        let kind = options.choice_or_first("type", &["conjunction", "disjunction", "unit"])?;
        let style = options.choice_or_first("style", WIDTHS)?;
        Ok(Self { joiner: Joiner::new(vm, &locale.data, kind, style)?, locale, kind, style })
    }

    fn resolved_options(&self, record: Record) -> Completion<()> {
        record.add("locale", self.locale.to_string()).add("type", self.kind).add("style", self.style);
        Ok(())
    }
}

impl ListFormat {
    /// <https://tc39.es/ecma402/#sec-createpartsfromlist>
    fn parts(&self, vm: &Vm, iterable: Value) -> Completion<impl Iterator<Item = (&'static str, JsString)>> {
        /// Enough of an item to choose a conjunction, such as the Spanish "y" or "e".
        const START: usize = 32;
        const BYTES_PER_ITEM: usize = 256;
        let items = List::<JsString>::new(vm);
        if let Some(iterable) = defined(iterable) {
            vm.iterate(iterable, |item| {
                push_checked(vm, items, item.as_string().ok_or_else(|| vm.not_a("string", item))?)
            })?;
        }
        vm.reserve_memory(items.len() * BYTES_PER_ITEM)?;
        let starts = items.iter().map(|item| item.chars().slice(0..item.len().min(START)).to_string());
        let (layout, mut items) = (self.joiner.layout(&Vec::from_iter(starts)), items.iter());
        Ok(layout.into_iter().filter_map(move |part| {
            Some((part.kind, if part.kind == LITERAL { vm.string(&part.text) } else { items.next()? }))
        }))
    }
}

/// <https://tc39.es/ecma402/#sec-Intl.ListFormat.prototype.format>
fn format(vm: &Vm, this: Value, args: Args) -> Completion {
    with(vm, this, |format: &ListFormat| {
        let pieces = List::collect(vm, format.parts(vm, args.get(0))?.map(|(_, text)| text));
        vm.join((0..pieces.len()).map(|index| pieces.at(index))).map(Value::from)
    })
}

/// <https://tc39.es/ecma402/#sec-Intl.ListFormat.prototype.formatToParts>
fn format_to_parts(vm: &Vm, this: Value, args: Args) -> Completion {
    with(vm, this, |format: &ListFormat| {
        let object =
            |(kind, text)| Record::new(vm).add("type", kind).add("value", Value::from(text)).finish();
        array(vm, format.parts(vm, args.get(0))?.map(object))
    })
}
