//! Turns what is typed at a prompt into a script. Such an entry may also `await` and `import`.

use std::fmt::Write;

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{Parser, ParserReturn};
use oxc_semantic::ScopeFlags;
use oxc_span::GetSpan;

use crate::{stack, syntax};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct PromptEntry {
    pub script: String,
    /// The script gives a promise of an array, which holds the entry's value if it has one.
    pub is_async: bool,
    /// The variables that it declares.
    pub names: Vec<String>,
}

impl PromptEntry {
    /// `None` if the text stops short, so that another line could complete it. Other errors are left in the script.
    pub fn new(text: &str) -> Option<Self> {
        let size = syntax::stack_needed(text, SourceType::script()).ok();
        let entry = size.and_then(|size| stack::ensure(size, || Self::read(text)).ok());
        entry.unwrap_or_else(|| Some(Self::plain(text)))
    }

    fn plain(text: &str) -> Self {
        Self { script: text.into(), ..Self::default() }
    }

    fn read(text: &str) -> Option<Self> {
        let (allocator, wrapped) = (Allocator::default(), format!("({text}\n)"));
        let parse = |text, goal| Parser::new(&allocator, text, goal).parse();
        let is_valid = |parsed: &ParserReturn| parsed.diagnostics.errors().next().is_none();
        let is_object = text.trim_start().starts_with('{') && is_valid(&parse(&wrapped, SourceType::mjs()));
        let text = if is_object { &wrapped } else { text };
        let (module, script) = (parse(text, SourceType::mjs()), parse(text, SourceType::script()));
        let names = |program: &Program| {
            let declarations = program.body.iter().filter_map(Statement::as_declaration);
            declarations.flat_map(syntax::declared_names).map(String::from).collect()
        };
        let mut waits = Waits(false);
        waits.visit_program(&module.program);
        if is_valid(&module) && waits.0 {
            let script = wrap_in_async_function(&module.program);
            return Some(Self { script, is_async: true, names: names(&module.program) });
        }
        let stops_short = |parsed: &ParserReturn| {
            parsed.diagnostics.errors().map(syntax::span_of).any(|span| {
                let rest = text.get(span.start as usize..).unwrap_or_default().trim();
                let is_open = span.end as usize >= text.len()
                    && (rest.starts_with(['`', '}']) || rest.starts_with("/*"));
                rest.is_empty()
                    || (is_open
                        && parsed.diagnostics.errors().any(|it| it.message.starts_with("Unterminated")))
            })
        };
        let is_unfinished = !is_valid(&script) && (stops_short(&script) || stops_short(&module));
        (!is_unfinished).then(|| Self { names: names(&script.program), ..Self::plain(text) })
    }
}

/// Whether code outside every function waits.
struct Waits(bool);

impl<'a> Visit<'a> for Waits {
    fn visit_await_expression(&mut self, _: &AwaitExpression<'a>) {
        self.0 = true;
    }

    fn visit_import_declaration(&mut self, _: &ImportDeclaration<'a>) {
        self.0 = true;
    }

    fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
        self.0 |= statement.r#await;
        walk::walk_for_of_statement(self, statement);
    }

    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}

    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}
}

/// The declarations stay outside the function, where later entries see them.
fn wrap_in_async_function(program: &Program) -> String {
    let text = |span: Span| span.source_text(program.source_text);
    let (mut outside, mut inside) = (String::new(), String::new());
    for (index, statement) in program.body.iter().enumerate() {
        let mut declare = |keyword, names: Vec<&str>| {
            names.iter().for_each(|name| _ = write!(outside, "{keyword} {name};"))
        };
        inside += &match statement {
            Statement::VariableDeclaration(it) if !it.kind.is_using() => {
                declare(
                    if it.kind.is_var() { "var" } else { "let" },
                    syntax::declared_names(statement.to_declaration()),
                );
                let initialized = it.declarations.iter().filter(|it| it.init.is_some());
                initialized.map(|it| format!("({});", text(it.span))).collect()
            }
            Statement::ClassDeclaration(it) => {
                let names = syntax::declared_names(statement.to_declaration());
                let assignment = format!("{} = {};", names.concat(), text(it.span));
                declare("let", names);
                assignment
            }
            Statement::ImportDeclaration(it) => {
                declare("var", it.specifiers.iter().flatten().map(|it| it.local().name.as_str()).collect());
                import_dynamically(it, text)
            }
            Statement::FunctionDeclaration(it) => {
                outside += text(it.span);
                continue;
            }
            Statement::ExpressionStatement(it) if index + 1 == program.body.len() => {
                format!("return [({})];", text(it.expression.span()))
            }
            other => format!("{};", text(other.span())),
        };
    }
    format!("{outside} (async () => {{ {inside} return []; }})()")
}

fn import_dynamically<'a>(import: &ImportDeclaration, text: impl Fn(Span) -> &'a str) -> String {
    let attributes = import.with_clause.iter().flat_map(|clause| &clause.with_entries);
    let attributes: String = attributes.map(|attribute| format!("{},", text(attribute.span))).collect();
    let mut value = format!("await import({}, {{ with: {{ {attributes} }} }})", text(import.source.span));
    for specifier in import.specifiers.iter().flatten() {
        let local = specifier.local().name;
        value = match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(it) => {
                format!("{{ {}: {local} }} = {value}", text(it.imported.span()))
            }
            ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                format!("{{ default: {local} }} = {value}")
            }
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => format!("{local} = {value}"),
        };
    }
    format!("({value});")
}
