//! Why a step gave no observation.

use std::io;

use rustix::io::Errno;
use tfcorner_model::results::Cause;

/// Why a step gave no observation.
#[derive(Debug)]
pub enum Halt {
    /// The user stopped the run.
    Interrupted,
    /// What happened says nothing about the scenario's claim.
    Unjudged(Cause, String),
}

/// What to do about a lack of file descriptors.
pub(crate) const MORE_DESCRIPTORS: &str = "run fewer cases at once with `-j`, or raise the limit with `ulimit -n`";

impl Halt {
    /// For an operation that the system refused.
    pub(crate) fn io(what: &str, error: &io::Error) -> Self {
        match Errno::from_io_error(error) {
            Some(Errno::MFILE | Errno::NFILE) => Self::surroundings(format!("{error}; {MORE_DESCRIPTORS}")),
            _ => Self::surroundings(format!("{what}: {error}")),
        }
    }

    /// The scenario is at fault.
    pub fn scenario(message: impl Into<String>) -> Self {
        Self::Unjudged(Cause::Scenario, message.into())
    }

    /// The machine or the network is at fault.
    pub fn surroundings(message: impl Into<String>) -> Self {
        Self::Unjudged(Cause::Surroundings, message.into())
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::io(&format!("cannot work in the temporary directory `{}`", std::env::temp_dir().display()), &error)
    }
}
