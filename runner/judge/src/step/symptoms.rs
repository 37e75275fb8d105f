//! Tells a known bug as the way in which a step differs from what is right.

use tfcorner_model::check::{Checks, Field, Part, ValueCheck};
use tfcorner_model::failure::{Failure, FailureKind};
use tfcorner_model::pattern::Pattern;
use tfcorner_model::results::{FailureReport, KnownBug};
use tfcorner_model::scenario::Branch;

use super::judge::{Judge, Snapshots};

impl Judge<'_> {
    /// The bug that the step's block describes, if it is a `known_bug` block. Nothing in it is masked yet.
    pub fn known_bug(&self) -> Option<KnownBug> {
        let bug = self.branch.filter(|branch| branch.known_bug)?;
        let mut symptoms = self.against_what_is_right(bug);
        if symptoms.is_empty() {
            symptoms = bug.checks.values.iter().filter_map(|check| self.value(&negated(check))).collect();
        }
        Some(KnownBug {
            releases: bug.selector.as_ref().map(ToString::to_string),
            symptoms: symptoms.into_iter().map(FailureReport::from).collect(),
        })
    }

    /// The failures that the step would have had without its `known_bug` blocks.
    fn against_what_is_right(&self, bug: &Branch) -> Vec<Failure> {
        let fits = |branch: &&Branch| branch.selector.as_ref().is_some_and(|selector| selector.fits(self.release));
        let mut expectations = self.step.branches.iter().filter(|branch| !branch.known_bug);
        let right = expectations.find(fits).or(self.step.plain_expectation());
        let checks = self.observed(Branch::checks_of(right), bug);
        let right = Branch { at: right.unwrap_or(bug).at.clone(), selector: None, known_bug: false, checks };
        let mut failures = Judge { branch: Some(&right), snapshots: Snapshots::Stored, ..*self }.failures();
        failures.retain(|failure| !matches!(failure.kind, FailureKind::NotComparable(..)));
        failures
    }

    /// Those of `checks` that the step can answer. It was run for `bug`, so it may have left out what only they need.
    fn observed(&self, checks: &Checks, bug: &Branch) -> Checks {
        let needs = self.step.needs(&bug.checks);
        let is_observed = |check: &ValueCheck| match check.key.part() {
            _ if check.replan => needs.replan,
            Part::Plan => self.seen.plan.is_some(),
            Part::Text => needs.text,
            Part::StoredPlan => needs.stored_plan,
            Part::StoredState => needs.stored_state,
            Part::Files => needs.files.contains(&check.label),
            Part::State | Part::Outcome | Part::Replan | Part::Actions | Part::Lists | Part::Command => true,
        };
        let mut checks = checks.clone();
        checks.values.retain(is_observed);
        if !needs.text {
            checks.snapshot = None;
        }
        checks
    }
}

/// What a check of a `known_bug` block says about the right value: it is any other.
fn negated(check: &ValueCheck) -> ValueCheck {
    let pattern = Pattern::Not(check.expected.pattern.clone().into());
    ValueCheck { expected: Field { pattern, ..check.expected.clone() }, ..check.clone() }
}
