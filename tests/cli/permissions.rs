//! What `--allow-*` grants, and what stays denied.

use std::net::TcpListener;

use assert_cmd::Command;

use crate::sandbox::{EXECUTABLE, Sandbox};

/// Runs each expression, and prints `ok`, the kind of permission that it lacked, or the code of its error.
fn attempts(sandbox: &Sandbox, options: &str, cases: &[(&str, &str)]) {
    let actions: Vec<_> = cases.iter().map(|(expression, _)| format!("async () => {expression}")).collect();
    let program = format!(
        "import fs from 'node:fs'; import net from 'node:net'; import child from 'node:child_process';
         import {{ once }} from 'node:events'; import {{ createRequire }} from 'node:module';
         for (const action of [{}])
             console.log(await action().then(() => 'ok', (it) => it.permission ?? it.code));",
        actions.join(",\n")
    );
    sandbox.write("app/main.mjs", program);
    let expected: Vec<_> = cases.iter().map(|&(_, expected)| expected).collect();
    sandbox.call(&format!("run {options} app/main.mjs")).prints(&expected);
}

#[test]
fn a_refusal_names_its_flag() {
    let sandbox = Sandbox::with(&["file"]);
    let cases = [
        ("require('fs').readFileSync('file')", "--allow-read="),
        ("require('fs').writeFileSync('file', '')", "--allow-write="),
        ("require('net').createServer().listen(0, '127.0.0.1').close()", "--allow-net=127.0.0.1:0"),
        ("require('child_process').execFileSync('true')", "--allow-run=true"),
        ("process.env.PATH", "--allow-env=PATH"),
    ];
    for (program, flag) in cases {
        sandbox.write("main.cjs", program);
        sandbox.call("run main.cjs").fails(1, &[flag, "ERR_ACCESS_DENIED"]);
        sandbox.call("run -A main.cjs").succeeds();
    }
}

#[test]
fn paths_are_checked_where_they_lead() {
    let sandbox = Sandbox::with(&["data/a", "data-private/a", "out/", "secret"]);
    sandbox.link("data/link", "../secret");
    sandbox.link("data/folder", "../data-private");
    sandbox.link("out/dangling", "../made");
    sandbox.link("out/up", "..");
    sandbox.link("alias", "data");
    let before = sandbox.tree("data-private");
    let cases = [
        ("fs.readFileSync('data/a')", "ok"),
        ("fs.promises.readFile('alias/a')", "ok"),
        ("fs.readFileSync('data/missing')", "ENOENT"),
        ("fs.lstatSync('data/link')", "ok"),
        ("fs.readFileSync('data/link')", "read"),
        ("fs.promises.readFile('data/../secret')", "read"),
        ("fs.readFileSync('data-private/a')", "read"),
        ("fs.readFileSync('data/folder/../secret')", "read"),
        ("fs.lstatSync('data/folder/')", "read"),
        ("fs.existsSync('secret')", "read"),
        ("process.chdir('data-private')", "read"),
        ("fs.writeFileSync('out/new', '')", "ok"),
        ("fs.openSync('out/new', 'r+')", "read"),
        ("fs.writeFileSync('out/dangling', '')", "write"),
        ("fs.mkdirSync('made/../out/x', { recursive: true })", "write"),
        ("fs.rmSync('out/up/data-private', { recursive: true })", "write"),
        ("fs.openSync('data/a', fs.constants.O_TRUNC)", "write"),
        ("fs.fchmodSync(fs.openSync('data/a'), 0)", "write"),
        ("fs.linkSync('data/a', 'out/hard')", "write"),
        ("fs.renameSync('secret', 'out/moved')", "read"),
        ("fs.copyFileSync('data/link', 'out/copy')", "read"),
        ("fs.unlinkSync('out/up')", "ok"),
        ("fs.fstatSync(3)", "EBADF"),
    ];
    attempts(&sandbox, "--allow-read=data --allow-write=out", &cases);
    assert!(!sandbox.path("made").exists());
    assert_eq!(sandbox.tree("data-private"), before);
}

#[test]
fn the_network_is_granted_by_host_and_port() {
    let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [granted, other] = listeners.each_ref().map(|listener| listener.local_addr().unwrap().port());
    let connect = |port, host| format!("once(net.connect({port}, '{host}').unref(), 'connect')");
    let cases = [
        (&*connect(granted, "127.0.0.1"), "ok"),
        (&connect(other, "127.0.0.1"), "net"),
        (&connect(granted, "localhost"), "net"),
        ("once(net.createServer().listen(0, '127.0.0.1'), 'listening')", "net"),
        ("once(net.createServer().listen('socket'), 'listening')", "read"),
    ];
    attempts(&Sandbox::with(&[]), &format!("--allow-net=127.0.0.1:{granted}"), &cases);
}

#[test]
fn programs_are_granted_by_where_they_are() {
    let sandbox = Sandbox::with(&[]);
    sandbox.link("bin/true", EXECUTABLE);
    let cases = [
        ("child.execFileSync('true')", "ok"),
        ("child.execSync('true')", "run"),
        ("child.spawn('false')", "run"),
        ("child.execFileSync('true', { env: { PATH: 'bin' } })", "run"),
        ("child.execFileSync('true', { env: { LD_PRELOAD: 'x.so' } })", "ERR_ACCESS_DENIED"),
        ("process.kill(process.ppid, 0)", "ERR_ACCESS_DENIED"),
        ("process.kill(process.pid, 0)", "ok"),
    ];
    attempts(&sandbox, "--allow-run=true", &cases);
}

#[test]
fn the_environment_shows_only_what_is_granted() {
    let program = "
        console.log(JSON.stringify(Object.keys(process.env).sort()),
            process.env.UNSET, 'SECRET' in process.env);
        try { process.env.SECRET } catch (error) { console.log(error.resource) }
        process.env.SECRET = 'own';
        console.log(process.env.SECRET);";
    let variables = [("NODE_ENV", "a"), ("APP_PORT", "b"), ("NAME", "c"), ("SECRET", "d")];
    let mut command = Command::new(EXECUTABLE);
    command.args(["run", "--no-config", "--allow-env=APP_*,NAME", "-"]).env_clear().envs(variables);
    let expected = "[\"APP_PORT\",\"NAME\",\"NODE_ENV\"] undefined false\nSECRET\nown\n";
    command.write_stdin(program).assert().success().stdout(expected);

    let read = "fs.readFileSync('/proc/self/environ')";
    attempts(&Sandbox::with(&[]), "--allow-read", &[(read, "ERR_ACCESS_DENIED")]);
}

#[test]
fn a_computed_specifier_stays_in_the_project() {
    let sandbox = Sandbox::of(&[
        ("app/package.json", "{}"),
        ("app/inside.mjs", ""),
        ("written.mjs", ""),
        ("outside.mjs", ""),
        ("secret.json", "{}"),
        ("node_modules/hoisted/index.js", ""),
    ]);
    let cases = |outside| {
        [
            ("import(['./inside', 'mjs'].join('.'))", "ok"),
            ("import('../written.mjs')", "ok"),
            ("import(['hois', 'ted'].join(''))", "ok"),
            ("import(['../outside', 'mjs'].join('.'))", outside),
            ("eval(`import('${['../outside', 'mjs'].join('.')}')`)", outside),
            ("createRequire(import.meta.url)(['hoisted/../../secret', 'json'].join('.'))", outside),
        ]
    };
    attempts(&sandbox, "", &cases("read"));
    attempts(&sandbox, "--allow-read=.", &cases("ok"));
}
