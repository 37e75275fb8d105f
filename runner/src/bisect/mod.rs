//! `tfcorner bisect`: finds the releases at which the outcome changes.

mod search;
mod series;

pub use search::{Bisection, has_a_pair};
pub use series::{Change, Probe, Series};
