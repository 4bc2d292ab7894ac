//! Bounds the lists that the checker goes through again for each item: parameters, and the members of a class that has
//! private names.

use oxc_ast::ast::{ClassBody, ClassElement, FormalParameters, Program, PropertyKey};
use oxc_ast_visit::{Visit, walk};
use oxc_span::Span;

use crate::diagnostic::Fault;

const MAX_LENGTH: usize = 10_000;

/// The first list that is too long.
struct Search(Option<Fault>);

impl Search {
    fn refuse(&mut self, span: Span, owner: &str, items: &str) {
        self.0.get_or_insert_with(|| {
            Fault::new(span.start, format!("{owner} has more than {MAX_LENGTH} {items}"))
        });
    }
}

impl<'a> Visit<'a> for Search {
    fn visit_class_body(&mut self, it: &ClassBody<'a>) {
        let is_private =
            |member: &ClassElement| member.property_key().is_some_and(PropertyKey::is_private_identifier);
        if it.body.len() > MAX_LENGTH && it.body.iter().any(is_private) {
            self.refuse(it.span, "a class with private names", "members");
        }
        walk::walk_class_body(self, it);
    }

    fn visit_formal_parameters(&mut self, it: &FormalParameters<'a>) {
        if it.items.len() > MAX_LENGTH {
            self.refuse(it.span, "a function", "parameters");
        }
        walk::walk_formal_parameters(self, it);
    }
}

pub fn check(program: &Program) -> Result<(), Fault> {
    let mut search = Search(None);
    // With few of these the cost is linear, and most sources are spared this walk.
    if memchr::memchr2_iter(b'#', b',', program.source_text.as_bytes()).nth(MAX_LENGTH - 1).is_some() {
        search.visit_program(program);
    }
    search.0.map_or(Ok(()), Err)
}
