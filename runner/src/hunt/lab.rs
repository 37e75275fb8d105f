//! One engine, as a family uses it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use tfcorner_exec::engine::Engine;
use tfcorner_exec::{Goal, Halt};
use tfcorner_hcl::scenario::Draft;
use tfcorner_model::engine::Selector;
use tfcorner_model::observation::Observation;
use tfcorner_model::results::Verdict;
use tfcorner_model::scenario::{FILE_NAME, Place, Scenario};
use tfcorner_model::source::Source;
use tfcorner_model::tree::Tree;

use crate::chosen_scenario::ChosenScenario;
use crate::exit::Fatal;
use crate::findings::{Finding, Launcher};

/// To see no more than the plans and states that come for free.
pub const PLAINLY: Goal = Goal::Observe { text: false, replan: false };

/// Where a family's findings go.
pub trait Sink: Sync {
    fn has(&self, rule: &str, cause: &str) -> bool;
    /// Whether the finding is now among those that were confirmed.
    fn report(&self, finding: &Finding) -> Result<bool, Fatal>;
    fn drop_suspect(&self, name: &str, why: &str);
}

pub struct Lab<'a> {
    pub engine: &'a Engine,
    /// Whether to report also what upstream tolerates.
    pub is_strict: bool,
    pub(super) launcher: &'a Launcher,
    pub(super) sink: &'a dyn Sink,
    pub(super) deadline: Option<Instant>,
    /// How often each signature has come up.
    pub(super) signatures: Mutex<HashMap<String, usize>>,
}

impl Lab<'_> {
    /// Whether the engine fits a selector of ours, such as `terraform >= 1.10 || tofu >= 1.11`.
    pub fn fits(&self, selector: &str) -> bool {
        selector.parse::<Selector>().expect("our own selectors are valid").fits(&self.engine.release)
    }

    /// What each step of `steps`, the text of a `scenario.hcl`, shows with these files, up to the first that dies.
    /// `goal` is a [`Goal::Observe`]. An error ends the round, and is counted against the family.
    pub fn observe(&self, steps: &str, tree: Tree, goal: Goal) -> Result<Vec<Observation>, Fatal> {
        let place = Arc::new(Place { name: "probe".to_owned(), shown: "probe".to_owned(), ..Place::default() });
        let draft = Draft { place, source: Some(Source::new(FILE_NAME, steps)), tree };
        self.observe_scenario(&ChosenScenario::of(draft)?.scenario, goal)
    }

    /// The same for a scenario that was built without HCL.
    pub fn observe_scenario(&self, scenario: &Scenario, goal: Goal) -> Result<Vec<Observation>, Fatal> {
        let run = self.launcher.run(scenario, self.engine, goal)?;
        let reason = run.details.reason.unwrap_or_default();
        match run.details.cause {
            Some(cause) => Err(Halt::Unjudged(cause, reason).into()),
            None if run.verdict == Verdict::Skip => Err(Fatal::nothing_ran(reason)),
            None => Ok(run.observations.into_iter().map(|(_, seen)| seen).collect()),
        }
    }

    /// Whether to shrink a probe that looks wrong in this way. One signature may hide several causes, so the answer is
    /// yes at its first, 4th, 16th, ... time.
    pub fn is_worth_shrinking(&self, signature: &str) -> bool {
        let mut signatures = self.signatures.lock();
        let count = signatures.entry(signature.to_owned()).or_default();
        *count += 1;
        count.is_power_of_two() && count.ilog2().is_multiple_of(2)
    }

    /// Whether the hunt's time is long up, so that no more shrinking should begin.
    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether the hunt has a finding with this rule and cause.
    pub fn has(&self, rule: &str, cause: &str) -> bool {
        self.sink.has(rule, cause)
    }

    /// Counts a suspect for which there is no scenario, since it did not show again.
    pub fn drop_suspect(&self, name: &str, why: &str) {
        self.sink.drop_suspect(name, why);
    }

    /// Has the finding confirmed and written, unless it is a repeat. `false` if it did not show again.
    pub fn report(&self, finding: &Finding) -> Result<bool, Fatal> {
        self.sink.report(finding)
    }
}
