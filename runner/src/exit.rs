//! The exit codes, and the error that ends a command with one.

use std::fmt::Display;
use std::process::ExitCode;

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
        Self::surroundings(error)
    }
}
