//! Turns bytecode and feedback into a graph. This is the only stage that looks at the heap.

mod analysis;
mod arithmetic;
mod cached;
mod call;
mod control;
mod create;
mod data_view;
mod element;
mod emit;
mod enumerate;
mod instruction;
mod intrinsic;
mod iterate;
mod link;
mod property;
mod variable;
mod walk;

use std::collections::BTreeMap;
use std::rc::Rc;

use analysis::Analysis;
use gbc_core::code::{Body, Position};
use gbc_core::*;
pub use link::{Fact, Form, Links, Outcome};
use rustc_hash::FxHashMap;

use crate::history::History;
use crate::ir::{Block, End, Graph, Node, Op, Parameter, Rep, State, Type};

/// Building cannot be interrupted, and the memory of a graph is not counted, so a larger one is given up.
const MAX_NODES: usize = 150_000;
const MAX_DESCRIBED_VALUES: usize = 2_000_000;

/// What the code is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    JustInTime,
    /// Another process, which is expected to do as this one has done.
    Trained,
    /// Another process, of which nothing is known.
    Generic,
}

/// A position within a function, and the description of its current scope there.
pub type Start = Option<(Position, Option<ScopeInfo>)>;

/// The cells that code has before it asks anything.
pub fn given_cells(code: Code, start: Start) -> impl Iterator<Item = Value> + Clone {
    [code.pack()].into_iter().chain(start.and_then(|start| start.1).map(Item::pack))
}

pub struct Built {
    pub graph: Graph,
    pub links: Links,
}

/// The interpreter's state at one point of one frame.
#[derive(Clone)]
struct Env {
    registers: Vec<Node>,
    scope: Node,
    scope_info: Option<ScopeInfo>,
}

/// The edges that lead to a block, each with what it carries.
struct Join<T> {
    block: Block,
    inputs: Vec<T>,
}

/// The function being compiled, or one that is being inlined into it.
struct Frame {
    code: Code,
    body: Gc<Managed<Body>>,
    analysis: Rc<Analysis>,
    closure: Node,
    outer_scope: Node,
    new_target: Node,
    /// The arguments of an inlined call.
    arguments: Option<Vec<Node>>,
    /// The `this` of an inlined `new`.
    constructed: Option<Node>,
    /// The site and the state of the frames that it is inlined into.
    callers: Option<(u32, Vec<Node>)>,
    /// How many of the root's calls reach it, as far as is known.
    frequency: f32,
    env: Env,
    index: u32,
    pending: BTreeMap<u32, Join<Env>>,
    open_loops: Vec<control::OpenLoop>,
    returns: Option<Join<Node>>,
    /// The state before the current instruction, once something has needed it.
    checkpoint: Option<State>,
    /// The fields of the [`ops::Walk`] that the current instruction is in the middle of.
    walk: Option<[Node; ops::Walk::FIELDS]>,
}

struct Builder<'a> {
    vm: &'a Vm,
    history: &'a History,
    mode: Mode,
    out: Built,
    /// `None` where control cannot reach.
    block: Option<Block>,
    frame: Frame,
    /// The functions that the current frame is inlined into.
    inline_stack: Vec<Code>,
    analyses: FxHashMap<Code, Option<Rc<Analysis>>>,
    /// How many more instructions may be inlined.
    budget: usize,
    /// The function and the scope of each closure that the graph makes.
    closures: FxHashMap<Node, (Code, Node)>,
    /// The shape that each object that the graph makes was last given. It is guarded wherever it is used.
    likely_shapes: FxHashMap<Node, Shape>,
    /// The length that each array or `arguments` object that the graph makes starts with, and its shape.
    likely_lists: FxHashMap<Node, (u32, Shape)>,
    /// The parent of each scope that the graph makes.
    scope_parents: FxHashMap<Node, Node>,
    enumerations: enumerate::Enumerations,
    /// How often the root's code has been thrown away. It speculates less each time.
    setbacks: u8,
    /// How many values all the checkpoints hold.
    described_values: usize,
    is_entered_within: bool,
    /// Whether other paths through the current instruction bypass the current block.
    is_in_diamond: bool,
}

