//! The options of the subcommands that run a program.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use gbc_jit::{Builder, Engine, Error, FileAccess, ImportMap, Tier};
use serde::{Deserialize, Serialize};

use super::config::ConfigArguments;
use super::options::{CompilerArguments, parse_size};
use super::permissions::PermissionArguments;
use super::report;

/// An executable keeps those that still matter once its modules have been found.
#[derive(clap::Args, Default, Serialize, Deserialize)]
pub struct EngineArguments {
    /// Which tiers run the code
    #[arg(long, value_enum, default_value_t)]
    tier: TierName,
    /// Make an import of library.mjs take library.gbc when that exists
    #[arg(long)]
    #[serde(skip)]
    prefer_bytecode: bool,
    /// Remap specifiers and pin the content of files
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    import_map: Option<PathBuf>,
    /// Make KEY stand for TARGET in a specifier, alone or before a slash
    #[arg(long, value_name = "KEY=TARGET", value_parser = parse_alias)]
    #[serde(skip)]
    alias: Vec<(String, String)>,
    /// Refuse any module whose real path is outside DIR
    #[arg(long, value_name = "DIR")]
    #[serde(skip)]
    module_root: Option<PathBuf>,
    /// End the program after this many milliseconds
    #[arg(long, value_name = "MS")]
    pub timeout: Option<u64>,
    /// End the program when it keeps more memory than this, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub max_memory: Option<usize>,
    /// Add the global function gc()
    #[arg(long)]
    expose_gc: bool,
    /// Collect very often and check the heap
    #[arg(long)]
    gc_stress: bool,
    /// Leave compiled code at arbitrary guards and check the compiler's work
    #[arg(long)]
    jit_stress: bool,
    /// Report the JIT's compilations, exits and fallbacks on standard error, and what lost most to them
    #[arg(long)]
    pub jit_log: bool,
    /// Name compiled code in /tmp/perf-PID.map, for Linux perf
    #[arg(long)]
    perf_map: bool,
    /// Add $262 and print(), and ignore unhandled rejections
    #[arg(long)]
    test262: bool,
    #[command(flatten)]
    permissions: PermissionArguments,
    #[command(flatten)]
    #[serde(skip)]
    config: ConfigArguments,
    #[command(flatten)]
    compiler: CompilerArguments,
}

#[derive(Clone, Copy, Default, ValueEnum, Serialize, Deserialize)]
enum TierName {
    /// Interpret, and compile hot code in the background
    #[default]
    Auto,
    /// Never compile
    Interp,
    /// Compile at once, after the least warm-up
    Jit,
}

fn parse_alias(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|(key, target)| !key.is_empty() && !target.is_empty());
    parts.map(|(key, target)| (key.into(), target.into())).ok_or("expected KEY=TARGET")
}

impl EngineArguments {
    pub fn builder(&self) -> Result<Builder, Error> {
        let options = self.compiler.options(true);
        let tier = match self.tier {
            TierName::Auto => Tier::Auto,
            TierName::Interp => Tier::Interpreter,
            TierName::Jit => Tier::Jit,
        };
        let builder = Engine::builder()
            .profile(options.profile)
            .entry_goal(options.goal)
            .optimize(options.optimize)
            .tier(tier)
            .timeout(self.timeout.map(Duration::from_millis))
            .max_memory(self.max_memory)
            .files(self.module_root.clone().map_or(FileAccess::Anywhere, FileAccess::Below))
            .prefer_bytecode(self.prefer_bytecode)
            .import_map(self.import_map.as_ref().map(ImportMap::read).transpose()?.unwrap_or_default())
            .server_runtime((!self.test262).then(|| self.permissions.permissions()))
            .standard_console()
            .on_warning(|warning| report::note(warning))
            .expose_gc(self.expose_gc)
            .gc_stress(self.gc_stress)
            .jit_stress(self.jit_stress)
            .jit_log(self.jit_log)
            .perf_map(self.perf_map)
            .test262(self.test262);
        Ok(self.alias.iter().fold(builder, |builder, (key, target)| builder.alias(key, target)))
    }
}
