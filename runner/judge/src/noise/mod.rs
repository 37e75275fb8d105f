//! Takes out of a text what differs from run to run, and so must not count when two are compared.

mod generated;
pub mod normalise;

pub use generated::{Noise, is_all_unknown};
