//! `Proxy`, and the internal methods of proxies.

use gbc_core::members::*;
use gbc_core::*;
use rustc_hash::FxHashSet;

use crate::array::like::ArrayLike;
use crate::object::descriptor::{from_descriptor, to_descriptor};
use crate::support::{add_field, push_checked, require_new, require_object};

pub static PROXY: Blueprint =
    Blueprint::constructor("Proxy", 2, construct, &[&[method("revocable", 2, revocable)]]);

traced! {
    pub struct Proxy {
        target: Field<Option<Object>>,
        handler: Field<Option<Object>>,
        is_constructor: bool,
    }
}

impl ObjectData for Proxy {
    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

/// <https://tc39.es/ecma262/#sec-proxycreate>
fn create(vm: &Vm, args: Args) -> Completion<Data<Proxy>> {
    let target = require_object(vm, args.get(0), "The target of a proxy")?;
    let handler = require_object(vm, args.get(1), "The handler of a proxy")?;
    let kind = if target.is_callable() { Kind::CallableExotic } else { Kind::Exotic };
    let is_constructor = target.is_constructor();
    Ok(vm.new_exotic(
        None,
        kind,
        Proxy { target: Field::new(Some(target)), handler: Field::new(Some(handler)), is_constructor },
    ))
}

/// <https://tc39.es/ecma262/#sec-proxy-target-handler>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    require_new(vm, args)?;
    create(vm, args).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-proxy.revocable>
fn revocable(vm: &Vm, _: Value, args: Args) -> Completion {
    static REVOKE: Native = Native::new("", 0, |_, _, args| {
        let proxy = args.captures::<Data<Proxy>>();
        proxy.target.set(None);
        proxy.handler.set(None);
        Ok(Value::UNDEFINED)
    });
    let (proxy, result) = (create(vm, args)?, vm.new_object());
    add_field(vm, result, vm.key("proxy"), proxy);
    add_field(vm, result, vm.key("revoke"), vm.native_closure(&REVOKE, vm.manage(proxy)));
    Ok(result.into())
}

/// A function of the handler.
#[derive(Clone, Copy)]
struct Trap {
    name: Key,
    function: Object,
    handler: Object,
}

impl Trap {
    #[inline]
    fn call(self, vm: &Vm, args: &[Value]) -> Completion {
        vm.call(self.function, self.handler, args)
    }

    /// Throws unless an invariant `holds`.
    #[inline]
    fn require(self, vm: &Vm, holds: bool, fault: impl std::fmt::Display) -> Completion<()> {
        if holds {
            Ok(())
        } else {
            Err(vm.type_error(format_args!("'{}' on proxy: trap {fault}", self.name)))
        }
    }

    /// Checks the claim that `key` is absent, when the target has it as `property`.
    fn allow_absence(self, vm: &Vm, target: Object, key: Key, property: Option<Property>) -> Completion<()> {
        let Some(property) = property else { return Ok(()) };
        self.require(
            vm,
            property.is_configurable(),
            format_args!("hid the non-configurable property '{key}'"),
        )?;
        self.require(
            vm,
            target.is_extensible(vm)?,
            format_args!("hid the property '{key}' of a non-extensible target"),
        )
    }

    /// Checks that a proxy with a non-extensible target shows that target's prototype.
    fn allow_prototype(self, vm: &Vm, target: Object, prototype: Option<Object>) -> Completion<()> {
        let holds = target.is_extensible(vm)? || target.get_prototype_of(vm)? == prototype;
        self.require(vm, holds, "reported a prototype that its non-extensible target does not have")
    }
}

/// What a property must hold for ever, being neither configurable nor a writable data property.
#[inline]
fn fixed_content(vm: &Vm, target: Object, key: Key) -> Completion<Option<Content>> {
    let property = target.get_own_property(vm, key)?;
    Ok(property
        .filter(|property| !property.is_configurable() && !property.is_writable())
        .map(|property| property.content))
}

impl Proxy {
    /// The target and the handler, unless it has been revoked.
    pub fn parts(&self) -> Option<(Object, Object)> {
        self.target.get().zip(self.handler.get())
    }

    #[inline]
    fn trap(&self, vm: &Vm, name: Key) -> Completion<(Object, Option<Trap>)> {
        let revoked =
            || vm.type_error(format_args!("Cannot perform '{name}' on a proxy that has been revoked"));
        let (target, handler) = self.parts().ok_or_else(revoked)?;
        Ok((
            target,
            Value::from(handler).get_method(vm, name)?.map(|function| Trap { name, function, handler }),
        ))
    }
}

impl Exotic for Proxy {
    /// <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots-getprototypeof>
    fn get_prototype_of(&self, vm: &Vm, _: Object) -> Completion<Option<Object>> {
        let (target, trap) = self.trap(vm, vm.key("getPrototypeOf"))?;
        let Some(trap) = trap else { return target.get_prototype_of(vm) };
        let result = trap.call(vm, &[target.into()])?;
        trap.require(vm, result.is_object() || result.is_null(), "returned neither an object nor null")?;
        trap.allow_prototype(vm, target, result.as_object())?;
        Ok(result.as_object())
    }

