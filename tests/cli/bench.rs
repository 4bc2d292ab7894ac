//! `gbc-jit bench`. Nothing here depends on how long a run takes.

use serde_json::{Value, json};

use crate::sandbox::{EXECUTABLE, Sandbox};

fn column(entries: &Value, name: &str) -> Value {
    entries.as_array().unwrap().iter().map(|entry| entry[name].clone()).collect()
}

#[test]
fn each_mode_and_rival_gets_the_options_and_the_arguments() {
    let source = "console.log(require('node:fs').readFileSync(process.argv[2], 'utf8'))";
    let sandbox = Sandbox::of(&[("é {name}.js", source), ("a b.txt", "read")]);
    let rival = format!("'{EXECUTABLE}' run --allow-read {{stem}}.js");
    let options =
        ["bench", "é {name}.js", "--runs=2", "--format=json", "--allow-read=a b.txt,other", "--name=rival"];
    let finished =
        sandbox.call_in(".", options.into_iter().chain(["--against", &rival, "--", "a b.txt"])).succeeds();
    let engines = &serde_json::from_str::<Value>(&finished.stdout).unwrap()["scripts"][0]["engines"];
    let names = ["gbc-jit", "gbc-jit --tier=interp", "gbc-jit --tier=jit", "gbc-jit executable", "rival"];
    assert_eq!(column(engines, "name"), json!(names));
    assert_eq!(column(engines, "output"), json!(vec!["read\n"; 5]));
    assert_eq!(engines[4]["ratio"], 1.0);
    for engine in engines.as_array().unwrap() {
        let samples: [f64; 2] = serde_json::from_value(engine["samples_ms"].clone()).unwrap();
        assert!((engine["median_ms"].as_f64().unwrap() - samples[0].midpoint(samples[1])).abs() < 1e-9);
        assert!(engine["peak_mib"].as_f64().unwrap() > 1.0);
    }
}

#[test]
fn a_failure_or_another_output_is_an_error_and_has_no_figures() {
    let sandbox = Sandbox::with(&["a.js"]);
    let start = "bench a.js --runs=1 --modes=auto";
    let differs = sandbox
        .call(&format!("{start} --against echo"))
        .fails(1, &["echo printed \"a.js", "gbc-jit printed \"ok"]);
    assert!(differs.stdout.contains("failed"), "{differs:?}");
    sandbox.call(&format!("{start} --against echo --ignore-output")).succeeds();
    sandbox.call(&format!("{start} --against false")).fails(1, &["false failed with exit status: 1"]);
    sandbox.call(&format!("{start} --against ./absent")).fails(1, &["cannot start ./absent"]);
    sandbox.call("bench absent.js").stops_early(&["cannot read absent.js"]);
    sandbox.refuses(&format!("{start} --output a.js"), &["one of the inputs"]);
}

#[test]
fn the_extension_chooses_the_form_and_names_stay_text() {
    let sandbox = Sandbox::with(&["a.js", "b.js"]);
    let line = "bench a.js b.js --runs=1 --tier=interp --ignore-output --against true --name <b>|& -o r.md -o r.svg -o r.json";
    assert!(sandbox.call(line).succeeds().stdout.contains("Geometric mean"));
    let text = |name| String::from_utf8(sandbox.read(name)).unwrap();
    assert!(text("r.md").contains(r"|  | \<b\>\|\& |"), "{}", text("r.md"));
    assert!(text("r.svg").starts_with("<svg") && text("r.svg").contains(">&lt;b&gt;|&amp;<"));
    let means = &serde_json::from_str::<Value>(&text("r.json")).unwrap()["geometric_mean"];
    assert_eq!(column(means, "name"), json!(["gbc-jit --tier=interp", "<b>|&"]));
}

#[test]
fn a_config_gives_options_but_starts_no_program() {
    let config = r#"{ "expose-gc": true, "against": "touch started", "cpu-prof": "written" }"#;
    let sandbox = Sandbox::of(&[("a.js", "gc()"), ("gbc.json", config)]);
    assert!(
        sandbox.call("bench a.js --runs=1 --modes=auto").succeeds().stderr.contains("`against` is ignored")
    );
    sandbox.call("run a.js").succeeds();
    assert_eq!(sandbox.files("."), ["a.js", "gbc.json"]);
}
