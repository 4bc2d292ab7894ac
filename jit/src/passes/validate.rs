//! Checks what every pass and the lowering rely on: edges, order, dominance and representations.

use crate::ir::*;

type Verdict = Result<(), String>;

fn require(holds: bool, rule: &str) -> Verdict {
    if holds { Ok(()) } else { Err(rule.into()) }
}

/// A block, and a place in it. Phis are at 0.
type Point = (Block, usize);

struct Validator<'a> {
    graph: &'a Graph,
    ranks: Vec<usize>,
    /// For each block, the numbers that a walk of the dominator tree gives to it and to those below it.
    subtrees: Vec<std::ops::Range<usize>>,
    definitions: Vec<Option<Point>>,
}

/// An error names the rule that is broken, and where.
pub fn check(graph: &Graph) -> Verdict {
    let ranks = graph.ranks();
    let each_block = |check: &dyn Fn(Block) -> Verdict| {
        graph.order.iter().try_for_each(|&block| check(block).map_err(|rule| format!("{block:?}: {rule}")))
    };
    each_block(&|block| check_edges(graph, &ranks, block))?;
    let mut definitions = vec![None; graph.nodes.len()];
    for &block in &graph.order {
        let phis = graph[block].phis.iter().map(|phi| (0, phi));
        for (place, node) in phis.chain((1..).zip(&graph[block].body)) {
            require(definitions[node.index()].replace((block, place)).is_none(), "a node is placed twice")?;
        }
    }
    let validator = Validator { graph, subtrees: dominator_subtrees(graph, &ranks), ranks, definitions };
    each_block(&|block| validator.check_block(block))
}

fn check_edges(graph: &Graph, ranks: &[usize], block: Block) -> Verdict {
    let BlockData { predecessors, end, .. } = &graph[block];
    require(!matches!(end, End::Open), "it has no end")?;
    for target in end.successors() {
        require(ranks[target.index()] != usize::MAX, "it leads to a block that is not in the order")?;
        let mentions = graph[target].predecessors.iter().filter(|&&from| from == block).count();
        require(mentions == 1, "it is not once among the predecessors of a successor")?;
    }
    let leads_here =
        |&from: &Block| ranks[from.index()] != usize::MAX && graph[from].end.successors().contains(&block);
    require(predecessors.iter().all(leads_here), "a predecessor does not lead to it")?;
    let is_reached = predecessors.iter().any(|from| ranks[from.index()] < ranks[block.index()]);
    require(is_reached != (block == graph.order[0]), "it comes before all of its predecessors")
}

fn dominator_subtrees(graph: &Graph, ranks: &[usize]) -> Vec<std::ops::Range<usize>> {
    // These are indexed by rank, and a dominator has the lower one.
    let (mut dominators, mut sizes) = (vec![0; graph.order.len()], vec![1; graph.order.len()]);
    for (rank, &block) in graph.order.iter().enumerate().skip(1) {
        let earlier =
            graph[block].predecessors.iter().map(|from| ranks[from.index()]).filter(|&from| from < rank);
        let common = earlier.reduce(|mut left, mut right| {
            while left != right {
                (left, right) = (left.min(right), dominators[left.max(right)]);
            }
            left
        });
        dominators[rank] = common.unwrap_or(0);
    }
    (1..sizes.len()).rev().for_each(|rank| sizes[dominators[rank]] += sizes[rank]);
    let (mut subtrees, mut next_child) = (vec![0..0; graph.blocks.len()], vec![0; sizes.len()]);
    for (rank, block) in graph.order.iter().enumerate() {
        let start = next_child[dominators[rank]];
        next_child[dominators[rank]] += sizes[rank];
        next_child[rank] = start + 1;
        subtrees[block.index()] = start..start + sizes[rank];
    }
    subtrees
}

