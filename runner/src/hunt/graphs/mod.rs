//! The family of graphs: small configurations that are changed, applied, failed and destroyed over several steps.
//!
//! `generate` draws a [`model::History`], `write` spells it, `batch` runs many at once and `oracles` judges each. One
//! with a fault is made small by `shrink`, and `replay` turns it into a scenario.

mod batch;
mod cause;
mod features;
mod generate;
mod model;
mod observe;
mod oracles;
mod replay;
mod round;
mod shrink;
mod simplify;
mod state;
mod write;

pub use round::start;
