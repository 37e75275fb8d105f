//! Fits patterns to values.

mod assign;
mod fit;
mod spellings;
#[cfg(test)]
mod tests;

pub use fit::{Matcher, Miss, fits};
