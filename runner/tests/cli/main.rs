//! The built programs, driven as users drive them, on real engines.

mod downloads;
mod mirror;
mod plugin;
#[allow(dead_code)]
mod rig;
