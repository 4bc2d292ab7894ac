//! From text to a tree of plain JavaScript that has no early errors.

mod annotations;
mod call_targets;
mod lengths;
mod nesting;
mod restrictions;
mod tokens;

use std::path::Path;

use gbc_bytecode::{Compat, Goal, Preprocessors};
use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast::builder::AstBuilder;
use oxc_ast_visit::{Visit, VisitMut};
use oxc_diagnostics::{Diagnostics, OxcDiagnostic};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::{Scoping, SemanticBuilder, Stats};
use oxc_transformer::{TransformOptions, Transformer};

pub use annotations::Annotations;
pub use call_targets::{CallTargets, INVALID_TARGET};
pub use nesting::stack_needed;

use crate::diagnostic::Fault;
use crate::scopes::Context;
use crate::{Input, Origin};
use restrictions::Restrictions;

const COMMON_JS_NAMES: [&str; 3] = ["require", "module", "exports"];

/// The parser knows nothing of an eval's surroundings. Scope analysis makes these checks again.
const CONTEXTUAL_ERRORS: [&str; 5] = [
    "Unexpected new.target",
    "'super' can only be referenced",
    "Super calls are not permitted",
    "Private identifier '#",
    "Private field '#",
];

pub struct Tree<'a> {
    pub program: Program<'a>,
    pub goal: Goal,
    pub annotations: Annotations,
    pub call_targets: CallTargets,
    pub warnings: Vec<Fault>,
}

fn extension_of(path: &str) -> Option<&str> {
    Path::new(path).extension()?.to_str()
}

pub fn language_of(path: &str) -> SourceType {
    let extension = extension_of(path);
    SourceType::script()
        .with_typescript(matches!(extension, Some("ts" | "mts" | "cts" | "tsx")))
        .with_jsx(matches!(extension, Some("jsx" | "tsx")))
}

pub fn parse<'a>(allocator: &'a Allocator, input: &Input<'a>) -> Result<Tree<'a>, Fault> {
    let (extension, written_in) = (extension_of(input.path), language_of(input.path));
    let has_jsx = written_in.is_jsx();
    let allows_jsx = input.options.profile.preprocessors.contains(Preprocessors::JSX);
    let language = written_in.with_standard(!allows_jsx);
    let goal = input.options.goal.or(match extension {
        Some("mjs" | "mts") => Some(Goal::Module),
        Some("cjs" | "cts") => Some(Goal::CommonJs),
        _ => None,
    });

    let reader = Reader { allocator, input, language };
    let fault = match reader.read(goal) {
        Ok((tree, _)) => return Ok(tree),
        Err(fault) => fault,
    };
    // The parser does not take every form of top-level `await` as the sign of a module.
    if goal.is_none()
        && input.text.contains("await")
        && let Ok((tree, _)) = reader.read(Some(Goal::Module))
    {
        return Ok(tree);
    }
    // Only CommonJS may `return` at its top level.
    if goal.is_none()
        && COMMON_JS_NAMES.iter().any(|name| input.text.contains(name))
        && let Ok((tree, true)) = reader.read(Some(Goal::CommonJs))
    {
        return Ok(tree);
    }
    if has_jsx && !allows_jsx && (Reader { language: language.with_jsx(true), ..reader }).read(goal).is_ok() {
        return Err(Fault::new(fault.offset, "JSX is turned off; remove --no-jsx to allow it"));
    }
    Err(fault)
}

struct Reader<'r, 'a> {
    allocator: &'a Allocator,
    input: &'r Input<'a>,
    language: SourceType,
}

