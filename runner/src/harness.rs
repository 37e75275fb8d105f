//! Runs a project's scenarios under `cargo test` or nextest, one test each.
//!
//! ```toml
//! [[test]]
//! name = "scenarios"
//! harness = false
//! ```
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     tfcorner::harness::main("tests/scenarios")
//! }
//! ```

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use tfcorner_exec::engine::{Engine, Engines, SourceSettings};
use tfcorner_exec::{Context, StepEngines, pool};
use tfcorner_model::engine::Spec;
use tfcorner_model::results::{CaseResult, Verdict};
use tfcorner_model::scenario::Scenario;
use tfcorner_provider::Protocol;

use crate::exit::{Exit, Fatal};
use crate::program::supervised;
use crate::run::Runner;
use crate::suite::{Overrides, Suite, admit};
use crate::{report, run};

/// Engines as `-e` takes them, with spaces between. Without it, the default engine is used.
const ENGINES_VARIABLE: &str = "TFCORNER_ENGINES";

/// The whole of a test program. Each scenario under `dir` is a test, which runs it on every engine.
pub fn main(dir: impl Into<PathBuf>) -> ExitCode {
    let dir = dir.into();
    supervised(move |context| tests(&dir, context))
}

fn tests(dir: &Path, context: &Context) -> Result<Exit, Fatal> {
    let arguments = Arguments::from_args();
    let scenarios = Suite::find(&[dir.to_owned()])?.load(&[], &Overrides::default(), &context.cancellation)?;
    // Listing the tests must fetch nothing, so the first test to run finds the engines.
    let engines = Arc::new(OnceLock::new());
    let trial = |scenario: Scenario| {
        let (engines, context) = (Arc::clone(&engines), context.clone());
        Trial::ignorable_test(scenario.name.clone(), move || {
            let (source, engines) = engines.get_or_init(|| find_engines(&context)).as_ref()?;
            let test = || test(&scenario, source, engines, &context);
            std::thread::scope(|scope| {
                let thread = std::thread::Builder::new().stack_size(pool::STACK_SIZE).spawn_scoped(scope, test)?;
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    };
    let conclusion = libtest_mimic::run(&arguments, scenarios.into_iter().map(trial).collect());
    Ok(if conclusion.has_failed() { Exit::Failed } else { Exit::Success })
}

fn find_engines(context: &Context) -> Result<(Engines, Vec<Engine>), Fatal> {
    let written = std::env::var(ENGINES_VARIABLE).unwrap_or_default();
    let specs = written.split_whitespace().map(str::parse).collect::<Result<Vec<Spec>, _>>();
    let specs = specs.map_err(|error| Fatal::usage(format!("`{ENGINES_VARIABLE}`: {error}")))?;
    let source = Engines::new(&SourceSettings::from_env()?, context)?;
    let engines = source.resolve(&specs)?;
    Ok((source, engines))
}

fn test(scenario: &Scenario, source: &Engines, engines: &[Engine], context: &Context) -> Result<Completion, Failed> {
    admit(scenario)?;
    let (runner, step_engines) = (Runner::default(), StepEngines::resolve(source, [scenario])?);
    let cases = run::cases(std::slice::from_ref(scenario), engines, &step_engines, &[Protocol::V6]);
    let results =
        cases.iter().map(|case| if context.cancellation.is_cancelled() { None } else { runner.case(case, context) });
    let results: Vec<CaseResult> = results.collect::<Option<_>>().ok_or("interrupted")?;
    let wrong: Vec<_> = results.iter().filter(|case| case.verdict.is_bad()).map(report::describe).collect();
    if !wrong.is_empty() {
        return Err(wrong.join("\n").into());
    }
    Ok(match results.iter().all(|case| case.verdict == Verdict::Skip) {
        true => Completion::Ignored { reason: results.into_iter().find_map(|case| case.details.reason) },
        false => Completion::Completed,
    })
}

#[cfg(test)]
mod tests {
    use tfcorner_model::engine::Release;

    use super::*;

    #[test]
    fn a_scenario_passes_fails_or_is_ignored() {
        let context = Context::default();
        let source = Engines::new(&SourceSettings::from_env().unwrap(), &context).unwrap();
        let engines = [source.fetch(&Release::PINNED).unwrap()];
        let outcome = |text: &str| {
            let dir = tempfile::tempdir().unwrap();
            std::fs::write(dir.path().join("main.tf"), "output \"a\" { value = 1 }").unwrap();
            std::fs::write(dir.path().join("scenario.hcl"), text).unwrap();
            let scenarios = Suite::find(&[dir.path().to_owned()])
                .unwrap()
                .load(&[], &Overrides::default(), &context.cancellation)
                .unwrap();
            test(&scenarios[0], &source, &engines, &context)
        };
        assert!(matches!(outcome(""), Ok(Completion::Completed)));
        assert!(matches!(outcome("requires = \"tofu\""), Ok(Completion::Ignored { reason: Some(_) })));
        let failed = outcome("plan \"p\" {\n expect {\n output \"a\" { planned = 2 }\n }\n}").err().unwrap();
        assert!(failed.message().unwrap().contains("expected: 2"));
    }
}
