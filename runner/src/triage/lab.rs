//! Runs a scenario to see what happens, with no expectations to judge.

use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use tfcorner_provider::Protocol;

use super::facts::{self, plain_expectation};
use super::outcome::{Outcome, Sample, TO_TELL_GENERATED};
use crate::drive::{Halt, Session, Settings};
use crate::engine::{Engine, Release};
use crate::exit::Fatal;
use crate::observe::{Needs, Observation, normalise};
use crate::pool;
use crate::results::Diagnostic;
use crate::run::{Case, Secrets, StepEngines};
use crate::scenario::{Scenario, Step};

/// How often each engine runs once any has been seen to vary. A bug that shows one time in three is then missed on
/// fewer than one engine in a hundred.
pub const THOROUGH: usize = 12;

pub struct Lab {
    step_engines: StepEngines,
    pub protocol: Protocol,
    pub timeout: Duration,
    pub jobs: usize,
    secrets: Mutex<Secrets>,
    /// What the user must hear of, because real objects may be left. It ends all work.
    trouble: Mutex<Vec<String>>,
}

/// How much of a run to look at.
#[derive(Clone, Copy)]
pub struct Depth {
    pub text: bool,
    pub replan: bool,
    pub timeout: Duration,
}

pub struct Run {
    pub outcome: Outcome,
    /// By name, up to the first that crashed or ran out of time.
    pub steps: Vec<(String, Observation)>,
}

/// All runs on one engine so far.
pub struct Trials {
    pub engine: Engine,
    pub runs: Vec<Run>,
    /// Why the runs say nothing about the engine.
    pub unjudged: Option<Fatal>,
}

impl Trials {
    pub fn new(engine: Engine) -> Self {
        Self { engine, runs: Vec::new(), unjudged: None }
    }

    pub fn sample(&self) -> Option<Sample> {
        (self.unjudged.is_none() && !self.runs.is_empty())
            .then(|| Sample::of(self.runs.iter().map(|run| run.outcome.clone()).collect()))
    }

    fn varies(&self) -> bool {
        self.runs.iter().any(|run| !run.outcome.same(&self.runs[0].outcome))
    }
}

impl Lab {
    pub fn new(step_engines: StepEngines, protocol: Protocol, timeout: Duration, jobs: usize) -> Self {
        Self { step_engines, protocol, timeout, jobs, secrets: Mutex::default(), trouble: Mutex::default() }
    }

