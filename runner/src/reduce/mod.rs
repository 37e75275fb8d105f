//! `tfcorner reduce`: shrinks a scenario while it shows the same outcome.

mod candidate;
mod dependencies;
mod given_files;
mod passes;
mod protected;
mod reduction;
mod search;
mod target;

pub use reduction::{Reduction, Scope};
pub use target::{Target, choose};
