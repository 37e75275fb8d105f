//! The exit codes, and the error that ends a command with one.

use std::fmt::Display;
use std::process::ExitCode;

use tfcorner_exec::{Halt, engine};
use tfcorner_model::problem::Problems;
use tfcorner_model::results::{Cause, Results, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// A case failed, or timed out.
    Failed = 1,
    /// Wrong usage, or an invalid or refused scenario.
    Usage = 2,
    /// No engine, a failed download, a full disk.
    Surroundings = 3,
    /// No scenario was found, or all were skipped.
    NothingRan = 4,
    Interrupted = 130,
}

impl Exit {
    /// How a run with these results ends.
    pub fn of(results: &Results) -> Self {
        let any = |verdict| results.cases.iter().any(|case| case.verdict == verdict);
        if results.interrupted {
            Self::Interrupted
        } else if any(Verdict::Fail) {
            Self::Failed
        } else if results.cases.iter().any(|case| case.details.cause == Some(Cause::Scenario)) {
            Self::Usage
        } else if any(Verdict::Error) {
            Self::Surroundings
        } else if any(Verdict::Pass) || any(Verdict::KnownBug) {
            Self::Success
        } else {
            Self::NothingRan
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Why a command could not do its job, or a part of it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Fatal {
    pub exit: Exit,
    pub message: String,
}

impl Fatal {
    pub fn usage(message: impl Display) -> Self {
        Self { exit: Exit::Usage, message: message.to_string() }
    }

    pub fn interrupted() -> Self {
        Self { exit: Exit::Interrupted, message: "interrupted".to_owned() }
    }

    pub fn nothing_ran(message: impl Display) -> Self {
        Self { exit: Exit::NothingRan, message: message.to_string() }
    }

    pub fn surroundings(message: impl Display) -> Self {
        Self { exit: Exit::Surroundings, message: message.to_string() }
    }
}

impl From<std::io::Error> for Fatal {
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::surroundings)
    }
}

impl From<Problems> for Fatal {
    fn from(problems: Problems) -> Self {
        Self::usage(problems.message())
    }
}

impl From<Halt> for Fatal {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Interrupted => Self::interrupted(),
            Halt::Unjudged(Cause::Scenario, why) => Self::usage(why),
            Halt::Unjudged(Cause::Surroundings, why) => Self::surroundings(why),
        }
    }
}

impl From<engine::Error> for Fatal {
    fn from(error: engine::Error) -> Self {
        let exit = match &error {
            engine::Error::Interrupted => Exit::Interrupted,
            error if error.is_usage() => Exit::Usage,
            _ => Exit::Surroundings,
        };
        Self { exit, message: error.to_string() }
    }
}
