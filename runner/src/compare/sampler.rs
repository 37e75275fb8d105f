//! Runs a scenario to see what happens, with no expectations to judge.

use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use tfcorner_exec::engine::Engine;
use tfcorner_exec::{Case, Context, Execution, Goal, Halt, Options, StepEngines, execute, pool};
use tfcorner_judge::noise::normalise;
use tfcorner_judge::secrets::Secrets;
use tfcorner_model::diagnostic::Diagnostic;
use tfcorner_model::engine::Release;
use tfcorner_model::observation::Observation;
use tfcorner_model::providers::ProviderAddress;
use tfcorner_model::results::Verdict;
use tfcorner_model::scenario::{Scenario, Step};
use tfcorner_provider::Protocol;

use super::facts::{self, Focus};
use super::outcome::{Outcome, Sample, TO_TELL_GENERATED};
use crate::exit::Fatal;
use crate::recipe::{Exported, providers_of};
use crate::report::{notice, progress};

/// How often each engine runs once any has been seen to vary. A bug that shows one time in three is then missed on
/// fewer than one engine in a hundred.
pub const THOROUGH: usize = 12;

pub struct Sampler {
    step_engines: StepEngines,
    pub protocol: Protocol,
    /// The limits of each launch.
    pub options: Options,
    pub context: Context,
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
    /// How many of the runs began a second or more after the one before.
    spaced_runs: usize,
}

impl Trials {
    pub fn new(engine: Engine) -> Self {
        Self { engine, runs: Vec::new(), unjudged: None, spaced_runs: 0 }
    }

    pub fn sample(&self) -> Option<Sample> {
        (self.unjudged.is_none() && !self.runs.is_empty())
            .then(|| Sample::of(self.runs.iter().map(|run| run.outcome.clone()).collect()))
    }

    fn varies(&self) -> bool {
        self.runs.iter().any(|run| !run.outcome.same(&self.runs[0].outcome))
    }
}

impl Sampler {
    pub fn new(
        step_engines: StepEngines,
        protocol: Protocol,
        options: Options,
        jobs: usize,
        context: &Context,
    ) -> Self {
        Self {
            step_engines,
            protocol,
            options,
            jobs,
            context: context.clone(),
            secrets: Mutex::default(),
            trouble: Mutex::default(),
        }
    }

