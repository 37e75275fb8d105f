//! The one syntax tree of a configuration file, in native syntax or JSON.
//!
//! The parser's own tree changes some files when it is printed, so those who edit a file splice byte ranges.

use std::sync::Arc;

use tfcorner_model::problem::Problem;
use tfcorner_model::source::Source;

mod block;
mod expr;
mod json;
mod native;
mod references;
mod splice;
#[cfg(test)]
mod tests;
mod tree;

pub use block::{Block, Constant, Erasure};
pub use expr::{Access, Expr, For, Operator};
pub use splice::spliced;
pub use tree::{Form, FunctionCall, Part, Reference, SyntaxTree, Term};

/// Reads a file in the syntax that its name implies.
pub fn parse(source: &Arc<Source>) -> Result<SyntaxTree, Problem> {
    if source.name.ends_with(".json") { json::read(source) } else { native::read(source) }
}

/// The same, for a caller that does not tell why a file cannot be parsed. `text` has no byte-order mark.
pub fn parse_file(name: &str, text: &str) -> Option<SyntaxTree> {
    parse(&Source::new(name, text)).ok()
}
