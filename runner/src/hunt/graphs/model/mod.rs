//! A probe as plain data: a small graph of blocks, and the history of edits and operations that it goes through.

mod edit;
mod graph;
mod history;
mod node;

pub use edit::{Drift, Edit, Failure};
pub use graph::Graph;
pub use history::{Entry, History, Operation, Step};
pub use node::{Attribute, Id, Ignored, Kind, Link, Node, Pick, Repeat, Via};
