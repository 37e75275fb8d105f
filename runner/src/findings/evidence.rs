//! What a reader needs to see of a finding, masked.

use tfcorner_exec::Execution;
use tfcorner_exec::engine::Engine;
use tfcorner_model::scenario::Scenario;

use super::finding::Finding;
use super::report_draft;
use crate::redact::Redactor;

#[derive(Clone, Debug)]
pub struct Evidence {
    /// The value of `-e` for the first engine that has the bug.
    pub engine: String,
    /// The crash or the error there.
    pub output: String,
    /// The configuration: each file's path and text.
    pub files: Vec<(String, String)>,
}

impl Evidence {
    pub(super) fn of(finding: &Finding, scenario: &Scenario, engine: &Engine, run: &Execution) -> Self {
        let redactor = Redactor::new(scenario, &run.secrets);
        Self {
            engine: engine.spec.clone(),
            output: redactor.text(&report_draft::output(run, finding)),
            files: redactor.configuration(),
        }
    }
}
