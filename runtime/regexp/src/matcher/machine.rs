//! The backtracking machine. [`crate::program`] defines what each instruction does.

use std::ops::Range;

use super::scratch::{Entry, Scratch};
use super::text::{self, Unit, symbol_at};
use crate::program::{Class, Guard, Instruction, Label, Program, UNSET};
use crate::{MatchError, Stop};

/// How many steps may pass between two polls. A step is an instruction, or a character that one scans.
const STEPS_PER_POLL: isize = 1 << 16;
/// What setting the machine up counts as.
const STEPS_TO_START: isize = 8;

/// Makes attempts from `start` on, or just one if `only_here`.
#[inline(never)]
pub fn run<U: Unit>(
    program: &Program,
    text: &[U],
    mut start: usize,
    only_here: bool,
    scratch: &mut Scratch,
    signal: Stop,
) -> Result<bool, MatchError> {
    let (code, classes, guards) = (&program.code[..], &program.classes[..], &program.guards[..]);
    let (registers, stack, steps) = (&mut scratch.registers[..], &mut scratch.stack, &mut scratch.steps);
    stack.cut(0, false);
    let (mut label, mut position) = (0u32, start);
    let mut fuel = STEPS_PER_POLL - STEPS_TO_START;
    // Work can only be repeated by backtracking or by leaving a lookaround, so those are the places to poll.
    let mut poll = |fuel: isize| match fuel {
        0.. => Ok(fuel),
        _ if signal.is_requested() => Err(MatchError::Interrupted),
        _ => {
            *steps += STEPS_PER_POLL.abs_diff(fuel);
            Ok(STEPS_PER_POLL)
        }
    };

    let found = 'search: loop {
        // Runs instructions until one fails, which is a `break`.
        loop {
            let here = label;
            label += 1;
            fuel -= 1;
            match code[here as usize] {
                Instruction::Unit(wanted) => match text.get(position) {
                    Some(unit) if unit.code() == u32::from(wanted) => position += 1,
                    _ => break,
                },
                Instruction::EitherUnit(a, b) => match text.get(position) {
                    Some(unit) if (unit.code() == u32::from(a)) | (unit.code() == u32::from(b)) => {
                        position += 1
                    }
                    _ => break,
                },
                Instruction::Literal { start, end } => {
                    let literal = &program.literals[start as usize..end as usize];
                    let Some(found) = text.get(position..position + literal.len()) else { break };
                    fuel -= literal.len() as isize;
                    if !found.iter().zip(literal).all(|(unit, &wanted)| unit.code() == u32::from(wanted)) {
                        break;
                    }
                    position += literal.len();
                }
                Instruction::Class(class) => {
                    let Some(next) = text::step(text, position, &classes[class as usize]) else { break };
                    position = next;
                }
                Instruction::ClassBehind(class) => {
                    let Some(next) = text::step_back(text, position, &classes[class as usize]) else { break };
                    position = next;
                }
                Instruction::Peek { class, behind, negative } => {
                    let class = &classes[class as usize];
                    let next = if behind {
                        text::step_back(text, position, class)
                    } else {
                        text::step(text, position, class)
                    };
                    if next.is_some() == negative {
                        break;
                    }
                }
                Instruction::Span { class, min, max, follow, give_back } => {
                    let class = &classes[class as usize];
                    let (floor, end) = text::span(text, position, class, min, max);
                    fuel -= (end - position) as isize;
                    if end < floor {
                        break;
                    }
                    position = end;
                    if give_back.applies_to(U::WIDTH) {
                        let Some(stop) = last_stop(text, floor, end, class, &guards[follow as usize]) else {
                            break;
                        };
                        position = stop;
                        if stop > floor {
                            stack.push(Entry::GiveBack {
                                span: here,
                                position: stop as u32,
                                floor: floor as u32,
                            })?;
                        }
                    }
                }
                Instruction::LazySpan { class, max, follow } => {
                    let (class, follow) = (&classes[class as usize], &guards[follow as usize]);
                    let (stop, remaining) = first_stop(text, position, max, class, follow);
                    fuel -= (max - remaining) as isize;
                    let Some(stop) = stop else { break };
                    position = stop;
                    stack.push(Entry::TakeMore { span: here, position: stop as u32, remaining })?;
                }
                Instruction::Assert(assertion) => {
                    if !text::holds(assertion, text, position) {
                        break;
                    }
                }
                Instruction::BackReference { group, .. } => {
                    let (from, to) = (registers[2 * group as usize], registers[2 * group as usize + 1]);
                    if to != UNSET {
                        let capture = from as usize..to as usize;
                        fuel -= capture.len() as isize;
                        let Some(next) = back_reference(program, here, text, position, capture) else {
                            break;
                        };
                        position = next;
                    }
                }

                Instruction::Jump(target) => label = target,
                Instruction::Fork { first, first_guard, second, second_guard } => {
                    let symbol = symbol_at(text, position);
                    let second_is_open = guards[second_guard as usize].admits(symbol);
                    if guards[first_guard as usize].admits(symbol) {
                        label = first;
                        if second_is_open {
                            stack.push(Entry::Resume { label: second, position: position as u32 })?;
                        }
                    } else if second_is_open {
                        label = second;
                    } else {
                        break;
                    }
                }
                Instruction::Switch { table } => {
                    label = program.switches[table as usize + symbol_at(text, position)]
                }
                Instruction::Loop { counter, min, max, body, exit } => {
                    let count = registers[counter as usize];
                    if count < min {
                        label = body;
                    } else if count >= max {
                        label = exit;
                    }
                }

                Instruction::Save(register) => registers[register as usize] = position as u32,
                Instruction::SaveUndoably(register) => stack.write(registers, register, position as u32)?,
                Instruction::Unset { start, end } => {
                    fuel -= (end - start) as isize;
                    for register in start..end {
                        if registers[register as usize] != UNSET {
                            stack.write(registers, register, UNSET)?;
                        }
                    }
                }
                Instruction::ResetCounter(counter) => stack.write(registers, counter, 0)?,
                Instruction::Increment(counter) => {
                    let count = registers[counter as usize] + 1;
                    stack.write(registers, counter, count)?;
                }
                Instruction::RequireProgress { mark, counter, min } => {
                    if registers[mark as usize] == position as u32 && registers[counter as usize] >= min {
                        break;
                    }
                }

                Instruction::BeginLook { state } => {
                    registers[state as usize] = stack.height();
                    registers[state as usize + 1] = position as u32;
                }
                Instruction::EndLook { state, has_captures } => {
                    stack.cut(registers[state as usize], has_captures);
                    position = registers[state as usize + 1] as usize;
                    fuel = poll(fuel)?;
                }
                Instruction::BeginNegativeLook { state, guard, exit } => {
                    if guards[guard as usize].admits(symbol_at(text, position)) {
                        registers[state as usize] = stack.height();
                        stack.push(Entry::Resume { label: exit, position: position as u32 })?;
                    } else {
                        label = exit;
                    }
                }
                Instruction::EndNegativeLook { state } => {
                    stack.unwind(registers[state as usize], registers);
                    break;
                }

                Instruction::Fail => break,
                Instruction::Match => {
                    registers[..2].copy_from_slice(&[start as u32, position as u32]);
                    break 'search true;
                }
            }
        }

        (label, position) = loop {
            fuel = poll(fuel)?;
            match stack.pop() {
                Some(Entry::Resume { label, position }) => break (label, position as usize),
                Some(Entry::Undo { register, value }) => registers[register as usize] = value,
                Some(Entry::GiveBack { span, position, floor }) => {
                    let (class, follow) = span_operands(program, span);
                    let Some(stop) = last_stop(text, floor as usize, position as usize - 1, class, follow)
                    else {
                        continue;
                    };
                    if stop > floor as usize {
                        stack.push(Entry::GiveBack { span, position: stop as u32, floor })?;
                    }
                    break (span + 1, stop);
                }
                Some(Entry::TakeMore { remaining: 0, .. }) => {}
                Some(Entry::TakeMore { span, position, remaining: allowed }) => {
                    let (class, follow) = span_operands(program, span);
                    let Some(next) = text::step(text, position as usize, class) else { continue };
                    let (stop, remaining) = first_stop(text, next, allowed - 1, class, follow);
                    fuel -= (allowed - remaining) as isize;
                    let Some(stop) = stop else { continue };
                    stack.push(Entry::TakeMore { span, position: stop as u32, remaining })?;
                    break (span + 1, stop);
                }
                None if only_here => break 'search false,
                None => {
                    let Some(next) = super::next_attempt(program, text, start) else { break 'search false };
                    start = next;
                    break (0, next);
                }
            }
        };
    };
    *steps += STEPS_PER_POLL.abs_diff(fuel);
    Ok(found)
}

