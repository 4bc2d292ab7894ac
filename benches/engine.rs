//! Compiling, loading, starting an engine, and running in each tier.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use gbc_jit::{CompileOptions, Engine, Module, Tier};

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

criterion_group!(benches, artifacts, start_up, execution);
criterion_main!(benches);
