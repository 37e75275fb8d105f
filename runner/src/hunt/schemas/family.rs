//! A round of the family: which probes it draws, and which suspects are worth shrinking.

use fastrand::Rng;

use super::explanations::Explanations;
use super::generate::Abilities;
use super::probe::Operation::{self, Apply, Destroy, Generate, Import, Mock, Refresh, Show};
use super::probe::Probe;
use super::sighting::Sighting;
use super::{batch, finding, generate, shrink};
use crate::exit::Fatal;
use crate::hunt::family::Family;
use crate::hunt::lab::Lab;

/// More would save little, since each crash then costs more launches to trace.
const PROBES_IN_A_ROUND: usize = 32;
const ANY: &str = "terraform || tofu";
const IMPORT_BLOCKS: &str = "terraform >= 1.5 || tofu";

/// The lives that a round can give its objects, each with the engines that have its operations.
const LIVES: [(&[Operation], &str); 7] = [
    (&[Apply, Apply], ANY),
    (&[Apply, Apply], ANY),
    (&[Apply, Apply, Show, Destroy], ANY),
    (&[Apply, Refresh, Apply], ANY),
    (&[Import, Apply], IMPORT_BLOCKS),
    (&[Generate], IMPORT_BLOCKS),
    (&[Mock], "terraform >= 1.7 || tofu >= 1.8"),
];

#[derive(Default)]
struct Schemas {
    explanations: Explanations,
}

pub fn start(_: &Lab) -> Result<Box<dyn Family>, Fatal> {
    Ok(Box::new(Schemas::default()))
}

impl Family for Schemas {
    fn round(&self, lab: &Lab, rng: &mut Rng) -> Result<usize, Fatal> {
        let (operations, engines) = LIVES[usize::from(rng.u8(..LIVES.len() as u8))];
        let operations = if lab.fits(engines) { operations } else { LIVES[0].0 };
        let abilities = Abilities {
            ephemeral: lab.fits("terraform >= 1.11 || tofu >= 1.11"),
            actions: lab.fits("terraform >= 1.14"),
        };
        let draw = |_| generate::probe(rng, operations, abilities);
        let probes: Vec<_> = (0..PROBES_IN_A_ROUND).map(draw).collect();
        for (probe, sightings) in probes.iter().zip(batch::examine(lab, &self.explanations, &probes, None)?) {
            for sighting in sightings {
                self.follow_up(lab, probe, &sighting)?;
            }
        }
        Ok(probes.len())
    }
}

impl Schemas {
    fn follow_up(&self, lab: &Lab, probe: &Probe, sighting: &Sighting) -> Result<(), Fatal> {
        if self.explanations.excuse(probe, sighting) {
            return Ok(());
        }
        let shrunk = if lab.is_late() { None } else { shrink::shrink(lab, probe, sighting)? };
        let Some((probe, sighting)) = shrunk else {
            lab.drop_suspect(&sighting.signature, "the time was up before it was shrunk");
            return Ok(());
        };
        let is_confirmed = lab.report(&finding::of(&probe, &sighting))?;
        // One that did not show again must not stand in the way of a better example, but a few tries are enough.
        if is_confirmed || !lab.is_worth_shrinking(&sighting.signature) {
            self.explanations.add(&probe, sighting);
        }
        Ok(())
    }
}
