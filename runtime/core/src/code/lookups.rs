//! A function's tables, decoded when an error first needs them, so that each error need not read them again.

use std::cell::OnceCell;

use gbc_bytecode::{Instruction, Position, StringIndex, Use};

use crate::*;

/// The line of an instruction before this one is found quickly enough in the encoded table.
const NEAR: u32 = 1024;

pub(crate) struct Step {
    pub instruction: Instruction,
    pub variable: Option<StringIndex>,
    /// The first instruction that jumps to this one, or `u32::MAX`.
    pub first_jump: u32,
}

#[derive(Default)]
struct Tables {
    steps: OnceCell<Vec<Step>>,
    lines: OnceCell<Vec<Position>>,
}

#[derive(Default)]
pub(crate) struct Lookups(OnceCell<Box<Tables>>);

impl Trace for Lookups {
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(Tables { steps, lines }) = self.0.get().map(|tables| &**tables) {
            tracer.count_owned(steps.get().map_or(0, |steps| size_of_val(&**steps)));
            tracer.count_owned(lines.get().map_or(0, |lines| size_of_val(&**lines)));
        }
    }
}

impl Lookups {
    fn tables(&self) -> &Tables {
        self.0.get_or_init(Box::default)
    }

    pub fn steps(&self, code: Code) -> &[Step] {
        self.tables().steps.get_or_init(|| decode_steps(code))
    }

    /// The entry of the line table that holds at `instruction`.
    pub fn line(&self, code: Code, instruction: u32) -> Option<Position> {
        let module = &code.unit.module;
        if instruction < NEAR {
            return module.position(code.index, instruction);
        }
        let lines = self.tables().lines.get_or_init(|| module.positions(code.index).collect());
        lines[..lines.partition_point(|line| line.instruction <= instruction)].last().copied()
    }
}

fn decode_steps(code: Code) -> Vec<Step> {
    let module = &code.unit.module;
    let step = |instruction| Step { instruction, variable: None, first_jump: u32::MAX };
    let mut steps: Vec<_> = module.instructions(code.index).map(step).collect();
    for (instruction, at) in module.instructions(code.index).zip(0..) {
        instruction.uses(|operand| {
            if let Use::Branch(target) = operand {
                steps[target as usize].first_jump = steps[target as usize].first_jump.min(at);
            }
        });
    }
    // The verifier does not read the names.
    for entry in module.variable_names(code.index) {
        if let Some(step) = steps.get_mut(entry.instruction as usize) {
            step.variable = Some(entry.name);
        }
    }
    steps
}
