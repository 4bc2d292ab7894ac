//! Reads again each token that may hold an error. When the parser tries `<` as the start of type arguments and goes
//! back, it can drop what the lexer has reported before.

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::{JSXAttributeValue, Program};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType};

use super::span_of;
use crate::diagnostic::Fault;

struct Search<'a> {
    allocator: &'a Allocator,
    text: &'a str,
    fault: Option<Fault>,
}

impl<'a> Visit<'a> for Search<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        // After a dot, a name may be any word.
        let prefix = match node {
            AstKind::IdentifierName(_)
            | AstKind::IdentifierReference(_)
            | AstKind::BindingIdentifier(_)
            | AstKind::LabelIdentifier(_)
            | AstKind::PrivateIdentifier(_) => "a.",
            AstKind::StringLiteral(_) | AstKind::RegExpLiteral(_) => "",
            _ => return,
        };
        let token = node.span().source_text(self.text).trim_start_matches('#');
        if self.fault.is_some() || !(token.contains('\\') || token.starts_with('/')) {
            return;
        }
        let alone = self.allocator.alloc_concat_strs_array([prefix, token]);
        let parsed = Parser::new(self.allocator, alone, SourceType::script()).parse();
        self.fault = parsed.diagnostics.errors().next().map(|error| {
            Fault::new(
                node.span().end - (alone.len() as u32 - span_of(error).start).min(token.len() as u32),
                error.message.clone(),
            )
        });
    }

    fn visit_jsx_attribute_value(&mut self, it: &JSXAttributeValue<'a>) {
        // Such a string has no escapes.
        if !matches!(it, JSXAttributeValue::StringLiteral(_)) {
            walk::walk_jsx_attribute_value(self, it);
        }
    }
}

pub fn check<'a>(allocator: &'a Allocator, program: &Program<'a>) -> Result<(), Fault> {
    let mut search = Search { allocator, text: program.source_text, fault: None };
    if program.source_type.is_typescript() && program.source_text.contains('<') {
        search.visit_program(program);
    }
    search.fault.map_or(Ok(()), Err)
}
