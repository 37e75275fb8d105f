//! HCL as we read it: source text with positions, blocks read by name, and expressions as values, matchers and types.
//!
//! Only this module knows the parser.

mod attribute;
mod body;
mod eval;
mod functions;
mod heredoc;
pub mod outline;
pub mod parts;
mod source;

pub use attribute::{Attribute, Decode};
pub use body::{Block, Body, Document};
pub use source::{Problem, Problems, Source, Span};
