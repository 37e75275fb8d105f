//! A scenario's configuration: its files, made safe to run, and what we must know of them without asking an engine.

mod declares;
mod files;
mod guards;
mod needed;
pub(crate) mod paths;
mod survey;

pub use files::ParsedFiles;
pub use guards::requests_of_all;
pub use needed::{NeededFiles, needed_files};
pub use survey::config;
