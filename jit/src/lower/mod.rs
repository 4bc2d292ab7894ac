//! Translates an optimised graph to Cranelift's IR, which contains no address: everything is reached from
//! the VM, the first parameter.

mod calls;
mod conditions;
mod exits;
mod memory;
mod numbers;

pub use calls::{preserving_stub, signature};
use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, MemFlagsData};
use cranelift_codegen::isa::CallConv;
pub use exits::{Exit, Location};
use gbc_core::Value;
use gbc_core::code::LinkTable;
use rustc_hash::FxHashMap;

use crate::ir::*;
use crate::machine::{Helper, Shared};

const TRUSTED: MemFlagsData = MemFlagsData::trusted();

struct Lowering<'a> {
    graph: &'a Graph,
    at: FuncCursor<'a>,
    /// The offset of the link table.
    table: u32,
    convention: CallConv,
    parameters: Vec<clif::Value>,
    values: Vec<Option<clif::Value>>,
    blocks: Vec<Option<clif::Block>>,
    signatures: FxHashMap<(usize, CallConv), clif::SigRef>,
    is_cold: bool,
    frame: exits::FramePlan,
}

/// Fills `function`, and gives the records of its sites. `table` is the offset of its link table.
pub fn lower(graph: &Graph, table: u32, convention: CallConv, function: &mut clif::Function) -> Vec<u8> {
    function.signature = calls::signature(6, convention);
    let frame = exits::FramePlan::new(graph, function);
    let mut this = Lowering {
        graph,
        at: FuncCursor::new(function),
        table,
        convention,
        parameters: Vec::new(),
        values: vec![None; graph.nodes.len()],
        blocks: vec![None; graph.blocks.len()],
        signatures: FxHashMap::default(),
        is_cold: false,
        frame,
    };
    let entry = this.new_block();
    this.parameters = (0..6).map(|_| this.at.func.dfg.append_block_param(entry, I64)).collect();
    for &block in &graph.order {
        let lowered = this.new_block();
        this.blocks[block.index()] = Some(lowered);
        for &phi in &graph[block].phis {
            this.values[phi.index()] =
                Some(this.at.func.dfg.append_block_param(lowered, machine_type(graph[phi].rep)));
        }
    }
    this.switch_to(entry);
    this.prologue();
    let first = this.block(graph.order[0]);
    this.at.ins().jump(first, &[]);
    graph.order.iter().for_each(|&block| this.lower_block(block));
    this.finish_exits()
}

fn machine_type(rep: Rep) -> clif::Type {
    match rep {
        Rep::Int => I32,
        Rep::Float => F64,
        Rep::Bool => I8,
        Rep::Tagged | Rep::Raw | Rep::None => I64,
    }
}

