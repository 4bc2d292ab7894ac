//! Compiled patterns, and what the patterns of one realm share.

use std::any::Any;
use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::ops::Range;
use std::sync::Arc;

use gbc_core::*;
use gbc_regexp::program::UNSET;
use gbc_regexp::{Flags, Hooks, Input, MatchError, Regex, Scratch, Stop, SyntaxError, Usage, Width};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::LAST_INDEX;
use super::legacy::LastMatch;

/// The cache of `new RegExp` is emptied when its sources, each with an allowance, add up to this many units.
const CACHE_BUDGET: usize = 1 << 18;
const CACHE_ENTRY_ALLOWANCE: usize = 256;
/// From this many code units on, compiling a pattern may keep an interrupt waiting.
const LONG_PATTERN: usize = 1 << 15;

traced! {
    /// The state that a realm keeps for regular expressions.
    pub(super) struct Shared {
        pub realm: Realm,
        pub empty_shape: Shape,
        /// With `lastIndex`.
        pub initial_shape: Shape,
        /// An array with `index`, `input` and `groups`.
        pub match_shape: Shape,
        pub last_match: LastMatch,
        scratch: RefCell<Scratch>,
        /// By interned source and flags.
        cache: GcRefCell<FxHashMap<(JsString, u8), Pattern>>,
        cache_size: Cell<usize>,
    }
}

traced! {
    struct Holder {
        shared: Gc<Managed<Shared>>,
    }
}
impl ObjectData for Holder {}

/// No script can reach this object: it is how a realm makes and keeps its [`Shared`].
static HOLDER: Blueprint = Blueprint::custom(
    |vm, prototype| {
        vm.new_exotic(prototype, Kind::Data, Holder { shared: vm.manage(Shared::new(vm)) }).object()
    },
    &[],
);

impl Shared {
    fn new(vm: &Vm) -> Self {
        let empty_shape = vm.root_shape(Some(vm.intrinsic(Intrinsic::RegExpPrototype)), Kind::Data, 0);
        let add = |shape, key| vm.shape_adding(shape, key, Attributes::PLAIN);
        let match_keys = [vm.names.index, vm.names.input, vm.names.groups];
        Self {
            realm: vm.realm(),
            empty_shape,
            initial_shape: vm.shape_adding(empty_shape, vm.names.last_index, LAST_INDEX.attributes),
            match_shape: match_keys.into_iter().fold(vm.known_shape(KnownShape::Array), add),
            last_match: LastMatch::default(),
            scratch: RefCell::default(),
            cache: GcRefCell::default(),
            cache_size: Cell::new(0),
        }
    }

    pub fn get(vm: &Vm) -> Gc<Managed<Self>> {
        vm.built_in(&HOLDER).data::<Holder>().expect("made by the blueprint").shared
    }
}

pub(super) type Pattern = Gc<Managed<PatternData>>;

pub(super) struct PatternData {
    pub source: JsString,
    pub flags: Flags,
    pub shared: Gc<Managed<Shared>>,
    regex: OnceCell<Arc<Regex>>,
    group_keys: Field<Option<List<Key>>>,
    /// By width: the steps that the matcher has made, and the number at which the optimiser wants to hear of them.
    heat: [Cell<(u64, u64)>; 2],
}

type Parser<Engine, T> = fn(&Engine, &[u16], Flags) -> Result<T, SyntaxError>;

fn hooks(vm: &Vm) -> &'static Hooks<Vm> {
    let provided = vm.hooks.optimizer.and_then(|optimizer| (optimizer.regexp as &dyn Any).downcast_ref());
    provided.unwrap_or(&Hooks::WITHOUT_COMPILER)
}

impl Trace for PatternData {
    fn trace(&self, tracer: &mut Tracer) {
        (self.source, self.shared, self.group_keys.get()).trace(tracer);
        tracer.count_owned(self.regex.get().map_or(0, |regex| self.compiled_size(regex)));
    }
}

/// For error messages, so a long source is cut short.
impl std::fmt::Display for PatternData {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let shown = self.source.len().min(200);
        let ellipsis = if shown < self.source.len() { "…" } else { "" };
        write!(f, "/{}{ellipsis}/{}", self.source.chars().slice(0..shown), self.flags)
    }
}

pub(super) fn parse_flags(vm: &Vm, text: JsString) -> Completion<Flags> {
    Flags::parse(text.chars().iter())
        .map_err(|error| vm.syntax_error(format_args!("Invalid regular expression flags '{text}': {error}")))
}

