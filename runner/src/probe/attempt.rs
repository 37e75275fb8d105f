//! Runs one variant of one case alone, and records what came of it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tfcorner_exec::{Options, scratch};
use tfcorner_model::results::Verdict;
use tfcorner_proto::value::Type;

use super::case::Case;
use super::derivation::Derivation;
use super::engine_check::fails_with_any_provider;
use super::examine::{Breach, Outcome, examine};
use super::facts::Facts;
use super::observer::{Observer, Trial, halt_of};
use super::record::{Record, Trouble};
use super::rule::Rule;
use super::survey::Survey;
use super::variant::Steps;
use crate::exit::Fatal;

/// A huge number may be taken for an amount of work. Its case gets this much memory, and so many times as long as the
/// block took as it is written.
const HUGE_MEMORY: u64 = 512 << 20;
const HUGE_TIME_FACTOR: u32 = 5;
const HUGE_LEAST_TIME: Duration = Duration::from_secs(3);
/// After so many cases have left real objects behind, no other starts.
const MOST_LEFTOVERS: usize = 3;

pub struct Attempts<'a> {
    observer: Observer<'a>,
    survey: &'a Survey,
    leftovers: AtomicUsize,
}

impl<'a> Attempts<'a> {
    pub fn new(observer: Observer<'a>, survey: &'a Survey) -> Self {
        Self { observer, survey, leftovers: AtomicUsize::new(0) }
    }

    pub fn untested(&self, case: &Case, why: &str) -> Record {
        Record::new(&self.survey.targets[case.target], case, Outcome::Untested(why.to_owned()))
    }

    /// Runs the variant at this position. `facts` are its target's, if that works. Fails only after Ctrl-C.
    pub fn run(&self, case: &Case, at: usize, facts: Option<&Facts>) -> Result<(Record, Option<Trial>), Fatal> {
        let (target, variant) = (&self.survey.targets[case.target], &case.variants[at]);
        if let Some(why) = self.obstacle(case, variant.steps, facts) {
            return Ok((self.untested(case, why), None));
        }
        let mut options = self.observer.options();
        if let (Derivation::Huge, Some(facts)) = (case.derivation, facts) {
            let timeout = (facts.time * HUGE_TIME_FACTOR).max(HUGE_LEAST_TIME).min(options.timeout);
            options = Options { timeout, provider_memory: Some(HUGE_MEMORY), ..options };
        }
        let trial = match self.observer.try_variant(target, variant, &options) {
            Ok(trial) => trial,
            Err(error) if self.observer.launcher.context.cancellation.is_cancelled() => return Err(error),
            Err(error) => {
                let trouble = Some(Trouble::Unjudged(error));
                return Ok((Record { trouble, ..self.untested(case, "it could not be run") }, None));
            }
        };
        let mut record = Record::of(target, case, self.outcome(case, variant.steps, &trial, facts), &trial);
        let execution = &trial.execution;
        let was_cut_off = record.breach().is_some_and(|breach| breach.rule == Rule::Timeout);
        let leaves_nothing = !target.needs_objects() && facts.is_some_and(|facts| facts.is_state_only);
        if execution.has_leftovers && was_cut_off && leaves_nothing {
            execution.details.kept.iter().for_each(|dir| scratch::discard_kept(dir.as_ref()));
        } else if execution.has_leftovers {
            self.leftovers.fetch_add(1, Ordering::Relaxed);
            record.trouble = Some(Trouble::Leftovers(execution.details.reason.clone().unwrap_or_default()));
        } else if !execution.observations.iter().any(|(_, seen)| seen.failed()) {
            record.trouble = halt_of(execution).map(Trouble::Unjudged);
        }
        Ok((record, Some(trial)))
    }

    /// Why a case must not run, if it must not.
    fn obstacle(&self, case: &Case, steps: Steps, facts: Option<&Facts>) -> Option<&'static str> {
        if self.leftovers.load(Ordering::Relaxed) >= MOST_LEFTOVERS {
            return Some("too many cases have left objects behind");
        }
        let Some(facts) = facts else {
            return (case.derivation != Derivation::Base).then_some("the block does not work as it is written");
        };
        let by_own_id = matches!(steps, Steps::Import { by_identity: false } | Steps::Generate)
            && self.survey.targets[case.target].import_id.is_none();
        if matches!(steps, Steps::Import { .. }) && !facts.settles {
            Some("the block does not settle as it is written")
        } else if by_own_id && !facts.has_telling_id() {
            Some("its `id` does not tell one object from another")
        } else {
            None
        }
    }

    fn outcome(&self, case: &Case, steps: Steps, trial: &Trial, facts: Option<&Facts>) -> Outcome {
        let Trial { execution, scenario, .. } = trial;
        if execution.verdict == Verdict::Skip {
            return Outcome::Untested(execution.details.reason.clone().unwrap_or_default());
        }
        let seen: Vec<_> = execution.observations.iter().map(|(_, seen)| seen).collect();
        // Engines go wrong with collections, blocks and dynamic values, and not with a plain attribute of the block.
        let member = self.survey.targets[case.target].schema.members.get(&case.attribute);
        let is_plain = member.is_some_and(|member| matches!(member.ty, Some(Type::Bool | Type::Number | Type::String)));
        let is_the_engines = |breach: &Breach| {
            !is_plain && fails_with_any_provider(self.observer, &self.survey.providers, scenario, &breach.symptom)
        };
        match examine(&self.survey.targets[case.target], case.derivation, steps, &seen, scenario.steps.len()) {
            // That was told of the base already.
            Outcome::Broke(Breach { rule: Rule::NotSettled, .. }) if facts.is_some_and(|it| !it.settles) => {
                Outcome::Passed
            }
            Outcome::Broke(breach) if breach.rule == Rule::Inconsistent && is_the_engines(&breach) => {
                Outcome::Broke(Breach { rule: Rule::EngineFault, ..breach })
            }
            outcome => outcome,
        }
    }
}
