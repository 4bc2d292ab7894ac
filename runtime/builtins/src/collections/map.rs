//! `Map`.

use gbc_core::members::*;
use gbc_core::*;

use super::table::canonical;
use super::{
    Keyed, Table, adder, clear, contains, delete, for_each, for_each_entry, group_by, has, new_iterator,
    size, step,
};
use crate::array::iterator::IterationKind;
use crate::support::{is_original, prototype_for_new};

traced! {
    pub struct Map {
        pub table: Table,
    }
}
impl ObjectData for Map {}

impl Keyed for Map {
    const NAME: &str = "Map";
    const ITERATOR_NAME: &str = "Map Iterator";

    #[inline(always)]
    fn table(&self) -> &Table {
        &self.table
    }

    fn iterator_prototype(vm: &Vm) -> Object {
        vm.built_in(&MAP_ITERATOR_PROTOTYPE)
    }
}

pub static MAP: Blueprint = Blueprint::constructor(
    "Map",
    0,
    construct,
    &[&[prototype(&MAP_PROTOTYPE), method("groupBy", 2, group_by_value), species()]],
);

pub static MAP_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &MAP),
    quick_method("get", 1, get, look_up),
    method("set", 2, set),
    quick_method("has", 1, has::<Map>, contains::<Map>),
    method("delete", 1, delete::<Map>),
    method("clear", 0, clear::<Map>),
    object("entries", &ENTRIES),
    method("forEach", 1, for_each::<Map>),
    method("keys", 0, |vm, this, _| new_iterator::<Map>(vm, this, IterationKind::Keys)),
    getter("size", size::<Map>),
    method("values", 0, |vm, this, _| new_iterator::<Map>(vm, this, IterationKind::Values)),
    method("getOrInsert", 2, get_or_insert),
    method("getOrInsertComputed", 2, get_or_insert_computed),
    tag("Map"),
    object("@@iterator", &ENTRIES),
]])
.known_as(Intrinsic::MapPrototype);

/// <https://tc39.es/ecma262/#sec-map.prototype.entries>
static ENTRIES: Blueprint = Blueprint::function(
    Native::new("entries", 0, |vm, this, _| new_iterator::<Map>(vm, this, IterationKind::Entries)),
    &[],
);

static MAP_ITERATOR_PROTOTYPE: Blueprint =
    Blueprint::object(&[&[iterator_next(step::<Map>), tag(Map::ITERATOR_NAME)]])
        .inherits_intrinsic(Intrinsic::IteratorPrototype);

pub fn new_map(vm: &Vm, prototype: Object) -> Data<Map> {
    vm.new_data(prototype, Map { table: Table::for_map() })
}

/// <https://tc39.es/ecma262/#sec-map-iterable>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let (map, iterable) = (new_map(vm, prototype_for_new(vm, args, &MAP_PROTOTYPE)?), args.get(0));
    match adder(vm, map.object(), iterable, vm.names.set)? {
        Some(set) if is_original(set, Intrinsic::MapPrototype, "set") => {
            let add =
                |entry| super::split_entry(vm, entry).and_then(|(key, value)| map.table.set(vm, key, value));
            super::fill::<Map>(vm, &map.table, iterable, IterationKind::Entries, add)?
        }
        Some(set) => for_each_entry(vm, iterable, |key, value| vm.call(set, map, &[key, value]).map(drop))?,
        None => {}
    }
    Ok(map.into())
}

/// <https://tc39.es/ecma262/#sec-map.groupby>
fn group_by_value(vm: &Vm, _: Value, args: Args) -> Completion {
    let groups = new_map(vm, vm.built_in(&MAP_PROTOTYPE));
    group_by(vm, args, |key| {
        if let Some(group) = groups.table.get(vm, key).and_then(Value::as_array) {
            return Ok(group);
        }
        let group = vm.new_array(&[]);
        groups.table.set(vm, key, group.into()).map(|()| group)
    })?;
    Ok(groups.into())
}

/// <https://tc39.es/ecma262/#sec-map.prototype.get>
fn get(vm: &Vm, this: Value, args: Args) -> Completion {
    Ok(look_up(vm, Map::from_this(vm, this)?.into(), args.get(0), Value::UNDEFINED).unwrap_or_default())
}

extern "C" fn look_up(vm: &Vm, this: Value, key: Value, _: Value) -> Option<Value> {
    Some(this.data::<Map>()?.table.get(vm, key).unwrap_or_default())
}

/// <https://tc39.es/ecma262/#sec-map.prototype.set>
fn set(vm: &Vm, this: Value, args: Args) -> Completion {
    Map::from_this(vm, this)?.table.set(vm, args.get(0), args.get(1)).map(|()| this)
}

fn get_or_else(vm: &Vm, map: Data<Map>, key: Value, make: impl FnOnce() -> Completion) -> Completion {
    if let Some(value) = map.table.get(vm, key) {
        return Ok(value);
    }
    let value = make()?;
    map.table.set(vm, key, value).map(|()| value)
}

/// <https://tc39.es/ecma262/#sec-map.prototype.getorinsert>
fn get_or_insert(vm: &Vm, this: Value, args: Args) -> Completion {
    get_or_else(vm, Map::from_this(vm, this)?, args.get(0), || Ok(args.get(1)))
}

/// <https://tc39.es/ecma262/#sec-map.prototype.getorinsertcomputed>
fn get_or_insert_computed(vm: &Vm, this: Value, args: Args) -> Completion {
    let (map, key, callback) =
        (Map::from_this(vm, this)?, canonical(args.get(0)), args.get(1).to_callable(vm)?);
    get_or_else(vm, map, key, || vm.call(callback, Value::UNDEFINED, &[key]))
}