impl Lowering<'_> {
    fn vm(&mut self) -> clif::Value {
        match self.frame.saved_pin {
            Some(_) => self.at.ins().get_pinned_reg(I64),
            None => self.parameters[Parameter::Vm as usize],
        }
    }

    fn block(&self, block: Block) -> clif::Block {
        self.blocks[block.index()].expect("an edge leads to a block in the order")
    }

    fn new_block(&mut self) -> clif::Block {
        self.at.func.dfg.make_block()
    }

    /// A block that takes one value.
    fn new_join(&mut self, ty: clif::Type) -> (clif::Block, clif::Value) {
        let block = self.new_block();
        (block, self.at.func.dfg.append_block_param(block, ty))
    }

    fn switch_to(&mut self, block: clif::Block) {
        self.at.func.layout.append_block(block);
        if self.is_cold {
            self.at.func.layout.set_cold(block);
        }
        self.at.goto_bottom(block);
    }

    /// Fills a block that is rarely reached. `body` must end it.
    fn cold(&mut self, block: clif::Block, body: impl FnOnce(&mut Self)) {
        let was_cold = std::mem::replace(&mut self.is_cold, true);
        self.switch_to(block);
        body(self);
        self.is_cold = was_cold;
    }

    fn branch(&mut self, condition: clif::Value, yes: clif::Block, no: clif::Block) {
        self.at.ins().brif(condition, yes, &[], no, &[]);
    }

    /// Goes to `target` if `condition` holds, and otherwise goes on in a new block.
    fn leave_if(&mut self, condition: clif::Value, target: clif::Block) {
        let next = self.new_block();
        self.branch(condition, target, next);
        self.switch_to(next);
    }

    fn jump_with(&mut self, target: clif::Block, value: clif::Value) {
        self.at.ins().jump(target, &[value.into()]);
    }

    fn word(&mut self, bits: u64) -> clif::Value {
        self.at.ins().iconst(I64, bits as i64)
    }

    fn int(&mut self, value: i32) -> clif::Value {
        self.at.ins().iconst(I32, i64::from(value as u32))
    }

    fn compare_word(&mut self, condition: IntCC, value: clif::Value, bits: u64) -> clif::Value {
        let constant = self.word(bits);
        self.at.ins().icmp(condition, value, constant)
    }

    fn compare_int(&mut self, condition: IntCC, value: clif::Value, int: i32) -> clif::Value {
        let constant = self.int(int);
        self.at.ins().icmp(condition, value, constant)
    }

    fn load_from_vm(&mut self, ty: clif::Type, offset: i32) -> clif::Value {
        let vm = self.vm();
        self.at.ins().load(ty, TRUSTED, vm, offset)
    }

    fn table_word(&self, word: u32) -> i32 {
        (self.table + word * 8) as i32
    }

    /// A node in its own representation.
    fn value(&mut self, node: Node) -> clif::Value {
        let Inst { op, rep, .. } = self.graph[node];
        match op {
            Op::Int(value) => self.int(value),
            Op::Float(bits) => self.at.ins().f64const(f64::from_bits(bits)),
            Op::Bool(value) => self.at.ins().iconst(I8, i64::from(value)),
            Op::Bits(bits) => self.word(bits),
            Op::Id(_, Some(id)) => self.int(id.get() as i32),
            Op::Link(index) | Op::Id(index, None) => {
                self.load_from_vm(machine_type(rep), self.table_word(LinkTable::FIRST_LINK + index))
            }
            Op::Shared(word) => self.load_from_vm(I64, word.offset()),
            Op::Parameter(Parameter::Vm) => self.vm(),
            Op::Parameter(parameter) => self.parameters[parameter as usize],
            _ if op.is_condition() => self.evaluate(node),
            _ => self.values[node.index()].expect("a definition comes before its uses"),
        }
    }

    /// The tagged bits of a constant that is not a link.
    fn constant_bits(&self, node: Node) -> Option<u64> {
        match self.graph[node].op {
            Op::Int(value) => Some(Value::int(value).bits()),
            Op::Float(bits) => Some(Value::number(f64::from_bits(bits)).bits()),
            Op::Bool(value) => Some(Value::boolean(value).bits()),
            Op::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    fn tagged(&mut self, node: Node) -> clif::Value {
        if let Some(bits) = self.constant_bits(node) {
            return self.word(bits);
        }
        let value = self.value(node);
        match self.graph[node].rep {
            Rep::Int => self.box_int(value),
            Rep::Float => self.box_float(value, self.graph[node].ty.contains(Type::INT)),
            Rep::Bool => {
                let (bit, base) = (self.at.ins().uextend(I64, value), self.word(Value::FALSE.bits()));
                self.at.ins().iadd(bit, base)
            }
            Rep::Tagged | Rep::Raw | Rep::None => value,
        }
    }

    /// A node in a representation that is at least as wide as its own.
    fn converted(&mut self, node: Node, rep: Rep) -> clif::Value {
        match (self.graph[node].rep, rep) {
            (_, Rep::Tagged) => self.tagged(node),
            (Rep::Int, Rep::Float) => {
                let int = self.value(node);
                self.at.ins().fcvt_from_sint(F64, int)
            }
            _ => self.value(node),
        }
    }

    fn lower_block(&mut self, block: Block) {
        let data = &self.graph[block];
        self.is_cold = data.is_cold;
        self.switch_to(self.block(block));
        data.phis.iter().for_each(|&phi| self.store_home(phi));
        for &node in &data.body {
            self.values[node.index()] = self.lower_node(node);
            self.store_home(node);
        }
        match &data.end {
            End::Jump(target) => self.edge(block, *target),
            End::Branch(condition, yes, no) => self.fan_out(block, &[*yes, *no], |this, targets| {
                this.branch_on(*condition, targets[0], targets[1])
            }),
            End::Switch(index, targets) => self.fan_out(block, targets, |this, targets| {
                let (index, dfg) = (this.value(*index), &mut this.at.func.dfg);
                let mut calls: Vec<_> = targets.iter().map(|&target| dfg.block_call(target, &[])).collect();
                let default = calls.pop().expect("a switch has a default");
                let table = this.at.func.create_jump_table(clif::JumpTableData::new(default, &calls));
                this.at.ins().br_table(index, table);
            }),
            End::Return(value) => {
                let value = self.tagged(*value);
                self.epilogue();
                self.leave(value);
            }
            End::Exit(state) => {
                let exit = self.exit_block(*state);
                self.at.ins().jump(exit, &[]);
            }
            End::Open => unreachable!("the builder ends every block that it starts"),
        }
    }

    fn edge(&mut self, from: Block, to: Block) {
        let graph = self.graph;
        let place = graph[to]
            .predecessors
            .iter()
            .position(|&block| block == from)
            .expect("an edge is in its target's predecessors");
        let args: Vec<_> = graph[to]
            .phis
            .iter()
            .map(|&phi| self.converted(graph[phi].args[place], graph[phi].rep).into())
            .collect();
        let target = self.block(to);
        self.at.ins().jump(target, &args);
    }

    /// Lets `choose` branch to blocks without arguments, by giving each edge with phis a block of its own.
    fn fan_out(&mut self, from: Block, targets: &[Block], choose: impl FnOnce(&mut Self, &[clif::Block])) {
        let mut edges: Vec<(Block, clif::Block)> = Vec::new();
        let mut lowered = |&target: &Block| match edges.iter().find(|edge| edge.0 == target) {
            _ if self.graph[target].phis.is_empty() => self.block(target),
            Some(edge) => edge.1,
            None => edges.push_mut((target, self.new_block())).1,
        };
        let lowered: Vec<_> = targets.iter().map(&mut lowered).collect();
        choose(self, &lowered);
        for (target, block) in edges {
            self.switch_to(block);
            self.edge(from, target);
        }
    }

    fn lower_node(&mut self, node: Node) -> Option<clif::Value> {
        let graph = self.graph;
        let Inst { op, args, rep, state, .. } = &graph[node];
        let exit = state.filter(|_| !matches!(op, Op::Call(_))).map(|state| self.exit_block(state));
        let exit = || exit.expect("an operation that can fail has a state");
        Some(match *op {
            Op::Argument(index) => self.argument(index),
            Op::Load(access) => self.load(access, args),
            Op::Store(access) | Op::Initialize(access) => return self.store(access, args),
            Op::Allocate(size) => self.allocate(size as usize),
            Op::Offset(offset) => {
                let (base, offset) = (self.tagged(args[0]), self.word(offset as u64));
                self.at.ins().iadd(base, offset)
            }
            Op::CellWithId => {
                let id = self.value(args[0]);
                let wide = self.at.ins().uextend(I64, id);
                self.cell_with_id(wide)
            }
            Op::Barrier => return self.barrier(args[0], args[1]),
            Op::IntOp(operator) => self.int_op(operator, args),
            Op::Checked(operator) => self.checked(operator, args[0], args[1], exit()),
            Op::FloatOp(operator) => self.float_op(operator, args),
            Op::ToInt => self.unbox_int(args[0], exit()),
            Op::AsInt => {
                let tagged = self.tagged(args[0]);
                self.at.ins().ireduce(I32, tagged)
            }
            Op::ToFloat => self.unbox_float(args[0], exit()),
            Op::Truncate => self.truncate(args[0], exit()),
            Op::UnsignedToFloat => {
                let bits = self.value(args[0]);
                let wide = self.at.ins().uextend(I64, bits);
                self.at.ins().fcvt_from_sint(F64, wide)
            }
            Op::Evaluate => self.value(args[0]),
            Op::Select => {
                let (yes, no, condition) =
                    (self.converted(args[1], *rep), self.converted(args[2], *rep), self.value(args[0]));
                self.at.ins().select(condition, yes, no)
            }
            Op::Inherits => self.inherits(args[0], args[1], exit()),
            Op::Chars => self.chars(args[0]),
            Op::Guard(expected) => {
                let next = self.new_block();
                let (yes, no) = if expected { (next, exit()) } else { (exit(), next) };
                self.branch_on(args[0], yes, no);
                self.switch_to(next);
                return None;
            }
            Op::Bind(choice) => return self.bind(choice, args[0], args[1], exit()),
            Op::Spend => return self.spend(exit()),
            Op::Poll => return self.poll(*state, exit()),
            Op::Call(kind) => return self.call(kind, args, *state),
            _ => return None,
        })
    }
}
