//! The one masker, which keeps sensitive values out of every output.
//!
//! Values are masked by their marks wherever we print them ourselves. But an engine's or a provider's own words can hold
//! a secret too, and so can a line of the user's files. So every known secret is also masked as text.

mod known;
mod marks;
mod masked;
mod outputs;
mod search;
mod spellings;

pub use known::Secrets;
pub use masked::mask_url_passwords;
pub(crate) use outputs::mask_expectation;
