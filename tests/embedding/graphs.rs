//! Graphs that are too deep for a recursive linker, and too large for a quadratic one.

use gbc_jit::{Engine, Value};

use crate::assert_fails;

const SIZE: usize = 10_000;

/// Module 0 leads to module `SIZE`, which is `last`.
fn chain(link: impl Fn(&str) -> String, last: &str) -> Engine {
    let engine = Engine::new().unwrap();
    for index in 0..SIZE {
        engine.register_source(&format!("m{index}"), &link(&format!("m{}", index + 1))).unwrap();
    }
    engine.register_source(&format!("m{SIZE}"), last).unwrap();
    engine
}

fn number(namespace: &Value, name: &str) -> usize {
    namespace.get(name).unwrap().to().unwrap()
}

#[test]
fn a_deep_chain_waits_for_its_last_module() {
    let link =
        |next: &str| format!("import {{ depth as below }} from '{next}'; export const depth = below + 1;");
    assert_eq!(number(&chain(link, "export const depth = await 0;").import("m0").unwrap(), "depth"), SIZE);
    assert_fails(chain(link, "export let depth; await 0; throw new Error('deep');").import("m0"), "deep");
}

#[test]
fn a_name_passes_through_a_deep_cycle_of_re_exports() {
    for export in ["{ value }", "*"] {
        let link = |next: &str| format!("export {export} from '{next}'; import {{ value }} from '{next}';");
        let engine = chain(link, "import 'm0'; export const value = 7;");
        assert_eq!(number(&engine.import("m0").unwrap(), "value"), 7);
    }
}

#[test]
fn a_deep_deferred_chain_runs_on_first_use() {
    let engine = chain(|next| format!("import '{next}'; globalThis.count++;"), "globalThis.count = 0;");
    let main = "import defer * as lazy from 'm0'; const before = typeof count; lazy.x; [before, count]";
    assert_eq!(
        engine.run_source("main.mjs", main).unwrap().to::<(String, usize)>().unwrap(),
        ("undefined".into(), SIZE)
    );
}

#[test]
fn a_wide_barrel_exports_every_name_but_the_ambiguous() {
    let engine = Engine::new().unwrap();
    for index in 0..SIZE {
        let source = format!("export const v{index} = {index}, clash = 0; export {{ same }} from 'common';");
        engine.register_source(&format!("m{index}"), &source).unwrap();
    }
    engine.register_source("common", "export const same = 1;").unwrap();
    engine
        .register_source(
            "barrel",
            &(0..SIZE).map(|index| format!("export * from 'm{index}';")).collect::<String>(),
        )
        .unwrap();
    let barrel = engine.import("barrel").unwrap();
    assert_eq!((number(&barrel, "v9999"), number(&barrel, "same")), (9999, 1));
    assert_eq!(number(&engine.eval("Object.keys").unwrap().call((barrel,)).unwrap(), "length"), SIZE + 1);
}
