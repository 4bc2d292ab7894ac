//! Translates a pattern's program to Cranelift's IR, for one width of text.
//!
//! The function makes one attempt, as [`gbc_regexp::native`] describes. It keeps the position and the top of the
//! backtrack stack in machine registers. A choice is pushed only after the straight run of tests that follows it has
//! passed, so most ways that fail never touch the stack.

mod choices;
mod runs;
mod sets;
mod stack;
mod tables;

use std::collections::BTreeSet;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, Function, InstBuilder, MemFlagsData, Value};
use cranelift_codegen::isa::CallConv;
use gbc_regexp::Width;
use gbc_regexp::native::FAILED;
use gbc_regexp::program::{Instruction, Label, Program, Register};
use tables::Tables;

use crate::lower::signature;

const TRUSTED: MemFlagsData = MemFlagsData::trusted();
const UNALIGNED: MemFlagsData = MemFlagsData::new().with_notrap();
/// A larger function would keep the compiler from everything else for too long.
const MAX_IR_INSTRUCTIONS: usize = 40_000;

/// What the code needs beside itself.
pub struct Needs {
    pub tables: Vec<u8>,
    /// The most entries that it pushes without looking at the limit of the stack.
    pub headroom: u32,
}

#[derive(Clone, Copy)]
struct State {
    position: Value,
    /// The address of the newest entry on the stack.
    top: Value,
}

struct Lowering<'a> {
    program: &'a Program,
    width: Width,
    at: FuncCursor<'a>,
    attempt: Value,
    text: Value,
    length: Value,
    registers: Value,
    tables_address: Value,
    tables: Tables,
    /// By label. Each takes a [`State`].
    blocks: Vec<Option<Block>>,
    unfilled: BTreeSet<Label>,
    is_target: Vec<bool>,
    /// The stack is empty on reaching any earlier label.
    first_with_stack: Label,
    failed: Block,
    /// Takes the top of the stack.
    backtrack: Block,
    /// Where backtracking goes for each kind of choice.
    resumptions: Vec<Block>,
}

/// Fills `function`. An error is the reason why the pattern is left to the matcher.
pub fn lower(
    program: &Program,
    width: Width,
    convention: CallConv,
    function: &mut Function,
) -> Result<Needs, &'static str> {
    const TOO_LARGE: &str = "it is too large";
    if program.code.len() + program.literals.len() + program.register_count as usize > MAX_IR_INSTRUCTIONS / 4
    {
        return Err(TOO_LARGE);
    }
    function.signature = signature(6, convention);
    let [entry, failed, backtrack] = [(); 3].map(|()| function.dfg.make_block());
    let [attempt, text, length, start, registers, tables_address] =
        [(); 6].map(|()| function.dfg.append_block_param(entry, I64));
    function.dfg.append_block_param(backtrack, I64);
    let mut this = Lowering {
        program,
        width,
        at: FuncCursor::new(function),
        attempt,
        text,
        length,
        registers,
        tables_address,
        tables: Tables::default(),
        blocks: vec![None; program.code.len()],
        unfilled: BTreeSet::new(),
        is_target: vec![false; program.code.len()],
        first_with_stack: Label::MAX,
        failed,
        backtrack,
        resumptions: Vec::new(),
    };
    let headroom = this.survey();
    this.switch_to(entry);
    let top = this.empty_stack();
    this.go_to(0, State { position: start, top });
    while let Some(label) = this.unfilled.pop_first() {
        this.fill(label);
        if this.at.func.dfg.num_insts() > MAX_IR_INSTRUCTIONS {
            return Err(TOO_LARGE);
        }
    }
    this.fill_backtrack();
    this.switch_to(failed);
    this.finish_with(FAILED);
    Ok(Needs { tables: this.tables.finish(), headroom })
}

