//! One case from its first step to its verdict.

use std::time::Instant;

use tfcorner_provider::Protocol;

use super::{Runner, Secrets, millis, trace};
use crate::check::{Checks, Judge, snapshot};
use crate::drive::{self, Halt, Session, Settings};
use crate::engine::Engine;
use crate::observe::{Observation, normalise};
use crate::providers::Hosting;
use crate::results::{CaseResult, Cause, Details, Failure, StepResult, Verdict};
use crate::scenario::{Scenario, Step};

/// One scenario on one engine over one protocol.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub scenario: &'a Scenario,
    pub engine: &'a Engine,
    pub protocol: Protocol,
}

impl Case<'_> {
    pub fn label(&self) -> String {
        format!("{} on {} over protocol {}", self.scenario.name, self.engine.release, self.protocol.number())
    }

    /// Why the case cannot run, if it cannot.
    pub fn obstacle(&self, step_engines: &super::StepEngines) -> Option<String> {
        let Self { scenario, engine, protocol } = *self;
        scenario
            .rules_out(&engine.release)
            .or_else(|| {
                scenario.steps.iter().find_map(|step| drive::obstacle(step, &step_engines.of(step, engine).release))
            })
            .or_else(|| Hosting::obstacle(scenario, protocol))
    }
}

/// A case under way.
struct Trial<'a> {
    runner: &'a Runner,
    case: &'a Case<'a>,
    details: Details,
    secrets: Secrets,
    /// How often each step has been tried.
    tries: Vec<u64>,
}

impl Runner {
    /// `None` if it was interrupted, and has left nothing that the user must hear of.
    pub fn case(&self, case: &Case) -> Option<CaseResult> {
        if let Some(reason) = case.obstacle(&self.step_engines) {
            return Some(self.result(case, Verdict::Skip, Details { reason: Some(reason), ..Details::default() }));
        }
        let (started, repeat) = (Instant::now(), self.options.repeat);
        let is_wrong = |result: &CaseResult| result.verdict.is_bad();
        let (mut shown, mut wrong) = (self.trial(case)?, 0);
        wrong += u32::from(is_wrong(&shown));
        for _ in 1..repeat {
            // Another run would hide what this one has left behind.
            if shown.details.kept.is_some() && is_wrong(&shown) {
                break;
            }
            let Some(result) = self.trial(case) else { return Some(shown).filter(is_wrong) };
            wrong += u32::from(is_wrong(&result));
            if !is_wrong(&shown) || (result.details.kept.is_some() && is_wrong(&result)) {
                shown = result;
            }
        }
        if repeat > 1 && shown.verdict == Verdict::Fail && shown.details.reason.is_none() {
            shown.details.reason = Some(format!("{wrong} of {repeat} runs went wrong"));
        }
        shown.details.millis = millis(started);
        Some(shown)
    }

    fn trial(&self, case: &Case) -> Option<CaseResult> {
        let tries = vec![0; case.scenario.steps.len()];
        let mut trial =
            Trial { runner: self, case, details: Details::default(), secrets: Secrets::of(case.scenario), tries };
        let verdict = loop {
            match trial.session() {
                Ok(None) => {}
                Ok(Some(verdict)) => break verdict,
                Err(Halt::Interrupted) => return None,
                Err(Halt::Unjudged(cause, reason)) => {
                    (trial.details.cause, trial.details.reason) = (Some(cause), Some(reason));
                    break Verdict::Error;
                }
            }
        };
        trial.secrets.mask_details(&mut trial.details);
        Some(self.result(case, verdict, trial.details))
    }

    fn result(&self, Case { scenario, engine, protocol }: &Case, verdict: Verdict, details: Details) -> CaseResult {
        let mut rerun = self.options.rerun.clone();
        if !scenario.place.bundled {
            rerun.push(scenario.place.shown.clone());
        }
        let row = scenario.row.as_ref().map(|row| format!("[{row}]"));
        rerun.extend(
            if scenario.place.bundled { Some(scenario.name.clone()) } else { row }
                .into_iter()
                .flat_map(|name| ["--filter".to_owned(), name]),
        );
        rerun.extend(["-e".to_owned(), engine.spec.clone()]);
        rerun.extend(
            (*protocol == Protocol::V5).then(|| ["--protocol".to_owned(), "5".to_owned()]).into_iter().flatten(),
        );
        let details = Details {
            description: scenario.description.clone(),
            upstream: scenario.upstream.clone(),
            origin: engine.origin.clone(),
            stand_ins: scenario.providers.stand_ins(),
            rerun: shell_words::join(rerun),
            ..details
        };
        CaseResult {
            scenario: scenario.name.clone(),
            engine: engine.release.clone(),
            protocol: protocol.number(),
            verdict,
            details,
        }
    }
}

