//! Packages, aliases and import maps, and the checks on the file that is read.

use crate::loader::{import, says, stale_pair};
use crate::sandbox::Sandbox;

/// Each specifier must print its text, from source and then with only artifacts left.
fn check_resolution(sandbox: &Sandbox, options: &str, cases: &[(&str, &str)]) {
    let check = |prefer| {
        for (specifier, text) in cases {
            import(sandbox, specifier);
            sandbox.call(&format!("run {prefer} {options} main.mjs")).prints(&[text]);
        }
    };
    check("");
    sandbox.remove("main.mjs");
    sandbox.call("bundle .").succeeds();
    sandbox
        .files(".")
        .iter()
        .filter(|name| gbc_modules::is_source(name.as_ref()))
        .for_each(|name| sandbox.remove(name));
    check("--prefer-bytecode");
}

/// Each module prints its own path.
fn with_modules(modules: &[&str], others: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::of(others);
    modules.iter().for_each(|name| sandbox.write(name, says(name.trim_start_matches("node_modules/"))));
    sandbox
}

#[test]
fn companions_take_part_in_package_resolution() {
    let exports =
        r#"{ "exports": { ".": { "require": "./no.js", "import": "./esm.js" }, "./sub/*": "./src/*.mjs" } }"#;
    let sandbox = with_modules(
        &[
            "node_modules/a/esm.js",
            "node_modules/a/src/x.mjs",
            "node_modules/@s/b/lib/start.js",
            "node_modules/c/index.js",
            "own.mjs",
            "typed.ts",
        ],
        &[
            ("node_modules/a/package.json", exports),
            ("node_modules/@s/b/package.json", r#"{ "main": "lib/start" }"#),
            ("package.json", r##"{ "imports": { "#own": "./own.mjs" } }"##),
        ],
    );
    let cases = [
        ("a", "a/esm.js"),
        ("a/sub/x", "a/src/x.mjs"),
        ("@s/b", "@s/b/lib/start.js"),
        ("c", "c/index.js"),
        ("#own", "own.mjs"),
        ("./typed.js", "typed.ts"),
    ];
    check_resolution(&sandbox, "", &cases);
    import(&sandbox, "a/esm.js");
    sandbox.call("run --prefer-bytecode main.mjs").stops_early(&["not exported"]);
}

#[test]
fn companions_take_part_in_aliases() {
    let sandbox =
        with_modules(&["src/index.mjs", "src/a.js", "special.mjs", "node_modules/apple/index.js"], &[]);
    let cases = [
        ("app", "src/index.mjs"),
        ("app/a", "src/a.js"),
        ("app/b", "special.mjs"),
        ("apple", "apple/index.js"),
        ("fruit", "apple/index.js"),
    ];
    check_resolution(&sandbox, "--alias app=./src --alias app/b=./special.mjs --alias fruit=apple", &cases);
}

#[test]
fn companions_take_part_in_import_maps() {
    let map = r#"{
        "imports": { "dep": "../new.mjs", "lib/": "../lib/", "../gone.mjs": "../new.mjs", "blocked": null },
        "scopes": { "../legacy/": { "dep": "../old.mjs" } }
    }"#;
    let sandbox = with_modules(
        &["new.mjs", "old.mjs", "lib/a.mjs"],
        &[("maps/map.json", map), ("legacy/user.mjs", "import 'dep';")],
    );
    let cases = [
        ("dep", "new.mjs"),
        ("lib/a.mjs", "lib/a.mjs"),
        ("./gone.mjs", "new.mjs"),
        ("./legacy/user.mjs", "old.mjs"),
    ];
    check_resolution(&sandbox, "--import-map maps/map.json", &cases);
    for (specifier, reason) in [("blocked", "blocks it"), ("lib/../new.gbc", "leaves its prefix")] {
        import(&sandbox, specifier);
        sandbox.call("run --import-map maps/map.json main.mjs").stops_early(&[reason]);
    }
}

/// The SHA-256 of an empty file.
const EMPTY: &str = "sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=";
const PINNED: &str = "run --import-map map.json main.mjs";
const PINNED_PREFER: &str = "run --prefer-bytecode --import-map map.json main.mjs";

fn pin(sandbox: &Sandbox, pins: &[(&str, &str)]) {
    let integrity: serde_json::Map<_, _> =
        pins.iter().map(|&(file, pin)| (file.into(), pin.into())).collect();
    sandbox.write("map.json", serde_json::json!({ "integrity": integrity }).to_string());
}

#[test]
fn a_pin_applies_to_the_file_that_is_read() {
    let sandbox = stale_pair("");
    pin(&sandbox, &[("./lib.mjs", EMPTY)]);
    sandbox.call(PINNED).stops_early(&["integrity", "lib.mjs"]);
    sandbox.write("lib.mjs", "");
    sandbox.call(PINNED).prints(&[]);

    let refusal = sandbox.call(PINNED_PREFER).fails(1, &["integrity", "lib.gbc"]).stderr;
    let digest = refusal.split_whitespace().find(|word| word.starts_with("sha256-")).unwrap();
    pin(&sandbox, &[("./lib.mjs", EMPTY), ("./lib.gbc", digest)]);
    sandbox.call(PINNED).prints(&[]);
    sandbox.call(PINNED_PREFER).prints(&["artifact"]);
    pin(&sandbox, &[("./lib.mjs", &format!("{EMPTY} {digest}"))]);
    sandbox.call(PINNED_PREFER).prints(&["artifact"]);
    pin(&sandbox, &[("./lib.mjs", &format!("{digest} sha512-wrong"))]);
    sandbox.call(PINNED_PREFER).stops_early(&["sha512-"]);
    pin(&sandbox, &[("./lib.mjs", "md5-weak")]);
    sandbox.call(PINNED).fails(2, &["sha256"]);
}

#[test]
fn no_spelling_gets_round_a_pin() {
    let sandbox = Sandbox::with(&[]);
    sandbox.ship("lib.js", &says("substitute"));
    pin(&sandbox, &[("./lib.mjs", EMPTY)]);
    for specifier in ["./lib", "./lib.js", "./lib.gbc", "./lib.gbc?query"] {
        import(&sandbox, specifier);
        sandbox.call(PINNED_PREFER).stops_early(&["integrity"]);
    }
}

#[cfg(unix)]
#[test]
fn the_module_root_holds_the_file_that_is_read() {
    let sandbox = with_modules(&["app/lib.mjs", "app-other/lib.mjs"], &[("app/main.mjs", "import './lib';")]);
    let run = |prefer: &str| sandbox.call(&format!("run {prefer} --module-root app app/main.mjs"));
    sandbox.call("bundle app-other").succeeds();
    sandbox.link("app/lib.gbc", "../app-other/lib.gbc");
    sandbox.link("app/linked.mjs", "../app-other/lib.mjs");
    run("").prints(&["app/lib.mjs"]);
    run("--prefer-bytecode").stops_early(&["outside the module root"]);
    sandbox.remove("app/lib.mjs");
    run("--prefer-bytecode").stops_early(&["outside the module root"]);
    for main in ["import './linked.mjs'", "import './lib.gbc'", "require('../app-other/lib.mjs')"] {
        sandbox.write("app/main.js", main);
        sandbox.call("run --module-root app app/main.js").stops_early(&["outside the module root"]);
    }
    sandbox.call("run --module-root app app-other/lib.mjs").stops_early(&["outside the module root"]);
}

#[test]
fn require_finds_packages_by_its_own_condition() {
    let sandbox = Sandbox::of(&[
        ("node_modules/a/package.json", r#"{ "exports": { "import": "./no.mjs", "require": "./yes.js" } }"#),
        (
            "node_modules/a/yes.js",
            "require('./setup'); module.exports = require('./data').text + globalThis.mark;",
        ),
        ("node_modules/a/setup.js", "globalThis.mark = '!';"),
        ("node_modules/a/data.json", r#"{ "text": "required" }"#),
        ("main.js", "console.log(require('a'), require.main === module);"),
    ]);
    sandbox.call("run main.js").prints(&["required! true"]);
    sandbox.call("bundle .").succeeds();
    ["main.js", "node_modules/a/yes.js", "node_modules/a/setup.js"]
        .iter()
        .for_each(|name| sandbox.remove(name));
    sandbox.call("run --prefer-bytecode main.gbc").prints(&["required! true"]);
}
