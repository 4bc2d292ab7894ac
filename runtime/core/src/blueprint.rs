//! Static descriptions of built-in objects. An object is made when it is first needed, and each of its
//! members when that is first read.
//!
//! ```text
//! pub static MAP: Blueprint = Blueprint::constructor("Map", 0, construct, &[&[prototype(&MAP_PROTOTYPE)]]);
//! pub static MAP_PROTOTYPE: Blueprint =
//!     Blueprint::object(&[&[object("constructor", &MAP), method("get", 1, get), getter("size", size), tag("Map")]]);
//! ```

use crate::*;

pub struct Blueprint {
    pub intrinsic: Option<Intrinsic>,
    base: Base,
    parent: Parent,
    /// In groups, so that a large family can be spread over files.
    members: &'static [&'static [Member]],
}

/// Members that an optional library adds to a built-in. Each replaces any earlier member of its name.
pub struct Extension {
    pub target: &'static Blueprint,
    pub members: &'static [Member],
}

enum Base {
    Object,
    Function(Native),
    Custom(fn(&Vm, prototype: Option<Object>) -> Object),
}

enum Parent {
    Null,
    Intrinsic(Intrinsic),
    Blueprint(&'static Blueprint),
}

impl Blueprint {
    /// An ordinary object that inherits from `Object.prototype`.
    pub const fn object(members: &'static [&'static [Member]]) -> Self {
        Self {
            intrinsic: None,
            base: Base::Object,
            parent: Parent::Intrinsic(Intrinsic::ObjectPrototype),
            members,
        }
    }

    /// A function that several properties share, or that has members.
    pub const fn function(native: Native, members: &'static [&'static [Member]]) -> Self {
        Self {
            intrinsic: None,
            base: Base::Function(native),
            parent: Parent::Intrinsic(Intrinsic::FunctionPrototype),
            members,
        }
    }

    pub const fn constructor(
        name: &'static str,
        length: u8,
        call: NativeFn,
        members: &'static [&'static [Member]],
    ) -> Self {
        Self::function(Native::new(name, length, call).constructor(), members)
    }

    /// An object of another kind, such as `Array.prototype`, which `create` makes with the given prototype.
    pub const fn custom(
        create: fn(&Vm, Option<Object>) -> Object,
        members: &'static [&'static [Member]],
    ) -> Self {
        Self { base: Base::Custom(create), ..Self::object(members) }
    }

    pub const fn inherits(self, parent: &'static Blueprint) -> Self {
        Self { parent: Parent::Blueprint(parent), ..self }
    }

    pub const fn inherits_intrinsic(self, parent: Intrinsic) -> Self {
        Self { parent: Parent::Intrinsic(parent), ..self }
    }

    pub const fn without_prototype(self) -> Self {
        Self { parent: Parent::Null, ..self }
    }

    /// Says which [`Intrinsic`] it is.
    pub const fn known_as(self, intrinsic: Intrinsic) -> Self {
        Self { intrinsic: Some(intrinsic), ..self }
    }

    /// Its own groups of members, then those of the extensions.
    fn groups(&'static self, vm: &Vm) -> impl Iterator<Item = &'static [Member]> {
        let extensions = vm.hooks.extensions.iter().copied().flatten();
        let added = extensions.filter(move |extension| std::ptr::eq(extension.target, self));
        self.members.iter().copied().chain(added.map(|extension| extension.members))
    }

    pub(crate) fn instantiate(&'static self, vm: &Vm) -> Object {
        let prototype = match self.parent {
            Parent::Null => None,
            Parent::Intrinsic(intrinsic) => Some(vm.intrinsic(intrinsic)),
            Parent::Blueprint(blueprint) => Some(vm.built_in(blueprint)),
        };
        let object = match &self.base {
            Base::Object => Object::with_shape(vm, vm.root_shape(prototype, Kind::Ordinary, 0), &[]),
            Base::Function(native) => Data::with_shape(
                vm,
                vm.root_shape(prototype, Kind::Native, 0),
                NativeFunction::new(vm, native),
            )
            .object(),
            Base::Custom(create) => create(vm, prototype),
        };
        object.family(vm).set_origin(vm.realm(), self);
        let groups: smallvec::SmallVec<[_; 8]> = self.groups(vm).collect();
        for (group, members) in groups.iter().enumerate() {
            let overriding = &groups[self.members.len().max(group + 1)..];
            for (index, member) in members.iter().enumerate() {
                if overriding.iter().copied().flatten().any(|later| later.name == member.name) {
                    continue;
                }
                let place = Value::int((group << 16 | index) as i32);
                object.add_named(
                    vm,
                    member.key(vm),
                    place,
                    member.attributes | Attributes::LAZY,
                    Growth::Named,
                );
            }
        }
        object.add_flag(Object::BUILT_IN);
        object
    }

    /// Makes the content of the slot that holds `place`.
    pub(crate) fn materialize(&'static self, vm: &Vm, place: Value) -> Value {
        let place = place.as_int().expect("a lazy slot holds its member's place") as usize;
        let function = |native: &'static Native| {
            vm.new_native(NativeFunction { owner: self.intrinsic.into(), ..NativeFunction::new(vm, native) })
        };
        let members = self.groups(vm).nth(place >> 16).expect("a place names one of the groups");
        match &members[place & 0xffff].content {
            MemberContent::Method(native) => function(native).into(),
            MemberContent::Accessor(getter, setter) => {
                Content::Accessor { getter: Some(function(getter)), setter: setter.as_ref().map(function) }
                    .pack(vm)
            }
            MemberContent::Number(number) => Value::number(*number),
            MemberContent::Text(text) => vm.string(text).into(),
            MemberContent::Object(blueprint) => vm.built_in(blueprint).into(),
            MemberContent::Computed(compute) => compute(vm),
        }
    }
}

