//! Top-level code, and the imports and exports of the declaration plan.

use gbc_bytecode::{Export, Goal, Import, Phase, Request};
use rustc_hash::FxHashMap;

use super::expression::phase_of;
use super::function::Outline;
use super::*;
use crate::Origin;
use crate::syntax::{declared_names, default_export_name};

/// Each distinct request, with its index in the plan.
type Requests = FxHashMap<(StringIndex, Phase, Vec<(StringIndex, StringIndex)>), u32>;

impl<'a> Generator<'_, 'a> {
    pub(super) fn program(&mut self) {
        let (Tree { program, goal, .. }, top) = (self.tree, self.analysis.top);
        let name = self.strings.index("");
        let span = Span::new(0, program.source_text.len() as u32);
        let outline = Outline { is_async: self.analysis[top].awaits, ..Outline::plain(top, name, span) };
        self.compile(outline, |this| match goal {
            Goal::Script | Goal::Eval => this.script_body(&program.body),
            Goal::Module => this.module_body(&program.body),
            Goal::CommonJs => this.function_body(&program.body),
        });
        if *goal == Goal::Module {
            self.plan_module(&program.body);
        }
        if let Origin::Eval(Some(site)) = self.input.origin
            && !site.imports.is_empty()
        {
            self.plan.requests.push(Request {
                specifier: name,
                phase: Phase::Evaluation,
                attributes: Vec::new(),
            });
            self.plan.imports = vec![Import { request: 0, name: None, local_name: name }; site.imports.len()];
        }
    }

    fn script_body(&mut self, statements: &[Statement<'a>]) {
        let completion = self.variable_register();
        self.declare_outer_variables();
        self.hoist_functions(statements);
        // Nothing before the last expression statement can supply the completion value.
        let (before, after) = statements.split_at(last_expression(statements).unwrap_or(0));
        before.iter().for_each(|it| self.statement(it));
        self.unit.completion = Some(completion);
        if self.role(completion) != emit::Role::BlankVariable {
            self.reset_completion();
        }
        if let ([], Some(directive)) =
            (before, self.tree.program.directives.iter().rfind(|it| !it.span.is_empty()))
        {
            let text = self.string_literal(&directive.expression);
            self.set(completion, Constant::String(text));
        }
        after.iter().for_each(|it| self.statement(it));
        self.return_value(Register(completion));
    }

    fn module_body(&mut self, statements: &[Statement<'a>]) {
        self.hoist_functions(statements);
        let (disposal, last) = (self.begin_disposal(), last_expression(statements));
        if let (None, Some(directive)) = (last, self.tree.program.directives.last()) {
            let text = self.string_literal(&directive.expression);
            let value = self.constant(Constant::String(text));
            self.perform(RuntimeOp::SetCompletion, &[value]);
        }
        for (index, statement) in statements.iter().enumerate() {
            match statement {
                Statement::ExpressionStatement(it) if Some(index) == last => {
                    let value = self.value(&it.expression, None);
                    self.perform(RuntimeOp::SetCompletion, &[value]);
                }
                other => self.statement(other),
            }
        }
        self.end_disposal(disposal);
    }

    fn plan_module(&mut self, statements: &[Statement<'a>]) {
        let mut requests = Requests::default();
        let mut locals = Vec::new();
        for statement in statements {
            match statement {
                Statement::ImportDeclaration(it) => {
                    let request = self.request(
                        &mut requests,
                        &it.source,
                        phase_of(it.phase),
                        it.with_clause.as_deref(),
                    );
                    it.specifiers
                        .iter()
                        .flatten()
                        .for_each(|specifier| self.plan_import(specifier, request, it.phase));
                }
                Statement::ExportFromDeclaration(it) => {
                    let request =
                        self.request(&mut requests, &it.source, Phase::Evaluation, it.with_clause.as_deref());
                    for specifier in &it.specifiers {
                        let (name, import) =
                            (self.export_name(&specifier.exported), self.export_name(&specifier.local));
                        self.plan.exports.push(Export::Indirect { name, request, import: Some(import) });
                    }
                }
                Statement::ExportAllDeclaration(it) => {
                    let request =
                        self.request(&mut requests, &it.source, Phase::Evaluation, it.with_clause.as_deref());
                    let name = it.exported.as_ref().map(|name| self.export_name(name));
                    self.plan.exports.push(name.map_or(Export::Star { request }, |name| Export::Indirect {
                        name,
                        request,
                        import: None,
                    }));
                }
                Statement::ExportNamedDeclaration(it) => {
                    locals.extend(it.specifiers.iter().map(|it| {
                        (self.export_name(&it.exported), self.strings.atom(it.local.name().as_str()))
                    }))
                }
                Statement::ExportDeclaration(it) => {
                    let names = declared_names(&it.declaration);
                    locals.extend(
                        names.into_iter().map(|name| (self.strings.index(name), self.strings.atom(name))),
                    );
                }
                Statement::ExportDefaultDeclaration(it) => {
                    let local =
                        default_export_name(it).map_or(Atom::DEFAULT_EXPORT, |name| self.strings.atom(name));
                    locals.push((self.strings.index("default"), local));
                }
                _ => {}
            }
        }
        let root = self.analysis[self.analysis.top].root;
        for (name, local) in locals {
            match self.analysis.find(root, local).map(|it| self.analysis[it].storage) {
                Some(Storage::Slot(slot)) => self.plan.exports.push(Export::Local { name, slot }),
                Some(Storage::Import(index)) => {
                    let Import { request, name: import, .. } = self.plan.imports[index as usize];
                    self.plan.exports.push(Export::Indirect { name, request, import });
                }
                _ => unreachable!("analysis gives every export a slot"),
            }
        }
        // The parser leaves this check to the type checker, in TypeScript.
        let mut names = rustc_hash::FxHashSet::default();
        let is_repeated = |export: &Export| match export {
            Export::Local { name, .. } | Export::Indirect { name, .. } => !names.insert(name.0),
            _ => false,
        };
        if self.plan.exports.iter().any(is_repeated) {
            self.fail("two exports have the same name");
        }
    }

    fn plan_import(
        &mut self,
        specifier: &ImportDeclarationSpecifier<'a>,
        request: u32,
        phase: Option<ImportPhase>,
    ) {
        let name = match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(it) => Some(self.export_name(&it.imported)),
            ImportDeclarationSpecifier::ImportDefaultSpecifier(_) if phase.is_none() => {
                Some(self.strings.index("default"))
            }
            _ => None,
        };
        let local_name = self.strings.index(specifier.local().name.as_str());
        self.plan.imports.push(Import { request, name, local_name });
    }

    fn export_name(&mut self, name: &ModuleExportName<'a>) -> StringIndex {
        self.strings.index(name.name().as_str())
    }

    fn request(
        &mut self,
        requests: &mut Requests,
        source: &StringLiteral<'a>,
        phase: Phase,
        with: Option<&WithClause<'a>>,
    ) -> u32 {
        let specifier = self.string_literal(source);
        let mut attributes = Vec::new();
        for attribute in with.iter().flat_map(|it| &it.with_entries) {
            let key = match &attribute.key {
                ImportAttributeKey::Identifier(it) => self.strings.index(it.name.as_str()),
                ImportAttributeKey::StringLiteral(it) => self.string_literal(it),
            };
            attributes.push((key, self.string_literal(&attribute.value)));
        }
        attributes.sort_by_cached_key(|&(key, _)| self.strings.code_units(key));
        *requests.entry((specifier, phase, attributes.clone())).or_insert_with(|| {
            self.plan.requests.push(Request { specifier, phase, attributes });
            self.plan.requests.len() as u32 - 1
        })
    }
}

fn last_expression(statements: &[Statement]) -> Option<usize> {
    statements.iter().rposition(|it| matches!(it, Statement::ExpressionStatement(_)))
}
