//! Values as a person wants to read them, laid out as Node.js does.

mod collections;
mod error;
mod layout;
mod name;
mod object;
mod primitive;

use gbc_core::*;

/// How many items of a collection are shown.
const MAX_ITEMS: usize = 100;
/// Once the text is this long, no more objects are opened: a small graph can have a great many paths.
const MAX_TEXT: usize = 1 << 26;

pub(crate) const DEFAULT_DEPTH: i32 = 2;

/// Shows a value. It runs no getter of an ordinary property, and no trap of a proxy.
pub fn inspect(vm: &Vm, value: Value) -> Completion<String> {
    inspect_to_depth(vm, value, DEFAULT_DEPTH)
}

pub(crate) fn inspect_to_depth(vm: &Vm, value: Value, max_depth: i32) -> Completion<String> {
    let (open, circular) = (List::new(vm), List::new(vm));
    Inspector { vm, max_depth, indentation: 0, last_opened: 0, written: 0, open, circular }.value(value)
}

struct Inspector<'a> {
    vm: &'a Vm,
    max_depth: i32,
    indentation: usize,
    /// The depth of the object that was opened last.
    last_opened: usize,
    written: usize,
    /// The objects that are being shown, outermost first.
    open: List<Object>,
    /// Those that contain themselves, in the order of their numbers.
    circular: List<Object>,
}

impl Inspector<'_> {
    fn value(&mut self, value: Value) -> Completion<String> {
        self.vm.poll()?;
        let Some(mut object) = value.as_object() else {
            return primitive::show(self.vm, value, self.indentation)
                .inspect(|text| self.written += text.len());
        };
        while let Some(proxy) = object.data::<gbc_builtins::proxy::Proxy>() {
            let Some((target, _)) = proxy.parts() else { return Ok("<Revoked Proxy>".into()) };
            object = target;
        }
        if self.open.iter().any(|outer| outer == object) {
            if self.reference_number(object).is_none() {
                self.circular.push(object);
            }
            return Ok(format!("[Circular *{}]", self.reference_number(object).unwrap_or_default()));
        }
        self.object(object).inspect(|text| self.written += text.len())
    }

    /// A value inside another.
    fn nested(&mut self, value: Value) -> Completion<String> {
        self.indentation += 2;
        let text = self.value(value);
        self.indentation -= 2;
        text
    }

    fn reference_number(&self, object: Object) -> Option<usize> {
        self.circular.iter().position(|known| known == object).map(|index| index + 1)
    }

    fn is_too_deep(&self) -> bool {
        self.open.len() as i64 > self.max_depth.into() || self.written > MAX_TEXT
    }
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}
