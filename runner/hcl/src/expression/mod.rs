//! Evaluates expressions into patterns, values and types.
//!
//! The parser's own evaluator has no unknowns and rounds numbers, so we walk its tree and read digits from the source.

mod derived;
mod functions;
mod heredoc;
mod scope;

pub(crate) use scope::Scope;
