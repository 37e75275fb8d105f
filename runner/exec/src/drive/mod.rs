//! Takes a scenario's steps to a real engine, and brings back observations.

mod blame;
mod cli;
mod engine_command;
mod limits;
mod schemas;
mod session;
mod stack;
mod step_context;

pub(crate) use session::{Leftovers, Session};