    /// <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots-setprototypeof-v>
    fn set_prototype_of(&self, vm: &Vm, _: Object, prototype: Option<Object>) -> Completion<bool> {
        let (target, trap) = self.trap(vm, vm.key("setPrototypeOf"))?;
        let Some(trap) = trap else { return target.set_prototype_of(vm, prototype) };
        if !trap.call(vm, &[target.into(), prototype.map_or(Value::NULL, Value::from)])?.to_boolean() {
            return Ok(false);
        }
        trap.allow_prototype(vm, target, prototype).map(|()| true)
    }

    /// <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots-isextensible>
    fn is_extensible(&self, vm: &Vm, _: Object) -> Completion<bool> {
        let (target, trap) = self.trap(vm, vm.key("isExtensible"))?;
        let Some(trap) = trap else { return target.is_extensible(vm) };
        let result = trap.call(vm, &[target.into()])?.to_boolean();
        trap.require(vm, result == target.is_extensible(vm)?, "contradicted its target").map(|()| result)
    }

    /// <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots-preventextensions>
    fn prevent_extensions(&self, vm: &Vm, _: Object) -> Completion<bool> {
        let (target, trap) = self.trap(vm, vm.key("preventExtensions"))?;
        let Some(trap) = trap else { return target.restrict(vm, Integrity::NotExtensible) };
        let result = trap.call(vm, &[target.into()])?.to_boolean();
        trap.require(vm, !result || !target.is_extensible(vm)?, "returned true, but the target is extensible")
            .map(|()| result)
    }

    /// <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots-getownproperty-p>
    fn get_own_property(&self, vm: &Vm, _: Object, key: Key) -> Completion<Option<Property>> {
        let (target, trap) = self.trap(vm, vm.key("getOwnPropertyDescriptor"))?;
        let Some(trap) = trap else { return target.get_own_property(vm, key) };
        let result = trap.call(vm, &[target.into(), key.to_value(vm)])?;
        trap.require(
            vm,
            result.is_object() || result.is_undefined(),
            "returned neither an object nor undefined",
        )?;
        let actual = target.get_own_property(vm, key)?;
        if result.is_undefined() {
            return trap.allow_absence(vm, target, key, actual).map(|()| None);
        }
        let extensible = target.is_extensible(vm)?;
        let reported = to_descriptor(vm, result)?.apply(true, None);
        let holds = reported.is_some_and(|reported| is_compatible(&reported.into(), extensible, actual));
        trap.require(vm, holds, format_args!("described '{key}' in a way that its target does not allow"))
            .map(|()| reported)
    }

    /// <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots-defineownproperty-p-desc>
    fn define_own_property(&self, vm: &Vm, _: Object, key: Key, descriptor: &Descriptor) -> Completion<bool> {
        let (target, trap) = self.trap(vm, vm.key("defineProperty"))?;
        let Some(trap) = trap else { return target.define_own_property(vm, key, descriptor) };
        if !trap
            .call(vm, &[target.into(), key.to_value(vm), from_descriptor(vm, descriptor).into()])?
            .to_boolean()
        {
            return Ok(false);
        }
        let actual = target.get_own_property(vm, key)?;
        let holds = is_compatible(descriptor, target.is_extensible(vm)?, actual);
        trap.require(
            vm,
            holds,
            format_args!("accepted a definition of '{key}' that its target does not allow"),
        )
        .map(|()| true)
    }

    /// <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots-hasproperty-p>
    fn has_property(&self, vm: &Vm, _: Object, key: Key) -> Completion<bool> {
        let (target, trap) = self.trap(vm, vm.names.has)?;
        let Some(trap) = trap else { return target.has_property(vm, key) };
        if trap.call(vm, &[target.into(), key.to_value(vm)])?.to_boolean() {
            return Ok(true);
        }
        trap.allow_absence(vm, target, key, target.get_own_property(vm, key)?).map(|()| false)
    }

    /// <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots-get-p-receiver>
    fn get(&self, vm: &Vm, _: Object, key: Key, receiver: Value) -> Completion {
        let (target, trap) = self.trap(vm, vm.names.get)?;
        let Some(trap) = trap else { return target.get_with_receiver(vm, key, receiver) };
        let value = trap.call(vm, &[target.into(), key.to_value(vm), receiver])?;
        let holds = fixed_content(vm, target, key)?.is_none_or(|content| match content {
            Content::Data(fixed) => value.same_value(fixed),
            Content::Accessor { getter, .. } => getter.is_some() || value.is_undefined(),
        });
        trap.require(
            vm,
            holds,
            format_args!("did not return the value of the non-configurable property '{key}'"),
        )
        .map(|()| value)
    }

