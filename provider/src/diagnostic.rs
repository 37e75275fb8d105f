//! The errors and warnings that a provider sends.

use tfcorner_proto::value::{self, Path, Step};

/// Whether a diagnostic fails the operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Severity {
    /// The operation fails.
    Error,
    /// The operation goes on.
    Warning,
}

/// An error or warning for the engine to show.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// The one-line title.
    pub summary: String,
    /// The explanation under it, which may be empty.
    pub detail: String,
    /// The attribute at fault; empty for none.
    pub path: Path,
}

impl Diagnostic {
    /// An error about no particular attribute.
    pub fn error(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { severity: Severity::Error, summary: summary.into(), detail: detail.into(), path: Path(Vec::new()) }
    }

    /// A warning about no particular attribute.
    pub fn warning(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(summary, detail) }
    }

    /// The same diagnostic, about the attribute at `path`.
    #[must_use]
    pub fn at(self, path: Path) -> Self {
        Self { path, ..self }
    }

    /// The same diagnostic, about a top-level attribute.
    #[must_use]
    pub(crate) fn on(self, attribute: &str) -> Self {
        self.at(Path(vec![Step::Attribute(attribute.into())]))
    }
}

impl From<value::Error> for Diagnostic {
    fn from(error: value::Error) -> Self {
        Self::error("Invalid value", error.to_string()).at(error.path)
    }
}
