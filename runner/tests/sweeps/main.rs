//! Two sweeps over the bundled suite, which look for false passes.

mod asking_more;
#[allow(dead_code)]
#[path = "../cli/rig.rs"]
mod rig;
mod sabotage;
mod saboteur;
mod suite;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

/// The scenarios run inside this program, and some have an engine launch it as a provider, so it has its own `main`.
fn main() -> ExitCode {
    if let Some(exit) = tfcorner_exec::providers::run_if_relay() {
        return exit;
    }
    let sweeps: [(&str, fn()); 3] = [
        ("every_broken_expectation_fails", sabotage::every_broken_expectation_fails),
        ("making_every_saved_launch_changes_no_verdict", asking_more::making_every_saved_launch_changes_no_verdict),
        ("reading_through_show_changes_no_verdict", asking_more::reading_through_show_changes_no_verdict),
    ];
    let trials = sweeps.map(|(name, sweep)| {
        Trial::test(name, move || {
            sweep();
            Ok(())
        })
    });
    // Each of them uses every core.
    let conclusion = libtest_mimic::run(&Arguments { test_threads: Some(1), ..Arguments::from_args() }, trials.into());
    tfcorner_exec::process::dismiss_watchdog();
    conclusion.exit_code()
}
