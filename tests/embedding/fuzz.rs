//! A short seeded run of each fuzzer.

use gbc_fuzz::{Coverage, Dice, Fuzzer};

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
    run(Fuzzer::Tiers, 8, 8);
}

#[test]
fn misspelt_source_is_refused_or_verifies() {
    run(Fuzzer::Source, 200, 5);
}

#[test]
fn damaged_artifacts_do_no_harm() {
    run(Fuzzer::Decoder, 8, 4);
}

#[test]
fn unusual_bytecode_does_no_harm() {
    run(Fuzzer::Bytecode, 16, 16);
}

#[test]
fn the_parsers_keep_their_rules() {
    [Fuzzer::Json, Fuzzer::Regexp, Fuzzer::Date].into_iter().for_each(|fuzzer| run(fuzzer, 2, 2));
}
