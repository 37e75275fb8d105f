//! Runs scenarios on engines: which cases there are, how they are shared out, and what they found.

mod failures;
mod runner;
mod shard;
mod watch;

pub use failures::Failures;
pub use runner::{Runner, cases};
pub use shard::Share;
pub use watch::Watch;
