//! Runs the parser on native syntax, and makes up for what it reads otherwise than engines do.

use std::borrow::Cow;
use std::sync::Arc;

use hcl_edit::parser;
use hcl_edit::structure::{self, Body};
use hcl_edit::template::HeredocTemplate;
use hcl_edit::visit::{self, Visit};
use regex::{Captures, regex};
use tfcorner_model::problem::Problem;
use tfcorner_model::source::{Source, Span};

/// The positions of the parser's nodes.
pub(crate) trait SpanOf {
    fn span_of(&self, node: &impl hcl_edit::Span) -> Span;
}

impl SpanOf for Arc<Source> {
    fn span_of(&self, node: &impl hcl_edit::Span) -> Span {
        self.span(node.span().unwrap_or_default())
    }
}

/// A syntax tree takes up to about 500 bytes for each token.
const MOST_TOKENS: usize = 1_000_000;

/// Refuses a file whose syntax tree would not fit in half a gigabyte. A comment or a plain string is one token.
pub(crate) fn confirm_size(source: &Arc<Source>) -> Result<(), Problem> {
    if source.text.len() <= MOST_TOKENS {
        return Ok(());
    }
    let token = regex::bytes::regex!(r#"(?-u)"(?:[^"\\\n$%]|\\.|[$%]+[^{"\\\n$%])*"|(?:#|//)[^\n]*|\w+|[[:punct:]]"#);
    match token.find_iter(source.text.as_bytes()).nth(MOST_TOKENS) {
        Some(_) => {
            Err(Problem::new(format!("`{}` has more than the limit of 1,000,000 words and symbols", source.name))
                .help("split it into several files"))
        }
        None => Ok(()),
    }
}

pub(crate) fn body(source: &Arc<Source>) -> Result<Body, Problem> {
    confirm_size(source)?;
    let parsed = parser::parse_body(&source.text).or_else(|error| parse_mended(&source.text, error));
    let body = parsed.map_err(|error| {
        let offset = error.location().offset();
        let problem = source.span(offset..offset + 1).problem(format!("invalid HCL: {}", error.message()));
        let is_stray = |c: &char| {
            (c.is_control() && *c != '\t')
                || (c.is_whitespace() && !c.is_ascii())
                || "\u{200b}\u{feff}“”‘’".contains(*c)
        };
        match error.line().trim_end_matches('\r').chars().find(is_stray) {
            Some('\r') => problem.help("lines end in CR alone; save the file with LF or CRLF line ends"),
            Some(stray) => {
                problem.help(format!("the line holds `{}`; retype it in plain text", stray.escape_default()))
            }
            None => problem,
        }
    })?;
    confirm_ends(source, &body).map(|()| body)
}

/// Tries again with a text of the same length that an engine would read in the same way.
fn parse_mended(written: &str, mut error: parser::Error) -> Result<Body, parser::Error> {
    /// All the text that may be parsed again for one file.
    const MOST_BYTES: usize = 32 << 20;
    let mut text = without_huge_numbers(written).into_owned();
    let mut is_mended = text != written;
    for _ in 0..(MOST_BYTES / text.len().max(1)).clamp(1, 500) {
        if !std::mem::take(&mut is_mended) && !join_lines(&mut text, error.location().offset()) {
            break;
        }
        match parser::parse_body(&text) {
            Ok(body) => return Ok(body),
            Err(next) => error = next,
        }
    }
    Err(error)
}

/// In `{ for ... }` the parser takes no line break beside an operator, as engines do. If it stopped at one, at `offset`,
/// this blanks the break with its comments, and says so.
fn join_lines(text: &mut String, offset: usize) -> bool {
    let Some((before, after)) = text.split_at_checked(offset) else { return false };
    let back = regex!(r"[ \t\r]*(?:\n[ \t]*(?:(?:#|//)[^\n]*)?\r?)*$").find(before).map_or(offset, |gap| gap.start());
    let forth = regex!(r"^(?:[ \t\r\n]|(?:#|//)[^\n]*\n)*").find(after).map_or(0, |gap| gap.end());
    let gap = back..offset + forth;
    // A break that ends a comment must stay, or the comment would swallow the next line.
    let last_line = text[..gap.start].rsplit('\n').next().unwrap_or_default();
    let is_in_comment = regex!(r#"^(?:[^"]|"(?:[^"\\]|\\.)*")*?(?:#|//)"#).is_match(last_line);
    let is_operator = |c| "?:&|=!<>+-*/%.".contains(c);
    let is_beside_an_operator = last_line.ends_with(is_operator) || text[gap.end..].starts_with(is_operator);
    let is_after_a_for = regex!(r"\{(?:\s|(?:#|//)[^\n]*\n)*for\s").is_match(before);
    if is_in_comment || !is_beside_an_operator || !is_after_a_for || !text[gap.clone()].contains('\n') {
        return false;
    }
    text.replace_range(gap.clone(), &" ".repeat(gap.len()));
    true
}

/// The parser refuses a number that does not fit 64 bits. We read digits from the source, so it can be shown zeros of
/// the same length.
fn without_huge_numbers(text: &str) -> Cow<'_, str> {
    let string_or_number = regex!(r#""(?:[^"\\\n]|\\.)*"|(?-u:\b)([0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)(?-u:\b)"#);
    string_or_number.replace_all(text, |found: &Captures| match found.get(1).map(|number| number.as_str()) {
        Some(number) if number.parse::<f64>().is_ok_and(|value| value >= i64::MAX as f64) => "0".repeat(number.len()),
        _ => found[0].to_owned(),
    })
}

/// A block's kind and labels.
pub(crate) fn header(source: &Arc<Source>, block: &structure::Block) -> Span {
    let kind = source.span_of(&block.ident);
    block.labels.last().map_or(kind.clone(), |label| kind.through(&source.span_of(label)))
}

/// Refuses a heredoc that an engine would end on another line than our parser does.
///
/// Engines end one at the first line that is the word and any Unicode white space. Where the two disagree, blocks that
/// an engine runs, or checks that a scenario makes, would look to us like text. Our parser also takes the closing word of
/// an empty heredoc for its first line, if the word comes again.
fn confirm_ends(source: &Arc<Source>, body: &Body) -> Result<(), Problem> {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn blocks(expression: &str) -> Option<usize> {
        Some(body(&Source::new("main.tf", format!("a = {expression}\nb {{}}\n"))).ok()?.blocks().count())
    }

    #[test]
    fn an_object_that_a_for_makes_may_break_its_lines_at_an_operator() {
        for inside in ["a ? b :\n c", "a ?\r\n # why\n b :\n c", "a\n ? b\n # why\n : c", "a &&\n b\n || c"] {
            assert_eq!(blocks(&format!("{{ for k in x : k => {inside} }}")), Some(1), "{inside}");
        }
        assert_eq!(blocks("c ? d :\n e"), None);
    }
}
