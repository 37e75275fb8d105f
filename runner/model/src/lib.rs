//! The plain data of tfcorner, on which every other layer depends. Nothing here reads a file or knows HCL.
//!
//! | Module | Holds |
//! | --- | --- |
//! | [`scenario`], [`check`], [`pattern`], [`providers`] | what to run, and what to expect of it |
//! | [`tree`], [`role`], [`config`], [`permission`], [`secrets`] | a scenario's files, and what is known of them before an engine runs |
//! | [`engine`], [`address`] | the names of releases, and of objects in a plan or a state |
//! | [`observation`], [`diagnostic`] | what one step showed |
//! | [`failure`], [`snapshot`], [`results`] | how that differs from what was expected, and the forms in which it is stored |
//! | [`source`], [`problem`], [`suggest`] | places in a user's file, and what is wrong at them |
//!
//! A front end makes a [`scenario::Scenario`], from files or in memory. Running it gives an
//! [`observation::Observation`] for each step, judging those gives [`failure::Failure`]s, and reports read only
//! [`results::Results`].

#![warn(missing_docs)]

pub mod address;
pub mod check;
pub mod config;
pub mod diagnostic;
pub mod engine;
pub mod failure;
pub mod observation;
pub mod pattern;
pub mod permission;
pub mod problem;
pub mod providers;
pub mod results;
pub mod role;
pub mod scenario;
pub mod secrets;
pub mod snapshot;
pub mod source;
pub mod suggest;
pub mod tree;
