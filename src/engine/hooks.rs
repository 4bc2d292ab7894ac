//! Connects the runtime to the crates above it: the built-ins, the tiers and the compiler.

use std::cell::RefCell;
use std::rc::Rc;

use gbc_bytecode::{DynamicSource, VerifiedModule};
use gbc_core::{COMPILER_STACK, Extension, Hooks};
use gbc_frontend::with_stack_room;
use gbc_modules::Compile;

use crate::{CompileOptions, Diagnostic, Error, Module, Profile};

pub(super) type WarningListener = dyn Fn(&Diagnostic);

/// The last error in a source, whose `SyntaxError` has only its message.
pub(super) type LastSyntaxError = Rc<RefCell<Option<Diagnostic>>>;

/// The first is left out unless the engine has the server runtime.
static EXTENSIONS: &[&[Extension]] = &[
    gbc_library::EXTENSIONS,
    #[cfg(feature = "temporal")]
    gbc_temporal::EXTENSIONS,
    #[cfg(feature = "intl")]
    gbc_intl::EXTENSIONS,
    #[cfg(all(feature = "intl", feature = "temporal"))]
    gbc_intl::TEMPORAL_EXTENSIONS,
];

pub(super) fn hooks(has_server_runtime: bool) -> Hooks {
    Hooks {
        library: &gbc_builtins::LIBRARY,
        extensions: &EXTENSIONS[usize::from(!has_server_runtime)..],
        loader: &gbc_modules::LOADER,
        interpreter: &gbc_interp::INTERPRETER,
        optimizer: Some(&gbc_optimizer::OPTIMIZER),
        compile: compile_dynamic,
    }
}

pub(super) fn message_of(Diagnostic { path, line, column, message, .. }: &Diagnostic) -> String {
    format!("{message} ({path}:{line}:{column})")
}

pub(super) fn compiler(
    options: CompileOptions,
    on_warning: Option<Box<WarningListener>>,
    last_error: LastSyntaxError,
) -> Box<Compile> {
    Box::new(move |text, address, goal| {
        let options = CompileOptions { goal, ..options.clone() };
        let compiled = with_stack_room(COMPILER_STACK, || Module::compile(text, address, &options));
        let module = compiled.map_err(|error| match error {
            Error::Syntax(diagnostic) => message_of(last_error.borrow_mut().insert(diagnostic)),
            other => format!("{other} ({address})"),
        })?;
        on_warning.iter().for_each(|listener| module.warnings().iter().for_each(listener));
        Ok(module.code)
    })
}

fn compile_dynamic(source: &DynamicSource, profile: &Profile) -> Result<VerifiedModule, String> {
    let compiled = with_stack_room(COMPILER_STACK, || gbc_frontend::compile_dynamic(source, profile));
    let module = compiled.map_err(|error| error.message)?;
    VerifiedModule::from_module(&module).map_err(|error| error.to_string())
}
