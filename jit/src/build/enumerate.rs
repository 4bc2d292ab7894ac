//! `for-in` over a plain object, whose keys are its slots in order.

use gbc_bytecode::Out;
use gbc_core::code::Seen;
use gbc_core::layout;
use rustc_hash::FxHashMap;

use super::Builder;
use crate::ir::*;
use crate::machine::Helper;

#[derive(Clone, Copy)]
struct EnumeratedKey {
    enumerator: Node,
    object: Node,
    slot: Node,
}

#[derive(Default)]
pub(super) struct Enumerations {
    /// The object of each enumerator that the graph opens, where that has always been plain.
    objects: FxHashMap<Node, Node>,
    keys: FxHashMap<Node, EnumeratedKey>,
}

impl Enumerations {
    pub fn has_key(&self, node: Node) -> bool {
        self.keys.contains_key(&node)
    }
}

impl Builder<'_> {
    pub(super) fn for_in_open(&mut self, object: Node) -> Node {
        let enumerator = self.generic(Helper::for_in_open, &[object], Type::OTHER_OBJECT);
        if self.pc().seen() == Seen::INT {
            self.enumerations.objects.insert(enumerator, object);
        }
        enumerator
    }

    pub(super) fn for_in_next(&mut self, dst: Out, enumerator: Node, done: u32) {
        let Some(&object) = self.enumerations.objects.get(&enumerator).filter(|_| self.failures() == 0)
        else {
            let key = self.generic(Helper::for_in_next, &[enumerator], Type::STRING | Type::HOLE);
            let is_done = self.is(key, Type::HOLE);
            self.finish_if(is_done, &[dst.0], done);
            return self.set(dst, key);
        };
        self.guard_enumerated_shape(object, enumerator);
        let keys = self.load(Region::Immutable, Width::Raw, enumerator, layout::ENUMERATOR_KEYS);
        let slot = self.load(Region::Volatile, Width::I32, enumerator, layout::ENUMERATOR_NEXT);
        let count = self.load(Region::Immutable, Width::I32, keys, layout::ELEMENTS_LENGTH);
        let is_done = self.compare_ints(Relation::LessEqual, count, slot);
        self.finish_if(is_done, &[dst.0], done);
        let (data, one) =
            (self.load(Region::Immutable, Width::Raw, keys, layout::ELEMENTS_DATA), self.int(1));
        let next = self.int_op(IntOp::Add, slot, one);
        self.store(Region::Volatile, Width::I32, enumerator, layout::ENUMERATOR_NEXT, next);
        let key = self.load_item(data, 0, slot, Type::STRING);
        self.enumerations.keys.insert(key, EnumeratedKey { enumerator, object, slot });
        self.set(dst, key);
    }

    fn load_item(&mut self, base: Node, offset: i32, index: Node, ty: Type) -> Node {
        self.emit(
            Op::Load(Access::new(Region::Volatile, Width::Tagged, offset)),
            &[base, index],
            Rep::Tagged,
            ty,
        )
    }

    fn has_enumerated_shape(&mut self, cell: Node, enumerator: Node) -> Node {
        let expected = self.load(Region::Immutable, Width::I32, enumerator, layout::ENUMERATOR_PLAIN_SHAPE);
        let actual = self.shape_of(cell);
        self.compare_ints(Relation::Equal, actual, expected)
    }

    fn guard_enumerated_shape(&mut self, object: Node, enumerator: Node) {
        self.guard_type(object, Type::CELL);
        let matches = self.has_enumerated_shape(object, enumerator);
        self.guard(matches);
    }

    /// Whether `key` comes from a loop over `object`. If so, it guards that the property is still there.
    pub(super) fn guard_enumerated(&mut self, object: Node, key: Node) -> bool {
        let origin = self.enumerations.keys.get(&key).copied().filter(|origin| origin.object == object);
        origin.inspect(|origin| self.guard_enumerated_shape(object, origin.enumerator)).is_some()
    }

    /// `object[key]`, for a key that comes from a loop over an object that may have the same shape.
    pub(super) fn get_enumerated(
        &mut self,
        object: Node,
        key: Node,
        otherwise: impl FnOnce(&mut Self) -> Node,
    ) -> Option<Node> {
        let origin = *self.enumerations.keys.get(&key).filter(|_| self.failures() == 0)?;
        let read = |this: &mut Self| {
            let inline =
                this.load(Region::Immutable, Width::I32, origin.enumerator, layout::ENUMERATOR_INLINE_SLOTS);
            let is_inline = this.compare_ints(Relation::Below, origin.slot, inline);
            this.choose(
                is_inline,
                |this| this.load_item(object, layout::OBJECT_SIZE, origin.slot, Type::ANY),
                |this| {
                    let slots = this.load(Region::Storage, Width::Raw, object, layout::OBJECT_SLOTS);
                    let index = this.int_op(IntOp::Sub, origin.slot, inline);
                    this.load_item(slots, 0, index, Type::ANY)
                },
            )
        };
        if self.guard_enumerated(object, key) {
            return Some(read(self));
        }
        self.guard_type(object, Type::CELL);
        let matches = self.has_enumerated_shape(object, origin.enumerator);
        Some(self.choose(matches, read, otherwise))
    }
}
