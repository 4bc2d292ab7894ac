//! The builder's vocabulary: nodes, guards, checkpoints, calls of helpers, and local control flow.

use gbc_bytecode::{Out, Src, Use};

use gbc_core::frame::Pc;
use gbc_core::{Item, Kind, layout};

use super::{Builder, Join, Mode};
use crate::ir::*;
use crate::machine::Helper;
use crate::question::Question;

impl CallKind {
    /// Does all that is left of the instruction, and may run any script.
    pub const SCRIPT: Self = Self {
        check: Check::Validity,
        writes: Writes::EVERYTHING,
        list: None,
        preserves: false,
        is_removable: false,
    };
    /// May throw, and changes nothing that the graph reads.
    pub const THROWING: Self = Self { check: Check::Exception, writes: Writes::NOTHING, ..Self::SCRIPT };
    /// At most allocates its result.
    pub const PURE: Self = Self { check: Check::None, is_removable: true, ..Self::THROWING };
    pub const RARE: Self = Self { check: Check::None, preserves: true, ..Self::THROWING };

    pub fn writing(self, writes: Writes) -> Self {
        Self { writes, ..self }
    }
}

impl Builder<'_> {
    pub(super) fn pc(&self) -> Pc {
        self.frame.body.stream.pc(self.frame.index)
    }

    /// How many versions of compiled code have had a guard fail at the current instruction.
    pub(super) fn position(&self) -> gbc_core::code::Position {
        self.frame.body.stream.position_of(self.frame.index)
    }

    pub(super) fn failures(&self) -> u8 {
        if self.mode == Mode::Generic {
            return u8::MAX;
        }
        self.history.failures(self.frame.code, self.position())
    }

    pub(super) fn register(&self, register: u32) -> Node {
        self.frame.env.registers[register as usize]
    }

    pub(super) fn source(&mut self, source: Src) -> Node {
        match source {
            Src::Register(register) => self.register(register),
            Src::Constant(index) => {
                let value = self.frame.body.constants.get(index as usize);
                if value.as_cell().is_some() {
                    self.ask(Question::Constant(index), self.frame.code);
                }
                self.constant(value)
            }
        }
    }

    pub(super) fn sources(&mut self, sources: &[Src]) -> Vec<Node> {
        sources.iter().map(|&source| self.source(source)).collect()
    }

    pub(super) fn set(&mut self, register: Out, value: Node) {
        self.frame.env.registers[register.0 as usize] = value;
    }

    pub(super) fn ty(&self, node: Node) -> Type {
        self.out.graph[node].ty
    }

    pub(super) fn int(&mut self, value: i32) -> Node {
        self.out.graph.int(value)
    }

    pub(super) fn raw_parameter(&mut self, which: Parameter) -> Node {
        self.out.graph.constant(Op::Parameter(which), Rep::Raw, Type::INTERNAL)
    }

    /// In code that control cannot reach, the node is made but put in no block.
    pub(super) fn emit(&mut self, op: Op, args: &[Node], rep: Rep, ty: Type) -> Node {
        self.out.graph.fold(op, args).unwrap_or_else(|| self.append(op, args, rep, ty, None))
    }

    /// Emits an operation that can exit before the current instruction has had any effect.
    pub(super) fn speculate(&mut self, op: Op, args: &[Node], rep: Rep, ty: Type) -> Node {
        self.out.graph.fold(op, args).unwrap_or_else(|| {
            let state = self.frame.checkpoint.unwrap_or_else(|| self.state_before(ExitKind::Guard));
            self.frame.checkpoint = Some(state);
            if self.vm.options.jit_stress && self.mode == Mode::JustInTime {
                self.append(Op::Spend, &[], Rep::None, Type::empty(), Some(state));
            }
            self.append(op, args, rep, ty, Some(state))
        })
    }

    pub(super) fn append(&mut self, op: Op, args: &[Node], rep: Rep, ty: Type, state: Option<State>) -> Node {
        let node = self.out.graph.add(op, args, rep, ty);
        self.out.graph[node].state = state;
        self.block.into_iter().for_each(|block| self.out.graph[block].body.push(node));
        node
    }

    /// Describes the frames, with these registers of the innermost.
    pub(super) fn snapshot(&mut self, registers: Box<[u32]>) -> (u32, Vec<Node>) {
        let undefined = self.undefined();
        let incoming = [Parameter::Arguments, Parameter::Count].map(|which| self.raw_parameter(which));
        let frame = &self.frame;
        let (caller, mut values) =
            frame.callers.clone().map_or((None, Vec::new()), |(site, values)| (Some(site), values));
        let has_own_scope = frame.env.scope_info != frame.code.outer_scope();
        values.extend([
            frame.closure,
            if frame.analysis.reads_new_target { frame.new_target } else { undefined },
        ]);
        values.extend(has_own_scope.then_some(frame.env.scope).into_iter().chain(frame.constructed));
        let (arguments, argument_values) = match &frame.arguments {
            _ if frame.analysis.last_use_of_arguments < Some(frame.index) => (Arguments::None, &[][..]),
            Some(listed) => (Arguments::Listed(listed.len() as u32), &listed[..]),
            None if self.is_entered_within => (Arguments::None, &[][..]),
            None => (Arguments::Incoming, &incoming[..]),
        };
        values.extend(argument_values.iter().chain(frame.walk.iter().flatten()));
        values.extend(registers.iter().map(|&register| frame.env.registers[register as usize]));
        let mut result = None;
        frame.analysis.instructions[frame.index as usize].uses(|operand| {
            if let Use::Write(register) = operand {
                result = result.or(Some(register))
            }
        });
        let position = frame.body.stream.position_of(frame.index);
        let (is_constructing, is_walking) = (frame.constructed.is_some(), frame.walk.is_some());
        let layout = FrameLayout { has_own_scope, is_constructing, arguments, is_walking, registers, result };
        let code = self.out.links.number(frame.code.pack());
        self.described_values += values.len();
        self.out.graph.has_handlers |= frame.body.catch_at(position).is_some();
        self.out.graph.sites.push((Site { code, position, caller }, layout));
        (self.out.graph.sites.len() as u32 - 1, values)
    }

    fn checkpoint(&mut self, kind: ExitKind, registers: Box<[u32]>) -> State {
        let (site, values) = self.snapshot(registers);
        self.out.graph.states.push(Checkpoint { kind, site, values, virtuals: Vec::new() });
        State(self.out.graph.states.len() as u32 - 1)
    }

    pub(super) fn state_before(&mut self, kind: ExitKind) -> State {
        self.checkpoint(kind, self.frame.analysis.live_before(self.frame.index).collect())
    }

    pub(super) fn state_during(&mut self, kind: ExitKind) -> State {
        self.checkpoint(kind, self.frame.analysis.live_during(self.frame.index).collect())
    }

    /// Leaves the current instruction to the interpreter.
    pub(super) fn exit(&mut self, kind: ExitKind) -> Node {
        if self.block.is_some() {
            let state = self.state_before(kind);
            self.block.into_iter().for_each(|block| self.out.graph[block].is_cold = true);
            self.end(End::Exit(state));
        }
        self.undefined()
    }

    /// Exits, and gives true, if the instruction has never run and it is still worth betting that it won't.
    pub(super) fn exit_if_unreached(&mut self, has_run: bool) -> bool {
        let exits = !has_run && self.setbacks < 3 && self.failures() == 0;
        if exits {
            self.exit(ExitKind::Unreached);
        }
        exits
    }

    /// Generic code gathers no feedback, so it hands a function that proves hot back to the interpreter.
    pub(super) fn spend(&mut self) {
        if self.mode == Mode::Generic {
            let state = self.state_before(ExitKind::Spent);
            self.append(Op::Spend, &[], Rep::None, Type::empty(), Some(state));
        }
    }

    pub(super) fn guard_that(&mut self, condition: Node, expected: bool) {
        match self.out.graph.as_bool(condition) {
            Some(value) if value == expected => {}
            Some(_) => _ = self.exit(ExitKind::Guard),
            None => _ = self.speculate(Op::Guard(expected), &[condition], Rep::None, Type::empty()),
        }
    }

    pub(super) fn guard(&mut self, condition: Node) {
        self.guard_that(condition, true);
    }

    pub(super) fn test(&mut self, op: Op, args: &[Node]) -> Node {
        self.emit(op, args, Rep::Bool, Type::BOOLEAN)
    }

    pub(super) fn is(&mut self, value: Node, ty: Type) -> Node {
        self.test(Op::Is(ty), &[value])
    }

    pub(super) fn has_kind(&mut self, value: Node, kind: Kind) -> Node {
        match Type::of_kind(kind) {
            Type::OTHER_OBJECT | Type::OTHER_CALLABLE => match self.known_object(value) {
                Some(object) => self.constant(object.kind() == kind),
                None => match self.likely_shapes.get(&value) {
                    // An object's kind never changes.
                    Some(shape) => self.constant(shape.kind == kind),
                    None => self.test(Op::HasKind(kind), &[value]),
                },
            },
            exact => self.is(value, exact),
        }
    }

    pub(super) fn guard_type(&mut self, value: Node, ty: Type) {
        let condition = self.is(value, ty);
        self.guard(condition);
    }

    pub(super) fn guard_type_is_not(&mut self, value: Node, ty: Type) {
        let condition = self.is(value, ty);
        self.guard_that(condition, false);
    }

    pub(super) fn compare_ints(&mut self, relation: Relation, left: Node, right: Node) -> Node {
        self.test(Op::Compare(relation, Rep::Int), &[left, right])
    }

    pub(super) fn guard_ints(&mut self, relation: Relation, left: Node, right: Node) {
        let condition = self.compare_ints(relation, left, right);
        self.guard(condition);
    }

    pub(super) fn identical(&mut self, left: Node, right: Node) -> Node {
        self.test(Op::Compare(Relation::Equal, Rep::Tagged), &[left, right])
    }

    /// Guards that `value` is `expected`, and gives that constant.
    pub(super) fn guard_value(&mut self, value: Node, expected: gbc_core::Value) -> Node {
        let constant = self.constant(expected);
        let condition = self.identical(value, constant);
        if expected.as_cell().is_some() {
            self.bind(condition, value, [expected].into_iter());
        } else {
            self.guard(condition);
        }
        self.refine(value, constant);
        constant
    }

    /// Has the registers that hold `value` hold a better node for the same value.
    pub(super) fn refine(&mut self, value: Node, better: Node) {
        if !self.is_in_diamond {
            self.frame
                .env
                .registers
                .iter_mut()
                .filter(|register| **register == value)
                .for_each(|register| *register = better);
        }
    }

    pub(super) fn int_op(&mut self, operator: IntOp, left: Node, right: Node) -> Node {
        self.emit(Op::IntOp(operator), &[left, right], Rep::Int, Type::INT)
    }

    pub(super) fn select(&mut self, condition: Node, yes: Node, no: Node) -> Node {
        let rep = if self.out.graph[yes].rep == self.out.graph[no].rep {
            self.out.graph[yes].rep
        } else {
            Rep::Tagged
        };
        self.emit(Op::Select, &[condition, yes, no], rep, self.ty(yes) | self.ty(no))
    }

    pub(super) fn load(&mut self, region: Region, width: Width, base: Node, offset: i32) -> Node {
        let ty = if width.rep() == Rep::Int { Type::INT } else { Type::INTERNAL };
        self.emit(Op::Load(Access::new(region, width, offset)), &[base], width.rep(), ty)
    }

    pub(super) fn load_value(&mut self, region: Region, base: Node, offset: i32) -> Node {
        self.emit(Op::Load(Access::new(region, Width::Tagged, offset)), &[base], Rep::Tagged, Type::ANY)
    }

    pub(super) fn store(&mut self, region: Region, width: Width, base: Node, offset: i32, value: Node) {
        self.emit(Op::Store(Access::new(region, width, offset)), &[base, value], Rep::None, Type::empty());
    }

    pub(super) fn barrier(&mut self, owner: Node, value: Node) {
        if self.ty(value).intersects(Type::CELL) {
            self.emit(Op::Barrier, &[owner, value], Rep::None, Type::empty());
        }
    }

    /// The shape of a value that is known to be a cell.
    pub(super) fn shape_of(&mut self, cell: Node) -> Node {
        self.load(Region::Shape, Width::I32, cell, layout::SHAPE)
    }

    /// Calls `target` with the VM and `operands`. `list` is passed as an address and a length at its place.
    pub(super) fn call_node(
        &mut self,
        target: Node,
        kind: CallKind,
        operands: &[Node],
        list: Option<(u8, &[Node])>,
        ty: Type,
    ) -> Node {
        let args: Args =
            [target].iter().chain(operands).chain(list.map_or(&[][..], |list| list.1)).copied().collect();
        let kind = CallKind { list: list.map(|(place, items)| (place, items.len() as u32)), ..kind };
        let state = (kind.check != Check::None).then(|| self.state_during(ExitKind::AfterCall));
        let rep = if ty.is_empty() { Rep::None } else { Rep::Tagged };
        self.append(Op::Call(kind), &args, rep, ty, state)
    }

    pub(super) fn call_helper(
        &mut self,
        helper: Helper,
        kind: CallKind,
        operands: &[Node],
        ty: Type,
    ) -> Node {
        let target = self.helper(helper);
        self.call_node(target, kind, operands, None, ty)
    }

    pub(super) fn call_with_list(
        &mut self,
        helper: Helper,
        kind: CallKind,
        operands: &[Node],
        list: &[Node],
        ty: Type,
    ) -> Node {
        let target = self.helper(helper);
        self.call_node(target, kind, operands, Some((operands.len() as u8, list)), ty)
    }

    /// Does the whole instruction with the runtime's function for it.
    pub(super) fn generic(&mut self, helper: Helper, operands: &[Node], ty: Type) -> Node {
        if self.vm.options.jit_log && self.mode == Mode::JustInTime && self.block.is_some() {
            let number = crate::log::fallback(self.vm, helper, self.frame.code, self.position());
            let number = self.int(number as i32);
            self.call_helper(Helper::count_fallback, CallKind::RARE, &[number], Type::empty());
        }
        self.call_helper(helper, CallKind::SCRIPT, operands, ty)
    }

    pub(super) fn new_join<T>(&mut self) -> Join<T> {
        Join { block: self.out.graph.add_block(), inputs: Vec::new() }
    }

    /// Records an edge from the current block, which the caller then ends.
    pub(super) fn add_edge<T>(&mut self, join: &mut Join<T>, input: T) {
        if let Some(from) = self.block.filter(|from| !self.out.graph[join.block].predecessors.contains(from))
        {
            self.out.graph[join.block].predecessors.push(from);
            join.inputs.push(input);
        }
    }

    pub(super) fn goto<T>(&mut self, join: &mut Join<T>, input: T) {
        self.add_edge(join, input);
        self.end(End::Jump(join.block));
    }

    /// Goes on in `block`, if anything leads there.
    pub(super) fn start(&mut self, block: Block) {
        self.block = (!self.out.graph[block].predecessors.is_empty()).then_some(block);
        self.out.graph.order.extend(self.block);
    }

    /// The value that has these inputs on the edges into `block`.
    pub(super) fn phi(&mut self, block: Block, inputs: &[Node]) -> Node {
        match inputs {
            [] => self.undefined(),
            [first, rest @ ..] if rest.iter().all(|other| other == first) => *first,
            [first, rest @ ..] => {
                let rep = Some(self.out.graph[*first].rep)
                    .filter(|&rep| rest.iter().all(|&other| self.out.graph[other].rep == rep));
                let ty = inputs.iter().fold(Type::empty(), |ty, &input| ty | self.ty(input));
                let phi = self.out.graph.add(Op::Phi, inputs, rep.unwrap_or(Rep::Tagged), ty);
                self.out.graph[block].phis.push(phi);
                phi
            }
        }
    }

    pub(super) fn merge(&mut self, join: Join<Node>) -> Node {
        self.start(join.block);
        self.phi(join.block, &join.inputs)
    }

    /// Ends the block with a branch, and gives the blocks for true and false.
    pub(super) fn split(&mut self, condition: Node) -> (Block, Block) {
        let (yes, no) = (self.out.graph.add_block(), self.out.graph.add_block());
        let end = match self.out.graph.as_bool(condition) {
            Some(value) => End::Jump(if value { yes } else { no }),
            None => End::Branch(condition, yes, no),
        };
        end.successors()
            .into_iter()
            .for_each(|target| self.out.graph[target].predecessors.extend(self.block));
        self.end(end);
        (yes, no)
    }

    /// Where `condition` holds, takes the value of `body` to `join`. Goes on where it does not.
    pub(super) fn case(
        &mut self,
        join: &mut Join<Node>,
        condition: Node,
        body: impl FnOnce(&mut Self) -> Node,
    ) {
        let (yes, no) = self.split(condition);
        self.start(yes);
        if self.block.is_some() {
            let value = self.conditionally(body);
            self.goto(join, value);
        }
        self.start(no);
    }

    /// Takes the value of `body` to `join`, and goes on there.
    pub(super) fn otherwise(&mut self, mut join: Join<Node>, body: impl FnOnce(&mut Self) -> Node) -> Node {
        if self.block.is_some() {
            let value = self.conditionally(body);
            self.goto(&mut join, value);
        }
        self.merge(join)
    }

    /// Builds code that not every path through the instruction takes, so it may not refine registers.
    pub(super) fn conditionally(&mut self, body: impl FnOnce(&mut Self) -> Node) -> Node {
        let outer = std::mem::replace(&mut self.is_in_diamond, true);
        let value = body(self);
        self.is_in_diamond = outer;
        value
    }

    pub(super) fn choose(
        &mut self,
        condition: Node,
        yes: impl FnOnce(&mut Self) -> Node,
        no: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        let mut join = self.new_join();
        self.case(&mut join, condition, yes);
        self.otherwise(join, no)
    }

    pub(super) fn mark_cold(&mut self) {
        self.block.into_iter().for_each(|block| self.out.graph[block].is_cold = true);
    }
}
