//! Runs scenarios on engines: which cases there are, how they are shared out, and what they found.

mod runner;
mod shard;

pub use runner::{Runner, cases};
pub use shard::Share;
