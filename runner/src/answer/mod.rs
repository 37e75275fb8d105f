//! Tells what a comparison or a bisection found: on the terminal, as JSON, and as a comment for an issue.

pub mod comment;
mod of_comparison;
mod outcome_lines;
pub mod page;
mod summary;
pub mod verdict;

pub use of_comparison::verdict_of;
pub use outcome_lines::OutcomeLines;
pub use summary::Summary;
