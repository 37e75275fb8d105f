//! Drives Terraform and OpenTofu through scenarios and checks what they plan and apply.
//!
//! Data flows one way: a scenario is driven, which gives observations; checks turn those into results; reports read
//! only results.

pub mod engine;
pub mod exit;
pub mod interrupt;
pub mod process;
pub mod report;
pub mod results;
pub mod suggest;
