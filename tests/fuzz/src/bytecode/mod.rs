//! Artifacts that the compiler would never emit.

mod operands;

use gbc_bytecode::*;

use self::operands::Maker;
use crate::Dice;

/// The length of the header, whose damage the codec's own tests cover.
pub const HEADER: usize = 22;
/// The function that the host program heats up.
const TARGET: &str = "f0";
const UNUSUAL_CONSTANTS: [Constant; 5] =
    [Constant::Uninitialized, Constant::Undefined, Constant::Int(0), Constant::Int(-1), Constant::Int(3)];

/// Damages the bytes, and repairs the checksum. It tries a few times for a result that verifies.
pub fn damage(artifact: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut attempt = || {
        let mut body = artifact[HEADER..].to_vec();
        dice.damage(&mut body, &[0, 1, 2, 3, 4, 7, 0x10, 0x3f, 0x7f, 0x80, 0xff]);
        let mut damaged = [&artifact[..HEADER], &body].concat();
        seal(&mut damaged);
        damaged
    };
    (0..50)
        .map(|_| attempt())
        .find(|bytes| VerifiedModule::load(bytes.clone()).is_ok())
        .unwrap_or_else(attempt)
}

/// Makes one change after another, and keeps each that the verifier accepts. Half of the time it first empties a
/// function, so that all of its code is generated.
pub fn distort(artifact: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut module = VerifiedModule::load(artifact.into()).expect("the compiler made it").to_module();
    let name = Text::from(TARGET);
    let target = module.functions.iter().position(|it| module.strings[it.header.name.0 as usize] == name);
    let (target, is_emptied) = (target.expect("each host has it"), dice.one_in(2));
    let function = &mut module.functions[target];
    let missing: Vec<_> =
        UNUSUAL_CONSTANTS.into_iter().filter(|it| !function.constants.contains(it)).collect();
    function.constants.extend(missing);
    function.header.registers += 2;
    if is_emptied {
        empty(function);
    } else if dice.one_in(2) {
        forge_eval_sites(&mut module, dice);
    }
    for _ in 0..if is_emptied { 2 + dice.below(16) } else { 1 + dice.below(6) } {
        let index = if dice.one_in(8) { dice.below(module.functions.len()) } else { target };
        let mut changed = module.clone();
        match dice.below(12) {
            0 => change_tables(&mut changed, index, dice),
            1..4 if !is_emptied => replace(&mut changed, index, dice),
            _ => add(&mut changed, index, dice),
        }
        if VerifiedModule::load(encode(&changed)).is_ok() {
            module = changed;
        }
    }
    encode(&module)
}

/// Changes what the verifier does not look at, and what a direct eval hands to the compiler.
fn forge_eval_sites(module: &mut Module, dice: &mut Dice) {
    let slots = module.scopes.iter().flat_map(|scope| &scope.slots);
    let (originals, rarity): (Vec<Slot>, _) = (slots.copied().collect(), 2 + dice.below(16));
    for scope in &mut module.scopes {
        scope.role ^= u8::from(dice.one_in(rarity));
        for slot in &mut scope.slots {
            match dice.below(rarity * 2) {
                0 => slot.role = dice.below(256) as u8,
                1 => slot.name = dice.pick(&originals).name.or(slot.name),
                _ => {}
            }
        }
    }
    for instruction in module.functions.iter_mut().flat_map(|function| &mut function.code) {
        if let Instruction::CallEval { context, .. } = instruction {
            context.0 ^= dice.index(32) & dice.index(32);
        }
    }
}

/// Leaves code that returns an array of the registers.
fn empty(function: &mut Function) {
    let items = (1..function.header.registers.min(12)).map(Src::Register).collect();
    function.code =
        vec![Instruction::NewArray { dst: Out(1), items }, Instruction::Return { value: Src::Register(1) }];
    function.header.flags |= FunctionFlags::VARIADIC;
    function.handlers.clear();
}

fn maker<'m, 'd>(module: &'m Module, index: usize, dice: &'m mut Dice<'d>) -> Maker<'m, 'd> {
    let function = &module.functions[index];
    Maker { at: dice.index(function.code.len()), dice, module, function, operand: "" }
}

fn replace(module: &mut Module, index: usize, dice: &mut Dice) {
    let mut maker = maker(module, index, dice);
    let at = maker.at as usize;
    let instruction = if maker.dice.one_in(3) {
        Instruction::Jump { target: Label(maker.at + 1) }
    } else {
        maker.variant(maker.function.code[at].clone())
    };
    module.functions[index].code[at] = instruction;
}

