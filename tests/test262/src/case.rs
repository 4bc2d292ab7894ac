//! Running one test, in every mode that it asks for.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use gbc_jit::{CompileOptions, Engine, Error, FileAccess, Goal, Module, Tier};

use crate::metadata::Metadata;
use crate::{Options, TierName};

/// Keeps a test that allocates without end from taking the machine with it.
const MAX_MEMORY: usize = 2 << 30;

pub enum Outcome {
    Passed,
    LeftOut,
    Failed(String),
    /// A panic, a crash or a hang, which is never expected.
    Broke(String),
}

pub struct Runner<'a> {
    options: &'a Options,
    checkout: PathBuf,
    harness: HashMap<String, Module>,
}

impl<'a> Runner<'a> {
    pub fn new(options: &'a Options) -> std::io::Result<Self> {
        Ok(Self { options, checkout: options.checkout.canonicalize()?, harness: HashMap::new() })
    }

    pub fn run(&mut self, test: &str) -> Outcome {
        self.run_modes(&self.checkout.join("test").join(test)).unwrap_or_else(Outcome::Failed)
    }

    fn run_modes(&mut self, path: &Path) -> Result<Outcome, String> {
        let source = read(path)?;
        let metadata = Metadata::parse(&source)?;
        if metadata.is_left_out() {
            return Ok(Outcome::LeftOut);
        }
        let harness: Vec<_> =
            metadata.harness().map(|name| self.harness_file(name)).collect::<Result<_, _>>()?;
        for &is_strict in metadata.modes() {
            let (directive, label) = if is_strict { ("\"use strict\";\n", "(strict) ") } else { ("", "") };
            let result =
                self.run_once(&path.to_string_lossy(), &[directive, &source].concat(), &metadata, &harness);
            if let Err(Error::Timeout) = result {
                return Ok(Outcome::Broke(format!("{label}it ran out of time")));
            }
            judge(&metadata, result).map_err(|problem| format!("{label}{problem}"))?;
        }
        Ok(Outcome::Passed)
    }

    fn harness_file(&mut self, name: &str) -> Result<Module, String> {
        if !self.harness.contains_key(name) {
            let source = read(&self.checkout.join("harness").join(name))?;
            let module = self.compile(&source, name, Goal::Script).map_err(|error| error.to_string())?;
            self.harness.insert(name.into(), module);
        }
        Ok(self.harness[name].clone())
    }

    fn compile(&self, source: &str, path: &str, goal: Goal) -> Result<Module, Error> {
        let options = CompileOptions { goal: Some(goal), keep_source: true, ..CompileOptions::default() };
        let module = Module::compile(source, path, &options)?;
        if self.options.codec { Module::from_bytes(module.as_bytes()) } else { Ok(module) }
    }

    /// Gives the lines that the test printed.
    fn run_once(
        &self,
        path: &str,
        source: &str,
        metadata: &Metadata,
        harness: &[Module],
    ) -> Result<Vec<String>, Error> {
        let test = self.compile(
            source,
            path,
            if metadata.has_flag("module") { Goal::Module } else { Goal::Script },
        )?;
        let printed = Rc::new(RefCell::new(Vec::new()));
        let sink = printed.clone();
        let tier = match self.options.tier {
            TierName::Auto => Tier::Auto,
            TierName::Interp => Tier::Interpreter,
            TierName::Jit => Tier::Jit,
        };
        let engine = Engine::builder()
            .test262(true)
            .tier(tier)
            .gc_stress(self.options.gc_stress)
            .timeout(Duration::from_secs(self.options.timeout.into()))
            .max_memory(MAX_MEMORY)
            .files(FileAccess::Below(self.checkout.clone()))
            .console(move |_, line| sink.borrow_mut().push(line.to_owned()))
            .build()?;
        engine.register_source("<module source>", "")?;
        for (name, module) in metadata.harness().zip(harness) {
            engine.run_module(&format!("harness:{name}"), module)?;
        }
        engine.run_module(path, &test)?;
        Ok(printed.take())
    }
}

fn read(path: &Path) -> Result<String, String> {
    std::fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}

fn judge(metadata: &Metadata, result: Result<Vec<String>, Error>) -> Result<(), String> {
    match (metadata.negative(), result) {
        (Some(negative), Err(error)) if phase_and_name(&error) == Some((negative.phase, negative.name)) => {
            Ok(())
        }
        (Some(negative), Ok(_)) => Err(format!("it did not throw {}", negative.name)),
        (_, Err(Error::Exception(thrown))) => Err(format!("{}: {}", thrown.name, thrown.message)),
        (_, Err(error)) => Err(error.to_string()),
        (None, Ok(printed)) if metadata.has_flag("async") => {
            let failure = printed.iter().find_map(|line| line.strip_prefix("Test262:AsyncTestFailure:"));
            let is_complete = printed.iter().any(|line| line == "Test262:AsyncTestComplete");
            failure
                .or((!is_complete).then_some("it never called $DONE"))
                .map_or(Ok(()), |problem| Err(problem.into()))
        }
        (None, Ok(_)) => Ok(()),
    }
}

fn phase_and_name(error: &Error) -> Option<(&str, &str)> {
    match error {
        Error::Syntax(_) => Some(("parse", "SyntaxError")),
        Error::Link(thrown) => Some(("resolution", &thrown.name)),
        Error::Exception(thrown) => Some(("runtime", &thrown.name)),
        _ => None,
    }
}
