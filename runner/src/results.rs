//! What a run found: all that reports may read, and the format of `--json`.
//!
//! Sensitive values are masked before anything is put here. Users store these, so a field is never renamed or removed,
//! and a new one has a default.

use serde::{Deserialize, Serialize};

use crate::engine::Release;
use crate::exit::Exit;

pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub format_version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The run was stopped early, so cases are missing.
    #[serde(default)]
    pub interrupted: bool,
    /// Wall time.
    #[serde(default)]
    pub millis: u64,
    pub cases: Vec<CaseResult>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1 to `count`.
    pub index: usize,
    pub count: usize,
    /// A digest of the names of all shards' cases: equal for shards of one run.
    pub suite: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    KnownBug,
    Skip,
    Fail,
    /// The case could not be judged.
    Error,
}

impl Verdict {
    pub fn is_bad(self) -> bool {
        matches!(self, Self::Fail | Self::Error)
    }
}

/// Why a case could not be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Scenario,
    Surroundings,
}

/// One scenario on one engine over one protocol. Under `--repeat`, the first run that went wrong, or else the last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub scenario: String,
    pub engine: Release,
    pub protocol: u8,
    pub verdict: Verdict,
    #[serde(flatten)]
    pub details: Details,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    pub description: String,
    pub upstream: Vec<String>,
    /// Where the engine came from.
    pub origin: String,
    /// Why the case was skipped or could not be judged, or how many of its repeats failed.
    pub reason: Option<String>,
    pub cause: Option<Cause>,
    /// The providers that a stand-in answered for.
    pub stand_ins: Vec<String>,
    pub millis: u64,
    pub steps: Vec<StepResult>,
    /// The shell command that runs this case alone.
    pub rerun: String,
    /// The working directory, if it was kept: on request, or because it holds state that was not destroyed.
    pub kept: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepResult {
    pub kind: String,
    pub name: String,
    pub verdict: Verdict,
    /// The step's own engine, if it names one.
    #[serde(default)]
    pub engine: Option<Release>,
    #[serde(default)]
    pub millis: u64,
    #[serde(default)]
    pub failures: Vec<Failure>,
    #[serde(default)]
    pub diagnostics: Vec<Diagnostic>,
    #[serde(default)]
    pub crash: Option<String>,
    /// The provider's calls under `--trace`, an entry each, of several lines.
    #[serde(default)]
    pub trace: Vec<String>,
}

/// An expectation that was not met.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub message: String,
    pub at: Option<Location>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// A unified diff, for a snapshot.
    pub diff: Option<String>,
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

impl Results {
    pub fn exit(&self) -> Exit {
        let any = |verdict| self.cases.iter().any(|case| case.verdict == verdict);
        if self.interrupted {
            Exit::Interrupted
        } else if any(Verdict::Fail) {
            Exit::Failed
        } else if self.cases.iter().any(|case| case.details.cause == Some(Cause::Scenario)) {
            Exit::Usage
        } else if any(Verdict::Error) {
            Exit::Surroundings
        } else if any(Verdict::Pass) || any(Verdict::KnownBug) {
            Exit::Success
        } else {
            Exit::NothingRan
        }
    }
}
