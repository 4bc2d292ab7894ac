//! Gives scripts a module of Rust functions, one of them async.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use gbc_jit::{Engine, Error, Result};

const MAIN: &str = "
    import { get, put } from 'host:store';
    put('greeting', 'hello');
    console.log(await get('greeting'));
    console.log(await get('farewell').catch((error) => error.message));";

fn main() -> Result<()> {
    let engine = Engine::builder().standard_console().build()?;
    let store = Rc::new(RefCell::new(HashMap::<String, String>::new()));

    let written = store.clone();
    let put = engine.function("put", move |(key, value)| Ok(written.borrow_mut().insert(key, value)))?;
    let get =
        engine.async_function("get", move |(key,): (String,)| {
            let store = store.clone();
            async move {
                store.borrow().get(&key).cloned().ok_or_else(|| Error::host(format!("there is no {key}")))
            }
        })?;
    engine.define_module("host:store", HashMap::from([("get", get), ("put", put)]))?;

    engine.run_source("app:main.mjs", MAIN).map(drop)
}
