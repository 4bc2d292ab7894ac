//! Facts that caches and compiled code rely on, and how they hear that one has stopped being true.

use std::cell::Cell;

use gbc_heap::Heap;
use rustc_hash::FxHashMap;

use crate::code::Compiled;
use crate::*;

/// A fact about the built-ins that holds, in every realm, until a script breaks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protector {
    /// `Array.prototype` and `Object.prototype` supply no elements, so a hole reads as undefined.
    Holes,
    /// Iterating an array reads its length and elements, and does nothing else.
    ArrayIteration,
    /// `Array.prototype.constructor` and `Array[Symbol.species]` are the originals.
    ArraySpecies,
    /// `then`, `constructor`, `Promise.resolve` and `Promise[Symbol.species]` are the originals.
    Promise,
    /// `RegExp.prototype` and `RegExp[Symbol.species]` are unchanged.
    RegExp,
    /// No array buffer has been detached.
    Buffers,
}

impl Protector {
    pub const COUNT: usize = Self::Buffers as usize + 1;
    pub const ALL: [Self; Self::COUNT] =
        [Self::Holes, Self::ArrayIteration, Self::ArraySpecies, Self::Promise, Self::RegExp, Self::Buffers];

    /// Whether a change to `key` of `object`, or to its prototype if `key` is `None`, breaks the fact.
    fn is_broken_by(self, vm: &Vm, object: Intrinsic, key: Option<Key>) -> bool {
        use Intrinsic::*;
        let (names, symbols) = (&vm.names, &vm.symbols);
        let is_or_may_inherit = |name: Key| key.is_none_or(|key| key == name);
        match (self, object) {
            (Self::Holes, ArrayPrototype | ObjectPrototype) => key.is_none_or(|key| key.as_index().is_some()),
            (Self::ArrayIteration, ArrayPrototype) => key == Some(symbols.iterator),
            (Self::ArrayIteration, ArrayIteratorPrototype) => {
                key == Some(names.next) || is_or_may_inherit(names.r#return)
            }
            (Self::ArrayIteration, IteratorPrototype | ObjectPrototype) => is_or_may_inherit(names.r#return),
            (Self::ArraySpecies, ArrayPrototype) => key == Some(names.constructor),
            (Self::ArraySpecies, Array) | (Self::RegExp, RegExp) => key == Some(symbols.species),
            (Self::Promise, PromisePrototype) => key == Some(names.then) || key == Some(names.constructor),
            (Self::Promise, Promise) => key == Some(symbols.species) || key == Some(names.resolve),
            (Self::RegExp, RegExpPrototype) => true,
            _ => false,
        }
    }
}

traced! {
    /// Intact until a watched object gains, loses or first changes a property with this key.
    #[repr(C)]
    pub struct KeyWatchData {
        pub intact: Cell<bool>,
        key: Option<Key>,
    }
}
pub type KeyWatch = Gc<Managed<KeyWatchData>>;

/// Something that compiled code takes for granted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Assumption {
    Protector(Protector),
    Key(KeyWatch),
    /// The scope has been instantiated once.
    OnlyInstance(ScopeInfo),
    /// In no instance of the scope has the slot been stored to after it was set.
    NotReassigned(ScopeInfo, u32),
}

impl Assumption {
    pub fn holds(self, vm: &Vm) -> bool {
        match self {
            Self::Protector(protector) => vm.is_intact(protector),
            Self::Key(watch) => watch.intact.get(),
            Self::OnlyInstance(info) => info.has_one_instance(),
            Self::NotReassigned(info, slot) => !info.is_reassigned(slot),
        }
    }
}

impl Trace for Assumption {
    fn trace(&self, tracer: &mut Tracer) {
        match *self {
            Self::Protector(_) => {}
            Self::Key(watch) => watch.trace(tracer),
            Self::OnlyInstance(info) | Self::NotReassigned(info, _) => info.trace(tracer),
        }
    }
}

/// Both tables are weak in a full collection.
#[derive(Default)]
struct Tables {
    keys: GcRefCell<FxHashMap<Key, KeyWatch>>,
    /// Compiled code keeps its own assumptions alive.
    dependents: GcRefCell<FxHashMap<Assumption, Vec<Compiled>>>,
}

impl Trace for Tables {
    fn trace(&self, tracer: &mut Tracer) {
        match tracer.collection() {
            Collection::Full => tracer.visit_weak(self),
            // Whatever is added is remembered by itself.
            Collection::Minor => {}
        }
    }
}

impl Weak for Tables {
    fn forget_dead(&self, tracer: &Tracer) {
        self.keys.borrow_mut_removing().retain(|_, watch| tracer.is_marked(*watch));
        self.dependents.borrow_mut_removing().retain(|_, dependents| {
            dependents.retain(|compiled| tracer.is_marked(*compiled));
            !dependents.is_empty()
        });
    }
}

traced! {
    pub(crate) struct Watches {
        tables: Gc<Managed<Tables>>,
        permanent: KeyWatch,
    }
}

impl Watches {
    pub fn new(heap: &Heap) -> Self {
        Self {
            tables: heap.manage(Tables::default()),
            permanent: heap.manage(KeyWatchData { intact: true.into(), key: None }),
        }
    }
}

impl Vm {
    #[inline(always)]
    pub fn is_intact(&self, protector: Protector) -> bool {
        self.protectors[protector as usize].get()
    }

