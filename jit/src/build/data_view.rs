//! The accessors of a `DataView` whose buffer cannot be resized.

use gbc_core::{Kind, Protector, layout};

use super::Builder;
use super::element::typed_width;
use crate::ir::*;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Accessor {
    Get(Kind),
    Set(Kind),
    Length,
}

impl Accessor {
    pub fn named(name: &str) -> Option<Self> {
        let (verb, element) = name.split_at_checked(3)?;
        let kind = match element {
            "Int8" => Kind::Int8Array,
            "Uint8" => Kind::Uint8Array,
            "Int16" => Kind::Int16Array,
            "Uint16" => Kind::Uint16Array,
            "Int32" => Kind::Int32Array,
            "Uint32" => Kind::Uint32Array,
            "Float32" => Kind::Float32Array,
            "Float64" => Kind::Float64Array,
            _ => return (name == "byteLength").then_some(Self::Length),
        };
        Some(if verb == "get" { Self::Get(kind) } else { Self::Set(kind) })
    }
}

impl Builder<'_> {
    pub(super) fn access_view(&mut self, accessor: Accessor, view: Node, args: &[Node]) -> Option<Node> {
        let (kind, index, stored, order) = match (accessor, args) {
            _ if !self.protected_by(Protector::Buffers) => return None,
            (Accessor::Length, _) => return Some(self.view_length(view)),
            (Accessor::Get(kind), &[index, ref order @ ..]) => (kind, index, None, order),
            (Accessor::Set(kind), &[index, value, ref order @ ..]) => (kind, index, Some(value), order),
            _ => return None,
        };
        let (width, length) = (typed_width(kind)?, self.view_length(view));
        let (index, size) = (self.as_index(index, self.failures() > 0), self.int(width.bytes()));
        let (index, last) = (self.unsigned(index, false), self.int_op(IntOp::Sub, length, size));
        self.guard_ints(Relation::LessEqual, index, last);
        let start = self.load(Region::Immutable, Width::Raw, view, layout::TYPED_ARRAY_START);
        let order = order.first().copied().unwrap_or_else(|| self.undefined());
        let is_little_endian =
            if width.bytes() == 1 { self.constant(true) } else { self.test(Op::Truthy, &[order]) };
        let access = |this: &mut Self, is_big_endian| {
            let access = Access { stride: 1, is_big_endian, ..Access::new(Region::TypedElement, width, 0) };
            let Some(value) = stored else { return this.load_number(kind, access, start, index) };
            this.store_number(access, start, index, value);
            this.undefined()
        };
        Some(self.choose(is_little_endian, |this| access(this, false), |this| access(this, true)))
    }

    /// Exits unless it is a positive int32. A view of a resizable buffer has zero here.
    fn view_length(&mut self, view: Node) -> Node {
        self.guard_type(view, Type::OBJECT);
        let (flags, flag) =
            (self.load(Region::Immutable, Width::U8, view, layout::FLAGS), self.int(layout::DATA_VIEW_FLAG));
        let is_view = self.test(Op::Intersects, &[flags, flag]);
        self.guard(is_view);
        let (length, zero) = (self.typed_length(view), self.int(0));
        self.guard_ints(Relation::Less, zero, length);
        length
    }
}
