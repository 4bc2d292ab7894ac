//! `bundle`: the plan, failures and identical bytes.

use crate::sandbox::{PROGRAM, Sandbox};

#[test]
fn directories_keep_their_trees_and_files_give_basenames() {
    let sources = ["one/a/b/lib.mjs", "one/v1.2/lib.min.js", "two/a/x.ts", "deep/er/file.cjs"];
    let sandbox = Sandbox::with(&[&sources[..], &["one/notes.txt", "two/types.d.ts", "out/"]].concat());
    sandbox.call("bundle one two/ deep/er/file.cjs --output out").succeeds();
    let recorded: Vec<_> = sandbox
        .files("out")
        .iter()
        .map(|name| format!("{name} {}", sandbox.artifact(&format!("out/{name}")).source_path()))
        .collect();
    assert_eq!(
        recorded,
        [
            "a/b/lib.gbc a/b/lib.mjs",
            "a/x.gbc a/x.ts",
            "file.gbc file.cjs",
            "v1.2/lib.min.gbc v1.2/lib.min.js"
        ]
    );
}

#[test]
fn artifacts_go_beside_their_sources_and_are_replaced() {
    let sandbox = Sandbox::with(&["src/é dir/a b.js"]);
    sandbox.write("src/é dir/a b.gbc", [0; 4096]);
    sandbox.call("bundle src").succeeds();
    assert_eq!(sandbox.files("src"), ["é dir/a b.gbc", "é dir/a b.js"]);
    assert_eq!(sandbox.artifact("src/é dir/a b.gbc").source_path(), "é dir/a b.js");
}

#[test]
fn only_a_single_file_can_name_its_artifact() {
    let sandbox = Sandbox::with(&["src/a.js", "src/b.js", "taken"]);
    for line in ["src -o absent", "src -o taken", "src/a.js src/b.js -o absent", "src/a.js -o absent/"] {
        sandbox.refuses(&format!("bundle {line}"), &["not an existing directory"]);
    }
    sandbox.call("bundle src/a.js -o new/named.gbc").succeeds();
    assert_eq!(sandbox.artifact("new/named.gbc").source_path(), "a.js");
}

#[test]
fn a_collision_names_both_inputs_and_writes_nothing() {
    for (inputs, first, second, destination) in [
        ("src", "src/deep/lib.js", "src/deep/lib.mts", "out/deep/lib.gbc"),
        ("one two", "one/lib.js", "two/lib.js", "out/lib.gbc"),
        ("src src/sub", "src/lib.js", "src/sub/lib.js", "out/lib.gbc"),
        ("one/lib.js two", "one/lib.js", "two/lib.mjs", "out/lib.gbc"),
        ("one two", "one/lib.js", "two/lib.gbc/deep/inner.js", "out/lib.gbc"),
        ("two one", "one/lib.js", "two/lib.gbc/deep/inner.js", "out/lib.gbc"),
    ] {
        let sandbox = Sandbox::with(&[first, second, destination, "early/new/a.js"]);
        sandbox.refuses(&format!("bundle early {inputs} --output out"), &[first, second, destination]);
    }
}

#[cfg(unix)]
#[test]
fn a_collision_is_found_under_any_spelling() {
    let sandbox =
        Sandbox::with(&["src/lib.js", "src/lib.mjs", "tree/a/new/x.js", "tree/b/new/x.js", "out/a/"]);
    sandbox.link("alias", "src");
    for spelling in ["./src/../src/lib.mjs", "alias/lib.mjs"] {
        sandbox.refuses(&format!("bundle src/lib.js {spelling}"), &["src/lib.js", spelling, "lib.gbc"]);
    }
    sandbox.link("out/b", "a");
    sandbox.refuses("bundle tree -o out", &["tree/a/new/x.js", "tree/b/new/x.js"]);
}

#[test]
fn an_artifact_replaces_no_source_and_no_directory() {
    let sandbox = Sandbox::with(&["a.js", "b.gbc", "c.js", "c.gbc/"]);
    sandbox.refuses("bundle a.js -o ./a.js", &["overwrite", "a.js"]);
    sandbox.refuses("bundle b.gbc", &["artifact already"]);
    sandbox.refuses("bundle a.js c.js", &["c.gbc", "not a regular file"]);
}

