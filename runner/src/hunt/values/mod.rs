//! Random types, and values of them that can be written known, unknown, refined, sensitive or ephemeral.

mod draw;
mod shrink;
mod term;
#[cfg(test)]
mod tests;

pub use draw::{Draw, WORDS};
pub use shrink::variants;
pub use term::{Disguise, Kind, Spelling, Term, Twin, filled, preamble};
