//! Realms, and the built-in objects that the runtime knows by name.

use rustc_hash::FxHashMap;

use crate::*;

macro_rules! intrinsics {
    ($($name:ident),* $(,)?) => {
        /// The built-in objects that are looked up often, or by code below the library. Others are reached
        /// through their [`Blueprint`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Intrinsic { $($name),* }

        impl Intrinsic {
            const COUNT: usize = [$(Self::$name),*].len();
        }
    };
}

intrinsics! {
    Global, Eval, ThrowTypeError, Math,
    Object, ObjectPrototype, FunctionPrototype, Array, ArrayPrototype, ArrayValues, ArrayIteratorPrototype,
    IteratorPrototype, BooleanPrototype, Number, NumberPrototype, String, StringPrototype, SymbolPrototype,
    BigIntPrototype, RegExp, RegExpPrototype, Promise, PromisePrototype, MapPrototype, SetPrototype,
    TypedArrayPrototype, DataViewPrototype, GeneratorFunctionPrototype, GeneratorPrototype, AsyncFunctionPrototype,
    AsyncGeneratorFunctionPrototype, AsyncGeneratorPrototype,
}

/// The shapes that a realm keeps at hand.
#[derive(Clone, Copy)]
pub enum KnownShape {
    Array,
    EmptyObject,
    IteratorResult,
    /// An iterator result that has `done` first.
    ReversedResult,
    DataDescriptor,
    AccessorDescriptor,
    SloppyArguments,
    StrictArguments,
    Native,
    /// Holds state that scripts never see.
    Internal,
    Promise,
}

pub type Realm = Gc<Managed<RealmData>>;

traced! {
    #[derive(Default)]
    pub struct RealmData {
        intrinsics: [Field<Option<Object>>; Intrinsic::COUNT],
        shapes: [Field<Option<Shape>>; KnownShape::Promise as usize + 1],
        others: GcRefCell<FxHashMap<usize, Object>>,
        lexicals: Field<Option<Object>>,
        thrower: Field<Value>,
    }
}

impl Vm {
    #[inline(always)]
    pub fn realm(&self) -> Realm {
        self.realm.get()
    }

    /// The first realm, which is the only one whose code is compiled to machine code.
    pub fn main_realm(&self) -> Realm {
        self.main_realm
    }

    pub fn new_realm(&self) -> Realm {
        self.manage(RealmData::default())
    }

    #[inline(always)]
    pub fn in_realm<R>(&self, realm: Realm, body: impl FnOnce() -> R) -> R {
        let outer = self.realm.replace(realm);
        let result = body();
        self.realm.set(outer);
        result
    }

    pub fn global(&self) -> Object {
        self.intrinsic(Intrinsic::Global)
    }

    /// Holds the top-level `let`, `const` and `class` bindings of scripts.
    pub(crate) fn global_lexicals(&self) -> Object {
        self.realm().lexicals.get().unwrap_or_else(|| {
            let lexicals = self.new_object_with(None);
            lexicals.watch(self);
            self.realm().lexicals.set(Some(lexicals));
            lexicals
        })
    }

    /// An object of the current realm, which is made on first use.
    #[inline(always)]
    pub fn intrinsic(&self, intrinsic: Intrinsic) -> Object {
        self.realm().intrinsics[intrinsic as usize]
            .get()
            .unwrap_or_else(|| self.create((self.hooks.library.blueprint)(intrinsic)))
    }

    /// The current realm's object for `blueprint`, which is made on first use.
    #[inline]
    pub fn built_in(&self, blueprint: &'static Blueprint) -> Object {
        let realm = self.realm();
        let known = match blueprint.intrinsic {
            Some(intrinsic) => realm.intrinsics[intrinsic as usize].get(),
            None => realm.others.borrow().get(&std::ptr::from_ref(blueprint).addr()).copied(),
        };
        known.unwrap_or_else(|| self.create(blueprint))
    }

    #[cold]
    fn create(&self, blueprint: &'static Blueprint) -> Object {
        let (realm, object) = (self.realm(), blueprint.instantiate(self));
        match blueprint.intrinsic {
            Some(intrinsic) => realm.intrinsics[intrinsic as usize].set(Some(object)),
            None => drop(realm.others.borrow_mut(self).insert(std::ptr::from_ref(blueprint).addr(), object)),
        }
        object
    }

    /// The accessor that guards `callee` in a strict `arguments` object.
    pub fn thrower(&self) -> Value {
        if self.realm().thrower.get().is_undefined() {
            let function = Some(self.intrinsic(Intrinsic::ThrowTypeError));
            self.realm().thrower.set(Content::Accessor { getter: function, setter: function }.pack(self));
        }
        self.realm().thrower.get()
    }

    #[inline(always)]
    pub fn known_shape(&self, which: KnownShape) -> Shape {
        self.realm().shapes[which as usize].get().unwrap_or_else(|| self.create_shape(which))
    }

    #[cold]
    fn create_shape(&self, which: KnownShape) -> Shape {
        let root =
            |prototype, kind, capacity| self.root_shape(Some(self.intrinsic(prototype)), kind, capacity);
        let arguments = |callee| {
            let shape = root(Intrinsic::ObjectPrototype, Kind::Arguments, Elements::ARGUMENTS_SLOTS);
            let keys = [
                (self.names.length, Attributes::HIDDEN),
                (self.names.callee, callee),
                (self.symbols.iterator, Attributes::HIDDEN),
            ];
            keys.into_iter().fold(shape, |shape, (key, attributes)| self.shape_adding(shape, key, attributes))
        };
        let descriptor = |first, second| {
            self.literal_shape([first, second, self.names.enumerable, self.names.configurable], 0)
        };
        let shape = match which {
            KnownShape::Array => root(Intrinsic::ArrayPrototype, Kind::Array, 0),
            KnownShape::EmptyObject => self.literal_shape([], 0),
            KnownShape::IteratorResult => self.literal_shape([self.names.value, self.names.done], 0),
            KnownShape::DataDescriptor => descriptor(self.names.value, self.names.writable),
            KnownShape::AccessorDescriptor => descriptor(self.names.get, self.names.set),
            KnownShape::ReversedResult => self.literal_shape([self.names.done, self.names.value], 0),
            KnownShape::SloppyArguments => arguments(Attributes::HIDDEN),
            KnownShape::StrictArguments => arguments(Attributes::ACCESSOR),
            KnownShape::Native => root(Intrinsic::FunctionPrototype, Kind::Native, 0),
            KnownShape::Internal => self.root_shape(None, Kind::Data, 0),
            KnownShape::Promise => root(Intrinsic::PromisePrototype, Kind::Data, 0),
        };
        self.realm().shapes[which as usize].set(Some(shape));
        shape
    }
}
