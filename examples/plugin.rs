//! Runs an untrusted plug-in from bytecode, on several threads and within limits.

use std::time::Duration;

use gbc_jit::{CompileOptions, Engine, Error, Module, Result};
use serde::{Deserialize, Serialize};

const PLUGIN: &str = "
    export function quote({ item, quantity }) {
      while (item === 'trouble');
      return { cents: quantity * 250, note: `${quantity} x ${item}` };
    }";

#[derive(Serialize)]
struct Order {
    item: &'static str,
    quantity: u32,
}

#[derive(Deserialize)]
struct Quote {
    cents: u64,
    note: String,
}

fn quote(plugin: &Module, order: Order) -> Result<Quote> {
    let engine = Engine::builder().timeout(Duration::from_millis(200)).max_memory(32 << 20).build()?;
    engine.register_module("plugin", plugin)?;
    engine.import("plugin")?.invoke("quote", (order,))?.to()
}

fn main() -> Result<()> {
    // These bytes could be stored, and loaded by another process.
    let bytes = Module::compile(PLUGIN, "plugin.mjs", &CompileOptions::default())?.as_bytes().to_vec();
    let plugin = &Module::from_bytes(&bytes)?;
    std::thread::scope(|scope| {
        for item in ["tea", "trouble"] {
            scope.spawn(move || match quote(plugin, Order { item, quantity: 3 }) {
                Ok(Quote { cents, note }) => println!("{note}: {cents} cents"),
                Err(Error::Timeout) => println!("{item}: the plug-in took too long"),
                Err(error) => println!("{item}: {error}"),
            });
        }
    });
    Ok(())
}
