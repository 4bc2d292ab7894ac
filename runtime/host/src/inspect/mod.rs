//! Values as a person wants to read them, laid out as Node.js does.

mod class;
mod collections;
mod error;
mod layout;
mod name;
mod object;
mod options;
mod primitive;
mod properties;
mod style;

use gbc_builtins::proxy::Proxy;
use gbc_core::*;

pub use class::class_of;
pub use options::{Compact, INSPECT, Options};
pub use style::width;

/// Once the text is this long, no more objects are opened: a small graph can have a great many paths.
const MAX_TEXT: usize = 1 << 26;

/// Shows a value. It runs no getter of an ordinary property, and no trap of a proxy.
pub fn inspect(vm: &Vm, value: Value) -> Completion<String> {
    inspect_with(vm, value, &Options::current(vm)?)
}

pub(crate) fn inspect_with(vm: &Vm, value: Value, options: &Options) -> Completion<String> {
    if !value.is_object() {
        return primitive::show(vm, options, value, 0);
    }
    let (open, circular) = (List::new(vm), List::new(vm));
    let custom = options.custom_inspect.then(|| options::custom_symbol(vm).into());
    Inspector { vm, options, custom, indentation: 0, last_opened: 0, written: 0, open, circular }.value(value)
}

struct Inspector<'a> {
    vm: &'a Vm,
    options: &'a Options,
    /// The key of the method by which an object shows itself, unless those are ignored.
    custom: Option<Key>,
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
        let text = match value.as_object() {
            None => primitive::show(self.vm, self.options, value, self.indentation)?,
            Some(object) => match object.data::<Proxy>() {
                Some(proxy) => self.proxy(proxy)?,
                None => self.custom(object, object)?.map_or_else(|| self.unless_circular(object), Ok)?,
            },
        };
        self.written += text.len();
        self.vm.check_string_length(text.len()).map(|()| text)
    }

    fn proxy(&mut self, proxy: Data<Proxy>) -> Completion<String> {
        let Some((mut target, handler)) = proxy.parts() else { return Ok(self.special("<Revoked Proxy>")) };
        if self.options.show_proxy {
            return self.proxy_parts(proxy.object(), target, handler);
        }
        while let Some(inner) = target.data::<Proxy>() {
            let Some((next, _)) = inner.parts() else { return Ok(self.special("<Revoked Proxy>")) };
            target = next;
        }
        if let Some(text) = self.custom(target, proxy.object())? {
            return Ok(text);
        }
        Ok(format!("{}{}{}", self.special("Proxy("), self.unless_circular(target)?, self.special(")")))
    }

    /// What the object's own method makes of it.
    fn custom(&mut self, object: Object, receiver: Object) -> Completion<Option<String>> {
        let vm = self.vm;
        let method = self.custom.and_then(|key| name::quiet_get(vm, object, key));
        let Some(method) = method.filter(|method| method.is_callable()) else { return Ok(None) };
        let prototype_of = |class: Value| name::quiet_get(vm, class.as_object()?, vm.names.prototype);
        let is_prototype = name::quiet_get(vm, object, vm.names.constructor).and_then(prototype_of);
        if is_prototype == Some(object.into()) || method == vm.built_in(&INSPECT).into() {
            return Ok(None);
        }
        let result =
            self.options.call_custom(vm, method, receiver, self.options.depth - self.open.len() as f64)?;
        if result == receiver.into() {
            Ok(None)
        } else if result.is_object() && !result.is_callable() {
            self.value(result).map(Some)
        } else {
            Ok(Some(self.indented(&result.to_string(vm)?.to_string())))
        }
    }

    fn unless_circular(&mut self, object: Object) -> Completion<String> {
        if !self.open.iter().any(|outer| outer == object) {
            return self.object(object);
        }
        if self.reference_number(object).is_none() {
            self.circular.push(object);
        }
        Ok(self.special(format!("[Circular *{}]", self.reference_number(object).unwrap_or_default())))
    }

    /// A value inside another.
    fn nested(&mut self, value: Value) -> Completion<String> {
        self.indentation += 2;
        let text = self.value(value);
        self.indentation -= 2;
        text
    }

    fn indented(&self, text: &str) -> String {
        text.replace('\n', &format!("\n{}", " ".repeat(self.indentation)))
    }

    fn paint(&self, style: style::Style, text: impl Into<String>) -> String {
        self.options.paint(self.vm, style, text)
    }

    fn special(&self, text: impl Into<String>) -> String {
        self.paint("special", text)
    }

    fn reference_number(&self, object: Object) -> Option<usize> {
        self.circular.iter().position(|known| known == object).map(|index| index + 1)
    }

    fn is_too_deep(&self) -> bool {
        self.open.len() as f64 > self.options.depth || self.written > MAX_TEXT
    }
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}
