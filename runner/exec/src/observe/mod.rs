//! Reads what an engine printed and stored into the parts of an observation.

pub(crate) mod combine;
mod own_warnings;
pub(crate) mod planfile;
pub mod prose;
mod schemas;
pub(crate) mod show;
pub(crate) mod state;
pub(crate) mod stream;

pub(crate) use schemas::{Schemas, mark};
