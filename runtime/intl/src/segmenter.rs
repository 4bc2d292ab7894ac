//! `Intl.Segmenter`, its segments and their iterator.

use std::cell::Cell;

use gbc_builtins::support::pace::{PIECE, on_text};
use gbc_builtins::support::{push_checked, receiver};
use gbc_core::members::*;
use gbc_core::*;
use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};

use crate::locale::Negotiated;
use crate::options::Options;
use crate::record::Record;
use crate::service::*;

blueprints!(
    "Segmenter",
    0,
    construct::<Segmenter>,
    [method("resolvedOptions", 0, resolved_options::<Segmenter>), method("segment", 1, segment),]
);

static SEGMENTS_PROTOTYPE: Blueprint =
    Blueprint::object(&[&[method("containing", 1, containing), method("@@iterator", 0, iterate)]]);

static ITERATOR_PROTOTYPE: Blueprint =
    Blueprint::object(&[&[iterator_next(step), tag("Segmenter String Iterator")]])
        .inherits_intrinsic(Intrinsic::IteratorPrototype);

struct Segmenter {
    locale: Negotiated,
    granularity: &'static str,
}

impl Service for Segmenter {
    const NAME: &str = "Intl.Segmenter";

    fn prototype() -> &'static Blueprint {
        &PROTOTYPE
    }

    /// <https://tc39.es/ecma402/#sec-intl.segmenter>
    fn new(vm: &Vm, locales: Value, options: Value) -> Completion<Self> {
        let (locale, options) = Negotiated::from_arguments(vm, locales, options, Options::require)?;
        Ok(Self {
            locale,
            granularity: options.choice_or_first("granularity", &["grapheme", "word", "sentence"])?,
        })
    }

    fn resolved_options(&self, record: Record) -> Completion<()> {
        record.add("locale", self.locale.to_string()).add("granularity", self.granularity);
        Ok(())
    }
}

traced! {
    struct Segments {
        text: JsString,
        /// Twice the end of each segment, plus one if it is word-like.
        ends: List,
        is_words: bool,
    }
}
impl ObjectData for Segments {}

traced! {
    struct SegmentIterator {
        segments: Data<Segments>,
        position: Cell<usize>,
    }
}
impl ObjectData for SegmentIterator {}

impl Segments {
    fn end(&self, position: usize) -> (usize, bool) {
        let packed = self.ends.at(position).as_number().unwrap_or_default() as usize;
        (packed / 2, packed % 2 == 1)
    }

    /// `CreateSegmentDataObject`
    fn describe(&self, vm: &Vm, position: usize) -> Value {
        let start = position.checked_sub(1).map_or(0, |previous| self.end(previous).0);
        let (end, is_word_like) = self.end(position);
        Record::new(vm)
            .add("segment", Value::from(self.text.substring(vm, start, end)))
            .add("index", Value::number(start as f64))
            .add("input", Value::from(self.text))
            .add("isWordLike", self.is_words.then_some(is_word_like))
            .finish()
    }
}

/// In the form of [`Segments::ends`].
fn find_ends(units: &[u16], granularity: &str) -> Vec<u32> {
    let mut ends = Vec::new();
    let mut add = |end: usize, is_word_like: bool| {
        ends.extend((end > 0).then_some(end as u32 * 2 + u32::from(is_word_like)))
    };
    match granularity {
        "grapheme" => GraphemeClusterSegmenter::new().segment_utf16(units).for_each(|end| add(end, false)),
        "word" => WordSegmenter::new_auto(Default::default())
            .segment_utf16(units)
            .iter_with_word_type()
            .for_each(|(end, kind)| add(end, kind.is_word_like())),
        _ => SentenceSegmenter::new(Default::default()).segment_utf16(units).for_each(|end| add(end, false)),
    }
    ends
}

/// <https://tc39.es/ecma402/#sec-intl.segmenter.prototype.segment>
fn segment(vm: &Vm, this: Value, args: Args) -> Completion {
    let granularity = instance::<Segmenter>(vm, this)?.service.granularity;
    let text = args.get(0).to_string(vm)?;
    vm.reserve_memory(text.len() * (size_of::<u16>() + size_of::<u32>()))?;
    let found =
        on_text(vm, text.chars(), PIECE, move |text| text.with_utf16(|units| find_ends(units, granularity)))?;
    let ends = List::new(vm);
    found.into_iter().try_for_each(|end| push_checked(vm, ends, Value::number(end.into())))?;
    let segments = Segments { text, ends, is_words: granularity == "word" };
    Ok(vm.new_data(vm.built_in(&SEGMENTS_PROTOTYPE), segments).into())
}

/// <https://tc39.es/ecma402/#sec-%intlsegmentsprototype%.containing>
fn containing(vm: &Vm, this: Value, args: Args) -> Completion {
    let segments = receiver::<Segments>(vm, this, "Segments")?;
    let index = args.get(0).to_integer_or_infinity(vm)?;
    if !(0.0..segments.text.len() as f64).contains(&index) {
        return Ok(Value::UNDEFINED);
    }
    let (mut low, mut high) = (0, segments.ends.len() - 1);
    while low < high {
        let middle = low.midpoint(high);
        if segments.end(middle).0 <= index as usize { low = middle + 1 } else { high = middle }
    }
    Ok(segments.describe(vm, low))
}

/// <https://tc39.es/ecma402/#sec-%intlsegmentsprototype%-%symbol.iterator%>
fn iterate(vm: &Vm, this: Value, _: Args) -> Completion {
    let iterator = SegmentIterator { segments: receiver(vm, this, "Segments")?, position: Cell::new(0) };
    Ok(vm.new_data(vm.built_in(&ITERATOR_PROTOTYPE), iterator).into())
}

/// <https://tc39.es/ecma402/#sec-%intlsegmentiteratorprototype%.next>
fn step(vm: &Vm, this: Value) -> Completion<Option<Value>> {
    let iterator = receiver::<SegmentIterator>(vm, this, "Segmenter String Iterator")?;
    let (segments, position) = (iterator.segments, iterator.position.get());
    Ok((position < segments.ends.len()).then(|| {
        iterator.position.set(position + 1);
        segments.describe(vm, position)
    }))
}
