//! Built-in functions whose common case is inline code.

use gbc_core::code::Receivers;
use gbc_core::ops::{Binary, WalkKind};
use gbc_core::{ElementsFlags, Intrinsic, Object, Protector, Value, layout};

use super::Builder;
use super::data_view::Accessor;
use crate::ir::*;
use crate::machine::Helper;
use crate::question::Known;

const MAX_PUSHED: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inline {
    Rounding(FloatOp),
    Unary(FloatOp),
    Round,
    Abs,
    Extreme(IntOp, FloatOp),
    Imul,
    Clz32,
    CharCodeAt,
    CodePointAt,
    CharAt,
    FromCharCode,
    Push,
    Pop,
    IsArray,
    TypedLength,
    Call,
    Apply,
    HasOwn,
    Walk(WalkKind),
    View(Accessor),
    /// A call of the function's shortcut, which only reads, for a result of this type.
    Lookup(Type),
    Pow,
}

pub(super) fn of(function: Object) -> Option<Inline> {
    let function = function.as_native()?;
    Some(match (function.owner.get()?, function.native.name) {
        (Intrinsic::Math, "floor") => Inline::Rounding(FloatOp::Floor),
        (Intrinsic::Math, "ceil") => Inline::Rounding(FloatOp::Ceil),
        (Intrinsic::Math, "trunc") => Inline::Rounding(FloatOp::Trunc),
        (Intrinsic::Math, "round") => Inline::Round,
        (Intrinsic::Math, "sqrt") => Inline::Unary(FloatOp::Sqrt),
        (Intrinsic::Math, "fround") => Inline::Unary(FloatOp::Fround),
        (Intrinsic::Math, "abs") => Inline::Abs,
        (Intrinsic::Math, "min") => Inline::Extreme(IntOp::Min, FloatOp::Min),
        (Intrinsic::Math, "max") => Inline::Extreme(IntOp::Max, FloatOp::Max),
        (Intrinsic::DataViewPrototype, name) => Inline::View(Accessor::named(name)?),
        (Intrinsic::MapPrototype, "get") => Inline::Lookup(Type::ANY),
        (Intrinsic::MapPrototype | Intrinsic::SetPrototype, "has") => Inline::Lookup(Type::BOOLEAN),
        (Intrinsic::Math, "pow") => Inline::Pow,
        (Intrinsic::Math, "imul") => Inline::Imul,
        (Intrinsic::Math, "clz32") => Inline::Clz32,
        (Intrinsic::StringPrototype, "charCodeAt") => Inline::CharCodeAt,
        (Intrinsic::StringPrototype, "codePointAt") => Inline::CodePointAt,
        (Intrinsic::StringPrototype, "charAt") => Inline::CharAt,
        (Intrinsic::String, "fromCharCode") => Inline::FromCharCode,
        (Intrinsic::ArrayPrototype, "push") => Inline::Push,
        (Intrinsic::ArrayPrototype, "pop") => Inline::Pop,
        (Intrinsic::ArrayPrototype, "forEach") => Inline::Walk(WalkKind::ForEach),
        (Intrinsic::ArrayPrototype, "every") => Inline::Walk(WalkKind::Every),
        (Intrinsic::ArrayPrototype, "some") => Inline::Walk(WalkKind::Some),
        (Intrinsic::ArrayPrototype, "find") => Inline::Walk(WalkKind::Find),
        (Intrinsic::ArrayPrototype, "findIndex") => Inline::Walk(WalkKind::FindIndex),
        (Intrinsic::ArrayPrototype, "map") => Inline::Walk(WalkKind::Map),
        (Intrinsic::ArrayPrototype, "filter") => Inline::Walk(WalkKind::Filter),
        (Intrinsic::ArrayPrototype, "reduce") => Inline::Walk(WalkKind::Reduce),
        (Intrinsic::Array, "isArray") => Inline::IsArray,
        (Intrinsic::TypedArrayPrototype, "length") => Inline::TypedLength,
        (Intrinsic::FunctionPrototype, "call") => Inline::Call,
        (Intrinsic::FunctionPrototype, "apply") => Inline::Apply,
        (Intrinsic::ObjectPrototype, "hasOwnProperty") => Inline::HasOwn,
        _ => return None,
    })
}

