//! The program as a process: its arguments, standard streams, signals and exit code.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use assert_cmd::Command;

use crate::sandbox::{EXECUTABLE, Finished, Sandbox};

fn run(options: &str, program: &str) -> Finished {
    Sandbox::of(&[("main.mjs", program)]).call(&format!("run {options} main.mjs"))
}

#[test]
fn the_program_gets_its_arguments() {
    let sandbox =
        Sandbox::of(&[("main.cjs", "console.log(process.argv[1] === __filename, ...process.argv.slice(2))")]);
    sandbox.call("run main.cjs -A one --two").prints(&["true -A one --two"]);
}

#[test]
fn the_program_chooses_its_exit_code() {
    let listen = "process.on('exit', (code) => console.log(code));";
    let cases = [
        ("process.exitCode = 4", 4, "4\n"),
        ("setTimeout(() => process.exit(5)); setTimeout(() => {}, 1e7)", 5, "5\n"),
        ("process.on('exit', () => (process.exitCode = 6))", 6, "0\n"),
        ("process.exitCode = 4; await null; process.exit(0)", 0, "0\n"),
        ("setImmediate(() => null.x); setImmediate(() => console.log('later'))", 1, "1\n"),
        ("setImmediate(async () => null.x)", 1, "1\n"),
        ("await new Promise(() => {})", 1, "1\n"),
    ];
    for (program, code, printed) in cases {
        assert_eq!(run("", &format!("{listen}{program}")).fails(code, &[]).stdout, printed, "{program}");
    }
}

#[test]
fn the_time_limit_ends_a_program_that_waits() {
    let programs = [
        "setTimeout(() => {}, 1e7)",
        "setImmediate(function again() { setImmediate(again) })",
        "process.nextTick(function again() { process.nextTick(again) })",
        "(await import('node:net')).createServer().listen(0, '127.0.0.1')",
        "(await import('node:child_process')).spawnSync('sleep', ['100'])",
    ];
    for program in programs {
        run("-A --timeout=200", program).fails(3, &["time limit"]);
    }
}

#[test]
fn standard_input_is_a_stream() {
    let sandbox = Sandbox::of(&[("echo.js", "process.stdin.pipe(process.stdout)")]);
    let input = "line\n".repeat(100_000);
    let mut command = Command::new(EXECUTABLE);
    command
        .arg("run")
        .arg(sandbox.path("echo.js"))
        .write_stdin(input.clone())
        .assert()
        .success()
        .stdout(input);
}

#[test]
fn a_paused_input_lets_the_program_end() {
    let sandbox =
        Sandbox::of(&[("main.js", "process.stdin.resume(); setTimeout(() => process.stdin.pause(), 5)")]);
    let mut command = std::process::Command::new(EXECUTABLE);
    command.args(["run", "--timeout=60000"]).arg(sandbox.path("main.js")).stdin(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let _open = child.stdin.take();
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_signal_ends_the_program_once_its_listener_is_gone() {
    let program = "const send = () => process.kill(process.pid, 'SIGTERM');
                   process.once('SIGTERM', () => { console.log('heard'); send() });
                   setTimeout(() => {}, 60000); send();";
    let output =
        Command::new(EXECUTABLE).args(["run", "--no-config", "-"]).write_stdin(program).output().unwrap();
    assert_eq!((output.status.signal(), &output.stdout[..]), (Some(15), &b"heard\n"[..]));
}

#[test]
fn an_unsupported_module_fails_only_when_it_is_used() {
    let program = "import { createSocket } from 'node:dgram'; import * as vm from 'vm';
                   try { vm.runInNewContext('') } catch (error) { console.log(error.code) }
                   createSocket('udp4');";
    assert_eq!(run("", program).fails(1, &["node:dgram", "not supported"]).stdout, "ERR_NOT_SUPPORTED\n");
    run("", "import 'node:nothing'").stops_early(&["no such built-in module"]);
    run("", "import { nothing } from 'node:fs'").stops_early(&["nothing"]);
}

#[test]
fn the_library_runs_under_any_profile() {
    run("--language=restricted", "import { EOL } from 'os'; console.log(EOL.length);").prints(&["1"]);
}