/// Inserts an instruction, often with a handler that goes on after it, or with another that uses its result.
fn add(module: &mut Module, index: usize, dice: &mut Dice) {
    let mut maker = maker(module, index, dice);
    let opcode = match maker.dice.below(8) {
        0 => Opcode::Runtime,
        1 => maker.dice.pick(&[
            Opcode::IterOpen,
            Opcode::IterNext,
            Opcode::Move,
            Opcode::Loop,
            Opcode::NewCoroutine,
        ]),
        _ => maker.dice.pick(Opcode::ALL),
    };
    let (at, exception, is_caught) = (maker.at, maker.make(), !maker.dice.one_in(4));
    let mut instruction = maker.instruction(opcode);
    if let Instruction::Runtime { op, args, .. } = &mut instruction {
        while !op.accepts(args.len()) {
            *args = maker.make();
        }
    }
    let (mut written, follower) = (None, maker.dice.pick(Opcode::ALL));
    instruction
        .uses(|operand| written = if let Use::Write(register) = operand { Some(register) } else { written });
    let reads_it = |follower: &Instruction| {
        let mut reads = false;
        follower.uses(|operand| reads |= Some(operand) == written.map(Use::Read));
        reads
    };
    maker.at += 1;
    let follower = (0..4).map(|_| maker.instruction(follower)).find(reads_it);

    let function = &mut module.functions[index];
    let code = match instruction {
        Instruction::Loop { target } if !dice.one_in(20) => counted_loop(function, at, target),
        _ => [instruction].into_iter().chain(follower).collect(),
    };
    let end = at + code.len() as u32;
    insert(function, at, code);
    if is_caught {
        let scope = function.header.outer_scope;
        function.handlers.insert(0, Handler { start: at, end, target: end, exception, scope });
    }
}

/// The end of a loop that makes a few laps in each call, counted in a register of its own.
fn counted_loop(function: &mut Function, at: u32, target: LoopLabel) -> Vec<Instruction> {
    let (counter, laps) =
        (function.header.registers.max(12), function.constants.iter().position(|it| *it == Constant::Int(3)));
    function.header.registers = counter + 1;
    let (dst, rhs) = (Out(counter), Src::Constant(laps.unwrap_or(0) as u32));
    vec![
        Instruction::BitOr { dst, lhs: Src::Register(counter), rhs: Src::Register(counter) },
        Instruction::Increment { dst, value: In(counter) },
        Instruction::JumpCompare {
            lhs: In(counter),
            rhs,
            comparison: Comparison::LessEqual,
            when: false,
            target: Label(at + 4),
        },
        Instruction::Loop { target },
    ]
}

fn insert(function: &mut Function, at: u32, code: Vec<Instruction>) {
    let shift = |place: &mut u32| *place += if *place > at { code.len() as u32 } else { 0 };
    function.code.iter_mut().for_each(|instruction| instruction.labels_mut(shift));
    for Handler { start, end, target, .. } in &mut function.handlers {
        [start, end, target].into_iter().for_each(shift);
    }
    function.code.splice(at as usize..at as usize, code);
}

/// Changes a header, a handler, a scope or the plan.
fn change_tables(module: &mut Module, index: usize, dice: &mut Dice) {
    let original = module.clone();
    let mut maker = maker(&original, index, dice);
    let (function, plan, place) = (&mut module.functions[index], &mut module.plan, maker.dice.below(1 << 16));
    let small = maker.dice.index(8);
    match maker.dice.below(12) {
        0 => function.header.kind = maker.make(),
        1 | 2 => function.header.flags ^= FunctionFlags::from_bits_truncate(1 << (small % 5)),
        3 => function.header.parameters = maker.dice.index(function.header.registers as usize),
        4 => function.header.length = maker.make::<Count>().0,
        5 => {
            let Label(end) = maker.make();
            let (exception, scope) = (maker.make(), function.header.outer_scope);
            function.handlers.push(Handler {
                start: maker.at,
                end,
                target: end + small % 3,
                exception,
                scope,
            });
        }
        6 | 7 => {
            let slots = module.scopes.iter_mut().flat_map(|scope| &mut scope.slots);
            let count = original.scopes.iter().map(|scope| scope.slots.len()).sum::<usize>().max(1);
            for slot in slots.skip(place % count).take(1) {
                *slot =
                    Slot { kind: maker.make(), name: Some(maker.make()), role: maker.dice.below(256) as u8 };
            }
        }
        8 => plan.globals.push(GlobalDeclaration { name: maker.make(), kind: maker.make() }),
        9 => plan.hoisted.push(HoistedFunction { slot: small, function: maker.make() }),
        10 => plan.exports.push(Export::Local { name: maker.make(), slot: small }),
        _ => plan.requests.iter_mut().for_each(|request| request.phase = maker.make()),
    }
}
