//! Reads the `provider` blocks of a scenario, and the schema files that they name.

mod declare;
mod faults;
mod members;
mod stand_in;
mod types;

pub(crate) use declare::declare;
pub use stand_in::{Words, is_described, meta_of, stand_in_declaration};
