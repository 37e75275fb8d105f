//! Drives Terraform and OpenTofu through scenarios and checks what they plan and apply.
//!
//! This is the top layer: the `tfcorner` command line, its reports, and [`harness`], which runs a project's scenarios
//! under `cargo test`. Each command makes scenarios, has `tfcorner-exec` run them, and tells what came of it. None has
//! a step loop or starts a process of its own.

#![warn(missing_docs)]

/// Like `regex!`, for a pattern that is put together as by `format!`.
macro_rules! composed {
    ($($parts:tt)*) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(&format!($($parts)*)).expect("the pattern is valid"));
        &*COMPILED
    }};
}

mod answer;
mod bisect;
mod bless;
mod chosen_scenario;
mod cli;
mod compare;
mod exit;
mod export;
mod findings;
pub mod harness;
mod hunt;
mod output_dir;
mod probe;
mod program;
mod recipe;
mod redact;
mod reduce;
mod release_ranges;
mod report;
mod run;
mod signals;
mod suite;
mod triage;

/// The whole of the `tfcorner` program.
#[doc(hidden)]
pub use cli::main;
