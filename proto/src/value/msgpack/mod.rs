//! Values as MessagePack, the form that they have in provider calls and saved plans.

mod decode;
mod encode;

pub use decode::{decode, decode_untyped};
pub use encode::encode;

/// The extension that holds a map of refinements. Any extension of under two bytes is a plain
/// unknown.
const REFINED: i8 = 12;

// The keys of that map.
const IS_NULL: u64 = 1;
const PREFIX: u64 = 2;
const MIN: u64 = 3;
const MAX: u64 = 4;
const MIN_LENGTH: u64 = 5;
const MAX_LENGTH: u64 = 6;
