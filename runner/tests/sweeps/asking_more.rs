//! Asking for more must never change a verdict: the launches that the runner saves, and its own reading of the engines'
//! private files, are only there for speed.

use tfcorner_exec::{Case, Goal, Options};
use tfcorner_model::failure::FailureKind;
use tfcorner_model::results::Verdict;

use crate::suite::{each_directory, judge, run};

/// The position of the step whose `known_bug` ends the case, if one does.
fn bug(case: &Case) -> Option<usize> {
    case.scenario
        .steps
        .iter()
        .position(|step| step.branch(&case.engine_of(step).release).is_some_and(|it| it.known_bug))
}

/// Unless engines were named, each scenario runs on one of the usual ones, and `turn` gives each sweep another.
#[track_caller]
fn none_differs(turn: usize, difference: impl Fn(&Case) -> Option<String> + Sync) {
    let found = each_directory(|directory| {
        let all: Vec<_> = directory.cases().collect();
        let of_row = |cases: &[(usize, Case<'_>)]| {
            let name: usize = cases[0].1.scenario.name.bytes().map(usize::from).sum();
            let chosen = if std::env::var_os("TFCORNER_ENGINES").is_some() {
                cases
            } else {
                &cases[(name + turn) % cases.len()..][..1]
            };
            Vec::from_iter(
                chosen.iter().filter_map(|(_, case)| Some(format!("{}: {}", case.label(), difference(case)?))),
            )
        };
        Vec::from_iter(all.chunk_by(|a, b| a.0 == b.0).flat_map(of_row))
    });
    let found = found.concat();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

pub fn making_every_saved_launch_changes_no_verdict() {
    none_differs(0, |case| {
        let execution = run(case, &Options { saves_launches: false, trace: true, ..Options::default() });
        let expected = if bug(case).is_some() { Verdict::KnownBug } else { Verdict::Pass };
        let failures = execution.details.steps.last().map(|step| &step.failures);
        (execution.verdict != expected).then(|| format!("{:?} {failures:?}", execution.details.reason))
    });
}

/// Plain JSON has no refinements and no collection types, so a check of those may be left open. None may come out wrong.
pub fn reading_through_show_changes_no_verdict() {
    none_differs(1, |case| {
        let mut scenario = case.scenario.clone();
        scenario.steps.truncate(bug(case).map_or(usize::MAX, |at| at + 1));
        // A stack has no files to read, and an intermittent bug need not show in one try.
        if scenario.steps.iter().any(|step| step.config.is_stack || step.attempts > 1) {
            return None;
        }
        let case = Case { scenario: &scenario, ..*case };
        let goal = Goal::Observe { text: false, replan: true };
        let execution = run(&case, &Options { goal, reads_files: false, ..Options::default() });
        // Some engines cannot print a plan whose prior state holds an unknown.
        if execution.details.reason.as_ref().is_some_and(|reason| reason.contains("Failed to marshal plan to json")) {
            return None;
        }
        let mut failures = (0..execution.observations.len()).flat_map(|index| judge(&case, index, &execution).failures);
        let is_open =
            |kind: &FailureKind| matches!(kind, FailureKind::NotComparable(..) | FailureKind::BugDidNotShow(_));
        let wrong = failures.find(|failure| !is_open(&failure.kind));
        execution
            .details
            .reason
            .clone()
            .or(wrong.map(|it| format!("{}: {:?}, not {:?}", it.kind, it.actual, it.expected)))
    });
}
