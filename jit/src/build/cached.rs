//! Code that bets on nothing: the common case inline, read from the interpreter's caches, and a call for the rest.

use gbc_core::cache::Action;
use gbc_core::ops::Binary;
use gbc_core::{ElementsFlags, layout};

use super::{Builder, Join};
use crate::ir::*;

/// Where the paths go that the inline code does not handle.
type Failed = Join<()>;

impl Builder<'_> {
    /// The value of `inline`, or of `otherwise` where that gives up.
    pub(super) fn attempt(
        &mut self,
        inline: impl FnOnce(&mut Self, &mut Failed) -> Node,
        otherwise: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        let (mut done, mut failed) = (self.new_join(), self.new_join());
        let value = self.conditionally(|this| inline(this, &mut failed));
        self.goto(&mut done, value);
        self.start(failed.block);
        self.otherwise(done, otherwise)
    }

    fn fail_if(&mut self, failed: &mut Failed, condition: Node, when: bool) {
        let (yes, no) = self.split(condition);
        self.start(if when { yes } else { no });
        self.goto(failed, ());
        self.start(if when { no } else { yes });
    }

    fn fail_unless_type(&mut self, failed: &mut Failed, value: Node, ty: Type) {
        let is = self.is(value, ty);
        self.fail_if(failed, is, false);
    }

    fn fail_unless_equal(&mut self, failed: &mut Failed, left: Node, right: Node) {
        let is_equal = self.compare_ints(Relation::Equal, left, right);
        self.fail_if(failed, is_equal, false);
    }

    pub(super) fn int_or_fail(&mut self, failed: &mut Failed, value: Node) -> Node {
        if self.out.graph[value].rep == Rep::Float {
            self.goto(failed, ());
        }
        self.fail_unless_type(failed, value, Type::INT);
        self.emit(Op::AsInt, &[value], Rep::Int, Type::INT)
    }

    pub(super) fn on_ints_or(
        &mut self,
        operator: Binary,
        left: Node,
        right: Node,
        otherwise: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        let operator = match operator {
            Binary::Add => IntOp::Add,
            Binary::Sub => IntOp::Sub,
            Binary::BitAnd => IntOp::And,
            Binary::BitOr => IntOp::Or,
            Binary::BitXor => IntOp::Xor,
            Binary::Shl => IntOp::Shl,
            Binary::Shr => IntOp::Shr,
            Binary::UShr => IntOp::UShr,
            Binary::Mul | Binary::Div | Binary::Rem | Binary::Pow => return otherwise(self),
        };
        let inline = |this: &mut Self, failed: &mut Failed| {
            let [left, right] = [left, right].map(|operand| this.int_or_fail(failed, operand));
            let (result, zero) = (this.int_op(operator, left, right), this.int(0));
            // Its sign is set when the exact result is no int32.
            let overflow = match operator {
                IntOp::Add | IntOp::Sub => {
                    let other = if operator == IntOp::Add { result } else { left };
                    let signs =
                        (this.int_op(IntOp::Xor, left, result), this.int_op(IntOp::Xor, right, other));
                    this.int_op(IntOp::And, signs.0, signs.1)
                }
                IntOp::UShr => result,
                _ => zero,
            };
            let overflows = this.compare_ints(Relation::Less, overflow, zero);
            this.fail_if(failed, overflows, true);
            result
        };
        self.attempt(inline, otherwise)
    }

    /// The index and the value of an element that an array has.
    fn dense_element(&mut self, failed: &mut Failed, array: Node, key: Node) -> (Node, Node) {
        self.fail_unless_type(failed, array, Type::ARRAY);
        let index = self.int_or_fail(failed, key);
        let within = self.is_within_capacity(array, index);
        self.fail_if(failed, within, false);
        let value = self.element_or_hole(array, index);
        let is_hole = self.is(value, Type::HOLE);
        self.fail_if(failed, is_hole, true);
        (index, value)
    }

    pub(super) fn dense_element_or(
        &mut self,
        array: Node,
        key: Node,
        otherwise: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        self.attempt(|this, failed| this.dense_element(failed, array, key).1, otherwise)
    }

    pub(super) fn replace_element_or(
        &mut self,
        array: Node,
        key: Node,
        value: Node,
        otherwise: impl FnOnce(&mut Self) -> Node,
    ) {
        let inline = |this: &mut Self, failed: &mut Failed| {
            let (index, _) = this.dense_element(failed, array, key);
            let is_frozen = this.has_flags(array, ElementsFlags::FROZEN);
            this.fail_if(failed, is_frozen, true);
            this.write_element(array, index, value);
            value
        };
        self.attempt(inline, otherwise);
    }

    /// The action and the offset of the first entry of a site, if that is for `object`.
    fn first_entry(&mut self, failed: &mut Failed, site: Node, object: Node) -> (Node, Node) {
        self.fail_unless_type(failed, object, Type::CELL);
        let (actual, cached) =
            (self.shape_of(object), self.load(Region::Volatile, Width::I32, site, layout::ENTRY_SHAPE));
        self.fail_unless_equal(failed, actual, cached);
        let (code, mask, shift) =
            (self.load(Region::Volatile, Width::I32, site, layout::ENTRY_CODE), self.int(0xff), self.int(8));
        (self.int_op(IntOp::And, code, mask), self.int_op(IntOp::UShr, code, shift))
    }

    fn cell_in_entry(&mut self, site: Node, field: i32) -> Node {
        let id = self.load(Region::Volatile, Width::I32, site, field);
        self.emit(Op::CellWithId, &[id], Rep::Tagged, Type::CELL)
    }

    /// An own inline slot, or with `is_method` a constant on a prototype.
    pub(super) fn cached_get_or(
        &mut self,
        site: Node,
        object: Node,
        is_method: bool,
        otherwise: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        let inline = |this: &mut Self, failed: &mut Failed| {
            let (action, offset) = this.first_entry(failed, site, object);
            let wanted = this.int(if is_method { Action::Constant } else { Action::Inline } as i32);
            this.fail_unless_equal(failed, action, wanted);
            if !is_method {
                return this.emit(Op::Load(SLOT_AT_BYTE), &[object, offset], Rep::Tagged, Type::ANY);
            }
            let watch = this.cell_in_entry(site, layout::ENTRY_WATCH);
            let (intact, yes) =
                (this.load(Region::Volatile, Width::U8, watch, layout::WATCH_INTACT), this.int(1));
            this.fail_unless_equal(failed, intact, yes);
            this.cell_in_entry(site, layout::ENTRY_TARGET)
        };
        self.attempt(inline, otherwise)
    }

    pub(super) fn cached_set_or(
        &mut self,
        site: Node,
        object: Node,
        value: Node,
        otherwise: impl FnOnce(&mut Self) -> Node,
    ) {
        let inline = |this: &mut Self, failed: &mut Failed| {
            let ((action, offset), wanted) =
                (this.first_entry(failed, site, object), this.int(Action::Inline as i32));
            this.fail_unless_equal(failed, action, wanted);
            // What was known of slots is forgotten where this joins the call.
            this.emit(Op::Store(SLOT_AT_BYTE), &[object, offset, value], Rep::None, Type::empty());
            this.barrier(object, value);
            value
        };
        self.attempt(inline, otherwise);
    }
}

const SLOT_AT_BYTE: Access = Access { stride: 1, ..Access::new(Region::Volatile, Width::Tagged, 0) };