    /// <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots-set-p-v-receiver>
    fn set(&self, vm: &Vm, _: Object, key: Key, value: Value, receiver: Value) -> Completion<bool> {
        let (target, trap) = self.trap(vm, vm.names.set)?;
        let Some(trap) = trap else { return target.set_with_receiver(vm, key, value, receiver) };
        if !trap.call(vm, &[target.into(), key.to_value(vm), value, receiver])?.to_boolean() {
            return Ok(false);
        }
        let holds = fixed_content(vm, target, key)?.is_none_or(|content| match content {
            Content::Data(fixed) => value.same_value(fixed),
            Content::Accessor { setter, .. } => setter.is_some(),
        });
        trap.require(vm, holds, format_args!("accepted a new value for the read-only property '{key}'"))
            .map(|()| true)
    }

    /// <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots-delete-p>
    fn delete(&self, vm: &Vm, _: Object, key: Key) -> Completion<bool> {
        let (target, trap) = self.trap(vm, vm.key("deleteProperty"))?;
        let Some(trap) = trap else { return target.delete(vm, key) };
        if !trap.call(vm, &[target.into(), key.to_value(vm)])?.to_boolean() {
            return Ok(false);
        }
        trap.allow_absence(vm, target, key, target.get_own_property(vm, key)?).map(|()| true)
    }

    /// <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots-ownpropertykeys>
    fn own_keys(&self, vm: &Vm, _: Object, keys: List<Key>) -> Completion<()> {
        let (target, trap) = self.trap(vm, vm.key("ownKeys"))?;
        let Some(trap) = trap else {
            target.own_keys(vm)?.iter().for_each(|key| keys.push(key));
            return Ok(());
        };
        let result = require_object(vm, trap.call(vm, &[target.into()])?, "The result of an 'ownKeys' trap")?;
        let result = ArrayLike::of(vm, result.into())?;
        for index in 0..result.length {
            let key = result.get(vm, index)?;
            trap.require(
                vm,
                key.is_string() || key.as_symbol().is_some(),
                "listed something that is not a property key",
            )?;
            push_checked(vm, keys, key.to_key(vm)?)?;
        }
        let listed: FxHashSet<Key> = keys.iter().collect();
        trap.require(vm, listed.len() == keys.len(), "listed a key twice")?;

        let (extensible, actual) = (target.is_extensible(vm)?, target.own_keys(vm)?);
        let mut missing = None;
        for key in actual.iter() {
            let is_fixed =
                target.get_own_property(vm, key)?.is_some_and(|property| !property.is_configurable());
            missing = missing.or(((is_fixed || !extensible) && !listed.contains(&key)).then_some(key));
        }
        missing.map_or(Ok(()), |key| trap.require(vm, false, format_args!("left out the key '{key}'")))?;
        trap.require(
            vm,
            extensible || actual.len() == keys.len(),
            "listed keys that its non-extensible target lacks",
        )
    }

    /// <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots-call-thisargument-argumentslist>
    fn call(&self, vm: &Vm, _: Object, this: Value, args: &[Value]) -> Completion {
        let (target, trap) = self.trap(vm, vm.key("apply"))?;
        let Some(trap) = trap else { return vm.call(target, this, args) };
        trap.call(vm, &[target.into(), this, vm.new_array(args).into()])
    }

    fn is_constructor(&self) -> bool {
        self.is_constructor
    }

    /// <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots-construct-argumentslist-newtarget>
    fn construct(&self, vm: &Vm, _: Object, args: &[Value], new_target: Object) -> Completion<Object> {
        let (target, trap) = self.trap(vm, vm.key("construct"))?;
        let Some(trap) = trap else { return vm.construct(target, args, new_target) };
        let result = trap.call(vm, &[target.into(), vm.new_array(args).into(), new_target.into()])?;
        require_object(vm, result, "The result of a 'construct' trap")
    }

    fn proxy_target(&self, vm: &Vm) -> Completion<Option<Object>> {
        self.target.get().map(Some).ok_or_else(|| vm.type_error("Cannot use a proxy that has been revoked"))
    }
}

/// Whether a proxy may claim that a property fits `descriptor`, when its target has it as `actual`.
fn is_compatible(descriptor: &Descriptor, extensible: bool, actual: Option<Property>) -> bool {
    descriptor.apply(extensible, actual).is_some()
        && match actual.filter(|actual| !actual.is_configurable()) {
            Some(fixed) => !(fixed.is_writable() && descriptor.writable == Some(false)),
            None => descriptor.configurable != Some(false),
        }
}
