//! Values and errors across the boundary.

use std::collections::BTreeMap;

use gbc_jit::{Engine, Error, Value};
use serde::{Deserialize, Serialize};

use crate::{assert_fails, engine, eval};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Point,
    Circle(f64),
    Line(i8, i8),
    Box { width: u16 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Drawing {
    title: Option<String>,
    shapes: Vec<Shape>,
    layers: BTreeMap<i32, (char, bool)>,
}

#[test]
fn a_structure_makes_the_round_trip() {
    let shapes = vec![Shape::Point, Shape::Circle(0.5), Shape::Line(-1, 1), Shape::Box { width: 2 }];
    let drawing = Drawing { title: None, shapes, layers: [(-1, ('😀', true))].into() };
    let engine = engine();
    let value = engine.value(&drawing).unwrap();
    assert_eq!(value.to::<Drawing>().unwrap(), drawing);
    let json = engine.eval("JSON").unwrap().invoke("stringify", (&value,)).unwrap();
    assert_eq!(json.to::<String>().unwrap(), serde_json::to_string(&drawing).unwrap());
}

#[test]
fn integers_stay_exact() {
    let engine = engine();
    for (integer, kind) in
        [((1 << 53) - 1, "number"), (1 << 53, "bigint"), (i128::MIN, "bigint"), (-7, "number")]
    {
        let value = engine.value(integer).unwrap();
        assert_eq!((value.type_of().unwrap().as_str(), value.to::<i128>().unwrap()), (kind, integer));
    }
    assert_eq!(
        eval::<(u64, u8, u8, i64)>(&engine, "[2n ** 64n - 1n, 3n, -0, 2 ** 60]"),
        (u64::MAX, 3, 0, 1 << 60)
    );
    for source in ["256", "-1", "1.5", "NaN", "'1'", "2n ** 200n"] {
        assert!(matches!(engine.eval(source).unwrap().to::<u8>(), Err(Error::Conversion(_))), "{source}");
    }
    let odd_nan = engine.value(f64::from_bits(u64::MAX)).unwrap();
    assert!(odd_nan.to::<f64>().unwrap().is_nan() && eval::<f64>(&engine, "-0").is_sign_negative());
}

#[test]
fn collections_convert_by_their_content() {
    let engine = engine();
    assert_eq!(eval::<Vec<u8>>(&engine, "new Uint8Array([1, 2])"), [1, 2]);
    assert_eq!(eval::<Vec<u8>>(&engine, "new Set([2, 1])"), [2, 1]);
    assert_eq!(eval::<BTreeMap<u8, u8>>(&engine, "new Map([[1, 2]])"), [(1, 2)].into());
    let bytes = engine.value(c"ab").unwrap();
    assert_eq!(format!("{bytes:?}"), "Uint8Array(2) [ 97, 98 ]");
    let own = engine.value(BTreeMap::from([("__proto__", 1)])).unwrap();
    assert_eq!(format!("{own:?}"), "{ ['__proto__']: 1 }");
}

#[test]
fn what_does_not_convert_is_refused() {
    let engine = engine();
    let convert = |source| engine.eval(source).unwrap().to::<serde_json::Value>();
    assert_fails(convert("const cycle = []; cycle.push(cycle); cycle"), "cyclic");
    assert_fails(convert("({ get x() { throw new Error('from the getter') } })"), "from the getter");
    assert_fails(convert("Promise.resolve()"), "promise");
    assert_fails(engine.eval("[1, 2, 3]").unwrap().to::<(u8, u8)>(), "length 3");
    assert_fails(engine.eval("Math.abs").unwrap().call(1), "tuple");
}

#[test]
fn a_handle_is_a_root_until_it_is_dropped() {
    let engine = engine();
    let held = engine.eval("var weak = new WeakRef({ alive: true }); weak.deref()").unwrap();
    let copy = held.clone();
    drop(held);
    engine.collect_garbage().unwrap();
    assert!(copy.is(&engine.eval("weak.deref()").unwrap()));
    drop(copy);
    engine.collect_garbage().unwrap();
    assert!(eval::<bool>(&engine, "weak.deref() === undefined"));
}

#[test]
fn a_handle_belongs_to_its_engine() {
    #[derive(Serialize, Deserialize)]
    struct Listener {
        callback: Value,
    }
    let (engine, other) = (engine(), Engine::new().unwrap());
    let listener: Listener = eval(&engine, "({ callback: class { size = 3 } })");
    assert_eq!(listener.callback.construct(()).unwrap().get("size").unwrap().to::<u8>().unwrap(), 3);
    assert!(engine.value(&listener).unwrap().get("callback").unwrap().is(&listener.callback));
    assert_fails(other.value(&listener), "another engine");
    assert!(serde_json::to_string(&listener).is_err());
    drop(engine);
    assert!(matches!(listener.callback.get("name"), Err(Error::EngineDropped)));
}

#[test]
fn an_error_has_its_stack_and_can_leave_the_thread() {
    let engine = engine();
    engine
        .register_source("app:lib.mjs", "export function fail() {\n  throw new TypeError('no');\n}")
        .unwrap();
    let error = engine.import("app:lib.mjs").unwrap().invoke("fail", ()).unwrap_err();
    let exception = std::thread::spawn(move || error.exception().unwrap().clone()).join().unwrap();
    assert_eq!((exception.name.as_str(), exception.message.as_str()), ("TypeError", "no"));
    assert_eq!(exception.stack.unwrap(), "TypeError: no\n    at fail (app:lib.mjs:2:9)");
    assert_eq!(engine.eval("throw 'text'").unwrap_err().exception().unwrap().message, "text");
    assert_eq!(engine.eval("(").unwrap_err().exception().unwrap().name, "SyntaxError");
}
