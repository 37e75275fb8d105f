//! An engine's errors and warnings, and the phase of a step in which they came.

use serde::{Deserialize, Serialize};

/// Whether a diagnostic stops the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

/// The part of a step in which something happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Installing modules, where the runner cannot do without `init`.
    Init,
    /// A `validate` step.
    Validate,
    /// Planning, with its refresh.
    Plan,
    /// Applying, or the `import` subcommand.
    Apply,
    /// The plan after an apply.
    Replan,
    /// A `query` step.
    Query,
    /// A `command` step, or the `state rm` before an import.
    Command,
}

impl Phase {
    /// Every phase, in the order of [`Self::NAMES`].
    pub const ALL: [Self; 7] =
        [Self::Init, Self::Validate, Self::Plan, Self::Apply, Self::Replan, Self::Query, Self::Command];
    /// As a scenario spells them.
    pub const NAMES: [&str; 7] = ["init", "validate", "plan", "apply", "replan", "query", "command"];

    /// As a scenario spells it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// An error or warning from an engine.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// When it came.
    pub phase: Phase,
    /// Its title.
    pub summary: String,
    /// The text below the title.
    #[serde(default)]
    pub detail: String,
    /// The resource instance that it is about.
    #[serde(default)]
    pub address: Option<String>,
    /// The file of its range, from the root of the configuration.
    #[serde(default)]
    pub file: Option<String>,
    /// The first line of its range.
    #[serde(default)]
    pub line: Option<u64>,
}

impl Severity {
    /// As a scenario spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}
