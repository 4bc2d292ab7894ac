//! `docs/format.md` lists exactly what the tables define.

use gbc_bytecode::{RuntimeOp, for_each_instruction};

/// The cells of the numbered table rows under `heading`.
fn documented(heading: &str) -> Vec<Vec<String>> {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/format.md")).unwrap();
    let section =
        manual.lines().skip_while(|&line| line != heading).skip(1).take_while(|line| !line.starts_with('#'));
    let cells = |row: &str| row.split('|').skip(1).map(|cell| cell.trim().replace('`', "")).collect();
    section.filter(|line| line.starts_with("| 0x")).map(cells).collect()
}

macro_rules! table_rows {
    ($($(#[$doc:meta])* $number:literal $name:ident { $($field:ident: $operand:ident),* } [$flow:ident, $site:ident];)*) => {
        [$([
            format!("{:#04x}", $number),
            stringify!($name).to_owned(),
            <[&str]>::join(&[$(concat!(stringify!($field), ": ", stringify!($operand))),*], ", "),
            stringify!($flow).to_owned(),
        ]),*]
    };
}

#[test]
fn every_instruction_is_documented() {
    let rows = documented("## Instructions");
    let table = for_each_instruction!(table_rows);
    assert_eq!(rows.len(), table.len());
    for (row, defined) in rows.iter().zip(table) {
        assert_eq!(row[..4], defined);
    }
}

#[test]
fn every_runtime_operation_is_documented() {
    let rows = documented("## Runtime operations");
    assert_eq!(rows.len(), RuntimeOp::ALL.len());
    for (row, &operation) in rows.iter().zip(RuntimeOp::ALL) {
        assert_eq!(row[..2], [format!("{:#04x}", operation as u8), format!("{operation:?}")]);
        let fixed = row[2].split(", ").filter(|name| !name.is_empty() && !name.starts_with("...")).count();
        assert_eq!((0..).find(|&count| operation.accepts(count)), Some(fixed), "{operation:?}");
        assert_eq!(operation.accepts(fixed + 1), row[2].contains("..."), "{operation:?}");
    }
}
