//! Runs a child to its end within a time limit, and leaves nothing of it behind.

mod group;
mod run;
mod watchdog;

pub(crate) use group::Group;
pub(crate) use run::text;
pub use run::{End, Limits, Output, run};
pub use watchdog::dismiss as dismiss_watchdog;
