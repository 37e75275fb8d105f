//! What is wrong with a user's files, with the place and what to do about it.

use std::fmt::{self, Display};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::source::Span;

/// Something wrong with a scenario, found before any engine starts.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The place to show, if it has one.
    pub at: Option<Span>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
}

impl Problem {
    /// A problem with no place.
    pub fn new(message: impl Display) -> Self {
        Self { at: None, message: message.to_string(), help: None }
    }

    /// Adds a line on what to do next.
    pub fn help(self, help: impl Display) -> Self {
        Self { help: Some(self.help.map_or(help.to_string(), |first| format!("{first}\n{help}"))), ..self }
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
    /// The text, for a caller that says `error:` itself.
    pub fn message(&self) -> String {
        let text = self.to_string();
        text.strip_prefix("error: ").unwrap_or(&text).to_owned()
    }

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

impl Span {
    /// A problem at this place.
    pub fn problem(&self, message: impl Display) -> Problem {
        Problem { at: Some(self.clone()), ..Problem::new(message) }
    }
}
