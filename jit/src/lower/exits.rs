//! The frame of compiled code, and how it leaves for the interpreter.
//!
//! A value that an exit after a call needs, or that many exits need, is stored once in a home slot when it
//! is computed. All exits after calls then share one block, and the value need not stay in a register.
//! Other values are stored by the exit itself.

use std::mem::offset_of;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self as clif, InstBuilder, StackSlotData, StackSlotKind};
use gbc_core::frame::CompiledFrame;
use gbc_core::layout;
use rustc_hash::FxHashMap;

use serde::{Deserialize, Serialize};

use super::{Lowering, Shared, TRUSTED};
use crate::ir::*;
use crate::records::RecordWriter;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Location {
    /// A word after the frame record.
    Slot(u32, Rep),
    Bits(u64),
    /// A word of the link table.
    Link(u32),
    /// This many bytes into a virtual cell.
    Virtual(Node, i32),
}

/// The record of a site is its [`Site`], its [`FrameLayout`], and perhaps one of these.
#[derive(Serialize, Deserialize)]
pub struct Exit {
    pub kind: ExitKind,
    pub locations: Box<[Location]>,
    pub virtuals: Box<[VirtualCell]>,
}

pub(super) struct FramePlan {
    /// Whether the frame must be in the chain, for stack traces or to keep the code alive.
    pub is_linked: bool,
    /// By a call, or in a handler. Either may recurse, so the entry polls.
    pub runs_script: bool,
    /// Code that makes calls keeps the VM in the pinned register, and the caller's value of that here. As an
    /// ordinary value it would be spilled, and splitting its range would be much of the allocator's work.
    pub saved_pin: Option<clif::StackSlot>,
    record: clif::StackSlot,
    list: clif::StackSlot,
    homes: Vec<Option<u32>>,
    home_count: u32,
    most_slots: u32,
    blocks: Vec<(State, clif::Block)>,
    /// Takes the result of a call, and leaves by the site in the record.
    shared: clif::Block,
    exits: FxHashMap<u32, Exit>,
}

impl FramePlan {
    pub fn new(graph: &Graph, function: &mut clif::Function) -> Self {
        /// Storing a value costs less than describing it to this many exits.
        const MANY: u32 = 3;
        let nodes = || graph.order.iter().flat_map(|&block| &graph[block].body).map(|&node| &graph[node]);
        let calls =
            || nodes().filter_map(|inst| if let Op::Call(kind) = inst.op { Some(kind) } else { None });
        let ends = graph
            .order
            .iter()
            .filter_map(|&block| if let End::Exit(state) = graph[block].end { Some(state) } else { None });
        let mut states: Vec<_> = nodes().filter_map(|inst| inst.state).chain(ends).collect();
        states.sort_unstable();
        states.dedup();

        let (mut uses, tight) = (vec![0; graph.nodes.len()], in_tight_loops(graph));
        for state in states.into_iter().map(|state| &graph[state]) {
            let weight = |value: Node| match state.kind {
                ExitKind::AfterCall => MANY,
                _ => u32::from(!tight[value.index()] && !graph[value].op.is_condition()),
            };
            state
                .values
                .iter()
                .filter(|&&value| !graph[value].op.is_constant() && graph[value].op != Op::Virtual)
                .for_each(|&value| uses[value.index()] += weight(value));
        }
        // A typed array's bytes are outside the heap, so the pointer to them does not keep it alive.
        if nodes().any(|inst| (inst.op.may_collect() && inst.op != Op::Poll) || inst.op == Op::StrictEqual) {
            let is_typed = |inst: &&Inst| matches!(inst.op, Op::Load(it) | Op::Store(it) if it.region == Region::TypedElement);
            let owners = nodes().filter(is_typed).filter_map(|inst| graph[inst.args[0]].args.first());
            owners.filter(|&&it| !graph[it].op.is_constant()).for_each(|it| uses[it.index()] += MANY);
        }
        let mut slots = 0..;
        let homes = uses.into_iter().map(|count| if count >= MANY { slots.next() } else { None }).collect();

        let longest_list = calls().filter_map(|kind| kind.list).map(|list| list.1).max().unwrap_or(0);
        let mut slot =
            |size| function.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, size, 3));
        let makes_calls =
            calls().any(|kind| !kind.preserves) || nodes().any(|inst| inst.op == Op::StrictEqual);
        let saved_pin = makes_calls.then(|| slot(8));
        let (record, list, shared) = (slot(0), slot(longest_list * 8), function.dfg.make_block());
        function.dfg.append_block_param(shared, I64);
        Self {
            is_linked: nodes().any(|inst| inst.op.may_collect() || inst.op == Op::StrictEqual),
            runs_script: graph.has_handlers || calls().any(|kind| kind.check == Check::Validity),
            saved_pin,
            record,
            list,
            homes,
            home_count: slots.start,
            most_slots: slots.start,
            blocks: Vec::new(),
            shared,
            exits: FxHashMap::default(),
        }
    }
}

/// The nodes of loops that make no ordinary call, where one more store would be felt.
fn in_tight_loops(graph: &Graph) -> Vec<bool> {
    let (mut tight, ranks) = (vec![false; graph.nodes.len()], graph.ranks());
    for range in graph.order.iter().filter_map(|&block| graph.loop_range(block, &ranks)) {
        let blocks = graph.order[range].iter().map(|&block| &graph[block]).filter(|block| !block.is_cold);
        let nodes = blocks.flat_map(|block| block.phis.iter().chain(&block.body));
        if !nodes.clone().any(|&node| matches!(graph[node].op, Op::Call(_))) {
            nodes.for_each(|node| tight[node.index()] = true);
        }
    }
    tight
}

