//! `RegExp.escape`.

use gbc_core::*;

use crate::support::require_string;

/// <https://tc39.es/ecma262/#sec-regexp.escape>
pub(super) fn escape(vm: &Vm, _: Value, args: Args) -> Completion {
    let text = require_string(vm, args.get(0))?;
    let mut out = StringBuilder::with_capacity(text.len());
    for decoded in char::decode_utf16(text.chars().iter()) {
        vm.poll()?;
        match decoded {
            Err(lone) => push_hex(&mut out, lone.unpaired_surrogate()),
            Ok(control @ '\t'..='\r') => {
                out.push_str(["\\t", "\\n", "\\v", "\\f", "\\r"][control as usize - 9])
            }
            Ok(syntax) if "^$\\.*+?()[]{}|/".contains(syntax) => {
                out.push_str("\\");
                out.push_code_point(syntax.into());
            }
            Ok(character)
                if (out.is_empty() && character.is_ascii_alphanumeric())
                    || ",-=<>#&!%:;@~'`\"".contains(character)
                    || u16::try_from(character).is_ok_and(is_whitespace) =>
            {
                push_hex(&mut out, character as u16);
            }
            Ok(character) => out.push_code_point(character.into()),
        }
    }
    Ok(out.finish(vm)?.into())
}

fn push_hex(out: &mut StringBuilder, unit: u16) {
    out.push_str(&if unit <= 0xff { format!("\\x{unit:02x}") } else { format!("\\u{unit:04x}") });
}
