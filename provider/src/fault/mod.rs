//! Making a provider misbehave, and its objects drift.
//!
//! A [`Fault`] or a [`Drift`] is plain data. Wrap each in [`Armed`], and give them to [`StepFaults::install`]. They are
//! applied once a correct response exists, so a provider is wrong only where it is told to be. Afterwards each one's
//! `why_unapplied` says whether it failed to act.

mod rule;
mod step_faults;

pub use self::rule::{Action, CallFilter, Drift, Effect, Fault};
pub use self::step_faults::{Armed, StepFaults};
