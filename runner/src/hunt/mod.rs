//! `tfcorner hunt`: generates configurations, and holds what an engine does with them against rules that need no
//! expected value.
//!
//! A [`family::Family`] makes and judges a round of probes from a seed, and shrinks what looks wrong. `schedule` gives
//! the families their turns, and `findings` confirms and writes what they report.

mod arguments;
mod expressions;
mod families;
mod family;
mod graphs;
mod lab;
mod schedule;
mod schemas;
mod twins;
mod values;
mod variables;

pub use families::FAMILIES;
pub use schedule::{Event, Hunt, Tally};
