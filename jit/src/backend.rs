//! Runs the passes and Cranelift. Nothing here touches the heap, so it can run on any thread.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};

use crate::ir::Graph;
use crate::machine::CodeMemory;
use crate::{lower, passes};

/// The processors that machine code is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cpu {
    /// x86-64-v2, or any AArch64.
    #[default]
    Portable,
    /// Those with every feature of this one.
    Native,
}

pub struct Target(OwnedTargetIsa);

pub struct Output<Code> {
    pub code: Code,
    /// The [`Records`](crate::records::Records) of its sites.
    pub sites: Vec<u8>,
    pub size: usize,
    pub time: Duration,
}

fn text(error: impl ToString) -> String {
    error.to_string()
}

impl Target {
    pub fn new(cpu: Cpu) -> Result<Self, String> {
        let mut builder = cranelift_native::builder_with_options(cpu == Cpu::Native)?;
        if cfg!(target_arch = "x86_64") && cpu == Cpu::Portable {
            builder.enable("x86-64-v2").map_err(text)?;
        }
        Self::with_features(builder)
    }

    pub fn named(triple: &str) -> Result<Self, String> {
        Self::with_features(isa::lookup(triple.parse().map_err(text)?).map_err(text)?)
    }

    pub fn with_features(builder: isa::Builder) -> Result<Self, String> {
        let mut flags = settings::builder();
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        // The stack has far more headroom below its limit than a frame can take, so it needs no probes.
        for (name, value) in [
            ("opt_level", "none"),
            ("enable_verifier", verify),
            ("preserve_frame_pointers", "true"),
            ("enable_pinned_reg", "true"),
            ("unwind_info", "false"),
        ] {
            flags.set(name, value).map_err(text)?;
        }
        builder.finish(settings::Flags::new(flags)).map(Self).map_err(text)
    }

    /// The optional parts of the instruction set that its code may use.
    pub fn features(&self) -> Vec<&'static str> {
        let flags = self.0.isa_flags().into_iter();
        flags
            .filter(|flag| flag.name.starts_with("has_") && flag.as_bool() == Some(true))
            .map(|flag| flag.name)
            .collect()
    }

    pub fn convention(&self) -> isa::CallConv {
        self.0.default_call_conv()
    }

    /// Compiles the function in `context`.
    pub fn emit(&self, context: &mut Context) -> Result<Vec<u8>, String> {
        let code = context
            .compile(&*self.0, &mut ControlPlane::default())
            .map_err(|error| format!("{:?}", error.inner))?;
        if !code.buffer.relocs().is_empty() {
            return Err("this processor lacks an instruction that it needs".into());
        }
        Ok(code.code_buffer().into())
    }

    pub fn preserving_stub(&self) -> Result<Vec<u8>, String> {
        let mut context = Context::new();
        lower::preserving_stub(self.convention(), &mut context.func);
        self.emit(&mut context)
    }

    /// `table` is the offset of the link table, and `context` is reused to save allocations. An error is the
    /// reason why there is no code.
    pub fn compile(
        &self,
        mut graph: Graph,
        table: u32,
        context: &mut Context,
    ) -> Result<Output<Vec<u8>>, String> {
        let start = Instant::now();
        passes::optimize(&mut graph);
        context.clear();
        let sites = lower::lower(&graph, table, self.convention(), &mut context.func);
        drop(graph);
        let code = self.emit(context)?;
        Ok(Output { size: code.len(), code, sites, time: start.elapsed() })
    }
}

/// Whether this processor has one of the [`Target::features`].
pub fn has_feature(name: &str) -> bool {
    // The portable ones are tested directly, which leaves the pages of the compiler untouched.
    #[cfg(target_arch = "x86_64")]
    match name {
        "has_sse3" => return is_x86_feature_detected!("sse3"),
        "has_ssse3" => return is_x86_feature_detected!("ssse3"),
        "has_sse41" => return is_x86_feature_detected!("sse4.1"),
        "has_sse42" => return is_x86_feature_detected!("sse4.2"),
        "has_popcnt" => return is_x86_feature_detected!("popcnt"),
        "has_cmpxchg16b" => return is_x86_feature_detected!("cmpxchg16b"),
        _ => {}
    }
    Target::new(Cpu::Native).is_ok_and(|native| native.features().contains(&name))
}

/// This processor, and its preserving stub.
static HOST: LazyLock<Result<(Target, CodeMemory), String>> = LazyLock::new(|| {
    let target = Target::new(Cpu::Native)?;
    let stub = CodeMemory::new(&target.preserving_stub()?).map_err(text)?;
    Ok((target, stub))
});

pub fn host() -> Result<&'static Target, String> {
    Ok(&HOST.as_ref()?.0)
}

/// Code for this process, with the address of the preserving stub.
pub type Loaded = Result<Output<(CodeMemory, usize)>, String>;

pub fn compile_and_load(graph: Graph, table: u32, context: &mut Context) -> Loaded {
    let (target, stub) = HOST.as_ref()?;
    let Output { code, sites, size, time } = target.compile(graph, table, context)?;
    Ok(Output { code: (CodeMemory::new(&code).map_err(text)?, stub.address()), sites, size, time })
}
