//! `gbc-jit run`: entries, errors, limits and options.

use assert_cmd::Command;

use crate::sandbox::{EXECUTABLE, PROGRAM, Sandbox};

const SAYS_GOAL: &str = "console.log(this === undefined ? 'module' : 'script');";

#[test]
fn an_entry_keeps_its_goal_as_an_artifact() {
    let sandbox = Sandbox::of(&[("a.js", SAYS_GOAL), ("b.mjs", SAYS_GOAL)]);
    sandbox.call("run a.js").prints(&["script"]);
    sandbox.call("run --source-type=module a.js").prints(&["module"]);
    sandbox.call("bundle a.js b.mjs").succeeds();
    sandbox.call("run a.gbc").prints(&["script"]);
    sandbox.call("run --source-type=module b.gbc").prints(&["module"]);
    sandbox.call("run --source-type=script b.gbc").stops_early(&["source-type"]);
    sandbox.call("run --strict-types b.gbc").stops_early(&["profile", "--strict-types"]);
}

#[test]
fn options_after_the_file_belong_to_the_program() {
    let sandbox = Sandbox::of(&[("main.js", "console.log(typeof gc)")]);
    sandbox.call("run --expose-gc main.js").prints(&["function"]);
    sandbox.call("run main.js --expose-gc --help word").prints(&["undefined"]);
    sandbox.call("run --unknown main.js").fails(2, &["--unknown"]);
}

#[test]
fn standard_input_may_be_source_or_an_artifact() {
    let sandbox = Sandbox::of(&[("lib.mjs", PROGRAM), ("main.mjs", "import './lib.mjs';")]);
    sandbox.call("bundle main.mjs").succeeds();
    for name in ["main.mjs", "main.gbc"] {
        let mut command = Command::new(EXECUTABLE);
        command.current_dir(sandbox.path(".")).args(["run", "-"]).write_stdin(sandbox.read(name));
        command.assert().success().stdout("ok\n");
    }
}

#[test]
fn awkward_files_run_like_clean_ones() {
    let main = "\u{feff}#!/usr/bin/env gbc-jit\r\nimport { url } from './é b.mjs';\r\nimport './%C3%A9%20b.mjs';\r\n\
                console.log(url.split('/').slice(-2).join('/'), (await import(url)).url === url);\r\n";
    let library = "\u{feff}console.log('runs'); export const { url } = import.meta;";
    let sandbox = Sandbox::of(&[("a #1/main.mjs", main), ("a #1/é b.mjs", library)]);
    sandbox.call_in(".", ["run", "a #1/main.mjs"]).prints(&["runs", "a%20%231/%C3%A9%20b.mjs true"]);
}

#[test]
fn an_uncaught_error_shows_its_stack_from_source_and_from_an_artifact() {
    let sandbox =
        Sandbox::of(&[("main.mjs", "function fail() {\n  throw new RangeError('too far');\n}\nfail();\n")]);
    let words = ["Uncaught RangeError: too far", "at fail (", "main.mjs:2:9)", "main.mjs:4:1"];
    sandbox.call("run main.mjs").stops_early(&words);
    sandbox.call("bundle main.mjs").succeeds();
    sandbox.remove("main.mjs");
    sandbox.call("run main.gbc").stops_early(&words);
}

#[test]
fn every_way_to_fail_exits_with_one() {
    let cases = [
        ("throw { code: 7 }", "Uncaught { code: 7 }"),
        ("Promise.reject(new Error('lost'))", "Uncaught (in promise) Error: lost"),
        ("queueMicrotask(() => { throw 'late' })", "Uncaught 'late'"),
        ("await new Promise(() => {})", "never settled"),
        ("\nlet x = ;", "main.js:2:9"),
        ("import 'absent'", "cannot find the module 'absent'"),
        ("(function f() { f() })()", "RangeError"),
        ("throw new Proxy({}, { get() { throw 1 } })", "Uncaught Proxy({})"),
    ];
    for (source, message) in cases {
        Sandbox::of(&[("main.js", source)]).call("run main.js").stops_early(&[message]);
    }
    let sandbox = Sandbox::with(&["folder/"]);
    sandbox.call("run absent.js").stops_early(&["cannot read absent.js"]);
    sandbox.call("run folder").stops_early(&["cannot read folder"]);
}

#[test]
fn a_rejection_that_is_handled_in_a_later_job_is_no_error() {
    let source = "const p = Promise.reject(1); await null; await p.catch(() => console.log('handled'));";
    Sandbox::of(&[("main.mjs", source)]).call("run main.mjs").prints(&["handled"]);
}

