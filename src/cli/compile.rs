//! `gbc-jit compile`

use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use cap_std::fs::Permissions;
use cap_tempfile::TempFile;
use clap::ValueEnum;
use gbc_jit::{Builder, Error};
use gbc_optimizer::{Cpu, ImageBuilder};

use super::engine::EngineArguments;
use super::failure::Failure;
use super::progress::Progress;
use super::standalone::Program;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("training").multiple(true))]
pub struct Arguments {
    /// A source file or a .gbc artifact
    entry: PathBuf,
    /// The arguments of the training runs, after --
    #[arg(last = true, requires = "training")]
    args: Vec<String>,
    /// The executable to write
    #[arg(long, short, value_name = "EXE")]
    output: PathBuf,
    /// Add a module that the program reaches only through a computed specifier
    #[arg(long, value_name = "FILE")]
    include: Vec<PathBuf>,
    /// Run FILE, which shares functions with the entry, and specialise the code to what it does
    #[arg(long, value_name = "FILE", group = "training")]
    train: Vec<PathBuf>,
    /// Run the entry itself, and specialise the code to what it does
    #[arg(long, group = "training")]
    train_entry: bool,
    /// Make a server of the entry's fetch method, which takes the options of `serve`
    #[arg(long)]
    serve: bool,
    /// The processors that the machine code is for. Others run the program without it
    #[arg(long, default_value = "portable")]
    cpu: CpuName,
    /// Keep the source text, for Function.prototype.toString
    #[arg(long)]
    keep_source: bool,
    #[command(flatten)]
    engine: EngineArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum CpuName {
    /// x86-64-v2, or any AArch64
    Portable,
    /// Those with every feature of this one
    Native,
}

pub fn execute(arguments: Arguments) -> Result<(), Failure> {
    let engine = |adjust: &dyn Fn(Builder) -> Builder| {
        arguments.engine.builder().and_then(|builder| adjust(builder).build()).map_err(Failure::of_setup)
    };
    let failed = |error| Failure::of_program(error, arguments.engine.max_memory.is_some());
    let compiler = engine(&|builder| {
        builder.timeout(None).max_memory(None).gc_stress(false).keep_source(arguments.keep_source)
    })?;
    let captured = compiler.capture(&arguments.entry, &arguments.include).map_err(failed)?;
    let trainers: Vec<_> =
        arguments.train_entry.then_some(&arguments.entry).into_iter().chain(&arguments.train).collect();
    check_output(
        &arguments.output,
        captured.paths.iter().chain(trainers.iter().copied()).chain([&arguments.entry]),
    )?;

    let cpu = match arguments.cpu {
        CpuName::Portable => Cpu::Portable,
        CpuName::Native => Cpu::Native,
    };
    let mut image = ImageBuilder::new(cpu).map_err(Failure::Error)?;
    for file in &trainers {
        let trainee = engine(&|builder| builder.arguments(&arguments.args).training())?;
        match trainee.run_file(file) {
            Ok(_) | Err(Error::Exit(0)) => {
                trainee.add_trained_code(&mut image, &Progress::new("compiling", 0))
            }
            Err(Error::Exit(code)) => {
                return Err(Failure::Error(format!(
                    "the training run of {} exited with {code}",
                    file.display()
                )));
            }
            Err(error) => return Err(failed(error)),
        }
    }
    if trainers.is_empty() {
        compiler.add_generic_code(&mut image, &captured, &Progress::new("compiling", 0));
    }
    let program =
        Program { options: arguments.engine, is_service: arguments.serve, modules: captured.snapshot };
    let written = crate::bundle::replace_file(&arguments.output, |file| {
        image.write_executable(file, &program.encode(), &captured.code)?;
        make_executable(file)
    });
    written.map_err(|error| Failure::cannot_write(&arguments.output, error))
}

fn check_output<'a>(output: &Path, mut inputs: impl Iterator<Item = &'a PathBuf>) -> Result<(), Failure> {
    let Ok(existing) = output.canonicalize() else { return Ok(()) };
    let is_existing = |input: &Path| input.canonicalize().is_ok_and(|input| input == existing);
    let problem = if !existing.is_file() {
        "is not a file"
    } else if inputs.any(|input| {
        is_existing(input) || is_existing(&input.with_extension(gbc_modules::ARTIFACT_EXTENSION))
    }) {
        "is one of the inputs"
    } else {
        return Ok(());
    };
    Err(Failure::Usage(format!("the output {} {problem}", output.display())))
}

/// Whoever the umask lets read it may run it.
fn make_executable(file: &TempFile) -> io::Result<()> {
    let mode = file.as_file().try_clone()?.into_std().metadata()?.permissions().mode();
    file.as_file()
        .set_permissions(Permissions::from_std(PermissionsExt::from_mode(mode | (mode & 0o444) >> 2)))
}
