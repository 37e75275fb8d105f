//! `tfcorner triage`: from a bug report as it was filed to a verdict.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`intake`], [`symptom`] | read the text into the symptom, and into readings: configurations, and steps on them |
//! | [`uses`], [`complete`] | make a reading into a case, by making up what it lacks and supplying its providers |
//! | [`search`] | tries cases until the symptom shows, and judges what it found; it runs nothing itself |
//! | [`run_case`], [`engines`], [`engine_text`], [`supply`] | run a case on real engines and providers |
//! | [`investigation`], [`shrink`], [`expectations`] | put those together, reduce the case, and write its scenario |

mod complete;
mod configuration;
mod engine_text;
mod engines;
mod expectations;
mod intake;
mod investigation;
mod notes;
mod run_case;
mod search;
mod shrink;
mod steps;
mod supply;
mod symptom;
#[cfg(test)]
mod tests;
mod unrun;
mod uses;

pub use complete::inferred_stand_ins;
pub use intake::Intake;
pub use investigation::{Findings, Investigation};
pub use unrun::Unrun;