impl Validator<'_> {
    fn dominates(&self, upper: Block, lower: Block) -> bool {
        self.subtrees[upper.index()].contains(&self.subtrees[lower.index()].start)
    }

    fn check_block(&self, block: Block) -> Verdict {
        let (graph, data) = (self.graph, &self.graph[block]);
        let mut back_edges =
            data.predecessors.iter().filter(|from| self.ranks[from.index()] >= self.ranks[block.index()]);
        require(back_edges.all(|&from| self.dominates(block, from)), "its loop has another entry")?;
        let within = |node: Node| move |rule| format!("{node:?} ({:?}): {rule}", graph[node].op);
        data.phis.iter().try_for_each(|&phi| self.check_phi(phi, &data.predecessors).map_err(within(phi)))?;
        for (place, &node) in (1..).zip(&data.body) {
            self.check_instruction(&graph[node], (block, place)).map_err(within(node))?;
        }
        let end = (block, usize::MAX);
        match data.end {
            End::Branch(node, ..) => self.check_use(node, end).and(self.check_reps(&[node], Rep::Bool)),
            End::Switch(node, _) => self.check_use(node, end).and(self.check_reps(&[node], Rep::Int)),
            End::Return(node) => self.check_use(node, end),
            End::Exit(state) => self.check_state(state, end),
            _ => Ok(()),
        }
    }

    fn check_phi(&self, phi: Node, predecessors: &[Block]) -> Verdict {
        let Inst { op, args, rep, .. } = &self.graph[phi];
        require(*op == Op::Phi && args.len() == predecessors.len(), "it needs an input for each edge")?;
        args.iter().zip(predecessors).try_for_each(|(&input, &from)| {
            let given = self.graph[input].rep;
            let widens = given == *rep || *rep == Rep::Tagged || (given, *rep) == (Rep::Int, Rep::Float);
            require(widens, "an input does not fit its representation")
                .and(self.check_use(input, (from, usize::MAX)))
        })
    }

    fn check_instruction(&self, Inst { op, args, state, .. }: &Inst, at: Point) -> Verdict {
        args.iter().try_for_each(|&operand| self.check_use(operand, at))?;
        state.iter().try_for_each(|&state| self.check_state(state, at))?;
        let can_exit = match op {
            Op::Checked(_) | Op::ToInt | Op::ToFloat | Op::Truncate | Op::Inherits => true,
            Op::Guard(_) | Op::Bind(_) | Op::Spend | Op::Poll => true,
            Op::Call(kind) => kind.check != Check::None,
            _ => false,
        };
        require(state.is_some() || !can_exit, "it can exit, and has no checkpoint")?;
        match *op {
            Op::IntOp(_) | Op::Checked(_) | Op::UnsignedToFloat => self.check_reps(args, Rep::Int),
            Op::FloatOp(_) => self.check_reps(args, Rep::Float),
            Op::Compare(_, rep @ (Rep::Int | Rep::Float)) => self.check_reps(args, rep),
            Op::Guard(_) | Op::Bind(_) | Op::Select | Op::Not => self.check_reps(&args[..1], Rep::Bool),
            Op::Phi | Op::Virtual => Err("it does not belong in a body".into()),
            _ => Ok(()),
        }
    }

    fn check_reps(&self, operands: &[Node], rep: Rep) -> Verdict {
        let fits = operands.iter().all(|&operand| self.graph[operand].rep == rep);
        require(fits, "an operand has the wrong representation")
    }

    fn check_state(&self, state: State, at: Point) -> Verdict {
        let Checkpoint { values, virtuals, .. } = &self.graph[state];
        values.iter().try_for_each(|&value| {
            let cell =
                if let Op::Offset(_) = self.graph[value].op { self.graph[value].args[0] } else { value };
            if self.graph[cell].op == Op::Virtual {
                require(virtuals.iter().any(|made| made.cell == cell), "its exit cannot make a removed cell")
            } else {
                self.check_use(value, at)
            }
        })
    }

    fn check_use(&self, node: Node, (block, place): Point) -> Verdict {
        let op = self.graph[node].op;
        let is_available = match self.definitions[node.index()] {
            Some((home, defined_at)) if home == block => defined_at < place,
            Some((home, _)) => self.dominates(home, block),
            None => op.is_constant() || matches!(op, Op::Parameter(_)),
        };
        if is_available {
            Ok(())
        } else {
            Err(format!("it uses {node:?} ({op:?}), which does not dominate it"))
        }
    }
}