impl<'a> Reader<'_, 'a> {
    /// Also tells whether the code uses an undeclared name that CommonJS provides.
    fn read(&self, goal: Option<Goal>) -> Result<(Tree<'a>, bool), Fault> {
        let mut call_targets = CallTargets::default();
        let program = self.parse(goal, &mut call_targets).map_err(|fault| call_targets.restore(fault))?;
        if goal.is_none() && is_typescript_common_js(&program) {
            return self.read(Some(Goal::CommonJs));
        }
        // When the parser finds that it took `await` for a name, it goes back and forgets the errors since.
        if goal.is_none() && program.source_type.is_module() && may_take_await_for_a_name(self.input.text) {
            return self.read(Some(Goal::Module));
        }
        let settled = if program.source_type.is_module() { Goal::Module } else { Goal::Script };
        let mut tree = Tree {
            program,
            goal: goal.unwrap_or(settled),
            annotations: Annotations::default(),
            call_targets,
            warnings: Vec::new(),
        };
        let scoping = self.refine(&mut tree).map_err(|fault| tree.call_targets.restore(fault))?;
        let unresolved = scoping.root_unresolved_references();
        let uses_common_js = unresolved.keys().any(|name| COMMON_JS_NAMES.contains(&name.as_str()));
        if goal.is_none() && settled == Goal::Script && uses_common_js {
            tree.goal = Goal::CommonJs;
        }
        Ok((tree, uses_common_js))
    }

    fn parse(&self, goal: Option<Goal>, call_targets: &mut CallTargets) -> Result<Program<'a>, Fault> {
        let source_type = match goal {
            None => self.language.with_unambiguous(true),
            Some(Goal::Module) => self.language.with_module(true),
            Some(Goal::CommonJs) => self.language.with_commonjs(true),
            Some(Goal::Script | Goal::Eval) => self.language,
        };
        // Stand-ins would upset character ranges. The pattern is checked again when it is evaluated.
        let options =
            ParseOptions { parse_regular_expression: self.input.stand_ins.is_none(), ..Default::default() };
        let mut text = self.input.text;
        loop {
            let parsed = Parser::new(self.allocator, text, source_type).with_options(options).parse();
            let refused = parsed.diagnostics.errors().find(|error| error.message == INVALID_TARGET);
            if let Some(padded) = refused.and_then(|error| call_targets.pad(text, span_of(error))) {
                text = self.allocator.alloc_str(&padded);
                continue;
            }
            self.first_error(&parsed.diagnostics)?;
            tokens::check(self.allocator, &parsed.program)?;
            return Ok(parsed.program);
        }
    }

    /// Applies the profile, checks early errors, and erases TypeScript and JSX.
    fn refine(&self, tree: &mut Tree<'a>) -> Result<Scoping, Fault> {
        let profile = &self.input.options.profile;
        self.restrict(tree)?;
        lengths::check(&tree.program)?;
        let in_strict_caller = matches!(self.input.origin, Origin::Eval(Some(site)) if Context::of(site).contains(Context::STRICT));
        let profile_is_strict = !profile.compat.contains(Compat::NON_STRICT_MODE);
        let was_strict = tree.goal == Goal::Module || tree.program.has_use_strict_directive();
        if (in_strict_caller || profile_is_strict) && !was_strict {
            tree.program.directives.push(Directive::new_use_strict(&AstBuilder::new(self.allocator)));
        }

        let is_transformed = self.language.is_typescript() || self.language.is_jsx();
        let scoping = self.check(&tree.program, is_transformed).map_err(|mut fault| {
            if profile_is_strict && !in_strict_caller && !was_strict {
                tree.program.directives.pop();
                if self.check(&tree.program, false).is_ok() {
                    fault.message += "; all code is strict without --compat-non-strict-mode";
                }
            }
            fault
        })?;
        if !is_transformed {
            return Ok(scoping);
        }
        if profile.strict_types {
            tree.annotations.visit_program(&tree.program);
        }
        let mut options = TransformOptions::default();
        options.jsx.jsx_plugin = self.language.is_jsx();
        options.jsx.display_name_plugin = false;
        let transformer = Transformer::new(self.allocator, Path::new(self.input.path), &options);
        let transformed = transformer.build_with_scoping(scoping, &mut tree.program);
        self.first_error(&transformed.diagnostics)?;
        // The transformer only warns that it copies such a variable, which would lose later assignments.
        let is_copy = |it: &&OxcDiagnostic| it.message.starts_with("Namespaces exporting non-const");
        if let Some(warning) = transformed.diagnostics.warnings().find(is_copy) {
            return Err(Fault::new(
                span_of(warning).start,
                "a namespace can export a variable only as `const`",
            ));
        }
        Ok(transformed.scoping)
    }

    fn check(&self, program: &Program<'a>, is_transformed: bool) -> Result<Scoping, Fault> {
        let mut builder = SemanticBuilder::new().with_check_syntax_error(true).with_enum_eval(is_transformed);
        if !is_transformed {
            // A guess at the sizes saves a pass over the tree.
            let length = program.source_text.len() as u32;
            builder = builder.with_stats(Stats::new(0, length / 128, length / 64, length / 24));
        }
        let checked = builder.build(program);
        self.first_error(&checked.diagnostics)?;
        Ok(checked.semantic.into_scoping())
    }

    fn restrict(&self, tree: &mut Tree<'a>) -> Result<(), Fault> {
        let profile = &self.input.options.profile;
        let mut restrictions = Restrictions::new(self.allocator, tree.program.source_text, profile.compat);
        if let Origin::FunctionConstructor { body_start } = self.input.origin {
            let function = constructed_function(&mut tree.program, &tree.call_targets, body_start)
                .ok_or_else(|| Fault::new(0, "the parameters and the body must each be complete"))?;
            // The function is named `anonymous`, but has no binding of that name.
            function.id = None;
            restrictions.visit_function(function, oxc_semantic::ScopeFlags::Function);
        } else if !profile.compat.is_all() {
            restrictions.visit_program(&mut tree.program);
        }
        if !profile.warn_unsupported && !restrictions.found.is_empty() {
            return Err(restrictions.found.swap_remove(0));
        }
        tree.warnings =
            restrictions.found.into_iter().map(|fault| tree.call_targets.restore(fault)).collect();
        Ok(())
    }

    fn first_error(&self, diagnostics: &Diagnostics) -> Result<(), Fault> {
        let is_direct_eval = matches!(self.input.origin, Origin::Eval(Some(_)));
        let is_contextual =
            |error: &OxcDiagnostic| CONTEXTUAL_ERRORS.iter().any(|start| error.message.starts_with(start));
        let errors = diagnostics.errors().filter(|error| !(is_direct_eval && is_contextual(error)));
        match errors.min_by_key(|error| span_of(error).start) {
            Some(error) => Err(Fault::new(span_of(error).start, error.message.clone())),
            None => Ok(()),
        }
    }
}

