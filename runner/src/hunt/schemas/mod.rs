//! The family of provider schemas: generated types, taken through their life with a provider that behaves correctly.
//!
//! `generate` draws a `probe`, which `schema` and `fit` keep valid. `batch` runs many in each launch, as `scenario` and
//! `body` write them. `failure` and `oracles` judge them, `shrink` tries `edits` on those that look wrong, and `finding`
//! writes what is left.

mod batch;
mod body;
mod draw_schema;
mod draw_values;
mod edits;
mod explanations;
mod expr;
mod failure;
mod family;
mod features;
mod finding;
mod fit;
mod generate;
mod oracles;
mod probe;
mod reader;
mod scenario;
mod schema;
mod secrets;
mod shrink;
mod sighting;
#[cfg(test)]
mod tests;
mod text;

pub use family::start;
