//! The scenarios bundled with tfcorner.
