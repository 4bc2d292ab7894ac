//! Links the command so that it starts quickly.

use std::env;
use std::path::Path;

/// Groups of functions that are used together, as `benches/hot_functions.py` found them. A name that is gone does
/// no harm.
const HOT_FUNCTIONS: &str = include_str!("benches/hot-functions.txt");

/// What runs before any of them.
const ENTRY: &str = "*crt1.o(.text) *crtbegin*.o(.text) *(.text.main)";

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn link_with(argument: &str) {
    println!("cargo::rustc-link-arg-bins={argument}");
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Whoever configures the linker keeps control of it.
    let is_configured = ["link", "crt-static", "sanitizer"]
        .iter()
        .any(|word| variable("CARGO_ENCODED_RUSTFLAGS").contains(word));
    if !variable("TARGET").ends_with("-linux-gnu") || is_configured || env::var_os("RUSTC_LINKER").is_some() {
        return;
    }
    // The locale data holds tens of thousands of pointers. Relocating them takes longer than all the rest of a start.
    link_with("-no-pie");
    // One shared library fewer to load.
    link_with("-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");

    // Spread among the rest, these functions would bring in five times as many pages.
    if variable("PROFILE") == "release" {
        let patterns = |name: &str| format!(".text.{name}*\n.text.unlikely.{name}*\n");
        let group = |names: &str| format!("*({})\n", names.lines().map(patterns).collect::<String>());
        let groups: String = HOT_FUNCTIONS.split("\n\n").map(group).collect();
        let script = Path::new(&variable("OUT_DIR")).join("order.ld");
        let text = format!("SECTIONS {{ .text.hot : {{ {ENTRY} {groups} }} }} INSERT BEFORE .text;");
        std::fs::write(&script, text).expect("the build folder is writable");
        link_with(&format!("-T{}", script.display()));
    }
}
