//! Primitives and property names.

use std::fmt::Write;

use gbc_core::*;

use super::layout::LINE_WIDTH;
use super::plural;

const MAX_CHARACTERS: usize = 10_000;
/// A shorter string is never split into lines.
const SHORT: usize = 16;

pub fn show(vm: &Vm, value: Value, indentation: usize) -> Completion<String> {
    Ok(match value.unpack() {
        Unpacked::String(string) => show_string(string.chars(), indentation),
        Unpacked::Number(number) if number == 0.0 && number.is_sign_negative() => "-0".into(),
        Unpacked::BigInt(bigint) => format!("{}n", bigint.to_string(vm, 10)?),
        _ => value.describe(),
    })
}

fn show_string(chars: Chars, indentation: usize) -> String {
    let units: Vec<_> = chars.iter().take(MAX_CHARACTERS).collect();
    let text = if units.len() > SHORT && units.len() + indentation + 4 > LINE_WIDTH {
        let lines: Vec<_> = units.split_inclusive(|&unit| unit == u16::from(b'\n')).map(quote).collect();
        lines.join(&format!(" +\n{}", " ".repeat(indentation + 2)))
    } else {
        quote(&units)
    };
    match chars.len() - units.len() {
        0 => text,
        rest => format!("{text}... {rest} more character{}", plural(rest)),
    }
}

/// In the first kind of quotes that needs no escapes.
fn quote(units: &[u16]) -> String {
    let is_free = |mark: &char| !units.contains(&(*mark as u16));
    let has_placeholder = units.windows(2).any(|pair| pair == [b'$', b'{'].map(u16::from));
    let mark = ['\'', '"', '`']
        .into_iter()
        .find(is_free)
        .filter(|&mark| mark != '`' || !has_placeholder)
        .unwrap_or('\'');
    let mut text = String::from(mark);
    for decoded in char::decode_utf16(units.iter().copied()) {
        let _ = match decoded {
            Ok('\n') => text.write_str("\\n"),
            Ok('\t') => text.write_str("\\t"),
            Ok('\r') => text.write_str("\\r"),
            Ok('\u{8}') => text.write_str("\\b"),
            Ok('\u{c}') => text.write_str("\\f"),
            Ok(special) if special == mark || special == '\\' => write!(text, "\\{special}"),
            Ok(control) if control.is_control() => write!(text, "\\x{:02X}", u32::from(control)),
            Ok(plain) => text.write_char(plain),
            Err(lone) => write!(text, "\\u{:04x}", lone.unpaired_surrogate()),
        };
    }
    text.push(mark);
    text
}

pub fn show_key(key: Key) -> String {
    let name = key.to_string();
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && name.starts_with(|first: char| !first.is_ascii_digit());
    match key.as_string() {
        _ if name == "__proto__" => "['__proto__']".into(),
        _ if is_word || key.is_symbol() => name,
        Some(string) => quote(&string.chars().iter().collect::<Vec<_>>()),
        None => format!("'{name}'"),
    }
}
