//! Bytecode that several engines use.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use gbc_bytecode::{Goal, VerifiedModule};
use gbc_modules::{Artifacts, Compile};

/// An address, the goal that was asked for, and a hash of the text.
type Source = (String, Option<Goal>, u128);

/// Lets engines that have the same options compile and verify each module once, and keep one copy of it.
#[derive(Clone, Default)]
pub struct SharedCode {
    pub(super) artifacts: Artifacts,
    compiled: Arc<Mutex<HashMap<Source, Arc<VerifiedModule>>>>,
}

impl SharedCode {
    pub(super) fn remembering(self, compile: Box<Compile>) -> Box<Compile> {
        Box::new(move |text, address, goal| {
            let source = (address.into(), goal, xxhash_rust::xxh3::xxh3_128(text.as_bytes()));
            // It is held while compiling, so that engines that start together do not all do the work.
            let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
            match compiled.get(&source) {
                Some(code) => Ok(code.clone()),
                None => {
                    compile(text, address, goal).inspect(|code| drop(compiled.insert(source, code.clone())))
                }
            }
        })
    }
}