#[test]
fn limits_cannot_be_caught() {
    let guarded = |body| {
        format!("try {{ {body} }} catch {{ console.log('caught') }} finally {{ console.log('finally') }}")
    };
    let cases = [
        ("--timeout=30", "for (;;);", "--timeout"),
        ("--timeout=30", "for (;;) await null;", "--timeout"),
        ("--max-memory=16M", "for (const all = [];;) all.push({ all });", "--max-memory"),
        ("--max-memory=16M", "for (;;) process.nextTick(Object);", "--max-memory"),
        // The parser's stack is not counted, so only the watch on the process sees it.
        ("--max-memory=64M", "eval('<!-- `\\n' + '('.repeat(3e6));", "--max-memory"),
    ];
    for (option, body, advice) in cases {
        let finished = Sandbox::of(&[("main.mjs", &guarded(body))]).call(&format!("run {option} main.mjs"));
        assert_eq!(finished.fails(3, &[advice]).stdout, "");
    }
}

#[test]
fn bad_option_values_are_usage_errors() {
    let sandbox = Sandbox::with(&["main.js"]);
    for option in
        ["--max-memory=lots", "--max-memory=99999999999999G", "--alias=x", "--timeout=-1", "--tier=fast"]
    {
        sandbox.refuses(&format!("run {option} main.js"), &["invalid value"]);
    }
    sandbox.refuses("run --module-root=absent main.js", &["absent"]);
    sandbox.refuses("run --import-map=main.js main.js", &["import map"]);
}

#[test]
fn a_config_sets_options_of_run() {
    let config = r#"{ "expose-gc": true, "max-memory": "64M", "alias": ["lib=./lib.mjs"] }"#;
    let sandbox = Sandbox::of(&[
        ("gbc.json", config),
        ("lib.mjs", "console.log(typeof gc)"),
        ("main.mjs", "import 'lib'"),
    ]);
    sandbox.call("run main.mjs").prints(&["function"]);
}

#[test]
fn colour_can_be_forced_into_a_pipe() {
    let mut command = Command::new(EXECUTABLE);
    command.args(["run", "-"]).env("FORCE_COLOR", "1").write_stdin("console.log('n', 1)");
    command.assert().success().stdout("n \x1b[33m1\x1b[39m\n");
}

#[test]
fn the_console_loses_nothing_to_a_stream_that_does_not_block() {
    let sandbox = Sandbox::of(&[("main.js", "console.log('x'.repeat(1 << 22))")]);
    let (reader, writer) = std::os::unix::net::UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    let mut child = std::process::Command::new(EXECUTABLE)
        .arg("run")
        .arg(sandbox.path("main.js"))
        .stdout(std::os::fd::OwnedFd::from(writer))
        .spawn()
        .unwrap();
    assert_eq!(std::io::read_to_string(reader).unwrap().len(), (1 << 22) + 1);
    assert!(child.wait().unwrap().success());
}

#[test]
fn warnings_and_errors_go_to_standard_error() {
    let sandbox =
        Sandbox::of(&[("main.js", "console.warn('w'); console.error('e'); console.assert(0, 'a'); var x;")]);
    let finished =
        sandbox.call("run --language=restricted --warning-unsupported-features main.js").prints(&[]);
    assert!(
        finished.stderr.contains("--compat-var") && finished.stderr.ends_with("w\ne\nAssertion failed: a\n")
    );
}

#[test]
fn the_conformance_host_is_opt_in() {
    let source = "const other = $262.createRealm(); other.evalScript('var x = []');
                  const buffer = new ArrayBuffer(1); $262.detachArrayBuffer(buffer); Promise.reject();
                  print([other.global.x instanceof Array, typeof x, buffer.detached, $262.global === this]);";
    let sandbox = Sandbox::of(&[("main.js", source)]);
    sandbox.call("run --test262 main.js").prints(&["false,undefined,true,true"]);
    sandbox.call("run main.js").stops_early(&["ReferenceError"]);
}

#[test]
fn an_asynchronous_wait_keeps_the_program_alive() {
    let source =
        "console.log(await Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5).value);";
    Sandbox::of(&[("main.mjs", source)]).call("run main.mjs").prints(&["timed-out"]);
}

#[test]
fn the_example_runs_from_its_artifact() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("tally.mjs", include_str!("../../examples/tally.mjs"));
    sandbox.ship("word-count.mjs", include_str!("../../examples/word-count.mjs"));
    let lines = ["the        ######### 9", "and        ### 3", "bytecode   ### 3", "runs       ## 2"];
    sandbox.call("run word-count.gbc").prints(&lines);
}
