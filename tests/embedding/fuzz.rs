//! A short seeded run of each fuzzer.

use gbc_bytecode::{Instruction, RuntimeOp, Src, encode};
use gbc_fuzz::{Coverage, Dice, Fuzzer};
use gbc_jit::{CompileOptions, Module};

use crate::{assert_fails, engine};

/// Most inputs must get past the parser or the verifier, or the run would show nothing.
fn run(fuzzer: Fuzzer, inputs: u64, least_accepted: usize) {
    let coverage = |seed| {
        let checked = fuzzer.generate(&mut Dice::seeded(seed)).check();
        checked.unwrap_or_else(|finding| panic!("seed {seed}: {}", finding.0))
    };
    assert!(
        (0..inputs).map(coverage).filter(|&coverage| coverage != Coverage::Refused).count() >= least_accepted
    );
}

#[test]
fn the_tiers_agree() {
    run(Fuzzer::Tiers, 5, 5);
}

#[test]
fn misspelt_source_is_refused_or_verifies() {
    run(Fuzzer::Source, 200, 5);
}

#[test]
fn damaged_artifacts_do_no_harm() {
    run(Fuzzer::Decoder, 6, 3);
}

#[test]
fn unusual_bytecode_does_no_harm() {
    run(Fuzzer::Bytecode, 10, 10);
}

#[test]
fn an_iterator_may_spoil_the_array_that_it_is_spread_into() {
    let source = "const list = [], spread = (target, items) => [...items];
        spread(list, { *[Symbol.iterator]() { list[1e6] = 1; yield 2 } })";
    let mut module = gbc_frontend::compile(source, "a.js", &CompileOptions::default()).unwrap().module;
    for instruction in module.functions.iter_mut().flat_map(|function| &mut function.code) {
        if let Instruction::Runtime { op: RuntimeOp::ArraySpread, args, .. } = instruction {
            args[0] = Src::Register(1);
        }
    }
    assert_fails(
        engine().run_module("app:a", &Module::from_bytes(&encode(&module)).unwrap()),
        "not a plain array",
    );
}

#[test]
fn the_parsers_keep_their_rules() {
    [Fuzzer::Json, Fuzzer::Regexp, Fuzzer::Date].into_iter().for_each(|fuzzer| run(fuzzer, 2, 2));
}
