//! Reads what came of each `run` block from what `test -json` printed.

use serde::Deserialize;
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::observation::{RunStatus, TestRun};

use crate::observe::stream;

#[derive(Deserialize)]
struct Event {
    #[serde(rename = "@testrun")]
    run: String,
    test_run: Option<Progress>,
}

#[derive(Deserialize)]
struct Progress {
    /// Missing until the run has ended.
    status: Option<String>,
}

/// The runs that ended, in that order.
pub(super) fn read(stdout: &str) -> Vec<TestRun> {
    let events = stdout.lines().filter_map(|line| Some((serde_json::from_str::<Event>(line).ok()?, line)));
    let events: Vec<_> = events.collect();
    let ended = |(Event { run, test_run }, _): &(Event, &str)| {
        let status = match test_run.as_ref()?.status.as_deref()? {
            "pending" => return None,
            "pass" => RunStatus::Passed,
            "skip" => RunStatus::Skipped,
            _ => RunStatus::Failed,
        };
        let own = events.iter().filter(|(event, _)| event.run == *run);
        let diagnostics = own.flat_map(|(_, line)| stream::read(line, Phase::Command, false).diagnostics).collect();
        Some(TestRun { name: run.clone(), status, diagnostics })
    };
    events.iter().filter_map(ended).collect()
}
