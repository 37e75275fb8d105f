//! Draws histories. Each edit is drawn for the graph as it then is, and kept if it does something and makes no cycle.

mod changes;
mod draft;
mod steps;

pub use steps::{history, operations};
