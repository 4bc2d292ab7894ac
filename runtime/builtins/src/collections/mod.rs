//! `Map` and `Set`, and what they share with the weak collections and `Object`.

pub mod map;
pub mod set;
mod set_algebra;
mod table;

use gbc_core::*;

pub use self::table::{Cursor, Table};
use crate::array::iterator::IterationKind;
use crate::array::like::{ArrayLike, append, make_room};
use crate::support::pace::PIECE;
use crate::support::{receiver, require_object};

/// The internal slots of a `Map` or a `Set`.
pub trait Keyed: ObjectData + Sized {
    const NAME: &str;
    const ITERATOR_NAME: &str;

    fn table(&self) -> &Table;
    fn iterator_prototype(vm: &Vm) -> Object;

    #[inline(always)]
    fn from_this(vm: &Vm, this: Value) -> Completion<Data<Self>> {
        receiver(vm, this, Self::NAME)
    }
}

pub struct CollectionIterator<T> {
    /// Absent once it is done.
    source: Field<Option<Data<T>>>,
    cursor: Cursor,
    kind: IterationKind,
}

impl<T: Keyed> Trace for CollectionIterator<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.source.trace(tracer);
        self.cursor.trace(tracer);
    }
}

impl<T: Keyed> ObjectData for CollectionIterator<T> {}

impl<T: Keyed> CollectionIterator<T> {
    /// Whether it gives entries, and up to `limit` of the items that are still to come.
    pub fn preview(&self, vm: &Vm, limit: usize) -> (bool, List) {
        let source = self.source.get();
        let entries = source.iter().flat_map(|source| source.table().entries_after(&self.cursor));
        let items = entries.take(limit).map(|(key, value)| self.kind.select(vm, key, value));
        (matches!(self.kind, IterationKind::Entries), List::collect(vm, items))
    }

    fn drain(&self, vm: &Vm, array: Elements) -> Completion<()> {
        let Some(source) = self.source.get() else { return Ok(()) };
        let table = source.table();
        // So many pairs are left to the iterator's steps, which poll.
        if self.kind == IterationKind::Entries && table.size() as usize > PIECE {
            return Ok(());
        }
        make_room(vm, array, table.size() as usize - 1)?;
        table.visit_rest(&self.cursor, |key, value| array.push(self.kind.select(vm, key, value)));
        Ok(())
    }
}

/// <https://tc39.es/ecma262/#sec-createmapiterator>, <https://tc39.es/ecma262/#sec-createsetiterator>
#[inline]
fn new_iterator<T: Keyed>(vm: &Vm, this: Value, kind: IterationKind) -> Completion {
    let source = T::from_this(vm, this)?;
    let iterator =
        CollectionIterator { source: Field::new(Some(source)), cursor: source.table().cursor(vm), kind };
    Ok(vm.new_data(T::iterator_prototype(vm), iterator).into())
}

/// <https://tc39.es/ecma262/#sec-%mapiteratorprototype%.next>, <https://tc39.es/ecma262/#sec-%setiteratorprototype%.next>
fn step<T: Keyed>(vm: &Vm, this: Value) -> Completion<Option<Value>> {
    let iterator = receiver::<CollectionIterator<T>>(vm, this, T::ITERATOR_NAME)?;
    let entry = iterator.source.get().and_then(|source| source.table().advance(&iterator.cursor));
    if entry.is_none() {
        iterator.source.set(None);
    }
    Ok(entry.map(|(key, value)| iterator.kind.select(vm, key, value)))
}

/// Appends what remains of a Map or Set iterator to a plain array, and leaves any other iterator alone.
pub(crate) fn drain(vm: &Vm, iterator: Value, array: Elements) -> Completion<()> {
    iterator.data::<CollectionIterator<map::Map>>().map_or(Ok(()), |iterator| iterator.drain(vm, array))?;
    iterator.data::<CollectionIterator<set::Set>>().map_or(Ok(()), |iterator| iterator.drain(vm, array))
}

