//! The options of `util.inspect`, and the function itself.

use gbc_core::members::*;
use gbc_core::*;

use super::style::{self, Style};

#[derive(Clone, Copy, PartialEq)]
pub enum Compact {
    /// So many innermost levels may share a line.
    Levels(usize),
    /// Anything that fits shares a line, and brackets get no lines of their own.
    Always,
}

/// It holds values, so it must stay on the stack.
#[derive(Clone, Copy)]
pub struct Options {
    pub show_hidden: bool,
    /// Infinite for no limit.
    pub depth: f64,
    pub colors: bool,
    pub custom_inspect: bool,
    pub show_proxy: bool,
    pub max_array_length: usize,
    pub max_string_length: usize,
    pub break_length: usize,
    pub compact: Compact,
    /// A boolean or a comparison.
    pub sorted: Value,
    /// A boolean, `'get'` or `'set'`.
    pub getters: Value,
    pub numeric_separator: bool,
    /// What the caller passed, whose other properties reach custom functions.
    given: Option<Object>,
}

traced! {
    /// `inspect.defaultOptions`, once a script has asked for it.
    #[derive(Default)]
    struct Defaults {
        object: Field<Option<Object>>,
    }
}

pub static INSPECT: Blueprint = Blueprint::function(
    Native::new("inspect", 2, inspect),
    &[&[
        computed("custom", |vm| custom_symbol(vm).into()).with(Attributes::PLAIN),
        accessor("defaultOptions", |vm, _, _| default_options(vm).map(Value::from), set_default_options),
        computed("colors", style::colors).with(Attributes::PLAIN),
        computed("styles", style::styles).with(Attributes::PLAIN),
    ]],
);

pub fn custom_symbol(vm: &Vm) -> Symbol {
    let name = vm.string("nodejs.util.inspect.custom");
    gbc_builtins::symbol::registered_symbol(vm, name)
}

fn inspect(vm: &Vm, _: Value, args: Args) -> Completion {
    let mut options = Options::current(vm)?;
    // The old form is `inspect(value, showHidden, depth, colors)`.
    for (index, name) in [(1, "showHidden"), (2, "depth"), (3, "colors")] {
        if !args.get(index).is_undefined() && !args.get(index).is_object() {
            options.set(vm, name, args.get(index))?;
        }
    }
    crate::format::to_value(vm, &super::inspect_with(vm, args.get(0), &options.with(vm, args.get(1))?)?)
}

fn default_options(vm: &Vm) -> Completion<Object> {
    let defaults = vm.extension::<Defaults>();
    let object = defaults.object.get().map_or_else(|| Options::USUAL.to_object(vm), Ok)?;
    defaults.object.set(Some(object));
    Ok(object)
}

fn set_default_options(vm: &Vm, _: Value, args: Args) -> Completion {
    let given = gbc_builtins::support::require_object(vm, args.get(0), "The default options")?;
    assign(vm, default_options(vm)?, given).map(|()| Value::UNDEFINED)
}

fn assign(vm: &Vm, target: Object, source: Object) -> Completion<()> {
    source.enumerable_own_keys(vm)?.iter().try_for_each(|key| target.set(vm, key, source.get(vm, key)?))
}

impl Options {
    const USUAL: Self = Self {
        show_hidden: false,
        depth: 2.0,
        colors: false,
        custom_inspect: true,
        show_proxy: false,
        max_array_length: 100,
        max_string_length: 10_000,
        break_length: 80,
        compact: Compact::Levels(3),
        sorted: Value::boolean(false),
        getters: Value::boolean(false),
        numeric_separator: false,
        given: None,
    };

    pub fn current(vm: &Vm) -> Completion<Self> {
        let defaults = vm.extension::<Defaults>().object.get();
        Ok(Self { given: None, ..Self::USUAL.with(vm, defaults.map(Value::from).unwrap_or_default())? })
    }

