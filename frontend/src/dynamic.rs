//! Code that is compiled while a program runs.

use gbc_bytecode::{DynamicSource, Goal, Module, Profile};

use crate::strings::StandIns;
use crate::{CompileError, CompileOptions, Input, Origin};

/// Compiles the text given to `eval` or to a function constructor. The module keeps its source.
pub fn compile_dynamic(source: &DynamicSource, profile: &Profile) -> Result<Module, CompileError> {
    let ((text, stand_ins), origin, goal, path) = match source {
        DynamicSource::Eval { text, site } => {
            (StandIns::encode(text), Origin::Eval(site.as_ref()), Goal::Eval, "<eval>")
        }
        DynamicSource::Function { parameters, body, is_async, is_generator } => {
            let prefix = if *is_async { "async " } else { "" };
            let star = if *is_generator { "*" } else { "" };
            let mut units: Vec<u16> = format!("({prefix}function{star} anonymous(").encode_utf16().collect();
            units.extend(parameters.iter().copied().chain("\n) ".encode_utf16()));
            let body_start = StandIns::encode(&units).0.len() as u32;
            units.extend("{\n".encode_utf16().chain(body.iter().copied()).chain("\n})".encode_utf16()));
            (StandIns::encode(&units), Origin::FunctionConstructor { body_start }, Goal::Script, "<function>")
        }
    };
    let options = CompileOptions { profile: *profile, goal: Some(goal), optimize: true, keep_source: true };
    Ok(Input { text: &text, path, options: &options, origin, stand_ins }.compile()?.module)
}
