//! Judges one step: every way in which what was seen differs from what the scenario says.

mod calls;
mod endings;
mod import;
mod judge;
mod lookup;
mod rules;
mod snapshot;
mod symptoms;
mod values;
mod verdict;

pub use import::unexpected_import_changes;
pub use judge::{Judge, Snapshots};
pub use verdict::Judgement;
