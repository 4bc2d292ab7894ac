//! Puts the entries of an object on one line, one to a line, or in columns.

use super::style::{length, width};
use super::{Compact, Options};

const MAX_COLUMNS: usize = 15;
/// A list with no more entries is never put in columns.
const FEW_ENTRIES: usize = 6;
/// A comma and a space.
const GAP: usize = 2;

/// How the entries of a list line up.
#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

pub struct Block {
    /// What stands for the object itself, such as `[Function: f]`.
    pub base: String,
    /// The class and the opening bracket.
    pub opening: String,
    pub closing: char,
    pub entries: Vec<String>,
    /// Present for a list, which may be put in columns.
    pub columns: Option<Align>,
    /// Whether the last entry stays out of the columns.
    pub is_cut_short: bool,
}

impl Block {
    /// `levels` says how far below this object the last one inside it was.
    pub fn lay_out(self, options: &Options, indentation: usize, levels: usize) -> String {
        let Self { base, opening, closing, entries, .. } = &self;
        let Compact::Levels(flat_levels) = options.compact else {
            return self.lay_out_densely(options, indentation);
        };
        let rows =
            self.columns.and_then(|align| self.rows(align, indentation, options.break_length, flat_levels));
        let head = if base.is_empty() { opening.clone() } else { format!("{base} {opening}") };
        if rows.is_none()
            && levels < flat_levels
            && self.fits(options, indentation + length(opening) + length(base) + entries.len() + 10)
            && !entries.iter().any(|entry| entry.contains('\n'))
        {
            return format!("{head} {} {closing}", entries.join(", "));
        }
        let margin = format!("\n{}", " ".repeat(indentation));
        format!(
            "{head}{margin}  {}{margin}{closing}",
            rows.as_ref().unwrap_or(entries).join(&format!(",{margin}  "))
        )
    }

    fn fits(&self, options: &Options, start: usize) -> bool {
        let mut ends = self.entries.iter().scan(start, |end, entry| {
            *end += length(entry) + 1;
            Some(*end)
        });
        ends.all(|end| end <= options.break_length) && !self.base.contains('\n')
    }

    fn lay_out_densely(&self, options: &Options, indentation: usize) -> String {
        let Self { base, opening, closing, entries, .. } = self;
        let head = if base.is_empty() { opening.clone() } else { format!("{opening} {base}") };
        if self.fits(options, 0) {
            return format!("{head} {} {closing}", entries.join(", "));
        }
        let margin = format!("\n{}  ", " ".repeat(indentation));
        let gap = if head.len() == 1 { " " } else { &margin };
        format!("{head}{gap}{} {closing}", entries.join(&format!(",{margin}")))
    }

    /// Many short entries of similar length go into a grid that looks about square.
    fn rows(&self, align: Align, indentation: usize, line: usize, flat_levels: usize) -> Option<Vec<String>> {
        if self.entries.len() <= FEW_ENTRIES {
            return None;
        }
        let (cells, rest) = self.entries.split_at(self.entries.len() - usize::from(self.is_cut_short));
        let widths: Vec<_> = cells.iter().map(|cell| width(cell)).collect();
        let (widest, total) =
            (widths.iter().max()? + GAP, widths.iter().map(|width| width + GAP).sum::<usize>());
        let are_similar = total > 5 * widest || widest <= 6 + GAP;
        if widest * 3 + indentation >= line || !are_similar {
            return None;
        }
        let spread = (widest as f64 - total as f64 / self.entries.len() as f64).sqrt();
        let typical = (widest as f64 - 3.0 - spread).max(1.0);
        // A character is about two and a half times as tall as it is wide.
        let square = ((2.5 * typical * cells.len() as f64).sqrt() / typical).round() as usize;
        let count =
            square.min((line - indentation) / widest).min(flat_levels.saturating_mul(4)).min(MAX_COLUMNS);
        if count <= 1 {
            return None;
        }
        let column_width = |column| widths.iter().skip(column).step_by(count).copied().max().unwrap_or(0);
        let columns: Vec<_> = (0..count).map(column_width).collect();
        let row = |cells: &[String]| {
            let cell = |(column, cell): (usize, &String)| {
                let padding = " ".repeat(columns[column] - width(cell));
                match (align, column + 1 == cells.len()) {
                    (Align::Right, false) => format!("{padding}{cell}, "),
                    (Align::Right, true) => format!("{padding}{cell}"),
                    (Align::Left, false) => format!("{cell}, {padding}"),
                    (Align::Left, true) => cell.clone(),
                }
            };
            cells.iter().enumerate().map(cell).collect::<String>()
        };
        Some(cells.chunks(count).map(row).chain(rest.iter().cloned()).collect())
    }
}
