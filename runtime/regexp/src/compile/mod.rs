//! Emits the program for a tree of nodes.

mod repeat;
mod search;

use smallvec::SmallVec;

use crate::analysis;
use crate::charset::CharSet;
use crate::node::{Kind, Node, ascii_cases};
use crate::program::{Class, ClassId, Guard, GuardId, Instruction, Label, Program, Register};

/// How many recent classes or guards are compared with a new one. The bound keeps compilation linear.
const SHARING_WINDOW: usize = 12;
/// The number of alternatives from which a jump table beats trying guards in turn.
const SWITCH_THRESHOLD: usize = 4;

pub fn compile(root: &Node, capture_count: u32, unicode: bool, source_length: usize) -> Program {
    let mut compiler = Compiler {
        program: Program {
            code: Vec::with_capacity(source_length.min(128) + 2),
            classes: Vec::new(),
            guards: Vec::new(),
            literals: Vec::new(),
            switches: Vec::new(),
            capture_count,
            register_count: 2 * capture_count,
            unicode,
            search: search::plan(root, unicode),
        },
        class_sets: SmallVec::new(),
        closed_groups: SmallVec::from_elem(false, capture_count as usize),
        reads_captures: false,
    };
    compiler.node(root, Context { follow: Guard::ANYTHING, behind: false, runs_once: true });
    compiler.emit(Instruction::Match);
    compiler.thread_jumps();
    // A later start in the run reaches only loop ends that have failed, unless a capture tells them apart.
    if !compiler.reads_captures {
        compiler.program.search.skip_run = analysis::leading_loop(root).map(|set| compiler.class(&set));
    }
    // A program is kept for long, and fresh pages are a large part of the cost of making one.
    compiler.program.code.shrink_to_fit();
    compiler.program.classes.shrink_to_fit();
    compiler.program
}

/// What surrounds the node being compiled.
#[derive(Clone, Copy)]
struct Context {
    /// What may come next in the text after the node, for the rest of the pattern to succeed.
    follow: Guard,
    /// Whether matching runs right to left.
    behind: bool,
    /// Whether every match passes through the node exactly once, so that its captures need no undoing.
    runs_once: bool,
}

impl Context {
    /// What may come next before `node`, for it and the rest of the pattern to succeed.
    fn start_of(&self, node: &Node) -> Guard {
        if self.behind { Guard::ANYTHING } else { node.facts.start_before(self.follow) }
    }
}

struct Compiler {
    program: Program,
    /// The set behind each class of the program.
    class_sets: SmallVec<[CharSet; 4]>,
    /// The groups whose code has been emitted. Code is emitted in the order in which it runs.
    closed_groups: SmallVec<[bool; 16]>,
    reads_captures: bool,
}

impl Compiler {
    fn node(&mut self, node: &Node, context: Context) {
        match &node.kind {
            Kind::Literal(units) => self.literal(units, context.behind),
            Kind::EitherCase(units) => self.either_case(units, context.behind),
            Kind::Set(set) => self.set(set, context.behind),
            Kind::Sequence(items) => self.sequence(items, context),
            Kind::Choice(alternatives) => self.choice(alternatives, context),
            Kind::Capture { index, body } => {
                let save = if context.runs_once { Instruction::Save } else { Instruction::SaveUndoably };
                self.emit(save(2 * index + u32::from(context.behind)));
                self.node(body, context);
                self.emit(save(2 * index + u32::from(!context.behind)));
                self.closed_groups[*index as usize] = true;
            }
            Kind::Repeat(repeat) => self.repeat(repeat, context),
            Kind::Look { behind, negative, body } => self.look(body, *behind, *negative, context),
            Kind::Assert(assertion) => self.emit(Instruction::Assert(*assertion)),
            Kind::BackReference { groups, folding } => {
                // A group that closes later is unset here: any loop around both resets it each time.
                for &group in groups {
                    if self.closed_groups[group as usize] {
                        self.reads_captures = true;
                        self.emit(Instruction::BackReference {
                            group,
                            folding: *folding,
                            behind: context.behind,
                        });
                    }
                }
            }
        }
    }

    fn literal(&mut self, units: &[u16], behind: bool) {
        if behind {
            let characters: Vec<u32> = crate::unicode::characters(units, self.program.unicode).collect();
            for &character in characters.iter().rev() {
                self.set(&CharSet::single(character), true);
            }
        } else if let [unit] = *units {
            self.emit(Instruction::Unit(unit));
        } else {
            let start = self.program.literals.len() as u32;
            self.program.literals.extend_from_slice(units);
            self.emit(Instruction::Literal { start, end: start + units.len() as u32 });
        }
    }

    fn either_case(&mut self, units: &[u16], behind: bool) {
        let cases = units.iter().map(|&unit| ascii_cases(unit));
        if behind {
            cases.rev().for_each(|pair| self.set(&CharSet::of(&pair.map(|it| (it.into(), it.into()))), true));
        } else {
            self.program.code.extend(cases.map(|[capital, small]| Instruction::EitherUnit(capital, small)));
        }
    }

    fn set(&mut self, set: &CharSet, behind: bool) {
        let instruction = match set.as_pair() {
            _ if behind => Instruction::ClassBehind(self.class(set)),
            Some((a, b)) if b < 0xD800 => Instruction::EitherUnit(a as u16, b as u16),
            _ => Instruction::Class(self.class(set)),
        };
        self.emit(instruction);
    }

