//! Why a step gave no observation.

use std::io;

use tfcorner_model::results::Cause;

/// Why a step gave no observation.
#[derive(Debug)]
pub enum Halt {
    Interrupted,
    /// What happened says nothing about the scenario's claim.
    Unjudged(Cause, String),
}

impl Halt {
    pub fn scenario(message: impl Into<String>) -> Self {
        Self::Unjudged(Cause::Scenario, message.into())
    }

    pub fn surroundings(message: impl Into<String>) -> Self {
        Self::Unjudged(Cause::Surroundings, message.into())
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::surroundings(format!(
            "cannot work in the temporary directory `{}`: {error}",
            std::env::temp_dir().display()
        ))
    }
}