impl Lowering<'_> {
    /// Finds the targets of jumps, and gives the headroom.
    fn survey(&mut self) -> u32 {
        // The entry at the bottom, and that of the instruction which looked at the limit.
        let mut headroom = 2;
        for label in 0..self.program.code.len() as Label {
            let pushes = self.most_pushes(self.instruction(label));
            if pushes > 0 {
                self.first_with_stack = self.first_with_stack.min(label + 1);
            }
            for target in self.program.targets(label) {
                self.is_target[target as usize] = true;
                if target <= label {
                    self.first_with_stack = self.first_with_stack.min(target);
                }
            }
            headroom += pushes;
        }
        headroom
    }

    fn most_pushes(&self, instruction: Instruction) -> u32 {
        use Instruction::*;
        match instruction {
            Fork { first_guard, second_guard, .. } => self.overlap(first_guard, second_guard).into(),
            Span { give_back, .. } => give_back.applies_to(self.width).into(),
            Unset { start, end } => end - start,
            LazySpan { .. } | SaveUndoably(_) | ResetCounter(_) | Increment(_) | BeginNegativeLook { .. } => {
                1
            }
            _ => 0,
        }
    }

    fn instruction(&self, label: Label) -> Instruction {
        self.program.code[label as usize]
    }

    /// Whether other code goes to `label` too.
    fn is_shared(&self, label: Label) -> bool {
        self.is_target[label as usize] || self.blocks[label as usize].is_some()
    }

    fn go_to(&mut self, label: Label, state: State) {
        let block = self.blocks[label as usize].unwrap_or_else(|| {
            self.unfilled.insert(label);
            self.new_block::<2>().0
        });
        self.blocks[label as usize] = Some(block);
        self.jump(block, [state.position, state.top]);
    }

    fn fill(&mut self, mut label: Label) {
        let block = self.blocks[label as usize].expect("something goes there");
        let &[position, top] = self.at.func.dfg.block_params(block) else { unreachable!("it takes a state") };
        self.switch_to(block);
        let mut state = State { position, top };
        while let Some(next) = self.advance(label, &mut state) {
            label = next;
            if self.is_shared(label) {
                return self.go_to(label, state);
            }
        }
    }

    /// Lowers one or more instructions. Gives the label that follows them, unless they end the block.
    fn advance(&mut self, label: Label, state: &mut State) -> Option<Label> {
        use Instruction::*;
        let instruction = self.instruction(label);
        if self.is_straight(instruction) {
            let fail = self.failure(label, state.top);
            let next;
            (next, state.position) = self.run(label, state.position, fail, false);
            return Some(next);
        }
        if self.program.targets(label).any(|target| target <= label) {
            self.check_stack(state.top);
        }
        match instruction {
            SaveUndoably(register) => state.top = self.write_undoably(state.top, register, state.position),
            Unset { start, end } => state.top = (start..end).fold(state.top, |top, it| self.unset(top, it)),
            ResetCounter(counter) => {
                let zero = self.constant(0);
                state.top = self.write_undoably(state.top, counter, zero);
            }
            Increment(counter) => {
                let count = self.read(counter);
                let count = self.add(count, 1);
                state.top = self.write_undoably(state.top, counter, count);
            }
            Loop { counter, min, max, body, exit } => {
                let (count, state) = (self.read(counter), *state);
                let [body, exit] = [body, exit].map(|label| self.aside(|this| this.go_to(label, state)));
                self.leave_if_constant(IntCC::UnsignedLessThan, count, min.into(), body);
                self.leave_if_constant(IntCC::UnsignedGreaterThanOrEqual, count, max.into(), exit);
            }
            BeginLook { state: register } => {
                self.save_height(register, state.top);
                self.write(register + 1, state.position);
            }
            EndLook { state: register, has_captures } => {
                *state = State {
                    position: self.read(register + 1),
                    top: self.cut(register, state.top, has_captures),
                };
                self.poll();
            }
            _ => {
                self.branch(label, *state);
                return None;
            }
        }
        Some(label + 1)
    }

    /// Lowers an instruction that ends its block.
    fn branch(&mut self, label: Label, state: State) {
        use Instruction::*;
        match self.instruction(label) {
            Jump(target) => self.go_to(target, state),
            Fork { first, first_guard, second, second_guard } => {
                self.fork(label, state, (first, first_guard), (second, second_guard))
            }
            Switch { table } => self.switch(self.program.switch(table), state),
            Span { class, min, max, follow, .. } => self.greedy_span(label, state, class, min..max, follow),
            LazySpan { class, max, follow } => self.lazy_span(label, state, class, max, follow),
            BeginNegativeLook { state: register, guard, exit } => {
                self.negative_look(label, state, register, guard, exit)
            }
            EndNegativeLook { state: register } => {
                let top = self.unwind(register, state.top);
                self.jump(self.backtrack, [top]);
            }
            Fail => {
                let fail = self.failure(label, state.top);
                self.jump(fail, []);
            }
            Match => _ = self.at.ins().return_(&[state.position]),
            other => unreachable!("{other:?} does not branch"),
        }
    }

    fn read(&mut self, register: Register) -> Value {
        self.at.ins().uload32(TRUSTED, self.registers, 4 * register as i32)
    }

    fn write(&mut self, register: Register, value: Value) {
        self.at.ins().istore32(TRUSTED, value, self.registers, 4 * register as i32);
    }

    /// The word at `offset` in the [`Attempt`](gbc_regexp::native::Attempt).
    fn attempt_field(&mut self, offset: usize) -> Value {
        self.at.ins().load(I64, TRUSTED, self.attempt, offset as i32)
    }

    fn new_block<const N: usize>(&mut self) -> (Block, [Value; N]) {
        let dfg = &mut self.at.func.dfg;
        let block = dfg.make_block();
        (block, [(); N].map(|()| dfg.append_block_param(block, I64)))
    }

    fn switch_to(&mut self, block: Block) {
        self.at.func.layout.append_block(block);
        self.at.goto_bottom(block);
    }

    /// Goes on in a new block that can be gone to again, and gives it with its parameters.
    fn enter<const N: usize>(&mut self, arguments: [Value; N]) -> (Block, [Value; N]) {
        let (block, parameters) = self.new_block();
        self.jump(block, arguments);
        self.switch_to(block);
        (block, parameters)
    }

    /// Makes another block, which `body` must end, and comes back to the current one.
    fn aside(&mut self, body: impl FnOnce(&mut Self)) -> Block {
        let (resumed, (block, [])) = (self.at.position(), self.new_block());
        self.switch_to(block);
        body(self);
        self.at.set_position(resumed);
        block
    }

    /// A block that passes `arguments` to `target`.
    fn edge<const N: usize>(&mut self, target: Block, arguments: [Value; N]) -> Block {
        self.aside(|this| this.jump(target, arguments))
    }

    fn jump<const N: usize>(&mut self, target: Block, arguments: [Value; N]) {
        self.at.ins().jump(target, &arguments.map(BlockArg::from));
    }

    /// Goes to `target`, and then on in a block that is never reached.
    fn leave(&mut self, target: Block) {
        self.jump(target, []);
        let (unreached, []) = self.new_block();
        self.switch_to(unreached);
    }

    /// Goes to `target` if whether `value` is zero equals `if_zero`, and otherwise on in a new block.
    fn leave_on(&mut self, value: Value, if_zero: bool, target: Block) {
        let (next, []) = self.new_block();
        let (yes, no) = if if_zero { (next, target) } else { (target, next) };
        self.at.ins().brif(value, yes, &[], no, &[]);
        self.switch_to(next);
    }

    fn leave_if(&mut self, condition: IntCC, left: Value, right: Value, target: Block) {
        let holds = self.at.ins().icmp(condition, left, right);
        self.leave_on(holds, false, target);
    }

    fn leave_if_constant(&mut self, condition: IntCC, left: Value, right: i64, target: Block) {
        let right = self.constant(right);
        self.leave_if(condition, left, right, target);
    }

    fn constant(&mut self, value: i64) -> Value {
        self.at.ins().iconst(I64, value)
    }

    fn add(&mut self, value: Value, amount: i64) -> Value {
        if amount == 0 { value } else { self.at.ins().iadd_imm_s(value, amount) }
    }

    /// The address of item `index` in an array of items of `1 << shift` bytes.
    fn item(&mut self, array: Value, index: Value, shift: u8) -> Value {
        let offset = if shift == 0 { index } else { self.at.ins().ishl_imm_u(index, i64::from(shift)) };
        self.at.ins().iadd(array, offset)
    }

    fn finish_with(&mut self, outcome: isize) {
        let outcome = self.constant(outcome as i64);
        self.at.ins().return_(&[outcome]);
    }
}
