//! The methods that call a function for each element.

use gbc_core::members::*;
use gbc_core::*;

use super::View;
use super::construct::species_create;

pub(super) const METHODS: &[Member] = &[
    method("every", 1, every),
    method("filter", 1, filter),
    method("find", 1, find::<false>),
    method("findIndex", 1, find_index::<false>),
    method("findLast", 1, find::<true>),
    method("findLastIndex", 1, find_index::<true>),
    method("forEach", 1, for_each),
    method("map", 1, map),
    method("reduce", 1, reduce::<false>),
    method("reduceRight", 1, reduce::<true>),
    method("some", 1, some),
];

struct Visitor<'a> {
    vm: &'a Vm,
    view: View,
    callback: Object,
    receiver: Value,
}

impl<'a> Visitor<'a> {
    fn new(vm: &'a Vm, this: Value, args: Args) -> Completion<Self> {
        Ok(Self {
            vm,
            view: View::of(vm, this)?,
            callback: args.get(0).to_callable(vm)?,
            receiver: args.get(1),
        })
    }

    fn indexes(&self, backwards: bool) -> impl Iterator<Item = usize> {
        let length = self.view.length;
        (0..length).map(move |step| if backwards { length - 1 - step } else { step })
    }

    /// An element, and what the callback makes of it.
    #[inline]
    fn visit(&self, index: usize) -> Completion<(Value, Value)> {
        let element = self.view.get(self.vm, index);
        Ok((
            element,
            self.vm.call(self.callback, self.receiver, &[element, index.into(), self.view.array.into()])?,
        ))
    }

    /// The first index and element for which the callback gives `wanted`.
    fn find(&self, backwards: bool, wanted: bool) -> Completion<Option<(usize, Value)>> {
        for index in self.indexes(backwards) {
            let (element, verdict) = self.visit(index)?;
            if verdict.to_boolean() == wanted {
                return Ok(Some((index, element)));
            }
        }
        Ok(None)
    }
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.every>
fn every(vm: &Vm, this: Value, args: Args) -> Completion {
    Ok(Visitor::new(vm, this, args)?.find(false, false)?.is_none().into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.some>
fn some(vm: &Vm, this: Value, args: Args) -> Completion {
    Ok(Visitor::new(vm, this, args)?.find(false, true)?.is_some().into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.find>
fn find<const BACKWARDS: bool>(vm: &Vm, this: Value, args: Args) -> Completion {
    Ok(Visitor::new(vm, this, args)?.find(BACKWARDS, true)?.map_or(Value::UNDEFINED, |(_, element)| element))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.findindex>
fn find_index<const BACKWARDS: bool>(vm: &Vm, this: Value, args: Args) -> Completion {
    Ok(Visitor::new(vm, this, args)?.find(BACKWARDS, true)?.map_or(Value::int(-1), |(index, _)| index.into()))
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.foreach>
fn for_each(vm: &Vm, this: Value, args: Args) -> Completion {
    let visitor = Visitor::new(vm, this, args)?;
    visitor.indexes(false).try_for_each(|index| visitor.visit(index).map(drop))?;
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.map>
fn map(vm: &Vm, this: Value, args: Args) -> Completion {
    let visitor = Visitor::new(vm, this, args)?;
    let mapped = species_create(vm, visitor.view.array, visitor.view.length)?.array;
    visitor.indexes(false).try_for_each(|index| mapped.set_element(vm, index, visitor.visit(index)?.1))?;
    Ok(mapped.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.filter>
fn filter(vm: &Vm, this: Value, args: Args) -> Completion {
    let (visitor, kept) = (Visitor::new(vm, this, args)?, List::new(vm));
    for index in visitor.indexes(false) {
        let (element, verdict) = visitor.visit(index)?;
        if verdict.to_boolean() {
            vm.reserve_elements(kept.len() as u64 + 1)?;
            kept.push(element);
        }
    }
    let filtered = species_create(vm, visitor.view.array, kept.len())?.array;
    kept.iter().enumerate().try_for_each(|(index, element)| filtered.set_element(vm, index, element))?;
    Ok(filtered.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.reduce>
fn reduce<const BACKWARDS: bool>(vm: &Vm, this: Value, args: Args) -> Completion {
    let visitor = Visitor::new(vm, this, args)?;
    let (view, mut indexes) = (visitor.view, visitor.indexes(BACKWARDS));
    let initial = args.all().get(1).copied().or_else(|| indexes.next().map(|index| view.get(vm, index)));
    let initial = initial.ok_or_else(|| vm.type_error("Reduce of empty array with no initial value"))?;
    indexes.try_fold(initial, |accumulator, index| {
        vm.call(visitor.callback, Value::UNDEFINED, &[accumulator, view.get(vm, index), index.into(), this])
    })
}