impl Trial<'_> {
    /// Runs the steps in a fresh session. `None` if a step must be tried again from the start.
    fn session(&mut self) -> Result<Option<Verdict>, Halt> {
        let (scenario, options) = (self.case.scenario, &self.runner.options);
        let record = options.trace || scenario.watches_calls();
        let settings = Settings { protocol: self.case.protocol, timeout: options.timeout, record, keep: options.keep };
        let mut session = Session::open(scenario, settings)?;
        let outcome = self.steps(&mut session);
        let remains = session.close();
        self.details.kept = remains.kept.map(|dir| dir.display().to_string());
        match (remains.trouble, outcome) {
            (Some(trouble), Ok(Some(Verdict::Fail))) => self.details.reason = Some(trouble),
            (Some(trouble), Err(Halt::Unjudged(cause, reason))) => {
                return Err(Halt::Unjudged(cause, format!("{reason}\n{trouble}")));
            }
            (Some(trouble), _) => return Err(Halt::Unjudged(Cause::Surroundings, trouble)),
            (None, outcome) => return outcome,
        }
        Ok(Some(Verdict::Fail))
    }

    fn steps(&mut self, session: &mut Session) -> Result<Option<Verdict>, Halt> {
        let mut earlier = Vec::new();
        self.details.steps.clear();
        for (index, step) in self.case.scenario.steps.iter().enumerate() {
            let engine = self.runner.step_engines.of(step, self.case.engine);
            let known_bug = step.branch(&engine.release).is_some_and(|branch| branch.known_bug);
            let (result, seen) = loop {
                let (result, seen) = self.step(session, step, engine, &earlier)?;
                self.tries[index] += 1;
                // A bug needs to show once, and an expectation to hold every time.
                let settled = result.verdict == if known_bug { Verdict::KnownBug } else { Verdict::Fail };
                if settled || self.tries[index] >= step.attempts {
                    break (result, seen);
                } else if step.kind.applies() {
                    return Ok(None);
                }
            };
            let verdict = result.verdict;
            self.details.steps.push(result);
            if verdict != Verdict::Pass {
                return Ok(Some(verdict));
            }
            earlier.push((step.name.clone(), seen));
        }
        Ok(Some(Verdict::Pass))
    }

    fn step(
        &mut self,
        session: &mut Session,
        step: &Step,
        engine: &Engine,
        earlier: &[(String, Observation)],
    ) -> Result<(StepResult, Observation), Halt> {
        let (scenario, options, started) = (self.case.scenario, &self.runner.options, Instant::now());
        let (branch, no_checks) = (step.branch(&engine.release), Checks::default());
        let checks = branch.map_or(&no_checks, |branch| &branch.checks);
        let seen = session.step(step, engine, &checks.needs(&step.kind))?;
        self.secrets.learn(&seen);

        let at = branch.map_or(&step.at, |branch| &branch.at);
        let strict_warnings = options.strict_warnings || scenario.strict_warnings;
        let mut failures = Judge { step, checks, at, seen: &seen, earlier, strict_warnings }.failures();
        failures.extend(seen.misfires.iter().cloned());
        if failures.is_empty() {
            failures.extend(checks.snapshot().and_then(|at| self.snapshot(step, engine, &seen, at)));
        }
        let verdict = match (branch.is_some_and(|branch| branch.known_bug), failures.is_empty()) {
            (false, true) => Verdict::Pass,
            (true, true) => Verdict::KnownBug,
            (false, false) => Verdict::Fail,
            (true, false) => {
                let message =
                    format!("the known bug did not show on {}; if it is fixed, narrow the selector", engine.release);
                failures.insert(0, at.failure(message));
                Verdict::Fail
            }
        };
        // A scenario with no steps of its own has no line to point at.
        failures.iter_mut().filter(|_| step.at.range.is_empty()).for_each(|failure| failure.at = None);
        let result = StepResult {
            kind: step.kind.name().to_owned(),
            name: step.name.clone(),
            verdict,
            engine: step.engine.as_ref().map(|_| engine.release.clone()),
            millis: millis(started),
            failures,
            diagnostics: seen.diagnostics.clone(),
            crash: seen.crash.as_ref().map(|crash| crash.message.clone()),
            trace: if options.trace { trace::entries(&seen.calls) } else { Vec::new() },
        };
        Ok((result, seen))
    }

    fn snapshot(&self, step: &Step, engine: &Engine, seen: &Observation, at: &crate::syntax::Span) -> Option<Failure> {
        let path = snapshot::path(self.case.scenario, step);
        let text = normalise::text(&self.secrets.mask(seen.text.as_deref().unwrap_or_default()));
        if !self.runner.options.bless {
            return snapshot::compare(&path, &engine.release, &text, at);
        }
        let mut blessed = self.runner.blessed.lock();
        let first = blessed.entry(path).or_default().entry(engine.release.clone()).or_insert_with(|| text.clone());
        (*first != text).then(|| Failure {
            expected: Some(first.clone()),
            actual: Some(text),
            ..at.failure("the text differs between two runs on one engine, so no snapshot can hold it")
        })
    }
}
