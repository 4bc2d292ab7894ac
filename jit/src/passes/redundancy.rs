//! Removes what is already known: repeated computations, guards and loads, loads of what was just stored,
//! branches that can go only one way, and barriers that cannot be needed.
//!
//! Together with the peeled first iteration that the builder gives a small loop, this also takes invariant
//! guards and loads out of the loop.

use rustc_hash::FxHashMap;

use crate::ir::*;

/// For each part of memory, a number that changes whenever the part may have.
type Versions = [u32; 32];

struct Pass<'a> {
    graph: &'a mut Graph,
    replacements: FxHashMap<Node, Node>,
    available: FxHashMap<(Op, Args, u32), (Node, Block)>,
    /// The value of a condition from some block on.
    known: FxHashMap<Node, smallvec::SmallVec<[(bool, Block); 2]>>,
    /// What a value's type is narrowed to from some block on.
    types: FxHashMap<Node, smallvec::SmallVec<[(Type, Block); 2]>>,
    /// Each block that is reached, with its immediate dominator and its versions at its end.
    done: Vec<Option<(Option<Block>, Versions)>>,
    /// Holds the current block for each block that dominates it.
    dominates: Vec<Option<Block>>,
    ranks: Vec<usize>,
    block: Block,
    versions: Versions,
    last_version: u32,
    /// A cell that no collection has seen.
    fresh: Option<Node>,
}

pub fn remove(graph: &mut Graph) {
    let (count, order) = (graph.blocks.len(), graph.order.clone());
    let mut pass = Pass {
        replacements: FxHashMap::default(),
        available: FxHashMap::default(),
        known: FxHashMap::default(),
        types: FxHashMap::default(),
        done: vec![None; count],
        dominates: vec![None; count],
        ranks: graph.ranks(),
        block: order[0],
        versions: Versions::default(),
        last_version: 0,
        fresh: None,
        graph,
    };
    order.iter().for_each(|&block| pass.visit(block));
    pass.graph.order.retain(|block| pass.done[block.index()].is_some());
    // Operands from back edges are known only now, and one trivial phi can make another so.
    while pass
        .graph
        .order
        .clone()
        .into_iter()
        .fold(false, |changed, block| pass.remove_trivial_phis(block) | changed)
    {}
    let Pass { graph, replacements, .. } = pass;
    let resolved: Vec<_> =
        (0..graph.nodes.len() as u32).map(|node| resolve(&replacements, Node(node))).collect();
    graph.substitute(|node| resolved[node.index()]);
}

fn resolve(replacements: &FxHashMap<Node, Node>, mut node: Node) -> Node {
    while let Some(&next) = replacements.get(&node) {
        node = next;
    }
    node
}

