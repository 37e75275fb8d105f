//! The cases of one run, from their order to their results.

use std::collections::BTreeMap;
use std::time::Instant;

use tfcorner_exec::engine::Engine;
use tfcorner_exec::{Case, Context, Execution, Goal, Options, StepEngines, execute, pool};
use tfcorner_hcl::snapshots;
use tfcorner_model::results::{CaseResult, Details, FORMAT_VERSION, Results, Verdict, millis};
use tfcorner_model::scenario::{Scenario, Step};
use tfcorner_provider::Protocol;

use crate::exit::Fatal;

/// What the cases of one run share.
pub struct Runner {
    pub options: Options,
    /// How often each case is run.
    pub repeat: u32,
    /// The start of the command that reruns a case: the program, `run`, and the options that bear on a verdict.
    pub rerun: Vec<String>,
}

impl Default for Runner {
    fn default() -> Self {
        Self { options: Options::default(), repeat: 1, rerun: vec!["tfcorner".to_owned(), "run".to_owned()] }
    }
}

/// Every scenario on every engine over every protocol.
pub fn cases<'a>(
    scenarios: &'a [Scenario],
    engines: &'a [Engine],
    step_engines: &'a StepEngines,
    protocols: &[Protocol],
) -> Vec<Case<'a>> {
    let on_engine = |scenario, engine| {
        protocols.iter().map(move |protocol| Case { scenario, engine, step_engines, protocol: *protocol })
    };
    scenarios.iter().flat_map(|scenario| engines.iter().flat_map(move |engine| on_engine(scenario, engine))).collect()
}

impl Runner {
    /// The results of all cases that finished, in the order given.
    pub fn run(
        &self,
        cases: &[Case],
        jobs: usize,
        context: &Context,
        finished: impl Fn(&CaseResult) + Sync,
    ) -> Results {
        let started = Instant::now();
        // Starting with the longest keeps every core busy to the end.
        let mut order: Vec<_> = cases.iter().enumerate().collect();
        order.sort_by_key(|(_, case)| std::cmp::Reverse(case.scenario.steps.iter().map(launches).sum::<u64>()));
        let results = pool::map(&order, jobs, &context.cancellation, |(position, case)| {
            Some((*position, self.case(case, context).inspect(&finished)?))
        });
        let results: BTreeMap<_, _> = results.into_iter().flatten().flatten().collect();
        Results {
            format_version: FORMAT_VERSION,
            shard: None,
            interrupted: context.cancellation.is_cancelled(),
            millis: millis(started),
            cases: results.into_values().collect(),
        }
    }

    /// The first of its repeats that went wrong, or else the last. `None` if it was interrupted, and has left nothing that
    /// the user must hear of.
    pub fn case(&self, case: &Case, context: &Context) -> Option<CaseResult> {
        let once = || execute(case, &self.options, context).map(|execution| self.result(case, execution));
        let is_wrong = |result: &CaseResult| result.verdict.is_bad();
        let mut shown = once()?;
        let (mut wrong, mut millis) = (u32::from(is_wrong(&shown)), shown.details.millis);
        for _ in 1..self.repeat {
            // Another run would hide what this one has left behind.
            if shown.details.kept.is_some() && is_wrong(&shown) {
                break;
            }
            let Some(result) = once() else { return is_wrong(&shown).then_some(shown) };
            wrong += u32::from(is_wrong(&result));
            millis += result.details.millis;
            if !is_wrong(&shown) || (result.details.kept.is_some() && is_wrong(&result)) {
                shown = result;
            }
        }
        if self.repeat > 1 && shown.verdict == Verdict::Fail && shown.details.reason.is_none() {
            shown.details.reason = Some(format!("{wrong} of {} runs went wrong", self.repeat));
        }
        shown.details.millis = millis;
        Some(shown)
    }

    fn result(&self, case @ Case { scenario, engine, protocol, .. }: &Case, execution: Execution) -> CaseResult {
        let details = Details {
            description: scenario.description.clone(),
            upstream: scenario.upstream.clone(),
            origin: engine.origin.clone(),
            stand_ins: scenario.providers.stand_ins(),
            rerun: self.rerun_command(case),
            ..execution.details
        };
        CaseResult {
            scenario: scenario.name.clone(),
            engine: engine.release.clone(),
            protocol: protocol.number(),
            verdict: execution.verdict,
            details,
        }
    }

    fn rerun_command(&self, Case { scenario, engine, protocol, .. }: &Case) -> String {
        let mut words = self.rerun.clone();
        if scenario.place.bundled {
            words.extend(["--filter".to_owned(), scenario.name.clone()]);
        } else {
            words.push(scenario.place.shown.clone());
            words.extend(scenario.row.iter().flat_map(|row| ["--filter".to_owned(), format!("[{row}]")]));
        }
        words.extend(["-e".to_owned(), engine.spec.clone()]);
        if *protocol == Protocol::V5 {
            words.extend(["--protocol".to_owned(), "5".to_owned()]);
        }
        shell_words::join(words)
    }

    /// Writes the snapshots that the cases have blessed, keeping the sections of other engines.
    pub fn write_snapshots(&self) -> Result<(), Fatal> {
        let Goal::Bless(blessed) = &self.options.goal else { return Ok(()) };
        for (path, texts) in std::mem::take(&mut *blessed.lock()) {
            let write = || {
                let mut snapshot = snapshots::read(&path)?;
                snapshot.0.extend(texts);
                snapshots::write(&snapshot, &path)
            };
            write().map_err(|error| Fatal::surroundings(format!("cannot write `{}`: {error}", path.display())))?;
        }
        Ok(())
    }
}

/// Roughly how many launches a step takes.
fn launches(step: &Step) -> u64 {
    step.attempts * if step.kind.applies() { 3 } else { 1 }
}
