//! The profile and the goal that an artifact records.

use gbc_bytecode::{Compat, Goal};

use crate::sandbox::Sandbox;

fn compat_options() -> Vec<String> {
    Compat::OPTIONS.iter().map(|(_, name)| format!("--{name}")).collect()
}

#[test]
fn each_switch_is_recorded_by_itself() {
    let sandbox = Sandbox::with(&["a.js"]);
    let others = ["--no-jsx", "--strict-types", "--warning-unsupported-features"].map(String::from);
    for switch in compat_options().iter().chain(&others) {
        sandbox.call(&format!("bundle a.js --language=restricted {switch}")).succeeds();
        assert_eq!(
            sandbox.call("verify a.gbc").succeeds().stdout,
            format!("a.gbc: ok, version 96, goal script, profile --language=restricted {switch}\n")
        );
    }
}

#[test]
fn spellings_of_one_profile_give_the_same_bytes() {
    let sandbox = Sandbox::with(&["a.js"]);
    sandbox.call("bundle a.js -o default.gbc").succeeds();
    let all_ten = format!("--language=restricted {}", compat_options().join(" "));
    for spelling in ["--language=standard", "--compat-var --compat-var", &all_ten] {
        sandbox.call(&format!("bundle a.js {spelling}")).succeeds();
        assert_eq!(sandbox.read("a.gbc"), sandbox.read("default.gbc"), "{spelling}");
    }
    sandbox.call("bundle a.js --no-optimize").succeeds();
    assert_eq!(sandbox.artifact("a.gbc").profile(), sandbox.artifact("default.gbc").profile());
}

#[test]
fn a_form_that_is_off_names_its_switch() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("a.js", "var word = 1;");
    sandbox.call("bundle a.js --language=restricted").fails(1, &["--compat-var"]);
    assert_eq!(sandbox.call("bundle a.js --language=restricted --compat-var").succeeds().stderr, "");
    let warned = sandbox.call("bundle a.js --language=restricted --warning-unsupported-features").succeeds();
    assert!(
        warned.stderr.starts_with("a.js:1:1: warning: ") && warned.stderr.contains("--compat-var"),
        "{warned:?}"
    );
}

#[test]
fn the_settled_goal_is_recorded() {
    let sandbox = Sandbox::with(&["plain.js", "plain.mjs", "plain.cjs"]);
    sandbox.write("exports.js", "export {};");
    for (arguments, goal) in [
        ("plain.js", Goal::Script),
        ("exports.js", Goal::Module),
        ("plain.mjs", Goal::Module),
        ("plain.cjs", Goal::CommonJs),
        ("plain.js --source-type=module", Goal::Module),
        ("plain.js --source-type=commonjs", Goal::CommonJs),
        ("plain.mjs --source-type=script", Goal::Script),
    ] {
        sandbox.call(&format!("bundle {arguments} -o a.gbc")).succeeds();
        assert_eq!(sandbox.artifact("a.gbc").goal(), goal, "{arguments}");
    }
}
