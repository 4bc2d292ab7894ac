//! Module namespace objects: <https://tc39.es/ecma262/#sec-module-namespace-exotic-objects>

use gbc_core::*;
use rustc_hash::FxHashMap;

use super::exports::{Resolution, exported_names, resolve_export};
use super::{Binding, Body, Module, Status, binding_scope, evaluate_now};

traced! {
    struct Namespace {
        module: Module,
        is_deferred: bool,
        /// Made on first use, because most namespaces are bound while their graph is still being linked.
        table: Field<Option<Gc<Managed<Table>>>>,
    }
}

traced! {
    struct Table {
        bindings: FxHashMap<Key, Binding>,
        /// In the order of their code units.
        names: Vec<Key>,
    }
}

/// `GetModuleNamespace`
pub(crate) fn namespace(vm: &Vm, module: Module, is_deferred: bool) -> Value {
    namespace_binding(vm, module, is_deferred).scope.get(0)
}

pub(super) fn namespace_binding(vm: &Vm, module: Module, is_deferred: bool) -> Binding {
    let known = &module.namespaces[usize::from(is_deferred)];
    let scope = known.get().unwrap_or_else(|| {
        let data = Namespace { module, is_deferred, table: Field::default() };
        let object = vm.new_exotic(None, Kind::Exotic, data).object();
        let tag = vm.string(if is_deferred { "Deferred Module" } else { "Module" });
        object.add_named(vm, vm.symbols.to_string_tag, tag.into(), Attributes::empty(), Growth::Named);
        object.ordinary_restrict(vm, Integrity::NotExtensible);
        binding_scope(vm, object.into())
    });
    known.set(Some(scope));
    Binding { scope, slot: 0 }
}

pub fn is_namespace(object: Object) -> bool {
    object.data::<Namespace>().is_some()
}

/// Appends the names that a namespace exports, unless finding them would evaluate its module.
pub fn namespace_keys(vm: &Vm, object: Object, keys: List<Key>) -> Completion<()> {
    let is_ready = |it: &Data<Namespace>| !it.is_deferred || it.table.get().is_some();
    object.data::<Namespace>().filter(is_ready).map_or(Ok(()), |namespace| namespace.list_names(vm, keys))
}

impl Namespace {
    fn list_names(&self, vm: &Vm, keys: List<Key>) -> Completion<()> {
        let table = self.table(vm)?;
        (0..table.names.len()).for_each(|index| keys.push(table.names[index]));
        Ok(())
    }

    /// `IsSymbolLikeNamespaceKey`: awaiting a deferred namespace must not evaluate it.
    fn is_ordinary(&self, vm: &Vm, key: Key) -> bool {
        key.is_symbol() || (self.is_deferred && key == vm.names.then)
    }

    /// `GetModuleExportsList`
    #[inline]
    fn table(&self, vm: &Vm) -> Completion<Gc<Managed<Table>>> {
        if let Some(table) = self.table.get() {
            return Ok(table);
        }
        if self.is_deferred {
            evaluate_now(vm, self.module)?;
        }
        let mut entries = Vec::new();
        for name in exported_names(vm, self.module).into_iter().filter(|&name| !self.is_ordinary(vm, name)) {
            vm.poll()?;
            if let Resolution::Found { binding } = resolve_export(vm, self.module, name) {
                entries.push((name, binding));
            }
        }
        entries.sort_by_cached_key(|(name, _)| match name.as_string() {
            Some(string) => string.chars().iter().collect::<Vec<_>>(),
            None => name.to_string().encode_utf16().collect(),
        });
        let names = entries.iter().map(|&(name, _)| name).collect();
        let table = vm.manage(Table { names, bindings: entries.into_iter().collect() });
        // The names of CommonJS code are known only once it has run.
        if !matches!(self.module.body, Body::CommonJs { .. }) || self.module.status.get() == Status::Evaluated
        {
            self.table.set(Some(table));
        }
        Ok(table)
    }

    #[inline]
    fn binding(&self, vm: &Vm, key: Key) -> Completion<Option<Binding>> {
        Ok(self.table(vm)?.bindings.get(&key).copied())
    }

    #[inline]
    fn value(&self, vm: &Vm, key: Key) -> Completion<Option<Value>> {
        match self.binding(vm, key)?.map(|binding| binding.scope.get(binding.slot)) {
            Some(value) if value == Value::UNINITIALIZED => {
                Err(vm.reference_error(format_args!("Cannot access '{key}' before initialization")))
            }
            value => Ok(value),
        }
    }
}

impl ObjectData for Namespace {
    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

impl Exotic for Namespace {
    fn variable(&self, key: Key) -> Option<(Scope, u32)> {
        self.table.get()?.bindings.get(&key).map(|binding| (binding.scope, binding.slot))
    }

    fn set_prototype_of(&self, _: &Vm, _: Object, prototype: Option<Object>) -> Completion<bool> {
        Ok(prototype.is_none())
    }

    fn get_own_property(&self, vm: &Vm, object: Object, key: Key) -> Completion<Option<Property>> {
        if self.is_ordinary(vm, key) {
            return Ok(object.ordinary_get_own(vm, key));
        }
        Ok(self
            .value(vm, key)?
            .map(|value| Property::data(value, Attributes::WRITABLE | Attributes::ENUMERABLE)))
    }

    fn define_own_property(
        &self,
        vm: &Vm,
        object: Object,
        key: Key,
        descriptor: &Descriptor,
    ) -> Completion<bool> {
        if self.is_ordinary(vm, key) {
            return object.ordinary_define(vm, key, descriptor);
        }
        let Some(current) = self.value(vm, key)? else { return Ok(false) };
        Ok(descriptor.configurable != Some(true)
            && descriptor.enumerable != Some(false)
            && descriptor.writable != Some(false)
            && !descriptor.is_accessor()
            && descriptor.value.is_none_or(|value| value.same_value(current)))
    }

    fn has_property(&self, vm: &Vm, object: Object, key: Key) -> Completion<bool> {
        if self.is_ordinary(vm, key) {
            return Ok(object.ordinary_get_own(vm, key).is_some());
        }
        Ok(self.binding(vm, key)?.is_some())
    }

    fn get(&self, vm: &Vm, object: Object, key: Key, _: Value) -> Completion {
        if self.is_ordinary(vm, key) {
            return Ok(object.ordinary_get_own(vm, key).and_then(Property::value).unwrap_or_default());
        }
        Ok(self.value(vm, key)?.unwrap_or_default())
    }

    fn set(&self, _: &Vm, _: Object, _: Key, _: Value, _: Value) -> Completion<bool> {
        Ok(false)
    }

    fn delete(&self, vm: &Vm, object: Object, key: Key) -> Completion<bool> {
        if self.is_ordinary(vm, key) {
            return Ok(object.ordinary_delete(vm, key));
        }
        Ok(self.binding(vm, key)?.is_none())
    }

    fn own_keys(&self, vm: &Vm, _: Object, keys: List<Key>) -> Completion<()> {
        self.list_names(vm, keys)?;
        keys.push(vm.symbols.to_string_tag);
        Ok(())
    }
}
