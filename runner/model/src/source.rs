//! Source text, and positions in it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The text of a user's file.
#[derive(Debug)]
pub struct Source {
    /// The file's name as the user would write it.
    pub name: String,
    /// Without a byte-order mark.
    pub text: String,
}

impl Source {
    /// A file with this name and text.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }

    /// A stretch of it, widened to whole characters.
    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let range = self.text.floor_char_boundary(range.start)..self.text.ceil_char_boundary(range.end);
        Span { source: Arc::clone(self), range }
    }
}

/// A stretch of a user's file.
#[derive(Clone)]
pub struct Span {
    /// The file.
    pub source: Arc<Source>,
    /// In bytes.
    pub range: Range<usize>,
}

impl Span {
    /// The span of something that was built in memory, and so stands in no file.
    pub fn none() -> Self {
        Source::new("", "").span(0..0)
    }

    /// What is written there.
    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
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

/// A stretch of one line of a scenario file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Location {
    /// As reached from the directory of the run.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// In characters. Masking may have made `text` shorter than this reaches.
    pub width: usize,
    /// The whole line.
    pub text: String,
}
