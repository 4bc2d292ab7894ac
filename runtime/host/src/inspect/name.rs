//! What an object is called.

use gbc_bytecode::{FunctionFlags, FunctionKind};
use gbc_core::*;

/// The value of a data property, own or inherited.
pub fn quiet_get(vm: &Vm, object: Object, key: Key) -> Option<Value> {
    object.chain().find_map(|holder| holder.ordinary_get_own(vm, key))?.value()
}

pub fn quiet_text(vm: &Vm, object: Object, key: Key) -> Option<String> {
    Some(quiet_get(vm, object, key)?.as_string()?.to_string()).filter(|text| !text.is_empty())
}

/// The name of the nearest constructor of which `object` is an instance.
fn class_name(vm: &Vm, object: Object) -> Option<String> {
    object.chain().find_map(|holder| {
        let constructor = holder.ordinary_get_own(vm, vm.names.constructor)?.value()?.as_object()?;
        let prototype = quiet_get(vm, constructor, vm.names.prototype)?.as_object()?;
        let is_instance = object.chain().skip(1).any(|ancestor| ancestor == prototype);
        quiet_text(vm, constructor, vm.names.name).filter(|_| is_instance)
    })
}

pub struct Name {
    pub class: Option<String>,
    /// `Symbol.toStringTag`, if it says something that the class and the properties do not.
    pub tag: Option<String>,
}

impl Name {
    pub fn of(vm: &Vm, object: Object) -> Self {
        let (class, key) = (class_name(vm, object), vm.symbols.to_string_tag);
        let is_listed = object.ordinary_get_own(vm, key).is_some_and(Property::is_enumerable);
        let tag = quiet_text(vm, object, key).filter(|tag| !is_listed && Some(tag) != class.as_ref());
        Self { class, tag }
    }

    pub fn is_plain(&self, class: &str) -> bool {
        self.class.as_deref() == Some(class) && self.tag.is_none()
    }

    /// Such as `Map(2)` or `[Object: null prototype]`. `kind` is what the object is, whatever its prototype.
    pub fn title(&self, kind: &str, size: Option<usize>) -> String {
        let size = size.map(|size| format!("({size})")).unwrap_or_default();
        match &self.class {
            Some(class) => format!("{class}{size}{}", self.tag_suffix("")),
            None => format!("[{kind}{size}: null prototype]{}", self.tag_suffix(kind)),
        }
    }

    fn tag_suffix(&self, obvious: &str) -> String {
        self.tag.as_ref().filter(|&tag| tag != obvious).map(|tag| format!(" [{tag}]")).unwrap_or_default()
    }

    /// Such as `[Function: f]` or `[class A extends B]`.
    pub fn function(&self, vm: &Vm, function: Object) -> String {
        let name = function
            .ordinary_get_own(vm, vm.names.name)
            .and_then(|_| quiet_text(vm, function, vm.names.name));
        let code = function.as_closure().map(Closure::code);
        if code.is_some_and(|code| {
            matches!(code.kind, FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor)
        }) {
            let parent = function.prototype().and_then(|parent| quiet_text(vm, parent, vm.names.name));
            let heritage = parent.map(|parent| format!(" extends {parent}")).unwrap_or_default();
            return format!("[class {}{heritage}]", name.as_deref().unwrap_or("(anonymous)"));
        }
        let word = |flag, word| if code.is_some_and(|code| code.flags.contains(flag)) { word } else { "" };
        let kind =
            [word(FunctionFlags::ASYNC, "Async"), word(FunctionFlags::GENERATOR, "Generator"), "Function"]
                .concat();
        let name = name.map_or(" (anonymous)".into(), |name| format!(": {name}"));
        match &self.class {
            None => format!("[{kind} (null prototype){name}]"),
            Some(class) if *class == kind => format!("[{kind}{name}]{}", self.tag_suffix("")),
            Some(class) => format!("[{kind}{name}] {class}{}", self.tag_suffix("")),
        }
    }

    /// Such as `[Number: 1]`.
    pub fn wrapper(&self, kind: &str, content: &str) -> String {
        let class = self.class.as_deref().unwrap_or("null prototype");
        let note = if class == kind { String::new() } else { format!(" ({class})") };
        format!("[{kind}{note}: {content}]{}", self.tag_suffix(""))
    }

    /// For an object that has a text of its own, such as a date.
    pub fn before(&self, kind: &str, text: String) -> String {
        if self.is_plain(kind) { text } else { format!("{} {text}", self.title(kind, None)) }
    }
}
