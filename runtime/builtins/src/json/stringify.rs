//! `JSON.stringify`.

use gbc_core::*;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::RawJson;
use super::text::push_quoted;
use crate::support::unwrapped;

const MAX_GAP: usize = 10;
/// Up to this depth, a cycle is looked for in a list.
const SHALLOW: usize = 16;

const ALLOWANCE: usize = 64 << 10;

struct Serializer<'a> {
    vm: &'a Vm,
    out: StringBuilder,
    /// The length up to which the output is known to fit the limits.
    allowance: usize,
    replacer: Option<Object>,
    allowed_keys: Option<List<Key>>,
    gap: JsString,
    /// The objects that are being written. The frames that write them keep them alive.
    shallow: SmallVec<[Object; SHALLOW]>,
    deep: FxHashSet<Object>,
}

/// <https://tc39.es/ecma262/#sec-json.stringify>
pub(super) fn stringify(vm: &Vm, _: Value, args: Args) -> Completion {
    let replacer = args.get(1).as_object();
    let allowed_keys = match replacer {
        Some(list) if !list.is_callable() && args.get(1).is_array(vm)? => Some(allowed_keys(vm, list)?),
        _ => None,
    };
    let mut serializer = Serializer {
        vm,
        out: StringBuilder::with_capacity(1024),
        allowance: ALLOWANCE,
        replacer: replacer.filter(|replacer| replacer.is_callable()),
        allowed_keys,
        gap: gap(vm, args.get(2))?,
        shallow: SmallVec::new(),
        deep: FxHashSet::default(),
    };
    let (holder, key) = (vm.new_object(), vm.empty_string().to_key(vm));
    if serializer.replacer.is_some() {
        holder.define_field(vm, key, args.get(0))?;
    }
    let Some(value) = serializer.resolve(holder, key, args.get(0))? else { return Ok(Value::UNDEFINED) };
    serializer.value(value)?;
    Ok(serializer.out.finish(vm)?.into())
}

fn allowed_keys(vm: &Vm, list: Object) -> Completion<List<Key>> {
    let (keys, mut seen) = (List::new(vm), FxHashSet::default());
    for index in 0..list.length_of_array_like(vm)? {
        vm.poll()?;
        let item = list.get(vm, vm.integer_key(index))?;
        let primitive = unwrapped(item);
        if primitive.is_string() || primitive.is_number() {
            let key = item.to_string(vm)?.to_key(vm);
            if seen.insert(key) {
                keys.push(key);
            }
        }
    }
    Ok(keys)
}

/// Converts a Number or String object as scripts can observe, and unwraps a Boolean or BigInt object.
fn unwrap_primitive(vm: &Vm, value: Value) -> Completion {
    match value.data::<Wrapper>().map(|wrapper| wrapper.value) {
        Some(inner) if inner.is_number() => value.to_number(vm).map(Value::number),
        Some(inner) if inner.is_string() => value.to_string(vm).map(Value::from),
        Some(inner) if inner.as_symbol().is_none() => Ok(inner),
        _ => Ok(value),
    }
}

fn gap(vm: &Vm, space: Value) -> Completion<JsString> {
    Ok(match unwrap_primitive(vm, space)?.unpack() {
        Unpacked::Number(count) => {
            vm.string_from(Chars::Latin1(&[b' '; MAX_GAP][..MAX_GAP.min(count as usize)]))
        }
        Unpacked::String(text) => text.substring(vm, 0, text.len().min(MAX_GAP)),
        _ => vm.empty_string(),
    })
}

