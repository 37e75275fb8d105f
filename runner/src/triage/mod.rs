//! From a bug report to a scenario.

pub mod intake;
