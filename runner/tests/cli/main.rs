//! The built programs, driven as users drive them, on real engines.

mod downloads;
mod mirror;
#[allow(dead_code)]
mod rig;
