//! `gbc.json`: discovery, precedence and confinement.

use gbc_bytecode::{Compat, Profile};
use serde_json::json;

use crate::sandbox::Sandbox;

fn project(output: &str) -> Sandbox {
    let sandbox =
        Sandbox::with(&["app/src/a/b/lib.js", "app/src/early.js", "app/dist/", "app-neighbour/kept.gbc"]);
    sandbox.write("app/gbc.json", json!({ "output": output }).to_string());
    sandbox
}

const BUNDLE: &str = "bundle app/src --config app/gbc.json";

#[test]
fn a_config_is_found_above_or_named() {
    for (directory, line) in [("app", "bundle src"), ("app/src/a", "bundle .."), (".", BUNDLE)] {
        let sandbox = project("dist");
        sandbox.call_in(directory, line.split(' ')).succeeds();
        assert_eq!(sandbox.files("app/dist"), ["a/b/lib.gbc", "early.gbc"]);
    }
}

#[test]
fn the_command_line_wins() {
    let sandbox = Sandbox::with(&["a.js"]);
    let config = "\u{feff}{\r\n\"language\": \"restricted\", \"compat-var\": true, \"no-jsx\": false,\r\n\
                  \"strict-types\": true, \"jobs\": 2\r\n}\r\n";
    sandbox.write("gbc.json", config);
    let typed = Profile { strict_types: true, ..Profile::default() };
    for (options, expected) in [
        ("", Profile { compat: Compat::VAR, ..typed }),
        ("--compat-asi", Profile { compat: Compat::VAR | Compat::ASI, ..typed }),
        ("--language standard", typed),
        ("--no-config", Profile::default()),
    ] {
        sandbox.call(&format!("bundle {options} -- a.js")).succeeds();
        assert_eq!(sandbox.artifact("a.gbc").profile(), expected, "{options}");
    }
    // `jobs` and its like belong to another subcommand.
    sandbox.call("disasm a.js").succeeds();
}

#[test]
fn a_bad_config_is_a_usage_error_that_names_it() {
    let sandbox = Sandbox::with(&["a.js"]);
    sandbox.refuses("bundle a.js --config absent.json", &["absent.json"]);
    for (text, cause) in [
        ("{", "line 1"),
        ("[]", "expected a map"),
        (r#"{ "langauge": "restricted" }"#, "`langauge`"),
        (r#"{ "config": "other.json" }"#, "`config`"),
        (r#"{ "language": "loose" }"#, "'loose'"),
        (r#"{ "strict-types": "yes" }"#, "true or false"),
        (r#"{ "jobs": [1] }"#, "a string or a number"),
        (r#"{ "output": 1 }"#, "a string"),
    ] {
        sandbox.write("gbc.json", text);
        sandbox.refuses("bundle a.js", &["gbc.json", cause]);
    }
}

#[test]
fn a_config_grants_no_permissions() {
    let sandbox = Sandbox::with(&["a.js"]);
    sandbox.write("gbc.json", r#"{ "allow-write": true }"#);
    assert!(sandbox.call("bundle a.js").succeeds().stderr.contains("`allow-write` is ignored"));
}

#[test]
fn a_configured_output_stays_in_the_configs_directory() {
    for output in ["../app-neighbour", "dist/../../app-neighbour"] {
        let sandbox = project(output);
        sandbox.refuses(BUNDLE, &["confined", "--output"]);
        sandbox.call_in("app", ["bundle", "src", "--output", output]).succeeds();
        assert_eq!(sandbox.files("app-neighbour"), ["a/b/lib.gbc", "early.gbc", "kept.gbc"]);
    }
}

#[test]
fn an_absolute_output_must_be_inside_too() {
    let sandbox = project("dist");
    let configure = |name| sandbox.write("app/gbc.json", json!({ "output": sandbox.path(name) }).to_string());
    configure("app-neighbour");
    sandbox.refuses(BUNDLE, &["confined"]);
    configure("app/dist");
    sandbox.call(BUNDLE).succeeds();
    assert_eq!(sandbox.files("app/dist"), ["a/b/lib.gbc", "early.gbc"]);
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_configured_output_outside() {
    for (output, link, target) in [
        ("build", "app/build", "../app-neighbour"),
        ("dist", "app/dist/a", "../../app-neighbour"),
        ("dist", "app/dist/a/b", "../../../app-neighbour"),
        ("dist", "app/dist/a/b/lib.gbc", "../../../../app-neighbour/kept.gbc"),
        ("dist", "app/dist/a/b/lib.gbc", "../../../../app-neighbour/absent.gbc"),
    ] {
        let sandbox = project(output);
        sandbox.link(link, target);
        sandbox.refuses(BUNDLE, &["confined"]);
    }
}

#[test]
fn a_configured_output_is_a_file_only_with_the_extension() {
    let single = "bundle app/src/early.js --config app/gbc.json";
    project("build").refuses(single, &["not an existing directory"]);
    let sandbox = project("build/main.gbc");
    sandbox.call(single).succeeds();
    assert_eq!(sandbox.files("app/build"), ["main.gbc"]);
}
