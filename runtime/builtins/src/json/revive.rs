//! The reviver of `JSON.parse`, and the source text that it is shown.

use std::ops::Range;

use gbc_core::*;
use rustc_hash::FxHashMap;

/// A JSON Parse Record.
struct Record {
    source: Range<usize>,
    /// The index of the first record that is not inside this one.
    end: usize,
}

/// A record for each value, in the order of the text.
pub(super) struct Records {
    records: Vec<Record>,
    keys: List<Key>,
    values: List,
}

impl Records {
    pub fn open(&mut self, key: Key, start: usize) -> usize {
        self.keys.push(key);
        self.values.push(Value::UNDEFINED);
        self.records.push(Record { source: start..start, end: 0 });
        self.records.len() - 1
    }

    pub fn close(&mut self, index: usize, value: Value, end: usize) {
        self.values.set(index, value);
        self.records[index] =
            Record { source: self.records[index].source.start..end, end: self.records.len() };
    }

    /// The records directly inside `parent`. Of those with one key, the last counts.
    fn children(&self, parent: usize) -> FxHashMap<Key, usize> {
        let inside = |index: usize| (index < self.records[parent].end).then_some(index);
        let children = std::iter::successors(inside(parent + 1), |&child| inside(self.records[child].end));
        children.map(|child| (self.keys.at(child), child)).collect()
    }
}

struct Reviver<'a> {
    vm: &'a Vm,
    function: Value,
    text: JsString,
    records: Records,
}

pub(super) fn parse_and_revive(vm: &Vm, text: JsString, function: Value) -> Completion {
    let mut records = Records { records: Vec::new(), keys: List::new(vm), values: List::new(vm) };
    let value = super::parse::parse(vm, text, Some(&mut records))?;
    let (root, key) = (vm.new_object(), vm.key(""));
    root.define_field(vm, key, value)?;
    Reviver { vm, function, text, records }.internalize(root, key, Some(0))
}

impl Reviver<'_> {
    /// <https://tc39.es/ecma262/#sec-internalizejsonproperty>
    fn internalize(&self, holder: Object, key: Key, record: Option<usize>) -> Completion {
        let vm = self.vm;
        vm.poll()?;
        let (value, context) = (holder.get(vm, key)?, vm.new_object());
        let record = record.filter(|&record| self.records.values.at(record).same_value(value));
        if let Some(object) = value.as_object() {
            let children = record.map(|record| self.records.children(record)).unwrap_or_default();
            let revise = |key| match self.internalize(object, key, children.get(&key).copied())? {
                Value::UNDEFINED => object.delete(vm, key).map(drop),
                revived => object.create_data_property(vm, key, revived).map(drop),
            };
            if value.is_array(vm)? {
                (0..object.length_of_array_like(vm)?)
                    .map(|index| vm.integer_key(index))
                    .try_for_each(revise)?;
            } else {
                object.enumerable_own_keys(vm)?.iter().try_for_each(revise)?;
            }
        } else if let Some(Record { source, .. }) = record.map(|record| &self.records.records[record]) {
            context.define_field(vm, vm.names.source, self.text.substring(vm, source.start, source.end))?;
        }
        vm.call(self.function, holder, &[key.to_value(vm), value, context.into()])
    }
}
