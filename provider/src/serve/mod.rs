//! Puts a provider where an engine can reach it: hosted in this process, or launched by the engine.

mod connection;
mod hosted;
mod launched;
#[cfg(test)]
mod tests;

pub use self::hosted::{Hosted, reattach};
pub use self::launched::{plugin_main, relay_main};