    pub(crate) fn break_protector(&self, protector: Protector) {
        if self.protectors[protector as usize].replace(false) {
            self.break_assumption(Assumption::Protector(protector));
        }
    }

    /// A watch that nothing fires, for a cache that depends on no other object.
    pub fn permanent_watch(&self) -> KeyWatch {
        self.watches.permanent
    }

    pub(crate) fn key_watch(&self, key: Key) -> KeyWatch {
        let keys = &self.watches.tables.keys;
        let known = keys.borrow().get(&key).copied();
        known.unwrap_or_else(|| {
            let watch = self.manage(KeyWatchData { intact: true.into(), key: Some(key) });
            keys.borrow_mut_adding([watch]).insert(key, watch);
            watch
        })
    }

    fn fire_watch(&self, watch: KeyWatch) {
        watch.intact.set(false);
        self.break_assumption(Assumption::Key(watch));
    }

    pub(crate) fn fire_key(&self, key: Key) {
        let watch = self.watches.tables.keys.borrow_mut_removing().remove(&key);
        watch.into_iter().for_each(|watch| self.fire_watch(watch));
    }

    /// Reports a change to `key` of `object`, or to its prototype if `key` is `None`.
    #[inline]
    pub(crate) fn object_changed(&self, object: Object, key: Option<Key>) {
        if object.has_flag(Object::WATCHED | Object::BUILT_IN) {
            self.watched_object_changed(object, key);
        }
    }

    #[inline(never)]
    fn watched_object_changed(&self, object: Object, key: Option<Key>) {
        if object.has_flag(Object::WATCHED) {
            let keys = &self.watches.tables.keys;
            match key {
                Some(key) => self.fire_key(key),
                None => {
                    let all = std::mem::take(&mut *keys.borrow_mut_removing());
                    all.into_values().for_each(|watch| self.fire_watch(watch));
                }
            }
        }
        if let Some(intrinsic) = object.intrinsic() {
            let broken = |protector: &Protector| protector.is_broken_by(self, intrinsic, key);
            Protector::ALL.into_iter().filter(broken).for_each(|protector| self.break_protector(protector));
        }
    }

    pub(crate) fn depend_on(&self, assumption: Assumption, compiled: Compiled) {
        self.watches
            .tables
            .dependents
            .borrow_mut_adding([compiled])
            .entry(assumption)
            .or_default()
            .push(compiled);
    }

    pub(crate) fn break_assumption(&self, assumption: Assumption) {
        let dependents = self.watches.tables.dependents.borrow_mut_removing().remove(&assumption);
        dependents.into_iter().flatten().for_each(|compiled| self.invalidate(compiled, Some(assumption)));
    }
}

/// Says how it came to be broken.
impl std::fmt::Display for Assumption {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Protector(protector) => write!(f, "the {protector:?} protector was broken"),
            Self::Key(watch) => {
                watch.key.map_or(Ok(()), |key| write!(f, "a watched property `{key}` changed"))
            }
            Self::OnlyInstance(_) => f.write_str("a scope got a second instance"),
            Self::NotReassigned(..) => f.write_str("a variable was reassigned"),
        }
    }
}
