//! Reads `scenario.hcl` and the configuration beside it into scenarios.

mod checks;
mod draft;
mod kinds;
mod read;
mod rows;
mod state;
mod variables;

pub use draft::Draft;
