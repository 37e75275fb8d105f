//! `tfcorner bisect`: finds the releases at which the outcome changes.

mod provider_versions;
mod search;
mod series;

pub use provider_versions::{VersionFindings, VersionSearch};
pub use search::{Bisection, has_a_pair};
pub use series::{Change, Probe, Series};
