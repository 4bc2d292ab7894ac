//! Elements of arrays, typed arrays and strings.

use gbc_bytecode::Src;
use gbc_core::code::{Receivers, Seen};
use gbc_core::{Elements, ElementsFlags, Kind, Protector, layout};

use super::{Builder, Mode};
use crate::ir::*;
use crate::machine::Helper;
use crate::question::{Known, Question};

/// More kinds of receiver than this are left to the runtime.
const MAX_KINDS: usize = 3;

pub(super) fn typed_width(kind: Kind) -> Option<Width> {
    Some(match kind {
        Kind::Int8Array => Width::I8,
        Kind::Uint8Array | Kind::Uint8ClampedArray => Width::U8,
        Kind::Int16Array => Width::I16,
        Kind::Uint16Array => Width::U16,
        Kind::Int32Array | Kind::Uint32Array => Width::I32,
        Kind::Float32Array => Width::F32,
        Kind::Float64Array => Width::F64,
        _ => return None,
    })
}

impl Builder<'_> {
    /// Unsigned.
    pub(super) fn array_length(&mut self, array: Node) -> Node {
        self.load(Region::Length, Width::I32, array, layout::ELEMENTS_LENGTH)
    }

    pub(super) fn string_length(&mut self, string: Node) -> Node {
        match self.known(string).and_then(|value| self.ask(Question::Length, value)) {
            Some(length) => self.constant(length.value),
            None => self.load(Region::Immutable, Width::I32, string, layout::STRING_LENGTH),
        }
    }

    pub(super) fn typed_length(&mut self, array: Node) -> Node {
        self.load(Region::Immutable, Width::I32, array, layout::TYPED_ARRAY_LENGTH)
    }

    pub(super) fn is_within_capacity(&mut self, array: Node, index: Node) -> Node {
        let capacity = self.load(Region::Array, Width::I32, array, layout::ELEMENTS_CAPACITY);
        self.compare_ints(Relation::Below, index, capacity)
    }

    pub(super) fn has_flags(&mut self, array: Node, flags: ElementsFlags) -> Node {
        let (actual, mask) = (
            self.load(Region::Array, Width::U8, array, layout::ELEMENTS_FLAGS),
            self.int(flags.bits().into()),
        );
        self.test(Op::Intersects, &[actual, mask])
    }

    pub(super) fn guard_flags_clear(&mut self, array: Node, flags: ElementsFlags) {
        let intersects = self.has_flags(array, flags);
        self.guard_that(intersects, false);
    }

    pub(super) fn element_or_hole(&mut self, array: Node, index: Node) -> Node {
        let data = self.load(Region::Array, Width::Raw, array, layout::ELEMENTS_DATA);
        self.emit(
            Op::Load(Access::new(Region::Element, Width::Tagged, 0)),
            &[data, index],
            Rep::Tagged,
            Type::ANY | Type::HOLE,
        )
    }

    /// Exits unless there is a dense element at `index`.
    pub(super) fn present_element(&mut self, array: Node, index: Node) -> Node {
        let within = self.is_within_capacity(array, index);
        self.guard(within);
        let value = self.element_or_hole(array, index);
        self.guard_type_is_not(value, Type::HOLE);
        value
    }

    pub(super) fn write_element(&mut self, array: Node, index: Node, value: Node) {
        let data = self.load(Region::Array, Width::Raw, array, layout::ELEMENTS_DATA);
        self.emit(
            Op::Store(Access::new(Region::Element, Width::Tagged, 0)),
            &[data, index, value],
            Rep::None,
            Type::empty(),
        );
        self.barrier(array, value);
    }

    /// Grows a plain array if `index` is beyond its capacity, after `check`.
    pub(super) fn make_room(&mut self, array: Node, index: Node, check: impl FnOnce(&mut Self)) {
        let within = self.is_within_capacity(array, index);
        let grow = |this: &mut Self| {
            this.mark_cold();
            check(this);
            let kind = CallKind::RARE.writing(Writes::region(Region::Array));
            this.call_helper(Helper::grow_elements, kind, &[array, index], Type::empty());
            array
        };
        self.choose(within, |_| array, grow);
    }

    /// Exits if storing at `index` would make the array sparse.
    pub(super) fn guard_near_end(&mut self, array: Node, index: Node) {
        let capacity = self.load(Region::Array, Width::I32, array, layout::ELEMENTS_CAPACITY);
        let (gap, limit) = (self.int(1024), self.int(Elements::MAX_DENSE as i32));
        let near = self.int_op(IntOp::Add, capacity, gap);
        let bound = self.int_op(IntOp::Min, near, limit);
        self.guard_ints(Relation::Below, index, bound);
    }

    /// Appends to an array of this length that has the room, and gives the new length.
    pub(super) fn write_at_end(&mut self, array: Node, mut length: Node, values: &[Node]) -> Node {
        for &value in values {
            self.write_element(array, length, value);
            let one = self.int(1);
            length = self.int_op(IntOp::Add, length, one);
        }
        self.store(Region::Length, Width::I32, array, layout::ELEMENTS_LENGTH, length);
        length
    }

    /// Stores in a plain array at or near its end.
    fn write_growing(&mut self, array: Node, index: Node, value: Node) {
        self.make_room(array, index, |this| this.guard_near_end(array, index));
        self.write_element(array, index, value);
        let (one, old) = (self.int(1), self.array_length(array));
        let (end, is_inside) =
            (self.int_op(IntOp::Add, index, one), self.compare_ints(Relation::Below, index, old));
        let length = self.select(is_inside, old, end);
        self.store(Region::Length, Width::I32, array, layout::ELEMENTS_LENGTH, length);
    }

    /// The shape settles the prototype, and that the array has no own named property.
    pub(super) fn guard_ordinary_array(&mut self, value: Node) {
        self.guard_type(value, Type::CELL);
        let shape = self.known_shape(Known::ArrayShape);
        let (actual, expected) = (self.shape_of(value), self.cell_id(shape));
        self.guard_ints(Relation::Equal, actual, expected);
    }

    /// The code unit at an index that is in range.
    pub(super) fn char_code(&mut self, string: Node, index: Node) -> Node {
        let chars = self.emit(Op::Chars, &[string], Rep::Raw, Type::INTERNAL);
        let (flags, bit) =
            (self.load(Region::Immutable, Width::U8, string, layout::FLAGS), self.int(layout::STRING_WIDE));
        // With no branch: two bytes are read either way, and the byte after a string is always mapped.
        let (shift, (three, narrow)) = (self.int_op(IntOp::And, flags, bit), (self.int(3), self.int(0xff)));
        let bits = self.int_op(IntOp::Shl, shift, three);
        let high = self.int_op(IntOp::Shl, narrow, bits);
        let (mask, offset) = (self.int_op(IntOp::Or, high, narrow), self.int_op(IntOp::Shl, index, shift));
        let pair = self.emit(
            Op::Load(Access { stride: 1, ..Access::new(Region::Immutable, Width::U16, 0) }),
            &[chars, offset],
            Rep::Int,
            Type::INT,
        );
        self.int_op(IntOp::And, pair, mask)
    }

    /// The string of one code unit.
    pub(super) fn unit_string(&mut self, unit: Node) -> Node {
        let (vm, count, null) = (self.raw_parameter(Parameter::Vm), self.int(256), self.null_pointer());
        let (is_latin1, mut done) = (self.compare_ints(Relation::Below, unit, count), self.new_join());
        let known = self.choose(
            is_latin1,
            |this| {
                let access = Access::new(Region::Volatile, Width::Tagged, layout::VM_UNIT_STRINGS);
                this.emit(Op::Load(access), &[vm, unit], Rep::Tagged, Type::STRING | Type::INTERNAL)
            },
            |_| null,
        );
        let is_missing = self.identical(known, null);
        self.case(&mut done, is_missing, |this| {
            this.mark_cold();
            this.call_helper(Helper::unit_string, CallKind::RARE, &[unit], Type::STRING)
        });
        self.otherwise(done, |_| known)
    }

    /// An index that has been seen as a double may still be whole.
    pub(super) fn as_index(&mut self, key: Node, may_be_double: bool) -> Node {
        let key = if may_be_double && self.out.graph[key].rep != Rep::Int { self.as_float(key) } else { key };
        self.as_int(key)
    }

    /// The kinds of receiver that get inline code, and whether anything else has been seen.
    fn element_kinds(&mut self, key: Node, storing: bool) -> (Vec<Kind>, bool) {
        let (seen, receivers) = (self.pc().seen(), self.pc().receivers());
        let others = [
            (Receivers::ARRAY, Kind::Array),
            (Receivers::ARGUMENTS, Kind::Arguments),
            (Receivers::STRING, Kind::String),
        ];
        let plain = others
            .into_iter()
            .filter(|&(flag, kind)| receivers.contains(flag) && (!storing || kind == Kind::Array))
            .map(|(_, kind)| kind);
        let mut kinds: Vec<_> = plain.collect();
        if receivers.intersects(Receivers::TYPED_ARRAYS) && self.protected_by(Protector::Buffers) {
            kinds.extend(receivers.typed_arrays().filter(|&kind| {
                typed_width(kind).is_some() && !(storing && kind == Kind::Uint8ClampedArray)
            }));
        }
        let is_mixed = kinds.len() != receivers.bits().count_ones() as usize
            || !(Seen::NUMBER | Seen::MISSING).contains(seen)
            || self.failures() >= 2;
        if kinds.len() > MAX_KINDS || self.failures() >= 4 || !self.ty(key).intersects(Type::NUMBER) {
            kinds.clear();
        }
        (kinds, is_mixed)
    }

    /// Builds `access` for each kind of receiver that has been seen, and `generic` for whatever is left.
    fn dispatch_element(
        &mut self,
        object: Node,
        key: Node,
        storing: bool,
        access: impl Fn(&mut Self, Kind, Node) -> Node,
        generic: impl Fn(&mut Self) -> Node,
    ) -> Node {
        let (kinds, is_mixed) = self.element_kinds(key, storing);
        if self.exit_if_unreached(!self.pc().seen().is_empty() || !self.pc().receivers().is_empty())
            || kinds.is_empty()
        {
            return generic(self);
        }
        let mut done = self.new_join();
        if is_mixed {
            let mut missed = self.new_join();
            let is_int = self.is(key, Type::INT);
            let is_other = self.test(Op::Not, &[is_int]);
            self.case(&mut missed, is_other, |_| object);
            let (index, zero) = (self.conditionally(|this| this.as_int(key)), self.int(0));
            let is_negative = self.compare_ints(Relation::Less, index, zero);
            self.case(&mut missed, is_negative, |_| object);
            for kind in kinds {
                let matches = self.has_kind(object, kind);
                self.case(&mut done, matches, |this| access(this, kind, index));
            }
            self.otherwise(missed, |_| object);
            return self.otherwise(done, generic);
        }
        let index = self.as_index(key, self.pc().seen().contains(Seen::DOUBLE));
        for &kind in &kinds[1..] {
            let matches = self.has_kind(object, kind);
            self.case(&mut done, matches, |this| access(this, kind, index));
        }
        let matches = self.has_kind(object, kinds[0]);
        self.guard(matches);
        if kinds.len() == 1 {
            access(self, kinds[0], index)
        } else {
            self.otherwise(done, |this| access(this, kinds[0], index))
        }
    }

    /// Builds `inside` where `condition` holds. Where it does not, exits, unless that has been seen.
    fn in_bounds(
        &mut self,
        condition: Node,
        inside: impl FnOnce(&mut Self) -> Node,
        outside: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        if self.pc().seen().contains(Seen::MISSING) || self.failures() > 0 {
            return self.choose(condition, inside, outside);
        }
        self.guard(condition);
        inside(self)
    }

    fn typed_access(&mut self, array: Node, kind: Kind, index: Node) -> (Access, Node, Node) {
        let width = typed_width(kind).expect("only kinds with a width get inline code");
        let (start, length) = (
            self.load(Region::Immutable, Width::Raw, array, layout::TYPED_ARRAY_START),
            self.typed_length(array),
        );
        (
            Access::new(Region::TypedElement, width, 0),
            start,
            self.compare_ints(Relation::Below, index, length),
        )
    }

    /// Reads an element of a typed array of this kind.
    pub(super) fn load_number(&mut self, kind: Kind, access: Access, start: Node, index: Node) -> Node {
        let ty = if access.width.rep() == Rep::Int { Type::INT } else { Type::NUMBER };
        let value = self.emit(Op::Load(access), &[start, index], access.width.rep(), ty);
        if kind == Kind::Uint32Array { self.unsigned(value, self.failures() > 0) } else { value }
    }

    pub(super) fn store_number(&mut self, access: Access, start: Node, index: Node, value: Node) {
        let number = if access.width.rep() == Rep::Int { self.truncate(value) } else { self.as_float(value) };
        self.emit(Op::Store(access), &[start, index, number], Rep::None, Type::empty());
    }

    pub(super) fn get_element(&mut self, object: Node, key: Src) -> Node {
        let key = self.source(key);
        let generic = |this: &mut Self| this.generic(Helper::get_element, &[object, key], Type::ANY);
        if self.mode == Mode::Generic {
            return self.dense_element_or(object, key, generic);
        }
        if let Some(value) = self.get_enumerated(object, key, generic) {
            return value;
        }
        let access = |this: &mut Self, kind, index| match kind {
            Kind::Array | Kind::Arguments if !this.pc().seen().contains(Seen::MISSING) => {
                this.present_element(object, index)
            }
            Kind::Array if this.failures() < 2 && this.protected_by(Protector::Holes) => {
                this.element_or_undefined(object, index)
            }
            Kind::Array | Kind::Arguments => {
                let (within, hole) =
                    (this.is_within_capacity(object, index), this.constant(gbc_core::Value::HOLE));
                let value = this.choose(within, |this| this.element_or_hole(object, index), |_| hole);
                let is_hole = this.is(value, Type::HOLE);
                this.choose(is_hole, generic, |_| value)
            }
            Kind::String => {
                let length = this.string_length(object);
                let within = this.compare_ints(Relation::Below, index, length);
                this.in_bounds(
                    within,
                    |this| {
                        let unit = this.char_code(object, index);
                        this.unit_string(unit)
                    },
                    generic,
                )
            }
            _ => {
                let (access, start, within) = this.typed_access(object, kind, index);
                this.in_bounds(within, |this| this.load_number(kind, access, start, index), generic)
            }
        };
        self.dispatch_element(object, key, false, access, generic)
    }

    fn element_or_undefined(&mut self, array: Node, index: Node) -> Node {
        self.guard_flags_clear(array, ElementsFlags::SPARSE | ElementsFlags::UNUSUAL_PROTOTYPE);
        let (within, undefined) = (self.is_within_capacity(array, index), self.undefined());
        let inside = |this: &mut Self| {
            let value = this.element_or_hole(array, index);
            let is_hole = this.is(value, Type::HOLE);
            this.select(is_hole, undefined, value)
        };
        self.choose(within, inside, |this| {
            this.unsigned(index, false);
            undefined
        })
    }

    pub(super) fn set_element(&mut self, object: Node, key: Src, value: Src) {
        let (key, value, strict) = (self.source(key), self.source(value), self.strictness());
        let generic = |this: &mut Self| {
            this.generic(Helper::set_element, &[object, key, value, strict], Type::ANY);
            value
        };
        if self.mode == Mode::Generic {
            return self.replace_element_or(object, key, value, generic);
        }
        let access = |this: &mut Self, kind, index| {
            if kind != Kind::Array {
                let (access, start, within) = this.typed_access(object, kind, index);
                let store = |this: &mut Self| {
                    this.store_number(access, start, index, value);
                    value
                };
                return if this.failures() < 2 {
                    this.in_bounds(within, store, generic)
                } else {
                    generic(this)
                };
            }
            if !this.pc().seen().contains(Seen::MISSING) && this.failures() < 2 {
                this.guard_flags_clear(object, ElementsFlags::FROZEN);
                this.present_element(object, index);
                this.write_element(object, index, value);
            } else if this.failures() < 2 && this.protected_by(Protector::Holes) {
                this.guard_flags_clear(object, ElementsFlags::all());
                this.write_growing(object, index, value);
            } else {
                generic(this);
            }
            value
        };
        self.dispatch_element(object, key, true, access, generic);
    }
}
