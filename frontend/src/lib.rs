//! The JavaScript to bytecode compiler of gbc-jit.
//!
//! [`syntax`] turns text into a checked tree, [`scopes`] decides where each variable lives, and [`codegen`]
//! emits the instructions and the declaration plan.

mod codegen;
mod diagnostic;
mod dynamic;
mod excerpt;
mod interactive;
mod lines;
mod scopes;
mod stack;
mod strings;
mod syntax;

use gbc_bytecode::{EvalSite, Goal, Module, Profile};
use oxc_allocator::Allocator;

pub use diagnostic::{CompileError, Diagnostic};
pub use dynamic::compile_dynamic;
pub use excerpt::Excerpt;
pub use interactive::PromptEntry;
pub use stack::with_stack_room;

use diagnostic::Fault;
use lines::Lines;
use strings::{StandIns, Strings};

#[derive(Clone, Debug)]
pub struct CompileOptions {
    pub profile: Profile,
    /// `None` detects the goal from the extension and the content.
    pub goal: Option<Goal>,
    /// Folds constant arithmetic and turns dense `switch` statements into jump tables.
    pub optimize: bool,
    /// Keeps the text in the module, for `Function.prototype.toString`.
    pub keep_source: bool,
}

impl Default for CompileOptions {
    fn default() -> Self {
        Self { profile: Profile::default(), goal: None, optimize: true, keep_source: false }
    }
}

#[derive(Clone, Debug)]
pub struct Compiled {
    pub module: Module,
    pub warnings: Vec<Diagnostic>,
}

/// Compiles a file. The extension of `source_path` selects TypeScript, JSX and the default goal.
pub fn compile(source: &str, source_path: &str, options: &CompileOptions) -> Result<Compiled, CompileError> {
    let text = source.strip_prefix('\u{feff}').unwrap_or(source);
    Input { text, path: source_path, options, origin: Origin::File, stand_ins: None }.compile()
}

/// One text to compile.
struct Input<'s> {
    text: &'s str,
    path: &'s str,
    options: &'s CompileOptions,
    origin: Origin<'s>,
    stand_ins: Option<StandIns>,
}

#[derive(Clone, Copy)]
enum Origin<'s> {
    File,
    /// The site is absent for an indirect eval.
    Eval(Option<&'s EvalSite>),
    /// A parenthesised function, whose body must start at this offset.
    FunctionConstructor {
        body_start: u32,
    },
}

impl Input<'_> {
    fn compile(&self) -> Result<Compiled, CompileError> {
        let lines = Lines::new(self.text);
        let locate = |fault: Fault| fault.locate(self.path, self.text, &lines);
        let stack = syntax::stack_needed(self.text, syntax::language_of(self.path)).map_err(locate)?;
        let no_stack =
            |error| Err(Fault::new(0, format!("there is no room for the compiler's stack: {error}")));
        let (module, warnings) =
            stack::ensure(stack, || self.run_passes(&lines)).unwrap_or_else(no_stack).map_err(locate)?;
        let warnings = warnings.into_iter().map(|fault| Diagnostic { is_warning: true, ..locate(fault) });
        Ok(Compiled { module, warnings: warnings.collect() })
    }

    fn run_passes(&self, lines: &Lines) -> Result<(Module, Vec<Fault>), Fault> {
        let allocator = Allocator::default();
        let tree = syntax::parse(&allocator, self)?;
        let mut strings = Strings::new(&allocator, self.stand_ins);
        let module = scopes::analyze(&tree, self.origin, &mut strings)
            .and_then(|analysis| codegen::generate(self, &tree, &analysis, strings, lines))
            .map_err(|fault| tree.call_targets.restore(fault))?;
        Ok((module, tree.warnings))
    }
}
