//! `RegExp` objects and their constructor.

mod escape;
mod exec;
mod legacy;
mod matches;
mod pattern;
mod prototype;
mod replace;
mod split;

use gbc_core::members::*;
use gbc_core::*;
use gbc_regexp::Flags;
pub(crate) use matches::{r#match, match_all, search};
use pattern::{Pattern, PatternData, Shared};
pub use prototype::REGEXP_PROTOTYPE;
pub(crate) use replace::replace;
pub(crate) use split::{Parts, split};

use crate::support::{incompatible_receiver, receiver, subclass};

pub static REGEXP: Blueprint = Blueprint::constructor(
    "RegExp",
    2,
    construct,
    &[&[prototype(&REGEXP_PROTOTYPE), method("escape", 1, escape::escape), species()], legacy::STATICS],
)
.known_as(Intrinsic::RegExp);

traced! {
    /// The internal slots of a regular expression. Its first property is always `lastIndex`.
    pub struct RegExp {
        pattern: Field<Pattern>,
        /// False for an instance of a subclass.
        has_legacy_features: bool,
    }
}
impl ObjectData for RegExp {}

const LAST_INDEX: Slot = Slot { index: 0, attributes: Attributes::WRITABLE };

impl RegExp {
    /// `[[OriginalSource]]`
    pub fn source(&self) -> JsString {
        self.pattern.get().source
    }

    /// `[[OriginalFlags]]`
    pub fn flags(&self) -> Flags {
        self.pattern.get().flags
    }

    #[inline]
    fn new(vm: &Vm, pattern: Pattern) -> Data<Self> {
        let data = Self { pattern: Field::new(pattern), has_legacy_features: true };
        let regexp = Data::with_shape(vm, pattern.shared.empty_shape, data);
        regexp.object().initialize_slots(pattern.shared.initial_shape, &[Value::int(0)]);
        regexp
    }
}

/// Prepares a literal for [`from_literal`]. Its matcher is built when it first runs.
pub fn compile_literal(vm: &Vm, source: JsString, flags: JsString) -> Completion<Gc<Header>> {
    let pattern = PatternData::deferred(vm, source, pattern::parse_flags(vm, flags)?);
    if may_hide_an_error(source) {
        pattern.check(vm)?;
    }
    Ok(pattern.erase())
}

/// The compiler cannot check a pattern with a lone surrogate, and lets a bad control escape in a class pass.
fn may_hide_an_error(source: JsString) -> bool {
    if let Chars::Latin1(text) = source.chars() {
        return text.windows(2).any(|pair| pair == br"\c");
    }
    let mut previous = ' ';
    char::decode_utf16(source.chars().iter()).any(|next| {
        next.ok().is_none_or(|next| (std::mem::replace(&mut previous, next), next) == ('\\', 'c'))
    })
}

/// A new object for a literal. Panics unless `compiled` came from [`compile_literal`].
pub fn from_literal(vm: &Vm, compiled: Gc<Header>) -> Object {
    RegExp::new(vm, compiled.downcast().expect("a compiled literal")).object()
}

/// A regular expression of this realm for which no step of the protocol could run a script: it has no
/// property but a numeric, writable `lastIndex`, and `RegExp.prototype` is unchanged.
#[inline(always)]
pub(crate) fn untouched(vm: &Vm, value: Value) -> Option<Data<RegExp>> {
    value.data::<RegExp>().filter(|regexp| {
        let (object, shared) = (regexp.object(), regexp.pattern.get().shared);
        object.shape_id() == shared.initial_shape.id()
            && shared.realm == vm.realm()
            && vm.is_intact(Protector::RegExp)
            && object.slot(LAST_INDEX.index).is_number()
    })
}

#[inline]
fn last_index(vm: &Vm, regexp: Data<RegExp>) -> Completion<usize> {
    let value = regexp.object().slot(LAST_INDEX.index);
    value.as_int().map_or_else(|| Ok(value.to_length(vm)? as usize), |int| Ok(int.max(0) as usize))
}

#[inline(always)]
fn set_last_index(vm: &Vm, regexp: Data<RegExp>, index: usize) -> Completion<()> {
    let object = regexp.object();
    if object.shape_id() != regexp.pattern.get().shared.initial_shape.id() {
        return object.set(vm, vm.names.last_index, index);
    }
    object.replace_named(vm, vm.names.last_index, LAST_INDEX, index.into());
    Ok(())
}

fn this_regexp(vm: &Vm, this: Value) -> Completion<Data<RegExp>> {
    receiver(vm, this, "RegExp")
}

fn this_object(vm: &Vm, this: Value) -> Completion<Object> {
    this.as_object().ok_or_else(|| incompatible_receiver(vm, this, "RegExp"))
}

/// <https://tc39.es/ecma262/#sec-isregexp>
#[inline]
pub(crate) fn is_regexp(vm: &Vm, value: Value) -> Completion<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    let matcher = object.get(vm, vm.symbols.r#match)?;
    Ok(if matcher.is_undefined() { object.data::<RegExp>().is_some() } else { matcher.to_boolean() })
}

/// The string that the `flags` property of any object gives.
#[derive(Clone, Copy)]
struct FlagsText(JsString);

impl FlagsText {
    fn of(vm: &Vm, regexp: Value) -> Completion<Self> {
        regexp.get(vm, vm.names.flags)?.to_string(vm).map(Self)
    }

    fn has(self, letter: u8) -> bool {
        self.0.chars().iter().any(|unit| unit == letter.into())
    }

    fn is_unicode(self) -> bool {
        self.has(b'u') || self.has(b'v')
    }
}

pub(crate) fn has_global_flag(vm: &Vm, value: Value) -> Completion<bool> {
    match untouched(vm, value) {
        Some(regexp) => Ok(regexp.flags().contains(Flags::GLOBAL)),
        None => Ok(FlagsText::of(vm, value)?.has(b'g')),
    }
}

/// `Construct(SpeciesConstructor(regexp, %RegExp%), …)` needs this first.
fn species_constructor(vm: &Vm, regexp: Object) -> Completion<Object> {
    Ok(regexp.species_constructor(vm)?.unwrap_or_else(|| vm.intrinsic(Intrinsic::RegExp)))
}

/// The matcher that <https://tc39.es/ecma262/#sec-regexpinitialize> installs. Without `flags`, it has `default`.
fn pattern_from(vm: &Vm, source: Value, flags: Value, default: Flags) -> Completion<Pattern> {
    let source = if source.is_undefined() { vm.empty_string() } else { source.to_string(vm)? };
    let flags = if flags.is_undefined() { default } else { pattern::parse_flags(vm, flags.to_string(vm)?)? };
    PatternData::checked(vm, source, flags)
}

/// <https://tc39.es/ecma262/#sec-regexpcreate>
pub(crate) fn create(vm: &Vm, source: Value, flags: Value) -> Completion<Object> {
    Ok(RegExp::new(vm, pattern_from(vm, source, flags, Flags::empty())?).object())
}

/// <https://tc39.es/ecma262/#sec-regexp-pattern-flags>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let (mut source, mut flags, mut default) = (args.get(0), args.get(1), Flags::empty());
    let (callee, is_regexp) = (args.callee().object(), is_regexp(vm, source)?);
    if args.new_target().is_none()
        && is_regexp
        && flags.is_undefined()
        && source.get(vm, vm.names.constructor)? == callee.into()
    {
        return Ok(source);
    }
    if let Some(regexp) = source.data::<RegExp>() {
        (source, default) = (regexp.source().into(), regexp.flags());
    } else if is_regexp {
        let model = source;
        source = model.get(vm, vm.names.source)?;
        if flags.is_undefined() {
            flags = model.get(vm, vm.names.flags)?;
        }
    }
    let Some(subclass) = subclass(args) else {
        return Ok(RegExp::new(vm, pattern_from(vm, source, flags, default)?).into());
    };
    let prototype = vm.prototype_from(subclass, &REGEXP_PROTOTYPE)?;
    let pattern = Field::new(pattern_from(vm, source, flags, default)?);
    let regexp = vm.new_data(prototype, RegExp { pattern, has_legacy_features: false }).object();
    regexp.add_named(vm, vm.names.last_index, Value::int(0), LAST_INDEX.attributes, Growth::Named);
    Ok(regexp.into())
}

/// <https://tc39.es/ecma262/#sec-regexp.prototype.compile>
fn compile(vm: &Vm, this: Value, args: Args) -> Completion {
    let regexp = this_regexp(vm, this)?;
    if !regexp.has_legacy_features || regexp.pattern.get().shared != Shared::get(vm) {
        return Err(vm.type_error("A RegExp of a subclass or of another realm cannot be recompiled"));
    }
    let pattern = match args.get(0).data::<RegExp>() {
        Some(model) if args.get(1).is_undefined() => PatternData::checked(vm, model.source(), model.flags())?,
        Some(_) => return Err(vm.type_error("Cannot supply flags when compiling one RegExp from another")),
        None => pattern_from(vm, args.get(0), args.get(1), Flags::empty())?,
    };
    regexp.pattern.set(pattern);
    set_last_index(vm, regexp, 0)?;
    Ok(this)
}
