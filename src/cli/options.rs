//! Options that several subcommands share.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueEnum};
use gbc_bytecode::{Compat, Goal, Preprocessors, Profile};
use gbc_frontend::CompileOptions;
use serde::{Deserialize, Serialize};

/// How source text becomes bytecode.
#[derive(Args, Default, Serialize, Deserialize)]
pub struct CompilerArguments {
    /// Treat the source as this kind of code, instead of detecting it
    #[arg(long, value_name = "TYPE")]
    source_type: Option<SourceType>,
    /// Turn off the bytecode optimiser
    #[arg(long)]
    no_optimize: bool,
    #[command(flatten)]
    profile: ProfileArguments,
}

impl CompilerArguments {
    pub fn options(&self, keep_source: bool) -> CompileOptions {
        CompileOptions {
            profile: self.profile.profile(),
            goal: self.source_type.map(Goal::from),
            optimize: !self.no_optimize,
            keep_source,
        }
    }
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
enum SourceType {
    Script,
    Module,
    #[value(name = "commonjs")]
    CommonJs,
}

impl From<SourceType> for Goal {
    fn from(source_type: SourceType) -> Self {
        match source_type {
            SourceType::Script => Self::Script,
            SourceType::Module => Self::Module,
            SourceType::CommonJs => Self::CommonJs,
        }
    }
}

#[derive(Args, Default, Serialize, Deserialize)]
#[command(next_help_heading = "Language profile")]
pub struct ProfileArguments {
    /// The forms to start from
    #[arg(long, value_enum, default_value_t)]
    language: Language,
    #[command(flatten)]
    compat: CompatArguments,
    /// Do not transform JSX in .jsx and .tsx files
    #[arg(long)]
    no_jsx: bool,
    /// Throw a TypeError when a variable annotated with a primitive type is given another type
    #[arg(long)]
    strict_types: bool,
    /// Warn about a form that is turned off and skip it, instead of failing
    #[arg(long)]
    warning_unsupported_features: bool,
}

impl ProfileArguments {
    /// Every spelling of one language gives the same profile.
    pub fn profile(&self) -> Profile {
        Profile {
            compat: match self.language {
                Language::Standard => Compat::all(),
                Language::Restricted => Compat::from_bits_truncate(self.compat.0),
            },
            preprocessors: if self.no_jsx { Preprocessors::empty() } else { Preprocessors::JSX },
            strict_types: self.strict_types,
            warn_unsupported: self.warning_unsupported_features,
        }
    }
}

#[derive(Clone, Copy, Default, ValueEnum, Serialize, Deserialize)]
enum Language {
    /// All of ECMAScript
    #[default]
    Standard,
    /// Strict code, with only the legacy forms that a --compat option turns on
    Restricted,
}

/// One switch for each entry of [`Compat::OPTIONS`].
#[derive(Default, Serialize, Deserialize)]
struct CompatArguments(u16);

/// In the order of the bits.
const COMPAT_HELP: [&str; Compat::OPTIONS.len()] = [
    "Allow automatic semicolon insertion",
    "Allow `var`",
    "Allow the `function` keyword",
    "Allow `for (;;)`",
    "Allow `while` and `do ... while`",
    "Allow `==` and `!=`",
    "Allow code that is not strict",
    "Allow the `arguments` object",
    "Allow labelled statements",
    "Allow `for ... in`",
];

impl Args for CompatArguments {
    fn augment_args(command: Command) -> Command {
        let switch = |((_, name), help)| Arg::new(name).long(name).help(help).action(ArgAction::SetTrue);
        command.args(Compat::OPTIONS.into_iter().zip(COMPAT_HELP).map(switch))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for CompatArguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = Compat::OPTIONS.into_iter().filter(|(_, name)| matches.get_flag(name));
        Ok(Self(given.map(|(form, _)| form).collect::<Compat>().bits()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 |= Self::from_arg_matches(matches)?.0;
        Ok(())
    }
}

pub fn parse_size(text: &str) -> Result<usize, &'static str> {
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.to_ascii_uppercase().as_str() {
        "" | "B" => Some(0),
        "K" | "KB" | "KIB" => Some(10),
        "M" | "MB" | "MIB" => Some(20),
        "G" | "GB" | "GIB" => Some(30),
        _ => None,
    };
    let size =
        digits.parse::<usize>().ok().zip(shift).and_then(|(count, shift)| count.checked_mul(1 << shift));
    size.filter(|&size| size > 0).ok_or("expected a size such as 512K, 256M or 2G")
}
