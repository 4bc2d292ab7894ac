//! Runs the passes and Cranelift. Nothing here touches the heap, so it can run on any thread.

use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use rustc_hash::FxHashMap;

use crate::ir::Graph;
use crate::lower::{self, Exit, Table};
use crate::machine::CodeMemory;
use crate::passes;

pub struct Output {
    pub memory: CodeMemory,
    pub exits: FxHashMap<u32, Exit>,
    pub size: usize,
    pub time: Duration,
}

static ISA: LazyLock<Result<OwnedTargetIsa, String>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    // The stack has far more headroom below its limit than a frame can take, so it needs no probes.
    for (name, value) in [
        ("opt_level", "none"),
        ("enable_verifier", verify),
        ("preserve_frame_pointers", "true"),
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    cranelift_native::builder()?.finish(settings::Flags::new(flags)).map_err(|error| error.to_string())
});

static PRESERVING_STUB: OnceLock<CodeMemory> = OnceLock::new();

pub fn preserving_stub_address() -> usize {
    PRESERVING_STUB.get().expect("it is made before any other code").address()
}

fn emit(context: &mut Context, isa: &OwnedTargetIsa) -> Result<(CodeMemory, usize), String> {
    let code = context
        .compile(&**isa, &mut ControlPlane::default())
        .map_err(|error| format!("{:?}", error.inner))?;
    if !code.buffer.relocs().is_empty() {
        return Err("this processor lacks an instruction that it needs".into());
    }
    Ok((CodeMemory::new(code.code_buffer()).map_err(|error| error.to_string())?, code.code_buffer().len()))
}

/// `context` is reused to save allocations. An error is the reason why there is no code.
pub fn compile(mut graph: Graph, table: Table, context: &mut Context) -> Result<Output, String> {
    let (start, isa) = (Instant::now(), ISA.as_ref()?);
    if PRESERVING_STUB.get().is_none() {
        context.clear();
        lower::preserving_stub(isa.default_call_conv(), &mut context.func);
        let (stub, _) = emit(context, isa)?;
        PRESERVING_STUB.get_or_init(|| stub);
    }
    passes::optimize(&mut graph);
    context.clear();
    let exits = lower::lower(&graph, table, isa.default_call_conv(), &mut context.func);
    let (memory, size) = emit(context, isa)?;
    Ok(Output { memory, exits, size, time: start.elapsed() })
}
