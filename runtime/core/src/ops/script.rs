//! Running scripts and eval code, and declaring their globals.

use std::sync::Arc;

use gbc_bytecode::{
    BindingKind, DynamicSource, EvalScope, EvalSite, EvalSlot, FunctionIndex, Goal, ScopeIndex,
};

use crate::*;

/// What compiling ordinary source takes while it lasts.
const COMPILER_BYTES_PER_UNIT: usize = 16;
/// Source from this length on can take long enough to delay an interrupt.
const LONG_SOURCE: usize = 128 << 10;

impl Vm {
    /// `ScriptEvaluation`, which gives the completion value.
    pub fn run_script(&self, unit: CodeUnit) -> Completion {
        let result = self.run_top_level(unit, None);
        self.forget_finished_calls();
        result
    }

    fn run_top_level(&self, unit: CodeUnit, scope: Option<Scope>) -> Completion {
        self.in_realm(unit.realm, || {
            self.declare_globals(unit)?;
            self.call(self.unit_closure(unit, FunctionIndex(0), scope), self.global(), &[])
        })
    }

    /// `GlobalDeclarationInstantiation`, or the global part of `EvalDeclarationInstantiation`.
    fn declare_globals(&self, unit: CodeUnit) -> Completion<()> {
        let (global, deletable) = (self.global(), unit.module.goal() == Goal::Eval);
        let declarations = || {
            unit.module
                .plan()
                .globals
                .iter()
                .map(|declaration| (unit.key(self, declaration.name), declaration.kind))
        };
        let own = |key| global.ordinary_get_own(self, key);
        for (key, kind) in declarations().filter(|&(_, kind)| kind != BindingKind::BlockFunction) {
            let is_lexical = matches!(kind, BindingKind::Let | BindingKind::Const);
            if self.has_global_lexical(key)
                || (is_lexical && own(key).is_some_and(|own| !own.is_configurable()))
            {
                return Err(self.syntax_error(format_args!("Identifier '{key}' has already been declared")));
            }
        }
        let can_declare = |key, kind| match own(key) {
            Some(own) => {
                kind != BindingKind::Function
                    || own.is_configurable()
                    || (own.is_writable() && own.is_enumerable())
            }
            None => global.shape().is_extensible(),
        };
        let refused = |&(key, kind): &_| {
            matches!(kind, BindingKind::Var | BindingKind::Function) && !can_declare(key, kind)
        };
        if let Some((key, _)) = declarations().find(refused) {
            return Err(self.type_error(format_args!("Cannot declare global '{key}'")));
        }
        for (key, kind) in declarations().filter(|&(key, _)| !self.has_global_lexical(key)) {
            let lexical = |attributes| {
                self.global_lexicals().add_named(self, key, Value::UNINITIALIZED, attributes, Growth::Named)
            };
            match kind {
                BindingKind::Let => lexical(Attributes::WRITABLE),
                BindingKind::Const => lexical(Attributes::empty()),
                _ if own(key).is_some() => {}
                _ => drop(global.ordinary_define(self, key, &variable(Value::UNDEFINED, deletable))?),
            }
        }
        Ok(())
    }

    pub(super) fn has_global_lexical(&self, key: Key) -> bool {
        self.global_lexicals().shape().find(key).is_some()
    }

    pub(super) fn initialize_global_lexical(&self, key: Key, value: Value) {
        let lexicals = self.global_lexicals();
        lexicals
            .shape()
            .find(key)
            .into_iter()
            .for_each(|slot| lexicals.replace_named(self, key, slot, value));
    }

    /// `CreateGlobalFunctionBinding`
    pub(super) fn initialize_global_function(
        &self,
        key: Key,
        function: Value,
        deletable: bool,
    ) -> Completion<()> {
        let descriptor = match self.global().ordinary_get_own(self, key) {
            Some(own) if !own.is_configurable() => {
                Descriptor { value: Some(function), ..Descriptor::default() }
            }
            _ => variable(function, deletable),
        };
        self.global().define_or_throw(self, key, &descriptor)
    }

