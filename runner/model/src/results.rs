//! What a run found: all that reports may read, and the format of `--json`.
//!
//! Sensitive values are masked before anything is put here. Users store these, so a field is never renamed or removed,
//! and a new one has a default.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::engine::Release;
use crate::failure::Failure;
use crate::source::Location;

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
    /// The steps that a known bug kept from running.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_run: Vec<String>,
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
    pub failures: Vec<FailureReport>,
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
pub struct FailureReport {
    pub message: String,
    pub at: Option<Location>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// A unified diff, for a snapshot.
    pub diff: Option<String>,
}

impl From<Failure> for FailureReport {
    fn from(Failure { kind, at, expected, actual, diff }: Failure) -> Self {
        Self { message: kind.to_string(), at, expected, actual, diff }
    }
}

/// The time since `start`, as results store it.
pub fn millis(start: Instant) -> u64 {
    u64::try_from(start.elapsed().as_millis()).unwrap_or(u64::MAX)
}