impl Lowering<'_> {
    pub(super) fn record_address(&mut self) -> clif::Value {
        self.at.ins().stack_addr(I64, self.frame.record, 0)
    }

    pub(super) fn list_address(&mut self) -> clif::Value {
        self.at.ins().stack_addr(I64, self.frame.list, 0)
    }

    fn store_in_record(&mut self, offset: usize, value: clif::Value) {
        let record = self.record_address();
        self.at.ins().store(TRUSTED, value, record, offset as i32);
    }

    pub(super) fn link_record(&mut self) {
        let (caller, table) = (self.load_from_vm(I64, layout::VM_CHAIN), self.int(self.table as i32));
        self.store_in_record(offset_of!(CompiledFrame, caller), caller);
        self.store_in_record(offset_of!(CompiledFrame, table), table);
        let (record, vm) = (self.record_address(), self.vm());
        self.at.ins().store(TRUSTED, record, vm, layout::VM_CHAIN);
    }

    pub(super) fn store_site(&mut self, state: State) {
        let site = self.int(self.graph[state].site as i32);
        self.store_in_record(offset_of!(CompiledFrame, site), site);
    }

    fn store_slot(&mut self, slot: u32, node: Node) {
        let value = self.value(node);
        self.store_in_record(size_of::<CompiledFrame>() + slot as usize * 8, value);
    }

    pub(super) fn store_home(&mut self, node: Node) {
        self.frame.homes[node.index()].into_iter().for_each(|slot| self.store_slot(slot, node));
    }

    pub(super) fn store_parameter_homes(&mut self) {
        let parameters = (0..).zip(&self.graph.nodes).filter(|(_, inst)| matches!(inst.op, Op::Parameter(_)));
        parameters.for_each(|(node, _)| self.store_home(Node(node)));
    }

    /// The block of an exit, which is filled at the end.
    pub(super) fn exit_block(&mut self, state: State) -> clif::Block {
        // The guards of one instruction are close together.
        let recent =
            self.frame.blocks.iter().rev().take(8).find(|known| known.0 == state).map(|known| known.1);
        recent.unwrap_or_else(|| {
            let block = self.new_block();
            self.frame.blocks.push_mut((state, block)).1
        })
    }

    pub(super) fn exit_after_call(&mut self, state: State) -> clif::Block {
        self.describe(state);
        self.frame.shared
    }

    /// Records where the exit finds its values, and stores those that have no home.
    fn describe(&mut self, state: State) {
        let (graph, mut slots) = (self.graph, self.frame.home_count..);
        let locate =
            |&node: &Node| match (self.constant_bits(node), graph[node].op, self.frame.homes[node.index()]) {
                (Some(bits), ..) => Location::Bits(bits),
                (_, Op::Link(index) | Op::Id(index, _), _) => Location::Link(index),
                (_, Op::Virtual, _) => Location::Virtual(node, 0),
                (_, Op::Offset(offset), _) if graph[graph[node].args[0]].op == Op::Virtual => {
                    Location::Virtual(graph[node].args[0], offset)
                }
                (.., Some(home)) => Location::Slot(home, graph[node].rep),
                _ => {
                    let slot = slots.next().expect("the range has no end");
                    self.store_slot(slot, node);
                    Location::Slot(slot, graph[node].rep)
                }
            };
        let Checkpoint { kind, site, values, virtuals } = &graph[state];
        let locations = values.iter().map(locate).collect();
        self.frame.most_slots = self.frame.most_slots.max(slots.start);
        self.frame.exits.insert(*site, Exit { kind: *kind, locations, virtuals: virtuals[..].into() });
    }

    pub(super) fn finish_exits(mut self) -> Vec<u8> {
        let shared = self.frame.shared;
        for (state, block) in std::mem::take(&mut self.frame.blocks) {
            self.cold(block, |this| {
                this.describe(state);
                this.store_site(state);
                let nothing = this.word(0);
                this.jump_with(shared, nothing);
            });
        }
        self.cold(shared, |this| {
            if !this.frame.is_linked {
                this.link_record();
            }
            let operands = [this.record_address(), this.at.func.dfg.block_params(shared)[0]];
            let result = this.call_service(Shared::Exit, &operands);
            this.leave(result);
        });
        self.at.func.sized_stack_slots[self.frame.record].size =
            size_of::<CompiledFrame>() as u32 + self.frame.most_slots * 8;
        self.site_records()
    }

    fn site_records(&self) -> Vec<u8> {
        let sites = &self.graph.sites;
        let mut is_used = vec![false; sites.len()];
        for &site in self.frame.exits.keys() {
            std::iter::successors(Some(site), |&site| sites[site as usize].0.caller)
                .for_each(|site| is_used[site as usize] = true);
        }
        let mut records = RecordWriter::default();
        for (number, (site, layout)) in (0..).zip(sites) {
            if is_used[number as usize] {
                records.push(&(site, layout, self.frame.exits.get(&number)));
            } else {
                records.push(&());
            }
        }
        records.finish()
    }
}
