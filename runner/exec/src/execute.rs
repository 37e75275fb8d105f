//! The one way to run a case, from its first step to its verdict.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use tfcorner_judge::noise::normalise;
use tfcorner_judge::secrets::Secrets;
use tfcorner_judge::step::{Judge, Judgement, Snapshots};
use tfcorner_judge::trace;
use tfcorner_model::observation::Observation;
use tfcorner_model::results::{Cause, Details, FailureReport, StepResult, Verdict, millis};
use tfcorner_model::scenario::{Branch, Step, StepKind};
use tfcorner_provider::Catalog;

use crate::case::Case;
use crate::context::{Context, Event};
use crate::drive::{Leftovers, Session};
use crate::halt::Halt;
use crate::options::{Goal, Options};
use crate::providers::last_lines;

/// What came of a case.
pub struct Execution {
    /// When the goal is to observe, `Pass` only says that the steps could be run.
    pub verdict: Verdict,
    /// The steps' results and the reason for a skip or an error, with sensitive values masked.
    pub details: Details,
    /// The same with nothing masked, if the options ask for it. It is for the terminal alone.
    pub revealed: Option<Details>,
    /// What each step showed, by its name. Nothing here is masked.
    pub observations: Vec<(String, Observation)>,
    /// The sensitive values that the scenario holds and the steps showed.
    pub secrets: Secrets,
    /// The schemas of the real providers that were started.
    pub real_catalogs: Vec<Arc<Catalog>>,
    /// Whether real objects may still exist. The reason then names them.
    pub has_leftovers: bool,
}

/// How many lines of a step's log are shown with a failure, and under `--trace`.
const LOG_OF_FAILURE: usize = 30;
const LOG_OF_TRACE: usize = 2000;

const PANICKED: &str = "tfcorner itself panicked in this case; please report it, with the message above";

/// Runs a case. `None` if it was cancelled, and has left nothing that the user must hear of. A panic of ours is an error
/// of this case alone.
pub fn execute(case: &Case, options: &Options, context: &Context) -> Option<Execution> {
    catch_unwind(AssertUnwindSafe(|| run(case, options, context))).unwrap_or_else(|_| {
        let details =
            Details { cause: Some(Cause::Surroundings), reason: Some(PANICKED.to_owned()), ..Details::default() };
        Some(Execution { details, ..Execution::empty(Verdict::Error) })
    })
}

impl Execution {
    fn empty(verdict: Verdict) -> Self {
        let (details, observations, secrets, real_catalogs) = Default::default();
        Self { verdict, details, revealed: None, observations, secrets, real_catalogs, has_leftovers: false }
    }
}

fn run(case: &Case, options: &Options, context: &Context) -> Option<Execution> {
    let mut result = Execution::empty(Verdict::Skip);
    result.details.reason = case.obstacle();
    if result.details.reason.is_some() {
        return Some(result);
    }
    result.secrets = Secrets::of(case.scenario);
    if let Some(refusal) = &case.scenario.refusal {
        let reason = result.secrets.mask_problems(refusal.clone()).message();
        (result.details.cause, result.details.reason) = (Some(Cause::Scenario), Some(reason));
        return Some(Execution { verdict: Verdict::Error, ..result });
    }
    context.emit(&Event::CaseStarted(case.label()));
    let started = Instant::now();
    let real = case.scenario.steps.iter().flat_map(|step| step.providers.0.values()).filter_map(|it| it.real.as_ref());
    let to_scripts = case.scenario.steps.iter().flat_map(|step| match &step.kind {
        StepKind::Script(script) => &script.pass_env[..],
        _ => &[],
    });
    for value in real.flat_map(|real| &real.env).chain(to_scripts).filter_map(std::env::var_os) {
        result.secrets.add_likely(&value.to_string_lossy());
    }
    let mut run =
        Run { case, options, context, result, revealed: Vec::new(), tries: vec![0; case.scenario.steps.len()] };
    let verdict = loop {
        match run.session() {
            Ok(Ending::StartAgain) => {}
            Ok(Ending::Verdict(verdict)) => break verdict,
            Err(Halt::Interrupted) => return None,
            Err(Halt::Unjudged(cause, reason)) => {
                (run.result.details.cause, run.result.details.reason) = (Some(cause), Some(reason));
                break Verdict::Error;
            }
        }
    };
    let mut result = Execution { verdict, ..run.result };
    result.details.millis = millis(started);
    if options.show_sensitive {
        result.revealed = Some(Details { steps: run.revealed, ..result.details.clone() });
    }
    result.secrets.mask_details(&mut result.details);
    Some(result)
}