impl Builder<'_> {
    /// The first attempt bets on int32s and indexes in range, the second does not, and the third is a call.
    pub(super) fn intrinsic(
        &mut self,
        function: Object,
        this: Node,
        args: &[Node],
        frequency: f32,
    ) -> Option<Node> {
        let inline = of(function)
            .filter(|_| function.as_native().is_some_and(|native| native.realm == self.vm.main_realm()))?;
        let is_optimistic = self.failures() == 0;
        if inline == Inline::Call && (is_optimistic || Type::CALLABLE.contains(self.ty(this))) {
            self.guard_type(this, Type::CALLABLE);
            let receiver = args.first().copied().unwrap_or_else(|| self.undefined());
            return Some(self.call(this, receiver, args.get(1..).unwrap_or_default(), frequency));
        }
        if self.failures() >= 2 {
            return None;
        }
        let is_int = |builder: &Self, arg: Node| match builder.out.graph[arg].rep {
            Rep::Tagged => is_optimistic,
            rep => rep == Rep::Int,
        };
        Some(match (inline, args) {
            (Inline::Rounding(_) | Inline::Round, &[value]) if self.out.graph[value].rep == Rep::Int => value,
            (Inline::Rounding(operator), &[value]) => {
                let rounded = self.float_op(operator, &[value]);
                if is_optimistic { self.as_int(rounded) } else { rounded }
            }
            (Inline::Round, &[value]) => {
                let rounded = self.round(value);
                if is_optimistic { self.as_int(rounded) } else { rounded }
            }
            (Inline::Unary(operator), &[value]) => self.float_op(operator, &[value]),
            (Inline::Abs, &[value]) if is_int(self, value) && is_optimistic => {
                let (value, zero) = (self.as_int(value), self.int(0));
                let negated = self.checked(IntOp::Sub, zero, value);
                self.int_op(IntOp::Max, value, negated)
            }
            (Inline::Abs, &[value]) => self.float_op(FloatOp::Abs, &[value]),
            (Inline::Extreme(operator, _), &[left, right]) if is_int(self, left) && is_int(self, right) => {
                let (left, right) = (self.as_int(left), self.as_int(right));
                self.int_op(operator, left, right)
            }
            (Inline::Extreme(_, operator), &[left, right]) => self.float_op(operator, &[left, right]),
            (Inline::View(accessor), _) => self.access_view(accessor, this, args)?,
            (Inline::Lookup(ty), &[key]) if is_optimistic => self.call_shortcut(function, this, key, ty),
            (Inline::Pow, &[base, exponent]) => self.on_numbers(Binary::Pow, base, exponent),
            (Inline::Imul, &[left, right]) => {
                let (left, right) = (self.truncate(left), self.truncate(right));
                self.int_op(IntOp::Mul, left, right)
            }
            (Inline::Clz32, &[value]) => {
                let value = self.truncate(value);
                self.emit(Op::IntOp(IntOp::Clz), &[value], Rep::Int, Type::INT)
            }
            (Inline::CharCodeAt | Inline::CodePointAt | Inline::CharAt, &[index]) => {
                self.character(inline, this, index, is_optimistic)
            }
            (Inline::FromCharCode, &[unit]) => {
                let (unit, mask) = (self.truncate(unit), self.int(0xffff));
                let unit = self.int_op(IntOp::And, unit, mask);
                self.unit_string(unit)
            }
            (Inline::Push, _)
                if (1..=MAX_PUSHED).contains(&args.len()) && self.protected_by(Protector::Holes) =>
            {
                self.push(this, args)
            }
            (Inline::Walk(kind), _) if is_optimistic => self.walk(kind, this, args, frequency)?,
            (Inline::Pop, []) if self.protected_by(Protector::Holes) => self.pop(this),
            (Inline::Apply, &[receiver, list]) => {
                let args = self.unpack_list(list)?;
                self.guard_type(this, Type::CALLABLE);
                self.call(this, receiver, &args, frequency)
            }
            (Inline::HasOwn, &[key]) if is_optimistic && self.guard_enumerated(this, key) => {
                self.constant(true)
            }
            (Inline::HasOwn, &[key]) if is_optimistic => {
                let has = self.call_helper(
                    Helper::has_own_plainly,
                    CallKind::PURE,
                    &[this, key],
                    Type::BOOLEAN | Type::UNDEFINED,
                );
                self.guard_type(has, Type::BOOLEAN);
                has
            }
            (Inline::IsArray, &[value]) => {
                let may_be_proxy = self.has_kind(value, gbc_core::Kind::Exotic);
                self.guard_that(may_be_proxy, false);
                self.is(value, Type::ARRAY)
            }
            (Inline::TypedLength, []) if is_optimistic && self.protected_by(Protector::Buffers) => {
                self.typed_array_length(this)
            }
            _ => return None,
        })
    }

    fn call_shortcut(&mut self, function: Object, this: Node, argument: Node, ty: Type) -> Node {
        let function = self.constant(function);
        let native = self.load(Region::Immutable, Width::Raw, function, layout::FUNCTION_NATIVE);
        let shortcut = self.load(Region::Immutable, Width::Raw, native, layout::NATIVE_SHORTCUT);
        let operands = [this, argument, self.undefined()];
        let (result, null) = (
            self.call_node(shortcut, CallKind::PURE, &operands, None, ty | Type::INTERNAL),
            self.null_pointer(),
        );
        let has_declined = self.identical(result, null);
        self.guard_that(has_declined, false);
        result
    }

    /// `ceil(x)`, less one if that is more than half away.
    fn round(&mut self, value: Node) -> Node {
        let (value, half, one) = (self.as_float(value), self.constant(0.5), self.int(1));
        let up = self.float_op(FloatOp::Ceil, &[value]);
        let (middle, down) =
            (self.float_op(FloatOp::Sub, &[up, half]), self.float_op(FloatOp::Sub, &[up, one]));
        let is_below = self.test(Op::Compare(Relation::Less, Rep::Float), &[value, middle]);
        self.select(is_below, down, up)
    }

    fn character(&mut self, inline: Inline, string: Node, index: Node, is_optimistic: bool) -> Node {
        self.guard_type(string, Type::STRING);
        let (index, length) = (self.as_index(index, !is_optimistic), self.string_length(string));
        let within = self.compare_ints(Relation::Below, index, length);
        let inside = |this: &mut Self| {
            let unit = this.char_code(string, index);
            if inline == Inline::CodePointAt {
                let first_surrogate = this.int(0xd800);
                this.guard_ints(Relation::Less, unit, first_surrogate);
            }
            if inline == Inline::CharAt { this.unit_string(unit) } else { unit }
        };
        if is_optimistic {
            self.guard(within);
            return inside(self);
        }
        let outside = match inline {
            Inline::CharAt => self.well_known_node(Known::EmptyString),
            Inline::CodePointAt => self.undefined(),
            // Tagged, so that the code units that it joins stay int32s.
            _ => self.out.graph.constant(Op::Bits(Value::NAN.bits()), Rep::Tagged, Type::DOUBLE),
        };
        self.choose(within, inside, |_| outside)
    }

    fn plain_array_length(&mut self, array: Node) -> Node {
        self.guard_type(array, Type::ARRAY);
        self.guard_flags_clear(array, ElementsFlags::all());
        self.array_length(array)
    }

    fn push(&mut self, array: Node, values: &[Node]) -> Node {
        let (length, extra) = (self.plain_array_length(array), self.int(values.len() as i32 - 1));
        let last = if values.len() == 1 { length } else { self.checked(IntOp::Add, length, extra) };
        if values.len() > 1 {
            // A length above 2^31 must not wrap round to an index that is in range.
            self.unsigned(length, false);
        }
        self.make_room(array, last, |this| this.guard_near_end(array, last));
        self.write_at_end(array, length, values)
    }

    fn pop(&mut self, array: Node) -> Node {
        let (length, zero, one) = (self.plain_array_length(array), self.int(0), self.int(1));
        let is_empty = self.compare_ints(Relation::Equal, length, zero);
        self.choose(is_empty, Self::undefined, |this| {
            let (last, hole) = (this.int_op(IntOp::Sub, length, one), this.constant(Value::HOLE));
            let value = this.present_element(array, last);
            this.write_element(array, last, hole);
            this.store(Region::Length, Width::I32, array, layout::ELEMENTS_LENGTH, last);
            value
        })
    }

    fn typed_array_length(&mut self, array: Node) -> Node {
        self.guard_type(array, Type::CELL);
        let (kind, first) = (
            self.load(Region::Immutable, Width::U8, array, layout::KIND),
            self.int(gbc_core::Kind::Int8Array as i32),
        );
        let (place, count, zero) = (
            self.int_op(IntOp::Sub, kind, first),
            self.int(Receivers::TYPED_ARRAYS.bits().count_ones() as i32),
            self.int(0),
        );
        self.guard_ints(Relation::Below, place, count);
        // Zero may be the length of a view of a resizable buffer that has elements.
        let length = self.typed_length(array);
        self.guard_ints(Relation::Less, zero, length);
        length
    }
}
