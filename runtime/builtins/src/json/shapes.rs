//! Predicts the shape of a parsed object from where it appears: under the same key, documents tend to hold
//! objects that are alike.

use gbc_core::*;

const PLACES: usize = 256;

/// Stands for the key that leads to a value.
#[derive(Clone, Copy, Default)]
pub(super) struct Place(u32);

impl Place {
    #[inline]
    pub fn under(key: Key) -> Self {
        Self(key.id())
    }

    /// A second place, for objects here that start with `key`.
    #[inline]
    pub fn starting_with(self, key: Key) -> Self {
        Self(self.0.rotate_left(11) ^ key.id())
    }

    #[inline]
    fn index(self) -> usize {
        (self.0.wrapping_mul(0x9e37_79b9) >> (u32::BITS - PLACES.ilog2())) as usize
    }
}

traced! {
    /// The shape last seen in each place. It is plain.
    pub(super) struct Predictions {
        shapes: [Field<Option<Shape>>; PLACES],
    }
}

impl Default for Predictions {
    fn default() -> Self {
        Self { shapes: std::array::from_fn(|_| Field::default()) }
    }
}

impl Predictions {
    #[inline]
    pub fn get(&self, vm: &Vm, place: Place) -> Option<Shape> {
        let prototype = Some(vm.intrinsic(Intrinsic::ObjectPrototype));
        self.shapes[place.index()].get().filter(|shape| shape.prototype == prototype)
    }

    #[inline]
    pub fn set(&self, place: Place, shape: Shape) {
        self.shapes[place.index()].set(Some(shape));
    }
}

/// An object with these properties, whose keys may repeat or be indexes.
pub(super) fn build_object(
    vm: &Vm,
    count: usize,
    properties: impl Iterator<Item = (Key, Value)>,
) -> Completion<Object> {
    let is_record = count <= ShapeData::MAX_INLINE as usize;
    let object = Object::with_shape(vm, vm.literal_shape([], if is_record { count as u32 } else { 0 }), &[]);
    for (key, value) in properties {
        vm.poll()?;
        if key.as_index().is_some() || object.shape().find(key).is_some() {
            object.define_field(vm, key, value)?;
        } else {
            object.add_named(
                vm,
                key,
                value,
                Attributes::PLAIN,
                if is_record { Growth::Named } else { Growth::Keyed },
            );
        }
    }
    Ok(object)
}
