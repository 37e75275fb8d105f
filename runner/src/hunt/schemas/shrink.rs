//! Makes a probe as small as it can be while one oracle still fires on it.

use super::batch::examine;
use super::edits::{self, Edit, edited};
use super::explanations::Explanations;
use super::probe::Probe;
use super::sighting::Sighting;
use crate::exit::Fatal;
use crate::hunt::lab::Lab;

/// Edits only simplify, but `fit` may put back what one takes away, so the passes need a limit.
const MOST_PASSES: usize = 16;

/// The smallest probe that was found to show what `sighting` says, and its own sighting. `None` if the time ran
/// out first.
pub fn shrink(lab: &Lab, probe: &Probe, sighting: &Sighting) -> Result<Option<(Probe, Sighting)>, Fatal> {
    let mut probe = probe.clone();
    probe.stages.truncate(sighting.stage + 1);
    let mut shrinker = Shrinker { lab, probe, sighting: sighting.clone(), harmless: Vec::new() };
    // Each stage that goes saves launches in all that follows.
    shrinker.in_turn(&edits::of_stages(&shrinker.probe))?;
    shrinker.pass(&edits::largest(&shrinker.probe))?;
    for _ in 0..MOST_PASSES {
        if lab.is_late() {
            return Ok(None);
        } else if !shrinker.pass(&edits::of(&shrinker.probe))? {
            break;
        }
    }
    Ok(Some((shrinker.probe, shrinker.sighting)))
}

struct Shrinker<'a> {
    lab: &'a Lab<'a>,
    probe: Probe,
    sighting: Sighting,
    /// The candidates that did not show it.
    harmless: Vec<Probe>,
}

impl Shrinker<'_> {
    /// For each candidate, the sighting at its last stage that is like ours.
    fn sightings(&self, candidates: &[Probe]) -> Result<Vec<Option<Sighting>>, Fatal> {
        let all = examine(self.lab, &Explanations::default(), candidates, Some(self.sighting.extent))?;
        let like_ours = |(sightings, candidate): (Vec<Sighting>, &Probe)| {
            sightings.into_iter().find(|it| it.is_like(&self.sighting) && it.stage + 1 == candidate.stages.len())
        };
        Ok(all.into_iter().zip(candidates).map(like_ours).collect())
    }

    /// Says whether the probe got smaller.
    fn pass(&mut self, edits: &[Edit]) -> Result<bool, Fatal> {
        if self.sighting.names_probe { self.together(edits) } else { self.in_turn(edits) }
    }

    /// For a failure that does not say which probe caused it. Candidates share a launch only while none of them fails,
    /// which is the rule once the probe is small.
    fn in_turn(&mut self, mut edits: &[Edit]) -> Result<bool, Fatal> {
        let (mut is_smaller, mut width) = (false, 1);
        loop {
            let candidates = edits.iter().enumerate().filter_map(|(at, edit)| Some((at, edited(&self.probe, edit)?)));
            let untried = candidates.filter(|(_, candidate)| !self.harmless.contains(candidate));
            let (positions, candidates): (Vec<_>, Vec<_>) = untried.take(width).unzip();
            if candidates.is_empty() {
                return Ok(is_smaller);
            }
            let (sightings, all) = (self.sightings(&candidates)?, edits);
            width *= 2;
            for ((at, candidate), sighting) in positions.into_iter().zip(candidates).zip(sightings) {
                edits = &all[at + 1..];
                let Some(sighting) = sighting else {
                    self.harmless.push(candidate);
                    continue;
                };
                (self.probe, self.sighting, is_smaller, width) = (candidate, sighting, true, 1);
                break;
            }
        }
    }

    /// Tries each edit alone in one launch, and in a second ever more of those that did no harm.
    fn together(&mut self, edits: &[Edit]) -> Result<bool, Fatal> {
        let (mut tried, mut candidates) = (Vec::new(), Vec::new());
        for edit in edits {
            if let Some(candidate) = edited(&self.probe, edit).filter(|candidate| !candidates.contains(candidate)) {
                tried.push(edit);
                candidates.push(candidate);
            }
        }
        let sightings = self.sightings(&candidates)?;
        let (mut chain, mut first): (Vec<Probe>, _) = (Vec::new(), None);
        for (edit, sighting) in tried.into_iter().zip(sightings).filter(|(_, sighting)| sighting.is_some()) {
            chain.extend(edited(chain.last().unwrap_or(&self.probe), edit));
            first = first.or(sighting);
        }
        let sightings = [first].into_iter().chain(self.sightings(chain.get(1..).unwrap_or_default())?);
        let shown = chain.into_iter().zip(sightings).filter_map(|(probe, sighting)| Some((probe, sighting?)));
        let smallest = shown.last();
        let Some(smallest) = smallest else { return Ok(false) };
        (self.probe, self.sighting) = smallest;
        Ok(true)
    }
}