#[cfg(unix)]
#[test]
fn links_to_files_are_sources_and_links_to_directories_are_not_entered() {
    let sandbox = Sandbox::with(&["real.js", "out/"]);
    sandbox.link("src/linked.js", "../real.js");
    sandbox.link("src/loop", ".");
    sandbox.call("bundle src -o out").succeeds();
    assert_eq!(sandbox.files("out"), ["linked.gbc"]);
    sandbox.refuses("bundle src/linked.js -o real.js", &["overwrite"]);
}

#[test]
fn every_failing_input_is_reported_and_the_others_are_built() {
    let sandbox = Sandbox::with(&["src/a.js", "src/z/z.js", "out/broken.gbc", "empty/"]);
    sandbox.write("src/broken.js", "const = ;");
    sandbox.write("src/binary.js", [0xff, 0xfe]);
    let expected = ["src/broken.js:1:7", "src/binary.js", "UTF-8", "absent.js", "3 of 5"];
    sandbox.call("bundle src absent.js -o out --jobs 8").fails(1, &expected);
    assert_eq!(sandbox.files("out"), ["a.gbc", "broken.gbc", "z/z.gbc"]);
    assert_eq!(sandbox.read("out/broken.gbc"), PROGRAM.as_bytes());
    sandbox.call("bundle empty").fails(1, &["no source files"]);
}

#[test]
fn bytes_depend_on_neither_workers_nor_order_nor_location() {
    let sandbox = Sandbox::with(&["first/", "parallel/", "reversed/", "moved/"]);
    let names: Vec<_> = (0..12).map(|n| format!("src/unit{n}.js")).collect();
    for (n, name) in names.iter().enumerate() {
        let class =
            |i| format!("class C{i} {{ #a = {i}n; [{n}] = 1; #m() {{ return eval('this.#a'); }} }}\n");
        let text: String = (0..=n * 7 % 5).map(class).collect();
        sandbox.write(name, &text);
        sandbox.write(&format!("far/{name}"), &text);
    }
    let reversed: Vec<_> = names.iter().rev().map(String::as_str).collect();
    sandbox.call("bundle src -o first -j 1").succeeds();
    sandbox.call("bundle src -o parallel -j 8").succeeds();
    sandbox.call(&format!("bundle {} -o reversed -j 1", reversed.join(" "))).succeeds();
    sandbox.call_in(".", ["bundle", sandbox.path("far/src").to_str().unwrap(), "-o", "moved"]).succeeds();
    assert_eq!(sandbox.files("first").len(), names.len());
    for other in ["parallel", "reversed", "moved"] {
        assert_eq!(sandbox.tree(other), sandbox.tree("first"), "{other}");
    }
}

#[test]
fn source_text_is_kept_only_on_request() {
    let sandbox = Sandbox::with(&[]);
    let text = "#!/usr/bin/env gbc-jit\r\nfunction f() {}\r\n";
    sandbox.write("a.js", format!("\u{feff}{text}"));
    sandbox.call("bundle a.js").succeeds();
    assert_eq!(sandbox.artifact("a.gbc").source_text(), None);
    sandbox.call("bundle a.js --keep-source").succeeds();
    assert_eq!(sandbox.artifact("a.gbc").source_text(), Some(text));
}

#[test]
fn bad_arguments_are_usage_errors() {
    let sandbox = Sandbox::with(&["a.js"]);
    sandbox.refuses("bundle", &["INPUT"]);
    sandbox.refuses("bundle a.js --jobs 0", &["--jobs"]);
    sandbox.refuses("bundle a.js --language=loose", &["restricted"]);
}

/// A limit on the size of files stands in for a full disk. Unless its signal is ignored, it kills in mid-write.
#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_or_is_killed_leaves_the_old_artifact() {
    let sandbox = Sandbox::with(&["a.js"]);
    sandbox.call("bundle a.js").succeeds();
    sandbox.write("a.js", format!("console.log('{}');", "a".repeat(10_000)));
    let before = sandbox.tree(".");
    let limited = |script| sandbox.start("sh".as_ref(), ".", ["-c", script, crate::sandbox::EXECUTABLE]);
    let failed = limited("trap '' XFSZ; ulimit -f 4; exec \"$0\" bundle a.js").fails(1, &["cannot write"]);
    assert!(!failed.stderr.contains("panic"), "{failed:?}");
    assert_eq!(sandbox.tree("."), before);
    assert_eq!(limited("ulimit -c 0; ulimit -f 4; exec \"$0\" bundle a.js").code, None);
    // A file system without unnamed files is left with the temporary one, under another name.
    assert_eq!(sandbox.tree(".")["a.gbc"], before["a.gbc"]);
}
