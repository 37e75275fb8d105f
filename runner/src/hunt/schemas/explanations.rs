//! What a hunt has learnt by shrinking, so that it does not trace one cause again and again.

use parking_lot::Mutex;

use super::features::{self, Features};
use super::probe::Probe;
use super::sighting::{Precision, Sighting};

/// Two causes may need the same features. So an explanation is put to the test when it has been used this many times,
/// and again at each power of that.
const FIRST_DOUBT: usize = 8;

#[derive(Default)]
pub struct Explanations(Mutex<Vec<Explanation>>);

/// A sighting that has been shrunk.
struct Explanation {
    sighting: Sighting,
    needed: Features,
    times_used: usize,
}

impl Explanation {
    /// A probe with the same symptom and all the needed features most likely has the same cause.
    fn fits(&self, features: &Features, sighting: &Sighting) -> bool {
        self.sighting.is_like(sighting) && self.needed.is_subset(features)
    }
}

impl Explanations {
    /// Notes what a shrunk probe showed.
    pub fn add(&self, probe: &Probe, sighting: Sighting) {
        self.0.lock().push(Explanation { sighting, needed: features::of(probe), times_used: 1 });
    }

    /// Whether the probe has all that an earlier one needed to show the same.
    pub fn explain(&self, probe: &Probe, sighting: &Sighting) -> bool {
        let features = features::of(probe);
        self.0.lock().iter().any(|explanation| explanation.fits(&features, sighting))
    }

    /// Whether the probe need not be shrunk.
    pub fn excuse(&self, probe: &Probe, sighting: &Sighting) -> bool {
        let (features, mut all) = (features::of(probe), self.0.lock());
        if sighting.precision == Precision::Specific {
            // To shrink it could only give the finding that is there.
            return all.iter().any(|explanation| explanation.sighting.is_like(sighting));
        }
        let Some(explanation) = all.iter_mut().find(|it| it.fits(&features, sighting)) else { return false };
        explanation.times_used += 1;
        FIRST_DOUBT.pow(explanation.times_used.ilog(FIRST_DOUBT)) != explanation.times_used
    }
}
