//! The only layer of tfcorner that parses or writes HCL. It reads files, and runs nothing.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`discover`], [`repository`] | finds scenario directories under the user's paths, and the module around an example |
//! | [`directory`], [`snapshots`], [`disk`] | reads a directory into a tree and writes it out again; limited reads and atomic writes |
//! | [`syntax`] | the one syntax tree of a configuration file, native or JSON: blocks, parts, references |
//! | [`config`] | surveys a configuration from its root through its modules |
//! | [`secrets`] | finds the secrets that the files hold, and follows references to where each is written |
//! | [`scenario`], [`providers`] | reads `scenario.hcl`, with its `provider` blocks, into scenarios |
//! | [`document`] | reads blocks by name, and evaluates expressions into values, matchers and types |
//! | [`write`](mod@write) | spells blocks |
//!
//! Each directory that [`discover::find`] gives becomes a [`scenario::Draft`], and that becomes a scenario for each of
//! its rows.

#![warn(missing_docs)]

pub mod config;
pub mod directory;
pub mod discover;
pub mod disk;
pub mod document;
mod expression;
mod parse;
pub mod providers;
pub mod repository;
pub mod scenario;
pub mod secrets;
pub mod snapshots;
pub mod syntax;
pub mod write;
