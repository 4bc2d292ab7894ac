//! The enumerators of `for-in`.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use crate::*;

traced! {
    pub struct Enumerator {
        object: Option<Object>,
        pub(crate) keys: List<Key>,
        pub(crate) next: Cell<u32>,
        /// While the object has this shape, it still has every key.
        shape: Option<Shape>,
        /// The id of that shape if it is plain, so that key `n` is in slot `n`. Otherwise no cell has it.
        pub(crate) plain_shape: u32,
        pub(crate) inline_slots: u32,
    }
}
impl ObjectData for Enumerator {}

fn has_only_named_keys(object: Object) -> bool {
    matches!(object.kind(), Kind::Ordinary | Kind::Error | Kind::Data | Kind::Closure | Kind::Native)
        && !object.shape().has_indexed_slot()
}

fn all_keys(vm: &Vm, object: Object) -> Completion<List<Key>> {
    // The list keeps the keys of the set alive.
    let (keys, visited, mut seen) = (List::new(vm), List::new(vm), FxHashSet::default());
    // The nearest object that may add a key is looked for only once it has been passed, so a long chain is linear.
    let (mut next, mut nearest) = (Some(object), Some(object));
    while let Some(holder) = next {
        nearest = nearest.or_else(|| holder.chain().find(|&it| !adds_nothing(it)));
        if nearest.is_none() {
            break;
        }
        nearest.take_if(|it| *it == holder);
        for key in holder.own_keys(vm)?.iter().filter(|key| !key.is_symbol()) {
            vm.poll()?;
            if let Some(property) = holder.get_own_property(vm, key)?.filter(|_| seen.insert(key)) {
                if property.is_enumerable() { keys } else { visited }.push(key);
            }
        }
        next = holder.get_prototype_of(vm)?;
    }
    std::hint::black_box(visited);
    Ok(keys)
}

fn adds_nothing(prototype: Object) -> bool {
    let is_empty_array = Value::from(prototype).as_array().is_some_and(Elements::is_empty);
    (has_only_named_keys(prototype) || is_empty_array) && !prototype.shape().may_have_enumerable_slots()
}

impl Enumerator {
    /// The `ForInOpen` instruction.
    pub fn open(vm: &Vm, value: Value) -> Completion<Data<Self>> {
        let object = if value.is_nullish() { None } else { Some(value.to_object(vm)?) };
        let (keys, shape) = match object {
            None => (List::with_capacity(vm, 0), None),
            Some(object) if has_only_named_keys(object) && object.chain().skip(1).all(adds_nothing) => (
                object.shape().enumerable_keys(vm),
                Some(object.shape()).filter(|shape| !shape.is_dictionary()),
            ),
            Some(object) => (all_keys(vm, object)?, None),
        };
        let plain = shape.filter(|shape| shape.is_plain());
        let (plain_shape, inline_slots) =
            plain.map_or((Kind::NO_SHAPE, 0), |it| (it.id(), it.inline_capacity()));
        let enumerator = Self { object, keys, next: Cell::new(0), shape, plain_shape, inline_slots };
        Ok(Data::with_shape(vm, vm.known_shape(KnownShape::Internal), enumerator))
    }

    pub fn is_plain(&self) -> bool {
        self.plain_shape != Kind::NO_SHAPE
    }

    /// The `ForInNext` instruction.
    #[inline]
    pub fn step(vm: &Vm, enumerator: Value) -> Completion<Option<Value>> {
        let this = enumerator.data::<Self>().ok_or_else(|| vm.not_a("key enumerator", enumerator))?;
        while let Some((object, key)) = this.object.zip(this.keys.get(this.next.get() as usize)) {
            this.next.update(|next| next + 1);
            if this.shape == Some(object.shape())
                || object.kind().is_fully_exotic()
                || object.has_property(vm, key)?
            {
                return Ok(Some(key.to_value(vm)));
            }
        }
        Ok(None)
    }
}
