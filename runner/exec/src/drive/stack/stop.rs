//! Why a step of a stack ended early.

use std::fmt::Display;

use tfcorner_model::observation::{Crash, Limit};

use crate::drive::step_context::StepContext;
use crate::halt::Halt;

/// Why a step ended early.
pub(super) enum Stop {
    /// It reported an error.
    Refused,
    /// The server died, with these last words.
    Crashed(String),
    ProviderDied(Crash),
    TimedOut,
    Reached(Limit),
    Halt(Halt),
}

impl<E: Into<Halt>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Halt(error.into())
    }
}

/// What we say when the server does something that we do not understand.
pub(super) fn changed(context: &StepContext, what: impl Display) -> Halt {
    Halt::surroundings(format!(
        "`rpcapi` of {} {what}. HashiCorp does not support this interface and may have changed it; \
         it is known to work in Terraform 1.13 to 1.15",
        context.engine.release
    ))
}