    fn sequence(&mut self, items: &[Node], mut context: Context) {
        if context.behind {
            return items.iter().rev().for_each(|item| self.node(item, context));
        }
        let mut contexts = SmallVec::<[Context; 12]>::with_capacity(items.len());
        for item in items.iter().rev() {
            contexts.push(context);
            context.follow = context.start_of(item);
        }
        for (item, context) in items.iter().zip(contexts.iter().rev()) {
            self.node(item, *context);
        }
    }

    fn choice(&mut self, alternatives: &[Node], context: Context) {
        let context = Context { runs_once: false, ..context };
        let mut later = SmallVec::<[Guard; 4]>::from_elem(Guard::NOTHING, alternatives.len());
        for index in (1..alternatives.len()).rev() {
            later[index - 1] = later[index] | context.start_of(&alternatives[index]);
        }
        let table = (alternatives.len() >= SWITCH_THRESHOLD && !context.behind).then(|| self.switch());
        let mut unclaimed = Guard::ANYTHING;
        let mut exits = SmallVec::<[Label; 8]>::new();
        for (index, alternative) in alternatives.iter().enumerate() {
            let start = context.start_of(alternative);
            let entry = self.here();
            let is_last = index == alternatives.len() - 1;
            if let Some(table) = table {
                for symbol in (start & unclaimed).symbols() {
                    let uncontested = !is_last && !later[index].admits(symbol);
                    self.program.switches[table + symbol] = entry + u32::from(uncontested);
                }
                unclaimed = unclaimed - start;
            }
            if is_last {
                self.node(alternative, context);
            } else {
                self.reserve();
                self.node(alternative, context);
                exits.push(self.reserve());
                let fork = self.fork((entry + 1, start), (self.here(), later[index]));
                self.patch(entry, fork);
            }
        }
        for exit in exits {
            self.patch(exit, Instruction::Jump(self.here()));
        }
    }

    /// Emits a switch that fails on every symbol, and returns where its table starts.
    fn switch(&mut self) -> usize {
        let table = self.program.switches.len();
        self.emit(Instruction::Switch { table: table as u32 });
        self.program.switches.resize(table + Guard::SYMBOLS, self.here());
        self.emit(Instruction::Fail);
        table
    }

    fn look(&mut self, body: &Node, behind: bool, negative: bool, outer: Context) {
        if let Some(set) = body.as_set() {
            let class = self.class(&set);
            return self.emit(Instruction::Peek { class, behind, negative });
        }
        let context = Context { follow: Guard::ANYTHING, behind, runs_once: outer.runs_once && !negative };
        let state = self.registers(2);
        let begin = self.reserve();
        self.node(body, context);
        if negative {
            self.emit(Instruction::EndNegativeLook { state });
            let guard = self.guard(context.start_of(body));
            self.patch(begin, Instruction::BeginNegativeLook { state, guard, exit: self.here() });
        } else {
            self.emit(Instruction::EndLook { state, has_captures: body.facts.has_captures });
            self.patch(begin, Instruction::BeginLook { state });
        }
    }

    /// Replaces a jump by its target where that names its own successors.
    fn thread_jumps(&mut self) {
        let code = &mut self.program.code;
        for index in (0..code.len()).rev() {
            if let Instruction::Jump(target) = code[index]
                && let target @ (Instruction::Jump(_) | Instruction::Fork { .. } | Instruction::Match) =
                    code[target as usize]
            {
                code[index] = target;
            }
        }
    }

    fn fork(&mut self, first: (Label, Guard), second: (Label, Guard)) -> Instruction {
        Instruction::Fork {
            first: first.0,
            first_guard: self.guard(first.1),
            second: second.0,
            second_guard: self.guard(second.1),
        }
    }

    fn class(&mut self, set: &CharSet) -> ClassId {
        recent(&self.class_sets, set).unwrap_or_else(|| {
            self.class_sets.push(set.clone());
            self.program.classes.push(Class::new(set, self.program.unicode));
            self.class_sets.len() as ClassId - 1
        })
    }

    fn guard(&mut self, guard: Guard) -> GuardId {
        recent(&self.program.guards, &guard).unwrap_or_else(|| {
            self.program.guards.push(guard);
            self.program.guards.len() as GuardId - 1
        })
    }

    fn registers(&mut self, count: u32) -> Register {
        self.program.register_count += count;
        self.program.register_count - count
    }

    fn here(&self) -> Label {
        self.program.code.len() as Label
    }

    fn emit(&mut self, instruction: Instruction) {
        self.program.code.push(instruction);
    }

    /// Makes room for an instruction whose operands are not known yet.
    fn reserve(&mut self) -> Label {
        self.emit(Instruction::Fail);
        self.here() - 1
    }

    fn patch(&mut self, label: Label, instruction: Instruction) {
        self.program.code[label as usize] = instruction;
    }
}

fn recent<T: PartialEq>(items: &[T], item: &T) -> Option<u32> {
    (0..items.len()).rev().take(SHARING_WINDOW).find(|&index| items[index] == *item).map(|index| index as u32)
}
