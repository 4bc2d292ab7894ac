//! Colours, and the width of text that may have them.

use std::borrow::Cow;

use gbc_builtins::support::add_field;
use gbc_core::*;
use unicode_width::UnicodeWidthStr;

use super::name::quiet_get;
use super::options::INSPECT;

/// A key of `inspect.styles`.
pub type Style<'a> = &'a str;

const STYLES: &[(Style, &str)] = &[
    ("special", "cyan"),
    ("number", "yellow"),
    ("bigint", "yellow"),
    ("boolean", "yellow"),
    ("undefined", "grey"),
    ("null", "bold"),
    ("string", "green"),
    ("symbol", "green"),
    ("date", "magenta"),
    ("regexp", "red"),
    ("module", "underline"),
];

/// The names of an effect, and the codes that start and end it.
const EFFECTS: &[(&[&str], i32, i32)] = &[
    (&["reset"], 0, 0),
    (&["bold"], 1, 22),
    (&["dim", "faint"], 2, 22),
    (&["italic"], 3, 23),
    (&["underline"], 4, 24),
    (&["blink"], 5, 25),
    (&["inverse", "swapColors", "swapcolors"], 7, 27),
    (&["hidden", "conceal"], 8, 28),
    (&["strikethrough", "strikeThrough", "crossedout", "crossedOut"], 9, 29),
    (&["doubleunderline", "doubleUnderline"], 21, 24),
    (&["framed"], 51, 54),
    (&["overlined"], 53, 55),
    (&["gray", "grey"], 90, 39),
    (&["bgGray", "bgGrey"], 100, 49),
];

const HUES: [&str; 8] = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];

/// `inspect.colors`
pub fn colors(vm: &Vm) -> Value {
    let colors = vm.new_object_with(None);
    let add = |name: &str, start, end| {
        add_field(vm, colors, vm.key(name), vm.new_array(&[Value::int(start), Value::int(end)]));
    };
    for &(names, start, end) in EFFECTS {
        names.iter().for_each(|name| add(name, start, end));
    }
    for (hue, offset) in HUES.into_iter().zip(0..) {
        add(&hue.to_lowercase(), 30 + offset, 39);
        add(&format!("bg{hue}"), 40 + offset, 49);
        add(&format!("{}Bright", hue.to_lowercase()), 90 + offset, 39);
        add(&format!("bg{hue}Bright"), 100 + offset, 49);
    }
    colors.into()
}

/// `inspect.styles`
pub fn styles(vm: &Vm) -> Value {
    let styles = vm.new_object_with(None);
    STYLES.iter().for_each(|(style, color)| add_field(vm, styles, vm.key(style), vm.string(color)));
    styles.into()
}

/// By the two tables, which a script may have changed.
pub fn paint(vm: &Vm, style: Style, text: String) -> String {
    let look_up = |table, name: &str| {
        quiet_get(vm, quiet_get(vm, vm.built_in(&INSPECT), vm.key(table))?.as_object()?, vm.key(name))
    };
    let codes = || {
        let codes = look_up("colors", &look_up("styles", style)?.as_string()?.to_string())?.as_object()?;
        let code = |index| quiet_get(vm, codes, Key::index(index))?.as_number();
        code(0).zip(code(1))
    };
    match codes() {
        Some((start, end)) => format!("\x1b[{start}m{text}\x1b[{end}m"),
        None => text,
    }
}

fn without_colors(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once("\x1b[") else { return text.into() };
    let pieces = rest.split("\x1b[").map(|piece| piece.split_once('m').map_or(piece, |(_, after)| after));
    [first].into_iter().chain(pieces).collect::<String>().into()
}

fn is_simple(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

/// In code units.
pub fn length(text: &str) -> usize {
    if is_simple(text) { text.len() } else { without_colors(text).encode_utf16().count() }
}

/// In the columns of a terminal.
pub fn width(text: &str) -> usize {
    if is_simple(text) { text.len() } else { without_colors(text).width() }
}
