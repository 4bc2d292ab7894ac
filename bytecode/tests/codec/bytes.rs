//! Damage to the header, and bytes that the encoder never writes.

use gbc_bytecode::*;

use crate::sample::*;

/// Offsets in the artifact of `script()`.
const GOAL: usize = BODY + 5;
const PATH: usize = GOAL + 1;
const SECTIONS: usize = PATH + 5;
const STRINGS: usize = SECTIONS + 1;

/// The artifact of `script()`, with the byte at `offset` replaced and the checksum repaired.
fn patched(offset: usize, replacement: &[u8]) -> Vec<u8> {
    let mut bytes = encode(&script());
    bytes.splice(offset..=offset, replacement.iter().copied());
    resealed(bytes)
}

fn length() -> usize {
    encode(&script()).len()
}

#[test]
fn the_header_names_what_is_wrong() {
    let error = |offset, replacement: &[u8]| VerifiedModule::load(patched(offset, replacement)).unwrap_err();
    assert!(matches!(error(0, b"X"), LoadError::NotAnArtifact));
    assert!(matches!(error(4, &[95]), LoadError::VersionTooOld(95)));
    assert!(matches!(error(5, &[1]), LoadError::VersionTooNew(352)));
    assert!(matches!(error(6, b"X"), LoadError::ForeignProducer(name) if name == "Xbc-jit"));
}

#[test]
fn every_truncation_and_bit_flip_is_refused() {
    let bytes = encode(&module());
    for offset in 0..bytes.len() {
        assert!(VerifiedModule::load(bytes[..offset].to_vec()).is_err());
        if offset >= BODY {
            assert!(VerifiedModule::load(resealed(bytes[..offset].to_vec())).is_err());
        }
        for bit in 0..8 {
            let mut damaged = bytes.clone();
            damaged[offset] ^= 1 << bit;
            let error = VerifiedModule::load(damaged).unwrap_err();
            assert_eq!(matches!(error, LoadError::Checksum), offset >= CHECKSUM);
        }
    }
}

#[test]
fn lengths_and_counts_must_fit_the_bytes() {
    let huge = [0xff, 0xff, 0xff, 0xff, 0x0f];
    assert_eq!(defect_of(patched(PATH, &huge)), Defect::Length);
    assert_eq!(defect_of(patched(STRINGS + 1, &huge)), Defect::Length);
    assert_eq!(defect_of(patched(STRINGS, &huge)), Defect::TableExpansion);
    assert_eq!(defect_of(patched(length() - 1, &[])), Defect::Truncated);
    assert_eq!(defect_of(patched(length() - 1, &[0, 0])), Defect::TrailingData);

    let mut long_table = vec![0x81, 0x80, 0x80, 0x08];
    long_table.resize(MAX_TABLE_LENGTH as usize + 8, 0);
    assert_eq!(defect_of(patched(STRINGS, &long_table)), Defect::TableTooLong);
}

#[test]
fn integers_are_minimal_and_fit_32_bits() {
    for integer in [&[0x84, 0x00][..], &[0x84, 0x80, 0x80, 0x80, 0x10], &[0x80; 6]] {
        assert_eq!(defect_of(patched(PATH, integer)), Defect::Integer);
    }
}

#[test]
fn unknown_tags_bits_and_opcodes_are_refused() {
    assert_eq!(defect_of(patched(GOAL, &[4])), Defect::Tag);
    assert_eq!(defect_of(patched(BODY + 3, &[2])), Defect::Tag);
    assert_eq!(defect_of(patched(BODY + 1, &[0x07])), Defect::Flags);
    assert_eq!(defect_of(patched(BODY + 2, &[0x03])), Defect::Flags);
    // The last function ends: constant, no handlers, one instruction, its operand, two empty tables.
    assert_eq!(defect_of(patched(length() - 7, &[9])), Defect::Tag);
    assert_eq!(defect_of(patched(length() - 4, &[0xff])), Defect::Opcode);
}

#[test]
fn paths_and_source_text_are_utf8() {
    assert_eq!(defect_of(patched(PATH + 1, &[0xff])), Defect::Utf8);
    assert_eq!(defect_of(patched(SECTIONS, &[1, 0, 1, 0xff])), Defect::Utf8);
}

#[test]
fn unknown_optional_sections_are_skipped() {
    let loaded = VerifiedModule::load(patched(SECTIONS, &[2, 0, 1, b';', 9, 2, 0xff, 0xff])).unwrap();
    assert_eq!(loaded.source_text(), Some(";"));
    assert_eq!(defect_of(patched(SECTIONS, &[2, 9, 0, 9, 0])), Defect::SectionOrder);
}

#[test]
fn a_nan_has_one_encoding() {
    let with_nan =
        |bits| edited(script(), |module| module.functions[2].constants = vec![Constant::Double(bits)]);
    let mut bytes = encode(&with_nan(u64::MAX));
    assert_eq!(bytes, encode(&with_nan(0x7ff8 << 48)));
    let low_byte = bytes.len() - 14;
    bytes[low_byte] = 1;
    assert_eq!(defect_of(resealed(bytes)), Defect::Double);
}

#[test]
fn a_damaged_line_table_ends_early() {
    let loaded = VerifiedModule::load(patched(length() - 2, &[5, 0, 2, 4, 0xff, 0xff])).unwrap();
    assert_eq!(
        loaded.position(FunctionIndex(2), u32::MAX),
        Some(Position { instruction: 0, line: 2, column: 3 })
    );
}

#[test]
fn a_table_of_names_ends_at_a_missing_string() {
    let loaded = VerifiedModule::load(patched(length() - 1, &[6, 0, 1, 1, 99, 1, 1])).unwrap();
    let names: Vec<_> = loaded.variable_names(FunctionIndex(2)).collect();
    assert_eq!(names, [VariableName { instruction: 0, name: StringIndex(1) }]);
}

#[test]
fn files_are_read_within_a_bound() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("é a.gbc");
    assert!(matches!(VerifiedModule::read_file(&path), Err(LoadError::Io(_))));
    std::fs::write(&path, encode(&module())).unwrap();
    assert_eq!(VerifiedModule::read_file(&path).unwrap().to_module(), module());

    let file = std::fs::File::options().write(true).open(&path).unwrap();
    file.set_len(MAX_ARTIFACT_BYTES as u64 + 1).unwrap();
    assert!(matches!(VerifiedModule::read_file(&path), Err(LoadError::TooLarge)));
}