/// Runs the back reference at `label`, whose capture is set, and gives the new position.
#[inline(never)]
pub fn back_reference<U: Unit>(
    program: &Program,
    label: Label,
    text: &[U],
    position: usize,
    capture: Range<usize>,
) -> Option<usize> {
    let Instruction::BackReference { folding, behind, .. } = program.code[label as usize] else {
        return None;
    };
    text::repeat_capture(text, position, &text[capture], behind, folding, program.unicode)
}

#[inline(always)]
fn span_operands(program: &Program, span: u32) -> (&Class, &Guard) {
    match program.code[span as usize] {
        Instruction::Span { class, follow, .. } | Instruction::LazySpan { class, follow, .. } => {
            (&program.classes[class as usize], &program.guards[follow as usize])
        }
        _ => unreachable!("only a span pushes a span's entry"),
    }
}

/// The last position in `floor..=position` at which a greedy span may stop.
#[inline(always)]
fn last_stop<U: Unit>(
    text: &[U],
    floor: usize,
    mut position: usize,
    class: &Class,
    follow: &Guard,
) -> Option<usize> {
    while !follow.admits(symbol_at(text, position))
        || (class.decodes_pairs && text::pair_around(text, position).is_some())
    {
        if position == floor {
            return None;
        }
        position -= 1;
    }
    Some(position)
}

/// The first position from `position` on at which a lazy span may stop, and what is left of `remaining`.
#[inline(always)]
fn first_stop<U: Unit>(
    text: &[U],
    mut position: usize,
    mut remaining: u32,
    class: &Class,
    follow: &Guard,
) -> (Option<usize>, u32) {
    while !follow.admits(symbol_at(text, position)) {
        match text::step(text, position, class) {
            Some(next) if remaining > 0 => (position, remaining) = (next, remaining - 1),
            _ => return (None, remaining),
        }
    }
    (Some(position), remaining)
}
