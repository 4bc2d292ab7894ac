//! `gbc-jit repl`
//!
//! The prompt has a thread of its own, so that timers and I/O go on while it waits.

mod prompt;

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::pin::pin;

use futures_util::future::{Either, select};
use gbc_frontend::PromptEntry;
use gbc_jit::{Engine, Error, InterruptHandle, Value};
use nix::sys::signal::{SigSet, Signal};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use self::prompt::Request;
use super::engine::EngineArguments;
use super::failure::Failure;
use super::report;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    engine: EngineArguments,
}

struct Session {
    engine: Engine,
    /// The exports of `session.js`.
    tools: Value,
    /// The global object does not list what `let`, `const` and `class` declare.
    declared: BTreeSet<String>,
    has_memory_limit: bool,
}

pub fn execute(arguments: Arguments) -> Result<(), Failure> {
    let cannot_start = |error: std::io::Error| Failure::Error(format!("cannot start the prompt: {error}"));
    let (is_interactive, interrupt) = (std::io::stdin().is_terminal(), SigSet::from(Signal::SIGINT));
    if is_interactive {
        // Each later thread inherits this, so the signal goes to the one that waits for it.
        interrupt.thread_block().map_err(|error| cannot_start(error.into()))?;
        report::print(&format!("gbc-jit {}. Leave with Ctrl-D or .exit\n", env!("CARGO_PKG_VERSION")))?;
    }
    let mut session = Session::new(&arguments.engine).map_err(Failure::of_setup)?;
    let (sender, mut requests) = unbounded_channel();
    let prompt = prompt::start(sender, is_interactive).map_err(cannot_start)?;
    if is_interactive {
        forward(interrupt, session.engine.interrupt_handle());
    }
    let result = session.serve(&mut requests);
    drop(prompt);
    result
}

fn forward(signals: SigSet, engine: InterruptHandle) {
    std::thread::spawn(move || {
        while signals.wait().is_ok() {
            engine.interrupt();
        }
    });
}

impl Session {
    fn new(options: &EngineArguments) -> Result<Self, Error> {
        let engine = options.builder()?.build()?;
        let tools = engine.eval(include_str!("session.js"))?;
        Ok(Self { engine, tools, declared: BTreeSet::new(), has_memory_limit: options.max_memory.is_some() })
    }

    fn serve(&mut self, requests: &mut UnboundedReceiver<Request>) -> Result<(), Failure> {
        loop {
            match self.next_request(requests)? {
                Some(Request::Complete { owner, reply }) => _ = reply.send(self.names_in(&owner)),
                Some(Request::Evaluate { entry, reply }) => {
                    self.evaluate(entry).or_else(|error| self.survive(error))?;
                    _ = reply.send(());
                }
                Some(Request::Fail(error)) => {
                    return Err(Failure::Error(format!("cannot read the input: {error}")));
                }
                None => return Ok(()),
            }
        }
    }

    /// Runs the event loop meanwhile.
    fn next_request(&self, requests: &mut UnboundedReceiver<Request>) -> Result<Option<Request>, Failure> {
        pollster::block_on(async {
            loop {
                match select(pin!(self.engine.idle()), pin!(requests.recv())).await {
                    Either::Left((Ok(()), request)) => return Ok(request.await),
                    Either::Left((Err(error), _)) => self.survive(error)?,
                    Either::Right((request, _)) => return Ok(request),
                }
            }
        })
    }

    fn evaluate(&mut self, entry: PromptEntry) -> Result<(), Error> {
        self.declared.extend(entry.names);
        let value = self.engine.eval(&entry.script)?;
        let value = if entry.is_async { value.wait()?.get("0")? } else { value };
        self.tools.invoke("show", (value,)).map(drop)
    }

    /// Only `process.exit` ends the session.
    fn survive(&self, error: Error) -> Result<(), Failure> {
        match error {
            Error::Exit(code) => return Err(Failure::Exit(code)),
            // An error without a stack, such as one of syntax, would be shown in brackets.
            Error::Exception(it) if it.stack.as_ref().is_some_and(|stack| !stack.contains('\n')) => {
                report::error(format_args!("Uncaught {}: {}", it.name, it.message))
            }
            Error::Exception(exception) => report::error(format_args!("Uncaught {exception}")),
            other => drop(Failure::of_program(other, self.has_memory_limit).report()),
        }
        Ok(())
    }

    /// The properties of `owner`, a path such as `Math` or `process.env`, or else the global variables.
    fn names_in(&self, owner: &str) -> Vec<String> {
        let object = if owner.is_empty() { self.engine.global() } else { self.engine.eval(owner) };
        let names = object.and_then(|object| self.tools.invoke("names", (object,))?.to::<Vec<String>>());
        let variables = self.declared.iter().filter(|_| owner.is_empty()).cloned();
        names.unwrap_or_default().into_iter().chain(variables).collect()
    }
}
