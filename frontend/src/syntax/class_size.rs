//! Bounds the classes that have private names: the checker searches all the members for each use of one.

use oxc_ast::ast::{ClassBody, ClassElement, Program, PropertyKey};
use oxc_ast_visit::{Visit, walk};

use crate::diagnostic::Fault;

const MAX_MEMBERS: usize = 10_000;

/// The offset of the first class that is too large.
struct Search(Option<u32>);

impl<'a> Visit<'a> for Search {
    fn visit_class_body(&mut self, it: &ClassBody<'a>) {
        let is_private =
            |member: &ClassElement| member.property_key().is_some_and(PropertyKey::is_private_identifier);
        if it.body.len() > MAX_MEMBERS && it.body.iter().any(is_private) {
            self.0.get_or_insert(it.span.start);
        }
        walk::walk_class_body(self, it);
    }
}

pub fn check(program: &Program) -> Result<(), Fault> {
    let mut search = Search(None);
    // With few private names the cost is linear, and nearly every source is spared this walk.
    if memchr::memchr_iter(b'#', program.source_text.as_bytes()).count() > MAX_MEMBERS {
        search.visit_program(program);
    }
    let message = || format!("a class with private names has more than {MAX_MEMBERS} members");
    search.0.map_or(Ok(()), |offset| Err(Fault::new(offset, message())))
}
