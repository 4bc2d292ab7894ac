//! The results as a table, for a terminal or in Markdown.

use unicode_width::UnicodeWidthStr;

use super::figures::{Figures, Report};

const HEADINGS: [&str; 6] = ["Script", "Engine", "Median ms", "Range ms", "Peak MiB", "Ratio"];
/// The others hold numbers, and are aligned to the right.
const TEXT_COLUMNS: usize = 2;

/// At least three digits.
pub fn milliseconds(time: f64) -> String {
    format!("{time:.*}", [100.0, 10.0].iter().filter(|&&bound| time < bound).count())
}

fn row(script: &str, engine: &str, figures: Option<Figures>) -> [String; HEADINGS.len()] {
    let [median, range, peak, ratio] = match figures {
        Some(Figures { median_ms, min_ms, max_ms, peak_mib, ratio }) => {
            let range = [min_ms, max_ms].map(milliseconds).join(" - ");
            [milliseconds(median_ms), range, format!("{peak_mib:.1}"), format!("{ratio:.2}")]
        }
        None => ["failed", "", "", ""].map(String::from),
    };
    let [script, engine] = [script, engine].map(|text| text.replace(char::is_control, " "));
    [script, engine, median, range, peak, ratio]
}

fn rows(report: &Report) -> Vec<[String; HEADINGS.len()]> {
    let mut rows = vec![HEADINGS.map(String::from)];
    let once = |title, index| if index == 0 { title } else { "" };
    for script in &report.scripts {
        let entries = script.engines.iter().enumerate();
        rows.extend(entries.map(|(index, entry)| row(once(&script.file, index), &entry.name, entry.figures)));
    }
    let means = report.geometric_mean.iter().enumerate().filter(|_| report.scripts.len() > 1);
    rows.extend(means.map(|(index, mean)| row(once("Geometric mean", index), &mean.name, mean.figures)));
    rows
}

pub fn plain(report: &Report) -> String {
    let rows = rows(report);
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: [_; HEADINGS.len()] = std::array::from_fn(width);
    let cell = |(column, text): (usize, &String)| {
        let padding = " ".repeat(widths[column] - text.width());
        if column < TEXT_COLUMNS { format!("{text}{padding}") } else { padding + text }
    };
    let line = |row: &[String; _]| {
        Vec::from_iter(row.iter().enumerate().map(cell)).join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

pub fn markdown(report: &Report) -> String {
    let escaped = |text: &String| {
        let escape = |it: char| "\\`*_[]<>|~&".contains(it).then_some('\\').into_iter().chain([it]);
        text.chars().flat_map(escape).collect::<String>()
    };
    let mut rows: Vec<_> = rows(report).iter().map(|row| row.each_ref().map(escaped)).collect();
    rows.insert(1, std::array::from_fn(|column| if column < TEXT_COLUMNS { "---" } else { "---:" }.into()));
    rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect()
}
