//! `verify`, `disasm` and `--version`.

use crate::sandbox::{EXECUTABLE, PROGRAM, Sandbox};

fn bundled() -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("a.mjs", "import { b } from './b.js'; export function twice() { return b * -2n; }");
    sandbox.call("bundle a.mjs").succeeds();
    sandbox
}

#[test]
fn a_damaged_artifact_is_refused_with_its_cause() {
    let sandbox = bundled();
    let sound = sandbox.read("a.gbc");
    let changed = |offset: usize, byte| [&sound[..offset], &[byte], &sound[offset + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "not a .gbc artifact"),
        (PROGRAM.into(), "not a .gbc artifact"),
        (changed(4, 95), "version 95"),
        (changed(4, 97), "version 97"),
        (changed(6, b'x'), "producer, \"xbc-jit\""),
        (sound[..10].to_vec(), "header"),
        (sound[..sound.len() - 1].to_vec(), "checksum"),
        ([&sound[..], b"\n"].concat(), "checksum"),
    ] {
        sandbox.write("bad.gbc", bytes);
        for command in ["verify", "disasm"] {
            assert_eq!(sandbox.call(&format!("{command} bad.gbc")).fails(1, &["bad.gbc", cause]).stdout, "");
        }
    }
}

#[test]
fn verify_checks_every_file() {
    let finished = bundled().call("verify absent.gbc a.gbc a.mjs").fails(1, &["absent.gbc", "a.mjs"]);
    assert_eq!(finished.stdout, "a.gbc: ok, version 96, goal module, profile --language=standard\n");
}

#[test]
fn a_source_and_its_artifact_have_one_listing() {
    let sandbox = bundled();
    let listing = sandbox.call("disasm a.gbc").succeeds().stdout;
    for expected in ["request 0: Evaluation \"./b.js\"", "export \"twice\"", "GetImport", "2n"] {
        assert!(listing.contains(expected), "no {expected:?} in {listing}");
    }
    assert_eq!(sandbox.call("disasm a.mjs").succeeds().stdout, listing);
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let sandbox = bundled();
    for (line, code) in [("disasm a.gbc", 0), ("verify a.gbc absent.gbc", 1), ("--help", 0), ("bundle", 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = std::process::Command::new(EXECUTABLE);
        command.current_dir(sandbox.path(".")).args(line.split(' '));
        let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(code), "{line}");
    }
}

#[test]
fn the_version_names_the_format() {
    let version = Sandbox::with(&[]).call("--version").succeeds().stdout;
    assert_eq!(version, format!("gbc-jit {} (bytecode format 96)\n", env!("CARGO_PKG_VERSION")));
}
