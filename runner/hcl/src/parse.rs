//! Runs the parser on native syntax, and makes up for what it reads otherwise than engines do.

use std::borrow::Cow;
use std::sync::Arc;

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
    let parsed = hcl_edit::parser::parse_body(&source.text).or_else(|error| match without_huge_numbers(&source.text) {
        Cow::Owned(text) if text != source.text => hcl_edit::parser::parse_body(&text),
        _ => Err(error),
    });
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
