//! Walks a function's instructions in order, joining paths and closing loops.
//!
//! A back edge to a loop that has no header block yet starts the loop again from the top. That one rule
//! peels a first iteration, and keeps the graph reducible when it is entered in the middle of nested loops.

use gbc_bytecode::Instruction;
use gbc_core::Item;
use gbc_core::cache::CallTarget;
use gbc_core::frame::operands::Op as Packed;

use super::{Builder, Env, Join, Mode};
use crate::ir::*;

const MAX_PEELED: u32 = 80;

pub(super) struct OpenLoop {
    header: u32,
    block: Block,
    /// The register of each phi, or `None` for the scope.
    phis: Vec<(Option<u32>, Node)>,
}

impl Builder<'_> {
    /// Builds the current frame from its current instruction to its end.
    pub(super) fn run(&mut self) {
        let (analysis, code) = (self.frame.analysis.clone(), self.out.links.number(self.frame.code.pack()));
        self.out.links.built.insert(code);
        let mut is_restart = false;
        while let Some(instruction) = analysis.instructions.get(self.frame.index as usize) {
            if self.is_too_large() {
                return self.end(End::Open);
            }
            let index = self.frame.index;
            self.join_pending();
            if let Some(found) = analysis.loops.get(&index).filter(|_| self.block.is_some())
                && (is_restart || !(found.is_innermost && self.is_worth_peeling(index, found.end)))
            {
                self.open_loop(found.end);
            }
            self.frame.checkpoint = None;
            if self.block.is_some() {
                self.instruction(instruction);
            }
            (self.frame.index, is_restart) = (index + 1, false);
            if let Instruction::Loop { target } = instruction
                && analysis.loops[&target.0].end == index
                && self.frame.open_loops.pop_if(|open| open.header == target.0).is_none()
                && self.frame.pending.contains_key(&target.0)
            {
                (self.frame.index, is_restart) = (target.0, true);
            }
        }
    }

    /// Peeling doubles a loop, and pays only if no call in it makes the compiler forget what it has checked.
    fn is_worth_peeling(&self, header: u32, end: u32) -> bool {
        let is_transparent = |index| match self.frame.body.stream.pc(index).op() {
            Packed::Call(call) => match call.site.target(self.vm) {
                CallTarget::Nothing => true,
                CallTarget::One(callee) => self.is_likely_inlined(callee),
                CallTarget::SameCode(_) | CallTarget::Many => false,
            },
            Packed::Construct(_)
            | Packed::ForInNext(_)
            | Packed::Yield(_)
            | Packed::Await(_)
            | Packed::Runtime(_) => false,
            _ => true,
        };
        self.mode != Mode::Generic && end - header <= MAX_PEELED && (header..end).all(is_transparent)
    }

    fn join_pending(&mut self) {
        let index = self.frame.index;
        let Some(mut join) = self.frame.pending.remove(&index) else { return };
        if self.block.is_some() {
            self.goto(&mut join, self.frame.env.clone());
        }
        self.start(join.block);
        let Some(first) = join.inputs.first() else { return };
        self.frame.env.clone_from(first);
        if join.inputs.len() > 1 {
            let phi = |this: &mut Self, pick: &dyn Fn(&Env) -> Node| {
                this.phi(join.block, &join.inputs.iter().map(pick).collect::<Args>())
            };
            self.frame.env.scope = phi(self, &|env| env.scope);
            for register in self.frame.analysis.clone().live_before(index) {
                self.frame.env.registers[register as usize] =
                    phi(self, &|env| env.registers[register as usize]);
            }
        }
    }

    fn open_loop(&mut self, end: u32) {
        let (header, analysis) = (self.frame.index, self.frame.analysis.clone());
        let mut entry = self.new_join();
        self.goto(&mut entry, ());
        self.start(entry.block);
        let written = analysis.written_in(header, end);
        let changes_scope = analysis.instructions[header as usize..end as usize]
            .iter()
            .any(|it| matches!(it, Instruction::CloneScope {} | Instruction::PushScope { .. }));
        let places = analysis
            .live_before(header)
            .filter(|&register| written[register as usize])
            .map(Some)
            .chain(changes_scope.then_some(None));
        let mut phis = Vec::new();
        for place in places {
            let (slot, ty) = match place {
                Some(register) => (&mut self.frame.env.registers[register as usize], Type::ANY),
                None => (&mut self.frame.env.scope, Type::INTERNAL),
            };
            *slot = self.out.graph.add(Op::Phi, &[*slot], Rep::Tagged, ty);
            self.out.graph[entry.block].phis.push(*slot);
            phis.push((place, *slot));
        }
        self.frame.open_loops.push(OpenLoop { header, block: entry.block, phis });
    }

    /// Records an edge to an instruction, and gives its block.
    fn edge_to(&mut self, target: u32) -> Block {
        let mut join: Join<Env> = self.frame.pending.remove(&target).unwrap_or_else(|| self.new_join());
        self.add_edge(&mut join, self.frame.env.clone());
        self.frame.pending.entry(target).or_insert(join).block
    }

    pub(super) fn jump(&mut self, target: u32) {
        if self.block.is_some() {
            let block = self.edge_to(target);
            self.end(End::Jump(block));
        }
    }

    pub(super) fn jump_back(&mut self, header: u32) {
        let Some(place) = self.frame.open_loops.iter().position(|open| open.header == header) else {
            return self.jump(header);
        };
        self.spend();
        let (open, env) = (&self.frame.open_loops[place], &self.frame.env);
        let current =
            |place: Option<u32>| place.map_or(env.scope, |register| env.registers[register as usize]);
        let inputs: Vec<_> = open.phis.iter().map(|&(place, phi)| (phi, current(place))).collect();
        self.close_loop(open.block, inputs);
    }

    /// A back edge, with what it gives to each phi of the header.
    pub(super) fn close_loop(&mut self, header: Block, inputs: impl IntoIterator<Item = (Node, Node)>) {
        let Some(from) = self.block else { return };
        self.poll();
        inputs.into_iter().for_each(|(phi, input)| self.out.graph[phi].args.push(input));
        self.out.graph[header].predecessors.push(from);
        self.end(End::Jump(header));
    }

    fn poll(&mut self) {
        let state = self.state_before(ExitKind::Throw);
        self.append(Op::Poll, &[], Rep::None, Type::empty(), Some(state));
    }

    /// Where one function's time ends and another's begins, even if it is inlined.
    pub(super) fn poll_if_profiled(&mut self) {
        if self.vm.options.is_profiled && self.block.is_some() {
            self.poll();
        }
    }

    /// Jumps when `condition` is `when`, and otherwise goes on.
    pub(super) fn jump_if(&mut self, condition: Node, when: bool, target: u32) {
        match self.out.graph.as_bool(condition) {
            _ if self.block.is_none() => {}
            Some(value) if value == when => self.jump(target),
            Some(_) => {}
            None => {
                let (taken, next) = (self.edge_to(target), self.out.graph.add_block());
                self.out.graph[next].predecessors.extend(self.block);
                self.end(if when {
                    End::Branch(condition, taken, next)
                } else {
                    End::Branch(condition, next, taken)
                });
                self.start(next);
            }
        }
    }

    /// Jumps to `targets[index]` if there is one.
    pub(super) fn jump_table(&mut self, index: Node, targets: impl Iterator<Item = u32>) {
        if self.block.is_some() {
            let blocks = targets.chain([self.frame.index + 1]).map(|target| self.edge_to(target)).collect();
            self.end(End::Switch(index, blocks));
        }
    }

    pub(super) fn return_value(&mut self, value: Node) {
        match self.frame.returns.take() {
            Some(mut returns) => {
                self.goto(&mut returns, value);
                self.frame.returns = Some(returns);
            }
            None => self.end(End::Return(value)),
        }
    }
}
