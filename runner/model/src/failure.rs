//! The ways in which a step can differ from what its scenario says.

use std::fmt::{self, Display};

use tfcorner_proto::value::{Path, Value};
use tfcorner_provider::Rpc;

use crate::check::Key;
use crate::diagnostic::{Phase, Severity};
use crate::engine::Release;
use crate::observation::{Action, Limit};
use crate::source::{Location, Span};

/// An expectation that was not met.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// What went wrong. It displays as the failure's message.
    pub kind: FailureKind,
    /// The line of the scenario to show, if it has one.
    pub at: Option<Location>,
    /// What was expected, as a scenario would spell it.
    pub expected: Option<String>,
    /// What was there instead.
    pub actual: Option<String>,
    /// A unified diff, for a snapshot.
    pub diff: Option<String>,
}

/// The thing that a check looks at.
#[derive(Clone, Debug, PartialEq)]
pub struct Checked {
    /// What it looks up.
    pub key: Key,
    /// The label of its block, or nothing.
    pub label: String,
    /// Whether it stands in `replan`.
    pub replan: bool,
}

/// Something that happened, among which a block chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Happening {
    /// An error or a warning.
    Diagnostic(Severity),
    /// The death of the engine or of a provider.
    Crash,
    /// The end of the time limit.
    Timeout,
    /// The end of another limit.
    Limit,
    /// A call to a provider.
    Call(Rpc),
}

/// Every way to fail.
#[derive(Clone, Debug, PartialEq)]
pub enum FailureKind {
    /// What a check looks at is not there, for this reason.
    Missing(Checked, String),
    /// What a check looks at differs, at this path.
    WrongValue(Checked, Path),
    /// The object was read without its schema, which leaves open whether it fits at this path.
    NotComparable(Checked, Path),
    /// A block expects something of a kind that did not happen at all.
    NoneHappened(Happening),
    /// It happened, but even the closest differs at this path.
    NoneFits(Happening, Path),
    /// Another number of calls fit than `count` says.
    WrongCallCount(Rpc),
    /// No call has a value at this path that could be compared.
    CallsNotComparable(Rpc, Path),
    /// A call of `in_order` came too early.
    CallOutOfOrder(Rpc),
    /// A crash that no block lists, with its first line.
    UnexpectedCrash(Phase, String),
    /// A timeout that no block lists.
    UnexpectedTimeout(Phase),
    /// A limit was reached that no block lists.
    UnexpectedLimit(Limit, Phase),
    /// A diagnostic that no block lists, with its summary.
    UnexpectedDiagnostic(Severity, String),
    /// `interrupt_during` found no moment in this RPC.
    NotInterrupted(Rpc),
    /// A stack still deferred changes in this round, its last.
    NotConverged(usize),
    /// The plan after the apply is not empty.
    NotSettled,
    /// A command's exit code does not go with its errors.
    WrongExitCode,
    /// The `test` command succeeded without running a test.
    NoTestRan,
    /// A destroy left managed objects.
    ObjectsLeft,
    /// An address in `target` or `replace` selected no instance.
    NothingSelected(&'static str, String),
    /// An `import` step's plan imports nothing.
    NothingImported,
    /// An `import` step's plan would do this to the object at this address.
    ImportChanges(String, Action),
    /// An imported object differs from the one that was forgotten, at this path.
    ImportDiffers(Path),
    /// A `fault` or `drift` block never came into play, for this reason.
    Misfire(&'static str, String),
    /// The snapshot in this file cannot be read, for this reason.
    SnapshotUnreadable(String, String),
    /// There is no snapshot to compare with.
    SnapshotMissing,
    /// The text differs from the snapshot in this file.
    SnapshotDiffers(String),
    /// Two runs on one engine gave different texts to bless.
    SnapshotUnsteady,
    /// A `known_bug` block does not hold on this release.
    BugDidNotShow(Release),
}

impl FailureKind {
    /// Whether the scenario wrote the check that failed. The other kinds hold without being written.
    pub fn is_written(&self) -> bool {
        matches!(
            self,
            Self::Missing(..)
                | Self::WrongValue(..)
                | Self::NotComparable(..)
                | Self::NoneHappened(_)
                | Self::NoneFits(..)
                | Self::WrongCallCount(_)
                | Self::CallsNotComparable(..)
                | Self::CallOutOfOrder(_)
                | Self::SnapshotDiffers(_)
        )
    }

    /// The failure, pointing at `span` unless that is in no file.
    pub fn at(self, span: &Span) -> Failure {
        let at = (!span.range.is_empty()).then(|| span.location());
        Failure { kind: self, at, expected: None, actual: None, diff: None }
    }
}

impl Failure {
    /// The same, with both values.
    pub fn between(self, expected: impl Into<String>, actual: impl Into<String>) -> Self {
        Self { expected: Some(expected.into()), actual: Some(actual.into()), ..self }
    }
}

impl Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.key.subject().name(), self.label.as_str()) {
            (block, "") => write!(f, "`{block}`")?,
            (block, label) => write!(f, "{block} `{label}`")?,
        }
        f.write_str(if self.replan { " in the second plan" } else { "" })
    }
}