impl PatternData {
    /// A pattern whose syntax is taken on trust until it first runs.
    pub fn deferred(vm: &Vm, source: JsString, flags: Flags) -> Pattern {
        let shared = Shared::get(vm);
        let (regex, group_keys, heat) = Default::default();
        vm.manage(Self { source, flags, shared, regex, group_keys, heat })
    }

    /// Like any other, it is compiled only when it first runs: many are only parts of larger ones.
    pub fn checked(vm: &Vm, source: JsString, flags: Flags) -> Completion<Pattern> {
        let (shared, source) = (Shared::get(vm), source.interned(vm));
        if let Some(&known) = shared.cache.borrow().get(&(source, flags.bits())) {
            return Ok(known);
        }
        let pattern = Self::deferred(vm, source, flags);
        pattern.check(vm)?;
        if shared.cache_size.get() > CACHE_BUDGET {
            shared.cache.borrow_mut_removing().clear();
            shared.cache_size.set(0);
        }
        shared.cache_size.update(|size| size + source.len() + CACHE_ENTRY_ALLOWANCE);
        // The pattern keeps the source alive.
        shared.cache.borrow_mut_adding([pattern]).insert((source, flags.bits()), pattern);
        Ok(pattern)
    }

    /// A long pattern goes to `apart`, on another thread.
    fn parse<T: Send + 'static>(&self, vm: &Vm, here: Parser<Vm, T>, apart: Parser<(), T>) -> Completion<T> {
        vm.poll()?;
        let mut units = SmallVec::<[u16; 128]>::from_elem(0, self.source.len());
        self.source.chars().copy_to(&mut units);
        let flags = self.flags;
        let parsed = if units.len() < LONG_PATTERN {
            here(vm, &units, flags)
        } else {
            vm.interruptibly(move || apart(&(), &units, flags))?
        };
        parsed.map_err(|error| vm.syntax_error(format_args!("Invalid regular expression: {self}: {error}")))
    }

    pub fn check(&self, vm: &Vm) -> Completion<()> {
        self.parse(vm, hooks(vm).check, Hooks::WITHOUT_COMPILER.check)
    }

    /// For a pattern that has run.
    #[inline]
    pub fn regex(&self) -> &Regex {
        self.regex.get().expect("running a pattern compiles it")
    }

    /// An estimate.
    fn compiled_size(&self, regex: &Regex) -> usize {
        let classes =
            regex.program().classes.iter().map(|class| size_of_val(class) + size_of_val(&*class.wide));
        1024 + self.source.len() * 32 + classes.sum::<usize>()
    }

    #[cold]
    fn compile(&self, vm: &Vm, width: Width) -> Completion<&Arc<Regex>> {
        let regex = self.parse(vm, hooks(vm).compile, Hooks::WITHOUT_COMPILER.compile)?;
        vm.charge(self.compiled_size(&regex));
        if !regex.group_names().is_empty() {
            let keys = regex.group_names().iter().map(|group| vm.key(&group.name));
            self.group_keys.set(Some(List::collect(vm, keys)));
        }
        self.warm(vm, &regex, width, 0);
        Ok(self.regex.get_or_init(|| regex))
    }

    #[inline(never)]
    fn warm(&self, vm: &Vm, regex: &Arc<Regex>, width: Width, more: usize) {
        let (mut steps, mut next_report) = self.heat[width as usize].get();
        steps += more as u64;
        if steps >= next_report {
            next_report = (hooks(vm).report)(vm, Usage { regex, name: self, width, steps });
        }
        self.heat[width as usize].set((steps, next_report));
    }

    /// Searches from `start`, or only there if `sticky`. It leaves the legacy statics alone.
    // A `Match` that is returned through memory stalls the processor, so only the search is out of line.
    #[inline(always)]
    pub fn run(
        &self,
        vm: &Vm,
        subject: JsString,
        start: usize,
        sticky: bool,
    ) -> Completion<Option<Match<'_>>> {
        if !self.search(vm, subject, start, sticky)? {
            return Ok(None);
        }
        Ok(Some(Match {
            offsets: Ref::map(self.shared.scratch.borrow(), Scratch::captures),
            pattern: self,
            subject,
        }))
    }

    #[inline(never)]
    fn search(&self, vm: &Vm, subject: JsString, start: usize, sticky: bool) -> Completion<bool> {
        let input = match subject.chars() {
            _ if start > subject.len() => return Ok(false),
            Chars::Latin1(units) => Input::Latin1(units),
            Chars::Utf16(units) => Input::Utf16(units),
        };
        let regex = self.regex.get().map_or_else(|| self.compile(vm, input.width()), Ok)?;
        let (outcome, steps) = {
            let (mut scratch, (signal, mask)) = (self.shared.scratch.borrow_mut(), vm.stop_signal());
            (regex.find(input, start, sticky, &mut scratch, Stop { signal, mask }), scratch.take_steps())
        };
        if steps > 0 {
            self.warm(vm, regex, input.width(), steps);
        }
        outcome.or_else(|error| {
            self.recover(vm, error)?;
            self.search(vm, subject, start, sticky)
        })
    }

    /// Throws, unless the search may be made again.
    #[cold]
    fn recover(&self, vm: &Vm, error: MatchError) -> Completion<()> {
        match error {
            MatchError::Interrupted => vm.poll(),
            _ => Err(vm.range_error(format_args!("Cannot match {self}: {error}"))),
        }
    }
}

