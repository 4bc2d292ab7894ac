//! The SSA form in which speculation, inlining and guard removal happen.
//!
//! A graph holds no pointer into the heap: it names cells by their place in the link table, so
//! it can be optimised on another thread. Instructions stay in the order in which they were built, and a
//! load is made safe by the guards before it.

mod fold;
mod op;
mod print;
mod range;
mod state;
mod types;

pub use op::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use state::*;
pub use types::*;

macro_rules! indexes {
    ($($name:ident into $field:ident: $item:ty;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::ops::Index<$name> for Graph {
            type Output = $item;

            fn index(&self, index: $name) -> &$item {
                &self.$field[index.index()]
            }
        }

        impl std::ops::IndexMut<$name> for Graph {
            fn index_mut(&mut self, index: $name) -> &mut $item {
                &mut self.$field[index.index()]
            }
        }
    )*};
}

indexes! {
    Node into nodes: Inst;
    Block into blocks: BlockData;
    State into states: Checkpoint;
}

pub type Args = SmallVec<[Node; 4]>;

#[derive(Clone)]
pub struct Inst {
    pub op: Op,
    pub args: Args,
    /// An operand that must be tagged is boxed where it is used, so there is no instruction for that.
    pub rep: Rep,
    pub ty: Type,
    /// Where it leaves compiled code if it fails.
    pub state: Option<State>,
}

#[derive(Clone, Default)]
pub enum End {
    #[default]
    Open,
    Jump(Block),
    Branch(Node, Block, Block),
    /// The last block is the default.
    Switch(Node, Vec<Block>),
    Return(Node),
    Exit(State),
}

impl End {
    pub fn successors(&self) -> SmallVec<[Block; 2]> {
        match self {
            End::Jump(target) => [*target].into_iter().collect(),
            End::Branch(_, yes, no) => [*yes, *no].into(),
            End::Switch(_, targets) => targets.iter().copied().collect(),
            End::Open | End::Return(_) | End::Exit(_) => SmallVec::new(),
        }
    }

    pub fn operand_mut(&mut self) -> Option<&mut Node> {
        match self {
            End::Branch(node, ..) | End::Switch(node, _) | End::Return(node) => Some(node),
            End::Open | End::Jump(_) | End::Exit(_) => None,
        }
    }
}

#[derive(Default)]
pub struct BlockData {
    /// Each appears once, and gives its place to the operands of the phis.
    pub predecessors: SmallVec<[Block; 2]>,
    pub phis: Vec<Node>,
    pub body: Vec<Node>,
    pub end: End,
    pub is_cold: bool,
}

#[derive(Default)]
pub struct Graph {
    /// Whether an exception can leave for a handler, any number of times.
    pub has_handlers: bool,
    pub nodes: Vec<Inst>,
    pub blocks: Vec<BlockData>,
    /// A block follows its predecessors, except for those that close a loop, whose blocks are consecutive.
    pub order: Vec<Block>,
    pub states: Vec<Checkpoint>,
    pub sites: Vec<(Site, FrameLayout)>,
    /// What each link stands for. Filled only when the graph is to be printed.
    pub link_names: Vec<String>,
    /// Whether it is validated after each pass.
    pub is_checked: bool,
    constants: FxHashMap<Op, Node>,
}

impl Graph {
    /// Makes a node that is in no block yet.
    pub fn add(&mut self, op: Op, args: &[Node], rep: Rep, ty: Type) -> Node {
        self.nodes.push(Inst { op, args: args.into(), rep, ty, state: None });
        Node(self.nodes.len() as u32 - 1)
    }

    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default());
        Block(self.blocks.len() as u32 - 1)
    }

    /// Constants are in no block; they are made afresh wherever they are used.
    pub fn constant(&mut self, op: Op, rep: Rep, ty: Type) -> Node {
        self.constants.get(&op).copied().unwrap_or_else(|| {
            let node = self.add(op, &[], rep, ty);
            self.constants.insert(op, node);
            node
        })
    }

    pub fn int(&mut self, value: i32) -> Node {
        self.constant(Op::Int(value), Rep::Int, Type::INT)
    }

    pub fn float(&mut self, value: f64) -> Node {
        self.constant(Op::Float(value.to_bits()), Rep::Float, Type::NUMBER)
    }

    pub fn boolean(&mut self, value: bool) -> Node {
        self.constant(Op::Bool(value), Rep::Bool, Type::BOOLEAN)
    }

    pub fn as_int(&self, node: Node) -> Option<i32> {
        if let Op::Int(value) = self[node].op { Some(value) } else { None }
    }

    pub fn as_bool(&self, node: Node) -> Option<bool> {
        if let Op::Bool(value) = self[node].op { Some(value) } else { None }
    }

    /// The place of each block in the order.
    pub fn ranks(&self) -> Vec<usize> {
        let mut ranks = vec![usize::MAX; self.blocks.len()];
        self.order.iter().enumerate().for_each(|(rank, block)| ranks[block.index()] = rank);
        ranks
    }

    /// The places in the order that the loop with this header takes, if it is one.
    pub fn loop_range(&self, header: Block, ranks: &[usize]) -> Option<std::ops::RangeInclusive<usize>> {
        let last = self[header].predecessors.iter().map(|block| ranks[block.index()]).max()?;
        (last >= ranks[header.index()]).then_some(ranks[header.index()]..=last)
    }

    /// Rewrites every use of a node.
    pub fn substitute(&mut self, replacement: impl Fn(Node) -> Node) {
        let args = self.nodes.iter_mut().flat_map(|inst| &mut inst.args);
        let ends = self.blocks.iter_mut().filter_map(|block| block.end.operand_mut());
        let states = self.states.iter_mut().flat_map(|state| &mut state.values);
        args.chain(ends).chain(states).for_each(|node| *node = replacement(*node));
    }
}
