//! An engine's errors and warnings, and the phase of a step in which they came.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

/// The part of a step in which something happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Init,
    Validate,
    Plan,
    Apply,
    /// The plan after an apply.
    Replan,
    Query,
    Command,
}

impl Phase {
    /// Every phase, in the order of [`Self::NAMES`].
    pub const ALL: [Self; 7] =
        [Self::Init, Self::Validate, Self::Plan, Self::Apply, Self::Replan, Self::Query, Self::Command];
    pub const NAMES: [&str; 7] = ["init", "validate", "plan", "apply", "replan", "query", "command"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// An error or warning from an engine.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub phase: Phase,
    pub summary: String,
    #[serde(default)]
    pub detail: String,
    #[serde(default)]
    pub address: Option<String>,
    #[serde(default)]
    pub file: Option<String>,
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
