//! Choosing between source and artifact without changing a module's identity.

use crate::sandbox::Sandbox;

const PREFER: &str = "run --prefer-bytecode main.mjs";
const PLAIN: &str = "run main.mjs";
const TAIL: &str = "const tail = (url) => console.log(url.split('/').slice(-2).join('/'));\n";

pub fn says(text: &str) -> String {
    format!("console.log('{text}'); export {{}};")
}

pub fn import(sandbox: &Sandbox, specifier: &str) {
    sandbox.write("main.mjs", format!("import '{specifier}';"));
}

/// `lib.mjs` beside a companion with other content.
pub fn stale_pair(options: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    sandbox.ship_with(options, "lib.mjs", &says("artifact"));
    sandbox.write("lib.mjs", says("source"));
    import(&sandbox, "./lib.mjs");
    sandbox
}

#[test]
fn companions_are_opt_in_and_absence_falls_back() {
    let sandbox = stale_pair("");
    sandbox.call(PLAIN).prints(&["source"]);
    sandbox.call(PREFER).prints(&["artifact"]);
    sandbox.write("lib.mjs", "never parsed (");
    sandbox.call(PREFER).prints(&["artifact"]);
    sandbox.remove("lib.mjs");
    sandbox.call(PREFER).prints(&["artifact"]);
    sandbox.call(PLAIN).stops_early(&["--prefer-bytecode"]);
    sandbox.write("lib.mjs", says("source"));
    sandbox.remove("lib.gbc");
    sandbox.call(PREFER).prints(&["source"]);
}

#[test]
fn an_explicit_artifact_needs_no_flag_and_never_falls_back() {
    let sandbox = stale_pair("");
    sandbox.write("main.mjs", "import './lib.mjs'; import './lib.gbc';");
    sandbox.call(PLAIN).prints(&["source", "artifact"]);
    sandbox.remove("lib.gbc");
    sandbox.call(PREFER).stops_early(&["lib.gbc"]);
}

#[test]
fn damage_and_mismatch_never_fall_back() {
    stale_pair("--strict-types").call(PREFER).stops_early(&["profile"]);
    let sandbox = stale_pair("");
    let good = sandbox.read("lib.gbc");
    let older = [&good[..4], &[95], &good[5..]].concat();
    for (bytes, cause) in
        [(&good[..good.len() - 1], "damaged"), (&older, "version"), (b"export {}", "not a .gbc")]
    {
        sandbox.write("lib.gbc", bytes);
        for main in [
            "import './lib.mjs'",
            "import './lib'",
            "import defer * as x from './lib.mjs'",
            "import.meta.resolve('./lib')",
        ] {
            sandbox.write("main.mjs", main);
            sandbox.call(PREFER).stops_early(&[cause]);
            sandbox.call(PLAIN).succeeds();
        }
        sandbox.write("main.mjs", "await import('./lib.mjs').catch(() => console.log('rejected'))");
        sandbox.call(PREFER).prints(&["rejected"]);
    }
}

#[test]
fn every_spelling_of_an_artifact_is_one_module() {
    for source in ["pkg/index.mjs", "pkg/index.js", "pkg/index.ts"] {
        let (sandbox, full) = (Sandbox::with(&[]), format!("./{source}"));
        let mut spellings = ["./pkg", "./pkg/index", "./pkg/index.gbc", "./pkg/../pkg/", &full];
        sandbox.ship(source, &says("runs"));
        for _ in 0..spellings.len() {
            spellings.rotate_left(1);
            sandbox.write(
                "main.mjs",
                spellings.map(|specifier| format!("await import('{specifier}');")).concat(),
            );
            sandbox.call(PREFER).prints(&["runs"]);
        }
    }
}

#[test]
fn an_entry_in_a_cycle_runs_once() {
    let sandbox = Sandbox::of(&[
        (
            "main.mjs",
            "import './lib.mjs'; export function early() { return 'hoisted' } console.log(import.meta.main)",
        ),
        ("lib.mjs", "import { early } from './main.mjs'; console.log(early(), import.meta.main)"),
    ]);
    sandbox.call("bundle .").succeeds();
    for line in [PLAIN, PREFER, "run main.gbc", "run --prefer-bytecode main.gbc"] {
        sandbox.call(line).prints(&["hoisted false", "true"]);
    }
}