/// [`PatternData::run`] with the pattern's own `y` flag, recorded for the legacy statics.
#[inline(always)]
pub(super) fn find<'a>(
    vm: &Vm,
    pattern: &'a Pattern,
    subject: JsString,
    start: usize,
) -> Completion<Option<Match<'a>>> {
    let found = pattern.run(vm, subject, start, pattern.flags.contains(Flags::STICKY))?;
    if let Some(found) = &found {
        pattern.shared.last_match.record(*pattern, subject, found.range().start);
    }
    Ok(found)
}

/// The captures of a search. One that a search gives must be dropped before any script runs.
pub(super) struct Match<'a> {
    /// The start and end of each capture.
    pub offsets: Ref<'a, [u32]>,
    pattern: &'a PatternData,
    pub subject: JsString,
}

impl<'a> Match<'a> {
    /// An earlier match of `pattern`, from a copy of its offsets.
    #[inline]
    pub fn restored(pattern: &'a PatternData, subject: JsString, offsets: Ref<'a, [u32]>) -> Self {
        Self { offsets, pattern, subject }
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.offsets[0] as usize..self.offsets[1] as usize
    }

    /// Where a global search goes on.
    #[inline(always)]
    pub fn next_start(&self) -> usize {
        let range = self.range();
        if range.is_empty() {
            advance(self.subject, range.end, self.pattern.flags.is_unicode())
        } else {
            range.end
        }
    }

    /// Counts the whole match.
    #[inline]
    pub fn len(&self) -> usize {
        self.offsets.len() / 2
    }

    #[inline]
    pub fn capture(&self, index: usize) -> Option<Range<usize>> {
        let &[start, end] = self.offsets.as_chunks().0.get(index)?;
        (end != UNSET).then_some(start as usize..end as usize)
    }

    /// The text of a capture, or undefined.
    #[inline(always)]
    pub fn text(&self, vm: &Vm, index: usize) -> Value {
        let Some(range) = self.capture(index) else { return Value::UNDEFINED };
        self.subject.substring(vm, range.start, range.end).into()
    }

    #[inline]
    pub fn has_names(&self) -> bool {
        self.pattern.group_keys.get().is_some()
    }

    /// Each group name, with the capture of that name that took part.
    pub fn names(&self) -> impl Iterator<Item = (Key, Option<usize>)> {
        let keys = self.pattern.group_keys.get().into_iter().flat_map(List::iter);
        keys.zip(self.pattern.regex().group_names()).map(|(key, name)| {
            (
                key,
                name.groups.iter().map(|&index| index as usize).find(|&index| self.capture(index).is_some()),
            )
        })
    }

    /// The `groups` object, which has `value` of each named capture, or undefined if there are no names.
    #[inline]
    pub fn groups(&self, vm: &Vm, value: impl Fn(usize) -> Value) -> Value {
        if !self.has_names() {
            return Value::UNDEFINED;
        }
        let groups = vm.new_object_with(None);
        for (key, index) in self.names() {
            groups.add_named(
                vm,
                key,
                index.map(&value).unwrap_or_default(),
                Attributes::PLAIN,
                Growth::Named,
            );
        }
        groups.into()
    }
}

/// <https://tc39.es/ecma262/#sec-advancestringindex>
#[inline]
pub(super) fn advance(subject: JsString, index: usize, is_unicode: bool) -> usize {
    index + if is_unicode && index < subject.len() { subject.chars().code_point_at(index).1 } else { 1 }
}
