//! Objects: what each kind shows before its properties, and then those.

use gbc_builtins::binary::type_name;
use gbc_builtins::collections::CollectionIterator;
use gbc_builtins::collections::map::Map;
use gbc_builtins::collections::set::Set;
use gbc_builtins::date::{Date, iso_string};
use gbc_builtins::regexp::{REGEXP_PROTOTYPE, RegExp};
use gbc_core::*;

use super::error::is_error;
use super::layout::{Align, Block};
use super::name::{Name, quiet_get};
use super::{Inspector, class_of, primitive};

/// How an object begins.
enum Head {
    /// Text that says all, unless there are properties, and the style that it then has.
    Text(String, String),
    /// A title before square brackets, and how many items there are.
    List(String, usize),
    /// A title before braces, and how many entries the object has apart from its properties.
    Record(String, usize),
}

impl Inspector<'_> {
    pub(super) fn object(&mut self, object: Object) -> Completion<String> {
        let (name, mut keys) = (self.name(object)?, self.keys(object)?);
        let head = if is_error(self.vm, object) {
            let text;
            (text, keys) = self.error(object, &name, keys)?;
            Head::Text(text, String::new())
        } else {
            self.head(object, &name)?
        };
        let spaced = |title: String, bracket| {
            if title.is_empty() { format!("{bracket}") } else { format!("{title} {bracket}") }
        };
        let (base, opening, closing, size) = match head {
            Head::Text(text, style) if keys.is_empty() => return Ok(self.paint(&style, text)),
            Head::Text(text, _) => (text, "{".into(), '}', 0),
            Head::List(title, size) => (String::new(), spaced(title, '['), ']', size),
            Head::Record(title, size) => (String::new(), spaced(title, '{'), '}', size),
        };
        let inherited = self.inherited_keys(object)?;
        if size == 0 && keys.is_empty() && inherited.is_none() {
            return Ok(format!("{opening}{closing}"));
        }
        if self.is_too_deep() {
            let title = name.title(if closing == ']' { "Array" } else { "Object" }, None);
            return Ok(self.special(if name.class.is_some() { format!("[{title}]") } else { title }));
        }

        let depth = self.open.len();
        self.last_opened = depth;
        self.open.push(object);
        let mut entries = self.inner_entries(object, size)?;
        let item_count = entries.len();
        for key in keys.iter() {
            entries.push(self.property(object, object, key, closing == '}')?);
        }
        for (holder, key) in inherited.iter().flat_map(|it| it.holders.iter().zip(it.keys.iter())) {
            entries.push(self.property(object, holder, key, true)?);
        }
        self.open.pop();
        self.sort(&mut entries[if closing == ']' { item_count } else { 0 }..])?;

        let reference = self.reference_number(object).map(|number| self.special(format!("<ref *{number}>")));
        let (base, opening) = match reference {
            Some(mark) if self.options.compact == super::Compact::Always => {
                (base, format!("{mark} {opening}"))
            }
            Some(mark) => (format!("{mark} {base}").trim_end().into(), opening),
            None => (base, opening),
        };
        let is_cut_short = entries.len() > self.options.max_array_length;
        let columns = (closing == ']').then(|| self.alignment(object, entries.len()));
        let block = Block { base, opening, closing, entries, columns, is_cut_short };
        Ok(block.lay_out(self.options, self.indentation, self.last_opened - depth))
    }

    pub(super) fn proxy_parts(
        &mut self,
        proxy: Object,
        target: Object,
        handler: Object,
    ) -> Completion<String> {
        if self.is_too_deep() {
            return Ok(self.special("Proxy [Array]"));
        }
        let depth = self.open.len();
        self.last_opened = depth;
        self.open.push(proxy);
        let entries = vec![self.nested(target.into())?, self.nested(handler.into())?];
        self.open.pop();
        let (base, opening) = (String::new(), "Proxy [".into());
        let block = Block { base, opening, closing: ']', entries, columns: None, is_cut_short: false };
        Ok(block.lay_out(self.options, self.indentation, self.last_opened - depth))
    }

    /// An object with prototypes but no constructor is known by the first of them.
    fn name(&self, object: Object) -> Completion<Name> {
        let mut name = Name::of(self.vm, object)?;
        if let (None, Some(prototype)) = (&name.class, object.prototype()) {
            let mut options = self.options.with_depth(-1.0);
            (options.custom_inspect, options.colors) = (false, false);
            let shown = if self.is_too_deep() {
                "Complex prototype".into()
            } else {
                super::inspect_with(self.vm, prototype.into(), &options)?
            };
            name.class = Some(format!("{} <{shown}>", class_of(object)));
        }
        Ok(name)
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
            Head::Text(name.function(vm, object), "special".into())
        } else if let Some(map) = object.data::<Map>() {
            collection("Map", map.table.size())
        } else if let Some(set) = object.data::<Set>() {
            collection("Set", set.table.size())
        } else if let Some(date) = object.data::<Date>() {
            let text = date.time().map_or("Invalid Date".into(), iso_string);
            Head::Text(name.before("Date", text), "date".into())
        } else if let Some(regexp) = object.data::<RegExp>() {
            let source =
                vm.built_in(&REGEXP_PROTOTYPE).get_with_receiver(vm, vm.names.source, object.into())?;
            let text = format!("/{}/{}", source.to_string(vm)?, regexp.flags());
            Head::Text(name.before("RegExp", text), "regexp".into())
        } else if let Some(wrapper) = object.data::<Wrapper>() {
            let (kind, mut plain) = (class_of(object), *self.options);
            plain.colors = false;
            let text = name.wrapper(kind, &primitive::show(vm, &plain, wrapper.value, 0)?);
            Head::Text(text, kind.to_lowercase())
        } else if let Some((gives_entries, _)) = remaining_items(vm, object, 0) {
            let title = class_of(object);
            Head::Record(
                format!(
                    "[{}]",
                    if gives_entries { title.replace("Iterator", "Entries") } else { title.into() }
                ),
                1,
            )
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
            let mut entries = self.items((0..size).map_while(|index| array.get_element(vm, index)), size)?;
            if self.options.show_hidden {
                let (unit, offset) = (array.kind().element_size(), array.byte_offset);
                let sizes = [("BYTES_PER_ELEMENT", unit), ("length", size), ("byteLength", size * unit)];
                entries.extend(
                    sizes.into_iter().chain([("byteOffset", offset)]).map(|(name, n)| self.size(name, n)),
                );
                let length = self.size("byteLength", array.buffer.byte_length());
                entries.push(format!("[buffer]: ArrayBuffer {{ {length} }}"));
            }
            Ok(entries)
        } else if let Some((_, items)) = remaining_items(vm, object, usize::MAX) {
            self.items(items.iter(), items.len())
        } else if let Some(map) = object.data::<Map>() {
            self.pairs(map.table.entries(), size)
        } else if let Some(set) = object.data::<Set>() {
            self.items(set.table.entries().map(|(item, _)| item), size)
        } else if let Some(promise) = object.data::<Promise>() {
            Ok(vec![match promise.state() {
                PromiseState::Pending => self.special("<pending>"),
                PromiseState::Fulfilled => self.nested(promise.result())?,
                PromiseState::Rejected => {
                    format!("{} {}", self.special("<rejected>"), self.nested(promise.result())?)
                }
            }])
        } else if let Some(buffer) = object.data::<ArrayBuffer>() {
            Ok(vec![self.buffer_contents(&buffer), self.size("byteLength", buffer.byte_length())])
        } else if let Some(view) = object.data::<DataView>() {
            let (length, buffer) = (view.byte_length().unwrap_or(0), self.nested(view.buffer.into())?);
            Ok(vec![
                self.size("byteLength", length),
                self.size("byteOffset", view.byte_offset),
                format!("[buffer]: {buffer}"),
            ])
        } else {
            Ok(has_state(object).then(|| self.special("<items unknown>")).into_iter().collect())
        }
    }

    fn size(&self, name: &str, size: usize) -> String {
        format!("[{name}]: {}", self.paint("number", size.to_string()))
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
    matches!(
        class_of(object),
        "Promise" | "ArrayBuffer" | "SharedArrayBuffer" | "DataView" | "WeakMap" | "WeakSet"
    )
}

/// Whether the iterator of a Map or Set gives entries, and up to `limit` of the items that it has yet to
/// give.
fn remaining_items(vm: &Vm, object: Object, limit: usize) -> Option<(bool, List)> {
    match object.data::<CollectionIterator<Map>>() {
        Some(iterator) => Some(iterator.preview(vm, limit)),
        None => Some(object.data::<CollectionIterator<Set>>()?.preview(vm, limit)),
    }
}
