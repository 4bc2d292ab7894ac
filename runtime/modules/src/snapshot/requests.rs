//! The specifiers that are written in a module's code.

use gbc_bytecode::{
    Constant, FunctionIndex, Instruction, Phase, RuntimeOp, Src, StringIndex, Use, VerifiedModule,
};
use rustc_hash::FxHashMap;

use crate::resolve::Purpose;

pub struct Request {
    pub specifier: String,
    pub purpose: Purpose,
    /// Whether the module cannot be linked without it.
    pub is_static: bool,
}

/// What a register was last given.
#[derive(Clone, Copy)]
enum Held {
    Constant(u32),
    Variable(StringIndex),
}

fn purpose_of(phase: Phase) -> Purpose {
    if phase == Phase::Source { Purpose::Source } else { Purpose::Import }
}

pub fn of(module: &VerifiedModule) -> Vec<Request> {
    let declared = module.plan().requests.iter().map(|request| Request {
        specifier: module.string(request.specifier).to_string(),
        purpose: purpose_of(request.phase),
        is_static: true,
    });
    declared
        .chain((0..module.function_count()).flat_map(|index| calls(module, FunctionIndex(index))))
        .collect()
}

/// Each `import("…")` and `require("…")`. A wrong guess only adds a file that is never asked for.
fn calls(module: &VerifiedModule, function: FunctionIndex) -> Vec<Request> {
    let constants: Vec<_> = module.constants(function).collect();
    let names: FxHashMap<_, _> =
        module.variable_names(function).map(|it| (it.instruction, it.name)).collect();
    let (mut registers, mut requests) = (FxHashMap::<u32, Held>::default(), Vec::new());
    for (index, instruction) in (0..).zip(module.instructions(function)) {
        let held = |source: Src| match source {
            Src::Constant(constant) => Some(Held::Constant(constant)),
            Src::Register(register) => registers.get(&register).copied(),
        };
        let constant = |source: Src| match held(source)? {
            Held::Constant(index) => constants.get(index as usize),
            Held::Variable(_) => None,
        };
        let named = names.get(&index).copied().map(Held::Variable);
        // Bundlers rename it to such as `__require`.
        let is_require = |it| matches!(it, Some(Held::Variable(name)) if module.string(name).to_string().ends_with("require"));
        let (call, result) = match &instruction {
            Instruction::Runtime { op: RuntimeOp::Import, args, .. } => {
                let is_for_source = constant(args[2]) == Some(&Constant::Int(Phase::Source as i32));
                (Some((args[0], if is_for_source { Purpose::Source } else { Purpose::Import })), None)
            }
            Instruction::Call { callee, args, .. } if args.len() == 1 => {
                let requires = is_require(named.or(held(Src::Register(callee.0))));
                (requires.then_some((args[0], Purpose::Require)), None)
            }
            Instruction::Move { src, .. } => (None, named.or(held(*src))),
            Instruction::GetScoped { .. } => (None, named),
            Instruction::GetScopedChecked { name, .. } => (None, Some(Held::Variable(StringIndex(name.0)))),
            _ => (None, None),
        };
        if let Some((Some(&Constant::String(specifier)), purpose)) =
            call.map(|(it, purpose)| (constant(it), purpose))
        {
            requests.push(Request {
                specifier: module.string(specifier).to_string(),
                purpose,
                is_static: false,
            });
        }
        instruction.uses(|operand| match (operand, result) {
            (Use::Write(register), Some(result)) => _ = registers.insert(register, result),
            (Use::Write(register), None) => _ = registers.remove(&register),
            _ => {}
        });
    }
    requests
}
