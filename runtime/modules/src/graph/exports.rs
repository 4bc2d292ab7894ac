//! `ResolveExport` and `GetExportedNames`.
//!
//! A name resolves to the one binding that can be reached from it through re-exports, whichever way is taken.
//! So a search needs no recursion, and its result holds for every later search that meets the same name.

use std::cell::{Cell, Ref};

use gbc_bytecode::{Export, Phase, StringIndex};
use gbc_core::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::namespace::namespace_binding;
use super::{Body, Module};

/// A module with more `export *` declarations than this finds a name through an index.
const FEW_STARS: usize = 8;

traced! {
    #[derive(Clone, Copy, PartialEq)]
    pub(crate) struct Binding {
        pub scope: Scope,
        pub slot: u32,
    }
}

traced! {
    #[derive(Clone, Copy, PartialEq)]
    pub(super) enum Resolution {
        Missing,
        Found { binding: Binding },
        Ambiguous,
    }
}

impl Resolution {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Missing, any) | (any, Self::Missing) => any,
            _ if self == other => self,
            _ => Self::Ambiguous,
        }
    }
}

traced! {
    /// Tables that are made when a name is first looked up.
    #[derive(Default)]
    pub(super) struct Exports {
        is_indexed: Cell<bool>,
        /// The place in the plan of each export that has a name.
        named: GcRefCell<FxHashMap<Key, u32>>,
        stars: GcRefCell<Vec<Module>>,
        /// For each name that `export *` may supply, the module that declares it, unless several do.
        providers: GcRefCell<Option<FxHashMap<Key, Option<Module>>>>,
        resolved: GcRefCell<FxHashMap<Key, Resolution>>,
    }
}

fn indexed<'a>(vm: &Vm, module: &'a Module) -> &'a Exports {
    if let Some(unit) = module.code().filter(|_| !module.exports.is_indexed.replace(true)) {
        // The unit keeps the keys alive.
        let (mut named, mut stars) = (FxHashMap::default(), Vec::new());
        for (place, export) in (0..).zip(&unit.module.plan().exports) {
            match *export {
                Export::Local { name, .. } | Export::Indirect { name, .. } => {
                    named.insert(unit.key(vm, name), place);
                }
                Export::Star { request } => stars.extend(module.request(request).map(|(target, _)| target)),
            }
        }
        *module.exports.named.borrow_mut(vm) = named;
        *module.exports.stars.borrow_mut(vm) = stars;
    }
    &module.exports
}

fn own_names(vm: &Vm, module: Module) -> Vec<Key> {
    let mut names: Vec<_> = indexed(vm, &module).named.borrow().keys().copied().collect();
    names.extend(module.values.borrow().keys());
    names
}

/// Every module that `export *` leads to, near or far.
fn star_closure(vm: &Vm, root: Module) -> Vec<Module> {
    let (mut modules, mut seen) = (vec![root], FxHashSet::from_iter([root]));
    for next in 0.. {
        let Some(&module) = modules.get(next) else { break };
        modules.extend(indexed(vm, &module).stars.borrow().iter().filter(|&&star| seen.insert(star)));
    }
    modules.split_off(1)
}

/// It is absent if a CommonJS module, whose names are not known in advance, is among the providers.
fn providers<'a>(vm: &Vm, module: &'a Module) -> Ref<'a, Option<FxHashMap<Key, Option<Module>>>> {
    if module.exports.providers.borrow().is_none() {
        let closure = star_closure(vm, *module);
        if !closure.iter().any(|provider| matches!(provider.body, Body::CommonJs { .. })) {
            let mut providers = FxHashMap::default();
            for provider in closure {
                for name in own_names(vm, provider) {
                    providers.entry(name).and_modify(|only| *only = None).or_insert(Some(provider));
                }
            }
            *module.exports.providers.borrow_mut(vm) = Some(providers);
        }
    }
    module.exports.providers.borrow()
}

/// Every name that may be exported, in no order. The modules keep the keys alive.
pub(super) fn exported_names(vm: &Vm, module: Module) -> FxHashSet<Key> {
    // The caller resolves them all, which is worth an index.
    drop(providers(vm, &module));
    let starred = star_closure(vm, module).into_iter().flat_map(|provider| own_names(vm, provider));
    starred.filter(|&name| name != vm.names.default).chain(own_names(vm, module)).collect()
}

