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

/// The version of the format that is written.
pub const FORMAT_VERSION: u32 = 1;

/// The results of one run, or of merged shards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// See [`FORMAT_VERSION`].
    pub format_version: u32,
    /// Which share of the cases was run, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The run was stopped early, so cases are missing.
    #[serde(default)]
    pub interrupted: bool,
    /// Wall time.
    #[serde(default)]
    pub millis: u64,
    /// The cases that finished.
    pub cases: Vec<CaseResult>,
}

/// One of the even shares of a run's cases.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1 to `count`.
    pub index: usize,
    /// How many shards there are.
    pub count: usize,
    /// A digest of the names of all shards' cases: equal for shards of one run.
    pub suite: String,
}

/// What came of a case or a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// All was as expected.
    Pass,
    /// It showed the bug that a `known_bug` block describes.
    KnownBug,
    /// It does not apply to this engine or protocol.
    Skip,
    /// An expectation was not met.
    Fail,
    /// The case could not be judged.
    Error,
}

impl Verdict {
    /// Whether it makes the run fail.
    pub fn is_bad(self) -> bool {
        matches!(self, Self::Fail | Self::Error)
    }
}

/// Why a case could not be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The scenario is at fault.
    Scenario,
    /// The machine, the engine's binary or tfcorner itself is.
    Surroundings,
}

/// One scenario on one engine over one protocol. Under `--repeat`, the first run that went wrong, or else the last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    /// The scenario's name, with its row.
    pub scenario: String,
    /// The engine of every step that names none.
    pub engine: Release,
    /// 5 or 6.
    pub protocol: u8,
    /// What came of it.
    pub verdict: Verdict,
    /// All else that is known of it.
    #[serde(flatten)]
    pub details: Details,
}

/// What a case has beside its name and its verdict.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// The scenario's own.
    pub description: String,
    /// References to public reports.
    pub upstream: Vec<String>,
    /// Where the engine came from.
    pub origin: String,
    /// Why the case was skipped or could not be judged, or how many of its repeats failed.
    pub reason: Option<String>,
    /// Why it could not be judged, if it could not.
    pub cause: Option<Cause>,
    /// The providers that a stand-in answered for.
    pub stand_ins: Vec<String>,
    /// Wall time.
    pub millis: u64,
    /// The steps that were judged.
    pub steps: Vec<StepResult>,
    /// The steps that a known bug kept from running.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_run: Vec<String>,
    /// The bug that showed, if that is the verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_bug: Option<KnownBug>,
    /// The shell command that runs this case alone.
    pub rerun: String,
    /// The working directory, if it was kept: on request, or because it holds state that was not destroyed.
    pub kept: Option<String>,
}

/// A known bug as it showed in the last step that ran.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KnownBug {
    /// The selector of its block; `None` if the block has none.
    pub releases: Option<String>,
    /// How the step differed from what is right.
    pub symptoms: Vec<FailureReport>,
}

/// What came of one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepResult {
    /// The type of its block, such as `apply`.
    pub kind: String,
    /// Its label.
    pub name: String,
    /// What came of it.
    pub verdict: Verdict,
    /// The step's own engine, if it names one.
    #[serde(default)]
    pub engine: Option<Release>,
    /// Wall time.
    #[serde(default)]
    pub millis: u64,
    /// Why it failed.
    #[serde(default)]
    pub failures: Vec<FailureReport>,
    /// The engine's errors and warnings, expected or not.
    #[serde(default)]
    pub diagnostics: Vec<Diagnostic>,
    /// The panic and its trace, if the engine or a provider died.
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
    /// What went wrong, in one sentence.
    pub message: String,
    /// The line of the scenario that expected otherwise.
    pub at: Option<Location>,
    /// What that line asks for.
    pub expected: Option<String>,
    /// What was seen.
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
