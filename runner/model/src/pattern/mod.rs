//! What a scenario expects of a value: a literal, a matcher, or any nesting of the two.

mod display;
mod expected;

pub use expected::{Pattern, REFINEMENT_KEYS, Reference, refinement_entry};
