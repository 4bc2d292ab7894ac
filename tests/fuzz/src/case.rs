//! Runs one input in each way that the engine can, and compares what it prints.

use std::cell::RefCell;
use std::fmt::{self, Write};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use gbc_bytecode::{VerifiedModule, disassemble, seal};
use gbc_jit::{CompileOptions, Engine, Error, Module, Tier};

use crate::bytecode::HEADER;

const ADDRESS: &str = "app:fuzz.js";
/// How a program says that one of its own checks has failed.
const COMPLAINT: &str = "broken:";

pub enum Case {
    /// Source that must print the same in every mode.
    Program(String),
    /// Source that is only compiled, as each language.
    Text(String),
    /// Bytes that must be refused, or run without harm.
    Artifact { bytes: Vec<u8>, gc_stress: bool },
}

/// How far an input without a finding got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Coverage {
    Refused,
    /// It met the time limit or the memory limit.
    Stopped,
    Complete,
}

/// Its first line is the same for each input with the same kind of fault.
#[derive(Debug)]
pub struct Finding(pub String);

impl Finding {
    /// Names the first line that differs.
    pub fn unless_equal(mode: impl fmt::Display, expected: &str, printed: &str) -> Result<(), Self> {
        let same = expected.lines().zip(printed.lines()).take_while(|(wanted, got)| wanted == got).count();
        let [wanted, got] = [expected, printed].map(|text| text.lines().nth(same));
        let finding = || Self(format!("{mode} differs\nline {}: {got:?}\nexpected {wanted:?}", same + 1));
        if expected == printed { Ok(()) } else { Err(finding()) }
    }
}

#[derive(Clone, Copy)]
struct Mode {
    name: &'static str,
    tier: Tier,
    gc_stress: bool,
    jit_stress: bool,
}

const INTERPRETER: Mode =
    Mode { name: "interpreter", tier: Tier::Interpreter, gc_stress: false, jit_stress: false };
const OTHER_MODES: [Mode; 2] = [
    Mode { name: "JIT under GC stress", tier: Tier::Jit, gc_stress: true, jit_stress: false },
    Mode { name: "JIT under JIT stress", tier: Tier::Jit, gc_stress: false, jit_stress: true },
];

impl Mode {
    /// What the module prints and how it ends, or else the limit that it meets.
    fn transcript(self, module: &Module, patience: Duration) -> Result<String, Error> {
        let printed = Rc::new(RefCell::new(String::new()));
        let sink = printed.clone();
        let engine = Engine::builder()
            .profile(module.profile())
            .tier(self.tier)
            .gc_stress(self.gc_stress)
            .jit_stress(self.jit_stress)
            .timeout(patience)
            .max_memory(16 << 20)
            .console(move |_, line| _ = writeln!(sink.borrow_mut(), "{line}"));
        let engine = engine.build().expect("an engine can be made");
        match engine.run_module(ADDRESS, module) {
            Err(limit @ (Error::Timeout | Error::OutOfMemory)) => Err(limit),
            Err(error) => Ok(format!("{}{error}", printed.take())),
            Ok(_) => Ok(printed.take()),
        }
    }
}

impl Case {
    /// An artifact with its checksum repaired.
    pub fn resealed(mut bytes: Vec<u8>) -> Self {
        if bytes.len() >= HEADER {
            seal(&mut bytes);
        }
        Self::Artifact { bytes, gc_stress: true }
    }

    /// The extension of a file gives its kind.
    pub fn read(path: &Path) -> std::io::Result<Self> {
        Ok(match path.extension().and_then(|extension| extension.to_str()) {
            Some("gbc") => Self::Artifact { bytes: std::fs::read(path)?, gc_stress: true },
            Some("txt") => Self::Text(std::fs::read_to_string(path)?),
            _ => Self::Program(std::fs::read_to_string(path)?),
        })
    }

    /// The extension and the content of its file.
    pub fn to_file(&self) -> (&'static str, &[u8]) {
        match self {
            Self::Program(text) => ("js", text.as_bytes()),
            Self::Text(text) => ("txt", text.as_bytes()),
            Self::Artifact { bytes, .. } => ("gbc", bytes),
        }
    }

    /// A crash or a panic is a finding too.
    pub fn check(&self) -> Result<Coverage, Finding> {
        match self {
            Self::Program(source) => {
                compile(source, "fuzz.js")?.map_or(Ok(Coverage::Refused), |it| compare(&it))
            }
            Self::Text(source) => {
                let modules = [compile(source, "fuzz.js")?, compile(source, "fuzz.tsx")?];
                Ok(if modules.iter().any(Option::is_some) { Coverage::Complete } else { Coverage::Refused })
            }
            Self::Artifact { bytes, gc_stress } => {
                let Ok(verified) = VerifiedModule::load(bytes.clone()) else { return Ok(Coverage::Refused) };
                disassemble(&verified);
                let module = Module::from_bytes(bytes).expect("it has been verified");
                // Nothing says what such code means, so there is nothing to compare. One run meets both tiers, since a
                // function's first calls are interpreted.
                let jit_stress = verified.checksum().is_multiple_of(4);
                let mode = Mode { gc_stress: *gc_stress, jit_stress, ..OTHER_MODES[0] };
                let transcript = mode.transcript(&module, Duration::from_millis(40));
                Ok(transcript.map_or(Coverage::Stopped, |_| Coverage::Complete))
            }
        }
    }
}

fn compile(source: &str, path: &str) -> Result<Option<Module>, Finding> {
    match Module::compile(source, path, &CompileOptions::default()) {
        Ok(module) => Ok(Some(module)),
        Err(Error::Syntax(_)) => Ok(None),
        Err(error) => Err(Finding(format!("the verifier refuses the compiler's output\n{error}"))),
    }
}

fn compare(module: &Module) -> Result<Coverage, Finding> {
    let Ok(expected) = INTERPRETER.transcript(module, Duration::from_secs(1)) else {
        return Ok(Coverage::Stopped);
    };
    if let Some(complaint) = expected.lines().find(|line| line.starts_with(COMPLAINT)) {
        return Err(Finding(format!("a check fails\n{complaint}")));
    }
    for mode in OTHER_MODES {
        match mode.transcript(module, Duration::from_secs(60)) {
            Ok(printed) => Finding::unless_equal(mode.name, &expected, &printed)?,
            Err(Error::Timeout) => return Err(Finding(format!("{} does not end", mode.name))),
            Err(_) => return Ok(Coverage::Stopped),
        }
    }
    Ok(Coverage::Complete)
}
