//! `Iterator.zip` and `Iterator.zipKeyed`.

use gbc_core::*;

use super::helper::{Body, OpenIterator, close_after, new_helper};
use super::open_object;
use crate::support::{is_text, push_checked, require_object};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Shortest,
    Longest,
    Strict,
}
untraced!(Mode);

traced! {
    struct Zip {
        mode: Mode,
        sources: List<Gc<Managed<OpenIterator>>>,
        /// What stands in for each source that has ended. It may be short.
        padding: List,
        /// With keys, the results are objects.
        keys: Option<List<Key>>,
    }
}

impl Zip {
    /// Reads the options, and lets `open` add the sources and the padding. If that throws, they are closed.
    fn create(
        vm: &Vm,
        args: Args,
        keys: Option<List<Key>>,
        open: impl FnOnce(&Self, Object, Option<Object>) -> Completion<()>,
    ) -> Completion {
        let iterables = require_object(vm, args.get(0), "The iterables to zip")?;
        let option = |name| match args.get(1) {
            Value::UNDEFINED => Ok(Value::UNDEFINED),
            options => require_object(vm, options, "The options")?.get(vm, vm.key(name)),
        };
        let mode = match option("mode")? {
            mode if mode.is_undefined() || is_text(mode, "shortest") => Mode::Shortest,
            mode if is_text(mode, "longest") => Mode::Longest,
            mode if is_text(mode, "strict") => Mode::Strict,
            _ => return Err(vm.type_error("The mode must be \"shortest\", \"longest\" or \"strict\"")),
        };
        let padding = if mode == Mode::Longest { option("padding")? } else { Value::UNDEFINED };
        let padding =
            (!padding.is_undefined()).then(|| require_object(vm, padding, "The padding")).transpose()?;
        let zip = Self { mode, sources: List::new(vm), padding: List::new(vm), keys };
        open(&zip, iterables, padding).or_else(|thrown| zip.close_all(vm, Err(thrown)))?;
        new_helper(vm, zip)
    }

    fn add_source(&self, vm: &Vm, source: Value) -> Completion<()> {
        push_checked(vm, self.sources, vm.manage(OpenIterator::from(open_object(vm, source)?)))
    }

    /// <https://tc39.es/proposal-joint-iteration/#sec-closeall>
    fn close_all(&self, vm: &Vm, outcome: Completion<()>) -> Completion<()> {
        let sources = (0..self.sources.len()).rev().map(|index| self.sources.at(index));
        sources.fold(outcome, |outcome, source| close_after(vm, outcome, source.get()))
    }

    /// A value from each source, unless it is time to stop.
    fn next_values(&self, vm: &Vm) -> Completion<Option<List>> {
        let values = List::with_capacity(vm, self.sources.len());
        for (index, source) in self.sources.iter().enumerate() {
            match (source.step(vm)?, self.mode) {
                (Some(value), _) => values.push(value),
                (None, Mode::Longest) => values.push(self.padding.get(index).unwrap_or_default()),
                (None, Mode::Shortest) => return Ok(None),
                (None, Mode::Strict) => {
                    let mut others = self.sources.iter().skip(1);
                    let uneven =
                        index > 0 || others.try_fold(false, |uneven, other| Ok(uneven || other.skip(vm)?))?;
                    return if uneven {
                        Err(vm.type_error("The iterators to zip have different lengths"))
                    } else {
                        Ok(None)
                    };
                }
            }
        }
        Ok(self.sources.iter().any(|source| source.is_open()).then_some(values))
    }
}

impl Body for Zip {
    /// <https://tc39.es/proposal-joint-iteration/#sec-IteratorZip>
    fn step(&self, vm: &Vm) -> Completion<Option<Value>> {
        let values = match self.next_values(vm) {
            Ok(Some(values)) => values,
            ended => return self.close_all(vm, ended.map(drop)).map(|()| None),
        };
        let Some(keys) = self.keys else { return Ok(Some(vm.array_from(values).into())) };
        let object = vm.new_object_with(None);
        keys.iter().zip(values.iter()).try_for_each(|(key, value)| object.define_field(vm, key, value))?;
        Ok(Some(object.into()))
    }

    fn close(&self, vm: &Vm) -> Completion<()> {
        self.close_all(vm, Ok(()))
    }
}

/// <https://tc39.es/proposal-joint-iteration/#sec-iterator.zip>
pub fn zip(vm: &Vm, _: Value, args: Args) -> Completion {
    Zip::create(vm, args, None, |zip, iterables, padding| {
        let mut input = Iteration::of(vm, iterables.into())?;
        while let Some(source) = input.step(vm)? {
            if let Err(thrown) = zip.add_source(vm, source) {
                // The sources are closed before the input, and only once.
                let closed = zip.close_all(vm, Err(thrown));
                zip.sources.truncate(0);
                return close_after(vm, closed, input);
            }
        }
        let Some(padding) = padding else { return Ok(()) };
        let mut padding = Iteration::of(vm, padding.into())?;
        for _ in 0..zip.sources.len() {
            zip.padding.push(padding.step(vm)?.unwrap_or_default());
        }
        padding.close(vm)
    })
}

/// <https://tc39.es/proposal-joint-iteration/#sec-iterator.zipkeyed>
pub fn zip_keyed(vm: &Vm, _: Value, args: Args) -> Completion {
    let keys = List::new(vm);
    Zip::create(vm, args, Some(keys), |zip, iterables, padding| {
        let add = |key, source: Value| {
            if source.is_undefined() { Ok(()) } else { zip.add_source(vm, source).map(|()| keys.push(key)) }
        };
        iterables.for_each_enumerable(vm, |_| true, add)?;
        let Some(padding) = padding else { return Ok(()) };
        keys.iter().try_for_each(|key| padding.get(vm, key).map(|value| zip.padding.push(value)))
    })
}
