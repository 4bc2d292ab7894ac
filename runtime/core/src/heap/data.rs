//! Objects that carry Rust data: the internal slots of built-in and host classes.

use std::any::TypeId;

use gbc_heap::{CellType, Gc, Header, Heap, Reference, Trace, Tracer};

use super::object::ObjectCell;
use super::{Kind, Object};
use crate::{Exotic, Item, Shape, Value};

/// The internal slots of a class of objects. Define the type with [`traced!`](crate::traced).
pub trait ObjectData: Trace + 'static {
    /// The internal methods, for an object of an exotic [`Kind`].
    fn exotic(&self) -> Option<&dyn Exotic> {
        None
    }
}

#[repr(C)]
pub struct DataCell<T> {
    object: ObjectCell,
    table: &'static Table,
    pub(super) data: T,
}

// SAFETY: it is `repr(C)` and starts with a header; allocation asserts the alignment.
unsafe impl<T: 'static> CellType for DataCell<T> {}

struct Table {
    type_id: TypeId,
    data: unsafe fn(Object) -> *const dyn ObjectData,
}

/// An object together with its internal slots, to which it dereferences.
#[repr(transparent)]
pub struct Data<T>(Gc<DataCell<T>>);

impl<T> Clone for Data<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for Data<T> {}

impl<T> PartialEq for Data<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: ObjectData> Data<T> {
    /// `shape` must have no slots. [`Vm::new_data`](crate::Vm::new_data) finds one from a prototype.
    #[inline]
    pub fn with_shape(heap: &Heap, shape: Shape, data: T) -> Self {
        assert!(shape.kind.has_data() && shape.slot_count() == 0 && shape.inline_capacity() == 0);
        let is = |type_id| TypeId::of::<T>() == type_id;
        assert!(shape.kind.is_typed_array() == is(TypeId::of::<super::TypedArray>()));
        assert!((shape.kind == Kind::Native) == is(TypeId::of::<crate::NativeFunction>()));
        let table = &const {
            Table {
                type_id: TypeId::of::<T>(),
                data: |object| (object.0.address() + std::mem::offset_of!(DataCell<T>, data)) as *const T,
            }
        };
        let cell = DataCell { object: ObjectCell::new(shape.id(), shape.kind), table, data };
        // SAFETY: the cell holds nothing beyond its fields.
        let object = Self(unsafe { heap.allocate(size_of::<DataCell<T>>(), cell) });
        shape.keep_alive();
        object
    }

    #[inline(always)]
    pub fn object(self) -> Object {
        // SAFETY: the cell starts with an object.
        Object(unsafe { self.0.cast() })
    }
}

impl Object {
    #[inline(always)]
    fn table(self) -> Option<&'static Table> {
        // SAFETY: these kinds are data cells, whose table does not move with the data's type.
        self.kind().has_data().then(|| unsafe { self.0.cast::<DataCell<()>>() }.table)
    }

    /// The object's internal slots, if they are a `T`.
    #[inline(always)]
    pub fn data<T: ObjectData>(self) -> Option<Data<T>> {
        // SAFETY: the table says which type the cell holds.
        (self.table()?.type_id == TypeId::of::<T>()).then(|| Data(unsafe { self.0.cast() }))
    }

    #[inline(always)]
    pub fn as_native(self) -> Option<Data<crate::NativeFunction>> {
        // SAFETY: `with_shape` ties this kind to this type.
        (self.kind() == Kind::Native).then(|| Data(unsafe { self.0.cast() }))
    }

    #[inline(always)]
    pub fn as_typed_array(self) -> Option<Data<super::TypedArray>> {
        // SAFETY: `with_shape` ties these kinds to this type.
        self.kind().is_typed_array().then(|| Data(unsafe { self.0.cast() }))
    }

    #[inline]
    pub(crate) fn dynamic_data(&self) -> Option<&dyn ObjectData> {
        // SAFETY: the table belongs to this cell's type.
        self.table().map(|table| unsafe { &*(table.data)(*self) })
    }
}

impl Value {
    /// The internal slots of an object, if they are a `T`.
    #[inline(always)]
    pub fn data<T: ObjectData>(self) -> Option<Data<T>> {
        self.as_object()?.data()
    }
}

impl<T> std::ops::Deref for Data<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0.data
    }
}

impl<T: ObjectData> From<Data<T>> for Value {
    #[inline(always)]
    fn from(data: Data<T>) -> Self {
        data.object().into()
    }
}

impl<T: ObjectData> Trace for Data<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.visit(self.0);
    }
}

impl<T: ObjectData> Reference for Data<T> {
    #[inline(always)]
    fn cell(self) -> Option<Gc<Header>> {
        Some(self.0.erase())
    }
}

impl<T: ObjectData> Item for Data<T> {
    fn pack(self) -> Value {
        self.into()
    }

    unsafe fn unpack(value: Value) -> Self {
        // SAFETY: the caller's contract.
        Self(unsafe { Item::unpack(value) })
    }
}
