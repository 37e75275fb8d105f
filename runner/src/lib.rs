//! Drives Terraform and OpenTofu through scenarios and checks what they plan and apply.
//!
//! Data flows one way: a scenario is driven, which gives observations; checks turn those into results; reports read
//! only results.

/// Like `regex!`, for a pattern that is put together as by `format!`.
macro_rules! composed {
    ($($parts:tt)*) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(&format!($($parts)*)).expect("the pattern is valid"));
        &*COMPILED
    }};
}

pub mod check;
pub mod cli;
pub mod config;
pub mod disk;
pub mod drive;
pub mod engine;
pub mod exit;
pub mod harness;
pub mod interrupt;
pub mod observe;
pub mod pattern;
pub mod pool;
pub mod process;
pub mod providers;
pub mod report;
pub mod results;
pub mod run;
pub mod scenario;
pub mod suggest;
pub mod syntax;
pub mod triage;