impl Display for Happening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Diagnostic(severity) => f.write_str(severity.name()),
            Self::Crash => f.write_str("crash"),
            Self::Timeout => f.write_str("timeout"),
            Self::Limit => f.write_str("limit reached"),
            Self::Call(rpc) => write!(f, "`{}` call", rpc.name()),
        }
    }
}

/// A check's key, and the path within its value if there is one.
fn place(checked: &Checked, path: &Path) -> String {
    let key = checked.key.name();
    if path.0.is_empty() { format!("`{key}`") } else { format!("`{key}` at `{path}`") }
}

impl Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(checked, why) => write!(f, "{checked}: {why}"),
            Self::WrongValue(checked, path) => write!(f, "{checked}: wrong {}", place(checked, path)),
            Self::NotComparable(checked, path) => write!(
                f,
                "{checked}: {} cannot be judged: the engine stored this object in a form that tfcorner does not know, \
                 and plain JSON has neither types nor refinements",
                place(checked, path)
            ),
            Self::NoneHappened(what) => write!(f, "there was no {what}"),
            Self::NoneFits(what, path) => write!(f, "no {what} fits; the closest has another `{path}`"),
            Self::WrongCallCount(rpc) => write!(f, "the wrong number of `{}` calls fit", rpc.name()),
            Self::CallsNotComparable(rpc, path) => write!(f, "no `{}` call can be compared at `{path}`", rpc.name()),
            Self::CallOutOfOrder(rpc) => write!(f, "every such `{}` call came before the one above it", rpc.name()),
            Self::UnexpectedCrash(phase, line) => write!(f, "a crash during {}: {line}", phase.name()),
            Self::UnexpectedTimeout(phase) => {
                write!(f, "timed out during {}; `--timeout` sets the limit", phase.name())
            }
            Self::UnexpectedLimit(limit, phase) => {
                let what = match limit {
                    Limit::Memory => "memory; `--memory` raises it",
                    Limit::FileSize => "the size of a file",
                    Limit::Output => "output",
                };
                write!(f, "during {}, the engine reached the limit on {what}", phase.name())
            }
            Self::UnexpectedDiagnostic(severity, summary) => write!(f, "an unexpected {}: {summary}", severity.name()),
            Self::NotInterrupted(rpc) => {
                write!(f, "the engine was not interrupted: no `{}` call lasted long enough", rpc.name())
            }
            Self::NotConverged(round) => {
                write!(f, "changes were still deferred in round {round}, the last that `rounds` allows")
            }
            Self::NotSettled => f.write_str("the plan after the apply is not empty; `settles = false` allows that"),
            Self::WrongExitCode => f.write_str("the command has the wrong `exit_code`"),
            Self::NoTestRan => f.write_str("no test ran; if that is meant, say so with a check of `stdout`"),
            Self::ObjectsLeft => f.write_str("objects are left after the destroy"),
            Self::NothingSelected(key, address) => {
                write!(f, "`{address}` in `{key}` selected no instance; if that is meant, say so in a `changes` block")
            }
            Self::NothingImported => f.write_str("the step imported nothing"),
            Self::ImportChanges(address, action) => write!(
                f,
                "the plan would {0} `{address}` as it imports it, so nothing was applied; if that is meant, expect it: \
                 `resource {1} {{ action = \"{0}\" }}`",
                action.name(),
                Value::from(address.as_str())
            ),
            Self::ImportDiffers(path) => {
                write!(f, "the imported object differs from the applied one at `{path}`; `ignore` can list that path")
            }
            Self::Misfire(block, why) => write!(f, "this {block} never happened: {why}"),
            Self::SnapshotUnreadable(file, why) => write!(f, "cannot read the snapshot `{file}`: {why}"),
            Self::SnapshotMissing => f.write_str("there is no snapshot yet; `--bless` writes it"),
            Self::SnapshotDiffers(file) => {
                write!(f, "the text differs from the snapshot `{file}`; `--bless` accepts it")
            }
            Self::SnapshotUnsteady => {
                f.write_str("the text differs between two runs on one engine, so no snapshot can hold it")
            }
            Self::BugDidNotShow(release) => {
                write!(f, "the known bug did not show on {release}; if it is fixed, narrow the selector")
            }
        }
    }
}
