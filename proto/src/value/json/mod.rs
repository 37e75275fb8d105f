//! Values as JSON, the form that state has. It cannot hold an unknown or an infinity.

mod parse;
mod types;
mod values;

pub use parse::parse;
pub use values::{decode, encode, from_tree, to_plain, untyped};
