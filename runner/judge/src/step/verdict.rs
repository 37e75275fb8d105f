//! The verdict on a step.

use tfcorner_model::failure::{Failure, FailureKind};
use tfcorner_model::results::Verdict;

use super::judge::Judge;

/// A step has failed long before so many of its keys are wrong, and each takes time to explain.
const MOST_FAILURES: usize = 100;

/// What a judge has found.
#[derive(Debug)]
pub struct Judgement {
    /// `Pass`, `KnownBug` or `Fail`; or `Error` if nothing is wrong for certain, but a check could not be judged.
    pub verdict: Verdict,
    /// Empty unless the verdict is `Fail` or `Error`.
    pub failures: Vec<Failure>,
}

impl Judge<'_> {
    /// The verdict, with every reason for a failure.
    pub fn judge(&self) -> Judgement {
        let mut failures = self.failures();
        let is_open = |failure: &Failure| matches!(failure.kind, FailureKind::NotComparable(..));
        if !failures.is_empty() && failures.iter().all(is_open) {
            return Judgement { verdict: Verdict::Error, failures };
        }
        let verdict = match (self.branch.is_some_and(|branch| branch.known_bug), failures.is_empty()) {
            (false, true) => Verdict::Pass,
            (true, true) => Verdict::KnownBug,
            (false, false) => Verdict::Fail,
            (true, false) => {
                failures.insert(0, FailureKind::BugDidNotShow(self.release.clone()).at(self.at()));
                Verdict::Fail
            }
        };
        Judgement { verdict, failures }
    }

    pub(super) fn failures(&self) -> Vec<Failure> {
        let mut failures = self.endings();
        // After an error that was not expected, that nothing else is as expected goes without saying.
        if failures.is_empty() || !self.seen.failed() {
            failures.extend(self.import_changes());
            failures.extend(self.checks().values.iter().filter_map(|check| self.value(check)).take(MOST_FAILURES));
            failures.extend(self.calls());
            failures.extend(self.standing_rules());
        }
        let misfires = self.seen.misfires.iter();
        failures.extend(misfires.map(|it| FailureKind::Misfire(it.block, it.why.clone()).at(&it.at)));
        if failures.is_empty() {
            failures.extend(self.snapshot());
        }
        failures
    }
}
