//! What the builder must know about a function before it starts: loops and live registers.

use gbc_bytecode::{Instruction, Use};
use gbc_core::{Code, Vm};
use rustc_hash::FxHashMap;

/// Larger functions stay in the interpreter.
const MAX_INSTRUCTIONS: usize = 12_000;
const MAX_LIVENESS_WORDS: usize = 1 << 18;
/// Entering a nest in the middle builds each loop once for each of those around it.
const MAX_LOOP_DEPTH: usize = 32;

pub struct Loop {
    /// The index of its last `Loop` instruction.
    pub end: u32,
    pub is_innermost: bool,
}

pub struct Analysis {
    pub instructions: Vec<Instruction>,
    /// By the index of the header.
    pub loops: FxHashMap<u32, Loop>,
    /// The last instruction that reads the argument list.
    pub last_use_of_arguments: Option<u32>,
    pub reads_new_target: bool,
    /// The target and the exception register of the handler of each instruction.
    handlers: Vec<Option<(u32, u32)>>,
    words: usize,
    live_in: Vec<u64>,
}

fn members(bits: impl IntoIterator<Item = u64>) -> impl Iterator<Item = u32> {
    bits.into_iter().zip((0..).step_by(64)).flat_map(|(word, base)| {
        std::iter::successors((word != 0).then_some(word), |word| {
            Some(word & (word - 1)).filter(|&rest| rest != 0)
        })
        .map(move |word| base + word.trailing_zeros())
    })
}

impl Analysis {
    /// An error is the reason why the function cannot be compiled.
    pub fn new(vm: &Vm, code: Code) -> Result<Self, &'static str> {
        let (count, words) =
            (code.unit.module.instructions(code.index).len(), code.registers.div_ceil(64) as usize);
        if count > MAX_INSTRUCTIONS || count * words > MAX_LIVENESS_WORDS {
            return Err("it is too large");
        }
        let instructions = vm.instructions(code);
        let mut handlers = vec![None; count];
        for handler in code.unit.module.handlers(code.index).iter().rev() {
            handlers[handler.start as usize..handler.end as usize]
                .fill(Some((handler.target, handler.exception.0)));
        }
        use Instruction::*;
        let last_use = instructions
            .iter()
            .rposition(|it| matches!(it, NewRest { .. } | NewArguments { .. } | NewMappedArguments { .. }));
        let mut analysis = Self {
            loops: find_loops(&instructions)?,
            last_use_of_arguments: last_use.map(|index| index as u32),
            reads_new_target: instructions.iter().any(|it| matches!(it, GetNewTarget { .. } | RequireNew {})),
            instructions,
            handlers,
            words,
            live_in: vec![0; count * words],
        };
        if analysis.loops.keys().any(|&header| analysis.last_use_of_arguments >= Some(header)) {
            analysis.last_use_of_arguments = Some(u32::MAX);
        }
        analysis.solve_liveness();
        Ok(analysis)
    }

    fn row(&self, index: u32) -> &[u64] {
        &self.live_in[index as usize * self.words..][..self.words]
    }

    /// The registers that are needed once the instruction has returned or thrown, apart from its results.
    fn needed_after(&self, index: u32, live: &mut [u64]) {
        let instruction = &self.instructions[index as usize];
        let mut include =
            |target: u32| live.iter_mut().zip(self.row(target)).for_each(|(live, word)| *live |= word);
        if instruction.opcode().continues() {
            include(index + 1);
        }
        instruction.uses(|operand| {
            if let Use::Branch(target) = operand {
                include(target)
            }
        });
        instruction.uses(|operand| {
            if let Use::Write(register) = operand {
                live[register as usize / 64] &= !(1 << (register % 64))
            }
        });
        if let Some((target, exception)) = self.handlers[index as usize] {
            let overwritten = |word: usize| u64::from(word == exception as usize / 64) << (exception % 64);
            live.iter_mut()
                .zip(self.row(target))
                .enumerate()
                .for_each(|(index, (live, word))| *live |= word & !overwritten(index));
        }
    }

    fn solve_liveness(&mut self) {
        let mut live = vec![0; self.words];
        loop {
            let mut changed = false;
            for index in (0..self.instructions.len() as u32).rev() {
                live.fill(0);
                self.needed_after(index, &mut live);
                self.instructions[index as usize].uses(|operand| {
                    if let Use::Read(register) = operand {
                        live[register as usize / 64] |= 1 << (register % 64)
                    }
                });
                if self.row(index) != live {
                    changed |= self.loops.contains_key(&index);
                    self.live_in[index as usize * self.words..][..self.words].copy_from_slice(&live);
                }
            }
            if !changed {
                return;
            }
        }
    }

    pub fn live_before(&self, index: u32) -> impl Iterator<Item = u32> {
        members(self.row(index).iter().copied())
    }

    /// What a frame needs while the instruction's call is in progress.
    pub fn live_during(&self, index: u32) -> impl Iterator<Item = u32> + use<> {
        let mut live = smallvec::SmallVec::<[u64; 4]>::from_elem(0, self.words);
        self.needed_after(index, &mut live);
        if let Instruction::IterNext { iterator, .. } = self.instructions[index as usize] {
            live[iterator.0 as usize / 64] |= 1 << (iterator.0 % 64);
        }
        members(live)
    }

    /// Which registers the instructions from `header` to `end` write.
    pub fn written_in(&self, header: u32, end: u32) -> Vec<bool> {
        let mut written = vec![false; self.words * 64];
        for instruction in &self.instructions[header as usize..=end as usize] {
            instruction.uses(|operand| {
                if let Use::Write(register) = operand {
                    written[register as usize] = true
                }
            });
        }
        written
    }
}

/// Loops must nest, and be entered only through their headers.
fn find_loops(instructions: &[Instruction]) -> Result<FxHashMap<u32, Loop>, &'static str> {
    const IRREDUCIBLE: &str = "its control flow is irreducible";
    let mut loops = FxHashMap::default();
    for (end, instruction) in (0..).zip(instructions) {
        if let Instruction::Loop { target } = instruction {
            loops.insert(target.0, Loop { end, is_innermost: true });
        }
    }
    let (mut open, mut enclosing_header) = (Vec::<(u32, u32)>::new(), Vec::with_capacity(instructions.len()));
    for index in 0..instructions.len() as u32 {
        while open.pop_if(|&mut (_, end)| end < index).is_some() {}
        enclosing_header.push(open.last().map(|&(header, _)| header));
        if let Some(end) = loops.get(&index).map(|found| found.end) {
            if let Some(outer) = open.last().and_then(|(header, _)| loops.get_mut(header)) {
                outer.is_innermost = false;
                if end > outer.end {
                    return Err(IRREDUCIBLE);
                }
            }
            open.push((index, end));
            if open.len() > MAX_LOOP_DEPTH {
                return Err("its loops are nested too deeply");
            }
        }
    }
    let mut enters_a_loop = false;
    for (index, instruction) in (0..).zip(instructions) {
        instruction.uses(|operand| {
            if let Use::Branch(target) = operand {
                enters_a_loop |= enclosing_header[target as usize] > Some(index)
            }
        });
    }
    if enters_a_loop { Err(IRREDUCIBLE) } else { Ok(loops) }
}