    /// The secrets of every run, since one engine may print what only another has marked.
    pub fn secrets(&self) -> MutexGuard<'_, Secrets> {
        self.secrets.lock()
    }

    pub fn full_depth(&self) -> Depth {
        Depth { text: true, replan: true, timeout: self.options.timeout }
    }

    /// Fails once work must stop: after Ctrl-C, or when a run could not clean up.
    pub fn check(&self) -> Result<(), Fatal> {
        let trouble = self.trouble.lock().join("\n");
        if !trouble.is_empty() {
            let message = self.secrets().mask(&trouble);
            if self.context.cancellation.is_cancelled() {
                // The error of an interrupted command is not printed.
                notice(&message);
            }
            return Err(Fatal::surroundings(message));
        } else if self.context.cancellation.is_cancelled() {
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
        // A value counts as generated only if it is seen to change, so one that could be is looked at again.
        let mut outcomes = all.iter().filter_map(|trials| trials.runs.first()).map(|run| &run.outcome);
        let first = outcomes.next();
        if calls(scenario, &["uuid", "bcrypt"])
            || outcomes.any(|other| first.is_some_and(|it| it.differing_values(other).next().is_some()))
        {
            self.run_up_to(scenario, all, |_| 2)?;
        }
        if calls(scenario, &["timestamp", "plantimestamp"]) || has_time_provider(scenario) {
            self.run_seconds_apart(scenario, all)?;
        }
        self.run_up_to(scenario, all, |trials| if trials.varies() { TO_TELL_GENERATED } else { 0 })?;
        if all.iter().any(|trials| trials.varies() && trials.sample().is_some_and(|sample| sample.is_intermittent())) {
            self.run_up_to(scenario, all, |_| THOROUGH)?;
        }
        Ok(())
    }

    /// The clock of a configuration counts whole seconds, so quick runs would all see one time.
    fn run_seconds_apart(&self, scenario: &Scenario, all: &mut [Trials]) -> Result<(), Fatal> {
        for round in 1..=TO_TELL_GENERATED / 2 {
            let is_due = |trials: &Trials| trials.spaced_runs < round && (round == 1 || trials.varies());
            if all.iter().any(is_due) {
                std::thread::sleep(Duration::from_secs(1));
                self.run_up_to(scenario, all, |trials| trials.runs.len() + usize::from(is_due(trials)))?;
                for trials in all.iter_mut() {
                    trials.spaced_runs = trials.spaced_runs.max(round);
                }
            }
        }
        Ok(())
    }

    /// How many runs of a scenario may go at once. Two runs on a real provider would work on the same remote objects.
    pub fn jobs_for(&self, scenario: &Scenario) -> usize {
        let real = providers_of(scenario, |provider| matches!(provider, Exported::Real(_)));
        if real.iter().all(is_self_contained) { self.jobs } else { 1 }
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
        let bar = progress(work.len());
        let done = pool::map(&work, self.jobs_for(scenario), &self.context.cancellation, |index| {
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
        if !self.trouble.lock().is_empty() {
            return Err(Fatal::nothing_ran("an earlier run could not clean up"));
        }
        let case = Case { scenario, engine, step_engines: &self.step_engines, protocol: self.protocol };
        let goal = Goal::Observe { text: depth.text, replan: depth.replan };
        let options = Options { goal, timeout: depth.timeout, ..self.options.clone() };
        let Execution { verdict, details, observations: steps, secrets, has_leftovers, .. } =
            execute(&case, &options, &self.context).ok_or_else(Fatal::interrupted)?;
        let outcome = facts::outcome(&case, &steps, &secrets, Focus::Everything);
        self.secrets().absorb(secrets);
        let reason = details.reason.unwrap_or_default();
        if has_leftovers {
            self.trouble.lock().push(reason.clone());
        }
        if verdict == Verdict::Skip {
            return Err(Fatal::nothing_ran(reason));
        } else if let Some(cause) = details.cause {
            return Err(Halt::Unjudged(cause, reason).into());
        }
        let is_ruled_out = |error: &Diagnostic| normalise::text(&error.summary) == "Unsupported Terraform Core version";
        if steps.iter().flat_map(|(_, seen)| seen.errors()).any(is_ruled_out) {
            return Err(Fatal::nothing_ran("the configuration's `required_version` rules it out"));
        }
        Ok(Run { outcome, steps })
    }

    /// A run that was made earlier, with only some of its facts.
    pub fn focused(
        &self,
        scenario: &Scenario,
        engine: &Engine,
        steps: Vec<(String, Observation)>,
        focus: Focus,
    ) -> Run {
        let case = Case { scenario, engine, step_engines: &self.step_engines, protocol: self.protocol };
        let secrets = self.secrets();
        Run { outcome: facts::outcome(&case, &steps, &secrets, focus), steps }
    }

    /// The engine that runs a step.
    pub fn engine_of<'a>(&'a self, step: &Step, default: &'a Engine) -> &'a Engine {
        self.step_engines.of(step, default)
    }
}

/// Whether the provider has no remote system, so that its objects exist only in a state.
pub fn is_self_contained(provider: &ProviderAddress) -> bool {
    provider.host.is_none()
        && provider.namespace == "hashicorp"
        && ["null", "random", "time", "tls"].contains(&&*provider.name)
}

fn calls(scenario: &Scenario, functions: &[&str]) -> bool {
    // What a template calls is not known.
    let mut called = scenario.surveys().flat_map(|survey| &survey.functions);
    called.any(|name| functions.contains(&name.as_str()) || name == "templatefile")
}

fn has_time_provider(scenario: &Scenario) -> bool {
    providers_of(scenario, |provider| matches!(provider, Exported::Real(_)))
        .iter()
        .any(|provider| provider.name == "time")
}
