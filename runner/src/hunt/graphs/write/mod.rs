//! Spells histories as files: configuration, the starting state, and `scenario.hcl`.

mod configuration;
mod names;
mod refactoring;
mod references;
mod scenario;
mod starting_state;
mod text;

pub use configuration::{Files, configuration};
pub use names::{Names, REPLACING};
pub use refactoring::{moves, removals};
pub use scenario::{PLANTED, Part, apply_block, providers, replaced, targets};
pub use starting_state::starting_state;
pub use text::Block;
