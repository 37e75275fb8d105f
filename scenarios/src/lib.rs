//! The scenarios bundled with tfcorner.

/// Every file of the suite: its path, with `/` between names, and its bytes.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
