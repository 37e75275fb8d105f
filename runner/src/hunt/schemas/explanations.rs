//! What a hunt has learnt by shrinking, so that it does not trace one cause again and again.

use parking_lot::Mutex;

use super::features::{self, Features};
use super::probe::Probe;
use super::sighting::Sighting;

/// Each sighting that has been shrunk, with the features that it needed.
#[derive(Default)]
pub struct Explanations(Mutex<Vec<(Sighting, Features)>>);

impl Explanations {
    /// Notes what a shrunk probe showed, and gives the name of that explanation.
    pub fn add(&self, probe: &Probe, sighting: Sighting) -> String {
        let explanation = (sighting, features::of(probe));
        let name = name(&explanation);
        self.0.lock().push(explanation);
        name
    }

    /// The name of one with the same symptom, all of whose features the probe has. That is most likely its cause.
    pub fn of(&self, probe: &Probe, sighting: &Sighting) -> Option<String> {
        let features = features::of(probe);
        self.0
            .lock()
            .iter()
            .find(|(earlier, needed)| earlier.is_like(sighting) && needed.is_subset(&features))
            .map(name)
    }
}

fn name((sighting, needed): &(Sighting, Features)) -> String {
    format!("{}: {}: {needed:?}", sighting.rule.name(), sighting.signature)
}
