//! Modules in memory.

use std::collections::BTreeMap;

use gbc_jit::{CompileOptions, Engine, Error, FileAccess, Goal, Module, ModuleError, Profile};

use crate::{assert_fails, compile, engine, eval};

#[track_caller]
fn default_export(engine: &Engine, specifier: &str) -> String {
    engine.import(specifier).unwrap().get("default").unwrap().to().unwrap()
}

#[test]
fn bytecode_follows_the_address_that_it_is_registered_at() {
    let engine = engine();
    let mut bytes = compile("import name from './name.mjs'; export default `${name} ${import.meta.url}`;")
        .as_bytes()
        .to_vec();
    for folder in ["app:one", "/two", "three"] {
        engine.register_bytecode(&format!("{folder}/lib.mjs"), &bytes).unwrap();
        engine.register_source(&format!("{folder}/name.mjs"), &format!("export default '{folder}'")).unwrap();
    }
    bytes.fill(0);
    assert_eq!(default_export(&engine, "app:one/lib.mjs"), "app:one app:one/lib.mjs");
    assert_eq!(default_export(&engine, "/two/lib"), "/two file:///two/lib.mjs");
    assert_eq!(default_export(&engine, "three/lib"), "three three/lib.mjs");
}

#[test]
fn addresses_are_normalised_and_replaceable_until_loaded() {
    let engine = engine();
    engine.register_source("/a/lib.mjs", "export default (").unwrap();
    assert_fails(engine.import("/a/lib.mjs"), "SyntaxError");
    engine.register_source("/a//x/../lib.mjs", "export default 'second'").unwrap();
    engine.register_module("file:///a/./lib.mjs", &compile("export default 'third'")).unwrap();
    assert_eq!(default_export(&engine, "./a/lib.mjs"), "third");
    let again = engine.register_source("/a/../a/lib.mjs", "");
    assert!(
        matches!(again, Err(Error::Module(ModuleError::AlreadyLoaded(address))) if address == "/a/lib.mjs")
    );
    assert_fails(engine.register_source("", ""), "not a module address");
}

#[test]
fn built_in_modules_cannot_be_shadowed() {
    let engine = engine();
    engine
        .define_module("host:config", BTreeMap::from([("default", "from the host"), ("unit", "!")]))
        .unwrap();
    for address in ["node:fs", "gbc:anything", "host:config", "host:./config"] {
        assert!(matches!(
            engine.register_source(address, ""),
            Err(Error::Module(ModuleError::ShadowsBuiltIn(_)))
        ));
    }
    engine
        .register_source("app:main", "import text, { unit } from 'host:config'; export default text + unit;")
        .unwrap();
    assert_eq!(default_export(&engine, "app:main"), "from the host!");
}

#[test]
fn files_are_denied_until_granted_and_the_registry_wins() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let path = |name| root.join(name).display().to_string();
    for name in ["a.mjs", "b.mjs", "c.mjs"] {
        std::fs::write(path(name), "export default 'file'").unwrap();
    }
    for name in ["b.gbc", "c.gbc"] {
        std::fs::write(path(name), compile("export default 'companion'").as_bytes()).unwrap();
    }
    assert_fails(engine().import(&path("a.mjs")), "files are not allowed");
    assert_fails(engine().run_file(path("a.mjs")), "files are not allowed");

    let engine =
        Engine::builder().files(FileAccess::Below(root.clone())).prefer_bytecode(true).build().unwrap();
    engine.register_source(&path("c.mjs"), "export default 'registry'").unwrap();
    assert_eq!(
        ["a", "b", "c"].map(|name| default_export(&engine, &path(name))),
        ["file", "companion", "registry"]
    );
}

#[test]
fn an_artifact_that_resolution_decoded_is_not_read_again() {
    let folder = tempfile::tempdir().unwrap();
    let (artifact, main) = (folder.path().join("lib.gbc"), folder.path().join("main.mjs"));
    std::fs::write(&artifact, compile("export default 'first'").as_bytes()).unwrap();
    std::fs::write(&main, "import.meta.resolve('./lib')").unwrap();
    let engine = Engine::builder().files(FileAccess::Anywhere).prefer_bytecode(true).build().unwrap();
    let url: String = engine.run_file(main).unwrap().to().unwrap();
    std::fs::write(&artifact, "damaged").unwrap();
    assert!(url.ends_with("/lib.mjs"));
    assert_eq!(default_export(&engine, &url), "first");
}

#[test]
fn bytecode_must_verify_and_match_the_engine() {
    let (module, profile) = (compile(""), Profile { strict_types: true, ..Profile::default() });
    assert!(matches!(Module::from_bytes(&module.as_bytes()[..20]), Err(Error::Artifact(_))));
    let strict = Engine::builder().profile(profile).build().unwrap();
    assert_fails(strict.register_module("app:lib", &module), "--strict-types");
    assert_fails(strict.run_module("app:lib", &module), "--strict-types");
    assert_fails(
        Engine::builder().entry_goal(Goal::Script).build().unwrap().run_module("app:lib", &module),
        "source-type",
    );
    assert!(matches!(Module::compile("(", "a.js", &CompileOptions::default()), Err(Error::Syntax(_))));
}

#[test]
fn registered_bytecode_has_no_source_phase() {
    let engine = engine();
    engine.register_module("app:compiled", &compile("")).unwrap();
    engine.register_source("app:text", "").unwrap();
    assert_eq!(eval::<String>(&engine, "import.source('app:text').then(String)"), "[object ModuleSource]");
    assert_fails(engine.eval("import.source('app:compiled')").unwrap().wait(), "needs the source");
}

#[test]
fn the_completion_value_is_apart_from_the_evaluation() {
    let engine = engine();
    assert_eq!(engine.run_module("app:a", &compile("await null; 6 * 7")).unwrap().to::<u8>().unwrap(), 42);
    let pending = engine.run_source("app:b.mjs", "await null; new Promise(() => {})").unwrap();
    assert_eq!(format!("{pending:?}"), "Promise { <pending> }");
}

#[test]
fn engines_on_many_threads_share_one_module() {
    let module = compile("let total = 0n; export const add = (n) => total += BigInt(n);");
    std::thread::scope(|scope| {
        for step in 1..=4u64 {
            let module = &module;
            scope.spawn(move || {
                let engine = Engine::new().unwrap();
                engine.register_module("counter", module).unwrap();
                let add = engine.import("counter").unwrap().get("add").unwrap();
                let totals = (0..100).map(|_| add.call((step,)).unwrap().to::<u64>().unwrap());
                assert!(totals.eq((1..=100).map(|count| count * step)));
            });
        }
    });
}