#[test]
fn a_companion_keeps_the_place_of_its_own_source() {
    let sandbox = Sandbox::with(&[]);
    import(&sandbox, "./lib");
    sandbox.ship("lib/index.js", &says("index"));
    sandbox.call(PREFER).prints(&["index"]);
    sandbox.ship("lib.ts", &says("ts"));
    sandbox.call(PREFER).prints(&["ts"]);
    sandbox.write("lib.ts", says("ts source"));
    sandbox.write("lib.js", says("js"));
    sandbox.call(PREFER).prints(&["js"]);
    sandbox.remove("lib.js");
    import(&sandbox, "./lib.mjs");
    sandbox.call(PREFER).stops_early(&["another extension"]);
}

#[test]
fn an_artifact_takes_the_address_that_it_is_found_at() {
    let sandbox = Sandbox::of(&[("old/dep.mjs", &says("old")), ("new/dep.mjs", &says("new"))]);
    let body = "import './dep.mjs'; tail(import.meta.url); tail(import.meta.filename); tail(import.meta.resolve('./dep'));";
    sandbox.ship("old/lib.mjs", &[TAIL, body].concat());
    sandbox.write("new/renamed.gbc", sandbox.read("old/lib.gbc"));
    import(&sandbox, "./new/renamed");
    let lines = ["new", "new/renamed.mjs", "new/renamed.mjs", "new/dep.mjs"];
    sandbox.call(PREFER).prints(&lines);
    sandbox.call_in("old", ["run", "../new/renamed.gbc"]).prints(&lines);
}

#[test]
fn a_source_phase_import_needs_the_source() {
    let sandbox = stale_pair("");
    sandbox.write("main.mjs", "import source lib from './lib.mjs'; console.log(String(lib));");
    sandbox.call(PREFER).prints(&["[object ModuleSource]"]);
    sandbox.remove("lib.mjs");
    sandbox.call(PREFER).stops_early(&["needs the source"]);
}

#[test]
fn a_script_artifact_cannot_be_imported() {
    let sandbox = Sandbox::with(&["lib.js"]);
    import(&sandbox, "./lib.js");
    sandbox.call(PREFER).prints(&["ok"]);
    sandbox.call("bundle lib.js").succeeds();
    sandbox.call(PREFER).stops_early(&["--source-type=module"]);
}

#[test]
fn a_link_error_comes_before_any_body() {
    let sandbox = stale_pair("");
    sandbox.write("main.mjs", "import { absent } from './lib.mjs';");
    sandbox.call(PREFER).stops_early(&["SyntaxError", "'absent'"]);
}

#[test]
fn a_query_makes_another_instance() {
    let sandbox = stale_pair("");
    sandbox.write("main.mjs", "import './lib.mjs?1'; import './lib.mjs?2'; import './lib?1';");
    sandbox.call(PREFER).prints(&["artifact", "artifact"]);
}

#[test]
fn json_needs_its_attribute() {
    let sandbox = Sandbox::of(&[("data.json", "\u{feff}[1]"), ("bad.json", "[1"), ("lib.mjs", "")]);
    let cases = [
        ("import x from './data.json'", "type: \"json\""),
        ("import './lib.mjs' with { type: 'json' }", "not a .json file"),
        ("import './lib.mjs' with { type: 'css' }", "\"css\" is not supported"),
        ("import './lib.mjs' with { other: '' }", "SyntaxError"),
        ("import './bad.json' with { type: 'json' }", "bad.json: "),
    ];
    for (main, message) in cases {
        sandbox.write("main.mjs", main);
        sandbox.call(PLAIN).stops_early(&[message]);
    }
    sandbox.write("main.mjs", "import x from './data.json' with { type: 'json' }; console.log(x)");
    sandbox.call(PLAIN).prints(&["[ 1 ]"]);
}

#[cfg(unix)]
#[test]
fn links_lead_to_one_module() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ship("real/lib.mjs", &says("runs"));
    sandbox.link("folder", "real");
    sandbox.link("other.gbc", "real/lib.gbc");
    sandbox.write("main.mjs", "import './other'; import './folder/lib.mjs'; import './real/lib.gbc';");
    sandbox.call(PREFER).prints(&["runs"]);
}
