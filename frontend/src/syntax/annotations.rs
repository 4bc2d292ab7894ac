//! The primitive type annotations that strict types enforce, gathered before TypeScript is erased.

use gbc_bytecode::TypeName;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Annotations(FxHashMap<Span, TypeName>);

impl Annotations {
    pub fn of(&self, binding: &BindingIdentifier) -> Option<TypeName> {
        self.0.get(&Span::empty(binding.span.start)).copied()
    }

    fn record(&mut self, pattern: &BindingPattern, annotation: Option<&TSTypeAnnotation>) {
        let (BindingPattern::BindingIdentifier(binding), Some(annotation)) = (pattern, annotation) else {
            return;
        };
        let name = match annotation.type_annotation.without_parenthesized() {
            TSType::TSNumberKeyword(_) => TypeName::Number,
            TSType::TSStringKeyword(_) => TypeName::String,
            TSType::TSBooleanKeyword(_) => TypeName::Boolean,
            TSType::TSBigIntKeyword(_) => TypeName::BigInt,
            TSType::TSSymbolKeyword(_) => TypeName::Symbol,
            TSType::TSUndefinedKeyword(_) => TypeName::Undefined,
            _ => return,
        };
        self.0.insert(Span::empty(binding.span.start), name);
    }
}

impl<'a> Visit<'a> for Annotations {
    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        self.record(&it.id, it.type_annotation.as_deref());
        walk::walk_variable_declarator(self, it);
    }

    fn visit_formal_parameter(&mut self, it: &FormalParameter<'a>) {
        // `name?: T` is a union with undefined.
        if !it.optional {
            self.record(&it.pattern, it.type_annotation.as_deref());
        }
        walk::walk_formal_parameter(self, it);
    }
}