/// A property of a built-in. A name such as `"@@iterator"` stands for a well-known symbol.
pub struct Member {
    name: &'static str,
    attributes: Attributes,
    content: MemberContent,
}

enum MemberContent {
    Method(Native),
    Accessor(Native, Option<Native>),
    Number(f64),
    Text(&'static str),
    Object(&'static Blueprint),
    Computed(fn(&Vm) -> Value),
}

impl Member {
    /// Replaces the default attributes.
    pub const fn with(self, attributes: Attributes) -> Self {
        Self { attributes: attributes.union(self.attributes.intersection(Attributes::ACCESSOR)), ..self }
    }

    fn key(&self, vm: &Vm) -> Key {
        self.name
            .strip_prefix("@@")
            .and_then(|name| vm.symbols.named(name))
            .unwrap_or_else(|| vm.key(self.name))
    }
}

/// The constructors of [`Member`]s. Unless stated, they are writable, configurable and not enumerable.
pub mod members {
    use super::{Member, MemberContent};
    use crate::*;

    const fn member(name: &'static str, content: MemberContent) -> Member {
        Member { name, attributes: Attributes::HIDDEN, content }
    }

    pub const fn method(name: &'static str, length: u8, call: NativeFn) -> Member {
        native(Native::new(name, length, call))
    }

    pub const fn quick_method(name: &'static str, length: u8, call: NativeFn, shortcut: Shortcut) -> Member {
        native(Native::new(name, length, call).with_shortcut(shortcut))
    }

    pub const fn native(native: Native) -> Member {
        member(native.name, MemberContent::Method(native))
    }

    /// The `next` method of a built-in iterator. `for-of` calls `step` directly and makes no result objects.
    pub const fn iterator_next(step: StepFn) -> Member {
        native(Native::new("next", 0, crate::iteration::next_from_step).stepping(step))
    }

    const fn accessor_pair(name: &'static str, get: NativeFn, set: Option<Native>) -> Member {
        let content = MemberContent::Accessor(Native { prefix: "get ", ..Native::new(name, 0, get) }, set);
        Member { name, attributes: Attributes::CONFIGURABLE.union(Attributes::ACCESSOR), content }
    }

    pub const fn getter(name: &'static str, get: NativeFn) -> Member {
        accessor_pair(name, get, None)
    }

    pub const fn accessor(name: &'static str, get: NativeFn, set: NativeFn) -> Member {
        accessor_pair(name, get, Some(Native { prefix: "set ", ..Native::new(name, 1, set) }))
    }

    /// The `Symbol.species` getter, which gives its receiver.
    pub const fn species() -> Member {
        getter("@@species", |_, this, _| Ok(this))
    }

    /// Neither writable nor configurable.
    pub const fn constant(name: &'static str, number: f64) -> Member {
        member(name, MemberContent::Number(number)).with(Attributes::empty())
    }

    pub const fn text(name: &'static str, text: &'static str) -> Member {
        member(name, MemberContent::Text(text))
    }

    /// `Symbol.toStringTag`: configurable only.
    pub const fn tag(name: &'static str) -> Member {
        text("@@toStringTag", name).with(Attributes::CONFIGURABLE)
    }

    pub const fn object(name: &'static str, blueprint: &'static Blueprint) -> Member {
        member(name, MemberContent::Object(blueprint))
    }

    /// A constructor's `prototype`: neither writable nor configurable.
    pub const fn prototype(blueprint: &'static Blueprint) -> Member {
        object("prototype", blueprint).with(Attributes::empty())
    }

    /// `compute` must run no script.
    pub const fn computed(name: &'static str, compute: fn(&Vm) -> Value) -> Member {
        member(name, MemberContent::Computed(compute))
    }
}