impl Serializer<'_> {
    /// The first half of <https://tc39.es/ecma262/#sec-serializejsonproperty>: what is to be written, if anything.
    #[inline(always)]
    fn resolve(&self, holder: Object, key: Key, mut value: Value) -> Completion<Option<Value>> {
        let vm = self.vm;
        if self.replacer.is_none() && (value.is_number() || value.is_string()) {
            return Ok(Some(value));
        }
        if value.is_object() || value.as_bigint().is_some() {
            let to_json = value.get_named(vm, vm.names.to_json)?;
            if to_json.is_callable() {
                value = vm.call(to_json, value, &[key.to_value(vm)])?;
            }
        }
        if let Some(replacer) = self.replacer {
            value = vm.call(replacer, holder, &[key.to_value(vm), value])?;
        }
        Ok(Some(value)
            .filter(|value| !value.is_undefined() && !value.is_callable() && value.as_symbol().is_none()))
    }

    #[inline(always)]
    fn ascii(&mut self, text: &str) {
        self.out.push_chars(Chars::Latin1(text.as_bytes()));
    }

    #[inline(always)]
    fn value(&mut self, value: Value) -> Completion<()> {
        match (value.as_string(), value.as_object()) {
            (Some(string), _) => push_quoted(self.vm, &mut self.out, string.chars()),
            (_, Some(object)) => self.object(object),
            _ => self.scalar(value),
        }
    }

    #[inline(never)]
    fn scalar(&mut self, value: Value) -> Completion<()> {
        match (value.as_int(), value.unpack()) {
            (Some(int), _) => self.ascii(itoa::Buffer::new().format(int)),
            (_, Unpacked::Number(number)) if number.is_finite() => {
                self.ascii(ryu_js::Buffer::new().format_finite(number))
            }
            (_, Unpacked::Boolean(true)) => self.ascii("true"),
            (_, Unpacked::Boolean(false)) => self.ascii("false"),
            (_, Unpacked::BigInt(_)) => {
                return Err(self.vm.type_error("Do not know how to serialize a BigInt"));
            }
            _ => self.ascii("null"),
        }
        Ok(())
    }

    #[inline(never)]
    fn object(&mut self, object: Object) -> Completion<()> {
        let vm = self.vm;
        vm.poll()?;
        let is_array = match object.kind() {
            Kind::Ordinary => false,
            Kind::Array => true,
            _ => {
                if let Some(raw) = object.data::<RawJson>() {
                    self.out.push(raw.text);
                    return Ok(());
                }
                let value = unwrap_primitive(vm, object.into())?;
                if !value.is_object() {
                    return self.value(value);
                }
                value.is_array(vm)?
            }
        };
        self.enter(object)?;
        self.out.push_unit(if is_array { b'[' } else { b'{' }.into());
        let has_content = if is_array { self.elements(object)? } else { self.properties(object)? };
        self.leave(object);
        if has_content {
            self.new_line();
        }
        self.out.push_unit(if is_array { b']' } else { b'}' }.into());
        Ok(())
    }

    fn enter(&mut self, object: Object) -> Completion<()> {
        let is_deep = self.shallow.len() == SHALLOW;
        if self.shallow.contains(&object) || (is_deep && !self.deep.insert(object)) {
            return Err(self.vm.type_error("Converting circular structure to JSON"));
        }
        if !is_deep {
            self.shallow.push(object);
        }
        Ok(())
    }

    fn leave(&mut self, object: Object) {
        if self.deep.is_empty() {
            self.shallow.pop();
        } else {
            self.deep.remove(&object);
        }
    }

    #[inline(always)]
    fn new_line(&mut self) {
        if !self.gap.is_empty() {
            self.ascii("\n");
            (0..self.shallow.len() + self.deep.len()).for_each(|_| self.out.push(self.gap));
        }
    }

    #[inline(always)]
    fn start_item(&mut self, is_first: bool) -> Completion<()> {
        if !is_first {
            self.out.push_unit(b','.into());
        }
        self.new_line();
        if self.out.len() > self.allowance {
            self.allowance = self.out.len() + ALLOWANCE;
            self.vm.poll()?;
            self.vm.check_string_length(self.out.len())?;
        }
        Ok(())
    }

    /// <https://tc39.es/ecma262/#sec-serializejsonarray>
    fn elements(&mut self, array: Object) -> Completion<bool> {
        let (vm, dense) = (self.vm, Value::from(array).as_array());
        let length = array.length_of_array_like(vm)?;
        // Each element takes at least a character and a comma.
        vm.check_string_length(length as usize * 2)?;
        for index in 0..length as u32 {
            self.start_item(index == 0)?;
            let key = Key::index(index);
            let element = match dense.and_then(|dense| dense.get(index)) {
                Some(element) => element,
                None => vm.poll().and_then(|()| array.get(vm, key))?,
            };
            self.value(self.resolve(array, key, element)?.unwrap_or(Value::NULL))?;
        }
        Ok(length > 0)
    }

    /// <https://tc39.es/ecma262/#sec-serializejsonobject>
    fn properties(&mut self, object: Object) -> Completion<bool> {
        let vm = self.vm;
        let keys = self.allowed_keys.map_or_else(|| object.enumerable_own_keys(vm), Ok)?;
        let plain_shape =
            Some(object.shape()).filter(|shape| shape.is_plain() && self.allowed_keys.is_none());
        let mut is_first = true;
        for (slot, key) in (0..).zip(keys.iter()) {
            let value =
                if plain_shape == Some(object.shape()) { object.slot(slot) } else { object.get(vm, key)? };
            let Some(value) = self.resolve(object, key, value)? else { continue };
            self.start_item(std::mem::take(&mut is_first))?;
            let name = key.as_string().map_or_else(|| key.to_value(vm).to_string(vm), Ok)?;
            push_quoted(vm, &mut self.out, name.chars())?;
            self.out.push_unit(b':'.into());
            if !self.gap.is_empty() {
                self.out.push_unit(b' '.into());
            }
            self.value(value)?;
        }
        Ok(!is_first)
    }
}
