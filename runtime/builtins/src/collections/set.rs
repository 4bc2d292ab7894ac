//! `Set`.

use gbc_core::members::*;
use gbc_core::*;

use super::{
    Keyed, Table, adder, clear, contains, delete, for_each, has, new_iterator, set_algebra, size, step,
};
use crate::array::iterator::IterationKind;
use crate::support::{is_original, prototype_for_new};

traced! {
    pub struct Set {
        pub table: Table,
    }
}
impl ObjectData for Set {}

impl Keyed for Set {
    const NAME: &str = "Set";
    const ITERATOR_NAME: &str = "Set Iterator";

    #[inline(always)]
    fn table(&self) -> &Table {
        &self.table
    }

    fn iterator_prototype(vm: &Vm) -> Object {
        vm.built_in(&SET_ITERATOR_PROTOTYPE)
    }
}

pub static SET: Blueprint =
    Blueprint::constructor("Set", 0, construct, &[&[prototype(&SET_PROTOTYPE), species()]]);

pub static SET_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[
        object("constructor", &SET),
        quick_method("has", 1, has::<Set>, contains::<Set>),
        method("add", 1, add),
        method("delete", 1, delete::<Set>),
        method("clear", 0, clear::<Set>),
        method("entries", 0, |vm, this, _| new_iterator::<Set>(vm, this, IterationKind::Entries)),
        method("forEach", 1, for_each::<Set>),
        getter("size", size::<Set>),
        object("values", &VALUES),
        object("keys", &VALUES),
        tag("Set"),
        object("@@iterator", &VALUES),
    ],
    set_algebra::METHODS,
])
.known_as(Intrinsic::SetPrototype);

/// <https://tc39.es/ecma262/#sec-set.prototype.values>
static VALUES: Blueprint = Blueprint::function(
    Native::new("values", 0, |vm, this, _| new_iterator::<Set>(vm, this, IterationKind::Values)),
    &[],
);

static SET_ITERATOR_PROTOTYPE: Blueprint =
    Blueprint::object(&[&[iterator_next(step::<Set>), tag(Set::ITERATOR_NAME)]])
        .inherits_intrinsic(Intrinsic::IteratorPrototype);

pub fn new_set(vm: &Vm, prototype: Object) -> Data<Set> {
    vm.new_data(prototype, Set { table: Table::for_set() })
}

/// <https://tc39.es/ecma262/#sec-set-iterable>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let (set, iterable) = (new_set(vm, prototype_for_new(vm, args, &SET_PROTOTYPE)?), args.get(0));
    match adder(vm, set.object(), iterable, vm.names.add)? {
        Some(add) if is_original(add, Intrinsic::SetPrototype, "add") => {
            super::fill::<Set>(vm, &set.table, iterable, IterationKind::Values, |value| {
                set.table.add(vm, value)
            })?
        }
        Some(add) => vm.iterate(iterable, |value| vm.call(add, set, &[value]).map(drop))?,
        None => {}
    }
    Ok(set.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.add>
fn add(vm: &Vm, this: Value, args: Args) -> Completion {
    Set::from_this(vm, this)?.table.add(vm, args.get(0)).map(|()| this)
}
