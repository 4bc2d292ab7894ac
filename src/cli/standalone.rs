//! What an executable that `gbc-jit compile` has written does, in place of the command line.

use std::ffi::OsString;
use std::sync::Arc;

use clap::Parser;
use gbc_jit::Builder;
use gbc_modules::Snapshot;
use serde::{Deserialize, Serialize};

use super::engine::EngineArguments;
use super::failure::Failure;
use super::run;
use super::serve::{self, ServerArguments};

/// A program of fewer bytes is over before it could use a huge page.
const TRIVIAL_SIZE: usize = 4 << 10;

#[derive(Serialize, Deserialize)]
pub struct Program<'a> {
    pub options: EngineArguments,
    pub is_service: bool,
    #[serde(borrow)]
    pub modules: Snapshot<'a>,
}

fn damaged(error: impl std::fmt::Display) -> Failure {
    Failure::Error(format!("cannot read this executable: {error}"))
}

impl Program<'static> {
    pub fn encode(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a vector has room")
    }

    /// The program in the running executable, if there is one.
    pub fn embedded() -> Result<Option<Self>, Failure> {
        let payload = gbc_optimizer::own_payload().map_err(damaged)?;
        payload.map(|payload| postcard::from_bytes(payload.program).map_err(damaged)).transpose()
    }

    /// `words` start with the name of the executable.
    pub fn execute(self, words: &[OsString]) -> Result<(), Failure> {
        let executable = std::env::current_exe().map_err(damaged)?;
        let modules = Arc::new(self.modules.mount(crate::bundle::parent(&executable)));
        let (entry, embed) = (modules.entry(), move |builder: Builder| builder.embedded(modules.clone()));
        if self.is_service {
            return serve::serve(entry, ServerArguments::try_parse_from(words)?, self.options, embed);
        }
        let builder = embed(self.options.builder().map_err(Failure::of_setup)?);
        run::run(builder, &self.options, words.get(1..).unwrap_or_default(), |engine| {
            if gbc_optimizer::own_payload()
                .is_ok_and(|payload| payload.is_some_and(|it| it.program.len() > TRIVIAL_SIZE))
            {
                engine.expect_short_run();
            }
            engine.run_file(entry)
        })
    }
}
