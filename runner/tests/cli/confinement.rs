//! The kernel keeps an engine in its directory and within its limits.
