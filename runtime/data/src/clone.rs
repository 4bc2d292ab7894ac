//! <https://html.spec.whatwg.org/multipage/structured-data.html#safe-passing-of-structured-data>

use gbc_builtins::binary::{ARRAY_BUFFER_PROTOTYPE, new_typed_array};
use gbc_builtins::collections::map::{MAP_PROTOTYPE, Map, new_map};
use gbc_builtins::collections::set::{SET_PROTOTYPE, Set, new_set};
use gbc_builtins::date::{DATE, Date};
use gbc_builtins::regexp::{REGEXP, RegExp};
use gbc_builtins::support::is_text;
use gbc_core::*;
use gbc_host::bytes::ByteView;

const ERROR_KINDS: [(&str, ErrorKind); 6] = [
    ("EvalError", ErrorKind::Eval),
    ("RangeError", ErrorKind::Range),
    ("ReferenceError", ErrorKind::Reference),
    ("SyntaxError", ErrorKind::Syntax),
    ("TypeError", ErrorKind::Type),
    ("URIError", ErrorKind::Uri),
];

/// `clone(value, copies, cloneOther)`. `copies` is a Map from each original to its copy. `cloneOther` gets
/// what the language does not define, and throws, gives a copy, or gives nothing to have it copied as a
/// record.
pub fn clone(vm: &Vm, _: Value, args: Args) -> Completion {
    let copies = args.get(1).data::<Map>().ok_or_else(|| vm.not_a("Map", args.get(1)))?;
    Cloner { vm, copies, clone_other: args.get(2) }.value(args.get(0))
}

struct Cloner<'a> {
    vm: &'a Vm,
    copies: Data<Map>,
    clone_other: Value,
}

impl Cloner<'_> {
    fn value(&self, value: Value) -> Completion {
        let vm = self.vm;
        vm.poll()?;
        let Some(object) = value.as_object() else {
            return if value.as_symbol().is_some() { self.other(value) } else { Ok(value) };
        };
        if let Some(copy) = self.copies.table.get(vm, value) {
            return Ok(copy);
        }
        let is_plain = object.kind() == Kind::Ordinary
            && object.prototype().is_none_or(|parent| parent == vm.intrinsic(Intrinsic::ObjectPrototype));
        if is_plain {
            return self.with_properties(object, vm.new_object());
        }
        if object.kind() == Kind::Array {
            let copy = vm.array_create(object.length_of_array_like(vm)?, None)?;
            return self.with_properties(object, Value::from(copy).to_object(vm)?);
        }
        if let Some(map) = object.data::<Map>() {
            let copy = self.remember(object, new_map(vm, vm.built_in(&MAP_PROTOTYPE)))?;
            let entries = List::collect(vm, map.table.entries().flat_map(<[Value; 2]>::from));
            for key in (0..entries.len()).step_by(2) {
                copy.table.set(vm, self.value(entries.at(key))?, self.value(entries.at(key + 1))?)?;
            }
            return Ok(copy.into());
        }
        if let Some(set) = object.data::<Set>() {
            let copy = self.remember(object, new_set(vm, vm.built_in(&SET_PROTOTYPE)))?;
            let items = List::collect(vm, set.table.entries().map(|(item, _)| item));
            return items
                .iter()
                .try_for_each(|item| copy.table.add(vm, self.value(item)?))
                .map(|()| copy.into());
        }
        match self.leaf(object)? {
            copy if copy.is_object() => self.remember(object, copy),
            _ if object.kind() == Kind::Error => self.error(object),
            _ => self.with_properties(object, vm.new_object()),
        }
    }

    fn other(&self, value: Value) -> Completion {
        self.vm.call(self.clone_other, Value::UNDEFINED, &[value])
    }

    fn remember<T: Into<Value> + Copy>(&self, original: Object, copy: T) -> Completion<T> {
        self.copies.table.set(self.vm, original.into(), copy.into()).map(|()| copy)
    }

    fn with_properties(&self, original: Object, copy: Object) -> Completion {
        let vm = self.vm;
        self.remember(original, copy)?;
        for key in original.enumerable_own_keys(vm)?.iter().filter(|key| !key.is_symbol()) {
            // A getter may have deleted it.
            if let Some(property) = original.get_own_property(vm, key)? {
                copy.define_field(vm, key, self.value(property.content.read(vm, original.into())?)?)?;
            }
        }
        Ok(copy.into())
    }

    /// The copy of an object that cannot lead back to itself.
    fn leaf(&self, object: Object) -> Completion {
        let vm = self.vm;
        let construct = |class: Object, args: &[Value]| vm.construct(class, args, class).map(Value::from);
        let size = |size: usize| Value::number(size as f64);
        if let Some(buffer) = object.data::<ArrayBuffer>().filter(|buffer| !buffer.is_detached()) {
            if buffer.is_shared {
                return Ok(object.into());
            }
            let copy = ArrayBuffer::new(vm, buffer.byte_length(), buffer.max_length, false)?;
            let copy = Value::from(vm.new_data(vm.built_in(&ARRAY_BUFFER_PROTOTYPE), copy));
            ByteView::of(vm, object.into())?.copy_to(vm, ByteView::of(vm, copy)?)?;
            Ok(copy)
        } else if let Some(array) = object.as_typed_array().filter(|array| array.length().is_some()) {
            let buffer = self.value(array.buffer.into())?;
            let class = new_typed_array(vm, array.kind(), 0)?.object().get(vm, vm.names.constructor)?;
            let length = array.fixed_length.map(size).unwrap_or_default();
            construct(class.to_object(vm)?, &[buffer, size(array.byte_offset), length])
        } else if let Some(view) = object.data::<DataView>().filter(|view| view.byte_length().is_some()) {
            let (buffer, length) = (self.value(view.buffer.into())?, view.byte_length().map(size));
            let class = vm.global().get(vm, vm.key("DataView"))?.to_object(vm)?;
            construct(class, &[buffer, size(view.byte_offset), length.unwrap_or_default()])
        } else if let Some(date) = object.data::<Date>() {
            construct(vm.built_in(&DATE), &[Value::number(date.time().map_or(f64::NAN, |time| time as f64))])
        } else if let Some(regexp) = object.data::<RegExp>() {
            construct(
                vm.built_in(&REGEXP),
                &[regexp.source().into(), vm.string(&regexp.flags().to_string()).into()],
            )
        } else if let Some(wrapper) = object.data::<Wrapper>() {
            self.value(wrapper.value)?.to_object(vm).map(Value::from)
        } else {
            self.other(object.into())
        }
    }

    fn error(&self, original: Object) -> Completion {
        let vm = self.vm;
        let name = original.get(vm, vm.names.name)?;
        let kind =
            ERROR_KINDS.iter().find(|(known, _)| is_text(name, known)).map_or(ErrorKind::Error, |it| it.1);
        let copy = self.remember(original, gbc_builtins::error::new_error(vm, kind, vm.empty_string()))?;
        copy.delete(vm, vm.names.message)?;
        for key in [vm.names.message, vm.names.cause] {
            let Some(value) = original.ordinary_get_own(vm, key).and_then(Property::value) else { continue };
            let value =
                if key == vm.names.message { value.to_string(vm)?.into() } else { self.value(value)? };
            copy.define_or_throw(vm, key, &Descriptor::data(value, Attributes::HIDDEN))?;
        }
        let stack = original.get(vm, vm.names.stack)?;
        copy.set(vm, vm.names.stack, if stack.is_string() { stack } else { Value::UNDEFINED })?;
        Ok(copy.into())
    }
}
