//! The cases of one run, from their order to their results.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use tfcorner_exec::engine::Engine;
use tfcorner_exec::{Case, Context, Execution, Goal, Options, StepEngines, execute, pool};
use tfcorner_hcl::snapshots;
use tfcorner_judge::secrets::mask_url_passwords;
use tfcorner_judge::step::Judge;
use tfcorner_model::check::SnapshotCheck;
use tfcorner_model::results::{CaseResult, Details, FORMAT_VERSION, KnownBug, Results, Verdict, millis};
use tfcorner_model::scenario::{Scenario, Step};
use tfcorner_provider::Protocol;

use crate::exit::Fatal;
use crate::suite::TestRuns;

/// What the cases of one run share.
pub struct Runner {
    pub options: Options,
    /// How often each case is run.
    pub repeat: u32,
    /// The start of the command that reruns a case: the program, `run`, and the options that bear on a verdict.
    pub rerun: Vec<String>,
}

struct Finished {
    result: CaseResult,
    /// The same with nothing masked, if the options ask for it.
    revealed: Option<CaseResult>,
    /// If it is a test file of a module, whose `run` blocks take its place in the results.
    runs: Option<TestRuns>,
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
    /// The results of all cases that finished, in the order given. They are masked, even if what `finished` is given
    /// is not.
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
            let Finished { result, revealed, runs } = self.repeated(case, context)?;
            // The case has its verdict, and a panic in printing it must not cost the reports.
            let _ = catch_unwind(AssertUnwindSafe(|| finished(revealed.as_ref().unwrap_or(&result))));
            Some((*position, runs.map(|runs| runs.results(&result)).unwrap_or_else(|| vec![result])))
        });
        let results: BTreeMap<_, _> = results.into_iter().flatten().flatten().collect();
        Results {
            format_version: FORMAT_VERSION,
            shard: None,
            interrupted: context.cancellation.is_cancelled(),
            millis: millis(started),
            cases: results.into_values().flatten().collect(),
        }
    }

    /// The first of its repeats that went wrong, or else the last. `None` if it was interrupted, and has left nothing that
    /// the user must hear of.
    pub fn case(&self, case: &Case, context: &Context) -> Option<CaseResult> {
        self.repeated(case, context).map(|finished| finished.result)
    }

    fn repeated(&self, case: &Case, context: &Context) -> Option<Finished> {
        let is_wrong = |execution: &Execution| execution.verdict.is_bad();
        let mut shown = execute(case, &self.options, context)?;
        let (mut wrong, mut millis) = (u32::from(is_wrong(&shown)), shown.details.millis);
        for _ in 1..self.repeat {
            // Another run would hide what this one has left behind.
            if shown.details.kept.is_some() && is_wrong(&shown) {
                break;
            }
            let Some(next) = execute(case, &self.options, context) else {
                return is_wrong(&shown).then(|| self.finished(case, shown));
            };
            wrong += u32::from(is_wrong(&next));
            millis += next.details.millis;
            if !is_wrong(&shown) || (next.details.kept.is_some() && is_wrong(&next)) {
                shown = next;
            }
        }
        for details in [&mut shown.details].into_iter().chain(&mut shown.revealed) {
            if self.repeat > 1 && shown.verdict == Verdict::Fail && details.reason.is_none() {
                details.reason = Some(format!("{wrong} of {} runs went wrong", self.repeat));
            }
            details.millis = millis;
        }
        Some(self.finished(case, shown))
    }

    fn finished(&self, case @ Case { scenario, engine, protocol, .. }: &Case, mut execution: Execution) -> Finished {
        if execution.verdict == Verdict::KnownBug {
            execution.details.known_bug = known_bug(case, &execution);
        }
        let runs = TestRuns::of(scenario, &execution);
        let result = |details| CaseResult {
            scenario: scenario.name.clone(),
            engine: engine.release.clone(),
            protocol: protocol.number(),
            verdict: execution.verdict,
            details: Details {
                description: execution.secrets.mask(&scenario.description),
                upstream: scenario.upstream.clone(),
                origin: mask_url_passwords(&engine.origin),
                stand_ins: scenario.providers.stand_ins(),
                rerun: self.rerun_command(case),
                ..details
            },
        };
        Finished { result: result(execution.details), revealed: execution.revealed.map(result), runs }
    }

    pub(super) fn rerun_command(&self, Case { scenario, engine, protocol, .. }: &Case) -> String {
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
        shell_words::join(words.iter().map(|word| mask_url_passwords(word)))
    }

    /// Writes each snapshot that the cases of these scenarios have blessed, and then tells of those that it could not.
    pub fn write_snapshots(&self, scenarios: &[Scenario]) -> Result<(), Fatal> {
        let Goal::Bless(blessed) = &self.options.goal else { return Ok(()) };
        let (mut blessed, mut refusals) = (blessed.lock(), Vec::new());
        for scenario in scenarios {
            let branches = scenario.steps.iter().flat_map(|step| &step.branches);
            for SnapshotCheck { path, stored, .. } in branches.filter_map(|branch| branch.checks.snapshot.as_ref()) {
                let file = scenario.place.dir.join(path);
                let Some(texts) = blessed.remove(&file) else { continue };
                if let Err(error) = snapshots::update(&file, &stored.clone().unwrap_or_default(), texts) {
                    refusals.push(format!("cannot write `{}/{path}`: {error}", scenario.place.shown));
                }
            }
        }
        if refusals.is_empty() { Ok(()) } else { Err(Fatal::surroundings(refusals.join("\n"))) }
    }
}

/// The bug that ended a case, masked.
fn known_bug(case: &Case, Execution { observations, secrets, .. }: &Execution) -> Option<KnownBug> {
    let ((_, seen), earlier) = observations.split_last()?;
    let step = case.scenario.steps.get(earlier.len())?;
    let judge = Judge::new(case.scenario, step, &case.engine_of(step).release, seen, earlier, secrets);
    let mut details = Details { known_bug: judge.known_bug(), ..Details::default() };
    secrets.mask_details(&mut details);
    details.known_bug
}

/// Roughly how many launches a step takes.
fn launches(step: &Step) -> u64 {
    step.attempts * if step.kind.applies() { 3 } else { 1 }
}
