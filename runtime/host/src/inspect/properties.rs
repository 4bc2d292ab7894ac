//! Which properties of an object are shown, and how.

use gbc_builtins::support::is_text;
use gbc_core::*;

use super::style::width;
use super::{Compact, Inspector, primitive};

/// The properties of prototypes that `showHidden` adds: each key, and the prototype that has it.
pub struct Inherited {
    pub holders: List<Object>,
    pub keys: List<Key>,
}

impl Inspector<'_> {
    /// The own keys, without the indices that are shown as items.
    pub(super) fn keys(&self, object: Object) -> Completion<List<Key>> {
        let (vm, all) = (self.vm, List::new(self.vm));
        if gbc_modules::is_namespace(object) {
            // A deferred module is not run for the sake of being shown.
            gbc_modules::namespace_keys(vm, object, all)?;
            return Ok(all);
        }
        if object.data::<MappedArguments>().is_some() {
            return object.enumerable_own_keys(vm);
        }
        object.ordinary_own_keys(vm, all)?;
        let has_items = object.kind() == Kind::Array;
        let is_listed = |key| object.ordinary_get_own(vm, key).is_some_and(Property::is_enumerable);
        let is_shown = |&key: &Key| {
            !(has_items && key.as_index().is_some()) && (self.options.show_hidden || is_listed(key))
        };
        Ok(List::collect(vm, all.iter().filter(is_shown)))
    }

    /// What the nearest prototypes that a script wrote have, apart from methods.
    pub(super) fn inherited_keys(&self, object: Object) -> Completion<Option<Inherited>> {
        let Some(vm) = self.options.show_hidden.then_some(self.vm) else { return Ok(None) };
        let (holders, keys) = (List::new(vm), List::new(vm));
        let is_scripted = |holder: &Object| {
            let constructor = holder.ordinary_get_own(vm, vm.names.constructor).and_then(Property::value);
            constructor.is_none_or(|constructor| constructor.as_closure().is_some())
        };
        for holder in object.chain().skip(1).take(3).take_while(is_scripted) {
            let own = List::new(vm);
            holder.ordinary_own_keys(vm, own)?;
            for key in own.iter() {
                let nearest = object.chain().find(|nearer| nearer.ordinary_get_own(vm, key).is_some());
                let value = holder.ordinary_get_own(vm, key).and_then(Property::value);
                if nearest == Some(holder) && !value.is_some_and(Value::is_callable) {
                    holders.push(holder);
                    keys.push(key);
                }
            }
        }
        Ok((!keys.is_empty()).then_some(Inherited { holders, keys }))
    }

    /// Such as `name: 1`. In the dense layout, the value of a record's property hangs below a long line.
    pub(super) fn property(
        &mut self,
        object: Object,
        holder: Object,
        key: Key,
        is_record: bool,
    ) -> Completion<String> {
        let is_hidden = holder.ordinary_get_own(self.vm, key).is_some_and(|own| !own.is_enumerable());
        let label =
            if is_hidden { format!("[{key}]") } else { primitive::show_key(self.vm, self.options, key) };
        let may_hang = is_record && self.options.compact == Compact::Always;
        self.indentation += usize::from(may_hang);
        let content = self.content(object, holder, key)?;
        self.indentation -= usize::from(may_hang);
        Ok(if may_hang && width(&content) > self.options.break_length {
            format!("{label}:\n{}{content}", " ".repeat(self.indentation + 3))
        } else {
            [&label, ": ", &content].concat()
        })
    }

    /// The value of a property of `holder`, or which accessors it has.
    pub(super) fn content(&mut self, object: Object, holder: Object, key: Key) -> Completion<String> {
        let property = match holder.get_own_property(self.vm, key) {
            Ok(property) => property,
            // Only an export in its dead zone throws here.
            Err(thrown) => return self.vm.catch(thrown).map(|_| self.special("<uninitialized>")),
        };
        match property.map_or(Content::Data(Value::UNDEFINED), |property| property.content) {
            Content::Data(value) => self.nested(value),
            Content::Accessor { getter: Some(getter), setter } => {
                self.getter(object, getter, setter.is_some())
            }
            Content::Accessor { setter: Some(_), .. } => Ok(self.special("[Setter]")),
            Content::Accessor { .. } => self.nested(Value::UNDEFINED),
        }
    }

    fn getter(&mut self, object: Object, getter: Object, has_setter: bool) -> Completion<String> {
        let (label, wanted) = (if has_setter { "Getter/Setter" } else { "Getter" }, self.options.getters);
        if wanted.as_boolean() != Some(true) && !is_text(wanted, if has_setter { "set" } else { "get" }) {
            return Ok(self.special(format!("[{label}]")));
        }
        Ok(match self.vm.outcome(self.vm.call(getter, object, &[]))? {
            Ok(value) if value.is_object() => {
                format!("{} {}", self.special(format!("[{label}]")), self.nested(value)?)
            }
            Ok(value) => {
                format!("{} {}{}", self.special(format!("[{label}:")), self.nested(value)?, self.special("]"))
            }
            Err(error) => format!("[{label}: <Inspection threw ({})>]", self.nested(error)?),
        })
    }

    pub(super) fn sort(&self, entries: &mut [String]) -> Completion<()> {
        let (vm, sorted) = (self.vm, self.options.sorted);
        if sorted.is_callable() {
            let texts = vm.array_from(List::collect(vm, entries.iter().map(|entry| vm.string(entry).into())));
            let texts = vm.invoke(texts, vm.key("sort"), &[sorted])?.to_object(vm)?;
            for (entry, index) in entries.iter_mut().zip(0..) {
                *entry = texts.get(vm, Key::index(index))?.to_string(vm)?.to_string();
            }
        } else if sorted.to_boolean() {
            entries.sort_unstable();
        }
        Ok(())
    }
}
