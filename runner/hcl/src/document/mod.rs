//! Reads a file's blocks and attributes by name. Whatever nobody asked for is a problem, with a suggestion from what
//! was asked.

mod attribute;
mod body;
mod file;

pub use attribute::{Attribute, Decode};
pub use body::{Block, Body};
pub use file::Document;
