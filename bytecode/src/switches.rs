//! A profile in the words of the command line.

use std::fmt;

use crate::{Compat, Goal, Preprocessors, Profile};

impl Compat {
    /// Each form with the long option, less its dashes, that turns it on.
    pub const OPTIONS: [(Self, &str); 10] = [
        (Self::ASI, "compat-asi"),
        (Self::VAR, "compat-var"),
        (Self::FUNCTION, "compat-function"),
        (Self::TRADITIONAL_FOR_LOOP, "compat-traditional-for-loop"),
        (Self::WHILE_LOOPS, "compat-while-loops"),
        (Self::LOOSE_EQUALITY, "compat-loose-equality"),
        (Self::NON_STRICT_MODE, "compat-non-strict-mode"),
        (Self::ARGUMENTS_OBJECT, "compat-arguments-object"),
        (Self::LABEL, "compat-label"),
        (Self::FOR_IN_LOOP, "compat-for-in-loop"),
    ];
}

impl Profile {
    fn compat_switches(&self) -> [(&'static str, bool); 10] {
        Compat::OPTIONS.map(|(form, name)| (name, self.compat.contains(form)))
    }

    fn other_switches(&self) -> [(&'static str, bool); 3] {
        [
            ("no-jsx", !self.preprocessors.contains(Preprocessors::JSX)),
            ("strict-types", self.strict_types),
            ("warning-unsupported-features", self.warn_unsupported),
        ]
    }

    fn switches(&self) -> impl Iterator<Item = (&'static str, bool)> {
        self.compat_switches().into_iter().chain(self.other_switches())
    }
}

/// The shortest command line that selects the profile.
impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (language, compat) = if self.compat.is_all() {
            ("standard", None)
        } else {
            ("restricted", Some(self.compat_switches()))
        };
        write!(f, "--language={language}")?;
        let switches = compat.into_iter().flatten().chain(self.other_switches());
        switches.filter(|&(_, on)| on).try_for_each(|(name, _)| write!(f, " --{name}"))
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Script => "script",
            Self::Module => "module",
            Self::CommonJs => "commonjs",
            Self::Eval => "eval",
        })
    }
}

/// An artifact was compiled under another profile than the host's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProfileMismatch {
    pub artifact: Profile,
    pub host: Profile,
}

impl fmt::Display for ProfileMismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "the artifact's language profile differs from the host's")?;
        for ((name, in_artifact), (_, in_host)) in self.artifact.switches().zip(self.host.switches()) {
            if in_artifact != in_host {
                writeln!(
                    f,
                    "  --{name} is set only in the {}",
                    if in_artifact { "artifact" } else { "host" }
                )?;
            }
        }
        write!(f, "help: run with `{}`, or bundle the source again with `{}`", self.artifact, self.host)
    }
}

impl std::error::Error for ProfileMismatch {}