    /// The secrets of every run, since one engine may print what only another has marked.
    pub fn secrets(&self) -> MutexGuard<'_, Secrets> {
        self.secrets.lock()
    }

    pub fn full_depth(&self) -> Depth {
        Depth { text: true, replan: true, timeout: self.timeout }
    }

    /// Fails once work must stop: after Ctrl-C, or when a run could not clean up.
    pub fn check(&self) -> Result<(), Fatal> {
        let trouble = self.trouble.lock().join("\n");
        if !trouble.is_empty() {
            let message = self.secrets().mask(&trouble);
            if crate::interrupt::requested() {
                // The error of an interrupted command is not printed.
                crate::report::notice(&message);
            }
            return Err(Fatal::surroundings(message));
        } else if crate::interrupt::requested() {
            return Err(Fatal::interrupted());
        }
        Ok(())
    }

    /// Runs each engine as often as `least` says, and more wherever that leaves doubt.
    pub fn sample(
        &self,
        scenario: &Scenario,
        all: &mut [Trials],
        least: &dyn Fn(&Release) -> usize,
    ) -> Result<(), Fatal> {
        let attempts = scenario.steps.iter().map(|step| step.attempts as usize).max().unwrap_or(1);
        self.run_up_to(scenario, all, |_| 1)?;
        self.run_up_to(scenario, all, |trials| least(&trials.engine.release).max(attempts))?;
        self.run_up_to(scenario, all, |trials| if trials.varies() { TO_TELL_GENERATED } else { 0 })?;
        if all.iter().any(|trials| trials.varies() && trials.sample().is_some_and(|sample| sample.is_intermittent())) {
            self.run_up_to(scenario, all, |_| THOROUGH)?;
        }
        Ok(())
    }

    fn run_up_to(
        &self,
        scenario: &Scenario,
        all: &mut [Trials],
        wanted: impl Fn(&Trials) -> usize,
    ) -> Result<(), Fatal> {
        let hangs = |run: &Run| run.steps.iter().any(|(_, seen)| seen.timeout.is_some());
        let missing = |trials: &Trials| match trials.unjudged {
            Some(_) => 0,
            // Each of these costs the whole time limit.
            None if trials.runs.iter().any(hangs) => 0,
            None => wanted(trials).saturating_sub(trials.runs.len()),
        };
        let work: Vec<_> = all.iter().enumerate().flat_map(|(index, trials)| vec![index; missing(trials)]).collect();
        let bar = super::account::progress(work.len());
        let done = pool::map(&work, self.jobs, |index| {
            bar.set_message(all[*index].engine.release.to_string());
            let run = self.run(scenario, &all[*index].engine, self.full_depth());
            bar.inc(1);
            run
        });
        bar.finish_and_clear();
        for (index, run) in work.into_iter().zip(done) {
            match run {
                Some(Ok(run)) => all[index].runs.push(run),
                Some(Err(unjudged)) => all[index].unjudged = Some(unjudged),
                None => {}
            }
        }
        self.check()
    }

    pub fn run(&self, scenario: &Scenario, engine: &Engine, depth: Depth) -> Result<Run, Fatal> {
        if let Some(reason) = (Case { scenario, engine, protocol: self.protocol }).obstacle(&self.step_engines) {
            return Err(Fatal::nothing_ran(reason));
        } else if !self.trouble.lock().is_empty() {
            return Err(Fatal::nothing_ran("an earlier run could not clean up"));
        }
        let mut secrets = Secrets::of(scenario);
        let steps = self.observe(scenario, engine, depth);
        steps.iter().flatten().for_each(|(_, seen)| secrets.learn(seen));
        let outcome = facts::outcome(scenario, steps.as_deref().unwrap_or_default(), &secrets);
        self.secrets().absorb(secrets);
        let steps = steps?;
        let is_ruled_out = |error: &Diagnostic| normalise::text(&error.summary) == "Unsupported Terraform Core version";
        if steps.iter().flat_map(|(_, seen)| seen.errors()).any(is_ruled_out) {
            return Err(Fatal::nothing_ran("the configuration's `required_version` rules it out"));
        }
        Ok(Run { outcome, steps })
    }

    fn observe(&self, scenario: &Scenario, engine: &Engine, depth: Depth) -> Result<Vec<(String, Observation)>, Halt> {
        let record = scenario.watches_calls();
        let settings = Settings { protocol: self.protocol, timeout: depth.timeout, record, keep: false };
        let mut session = Session::open(scenario, settings)?;
        let mut steps = Vec::new();
        let mut each = || {
            for step in &scenario.steps {
                let asked = plain_expectation(step).map(|branch| branch.checks.needs(&step.kind)).unwrap_or_default();
                let needs = Needs {
                    plan: true,
                    replan: asked.replan || (depth.replan && step.kind.settles()),
                    text: asked.text || (depth.text && !step.config.is_stack),
                    ..asked
                };
                let seen = session.step(step, self.step_engines.of(step, engine), &needs)?;
                let died = seen.crash.is_some() || seen.timeout.is_some();
                steps.push((step.name.clone(), seen));
                if died {
                    break;
                }
            }
            Ok(())
        };
        let ended: Result<(), Halt> = each();
        let remains = session.close();
        if let Some(trouble) = remains.trouble {
            self.trouble.lock().push(trouble);
        }
        ended.map(|()| steps)
    }

    /// The engine that runs a step.
    pub fn engine_of<'a>(&'a self, step: &Step, default: &'a Engine) -> &'a Engine {
        self.step_engines.of(step, default)
    }
}
