//! The text of a heredoc, taken from the source.
//!
//! The parser's `<<-` cuts real characters when an unindented line has an interpolation, so we dedent ourselves.
//! Line ends become LF, so that a scenario means the same however it was saved.

use std::sync::Arc;

use hcl_edit::structure::Body;
use hcl_edit::template::HeredocTemplate;
use hcl_edit::visit::{self, Visit};

use super::source::{Problem, Source, Span};

/// Refuses a heredoc that an engine would end on another line than our parser does.
///
/// Engines end one at the first line that is the word and any Unicode white space. Where the two disagree, blocks that
/// an engine runs, or checks that a scenario makes, would look to us like text. Our parser also takes the closing word of
/// an empty heredoc for its first line, if the word comes again.
pub(super) fn confirm_ends(source: &Arc<Source>, body: &Body) -> Result<(), Problem> {
    struct Doubts<'a>(&'a Arc<Source>, Option<Span>);

    impl Visit for Doubts<'_> {
        fn visit_heredoc_template(&mut self, heredoc: &HeredocTemplate) {
            let at = self.0.span_of(heredoc);
            let mut lines = self.0.text[at.range.start..].split('\n').skip(1);
            let end = lines.position(|line| line.trim() == heredoc.delimiter.as_str());
            if end.map(|index| index + 1) != Some(at.text().matches('\n').count()) {
                self.1.get_or_insert(at);
            }
            visit::visit_heredoc_template(self, heredoc);
        }
    }

    let mut doubts = Doubts(source, None);
    doubts.visit_body(body);
    let Some(at) = doubts.1 else { return Ok(()) };
    Err(at
        .problem("it is not clear where this heredoc ends")
        .help("put its closing word on a line of its own, with nothing after it; for an empty text write `\"\"`"))
}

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
