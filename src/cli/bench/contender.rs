//! The commands that are timed: gbc-jit's own, and those of other engines.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, ValueEnum};
use tempfile::TempDir;

use super::Arguments;
use crate::cli::config;
use crate::cli::engine::EngineArguments;
use crate::cli::failure::Failure;

const PLACEHOLDERS: [&str; 3] = ["{}", "{stem}", "{name}"];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Mode {
    /// As `gbc-jit run` does by default
    Auto,
    /// With --tier=interp
    Interp,
    /// With --tier=jit
    Jit,
    /// As a trained executable
    Executable,
}

pub struct Contender {
    pub name: String,
    pub is_rival: bool,
    pub command: Vec<OsString>,
}

pub struct Setup<'a> {
    arguments: &'a Arguments,
    own_program: PathBuf,
    modes: Vec<Mode>,
    options: Vec<OsString>,
    /// The name and the words of each.
    rivals: Vec<(String, Vec<String>)>,
    scratch: TempDir,
}

impl<'a> Setup<'a> {
    pub fn new(arguments: &'a Arguments, matches: &ArgMatches) -> Result<Self, Failure> {
        let cannot_start = |error| Failure::Error(format!("cannot prepare the runs: {error}"));
        let tier = given(matches, "tier")
            .and_then(|mut values| Mode::from_str(values.next()?.to_str()?, false).ok());
        let modes = match (&arguments.modes[..], tier) {
            ([], None) => Mode::value_variants().into(),
            ([], Some(tier)) => vec![tier],
            (modes, _) => modes.into(),
        };
        let rivals = arguments.against.iter().enumerate().map(|(index, command)| {
            let words = shlex::split(command).filter(|words| !words.is_empty());
            let mut words = words
                .ok_or_else(|| Failure::Usage(format!("--against cannot split `{command}` into words")))?;
            let is_fixed =
                |word: &&String| !PLACEHOLDERS.iter().any(|placeholder| word.contains(placeholder));
            let fixed: Vec<_> = words.iter().filter(is_fixed).cloned().collect();
            if fixed.len() == words.len() {
                words.push("{}".into());
            }
            let own_name = || if fixed.is_empty() { command.clone() } else { fixed.join(" ") };
            Ok((arguments.name.get(index).cloned().unwrap_or_else(own_name), words))
        });
        Ok(Self {
            arguments,
            own_program: std::env::current_exe().map_err(cannot_start)?,
            modes,
            options: engine_options(matches),
            rivals: rivals.collect::<Result<_, Failure>>()?,
            scratch: tempfile::tempdir().map_err(cannot_start)?,
        })
    }

    /// It compiles the executable, in place of that of the last file.
    pub fn contenders(&self, file: &Path) -> Result<Vec<Contender>, Failure> {
        // No command may take it for an option.
        let file = &if file.as_os_str().as_encoded_bytes().starts_with(b"-") {
            Path::new(".").join(file)
        } else {
            file.into()
        };
        let run = |tier: Option<&str>| {
            let start =
                [self.own_program.clone().into(), "run".into()].into_iter().chain(tier.map(OsString::from));
            start.chain(self.options.iter().cloned()).chain([file.into()]).collect()
        };
        let own = self.modes.iter().map(|mode| {
            Ok(match mode {
                Mode::Auto => ("gbc-jit".into(), false, run(None)),
                Mode::Interp => ("gbc-jit --tier=interp".into(), false, run(Some("--tier=interp"))),
                Mode::Jit => ("gbc-jit --tier=jit".into(), false, run(Some("--tier=jit"))),
                Mode::Executable => ("gbc-jit executable".into(), false, vec![self.compile(file)?.into()]),
            })
        });
        let rivals = self.rivals.iter().map(|(name, words)| {
            Ok((name.clone(), true, words.iter().map(|word| fill(word, file)).collect()))
        });
        let finish = |(name, is_rival, mut command): (_, _, Vec<OsString>)| {
            command.extend(self.arguments.args.iter().map(OsString::from));
            Contender { name, is_rival, command }
        };
        own.chain(rivals).map(|contender| contender.map(finish)).collect()
    }

    fn compile(&self, file: &Path) -> Result<PathBuf, Failure> {
        let (executable, mut command) =
            (self.scratch.path().join("executable"), Command::new(&self.own_program));
        command
            .arg("compile")
            .args(&self.options)
            .arg(file)
            .arg("--keep-source")
            .arg("--output")
            .arg(&executable);
        match &self.arguments.train {
            Some(trainer) => command.arg("--train").arg(fill(trainer, file)),
            None => command.arg("--train-entry"),
        };
        let output = command.arg("--").args(&self.arguments.args).stdout(Stdio::null()).output();
        let problem = match output {
            Ok(output) if output.status.success() => return Ok(executable),
            Ok(output) => String::from_utf8_lossy(&output.stderr).trim_end().to_owned(),
            Err(error) => error.to_string(),
        };
        Err(Failure::Error(format!("cannot make an executable of {}:\n{problem}", file.display())))
    }
}

fn given<'m>(matches: &'m ArgMatches, id: &str) -> Option<impl Iterator<Item = &'m OsStr> + use<'m>> {
    let is_given = matches.value_source(id) == Some(ValueSource::CommandLine);
    is_given.then(|| matches.get_raw(id).into_iter().flatten())
}

/// The options for the engine, spelt again. Those of a config are among them.
fn engine_options(matches: &ArgMatches) -> Vec<OsString> {
    let mut words = Vec::from_iter(config::nearest().map(|_| "--no-config".into()));
    for option in EngineArguments::augment_args(clap::Command::new("")).get_arguments() {
        let name = option.get_long().filter(|name| !matches!(*name, "tier" | "config" | "no-config"));
        let Some((name, values)) = name.zip(given(matches, option.get_id().as_str())) else { continue };
        let (flag, count) = (OsString::from(format!("--{name}")), words.len());
        let values = values.filter(|_| option.get_action().takes_values());
        words.extend(values.map(|value| [&flag, value].join(OsStr::new("="))));
        if words.len() == count {
            words.push(flag);
        }
    }
    words
}

/// What is filled in stays one word, and is not searched for placeholders.
fn fill(mut template: &str, file: &Path) -> OsString {
    let (stem, mut word) = (file.with_extension(""), OsString::new());
    let values = [file.as_os_str(), stem.as_os_str(), file.file_stem().unwrap_or_default()];
    let next = |rest: &str| {
        PLACEHOLDERS
            .iter()
            .zip(values)
            .filter_map(|(name, value)| Some((rest.find(name)?, name.len(), value)))
            .min()
    };
    while let Some((start, length, value)) = next(template) {
        word.extend([template[..start].as_ref(), value]);
        template = &template[start + length..];
    }
    word.push(template);
    word
}
