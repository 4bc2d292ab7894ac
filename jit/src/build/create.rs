//! Inline allocation of objects, arrays, closures and argument lists.

use gbc_bytecode::{Name, Src};
use gbc_core::frame::operands::Op as Packed;
use gbc_core::{Code, Item, Kind, Shape, Value, layout};

use super::Builder;
use crate::ir::*;
use crate::machine::Helper;
use crate::question::{Answer, Known, Question};

impl Builder<'_> {
    pub(super) fn initialize(&mut self, region: Region, width: Width, cell: Node, offset: i32, value: Node) {
        self.emit(
            Op::Initialize(Access::new(region, width, offset)),
            &[cell, value],
            Rep::None,
            Type::empty(),
        );
    }

    /// A cell with its header. `id` is that of its shape.
    pub(super) fn allocate(&mut self, size: i32, id: Node, kind: Kind) -> Node {
        let cell = self.emit(Op::Allocate(size as u32), &[], Rep::Tagged, Type::of_kind(kind));
        let rest = self.int(kind as i32);
        self.initialize(Region::Shape, Width::I32, cell, layout::SHAPE, id);
        self.initialize(Region::Immutable, Width::I32, cell, layout::KIND, rest);
        cell
    }

    fn allocate_object(&mut self, size: i32, shape: Shape) -> Node {
        let (id, null) = (self.cell_id(shape), self.null_pointer());
        let object = self.allocate(size, id, shape.kind);
        self.initialize(Region::Storage, Width::Raw, object, layout::OBJECT_SLOTS, null);
        self.likely_shapes.insert(object, shape);
        object
    }

    /// Evaluates conditions among `values`, since nothing may allocate while a cell is being filled.
    pub(super) fn settled(&mut self, values: &[Node]) -> Vec<Node> {
        let settle = |&value: &Node| match self.out.graph[value].op.is_condition() {
            true => self.append(Op::Evaluate, &[value], Rep::Bool, Type::BOOLEAN, None),
            false => value,
        };
        values.iter().map(settle).collect()
    }

    pub(super) fn new_object(&mut self, shape: Shape, values: &[Node]) -> Node {
        if shape.slot_count() > shape.inline_capacity() {
            let shape = self.constant(shape.pack());
            return self.call_with_list(
                Helper::new_object,
                CallKind::PURE,
                &[shape],
                values,
                Type::OTHER_OBJECT,
            );
        }
        let values = self.settled(values);
        let object = self.allocate_object(layout::OBJECT_SIZE + shape.inline_capacity() as i32 * 8, shape);
        (0..).zip(values).for_each(|(slot, value)| {
            self.initialize(Region::Slot, Width::Tagged, object, layout::OBJECT_SIZE + slot * 8, value)
        });
        object
    }

    pub(super) fn new_literal(&mut self, fields: &[(Name, Src)]) -> Node {
        let shape = self.operand_cell();
        let values: Vec<_> = fields.iter().map(|&(_, value)| self.source(value)).collect();
        self.new_object(shape, &values)
    }

    pub(super) fn new_array(&mut self, values: &[Node]) -> Node {
        let capacity = if values.is_empty() { 4 } else { values.len().next_multiple_of(2) as i32 };
        if capacity > layout::MAX_INLINE_ELEMENTS {
            return self.call_with_list(Helper::new_array, CallKind::PURE, &[], values, Type::ARRAY);
        }
        let shape = self.known_shape(Known::ArrayShape);
        self.allocate_elements(shape, &[], values, capacity)
    }

    /// An array or an `arguments` object, with its named slots and its elements in one cell.
    fn allocate_elements(&mut self, shape: Shape, named: &[Node], values: &[Node], capacity: i32) -> Node {
        let (values, start) = (self.settled(values), layout::ELEMENTS_SIZE + named.len() as i32 * 8);
        let array = self.allocate_object(start + capacity * 8, shape);
        let data = self.emit(Op::Offset(start), &[array], Rep::Raw, Type::INTERNAL);
        let (length, room, hole) =
            (self.int(values.len() as i32), self.int(capacity), self.constant(Value::HOLE));
        self.initialize(Region::Array, Width::Raw, array, layout::ELEMENTS_DATA, data);
        self.initialize(Region::Length, Width::I32, array, layout::ELEMENTS_LENGTH, length);
        self.initialize(Region::Array, Width::I32, array, layout::ELEMENTS_CAPACITY, room);
        (0..).zip(named).for_each(|(slot, &value)| {
            self.initialize(Region::Slot, Width::Tagged, array, layout::ELEMENTS_SIZE + slot * 8, value)
        });
        for index in 0..capacity {
            let operands = [data, self.int(index), values.get(index as usize).copied().unwrap_or(hole)];
            self.emit(
                Op::Initialize(Access::new(Region::Element, Width::Tagged, 0)),
                &operands,
                Rep::None,
                Type::empty(),
            );
        }
        self.likely_lists.insert(array, (values.len() as u32, shape));
        array
    }

    /// The items of a list that this graph has made, behind guards that fold away if nothing has changed it.
    pub(super) fn unpack_list(&mut self, list: Node) -> Option<Vec<Node>> {
        let (count, shape) = self.likely_lists.get(&list).copied().filter(|_| self.failures() == 0)?;
        let (actual, expected, length) = (self.shape_of(list), self.cell_id(shape), self.int(count as i32));
        self.guard_ints(Relation::Equal, actual, expected);
        if shape.kind == Kind::Array {
            let actual = self.array_length(list);
            self.guard_ints(Relation::Equal, actual, length);
        } else {
            let actual = self.load_value(Region::Slot, list, layout::ELEMENTS_SIZE);
            self.guard_value(actual, Value::int(count as i32));
        }
        let item = |index| {
            let index = self.int(index);
            self.present_element(list, index)
        };
        Some((0..count as i32).map(item).collect())
    }

    pub(super) fn new_closure(&mut self) -> Node {
        let code: Code = self.operand_cell();
        let (code_node, scope) = (self.constant(code.pack()), self.frame.env.scope);
        let shape =
            self.ask(Question::ClosureShape, code).and_then(Answer::cell).expect("a function has one");
        let closure = self.allocate_object(layout::CLOSURE_SIZE, shape);
        self.initialize(Region::Immutable, Width::Tagged, closure, layout::CLOSURE_CODE, code_node);
        self.initialize(Region::Immutable, Width::Tagged, closure, layout::CLOSURE_SCOPE, scope);
        self.closures.insert(closure, (code, scope));
        closure
    }

    /// Calls a helper whose last parameters are the frame's arguments.
    fn call_with_arguments(&mut self, helper: Helper, kind: CallKind, operands: &[Node], ty: Type) -> Node {
        match self.frame.arguments.clone() {
            Some(arguments) => self.call_with_list(helper, kind, operands, &arguments, ty),
            None if self.is_entered_within => self.exit(ExitKind::Guard),
            None => {
                let incoming =
                    [Parameter::Arguments, Parameter::Count].map(|which| self.raw_parameter(which));
                self.call_helper(helper, kind, &[operands, &incoming].concat(), ty)
            }
        }
    }

    pub(super) fn new_rest(&mut self, skip: u32) -> Node {
        if let Some(arguments) = self.frame.arguments.clone() {
            return self.new_array(arguments.get(skip as usize..).unwrap_or_default());
        }
        let skip = self.int(skip as i32);
        self.call_with_arguments(Helper::new_rest, CallKind::PURE, &[skip], Type::ARRAY)
    }

    pub(super) fn new_arguments(&mut self, sloppy: bool) -> Node {
        if let Some(values) =
            self.frame.arguments.clone().filter(|values| (values.len() as i32) < layout::MAX_INLINE_ELEMENTS)
        {
            let (shape, callee) = match sloppy {
                true => (Known::SloppyArgumentsShape, self.frame.closure),
                false => (Known::StrictArgumentsShape, self.well_known_node(Known::Thrower)),
            };
            let named = [self.int(values.len() as i32), callee, self.well_known_node(Known::ArrayValues)];
            let shape = self.known_shape(shape);
            return self.allocate_elements(shape, &named, &values, values.len() as i32 | 1);
        }
        let callee = if sloppy { self.frame.closure } else { self.null_pointer() };
        self.call_with_arguments(Helper::new_arguments, CallKind::PURE, &[callee], Type::OTHER_OBJECT)
    }

    pub(super) fn new_mapped_arguments(&mut self) -> Node {
        let op: &Packed = self.pc().op();
        let operands = [self.address_of(op), self.frame.closure, self.frame.env.scope];
        self.call_with_arguments(
            Helper::new_mapped_arguments,
            CallKind::THROWING,
            &operands,
            Type::OTHER_OBJECT,
        )
    }
}
