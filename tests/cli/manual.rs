//! Runs the examples of the README, the manual and the help. Those in Rust are documentation tests.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use assert_cmd::Command;

use crate::sandbox::{EXECUTABLE, Sandbox};

/// A server would never end and may listen anywhere, so only its options are checked. A benchmark makes one run.
const STAND_IN: &str = r#"#!/bin/bash
case $1 in
  serve) for word; do [ "$word" = -- ] && break; words+=("$word"); done; exec "$REAL" "${words[@]}" --help ;;
  bench) shift; exec "$REAL" bench --runs=1 "$@" ;;
esac
exec "$REAL" "$@"
"#;
const RIVAL: &str = "#!/bin/bash\nexec \"$REAL\" run \"${@: -1}\"\n";

fn project(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = project(page);
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map(String::from)
        .collect()
}

/// Holds the files that the examples name.
fn workspace() -> Sandbox {
    let sources =
        ["main.js", "main.mjs", "main.ts", "app.mjs", "src/a.js", "node_modules/smol-toml/dist/a.js"];
    let sandbox = Sandbox::with(&[&sources[..], &[".config/fish/completions/"]].concat());
    sandbox.call("bundle main.js app.mjs").succeeds();
    for example in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")).unwrap() {
        let name = format!("examples/{}", example.unwrap().file_name().display());
        name.ends_with(".mjs").then(|| sandbox.write(&name, project(&name)));
    }
    for (name, script) in [("bin/gbc-jit", STAND_IN), ("bin/node", RIVAL), ("bin/deno", RIVAL)] {
        sandbox.write(name, script);
        fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    sandbox
}

fn run(script: &str) {
    let sandbox = workspace();
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-e", "-o", "pipefail", "-c", script]).current_dir(sandbox.path(".")).write_stdin("");
    shell.env("PATH", path).env("REAL", EXECUTABLE).env("HOME", sandbox.path(".")).assert().success();
}

#[test]
fn the_commands_of_the_manual_succeed() {
    for page in [
        "README.md",
        "docs/cli.md",
        "docs/deployment.md",
        "docs/executables.md",
        "docs/host.md",
        "docs/modules.md",
        "docs/profiling.md",
    ] {
        let scripts = blocks(page, "sh").join("").replace("cargo run --release --", "gbc-jit");
        let lines: Vec<_> =
            scripts.lines().filter(|line| !line.starts_with("cargo") && !line.starts_with("perf")).collect();
        assert!(!lines.is_empty(), "{page}");
        run(&lines.join("\n").replace(" && ", "\n"));
    }
}

#[test]
fn the_commands_of_the_help_succeed() {
    for subcommand in ["", "run", "eval", "serve", "bundle", "compile", "bench", "completions"] {
        let help = Sandbox::with(&[]).call(&format!("{subcommand} --help")).succeeds().stdout;
        run(&help.split_once("Examples:").unwrap().1.replace(" && ", "\n"));
    }
}

#[test]
fn the_code_and_the_configs_of_the_manual_work() {
    let sandbox = workspace();
    let eval = |code: &str| sandbox.call_in(".", ["eval", "--print", code]);
    eval(&blocks("docs/intl.md", "js")[0]).prints(&["1.234,50\u{a0}€"]);

    sandbox.write("app.mjs", &blocks("docs/deployment.md", "js")[0]);
    let ask = |file, request| {
        let fetch = format!("(await import('{file}')).default.fetch");
        eval(&format!(
            "await (await {fetch}(new Request({request}), {{ remoteAddr: {{ hostname: 'a' }} }})).text()"
        ))
    };
    ask("./app.mjs", "'http://localhost/b'").prints(&[r#"{"path":"/b","from":"a"}"#]);
    ask("./examples/server.mjs", "'http://localhost/?text=a+b+a'").prints(&[r#"[["a",2],["b",1]]"#]);

    sandbox.write("map.json", &blocks("docs/modules.md", "json")[0]);
    sandbox.write("config/live.mjs", "console.log('live')");
    sandbox.call_in(".", ["eval", "--import-map=map.json", "import 'config'"]).prints(&["live"]);
    sandbox.write("gbc.json", &blocks("docs/cli.md", "json")[0]);
    fs::create_dir(sandbox.path("dist")).unwrap();
    sandbox.call("bundle main.js").succeeds();
    assert_eq!(sandbox.files("dist"), ["main.gbc"]);
}
