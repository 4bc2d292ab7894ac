//! `gbc-jit compile` and its executables.

use crate::sandbox::{Finished, Sandbox};

const HOT_LOOP: &str = "const square = (n) => n * n;
    let sum = 0;
    for (let i = 0; i < 500; i++) sum += square(i);
    console.log(sum);";

fn start(sandbox: &Sandbox, line: &str) -> Finished {
    let (name, words) = line.split_once(' ').unwrap_or((line, ""));
    sandbox.start(&sandbox.path(name), ".", words.split_whitespace())
}

#[test]
fn an_executable_holds_its_whole_graph() {
    let main = "import { name } from 'pack';
        import data from '../data.json' with { type: 'json' };
        import { sep } from 'node:path';
        const { late } = await import('./late.ts');
        const failure = (promise) => promise.catch((error) => error.name);
        console.log(name, data.n, late, sep, process.argv.slice(2).join());
        console.log(await failure(import('./broken.mjs')), await failure(import('./absent.mjs')));";
    let pack = "let optional; try { optional = require('absent'); } catch { optional = 'none'; }
        exports.name = (() => require('./part'))() + require('./part.json') + optional;";
    let sandbox = Sandbox::of(&[
        ("app/src/main.mjs", main),
        ("app/src/late.ts", "export const late: string = 'late';"),
        ("app/src/broken.mjs", "let let;"),
        ("app/data.json", r#"{"n":1}"#),
        ("app/node_modules/pack/package.json", r#"{"exports":"./lib.cjs"}"#),
        ("app/node_modules/pack/lib.cjs", pack),
        ("app/node_modules/pack/part.js", "module.exports = 'part';"),
        ("app/node_modules/pack/part.json", "7"),
    ]);
    let expected = sandbox.call("run app/src/main.mjs --help b").succeeds().stdout;
    assert!(expected.starts_with("part7none 1 late / --help,b\nSyntaxError"), "{expected}");
    sandbox.call("compile app/src/main.mjs --output bïn/tool").prints(&[]);
    std::fs::remove_dir_all(sandbox.path("app")).unwrap();
    assert_eq!(start(&sandbox, "bïn/tool --help b").succeeds().stdout, expected);
}

#[test]
fn it_has_the_permissions_and_limits_that_it_was_given() {
    let main = "console.log(process.env.HOME !== undefined);
        try { require('fs').readFileSync('main.cjs'); } catch (error) { console.log(error.message.includes('--allow-read')); }
        for (;;);";
    let sandbox = Sandbox::of(&[("main.cjs", main)]);
    sandbox.call("compile main.cjs -o tool --allow-env --timeout 1000").succeeds();
    assert_eq!(start(&sandbox, "tool -A").fails(3, &["time"]).stdout, "true\ntrue\n");
}

#[test]
fn nothing_is_run_unless_asked_and_a_failure_writes_nothing() {
    let sandbox = Sandbox::of(&[
        ("main.mjs", "console.log('ran'); throw new Error('boom');"),
        ("lost.mjs", "import './absent.mjs';"),
        ("gbc.json", r#"{"train-entry":true,"train":["main.mjs"]}"#),
    ]);
    sandbox.call("compile main.mjs -o tool").prints(&[]);
    start(&sandbox, "tool").fails(1, &["boom", "main.mjs:1:27"]);
    sandbox.call("compile main.mjs -o trained --train-entry").fails(1, &["boom"]);
    sandbox.call("compile lost.mjs -o lost").stops_early(&["absent.mjs"]);
    sandbox.call("compile main.mjs -o main.mjs").fails(2, &["one of the inputs"]);
    assert_eq!(sandbox.files("."), ["gbc.json", "lost.mjs", "main.mjs", "tool"]);
}

#[test]
fn the_same_inputs_give_the_same_bytes_wherever_they_are() {
    let compiled = |options: &str| {
        let sandbox = Sandbox::of(&[("main.mjs", include_str!("lying-profile.mjs"))]);
        sandbox.call(&format!("compile main.mjs -o tool {options}")).succeeds();
        sandbox.read("tool")
    };
    for options in ["", "--train-entry"] {
        assert!(compiled(options) == compiled(options), "{options}");
    }
}

#[test]
fn a_profile_survives_edits_elsewhere() {
    let edited = format!("function other() {{ return 'new text'; }} {HOT_LOOP} other();");
    let sandbox = Sandbox::of(&[("old.mjs", HOT_LOOP), ("main.mjs", &edited)]);
    sandbox.call("compile main.mjs -o tool --train old.mjs --jit-log").succeeds();
    let log = start(&sandbox, "tool").prints(&["41541750"]).stderr;
    assert!(log.contains("bind square"), "{log}");
}

#[test]
fn trained_patterns_are_found_by_source_and_flags() {
    let main = "const [source, flags] = process.argv.slice(2);
        console.log('ab AB aab '.repeat(200).match(new RegExp(source, flags)).length);";
    let sandbox = Sandbox::of(&[("main.mjs", main)]);
    let log =
        |tier| sandbox.call(&format!("run --jit-log --tier {tier} main.mjs a+b g")).prints(&["400"]).stderr;
    assert!(log("jit").contains("compile /a+b/g for Latin1") && log("interp").is_empty());
    sandbox.call("compile main.mjs -o tool --train-entry --jit-log -- a+b g").succeeds();
    assert!(start(&sandbox, "tool a+b g").prints(&["400"]).stderr.contains("bind /a+b/g for Latin1"));
    for (line, count) in [("tool a+b gi", "600"), ("tool aab g", "200")] {
        assert!(!start(&sandbox, line).prints(&[count]).stderr.contains("bind /"));
    }
    start(&sandbox, "tool a+( g").fails(1, &["SyntaxError"]);
}

#[test]
fn generic_code_gives_way_to_the_jit() {
    let sandbox = Sandbox::of(&[("main.mjs", &HOT_LOOP.replace("500", "30000"))]);
    sandbox.call("compile main.mjs -o tool --jit-log --tier jit").succeeds();
    let log = start(&sandbox, "tool").prints(&["8999550005000"]).stderr;
    assert!(log.contains("bind square"), "{log}");
}

#[test]
fn a_profile_that_lies_changes_no_result() {
    let sandbox = Sandbox::of(&[("main.mjs", include_str!("lying-profile.mjs"))]);
    sandbox.call("compile main.mjs -o tool --train-entry --jit-log -- honest").succeeds();
    let log = start(&sandbox, "tool honest").succeeds().stderr;
    for job in ["fields", "grow", "lists", "numbers", "texts", "counters", "closures"] {
        assert!(
            log.contains(&format!("bind {job} ")) && !log.contains(&format!("refuse {job} ")),
            "{job}: {log}"
        );
    }
    for lie in sandbox.call("run main.mjs list").succeeds().stdout.split_whitespace() {
        for moment in ["early", "late"] {
            let expected =
                sandbox.call(&format!("run --tier=interp main.mjs {lie} {moment}")).succeeds().stdout;
            assert_eq!(
                start(&sandbox, &format!("tool {lie} {moment}")).succeeds().stdout,
                expected,
                "{lie} {moment}"
            );
        }
    }
}

#[test]
fn an_executable_that_is_cut_short_says_so() {
    let sandbox = Sandbox::of(&[("main.mjs", HOT_LOOP)]);
    sandbox.call("compile main.mjs -o tool").succeeds();
    let size = sandbox.path("tool").metadata().unwrap().len();
    // Another process does the writing, so that no child of this one inherits the file while it is open.
    let mut truncate = std::process::Command::new("truncate");
    assert!(
        truncate.arg(format!("--size={}", size - 1)).arg(sandbox.path("tool")).status().unwrap().success()
    );
    start(&sandbox, "tool").stops_early(&["cut short"]);
}
