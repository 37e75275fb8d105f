//! Reports, which read only results: the terminal, JSON, JUnit, Markdown, HTML and GitHub annotations.

mod bugs;
mod case_details;
mod destination;
mod github;
mod grid;
mod html;
mod junit;
mod live;
pub mod markdown;
mod merge;
mod outputs;
mod summary;
mod terminal;
#[cfg(test)]
mod tests;
pub mod text;

pub use bugs::render as known_bugs;
pub use case_details::describe;
pub use destination::Destination;
pub use html::findings as findings_page;
pub use live::{Live, progress};
pub use merge::merge_files;
pub use outputs::Outputs;
pub use terminal::{Terminal, notice};
