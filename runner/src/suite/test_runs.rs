//! Gives each `run` block of a module's test file a result of its own.

use std::collections::BTreeSet;

use tfcorner_exec::Execution;
use tfcorner_judge::secrets::Secrets;
use tfcorner_model::diagnostic::Severity;
use tfcorner_model::observation::{RunStatus, TestRun};
use tfcorner_model::results::{CaseResult, Cause, Details, FailureReport, StepResult, Verdict};
use tfcorner_model::scenario::Scenario;

/// What a case has shown of the `run` blocks of its test file.
pub struct TestRuns {
    /// As the file has them, so that an engine which ran none still has a result for each.
    names: Vec<String>,
    ended: Vec<TestRun>,
    secrets: Secrets,
}

impl TestRuns {
    /// `None` unless the scenario is a test file with `run` blocks.
    pub fn of(scenario: &Scenario, execution: &Execution) -> Option<Self> {
        let ended: Vec<_> = execution.observations.iter().flat_map(|(_, seen)| seen.test_runs.clone()).collect();
        let mut names = scenario.of_module.as_ref()?.runs.clone();
        names.extend(ended.iter().map(|run| run.name.clone()));
        let mut seen = BTreeSet::new();
        names.retain(|name| seen.insert(name.clone()));
        (!names.is_empty()).then(|| Self { names, ended, secrets: execution.secrets.clone() })
    }

    /// The results that stand for `file`. It is among them itself if it went wrong in a way that no run accounts for.
    pub fn results(&self, file: &CaseResult) -> Vec<CaseResult> {
        let mut results: Vec<_> = self.names.iter().map(|name| self.result(name, file)).collect();
        let errors = |case: &CaseResult| {
            let all = case.details.steps.iter().flat_map(|step| &step.diagnostics);
            all.filter(|diagnostic| diagnostic.severity == Severity::Error).count()
        };
        let is_accounted_for = file.verdict == Verdict::Fail
            && results.iter().any(|run| run.verdict.is_bad())
            && file.details.steps.iter().all(|step| step.crash.is_none())
            && errors(file) <= results.iter().map(errors).sum();
        if file.verdict.is_bad() && !is_accounted_for {
            results.push(file.clone());
        }
        results
    }

    fn result(&self, name: &str, file: &CaseResult) -> CaseResult {
        let millis = file.details.millis / self.names.len() as u64;
        let mut details = Details { millis, steps: Vec::new(), reason: None, cause: None, ..file.details.clone() };
        let verdict = match (self.ended.iter().rfind(|run| run.name == name), file.verdict) {
            (Some(TestRun { status: RunStatus::Skipped, .. }), _) => {
                details.reason = Some("the engine skipped it, as it does after an error in the file".to_owned());
                Verdict::Skip
            }
            (Some(run), _) => {
                details.steps.extend(file.details.steps.last().map(|step| step_of(run, step)));
                self.secrets.mask_details(&mut details);
                verdict_of(run)
            }
            (None, Verdict::Skip) => {
                details.reason.clone_from(&file.details.reason);
                Verdict::Skip
            }
            (None, Verdict::Fail | Verdict::Error) => {
                details.reason = Some("its file did not get this far".to_owned());
                Verdict::Skip
            }
            (None, Verdict::Pass | Verdict::KnownBug) => {
                details.reason = Some("the engine said nothing of this `run` block".to_owned());
                details.cause = Some(Cause::Surroundings);
                Verdict::Error
            }
        };
        let scenario = format!("{} run {name:?}", file.scenario);
        CaseResult { scenario, verdict, details, ..file.clone() }
    }
}

fn verdict_of(run: &TestRun) -> Verdict {
    match run.status {
        RunStatus::Passed => Verdict::Pass,
        RunStatus::Failed => Verdict::Fail,
        RunStatus::Skipped => Verdict::Skip,
    }
}

/// `whole` is the step that ran the file.
fn step_of(run: &TestRun, whole: &StepResult) -> StepResult {
    let mut failures = Vec::new();
    if run.status == RunStatus::Failed {
        let message = match run.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
            Some(error) => format!("{}: {}", error.summary, error.detail.lines().next().unwrap_or_default()),
            None => "the run failed".to_owned(),
        };
        failures.push(FailureReport { message, ..FailureReport::default() });
    }
    StepResult {
        kind: "run".to_owned(),
        name: run.name.clone(),
        verdict: verdict_of(run),
        failures,
        diagnostics: run.diagnostics.clone(),
        crash: None,
        trace: if run.status == RunStatus::Failed { whole.trace.clone() } else { Vec::new() },
        ..whole.clone()
    }
}
