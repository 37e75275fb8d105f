//! Source text, positions in it, and the problems found at them.

use std::fmt::{self, Display};
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::exit::Fatal;
use crate::results::{Failure, Location};

#[derive(Debug)]
pub struct Source {
    /// The file's name as the user would write it.
    pub name: String,
    /// Without a byte-order mark.
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }

    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let range = self.text.floor_char_boundary(range.start)..self.text.ceil_char_boundary(range.end);
        Span { source: Arc::clone(self), range }
    }

    pub(super) fn span_of(self: &Arc<Self>, node: &impl hcl_edit::Span) -> Span {
        self.span(node.span().unwrap_or_default())
    }

    pub(super) fn parse(self: &Arc<Self>) -> Result<hcl_edit::structure::Body, Problem> {
        let body = hcl_edit::parser::parse_body(&self.text).map_err(|error| {
            let offset = error.location().offset();
            let problem = self.span(offset..offset + 1).problem(format!("invalid HCL: {}", error.message()));
            let is_stray = |c: &char| (c.is_control() && *c != '\t') || "\u{a0}\u{200b}\u{feff}“”".contains(*c);
            match error.line().trim_end_matches('\r').chars().find(is_stray) {
                Some('\r') => problem.help("lines end in CR alone; save the file with LF or CRLF line ends"),
                Some(stray) => {
                    problem.help(format!("the line holds `{}`; retype it in plain text", stray.escape_default()))
                }
                None => problem,
            }
        })?;
        super::heredoc::confirm_ends(self, &body).map(|()| body)
    }
}

#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    pub fn problem(&self, message: impl Display) -> Problem {
        Problem { at: Some(self.clone()), ..Problem::new(message) }
    }

    pub fn failure(&self, message: impl Into<String>) -> Failure {
        Failure { message: message.into(), at: Some(self.location()), ..Failure::default() }
    }

    /// From the start of this span to the end of `last`.
    pub fn through(&self, last: &Span) -> Span {
        self.source.span(self.range.start..last.range.end.max(self.range.end))
    }

    /// The first line of the span.
    pub fn location(&self) -> Location {
        let (before, after) = self.source.text.split_at(self.range.start);
        let lead = before.rsplit('\n').next().unwrap_or_default();
        Location {
            file: self.source.name.clone(),
            line: before.matches('\n').count() + 1,
            column: lead.chars().count() + 1,
            width: self.text().lines().next().unwrap_or_default().chars().count(),
            text: format!("{lead}{}", after.lines().next().unwrap_or_default()),
        }
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{:?}", self.source.name, self.range)
    }
}

/// Something wrong with a scenario, found before any engine starts.
#[derive(Clone, Debug)]
pub struct Problem {
    pub at: Option<Span>,
    pub message: String,
    pub help: Option<String>,
}

impl Problem {
    pub fn new(message: impl Display) -> Self {
        Self { at: None, message: message.to_string(), help: None }
    }

    pub fn help(self, help: impl Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut group = annotate_snippets::Group::with_title(Level::ERROR.primary_title(&self.message));
        if let Some(Span { source, range }) = &self.at {
            let first_line = source.text[range.clone()].lines().next().unwrap_or_default();
            let marked = AnnotationKind::Primary.span(range.start..range.start + first_line.len());
            group = group.element(Snippet::source(&source.text).path(&source.name).annotation(marked));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

/// All that is wrong, so that one pass of editing can mend it.
#[derive(Clone, Debug, Default)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    /// `value`, unless there are problems.
    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 50;
        // The rows of a table read the same text, and so find the same problems.
        let mut seen = std::collections::BTreeSet::new();
        let place = |problem: &Problem| problem.at.as_ref().map(|at| (at.source.name.clone(), at.range.start));
        let mut distinct: Vec<_> = self.0.iter().filter(|p| seen.insert((place(p), &p.message))).collect();
        distinct.sort_by_key(|problem| place(problem));
        let shown: Vec<_> = distinct.iter().take(SHOWN).map(ToString::to_string).collect();
        f.write_str(&shown.join("\n\n"))?;
        match distinct.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(f, "\n\nand {more} more"),
        }
    }
}

impl std::error::Error for Problems {}

impl From<Problems> for Fatal {
    fn from(problems: Problems) -> Self {
        let text = problems.to_string();
        Self::usage(text.strip_prefix("error: ").unwrap_or(&text))
    }
}