    /// With the properties of `given`, if that is an object.
    pub fn with(mut self, vm: &Vm, given: Value) -> Completion<Self> {
        let Some(given) = given.as_object() else { return Ok(self) };
        for key in given.enumerable_own_keys(vm)?.iter() {
            self.set(vm, &key.to_string(), given.get(vm, key)?)?;
        }
        Ok(Self { given: Some(given), ..self })
    }

    pub fn with_depth(self, depth: f64) -> Self {
        Self { depth, ..self }
    }

    fn set(&mut self, vm: &Vm, name: &str, value: Value) -> Completion<()> {
        let limit = || if value.is_nullish() { Ok(f64::INFINITY) } else { value.to_number(vm) };
        match name {
            "showHidden" => self.show_hidden = value.to_boolean(),
            "depth" => self.depth = limit()?,
            "colors" => self.colors = value.to_boolean(),
            "customInspect" => self.custom_inspect = value.to_boolean(),
            "showProxy" => self.show_proxy = value.to_boolean(),
            "maxArrayLength" => self.max_array_length = limit()? as usize,
            "maxStringLength" => self.max_string_length = limit()? as usize,
            "breakLength" => self.break_length = limit()? as usize,
            "compact" if value.as_boolean() == Some(true) => self.compact = Compact::Always,
            "compact" => self.compact = Compact::Levels(value.to_number(vm)? as usize),
            "sorted" => self.sorted = value,
            "getters" => self.getters = value,
            "numericSeparator" => self.numeric_separator = value.to_boolean(),
            _ => {}
        }
        Ok(())
    }

    fn to_object(self, vm: &Vm) -> Completion<Object> {
        let count = |count| Value::number(if count == usize::MAX { f64::INFINITY } else { count as f64 });
        let compact = match self.compact {
            Compact::Levels(levels @ 1..) => count(levels),
            compact => (compact == Compact::Always).into(),
        };
        let fields = [
            ("showHidden", self.show_hidden.into()),
            ("depth", if self.depth == f64::INFINITY { Value::NULL } else { Value::number(self.depth) }),
            ("colors", self.colors.into()),
            ("customInspect", self.custom_inspect.into()),
            ("showProxy", self.show_proxy.into()),
            ("maxArrayLength", count(self.max_array_length)),
            ("maxStringLength", count(self.max_string_length)),
            ("breakLength", count(self.break_length)),
            ("compact", compact),
            ("sorted", self.sorted),
            ("getters", self.getters),
            ("numericSeparator", self.numeric_separator.into()),
        ];
        let object = vm.new_object();
        self.given.map_or(Ok(()), |given| assign(vm, object, given))?;
        fields.into_iter().try_for_each(|(name, value)| object.define_field(vm, vm.key(name), value))?;
        Ok(object)
    }

    /// Calls an object's own `inspect.custom`, which may show `depth` more levels.
    pub(super) fn call_custom(self, vm: &Vm, custom: Value, receiver: Object, depth: f64) -> Completion {
        static PLAIN: Blueprint =
            Blueprint::function(Native::new("stylize", 2, |_, _, args| Ok(args.get(0))), &[]);
        static COLORED: Blueprint = Blueprint::function(Native::new("stylize", 2, stylize), &[]);
        let options = self.to_object(vm)?;
        options.define_field(
            vm,
            vm.key("stylize"),
            vm.built_in(if self.colors { &COLORED } else { &PLAIN }),
        )?;
        let depth = if depth == f64::INFINITY { Value::NULL } else { Value::number(depth) };
        vm.call(custom, receiver, &[depth, options.into(), vm.built_in(&INSPECT).into()])
    }

    pub(super) fn paint(&self, vm: &Vm, style: Style, text: impl Into<String>) -> String {
        if self.colors { style::paint(vm, style, text.into()) } else { text.into() }
    }
}

fn stylize(vm: &Vm, _: Value, args: Args) -> Completion {
    let (text, style) = (args.get(0).to_string(vm)?.to_string(), args.get(1).to_string(vm)?.to_string());
    crate::format::to_value(vm, &style::paint(vm, &style, text))
}