fn may_take_await_for_a_name(text: &str) -> bool {
    let is_name_start = |it: char| it.is_ascii_alphabetic() || matches!(it, '_' | '$');
    text.split("await").skip(1).any(|rest| !rest.trim_start_matches(' ').starts_with(is_name_start))
}

/// Whether its only module syntax is `import name = require(...)` and `export =`.
fn is_typescript_common_js(program: &Program) -> bool {
    let is_common_js = |statement: &Statement| match statement {
        Statement::TSImportEqualsDeclaration(it) => it.module_reference.is_external(),
        other => matches!(other, Statement::TSExportAssignment(_)),
    };
    program.body.iter().any(is_common_js)
        && program.body.iter().all(|it| is_common_js(it) || !it.is_module_declaration())
}

/// The place to report: for a redeclaration, the later of the two.
pub fn span_of(error: &OxcDiagnostic) -> Span {
    let label = error.labels.iter().max_by_key(|label| (label.primary(), label.offset()));
    label.map_or(Span::default(), |label| Span::sized(label.offset(), label.len()))
}

/// The function that makes up the whole program, unless its parameters or body escaped from their brackets.
fn constructed_function<'p, 'a>(
    program: &'p mut Program<'a>,
    call_targets: &CallTargets,
    body_start: u32,
) -> Option<&'p mut Function<'a>> {
    let [Statement::ExpressionStatement(statement)] = program.body.as_mut_slice() else { return None };
    let Expression::ParenthesizedExpression(inner) = &mut statement.expression else { return None };
    let Expression::FunctionExpression(function) = &mut inner.expression else { return None };
    (call_targets.original_offset(function.body.as_ref()?.span.start) == body_start).then_some(function)
}

/// Whether the property is a method or an accessor.
pub fn is_method(property: &ObjectProperty) -> bool {
    property.method || property.kind != PropertyKind::Init
}

pub fn is_direct_eval(call: &CallExpression) -> bool {
    !call.optional
        && matches!(call.callee.get_inner_expression(), Expression::Identifier(it) if it.name == "eval")
}

/// Whether the value is certainly neither an object nor a symbol, so that converting it runs no code.
pub fn is_plain_primitive(expression: &Expression) -> bool {
    matches!(
        expression.get_inner_expression(),
        Expression::BooleanLiteral(_)
            | Expression::NullLiteral(_)
            | Expression::NumericLiteral(_)
            | Expression::BigIntLiteral(_)
            | Expression::StringLiteral(_)
            | Expression::TemplateLiteral(_)
            | Expression::UnaryExpression(_)
            | Expression::BinaryExpression(_)
            | Expression::UpdateExpression(_)
    )
}

pub fn declared_names<'a>(declaration: &Declaration<'a>) -> Vec<&'a str> {
    let identifiers = match declaration {
        Declaration::VariableDeclaration(it) => {
            it.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).collect()
        }
        other => Vec::from_iter(other.id()),
    };
    identifiers.iter().map(|it| it.name.as_str()).collect()
}

/// The name that `export default` declares, if it has one.
pub fn default_export_name<'a>(export: &ExportDefaultDeclaration<'a>) -> Option<&'a str> {
    let identifier = match &export.declaration {
        ExportDefaultDeclarationKind::FunctionDeclaration(it) => it.id.as_ref(),
        ExportDefaultDeclarationKind::ClassDeclaration(it) => it.id.as_ref(),
        _ => None,
    };
    identifier.map(|it| it.name.as_str())
}