/// What `module` gets from one of its requests: a named export or, with no name, the module itself.
pub(super) fn resolve_import(vm: &Vm, module: Module, request: u32, name: Option<StringIndex>) -> Resolution {
    let mut search = Search::default();
    search.follow(vm, module, request, name);
    search.pending.pop().map_or(search.result(), |(target, name, _)| resolve_export(vm, target, name))
}

pub(super) fn resolve_export(vm: &Vm, module: Module, name: Key) -> Resolution {
    if let Some(&known) = module.exports.resolved.borrow().get(&name) {
        return known;
    }
    let mut search = Search::default();
    let (mut seen, mut same_result) = (FxHashSet::default(), Vec::new());
    let mut has_branched = false;
    search.pending.push((module, name, false));
    while let Some((module, name, through_star)) = search.pending.pop() {
        if seen.insert((module, name, through_star && module.code().is_none())) {
            if !has_branched && module.code().is_some() {
                same_result.push((module, name));
            }
            search.visit(vm, module, name, through_star);
            has_branched |= search.pending.len() > 1;
        }
    }
    if let (Resolution::Missing, Some((module, name))) = (search.result(), search.last_resort) {
        search.found(module.value_binding(vm, name));
    }
    let result = search.result();
    // CommonJS may supply a missing name later.
    for (module, name) in same_result.into_iter().filter(|_| result != Resolution::Missing) {
        let scope = if let Resolution::Found { binding } = result { Some(binding.scope) } else { None };
        let added = [name.cell(), scope.cell()];
        module.exports.resolved.borrow_mut_adding(added).insert(name, result);
    }
    result
}

#[derive(Default)]
struct Search {
    /// A module, a name, and whether `export *` led there.
    pending: Vec<(Module, Key, bool)>,
    result: Option<Resolution>,
    /// The first CommonJS module behind `export *`, which is taken to have any name that no other has.
    last_resort: Option<(Module, Key)>,
}

impl Search {
    fn result(&self) -> Resolution {
        self.result.unwrap_or(Resolution::Missing)
    }

    fn found(&mut self, binding: Binding) {
        self.result = Some(self.result().and(Resolution::Found { binding }));
    }

    fn follow(&mut self, vm: &Vm, module: Module, request: u32, name: Option<StringIndex>) {
        let (Some(unit), Some((target, phase))) = (module.code(), module.request(request)) else { return };
        match (name, phase) {
            (Some(name), _) => self.pending.push((target, unit.key(vm, name), false)),
            (None, Phase::Source) => self.found(target.value_binding(vm, vm.names.default)),
            (None, _) => self.found(namespace_binding(vm, target, phase == Phase::Defer)),
        }
    }

    fn visit(&mut self, vm: &Vm, module: Module, name: Key, through_star: bool) {
        let Body::Code { unit, scope } = module.body else {
            let is_open = matches!(module.body, Body::CommonJs { .. });
            if (is_open && !through_star) || module.values.borrow().contains_key(&name) {
                self.found(module.value_binding(vm, name));
            } else if is_open {
                self.last_resort.get_or_insert((module, name));
            }
            return;
        };
        let exports = indexed(vm, &module);
        if let Some(&known) = exports.resolved.borrow().get(&name) {
            self.result = Some(self.result().and(known));
            return;
        }
        let place = exports.named.borrow().get(&name).copied();
        match place.map(|place| unit.module.plan().exports[place as usize]) {
            Some(Export::Local { slot, .. }) => self.found(Binding { scope, slot }),
            Some(Export::Indirect { request, import, .. }) => self.follow(vm, module, request, import),
            _ if name == vm.names.default => {}
            _ => self.visit_stars(vm, module, name),
        }
    }

    fn visit_stars(&mut self, vm: &Vm, module: Module, name: Key) {
        let stars = module.exports.stars.borrow();
        let index =
            if stars.len() > FEW_STARS { providers(vm, &module) } else { module.exports.providers.borrow() };
        match index.as_ref().map(|index| index.get(&name)) {
            Some(None) => {}
            Some(Some(&Some(only))) => self.pending.push((only, name, true)),
            _ => self.pending.extend(stars.iter().rev().map(|&star| (star, name, true))),
        }
    }
}