impl Pass<'_> {
    fn visit(&mut self, block: Block) {
        let earlier = self.graph[block]
            .predecessors
            .iter()
            .filter_map(|&from| Some((from, self.done[from.index()]?.1)));
        let earlier: smallvec::SmallVec<[_; 2]> = earlier.collect();
        if earlier.is_empty() && block != self.graph.order[0] {
            self.graph[block].end.successors().into_iter().for_each(|target| self.unlink(block, target));
            return;
        }
        let dominator =
            earlier.iter().map(|&(from, _)| from).reduce(|left, right| self.common_dominator(left, right));
        self.block = block;
        self.fresh = None;
        self.done[block.index()] = Some((dominator, self.versions));
        let mut next = Some(block);
        while let Some(ancestor) = next {
            self.dominates[ancestor.index()] = Some(block);
            next = self.dominator(ancestor);
        }

        self.versions = earlier.first().map_or(self.versions, |&(_, versions)| versions);
        let differs =
            |part: &usize| earlier.iter().any(|(_, versions)| versions[*part] != self.versions[*part]);
        let changed =
            (0..32).filter(differs).fold(self.loop_writes(block), |writes, part| writes | 1 << part);
        self.clobber(Writes(changed));
        self.remove_trivial_phis(block);
        if let [from] = self.graph[block].predecessors[..]
            && let End::Branch(condition, yes, _) = self.graph[from].end
        {
            self.learn(condition, yes == block);
        }

        let mut body = std::mem::take(&mut self.graph[block].body);
        body.retain(|&node| self.keep(node));
        self.graph[block].body = body;
        self.simplify_end(block);
        self.done[block.index()] = Some((dominator, self.versions));
    }

    fn dominator(&self, block: Block) -> Option<Block> {
        self.done[block.index()].as_ref()?.0
    }

    fn common_dominator(&self, mut left: Block, mut right: Block) -> Block {
        while left != right {
            let later =
                if self.ranks[left.index()] > self.ranks[right.index()] { &mut left } else { &mut right };
            *later = self.dominator(*later).expect("only the first block has no dominator");
        }
        left
    }

    fn loop_writes(&self, header: Block) -> u32 {
        let blocks =
            self.graph.loop_range(header, &self.ranks).map_or(&[][..], |range| &self.graph.order[range]);
        blocks
            .iter()
            .flat_map(|&block| &self.graph[block].body)
            .fold(0, |writes, &node| writes | self.graph[node].op.writes().0)
    }

    fn clobber(&mut self, writes: Writes) {
        self.last_version += 1;
        (0..32)
            .filter(|part| writes.0 & 1 << part != 0)
            .for_each(|part| self.versions[part] = self.last_version);
    }

    fn version(&self, writes: Writes) -> u32 {
        self.versions.get(writes.0.trailing_zeros() as usize).copied().unwrap_or(0)
    }

    fn unlink(&mut self, from: Block, to: Block) {
        let Some(place) = self.graph[to].predecessors.iter().position(|&block| block == from) else { return };
        self.graph[to].predecessors.remove(place);
        for phi in self.graph[to].phis.clone() {
            self.graph[phi].args.remove(place);
        }
    }

    fn remove_trivial_phis(&mut self, block: Block) -> bool {
        let mut phis = std::mem::take(&mut self.graph[block].phis);
        let count = phis.len();
        phis.retain(|&phi| {
            let mut inputs = self.graph[phi]
                .args
                .iter()
                .map(|&arg| resolve(&self.replacements, arg))
                .filter(|&arg| arg != phi);
            // Users of an unboxed phi rely on its representation.
            let fits = |only: &Node| {
                self.graph[phi].rep == Rep::Tagged || self.graph[phi].rep == self.graph[*only].rep
            };
            let only = inputs.next().filter(|&first| inputs.all(|other| other == first)).filter(fits);
            only.map(|only| self.replacements.insert(phi, only)).is_none()
        });
        self.graph[block].phis = phis;
        self.graph[block].phis.len() < count
    }

    fn learn(&mut self, condition: Node, value: bool) {
        let Inst { op, args, .. } = &self.graph[condition];
        match (*op, args.first().copied()) {
            (Op::Not, Some(inner)) => return self.learn(inner, !value),
            (Op::Is(ty), Some(tested)) => self.narrow(tested, if value { ty } else { !ty }),
            // Only objects have shapes that are cells.
            (Op::IsOneOf | Op::Compare(Relation::Equal, _), Some(shape))
                if value && matches!(self.graph[args[1]].op, Op::Id(..)) =>
            {
                if let Op::Load(Access { region: Region::Shape, .. }) = self.graph[shape].op {
                    self.narrow(self.graph[shape].args[0], Type::OBJECT);
                }
            }
            _ => {}
        }
        self.known.entry(condition).or_default().push((value, self.block));
    }

    fn narrow(&mut self, node: Node, ty: Type) {
        self.types.entry(node).or_default().push((ty, self.block));
    }

    fn type_of(&self, node: Node) -> Type {
        // Only the latest facts are consulted, which keeps this linear for a value that is tested everywhere.
        let facts = self.types.get(&node).into_iter().flat_map(|facts| facts.iter().rev().take(16));
        facts
            .filter(|(_, from)| self.dominates[from.index()] == Some(self.block))
            .fold(self.graph[node].ty, |ty, fact| ty & fact.0)
    }

    fn value_of(&self, condition: Node) -> Option<bool> {
        if self.graph[condition].op == Op::Not {
            return self.value_of(self.graph[condition].args[0]).map(|value| !value);
        }
        if let Op::Is(wanted) = self.graph[condition].op {
            let ty = self.type_of(self.graph[condition].args[0]);
            if wanted.contains(ty) || !wanted.intersects(ty) {
                return Some(wanted.contains(ty));
            }
        }
        let mut facts = self.known.get(&condition).into_iter().flatten();
        self.graph.as_bool(condition).or_else(|| {
            facts.rfind(|(_, from)| self.dominates[from.index()] == Some(self.block)).map(|fact| fact.0)
        })
    }

    fn keep(&mut self, node: Node) -> bool {
        self.graph[node].args.iter_mut().for_each(|arg| *arg = resolve(&self.replacements, *arg));
        let (op, args) = (self.graph[node].op, self.graph[node].args.clone());
        if op.may_collect() || (!op.is_condition() && args.iter().any(|&arg| self.may_flatten(arg))) {
            self.fresh = matches!(op, Op::Allocate(_)).then_some(node);
        }
        let version = match op {
            Op::Guard(_) | Op::Bind(_) => {
                let expected = op != Op::Guard(false);
                let is_new = self.value_of(args[0]) != Some(expected);
                if is_new {
                    self.learn(args[0], expected);
                }
                return is_new;
            }
            Op::Barrier => {
                return self.type_of(args[1]).intersects(Type::CELL) && self.fresh != Some(args[0]);
            }
            Op::Store(access) | Op::Initialize(access) => {
                self.clobber(op.writes());
                self.remember_store(access, &args);
                return true;
            }
            Op::Allocate(_) | Op::Spend | Op::Poll | Op::Call(_) => {
                self.clobber(op.writes());
                return true;
            }
            Op::Load(Access { region: Region::Volatile, .. }) => return true,
            Op::Load(access) => self.version(access.writes()),
            Op::Inherits => self.version(Writes::region(Region::Shape)),
            _ => 0,
        };
        let key = (op, args, version);
        let earlier = self
            .available
            .get(&key)
            .filter(|(_, block)| self.dominates[block.index()] == Some(self.block))
            .map(|found| found.0);
        let fits = |graph: &Graph, other: Node| {
            graph[node].rep == Rep::Tagged || graph[node].rep == graph[other].rep
        };
        match self.graph.fold(op, &key.1).or(earlier).filter(|&other| fits(self.graph, other)) {
            Some(other) => _ = self.replacements.insert(node, other),
            None => _ = self.available.insert(key, (node, self.block)),
        }
        !self.replacements.contains_key(&node)
    }

    fn may_flatten(&self, condition: Node) -> bool {
        let Inst { op, args, .. } = &self.graph[condition];
        *op == Op::StrictEqual || (op.is_condition() && args.iter().any(|&arg| self.may_flatten(arg)))
    }

    fn remember_store(&mut self, access: Access, args: &[Node]) {
        // A narrow store changes its value.
        if let (Some((&value, address)), Width::Tagged | Width::Raw | Width::I32) =
            (args.split_last(), access.width)
        {
            self.available.insert(
                (Op::Load(access), address.into(), self.version(access.writes())),
                (value, self.block),
            );
        }
    }

    fn simplify_end(&mut self, block: Block) {
        if let Some(operand) = self.graph[block].end.operand_mut() {
            *operand = resolve(&self.replacements, *operand);
        }
        let taken = match &self.graph[block].end {
            End::Branch(condition, yes, no) => {
                self.value_of(*condition).map(|value| if value { *yes } else { *no })
            }
            End::Switch(index, targets) => {
                self.graph.as_int(*index).map(|index| targets[(index as u32 as usize).min(targets.len() - 1)])
            }
            _ => None,
        };
        if let Some(taken) = taken {
            let end = std::mem::replace(&mut self.graph[block].end, End::Jump(taken));
            end.successors()
                .into_iter()
                .filter(|&target| target != taken)
                .for_each(|target| self.unlink(block, target));
        }
    }
}
