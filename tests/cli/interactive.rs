//! `gbc-jit eval` and `gbc-jit repl`.

use assert_cmd::Command;
use assert_cmd::assert::Assert;

use crate::sandbox::{EXECUTABLE, Sandbox};

fn repl(lines: &[&str]) -> Assert {
    Command::new(EXECUTABLE).args(["repl", "--no-config"]).write_stdin(lines.join("\n") + "\n").assert()
}

#[test]
fn eval_prints_the_last_value_if_asked() {
    let sandbox = Sandbox::of(&[("lib.mjs", "export default 7")]);
    let eval = |words: &[&str]| sandbox.call_in(".", ["eval"].iter().chain(words).copied());
    eval(&["1 + 1"]).prints(&[]);
    eval(&["--print", "({ text: 'a' })"]).prints(&["{ text: 'a' }"]);
    eval(&["-p", "process.argv[2]", "--word"]).prints(&["--word"]);
    eval(&["-p", "import n from './lib.mjs'; await n"]).prints(&["7"]);
    eval(&["-p", "require('node:path').sep"]).prints(&["/"]);
    eval(&["null.x"]).stops_early(&["TypeError", "1 | null.x"]);
}

#[test]
fn an_entry_may_take_several_lines() {
    let lines = [
        "function f(x) {",
        "return x + 1",
        "}",
        "f(",
        "1)",
        "`a${1}",
        "b`",
        "/* c",
        "*/ _",
        "{ d: require('node:path').sep }",
    ];
    repl(&lines).success().stdout("undefined\n2\n'a1\\nb'\n'a1\\nb'\n{ d: '/' }\n").stderr("");
}

#[test]
fn declarations_outlast_an_entry_that_waits() {
    let lines = [
        "const { a, b: [b] } = await { a: 1, b: [2] }; class C { static c = 3 } function d() { return 4 }",
        "import path, { sep as e } from 'node:path'; import * as os from 'node:os'",
        "for await (const n of [a]) console.log(n, b, C.c, d(), e, path.sep, typeof os.EOL)",
        "await (new Promise((resolve) => process.nextTick(resolve, 5)))",
        "await 0, Promise.resolve(6)",
    ];
    repl(&lines).success().stdout("undefined\nundefined\n1 2 3 4 / / string\nundefined\n5\nPromise { 6 }\n");
}

#[test]
fn only_an_exit_ends_the_session() {
    let lines = [
        "null.x",
        "1 +* 2",
        "'open",
        "await Promise.reject(new RangeError('no'))",
        "7",
        "process.exit(4)",
        "8",
    ];
    let errors = String::from_utf8(repl(&lines).code(4).stdout("7\n").get_output().stderr.clone()).unwrap();
    assert_eq!(errors.matches("error: Uncaught").count(), 4, "{errors}");
    repl(&["1", ".exit", "2"]).success().stdout("1\n");
    assert!(String::from_utf8_lossy(&repl(&["[1,"]).success().get_output().stderr).contains("SyntaxError"));
}
