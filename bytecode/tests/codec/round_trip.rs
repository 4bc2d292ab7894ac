//! What a verified module gives back.

use gbc_bytecode::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::sample::*;

#[test]
fn a_module_decodes_to_itself() {
    accepts(script());
    accepts(module());
}

#[test]
fn the_wire_format_is_stable() {
    let rows: Vec<_> =
        encode(&module()).chunks(24).map(|row| format!("{row:02x?}").replace([',', '[', ']'], "")).collect();
    insta::assert_snapshot!(rows.join("\n"));
}

#[test]
fn the_listing_shows_names_and_constants_inline() {
    insta::assert_snapshot!(disassemble(&VerifiedModule::from_module(&module()).unwrap()));
}

#[test]
fn threads_share_a_module() {
    let loaded = std::sync::Arc::new(VerifiedModule::from_module(&module()).unwrap());
    let text = std::thread::spawn(move || loaded.string(StringIndex(4)).to_string()).join().unwrap();
    assert_eq!(text, "π");
}

#[test]
fn a_position_holds_until_the_next() {
    let loaded = VerifiedModule::from_module(&module()).unwrap();
    let lines =
        [0, 1, 6, 7, 16].map(|at| loaded.position(FunctionIndex(0), at).map(|position| position.line));
    assert_eq!(lines, [None, Some(300), Some(300), Some(2), Some(2)]);
}

#[test]
fn a_profile_mismatch_lists_the_differing_options() {
    let loaded = VerifiedModule::from_module(&script()).unwrap();
    assert_eq!(loaded.check_profile(&Profile::default()), Ok(()));
    let host = Profile { compat: Compat::all() - Compat::VAR, strict_types: true, ..Profile::default() };
    let message = loaded.check_profile(&host).unwrap_err().to_string();
    assert_eq!(
        message.lines().take(3).collect::<Vec<_>>(),
        [
            "the artifact's language profile differs from the host's",
            "  --compat-var is set only in the artifact",
            "  --strict-types is set only in the host"
        ]
    );
}

proptest! {
    #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(96), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whatever_verifies_can_be_decoded_and_listed(edits in prop::collection::vec((any::<Index>(), 0..12u8, any::<u8>()), 1..4)) {
        let mut bytes = encode(&module());
        for (place, small, any) in edits {
            // Most fields are small numbers, so small replacements get past the first checks.
            *place.get_mut(&mut bytes[BODY..]) = if small < 8 { small } else { any };
        }
        if let Ok(loaded) = VerifiedModule::load(resealed(bytes)) {
            let again = VerifiedModule::from_module(&loaded.to_module()).unwrap();
            prop_assert_eq!(disassemble(&again), disassemble(&loaded));
        }
    }
}