/// Builds the graph of a function from its start, or from a position.
pub fn build(
    vm: &Vm,
    history: &History,
    code: Code,
    start: Start,
    mode: Mode,
) -> Result<Built, &'static str> {
    let (body, analysis) = (code.body().ok_or("it has never run")?, Rc::new(Analysis::new(vm, code)?));
    let mut graph = Graph::default();
    graph.is_checked = cfg!(debug_assertions) || vm.options.jit_stress;
    let entry = graph.add_block();
    graph.order.push(entry);
    let mut parameter = |which, ty| graph.constant(Op::Parameter(which), Rep::Tagged, ty);
    let (callee, new_target) = (
        parameter(Parameter::Callee, Type::CLOSURE),
        parameter(Parameter::NewTarget, Type::OBJECT | Type::UNDEFINED),
    );
    let this = parameter(Parameter::This, if start.is_some() { Type::INTERNAL } else { Type::ANY });
    let mut builder = Builder {
        vm,
        history,
        mode,
        out: Built { graph, links: Links::new(vm, given_cells(code, start)) },
        block: Some(entry),
        frame: Frame::new(code, body, analysis.clone(), callee, callee, new_target),
        inline_stack: Vec::new(),
        analyses: FxHashMap::from_iter([(code, Some(analysis))]),
        budget: call::INLINING_BUDGET,
        closures: FxHashMap::default(),
        likely_shapes: FxHashMap::default(),
        likely_lists: FxHashMap::default(),
        scope_parents: FxHashMap::default(),
        enumerations: enumerate::Enumerations::default(),
        setbacks: if mode == Mode::Generic { 3 } else { body.invalidations.get() },
        described_values: 0,
        is_entered_within: start.is_some(),
        is_in_diamond: false,
    };
    builder.enter(this, start.map(|(position, scope)| (body.stream.instruction_at(position), scope)));
    builder.run();
    if builder.is_too_large() { Err("its graph is too large") } else { Ok(builder.out) }
}

impl Frame {
    fn new(
        code: Code,
        body: Gc<Managed<Body>>,
        analysis: Rc<Analysis>,
        closure: Node,
        scope: Node,
        new_target: Node,
    ) -> Self {
        Self {
            code,
            body,
            analysis,
            closure,
            outer_scope: scope,
            new_target,
            arguments: None,
            constructed: None,
            callers: None,
            frequency: 1.0,
            env: Env { registers: Vec::new(), scope, scope_info: code.outer_scope() },
            index: 0,
            pending: BTreeMap::new(),
            open_loops: Vec::new(),
            returns: None,
            checkpoint: None,
            walk: None,
        }
    }
}

impl Builder<'_> {
    /// Sets up the root frame from the parameters of the machine function.
    fn enter(&mut self, this: Node, start: Option<(u32, Option<ScopeInfo>)>) {
        let (code, analysis, undefined) = (self.frame.code, self.frame.analysis.clone(), self.undefined());
        self.frame.outer_scope = self.closure_scope(self.frame.closure, code);
        self.frame.env.scope = self.frame.outer_scope;
        self.frame.env.registers = vec![undefined; code.registers as usize];
        let Some((index, scope_info)) = start else {
            self.frame.env.registers[0] = this;
            for register in
                analysis.live_before(0).filter(|register| (1..=code.parameters).contains(register))
            {
                self.frame.env.registers[register as usize] =
                    self.emit(Op::Argument(register - 1), &[], Rep::Tagged, Type::ANY);
            }
            return self.spend();
        };
        self.frame.index = index;
        if scope_info != code.outer_scope() {
            (self.frame.env.scope, self.frame.env.scope_info) = (this, scope_info);
        }
        let registers = self.raw_parameter(Parameter::Arguments);
        for register in analysis.live_before(index) {
            self.frame.env.registers[register as usize] =
                self.load_value(crate::ir::Region::Volatile, registers, register as i32 * 8);
        }
    }

    fn is_too_large(&self) -> bool {
        self.out.graph.nodes.len() > MAX_NODES || self.described_values > MAX_DESCRIBED_VALUES
    }

    /// Ends the current block.
    fn end(&mut self, end: End) {
        if let Some(block) = self.block.take() {
            self.out.graph[block].end = end;
        }
    }
}
