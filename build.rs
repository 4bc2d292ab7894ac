//! Links the command so that it starts quickly.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |name| std::env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        // The locale data holds tens of thousands of pointers. Relocating them takes longer than all the rest of a start.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // One shared library fewer to load.
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
}
