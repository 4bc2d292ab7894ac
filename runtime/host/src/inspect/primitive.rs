//! Primitives and property names.

use std::fmt::Write;

use gbc_builtins::support::pace::{PIECE, on_text};
use gbc_core::*;

use super::{Compact, Options, plural};

/// A shorter string is never split into lines.
const SHORT: usize = 16;

pub fn show(vm: &Vm, options: &Options, value: Value, indentation: usize) -> Completion<String> {
    vm.poll()?;
    let digits = |text: String| if options.numeric_separator { separate(&text) } else { text };
    let (style, text) = match value.unpack() {
        Unpacked::String(string) => return show_string(vm, options, string.chars(), indentation),
        Unpacked::Number(number) if number == 0.0 && number.is_sign_negative() => ("number", "-0".into()),
        Unpacked::Number(_) => ("number", digits(value.describe())),
        Unpacked::BigInt(bigint) => ("bigint", digits(bigint.to_string(vm, 10)?.to_string()) + "n"),
        Unpacked::Boolean(_) => ("boolean", value.describe()),
        Unpacked::Symbol(_) => ("symbol", value.describe()),
        _ => (if value.is_null() { "null" } else { "undefined" }, value.describe()),
    };
    Ok(options.paint(vm, style, text))
}

/// Groups digits in threes, counting from the point.
fn separate(number: &str) -> String {
    if number.contains(char::is_alphabetic) {
        return number.into();
    }
    let (point, mut text) = (number.find('.').unwrap_or(number.len()), String::new());
    for (index, digit) in number.char_indices() {
        let distance = if index <= point { point - index } else { index - point - 1 };
        if distance > 0 && distance % 3 == 0 && text.ends_with(|last: char| last.is_ascii_digit()) {
            text.push('_');
        }
        text.push(digit);
    }
    text
}

fn show_string(vm: &Vm, options: &Options, chars: Chars, indentation: usize) -> Completion<String> {
    let units: Vec<_> = chars.iter().take(options.max_string_length).collect();
    let line = |units: &[u16]| {
        vm.poll()?;
        let quoted = on_text(vm, Chars::Utf16(units), PIECE, |text| text.with_utf16(quote))?;
        Ok(options.paint(vm, "string", quoted))
    };
    let is_long = units.len() > SHORT && units.len() + indentation + 4 > options.break_length;
    let text = if is_long && options.compact != Compact::Always {
        let lines: Vec<_> =
            units.split_inclusive(|&unit| unit == u16::from(b'\n')).map(line).collect::<Completion<_>>()?;
        lines.join(&format!(" +\n{}", " ".repeat(indentation + 2)))
    } else {
        line(&units)?
    };
    Ok(match chars.len() - units.len() {
        0 => text,
        rest => format!("{text}... {rest} more character{}", plural(rest)),
    })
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

pub fn show_key(vm: &Vm, options: &Options, key: Key) -> String {
    let name = key.to_string();
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && name.starts_with(|first: char| !first.is_ascii_digit());
    match key.as_string() {
        _ if name == "__proto__" => "['__proto__']".into(),
        _ if key.is_symbol() => options.paint(vm, "symbol", name),
        _ if is_word => options.paint(vm, "name", name),
        Some(string) => options.paint(vm, "string", quote(&string.chars().iter().collect::<Vec<_>>())),
        None => options.paint(vm, "string", format!("'{name}'")),
    }
}
