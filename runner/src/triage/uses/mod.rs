//! What a configuration asks of each thing that it refers to, so that one which is missing can be made up to fit.

mod functions;
mod modules;
mod shape;
mod walk;

pub use modules::{Symbol, Uses, references, tested_dir};
pub use shape::{Filler, Shape, WORD};
