//! Artifacts that every later release must run.
//!
//! The `.gbc` files in `tests/fixtures` are never made again or edited. Their sources are kept only to be read. A new
//! instruction gets a new fixture.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use gbc_bytecode::{FunctionIndex, Instruction, Opcode, RuntimeOp, VerifiedModule};

use crate::sandbox::Sandbox;

fn files(extension: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

#[test]
fn they_run_in_each_tier() {
    let (sandbox, outputs) = (Sandbox::with(&[]), files("out"));
    assert!(outputs.len() >= 3);
    for output in outputs {
        let (artifact, expected) = (output.with_extension("gbc"), std::fs::read_to_string(output).unwrap());
        for tier in ["--tier=interp", "--tier=jit"] {
            let words = ["run", "--strict-types", tier, artifact.to_str().unwrap()];
            assert_eq!(sandbox.call_in(".", words).succeeds().stdout, expected);
        }
    }
}

#[test]
fn they_have_every_instruction() {
    let (mut opcodes, mut operations) = (HashSet::new(), HashSet::new());
    for module in files("gbc").iter().map(|path| VerifiedModule::read_file(path).unwrap()) {
        for instruction in
            (0..module.function_count()).flat_map(|index| module.instructions(FunctionIndex(index)))
        {
            opcodes.insert(instruction.opcode() as u8);
            if let Instruction::Runtime { op, .. } = instruction {
                operations.insert(op as u8);
            }
        }
    }
    Opcode::ALL.iter().for_each(|&opcode| assert!(opcodes.contains(&(opcode as u8)), "{opcode:?}"));
    RuntimeOp::ALL.iter().for_each(|&op| assert!(operations.contains(&(op as u8)), "{op:?}"));
}
