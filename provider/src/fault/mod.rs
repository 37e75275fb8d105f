//! Making a provider misbehave, and its objects drift.
//!
//! A [`Fault`] or a [`Drift`] is plain data. Wrap each in [`Armed`], and give them to [`Stage::install`]. They are
//! applied once a correct response exists, so a provider is wrong only where it is told to be. Afterwards each one's
//! `shortfall` says whether it failed to act.

mod rule;
mod stage;

pub use self::rule::{Action, Aim, Drift, Effect, Fault};
pub use self::stage::{Armed, Stage};
