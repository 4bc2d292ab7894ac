//! What an object is called.

use gbc_bytecode::FunctionKind;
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
    pub fn of(vm: &Vm, object: Object) -> Completion<Self> {
        let (class, key) = (class_name(vm, object), vm.symbols.to_string_tag);
        let is_listed = object.ordinary_get_own(vm, key).is_some_and(Property::is_enumerable);
        let tag = match object.chain().find_map(|holder| holder.ordinary_get_own(vm, key)) {
            Some(property) if !is_listed => vm.outcome(property.content.read(vm, object.into()))?.ok(),
            _ => None,
        };
        let tag = tag.and_then(Value::as_string).map(|tag| tag.to_string());
        let is_obvious = |tag: &String| tag.is_empty() || class.as_ref().is_some_and(|class| class == tag);
        Ok(Self { tag: tag.filter(|tag| !is_obvious(tag)), class })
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
        let is_class =
            |kind| matches!(kind, FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor);
        if function.as_closure().is_some_and(|closure| is_class(closure.code().kind)) {
            let parent = function.prototype().and_then(|parent| quiet_text(vm, parent, vm.names.name));
            let heritage = parent.map(|parent| format!(" extends {parent}")).unwrap_or_default();
            return format!("[class {}{heritage}]", name.as_deref().unwrap_or("(anonymous)"));
        }
        let kind = super::class_of(function);
        let name = name.map_or(" (anonymous)".into(), |name| format!(": {name}"));
        match &self.class {
            None => format!("[{kind} (null prototype){name}]"),
            Some(class) if class == kind => format!("[{kind}{name}]{}", self.tag_suffix("")),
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