    /// Compiles code that takes its address from `caller`.
    fn compile_dynamic(&self, source: &DynamicSource, caller: Option<CodeUnit>) -> Completion<CodeUnit> {
        self.poll()?;
        let (compile, profile, length) = (self.hooks.compile, self.options.profile, source.length());
        self.reserve_memory(length * COMPILER_BYTES_PER_UNIT)?;
        let compiled = if length < LONG_SOURCE {
            compile(source, &profile)
        } else {
            let source = source.clone();
            self.interruptibly(move || compile(&source, &profile))?
        };
        let module = compiled.map_err(|message| self.syntax_error(message))?;
        let unit =
            self.load_unit(Arc::new(module), caller.as_ref().map_or("<eval>", |caller| &caller.address));
        unit.host.set(caller.map(|caller| caller.host.get()).unwrap_or_default());
        Ok(unit)
    }

    fn running_unit(&self) -> Option<CodeUnit> {
        self.call_stack().next().map(|(code, _)| code.unit)
    }

    /// `PerformEval` for a call that is not direct.
    pub fn indirect_eval(&self, source: Value) -> Completion {
        let Some(text) = source.as_string() else { return Ok(source) };
        let source = DynamicSource::Eval { text: text.chars().iter().collect(), site: None };
        self.run_script(self.compile_dynamic(&source, self.running_unit())?)
    }

    /// `CreateDynamicFunction`, with the default prototype.
    pub fn dynamic_function(&self, source: DynamicSource) -> Completion<Object> {
        self.run_script(self.compile_dynamic(&source, self.running_unit())?)?.expect_object(self)
    }

    /// The `CallEval` instruction of `code`, in `scope`.
    pub fn call_eval(
        &self,
        code: Code,
        scope: Option<Scope>,
        context: u32,
        callee: Value,
        this: Value,
        args: Value,
    ) -> Completion {
        args.with_arguments(self, |args| {
            if callee != self.intrinsic(Intrinsic::Eval).into() {
                return self.call_instruction(callee, this, args);
            }
            let source = args.first().copied().unwrap_or_default();
            source.as_string().map_or(Ok(source), |text| self.direct_eval(code.unit, scope, context, text))
        })
    }

    fn direct_eval(
        &self,
        caller: CodeUnit,
        scope: Option<Scope>,
        context: u32,
        text: JsString,
    ) -> Completion {
        // The scope keeps these alive.
        let mut chain: Vec<_> = std::iter::successors(scope.map(Scope::info), |info| info.parent).collect();
        chain.reverse();
        let root = caller.caller.get().unwrap_or(caller);
        let imports = root
            .module
            .plan()
            .imports
            .iter()
            .map(|import| root.module.string(import.local_name).to_text())
            .collect();
        let scopes: Vec<_> = chain.iter().filter_map(|info| info.description()).map(describe).collect();
        let site = EvalSite { context, scopes: scopes.clone(), imports };
        let unit = self.compile_dynamic(
            &DynamicSource::Eval { text: text.chars().iter().collect(), site: Some(site) },
            Some(caller),
        )?;

        // The verifier checked the code against its own tables, so those must be the caller's.
        let module = &unit.module;
        let last = |count: usize| count.checked_sub(1).map(|index| ScopeIndex(index as u32));
        let is_same = |(index, theirs): (usize, &EvalScope)| {
            let ours = module.scope(ScopeIndex(index as u32));
            ours.parent == last(index)
                && ours.slots.iter().map(|slot| slot.kind).eq(theirs.slots.iter().map(|slot| slot.kind))
        };
        let fits = scopes.len() == chain.len()
            && chain.len() <= module.scope_count() as usize
            && scopes.iter().enumerate().all(is_same);
        if !fits || module.function_header(FunctionIndex(0)).outer_scope != last(chain.len()) {
            return Err(self.syntax_error("The scopes of this eval cannot be reconstructed"));
        }
        chain.into_iter().enumerate().for_each(|(index, info)| unit.alias_scope(index, info));
        unit.caller.set(Some(root));
        self.run_top_level(unit, scope)
    }
}

fn variable(value: Value, deletable: bool) -> Descriptor {
    Descriptor { configurable: Some(deletable), ..Descriptor::data(value, Attributes::PLAIN) }
}

fn describe((unit, scope): (CodeUnit, gbc_bytecode::Scope)) -> EvalScope {
    let slot = |slot: gbc_bytecode::Slot| EvalSlot {
        kind: slot.kind,
        name: slot.name.map(|name| unit.module.string(name).to_text()),
        role: slot.role,
    };
    EvalScope { role: scope.role, slots: scope.slots.into_iter().map(slot).collect() }
}
