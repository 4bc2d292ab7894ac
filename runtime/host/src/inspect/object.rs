//! Objects: what each kind shows before its properties, and then those.

use gbc_builtins::binary::{DataView, type_name};
use gbc_builtins::collections::map::Map;
use gbc_builtins::collections::set::Set;
use gbc_builtins::date::{Date, iso_string};
use gbc_builtins::regexp::{REGEXP_PROTOTYPE, RegExp};
use gbc_builtins::weak::map::WeakMap;
use gbc_builtins::weak::set::WeakSet;
use gbc_core::*;

use super::collections::buffer_entries;
use super::error::is_error;
use super::layout::{Align, Block};
use super::name::{Name, quiet_get};
use super::{Inspector, MAX_ITEMS, primitive};

/// How an object begins.
enum Head {
    /// Text that says all, unless there are properties.
    Text(String),
    /// A title before square brackets, and how many items there are.
    List(String, usize),
    /// A title before braces, and how many entries the object has apart from its properties.
    Record(String, usize),
}

impl Inspector<'_> {
    pub(super) fn object(&mut self, object: Object) -> Completion<String> {
        let (name, mut keys) = (Name::of(self.vm, object), self.keys(object)?);
        let head = if is_error(self.vm, object) {
            let text;
            (text, keys) = self.error(object, &name, keys)?;
            Head::Text(text)
        } else {
            self.head(object, &name)?
        };
        let spaced = |title: String, bracket| {
            if title.is_empty() { format!("{bracket}") } else { format!("{title} {bracket}") }
        };
        let (base, opening, closing, size) = match head {
            Head::Text(text) if keys.is_empty() => return Ok(text),
            Head::Text(text) => (text, "{".into(), '}', 0),
            Head::List(title, size) => (String::new(), spaced(title, '['), ']', size),
            Head::Record(title, size) => (String::new(), spaced(title, '{'), '}', size),
        };
        if size == 0 && keys.is_empty() {
            return Ok(format!("{opening}{closing}"));
        }
        if self.is_too_deep() {
            let title = name.title(if closing == ']' { "Array" } else { "Object" }, None);
            return Ok(if name.class.is_some() { format!("[{title}]") } else { title });
        }

        let depth = self.open.len();
        self.last_opened = depth;
        self.open.push(object);
        let mut entries = self.inner_entries(object, size)?;
        let is_cut_short = closing == ']' && entries.len() + keys.len() > MAX_ITEMS;
        for key in keys.iter() {
            let is_hidden = object.ordinary_get_own(self.vm, key).is_some_and(|own| !own.is_enumerable());
            let label = if is_hidden { format!("[{key}]") } else { primitive::show_key(key) };
            entries.push(format!("{label}: {}", self.content(object, key)?));
        }
        self.open.pop();

        let base = match self.reference_number(object) {
            Some(number) => format!("<ref *{number}> {base}").trim_end().into(),
            None => base,
        };
        let columns = (closing == ']').then(|| self.alignment(object, entries.len()));
        let block = Block { base, opening, closing, entries, columns, is_cut_short };
        Ok(block.lay_out(self.indentation, self.last_opened - depth))
    }

    /// The enumerable own keys, without the indices that are shown as items.
    fn keys(&self, object: Object) -> Completion<List<Key>> {
        let (vm, all) = (self.vm, List::new(self.vm));
        if gbc_modules::is_namespace(object) {
            // A deferred module is not run for the sake of being shown.
            gbc_modules::namespace_keys(vm, object, all)?;
            return Ok(all);
        }
        if object.data::<MappedArguments>().is_some() {
            return object.enumerable_own_keys(vm);
        }
        object.ordinary_own_keys(vm, all);
        let has_items = object.kind() == Kind::Array;
        let is_shown = |&key: &Key| {
            !(has_items && key.as_index().is_some())
                && object.ordinary_get_own(vm, key).is_some_and(Property::is_enumerable)
        };
        Ok(List::collect(vm, all.iter().filter(is_shown)))
    }

    fn head(&self, object: Object, name: &Name) -> Completion<Head> {
        let vm = self.vm;
        let record = |kind, size| Head::Record(name.title(kind, None), size);
        let collection = |kind, size: u32| Head::Record(name.title(kind, Some(size as usize)), size as usize);
        let length = || {
            quiet_get(vm, object, vm.names.length).and_then(Value::as_number).unwrap_or(0.0) as u32 as usize
        };
        Ok(if object.kind() == Kind::Array {
            Head::List(
                if name.is_plain("Array") { String::new() } else { name.title("Array", Some(length())) },
                length(),
            )
        } else if object.kind() == Kind::Arguments || object.data::<MappedArguments>().is_some() {
            Head::Record("[Arguments]".into(), 0)
        } else if let Some(array) = object.as_typed_array() {
            let length = array.length().unwrap_or(0);
            Head::List(name.title(type_name(array), Some(length)), length)
        } else if object.is_callable() {
            Head::Text(name.function(vm, object))
        } else if let Some(map) = object.data::<Map>() {
            collection("Map", map.table.size())
        } else if let Some(set) = object.data::<Set>() {
            collection("Set", set.table.size())
        } else if let Some(date) = object.data::<Date>() {
            Head::Text(name.before("Date", date.time().map_or("Invalid Date".into(), iso_string)))
        } else if let Some(regexp) = object.data::<RegExp>() {
            let source =
                vm.built_in(&REGEXP_PROTOTYPE).get_with_receiver(vm, vm.names.source, object.into())?;
            Head::Text(name.before("RegExp", format!("/{}/{}", source.to_string(vm)?, regexp.flags())))
        } else if let Some(wrapper) = object.data::<Wrapper>() {
            Head::Text(name.wrapper(wrapper_kind(wrapper.value), &primitive::show(vm, wrapper.value, 0)?))
        } else if gbc_modules::is_namespace(object) {
            record(name.tag.as_deref().unwrap_or("Module"), 0)
        } else if name.is_plain("Object") {
            Head::Record(String::new(), usize::from(has_state(object)))
        } else {
            record("Object", usize::from(has_state(object)))
        })
    }

    /// What is in the object apart from its properties.
    fn inner_entries(&mut self, object: Object, size: usize) -> Completion<Vec<String>> {
        let vm = self.vm;
        if object.kind() == Kind::Array {
            self.array_items(object, size)
        } else if let Some(array) = object.as_typed_array() {
            self.items((0..size).map_while(|index| array.get_element(vm, index)), size)
        } else if let Some(map) = object.data::<Map>() {
            self.pairs(map.table.entries(), size)
        } else if let Some(set) = object.data::<Set>() {
            self.items(set.table.entries().map(|(item, _)| item), size)
        } else if let Some(promise) = object.data::<Promise>() {
            Ok(vec![match promise.state() {
                PromiseState::Pending => "<pending>".into(),
                PromiseState::Fulfilled => self.nested(promise.result())?,
                PromiseState::Rejected => format!("<rejected> {}", self.nested(promise.result())?),
            }])
        } else if let Some(buffer) = object.data::<ArrayBuffer>() {
            Ok(buffer_entries(&buffer))
        } else if let Some(view) = object.data::<DataView>() {
            let (length, buffer) = (view.byte_length().unwrap_or(0), self.nested(view.buffer.into())?);
            Ok(vec![
                format!("[byteLength]: {length}"),
                format!("[byteOffset]: {}", view.byte_offset),
                format!("[buffer]: {buffer}"),
            ])
        } else {
            Ok(has_state(object).then(|| "<items unknown>".into()).into_iter().collect())
        }
    }

    /// The value of an own property, or which accessors it has.
    pub(super) fn content(&mut self, object: Object, key: Key) -> Completion<String> {
        let property = match object.get_own_property(self.vm, key) {
            Ok(property) => property,
            // Only an export in its dead zone throws here.
            Err(thrown) => return self.vm.catch(thrown).map(|_| "<uninitialized>".into()),
        };
        match property.map_or(Content::Data(Value::UNDEFINED), |property| property.content) {
            Content::Data(value) => self.nested(value),
            Content::Accessor { getter: Some(_), setter: Some(_) } => Ok("[Getter/Setter]".into()),
            Content::Accessor { getter: Some(_), .. } => Ok("[Getter]".into()),
            Content::Accessor { setter: Some(_), .. } => Ok("[Setter]".into()),
            Content::Accessor { .. } => Ok("undefined".into()),
        }
    }

    /// Numbers line up on the right.
    fn alignment(&self, list: Object, count: usize) -> Align {
        let is_numeric = |index| {
            let item =
                list.get_own_property(self.vm, Key::index(index)).ok().flatten().and_then(Property::value);
            item.is_some_and(|item| item.is_number() || item.as_bigint().is_some())
        };
        if (0..count as u32).all(is_numeric) { Align::Right } else { Align::Left }
    }
}

fn has_state(object: Object) -> bool {
    object.data::<Promise>().is_some()
        || object.data::<ArrayBuffer>().is_some()
        || object.data::<DataView>().is_some()
        || object.data::<WeakMap>().is_some()
        || object.data::<WeakSet>().is_some()
}

fn wrapper_kind(value: Value) -> &'static str {
    match value.unpack() {
        Unpacked::Boolean(_) => "Boolean",
        Unpacked::Number(_) => "Number",
        Unpacked::String(_) => "String",
        Unpacked::BigInt(_) => "BigInt",
        _ => "Symbol",
    }
}