/// <https://tc39.es/ecma262/#sec-map.prototype.clear>, <https://tc39.es/ecma262/#sec-set.prototype.clear>
fn clear<T: Keyed>(vm: &Vm, this: Value, _: Args) -> Completion {
    T::from_this(vm, this)?.table().clear(vm);
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-map.prototype.delete>, <https://tc39.es/ecma262/#sec-set.prototype.delete>
fn delete<T: Keyed>(vm: &Vm, this: Value, args: Args) -> Completion {
    T::from_this(vm, this)?.table().delete(vm, args.get(0)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-map.prototype.has>, <https://tc39.es/ecma262/#sec-set.prototype.has>
fn has<T: Keyed>(vm: &Vm, this: Value, args: Args) -> Completion {
    Ok(T::from_this(vm, this)?.table().has(vm, args.get(0)).into())
}

extern "C" fn contains<T: Keyed>(vm: &Vm, this: Value, key: Value, _: Value) -> Option<Value> {
    Some(this.data::<T>()?.table().has(vm, key).into())
}

/// <https://tc39.es/ecma262/#sec-get-map.prototype.size>, <https://tc39.es/ecma262/#sec-get-set.prototype.size>
fn size<T: Keyed>(vm: &Vm, this: Value, _: Args) -> Completion {
    Ok(T::from_this(vm, this)?.table().size().into())
}

/// <https://tc39.es/ecma262/#sec-map.prototype.foreach>, <https://tc39.es/ecma262/#sec-set.prototype.foreach>
fn for_each<T: Keyed>(vm: &Vm, this: Value, args: Args) -> Completion {
    let (collection, callback) = (T::from_this(vm, this)?, args.get(0).to_callable(vm)?);
    let cursor = collection.table().cursor(vm);
    while let Some((key, value)) = collection.table().advance(&cursor) {
        vm.call(callback, args.get(1), &[value, key, this])?;
    }
    Ok(Value::UNDEFINED)
}

/// Gives a new table the content of `iterable`, by `add` or, from another such collection, all at once.
fn fill<T: Keyed>(
    vm: &Vm,
    table: &Table,
    iterable: Value,
    kind: IterationKind,
    mut add: impl FnMut(Value) -> Completion<()>,
) -> Completion<()> {
    let mut iteration = Iteration::of(vm, iterable)?;
    let is_built_in =
        iteration.next.as_object().and_then(Object::as_native).is_some_and(|next| next.native.step.is_some());
    while let Some(value) = iteration.step(vm)? {
        vm.poll()?;
        // The first step has shown that this is the iterator's own `next`.
        let iterator =
            iteration.iterator.data::<CollectionIterator<T>>().filter(|it| is_built_in && it.kind == kind);
        if let Some((iterator, source)) = iterator.and_then(|it| Some((it, it.source.get()?)))
            && table.is_unused()
            && source.table().is_after_first(&iterator.cursor)
        {
            iterator.source.set(None);
            return table.fill_from(vm, source.table());
        }
        add(value).map_err(|thrown| iteration.close_after(vm, thrown))?;
    }
    Ok(())
}

/// The method through which a constructor adds the content of `iterable`, unless there is none to add.
pub(crate) fn adder(vm: &Vm, collection: Object, iterable: Value, name: Key) -> Completion<Option<Object>> {
    if iterable.is_nullish() { Ok(None) } else { collection.get(vm, name)?.to_callable(vm).map(Some) }
}

/// <https://tc39.es/ecma262/#sec-add-entries-from-iterable>
#[inline]
pub(crate) fn for_each_entry(
    vm: &Vm,
    iterable: Value,
    mut add: impl FnMut(Value, Value) -> Completion<()>,
) -> Completion<()> {
    vm.iterate(iterable, |entry| {
        vm.poll()?;
        split_entry(vm, entry).and_then(|(key, value)| add(key, value))
    })
}

#[inline(always)]
fn split_entry(vm: &Vm, entry: Value) -> Completion<(Value, Value)> {
    let entry = ArrayLike { object: require_object(vm, entry, "An entry")?, length: 2 };
    Ok((entry.get(vm, 0)?, entry.get(vm, 1)?))
}

/// <https://tc39.es/ecma262/#sec-groupby>. `group` finds or makes the array for a key.
#[inline]
pub(crate) fn group_by(
    vm: &Vm,
    args: Args,
    mut group: impl FnMut(Value) -> Completion<Elements>,
) -> Completion<()> {
    let (callback, mut index) = (args.get(1).to_callable(vm)?, 0u64);
    vm.iterate(args.get(0), |value| {
        let key = vm.call(callback, Value::UNDEFINED, &[value, index.into()])?;
        index += 1;
        append(vm, group(key)?, value)
    })
}
