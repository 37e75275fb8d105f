//! Reads `scenario.hcl` and the configuration beside it into scenarios.

mod checks;
mod configs;
mod draft;
mod inputs;
mod kinds;
mod layout;
mod read;
mod rows;
mod state;
mod steps;
mod variables;

pub use draft::Draft;
pub(crate) use layout::PART_DIRECTORIES;
pub use read::Reading;
