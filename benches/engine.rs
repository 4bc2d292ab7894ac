//! Compiling, loading, starting an engine, running in each tier, and crossing between Rust and JavaScript.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use gbc_jit::{CompileOptions, Engine, Module, Tier};
use serde::{Deserialize, Serialize};

/// Each exports `run`, which does a fixed amount of work.
const PROGRAMS: [(&str, &str); 4] = [
    ("calls", include_str!("programs/calls.mjs")),
    ("numbers", include_str!("programs/numbers.mjs")),
    ("objects", include_str!("programs/objects.mjs")),
    ("text", include_str!("programs/text.mjs")),
];

/// The file that `GBC_BENCH_SOURCE` names, or else about a megabyte of the programs, each in a block.
fn large_source() -> String {
    std::env::var_os("GBC_BENCH_SOURCE").map_or_else(
        || {
            PROGRAMS
                .map(|(_, source)| format!("{{\n{}}}\n", source.replace("export ", "")))
                .concat()
                .repeat(400)
        },
        |path| std::fs::read_to_string(path).expect("GBC_BENCH_SOURCE names a source file"),
    )
}

fn compile(source: &str) -> Module {
    Module::compile(source, "bench.js", &CompileOptions::default()).expect("the source is valid")
}

/// Both rates are in bytes of source, so that they can be compared.
fn artifacts(criterion: &mut Criterion) {
    let source = large_source();
    let module = compile(&source);
    let mut group = criterion.benchmark_group("artifact");
    group.throughput(Throughput::Bytes(source.len() as u64)).sample_size(10);
    group.bench_function("compile", |bencher| bencher.iter(|| compile(&source)));
    group.bench_function("decode and verify", |bencher| {
        bencher.iter(|| Module::from_bytes(module.as_bytes()).expect("the artifact is valid"))
    });
}

fn start_up(criterion: &mut Criterion) {
    let module = compile("export default [1, 2].map((number) => number * 2);");
    let mut group = criterion.benchmark_group("engine");
    group.bench_function("create and drop", |bencher| {
        bencher.iter(|| Engine::new().expect("there is memory"))
    });
    group.bench_function("create, run and drop", |bencher| {
        bencher.iter(|| {
            Engine::new().and_then(|engine| engine.run_module("main.mjs", &module)).expect("it runs")
        })
    });
}

fn execution(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("run");
    for (name, source) in PROGRAMS {
        for (label, tier) in [("interp", Tier::Interpreter), ("jit", Tier::Jit), ("auto", Tier::Auto)] {
            let engine = Engine::builder().tier(tier).build().expect("there is memory");
            engine.register_source(name, source).expect("the address is free");
            let run = engine.import(name).and_then(|exports| exports.get("run")).expect("it exports `run`");
            group.bench_function(BenchmarkId::new(name, label), |bencher| {
                bencher.iter(|| run.call(()).expect("it runs"))
            });
        }
    }
}

#[derive(Serialize, Deserialize)]
struct User {
    id: u32,
    name: String,
    score: f64,
    tags: Vec<String>,
}

/// Each at two sizes, whose rates are equal if the interface is linear.
fn interfaces(criterion: &mut Criterion) {
    let engine = Engine::new().expect("there is memory");
    let script = |source| engine.eval(source).expect("the source is valid");
    let (add, repeat) = (script("(a, b) => a + b"), script("(add, n) => { while (n > 0) n = add(n, -1); }"));
    let add_in_rust = engine.function("add", |(a, b): (i32, i32)| Ok(a + b)).expect("there is memory");
    let mut group = criterion.benchmark_group("interface");
    for count in [1000u32, 10_000] {
        let user = |id| User {
            id,
            name: format!("user {id}"),
            score: f64::from(id) / 8.0,
            tags: vec!["new".into()],
        };
        let users: Vec<_> = (0..count).map(user).collect();
        let converted = engine.value(&users).expect("it converts");
        group.throughput(Throughput::Elements(count.into()));
        group.bench_function(BenchmarkId::new("Rust calls JavaScript", count), |bencher| {
            bencher.iter(|| (0..count).try_fold(0u32, |sum, _| add.call((sum, 1))?.to()).expect("it runs"))
        });
        group.bench_function(BenchmarkId::new("JavaScript calls Rust", count), |bencher| {
            bencher.iter(|| repeat.call((&add_in_rust, count)).expect("it runs"))
        });
        group.bench_function(BenchmarkId::new("serde to JavaScript", count), |bencher| {
            bencher.iter(|| engine.value(&users).expect("it converts"))
        });
        group.bench_function(BenchmarkId::new("serde from JavaScript", count), |bencher| {
            bencher.iter(|| converted.to::<Vec<User>>().expect("it converts"))
        });
    }
}

criterion_group!(benches, artifacts, start_up, execution, interfaces);
criterion_main!(benches);
