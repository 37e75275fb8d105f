//! The names of engines: products, releases, and the ways to choose among them.

mod constraint;
mod parse_error;
mod release;
mod selector;
mod spec;
#[cfg(test)]
mod tests;

pub use constraint::Constraint;
pub use parse_error::ParseError;
pub use release::{Product, Release};
pub use selector::Selector;
pub use spec::{Spec, SpecKind, Wanted};
