//! Pages of one file each. Everything is in their markup: scripts only filter, copy and keep the address.

mod case;
pub mod findings;
mod frame;
mod run;

pub(super) use run::render;
