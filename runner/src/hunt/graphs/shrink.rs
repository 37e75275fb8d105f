//! Shrinks a history for as long as it breaks the same rule in the same way. Candidates are graphs like any other, so
//! many are tried in one launch.

use std::collections::BTreeMap;

use super::batch;
use super::model::{History, Step};
use super::oracles::{Fault, Rule};
use super::simplify::{self, Simplification};
use crate::exit::Fatal;
use crate::hunt::lab::Lab;

/// How many candidates are tried at once. More would waste work on those that an earlier one makes needless.
const BATCH: usize = 16;

/// The smallest history that was found to have `fault` in its last step.
pub fn shrink(lab: &Lab, history: History, fault: &Fault) -> Result<History, Fatal> {
    let known = history.steps().map(|steps| (steps, true)).into_iter().collect();
    let mut shrinker = Shrinker { lab, fault, history, known };
    loop {
        let before = shrinker.history.clone();
        if let Some(later) = simplify::started_later(&shrinker.history) {
            shrinker.take_last(vec![later])?;
        }
        for pass in [simplify::coarse, simplify::single, simplify::plainer] {
            shrinker.try_all(pass(&shrinker.history))?;
        }
        if shrinker.history == before {
            return Ok(before);
        }
    }
}

struct Shrinker<'a> {
    lab: &'a Lab<'a>,
    fault: &'a Fault,
    history: History,
    /// Whether steps have the fault. An edit that does nothing leaves them as they are, and so costs no launch.
    known: BTreeMap<Vec<Step>, bool>,
}

impl Shrinker<'_> {
    fn try_all(&mut self, simplifications: Vec<Simplification>) -> Result<(), Fatal> {
        // A crash takes its whole launch with it.
        for some in simplifications.chunks(if self.fault.rule == Rule::Crash { 1 } else { BATCH }) {
            let alone: Vec<_> = some.iter().map(|it| it.apply(&self.history)).collect();
            let verdicts = self.have_fault(&alone)?;
            let mut together = vec![self.history.clone()];
            for (simplification, _) in some.iter().zip(verdicts).filter(|(_, has_fault)| *has_fault) {
                together.push(simplification.apply(&together[together.len() - 1]));
            }
            self.take_last(together)?;
        }
        Ok(())
    }

    /// Goes on from the last of these that has the fault.
    fn take_last(&mut self, candidates: Vec<History>) -> Result<(), Fatal> {
        let verdicts = self.have_fault(&candidates)?;
        if let Some((last, _)) = candidates.into_iter().zip(verdicts).rfind(|(_, has_fault)| *has_fault) {
            self.history = last;
        }
        Ok(())
    }

    fn have_fault(&mut self, candidates: &[History]) -> Result<Vec<bool>, Fatal> {
        let all: Vec<_> = candidates.iter().map(History::steps).collect();
        let mut new: Vec<_> = all.iter().flatten().filter(|steps| !self.known.contains_key(*steps)).cloned().collect();
        new.sort();
        new.dedup();
        let replans = self.fault.shows_in_replan;
        for (steps, probe) in new.iter().zip(batch::run(self.lab, &new, replans)?) {
            let has_fault = probe.judged + 1 == steps.len() && probe.faults.iter().any(|it| it.is_like(self.fault));
            self.known.insert(steps.clone(), has_fault);
        }
        Ok(all.iter().map(|steps| steps.as_ref().is_some_and(|steps| self.known[steps])).collect())
    }
}
