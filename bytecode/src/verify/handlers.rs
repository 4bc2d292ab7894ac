//! The nesting and scopes of a function's exception handlers.

use super::scopes::{ScopeId, ScopeTree};
use crate::codec::{Reader, Wire};
use crate::error::require;
use crate::{Defect, Handler};

pub(super) fn read_handlers(input: &mut Reader, handlers: &mut Vec<Handler>) -> Result<(), Defect> {
    handlers.clear();
    for _ in 0..input.count(Handler::MIN_BYTES)? {
        handlers.push(input.read()?);
    }
    Ok(())
}

/// A handler whose range contains the instruction in hand.
#[derive(Clone, Copy)]
struct Open {
    index: u32,
    end: u32,
    /// The deepest scope of this handler and those around it. Being inside it satisfies them all.
    scope: ScopeId,
}

#[derive(Clone, Default)]
pub(super) struct HandlerChecker {
    /// For each instruction, the last handler that starts there.
    last_at: Vec<Option<u32>>,
    /// For each handler, the one before it with the same start.
    previous: Vec<Option<u32>>,
    open: Vec<Open>,
}

impl HandlerChecker {
    /// Each range is known to lie within the code.
    pub fn check(
        &mut self,
        handlers: &[Handler],
        scope_at: &[ScopeId],
        outer: ScopeId,
        tree: &ScopeTree,
    ) -> Result<(), Defect> {
        if handlers.is_empty() {
            return Ok(());
        }
        self.group_by_start(handlers, scope_at.len());
        self.open.clear();
        let function = Open { index: u32::MAX, end: u32::MAX, scope: outer };
        for (at, &scope) in (0..).zip(scope_at) {
            while self.open.pop_if(|open| open.end == at).is_some() {}
            let mut innermost = *self.open.last().unwrap_or(&function);
            require(tree.encloses(innermost.scope, scope), Defect::HandlerScope)?;

            let mut starting = self.last_at[at as usize];
            while let Some(index) = starting {
                let handler = &handlers[index as usize];
                require(handler.end <= innermost.end && index < innermost.index, Defect::HandlerNesting)?;
                let own = tree.id(handler.scope)?;
                require(tree.encloses(own, scope), Defect::HandlerScope)?;
                let deepest = std::cmp::max_by_key(own, innermost.scope, |&scope| tree.depth(scope));
                innermost = Open { index, end: handler.end, scope: deepest };
                self.open.push(innermost);
                starting = self.previous[index as usize];
            }
        }
        Ok(())
    }

    /// Leaves out empty ranges, which catch nothing.
    fn group_by_start(&mut self, handlers: &[Handler], code_length: usize) {
        self.last_at.clear();
        self.last_at.resize(code_length, None);
        self.previous.clear();
        for (index, handler) in (0..).zip(handlers) {
            let covers = handler.start < handler.end;
            self.previous.push(if covers {
                self.last_at[handler.start as usize].replace(index)
            } else {
                None
            });
        }
    }
}
