//! The results as a bar chart in SVG: time on the left, and memory on the right.

use unicode_width::UnicodeWidthStr;

use super::figures::{Figures, Report};
use super::table::milliseconds;

const MARGIN: f64 = 16.0;
const ROW: f64 = 28.0;
/// About the width of a character.
const CHARACTER: f64 = 7.5;
const LONGEST_BAR: f64 = 220.0;
const PANEL: f64 = LONGEST_BAR + 90.0;
const COLORS: [&str; 2] = ["#d9480f", "#868e96"];

struct Panel {
    heading: &'static str,
    value: fn(Figures) -> f64,
    label: fn(f64) -> String,
}

const PANELS: [Panel; 2] = [
    Panel { heading: "Time", value: |it| it.median_ms, label: |time| milliseconds(time) + " ms" },
    Panel { heading: "Peak memory", value: |it| it.peak_mib, label: |peak| format!("{peak:.1} MiB") },
];

fn text(x: f64, row: usize, attributes: &str, content: &str) -> String {
    let content = content
        .replace(char::is_control, " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    format!("<text x=\"{x:.0}\" y=\"{:.0}\"{attributes}>{content}</text>\n", MARGIN + ROW * row as f64 + 15.0)
}

pub fn draw(report: &Report) -> String {
    let title = match &report.scripts[..] {
        [script] => format!("{}: lower is better", script.file),
        scripts => format!("Geometric mean of {} scripts: lower is better", scripts.len()),
    };
    let engines = &report.geometric_mean;
    let start =
        2.0 * MARGIN + CHARACTER * engines.iter().map(|engine| engine.name.width()).max().unwrap_or(0) as f64;
    let mut body = text(MARGIN, 0, " font-weight=\"bold\"", &title);
    body.extend((2..).zip(engines).map(|(row, engine)| text(MARGIN, row, "", &engine.name)));
    for (panel, x) in PANELS.iter().zip([start, start + PANEL]) {
        let greatest = engines
            .iter()
            .filter_map(|engine| engine.figures.map(panel.value))
            .fold(f64::MIN_POSITIVE, f64::max);
        body += &text(x, 1, " fill=\"#57606a\"", panel.heading);
        for (row, engine) in (2..).zip(engines) {
            let value = engine.figures.map(panel.value);
            let (length, y) = (value.unwrap_or(0.0) / greatest * LONGEST_BAR, MARGIN + ROW * row as f64);
            let color = COLORS[usize::from(engine.is_rival)];
            body += &format!(
                "<rect x=\"{x:.0}\" y=\"{y:.0}\" width=\"{length:.1}\" height=\"20\" fill=\"{color}\"/>\n"
            );
            body += &text(x + length + 6.0, row, "", &value.map_or("failed".into(), panel.label));
        }
    }
    let width = (start + 2.0 * PANEL).max(2.0 * MARGIN + CHARACTER * title.width() as f64).ceil();
    let height = 2.0 * MARGIN + ROW * (2 + engines.len()) as f64;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"sans-serif\" font-size=\"13\" fill=\"#1f2328\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
    )
}
