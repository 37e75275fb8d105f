//! A scenario's configuration: its files, made safe to run, and what we must know of them without asking an engine.

mod declares;
pub(crate) mod expr;
mod files;
mod guards;
pub(crate) mod paths;
mod survey;

pub use files::ParsedFiles;
pub use survey::{config, requests_of_all};