/// A case under way.
struct Run<'a> {
    case: &'a Case<'a>,
    options: &'a Options,
    context: &'a Context,
    result: Execution,
    /// The steps' results with nothing masked, if the options ask for them.
    revealed: Vec<StepResult>,
    /// How often each step has been tried.
    tries: Vec<u64>,
}

enum Ending {
    Verdict(Verdict),
    /// A step that changes the state is to be tried again.
    StartAgain,
}

impl Run<'_> {
    /// Runs the steps in a fresh session, and cleans up whatever happens.
    fn session(&mut self) -> Result<Ending, Halt> {
        let mut session = Session::open(self.case.scenario, self.case.protocol, self.options, self.context)?;
        // A panic is caught here too, so that what real providers have made is still destroyed.
        let ending = catch_unwind(AssertUnwindSafe(|| self.steps(&mut session)))
            .unwrap_or_else(|_| Err(Halt::surroundings(PANICKED)));
        let Leftovers { kept, trouble } = session.close();
        self.result.details.kept = kept.map(|dir| dir.display().to_string());
        let Some(trouble) = trouble else { return ending };
        self.result.has_leftovers = true;
        match ending {
            Ok(Ending::Verdict(Verdict::Fail)) => {
                self.result.details.reason = Some(trouble);
                ending
            }
            Err(Halt::Unjudged(cause, reason)) => Err(Halt::Unjudged(cause, format!("{reason}\n{trouble}"))),
            Ok(_) | Err(Halt::Interrupted) => Err(Halt::surroundings(trouble)),
        }
    }

    fn steps(&mut self, session: &mut Session) -> Result<Ending, Halt> {
        let steps = &self.case.scenario.steps;
        self.result.details.steps.clear();
        self.result.observations.clear();
        self.revealed.clear();
        for (index, step) in steps.iter().enumerate() {
            let step = &*self.resolved(step)?;
            let (seen, verdict) = loop {
                let started = Instant::now();
                let seen = self.observe(session, step)?;
                if let Goal::Observe { .. } = self.options.goal {
                    break (seen, Verdict::Pass);
                }
                if let Some(reason) = self.ruled_out(&seen) {
                    self.result.details.reason = Some(reason);
                    return Ok(Ending::Verdict(Verdict::Skip));
                }
                let result = self.judge(step, &seen, started, false);
                self.tries[index] += 1;
                // A bug needs to show once, and an expectation to hold every time.
                let is_bug = step.branch(&self.case.engine_of(step).release).is_some_and(|branch| branch.known_bug);
                let verdict = result.verdict;
                if verdict == if is_bug { Verdict::KnownBug } else { Verdict::Fail }
                    || self.tries[index] >= step.attempts
                {
                    self.result.details.steps.push(result);
                    if self.options.show_sensitive {
                        self.revealed.push(self.judge(step, &seen, started, true));
                    }
                    break (seen, verdict);
                } else if step.kind.may_change_state() {
                    return Ok(Ending::StartAgain);
                }
            };
            let is_last =
                verdict != Verdict::Pass || (seen.died() && matches!(self.options.goal, Goal::Observe { .. }));
            self.result.observations.push((step.name.clone(), seen));
            if verdict == Verdict::KnownBug {
                self.result.details.not_run = steps[index + 1..].iter().map(|step| step.name.clone()).collect();
            }
            if verdict == Verdict::Error {
                return Err(Halt::surroundings(format!(
                    "a check of step `{}` cannot be judged on this engine",
                    step.name
                )));
            }
            if is_last {
                return Ok(Ending::Verdict(verdict));
            }
        }
        Ok(Ending::Verdict(Verdict::Pass))
    }

    /// The step with what it takes from earlier ones.
    fn resolved<'s>(&mut self, step: &'s Step) -> Result<Cow<'s, Step>, Halt> {
        if step.derived.is_empty() {
            return Ok(Cow::Borrowed(step));
        }
        let Execution { observations, secrets, .. } = &mut self.result;
        let resolved = step.resolved(observations);
        let step = resolved.map_err(|problem| Halt::scenario(secrets.mask_problems(problem.into()).message()))?;
        let declared = step.config.surveys().flat_map(|survey| survey.variables.iter().flatten());
        for value in declared.filter(|(_, variable)| variable.secret).filter_map(|(name, _)| step.variables.get(name)) {
            secrets.add(value);
        }
        Ok(Cow::Owned(step))
    }

    /// Why a part of a module is skipped, if the engine has found that the module is not meant for it.
    fn ruled_out(&self, seen: &Observation) -> Option<String> {
        self.case.scenario.of_module.as_ref()?;
        let error =
            seen.errors().find(|error| normalise::text(&error.summary) == "Unsupported Terraform Core version")?;
        Some(format!("the `required_version` in {} rules it out", error.file.as_deref().unwrap_or("a module")))
    }

    fn observe(&mut self, session: &mut Session, step: &Step) -> Result<Observation, Halt> {
        let engine = self.case.engine_of(step);
        let checks = Branch::checks_of(step.branch(&engine.release));
        let mut needs = step.needs(checks);
        if let Goal::Observe { text, replan } = self.options.goal {
            let plain = Branch::checks_of(step.plain_expectation());
            needs = needs.and(step.needs(plain));
            needs.plan = true;
            needs.text |= text && !step.config.is_stack;
            needs.replan &= replan || checks.has_replan() || plain.has_replan();
        } else if step.is_silent_on(&engine.release) {
            return Err(Halt::scenario(format!(
                "no block of step `{}` fits {}, so none of its checks would run; add `expect {{}}` if the step only has to \
                 succeed there, or narrow `requires`",
                step.name, engine.release
            )));
        }
        let seen = session.step(step, engine, checks, needs);
        if self.result.observations.is_empty() {
            // What a real provider's schema marks is known once it has started, even if the step then went wrong.
            self.result.real_catalogs = session.providers().real_catalogs();
            let marked = tfcorner_hcl::secrets::by_schemas(self.case.scenario, &self.result.real_catalogs);
            if let Some(marked) = marked {
                self.result.secrets.absorb(Secrets::written(marked));
            }
        }
        let seen = seen?;
        self.result.secrets.learn(&seen);
        Ok(seen)
    }

    fn judge(&self, step: &Step, seen: &Observation, started: Instant, reveals: bool) -> StepResult {
        let (scenario, release) = (self.case.scenario, &self.case.engine_of(step).release);
        let mut judge = Judge::new(scenario, step, release, seen, &self.result.observations, &self.result.secrets);
        judge.strict_warnings |= self.options.strict_warnings;
        judge.shows_sensitive = reveals;
        let first_text;
        if let Goal::Bless(blessed) = &self.options.goal {
            first_text = |path: &str, text: &str| {
                let mut blessed = blessed.lock();
                let texts = blessed.entry(scenario.place.dir.join(path)).or_default();
                texts.entry(release.clone()).or_insert_with(|| text.to_owned()).clone()
            };
            judge.snapshots = Snapshots::Blessing(&first_text);
        }
        let Judgement { verdict, failures } = judge.judge();
        let calls = match (self.options.trace, reveals) {
            (false, _) => Vec::new(),
            (true, false) => trace::entries(&seen.calls, &self.result.secrets),
            (true, true) => trace::revealed_entries(&seen.calls),
        };
        let label = if let StepKind::Script(_) = step.kind { "stdout" } else { "provider log" };
        let log = match (self.options.trace, verdict.is_bad()) {
            (true, _) => last_lines(label, &seen.log, LOG_OF_TRACE),
            (false, true) => last_lines(label, &seen.log, LOG_OF_FAILURE),
            (false, false) => Vec::new(),
        };
        StepResult {
            kind: step.kind.name().to_owned(),
            name: step.name.clone(),
            verdict,
            engine: step.engine.as_ref().map(|_| release.clone()),
            millis: millis(started),
            failures: failures.into_iter().map(FailureReport::from).collect(),
            diagnostics: seen.diagnostics.clone(),
            crash: seen.crash.as_ref().map(|crash| crash.message.clone()),
            trace: [calls, log].concat(),
        }
    }
}
