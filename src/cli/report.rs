//! Output and messages. Nothing here panics when a pipe is closed.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use clap::builder::styling::{AnsiColor, Style};
use gbc_jit::Location;
use unicode_width::UnicodeWidthStr;

use super::failure::Failure;

fn style(color: AnsiColor) -> Style {
    if gbc_host::wants_colors(io::stderr().is_terminal()) { color.on_default().bold() } else { Style::new() }
}

pub fn error(message: impl Display) {
    let red = style(AnsiColor::Red);
    note(format_args!("{red}error{red:#}: {message}"));
}

pub fn warning(message: impl Display) {
    let yellow = style(AnsiColor::Yellow);
    note(format_args!("{yellow}warning{yellow:#}: {message}"));
}

/// Puts the line of source, and a caret, after a message and before its stack.
pub fn with_source(mut message: String, location: Option<&Location>) -> String {
    let Some(Location { path, line, column, excerpt }) = location else { return message };
    // A terminal must not obey what the source holds.
    let visible = |text: &str| text.replace('\t', "    ").replace(char::is_control, "\u{fffd}");
    let (before, after) = (visible(&excerpt.before), visible(&excerpt.after));
    let (blue, red, margin) =
        (style(AnsiColor::Blue), style(AnsiColor::Red), " ".repeat(line.to_string().len()));
    let place = format!("{path}:{line}:{column}");
    let end = message.find("\n    at ").unwrap_or(message.len());
    let heading = if message[..end].contains(&place) {
        String::new()
    } else {
        format!("\n{margin}{blue}-->{blue:#} {place}")
    };
    let indent = " ".repeat(before.width());
    let source = format!(
        "{heading}\n{blue}{line} |{blue:#} {before}{after}\n{margin} {blue}|{blue:#} {indent}{red}^{red:#}"
    );
    message.insert_str(end, &source);
    message
}

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub fn note(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Prints on standard output. A reader that has seen enough, such as `head`, is not an error.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Error(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}
