//! Makes a failing program smaller.

use std::ops::Range;

/// The spans of the bracketed groups, outermost first.
fn groups(text: &str) -> Vec<Range<usize>> {
    let (mut open, mut groups) = (Vec::new(), Vec::new());
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' => groups.extend(open.pop().map(|start| start..at + 1)),
            _ => {}
        }
    }
    groups.sort_by_key(|group| group.start);
    groups
}

/// Each way to make the text shorter, in the order of where it applies: a span, and what takes its place.
fn edits(text: &str) -> Vec<(Range<usize>, &str)> {
    let (groups, mut edits) = (groups(text), Vec::new());
    let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |length| at + length + 1);
    for start in [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)) {
        // A line goes together with the blocks that it opens.
        let reach = |end, group: &Range<usize>| {
            if (start..end).contains(&group.start) { line_end(group.end - 1).max(end) } else { end }
        };
        let (body, end) = (line_end(start), groups.iter().fold(line_end(start), reach));
        edits.push((start..end, ""));
        let block = groups.iter().find(|group| (start..body).contains(&group.start) && group.end > body);
        edits.extend(block.map(|block| (start..end, &text[body..block.end - 1])));
    }
    for group in groups.iter().filter(|group| !text[(*group).clone()].contains('\n')) {
        let simplest = if text[group.start..].starts_with('(') { "(n)" } else { "[]" };
        let inner = groups.iter().filter(|inner| inner.start > group.start && inner.end < group.end).take(3);
        let replacements = [simplest].into_iter().chain(inner.map(|inner| &text[inner.clone()]));
        edits.extend(replacements.map(|replacement| (group.clone(), replacement)));
    }
    edits.retain(|(span, replacement)| replacement.len() < span.len());
    edits
}

/// `fails` must hold of `text`, and holds of the result.
pub fn shrink(mut text: String, mut fails: impl FnMut(&str) -> bool) -> String {
    loop {
        let (length, mut next, mut possible) = (text.len(), 0, edits(&text));
        while let Some((span, replacement)) = possible.get(next) {
            let smaller = [&text[..span.start], replacement, &text[span.end..]].concat();
            if fails(&smaller) {
                text = smaller;
                possible = edits(&text);
            } else {
                next += 1;
            }
        }
        if text.len() == length {
            return text;
        }
    }
}
