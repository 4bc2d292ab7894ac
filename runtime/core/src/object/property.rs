//! Properties and property descriptors.

use crate::*;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Attributes: u8 {
        const WRITABLE = 1 << 0;
        const ENUMERABLE = 1 << 1;
        const CONFIGURABLE = 1 << 2;
        /// The slot holds an accessor pair.
        const ACCESSOR = 1 << 3;
        /// In a dictionary: the value has been replaced, so nothing takes it for a constant.
        const REPLACED = 1 << 4;
        /// In a built-in: the slot holds the place of a blueprint member that has yet to be made.
        const LAZY = 1 << 5;

        /// What assignment creates.
        const PLAIN = Self::WRITABLE.bits() | Self::ENUMERABLE.bits() | Self::CONFIGURABLE.bits();
        /// What methods have.
        const HIDDEN = Self::WRITABLE.bits() | Self::CONFIGURABLE.bits();
    }
}
untraced!(Attributes);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Integrity {
    NotExtensible,
    Sealed,
    Frozen,
}

impl Attributes {
    pub(crate) fn restricted(self, level: Integrity) -> Self {
        match level {
            Integrity::NotExtensible => self,
            Integrity::Sealed => self - Self::CONFIGURABLE,
            Integrity::Frozen => self - Self::HIDDEN,
        }
    }
}

traced! {
    pub struct AccessorPair {
        pub getter: Option<Object>,
        pub setter: Option<Object>,
    }
}

#[derive(Clone, Copy)]
pub enum Content {
    Data(Value),
    Accessor { getter: Option<Object>, setter: Option<Object> },
}

impl Content {
    /// The form in which a slot holds it.
    pub fn pack(self, vm: &Vm) -> Value {
        match self {
            Self::Data(value) => value,
            Self::Accessor { getter, setter } => vm.manage(AccessorPair { getter, setter }).pack(),
        }
    }

    #[inline]
    pub fn unpack(stored: Value) -> Self {
        match stored.as_cell().and_then(Gc::downcast::<AccessorPair>) {
            Some(pair) => Self::Accessor { getter: pair.getter, setter: pair.setter },
            None => Self::Data(stored),
        }
    }

    /// The value, after calling the getter if there is one.
    #[inline]
    pub fn read(self, vm: &Vm, receiver: Value) -> Completion {
        match self {
            Self::Data(value) => Ok(value),
            Self::Accessor { getter, .. } => {
                getter.map_or(Ok(Value::UNDEFINED), |getter| vm.call(getter, receiver, &[]))
            }
        }
    }
}

/// A complete property.
#[derive(Clone, Copy)]
pub struct Property {
    pub content: Content,
    /// Only `WRITABLE`, `ENUMERABLE` and `CONFIGURABLE`.
    pub attributes: Attributes,
}

impl Property {
    #[inline]
    pub fn data(value: Value, attributes: Attributes) -> Self {
        Self { content: Content::Data(value), attributes }
    }

    #[inline]
    pub(crate) fn unpack(stored: Value, attributes: Attributes) -> Self {
        let content = if attributes.contains(Attributes::ACCESSOR) {
            Content::unpack(stored)
        } else {
            Content::Data(stored)
        };
        Self { content, attributes: attributes & Attributes::PLAIN }
    }

    pub(crate) fn pack(self, vm: &Vm) -> (Value, Attributes) {
        let attributes = self.attributes & Attributes::PLAIN;
        match self.content {
            Content::Data(value) => (value, attributes),
            accessor => (accessor.pack(vm), (attributes - Attributes::WRITABLE) | Attributes::ACCESSOR),
        }
    }

    /// The value of a data property.
    pub fn value(self) -> Option<Value> {
        if let Content::Data(value) = self.content { Some(value) } else { None }
    }

    pub fn is_writable(self) -> bool {
        self.attributes.contains(Attributes::WRITABLE)
    }

    pub fn is_enumerable(self) -> bool {
        self.attributes.contains(Attributes::ENUMERABLE)
    }

    pub fn is_configurable(self) -> bool {
        self.attributes.contains(Attributes::CONFIGURABLE)
    }
}

/// A property descriptor, any field of which may be absent.
#[derive(Clone, Copy, Default)]
pub struct Descriptor {
    pub value: Option<Value>,
    pub writable: Option<bool>,
    /// `Some(None)` is a `get` field that is undefined.
    pub get: Option<Option<Object>>,
    pub set: Option<Option<Object>>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl From<Property> for Descriptor {
    fn from(property: Property) -> Self {
        let common = Self {
            enumerable: Some(property.is_enumerable()),
            configurable: Some(property.is_configurable()),
            ..Self::default()
        };
        match property.content {
            Content::Data(value) => {
                Self { value: Some(value), writable: Some(property.is_writable()), ..common }
            }
            Content::Accessor { getter, setter } => Self { get: Some(getter), set: Some(setter), ..common },
        }
    }
}

impl Descriptor {
    pub fn data(value: Value, attributes: Attributes) -> Self {
        Property::data(value, attributes).into()
    }

    pub fn is_accessor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    pub fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    /// `ValidateAndApplyPropertyDescriptor`: the property that results, or `None` if the change is refused.
    /// With no current property, it is also `CompletePropertyDescriptor`.
    pub fn apply(&self, extensible: bool, current: Option<Property>) -> Option<Property> {
        let allowed =
            current.map_or(extensible, |current| current.is_configurable() || self.fits_fixed(current));
        let old = current.unwrap_or(Property::data(Value::UNDEFINED, Attributes::empty()));
        let mut attributes = old.attributes;
        let content = match old.content {
            Content::Accessor { getter, setter } if !self.is_data() => {
                Content::Accessor { getter: self.get.unwrap_or(getter), setter: self.set.unwrap_or(setter) }
            }
            _ if self.is_accessor() => {
                attributes -= Attributes::WRITABLE;
                Content::Accessor { getter: self.get.flatten(), setter: self.set.flatten() }
            }
            _ => Content::Data(self.value.or(old.value()).unwrap_or_default()),
        };
        let fields = [
            (Attributes::WRITABLE, self.writable),
            (Attributes::ENUMERABLE, self.enumerable),
            (Attributes::CONFIGURABLE, self.configurable),
        ];
        fields
            .into_iter()
            .for_each(|(flag, field)| attributes.set(flag, field.unwrap_or(attributes.contains(flag))));
        allowed.then_some(Property { content, attributes })
    }

    /// Whether it may be applied to a property that is not configurable.
    fn fits_fixed(&self, current: Property) -> bool {
        let content_fits = match current.content {
            Content::Accessor { getter, setter } => {
                !self.is_data()
                    && self.get.is_none_or(|get| get == getter)
                    && self.set.is_none_or(|set| set == setter)
            }
            Content::Data(old) => {
                let unchanged =
                    self.writable != Some(true) && self.value.is_none_or(|value| value.same_value(old));
                !self.is_accessor() && (current.is_writable() || unchanged)
            }
        };
        content_fits
            && self.configurable != Some(true)
            && self.enumerable.is_none_or(|flag| flag == current.is_enumerable())
    }
}
