//! What errors, profiles and logs say of the source.

use assert_cmd::Command;
use serde_json::Value;

use crate::sandbox::{EXECUTABLE, Sandbox};

#[test]
fn the_caret_is_at_the_original_place() {
    let cases = [
        (
            "a.ts",
            "type T = 1;\r\nconst n: T = 1, é: any = null; é.x",
            "2 | const n: T = 1, é: any = null; é.x\n  |",
            34,
        ),
        (
            "b.tsx",
            "\u{feff}const p = <a b={(null as any).x} />",
            "1 | const p = <a b={(null as any).x} />\n  |",
            31,
        ),
        ("c.js", "'日本';\tthrow 1", "1 | '日本';    throw 1\n  |", 12),
        (
            "d.js",
            "const e = Error('\x1b'); e.stack;\nthrow e",
            "1 | const e = Error('\u{fffd}'); e.stack;\n  |",
            11,
        ),
        ("e.mjs", "import './f.js'", "2 | let = = 1\n  |", 7),
    ];
    let sandbox = Sandbox::of(&[("f.js", "\nlet = = 1")]);
    sandbox.write("node_modules/react/jsx-runtime.js", "exports.jsx = () => {}");
    for (name, source, line, column) in cases {
        sandbox.write(name, source);
        sandbox.call(&format!("run {name}")).stops_early(&[&format!("{line}{}^\n", " ".repeat(column))]);
    }
    sandbox.call("bundle f.js").stops_early(&["f.js:2:7: SyntaxError", "2 | let = = 1\n  |       ^"]);
}

#[test]
fn a_long_line_is_cut_and_an_artifact_has_only_its_stack() {
    let sandbox = Sandbox::of(&[("a.js", &format!("{0} null.x; {0}", "0;".repeat(5000)))]);
    assert!(sandbox.call("run a.js").fails(1, &["1 | …", "null.x; 0;", "…\n"]).stderr.len() < 600);
    sandbox.call("bundle a.js").succeeds();
    assert!(!sandbox.call("run a.gbc").fails(1, &["a.js:1:10007"]).stderr.contains('^'));
}

#[test]
fn a_report_has_causes_and_async_callers() {
    let source =
        "async function inner() { await 0; throw new Error('outer', { cause: new TypeError('why') }) }
        async function outer() { await inner() }
        await outer()";
    Sandbox::of(&[("a.mjs", source)]).call("run a.mjs").stops_early(&[
        "at inner (",
        "at async outer (",
        "[cause]: TypeError: why",
    ]);
}

#[test]
fn colour_needs_a_terminal_or_a_request() {
    let has_colour = |variables: &[(&str, &str)]| {
        let mut command = Command::new(EXECUTABLE);
        command.args(["eval", "null.x"]).env_remove("FORCE_COLOR").envs(variables.iter().copied());
        command.output().unwrap().stderr.contains(&0x1b)
    };
    assert_eq!([has_colour(&[]), has_colour(&[("FORCE_COLOR", "1")])], [false, true]);
}

#[test]
fn a_misspelt_option_or_key_gets_a_suggestion() {
    let sandbox = Sandbox::with(&["a.js"]);
    sandbox.refuses("run --tiemout=1 a.js", &["'--timeout'"]);
    sandbox.write("gbc.json", r#"{ "maxMemory": "1G" }"#);
    sandbox.refuses("run a.js", &["did you mean `max-memory`?"]);
}

/// Each step spends far longer in `leaf` than anywhere else, and there are enough of them for any machine to be sampled.
#[test]
fn a_profile_finds_a_function_in_each_tier_even_if_it_is_inlined() {
    let source = "const text = JSON.stringify(Array(20000).fill(1.5));
        function leaf() { return JSON.parse(text).length }
        function caller() { return leaf() + 1 }
        for (const end = Date.now() + 300; Date.now() < end;) caller();
        process.exit(5)";
    let sandbox = Sandbox::of(&[("a.mjs", source)]);
    for tier in ["interp", "jit"] {
        sandbox.call(&format!("run --cpu-prof --tier={tier} a.mjs")).fails(5, &["Wrote a.cpuprofile"]);
        let profile: Value = serde_json::from_slice(&sandbox.read("a.cpuprofile")).unwrap();
        let list = |value: &Value| value.as_array().unwrap().clone();
        let nodes = list(&profile["nodes"]);
        let named = |name| nodes.iter().find(|node| node["callFrame"]["functionName"] == name).unwrap();
        assert!(list(&named("caller")["children"]).contains(&named("leaf")["id"]));
        assert_eq!(named("leaf")["callFrame"]["lineNumber"], 1);
        assert!(list(&profile["samples"]).contains(&named("leaf")["id"]));
        assert_eq!(list(&profile["samples"]).len(), list(&profile["timeDeltas"]).len());
    }
}

#[test]
fn the_jit_log_ends_with_the_lines_that_lost_most() {
    let source = "function f(a, b) {\n  return a + b;\n}\nfor (let n = 0; n < 100; n++) f([], {});";
    let log = Sandbox::of(&[("a.js", source)]).call("run --tier=jit --jit-log a.js").succeeds().stderr;
    let summary: Vec<_> = log.lines().skip_while(|line| !line.contains("summary")).collect();
    assert!(summary[1].contains(" f (") && summary[2].contains("line 2 called binary: 9"), "{log}");
}

/// The read blocks in the system, where no poll can reach it.
#[test]
fn a_timeout_ends_a_step_that_cannot_be_interrupted() {
    let mut command = std::process::Command::new(EXECUTABLE);
    command.args(["eval", "--timeout=300", "require('node:fs').readFileSync(0)"]);
    let mut child =
        command.stdin(std::process::Stdio::piped()).stderr(std::process::Stdio::null()).spawn().unwrap();
    let _open = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}
