//! Finds the forms that the profile turns off, and takes them out of the tree.

use gbc_bytecode::Compat;
use oxc_allocator::{Allocator, TakeIn};
use oxc_ast::ast::*;
use oxc_ast::builder::AstBuilder;
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_span::GetSpan;

use crate::diagnostic::Fault;

struct Form {
    bit: Compat,
    what: &'static str,
    flag: &'static str,
}

const ASI: Form = Form { bit: Compat::ASI, what: "automatic semicolon insertion", flag: "asi" };
const VAR: Form = Form { bit: Compat::VAR, what: "`var`", flag: "var" };
const FUNCTION: Form = Form { bit: Compat::FUNCTION, what: "the `function` keyword", flag: "function" };
const FOR: Form =
    Form { bit: Compat::TRADITIONAL_FOR_LOOP, what: "the `for (;;)` loop", flag: "traditional-for-loop" };
const WHILE: Form = Form { bit: Compat::WHILE_LOOPS, what: "the `while` loop", flag: "while-loops" };
const LOOSE_EQUALITY: Form =
    Form { bit: Compat::LOOSE_EQUALITY, what: "loose equality", flag: "loose-equality" };
const WITH: Form = Form { bit: Compat::NON_STRICT_MODE, what: "`with`", flag: "non-strict-mode" };
const ARGUMENTS: Form =
    Form { bit: Compat::ARGUMENTS_OBJECT, what: "the `arguments` object", flag: "arguments-object" };
const LABEL: Form = Form { bit: Compat::LABEL, what: "a label", flag: "label" };
const FOR_IN: Form = Form { bit: Compat::FOR_IN_LOOP, what: "the `for...in` loop", flag: "for-in-loop" };

pub struct Restrictions<'a> {
    builder: AstBuilder<'a>,
    text: &'a str,
    compat: Compat,
    pub found: Vec<Fault>,
}

impl<'a> Restrictions<'a> {
    pub fn new(allocator: &'a Allocator, text: &'a str, compat: Compat) -> Self {
        Self { builder: AstBuilder::new(allocator), text, compat, found: Vec::new() }
    }

    fn refuses(&mut self, form: &Form, offset: u32) -> bool {
        let refused = !self.compat.contains(form.bit);
        if refused {
            let message = format!("{} is turned off; add --compat-{} to allow it", form.what, form.flag);
            self.found.push(Fault::new(offset, message));
        }
        refused
    }

    fn refuses_ending(&mut self, span: Span) -> bool {
        !span.source_text(self.text).ends_with(';') && self.refuses(&ASI, span.end)
    }

    fn refuses_variables(&mut self, it: &VariableDeclaration) -> bool {
        it.kind.is_var() && !it.declare && self.refuses(&VAR, it.span.start)
    }

    fn refuses_loop_variable(&mut self, left: &ForStatementLeft) -> bool {
        matches!(left, ForStatementLeft::VariableDeclaration(it) if self.refuses_variables(it))
    }

    fn refuses_declaration(&mut self, declaration: &Declaration) -> bool {
        match declaration {
            Declaration::VariableDeclaration(it) => {
                self.refuses_variables(it) || self.refuses_ending(it.span)
            }
            Declaration::FunctionDeclaration(it) => {
                it.body.is_some() && self.refuses(&FUNCTION, it.span.start)
            }
            _ => false,
        }
    }

    fn refuses_statement(&mut self, statement: &Statement) -> bool {
        let span = statement.span();
        match statement {
            Statement::ForStatement(it) => {
                self.refuses(&FOR, span.start)
                    || matches!(&it.init, Some(ForStatementInit::VariableDeclaration(it)) if self.refuses_variables(it))
            }
            Statement::ForInStatement(it) => {
                self.refuses(&FOR_IN, span.start) || self.refuses_loop_variable(&it.left)
            }
            Statement::ForOfStatement(it) => self.refuses_loop_variable(&it.left),
            Statement::WhileStatement(_) => self.refuses(&WHILE, span.start),
            Statement::DoWhileStatement(_) => self.refuses(&WHILE, span.start) || self.refuses_ending(span),
            Statement::WithStatement(_) => self.refuses(&WITH, span.start),
            Statement::BreakStatement(it) if it.label.is_some() && self.refuses(&LABEL, span.start) => true,
            Statement::ContinueStatement(it) if it.label.is_some() && self.refuses(&LABEL, span.start) => {
                true
            }
            Statement::ExportDeclaration(it) => self.refuses_declaration(&it.declaration),
            Statement::ExportDefaultDeclaration(it) => match &it.declaration {
                ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                    self.refuses(&FUNCTION, it.span.start)
                }
                other => other.is_expression() && self.refuses_ending(span),
            },
            Statement::BreakStatement(_)
            | Statement::ContinueStatement(_)
            | Statement::DebuggerStatement(_)
            | Statement::ExpressionStatement(_)
            | Statement::ReturnStatement(_)
            | Statement::ThrowStatement(_)
            | Statement::ImportDeclaration(_)
            | Statement::ExportAllDeclaration(_)
            | Statement::ExportFromDeclaration(_)
            | Statement::ExportNamedDeclaration(_) => self.refuses_ending(span),
            other => other.as_declaration().is_some_and(|it| self.refuses_declaration(it)),
        }
    }

    fn refuses_expression(&mut self, expression: &Expression) -> bool {
        let form = match expression {
            Expression::FunctionExpression(it) if it.r#type == FunctionType::FunctionExpression => &FUNCTION,
            Expression::Identifier(it) if it.name == "arguments" => &ARGUMENTS,
            Expression::BinaryExpression(it)
                if matches!(it.operator, BinaryOperator::Equality | BinaryOperator::Inequality) =>
            {
                &LOOSE_EQUALITY
            }
            _ => return false,
        };
        self.refuses(form, expression.span().start)
    }
}

impl<'a> VisitMut<'a> for Restrictions<'a> {
    fn visit_statement(&mut self, it: &mut Statement<'a>) {
        while let Statement::LabeledStatement(labeled) = it
            && self.refuses(&LABEL, labeled.span.start)
        {
            *it = labeled.body.take_in(&self.builder);
        }
        if self.refuses_statement(it) {
            *it = Statement::new_empty_statement(it.span(), &self.builder);
        }
        walk_mut::walk_statement(self, it);
    }

    fn visit_expression(&mut self, it: &mut Expression<'a>) {
        if self.refuses_expression(it) {
            *it = Expression::new_void_0(it.span(), &self.builder);
        }
        walk_mut::walk_expression(self, it);
    }

    fn visit_object_property(&mut self, it: &mut ObjectProperty<'a>) {
        self.visit_property_key(&mut it.key);
        if super::is_method(it) {
            walk_mut::walk_expression(self, &mut it.value);
        } else {
            self.visit_expression(&mut it.value);
        }
    }

    fn visit_directive(&mut self, it: &mut Directive<'a>) {
        self.refuses_ending(it.span);
    }

    fn visit_class_body(&mut self, it: &mut ClassBody<'a>) {
        it.body
            .retain(|it| !matches!(it, ClassElement::PropertyDefinition(it) if self.refuses_ending(it.span)));
        walk_mut::walk_class_body(self, it);
    }
}
