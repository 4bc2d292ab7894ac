//! `gbc.json`: defaults for long options.
//!
//! A config's entries are turned into arguments and parsed with the command line. So every option of a
//! subcommand that has [`ConfigArguments`] can be configured, with no code of its own.

use std::any::TypeId;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command};
use gbc_modules::read_text;
use serde_json::{Map, Value};

use super::failure::Failure;
use super::report;

const FILE_NAME: &str = "gbc.json";
const MAX_BYTES: u64 = 1 << 20;
/// Never passed on as an argument, which would give it the command line's authority.
const OUTPUT: &str = "output";

#[derive(Args, Default)]
pub struct ConfigArguments {
    /// Read options from FILE, instead of the nearest gbc.json
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Do not look for a gbc.json
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

pub struct Config {
    path: PathBuf,
    output: Option<PathBuf>,
    options: Map<String, Value>,
}

impl Config {
    /// The config that the subcommand in `matches` uses, if it takes one and there is one.
    pub fn locate(matches: &ArgMatches) -> Result<Option<Self>, Failure> {
        let Some((_, given)) = matches.subcommand() else { return Ok(None) };
        if !matches!(given.try_get_one("no_config"), Ok(Some(false))) {
            return Ok(None);
        }
        given.get_one::<PathBuf>("config").cloned().or_else(nearest).map(Self::read).transpose()
    }

    fn read(path: PathBuf) -> Result<Self, Failure> {
        let text = read_text(&path, MAX_BYTES).map_err(|error| invalid(&path, error))?;
        let mut options: Map<_, _> = serde_json::from_str(&text).map_err(|error| invalid(&path, error))?;
        let output = match options.remove(OUTPUT) {
            None => None,
            Some(Value::String(output)) => Some(output.into()),
            Some(_) => return Err(invalid(&path, format_args!("`{OUTPUT}` must be a string"))),
        };
        Ok(Self { path, output, options })
    }

    /// What the config's paths are relative to.
    pub fn directory(&self) -> &Path {
        crate::bundle::parent(&self.path)
    }

    /// Its user must confine it to [`Self::directory`].
    pub fn output(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// Parses `words` again, with the configured options that they do not set.
    pub fn apply(
        &self,
        grammar: &mut Command,
        matches: &ArgMatches,
        mut words: Vec<OsString>,
    ) -> Result<ArgMatches, Failure> {
        let Some((subcommand, given)) = matches.subcommand() else { return Ok(matches.clone()) };
        let mut defaults = Vec::new();
        for (name, value) in &self.options {
            if is_privileged(name) {
                let path = self.path.display();
                report::warning(format_args!(
                    "{path}: `{name}` is ignored, because a config grants no permissions"
                ));
            } else if let Some(option) = grammar.find_subcommand(subcommand).and_then(|own| option(own, name))
            {
                if given.value_source(option.get_id().as_str()) != Some(ValueSource::CommandLine) {
                    self.spell(option, name, value, &mut defaults)?;
                }
            } else if !grammar.get_subcommands().any(|other| option(other, name).is_some()) {
                let help = similar(grammar, name).map(|known| format!("\nhelp: did you mean `{known}`?"));
                let problem =
                    format!("`{name}` is not an option that a config can set{}", help.unwrap_or_default());
                return Err(invalid(&self.path, problem));
            }
        }
        // The program has no options of its own, so the subcommand is the second word.
        words.splice(2..2, defaults);
        grammar.try_get_matches_from_mut(words).map_err(|error| {
            let message = error.to_string();
            let cause = message.split("\n\n").next().unwrap_or_default();
            invalid(&self.path, cause.trim_start_matches("error: "))
        })
    }

    fn spell(
        &self,
        option: &Arg,
        name: &str,
        value: &Value,
        words: &mut Vec<OsString>,
    ) -> Result<(), Failure> {
        let action = option.get_action();
        let values = match value {
            Value::Array(values) if matches!(action, ArgAction::Append) => values.as_slice(),
            _ => std::slice::from_ref(value),
        };
        for value in values {
            match (value, action.takes_values()) {
                (Value::Bool(true), false) => words.push(format!("--{name}").into()),
                (Value::Bool(false), false) => {}
                (Value::Number(number), true) => words.push(format!("--{name}={number}").into()),
                (Value::String(path), true)
                    if option.get_value_parser().type_id() == TypeId::of::<PathBuf>() =>
                {
                    let mut word = OsString::from(format!("--{name}="));
                    word.push(self.directory().join(path));
                    words.push(word);
                }
                (Value::String(text), true) => words.push(format!("--{name}={text}").into()),
                (_, takes_value) => {
                    let expected = if takes_value { "a string or a number" } else { "true or false" };
                    return Err(invalid(&self.path, format_args!("`{name}` must be {expected}")));
                }
            }
        }
        Ok(())
    }
}

pub fn nearest() -> Option<PathBuf> {
    let directory = std::env::current_dir().ok()?;
    directory.ancestors().map(|ancestor| ancestor.join(FILE_NAME)).find(|candidate| candidate.is_file())
}

/// The option `--name` of a subcommand, if a config may set it.
fn option<'a>(subcommand: &'a Command, name: &str) -> Option<&'a Arg> {
    let named = |name| subcommand.get_arguments().find(|option| option.get_long() == Some(name));
    named("config").and(named(name)).filter(|_| !matches!(name, "config" | "no-config" | "help"))
}

/// These would run a program, write a file, or choose who can reach a server.
fn is_privileged(name: &str) -> bool {
    name.starts_with("allow-") || ["against", "cpu-prof", "host", "train", "train-entry"].contains(&name)
}

/// The option that a misspelt name is closest to.
fn similar<'a>(grammar: &'a Command, name: &str) -> Option<&'a str> {
    const LEAST_SIMILARITY: f64 = 0.75;
    let names = grammar.get_subcommands().flat_map(|subcommand| {
        subcommand
            .get_arguments()
            .filter_map(Arg::get_long)
            .filter(|known| option(subcommand, known).is_some())
    });
    let scored = names.map(|known| (strsim::jaro(name, known), known));
    scored
        .filter(|it| it.0 > LEAST_SIMILARITY)
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|it| it.1)
}

fn invalid(path: &Path, problem: impl Display) -> Failure {
    Failure::Usage(format!("cannot use the config {}: {problem}", path.display()))
}
