//! The text of a heredoc, taken from the source.
//!
//! The parser's `<<-` cuts real characters when an unindented line has an interpolation, so we dedent ourselves.
//! Line ends become LF, so that a scenario means the same however it was saved.

use tfcorner_model::problem::Problem;
use tfcorner_model::source::Span;

/// `at` is the whole heredoc, from `<<` to its closing word. `row` gives the text of `${row.KEY}`.
pub(super) fn text(at: &Span, row: impl Fn(&str) -> Result<String, Problem>) -> Result<String, Problem> {
    let mut lines: Vec<_> = at.text().trim_end().lines().skip(1).collect();
    lines.pop();
    if at.text().starts_with("<<-") {
        let blank = |line: &str| line.trim().is_empty();
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let shared = lines.iter().filter(|line| !blank(line)).map(|line| indent(line)).min().unwrap_or(0);
        lines.iter_mut().filter(|line| !blank(line)).for_each(|line| *line = &line[shared..]);
    }
    let raw: String = lines.iter().flat_map(|line| [line, "\n"]).collect();

    let unsupported =
        || at.problem("a heredoc can interpolate only `${row.NAME}`").help("write `$${` or `%%{` for text");
    let (mut text, mut rest) = (String::new(), raw.as_str());
    while let Some(brace) = rest.find('{') {
        let (before, after) = (&rest[..brace], &rest[brace + 1..]);
        rest = after;
        if before.ends_with("$$") || before.ends_with("%%") {
            text.extend([&before[..brace - 1], "{"]);
        } else if let Some(before) = before.strip_suffix('$') {
            let (reference, after) = after.split_once('}').ok_or_else(unsupported)?;
            text.extend([before, &row(reference.trim().strip_prefix("row.").ok_or_else(unsupported)?)?]);
            rest = after;
        } else if before.ends_with('%') {
            return Err(unsupported());
        } else {
            text.extend([before, "{"]);
        }
    }
    Ok(text + rest)
}
