//! What a report says went wrong, and whether a run shows the same.

mod matching;
mod quoted;
mod reported;

pub use matching::{Sighting, Site};
pub use quoted::Quoted;
pub use reported::Symptom;
