//! Tells what a comparison or a bisection found: on the terminal, as JSON, and as a comment for an issue.

pub mod comment;
mod summary;

pub use summary::Summary;
