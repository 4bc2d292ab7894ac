//! Building the plain objects and arrays that the services return.

use gbc_builtins::support::{add_field, push_checked};
use gbc_core::*;

/// Something that a script can be given. `None` is undefined.
pub trait ToValue {
    fn to_value(self, vm: &Vm) -> Value;
}

macro_rules! to_value {
    ($($type:ty => |$vm:pat_param, $value:ident| $body:expr,)*) => {$(
        impl ToValue for $type {
            fn to_value(self, $vm: &Vm) -> Value {
                let $value = self;
                $body
            }
        }
    )*};
}

to_value! {
    Value => |_, value| value,
    bool => |_, flag| Value::boolean(flag),
    i16 => |_, number| Value::int(number.into()),
    &str => |vm, text| vm.string(text).into(),
    String => |vm, text| vm.string(&text).into(),
}

impl<T: ToValue> ToValue for Option<T> {
    fn to_value(self, vm: &Vm) -> Value {
        self.map_or(Value::UNDEFINED, |value| value.to_value(vm))
    }
}

pub fn array(vm: &Vm, items: impl IntoIterator<Item = impl ToValue>) -> Completion {
    let list = List::new(vm);
    for item in items {
        push_checked(vm, list, item.to_value(vm))?;
    }
    Ok(vm.array_from(list).into())
}

#[derive(Clone, Copy)]
pub struct Record<'vm> {
    pub vm: &'vm Vm,
    object: Object,
}

impl<'vm> Record<'vm> {
    pub fn new(vm: &'vm Vm) -> Self {
        Self { vm, object: vm.new_object() }
    }

    /// Adds a property, unless its value is undefined.
    pub fn add(self, name: &str, value: impl ToValue) -> Self {
        let value = value.to_value(self.vm);
        if !value.is_undefined() {
            add_field(self.vm, self.object, self.vm.key(name), value);
        }
        self
    }

    pub fn finish(self) -> Value {
        self.object.into()
    }
}
