//! Finds what needs a permission, so that a run can be refused before any engine starts.

mod blocks;
mod files;
mod requests;

pub use requests::{Requests, file_reads, guarded, locate, requests_of, requests_of_all};
