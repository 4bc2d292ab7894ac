//! The fuzzers of gbc-jit. `docs/security.md` says how to run them.

mod bytecode;
mod case;
mod dice;
mod grammar;
mod parsers;

pub use case::{Case, Coverage, Finding};
pub use dice::Dice;
use gbc_jit::{CompileOptions, Module};
use grammar::PROGRAMS;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Fuzzer {
    /// Programs that heat up and then change, compared between the tiers
    Tiers,
    /// Misspelt programs, which must be refused or compile to what the verifier accepts
    Source,
    /// Artifacts with damaged bytes and a repaired checksum
    Decoder,
    /// Verified artifacts that the compiler would never emit
    Bytecode,
    Json,
    Regexp,
    Date,
}

impl std::str::FromStr for Fuzzer {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        clap::ValueEnum::from_str(name, false)
    }
}

impl Fuzzer {
    pub fn generate(self, dice: &mut Dice) -> Case {
        match self {
            // A long one takes ten times as long, nearly all of it in Cranelift.
            Self::Tiers if dice.one_in(16) => {
                Case::Program(PROGRAMS.generate("program", 8 + dice.below(4), dice))
            }
            Self::Tiers => Case::Program(PROGRAMS.generate("briefProgram", 7 + dice.below(3), dice)),
            Self::Source => {
                let program = PROGRAMS.generate("program", 8, dice);
                Case::Text(dice.misspell(&program, "(){}[]<>,;.:?=*/\\`'\"#@$ \n0a"))
            }
            Self::Decoder => Case::Artifact {
                bytes: bytecode::damage(host(dice).as_bytes(), dice),
                gc_stress: dice.one_in(4),
            },
            Self::Bytecode => {
                Case::Artifact { bytes: bytecode::distort(host(dice).as_bytes(), dice), gc_stress: true }
            }
            Self::Json => Case::Program(parsers::json(dice)),
            Self::Regexp => Case::Program(parsers::regexp(dice)),
            Self::Date => Case::Program(parsers::date(dice)),
        }
    }
}

fn host(dice: &mut Dice) -> Module {
    let options = CompileOptions { keep_source: dice.one_in(8), ..CompileOptions::default() };
    Module::compile(&PROGRAMS.generate("host", 7, dice), "fuzz.js", &options)
        .expect("the grammar gives programs")
}
