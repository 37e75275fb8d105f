//! Finds the secrets that a scenario's files hold, so that they are masked even if no plan ever marks them.
//!
//! `seeds` lists the expressions that are secret, `flow` follows each through references to the literals that it is
//! made of, and `text` finds what only shows in the text: in comments, in strings, and where a file cannot be parsed.

mod definitions;
mod file;
mod flow;
mod found;
mod literals;
mod names;
mod real;
mod search;
mod seeds;
mod state;
mod text;

pub use search::{by_schemas, of_files, of_text};
pub(crate) use search::{of_rows, with_given_files};
