//! What a family of probes is to the rest of a hunt.

use fastrand::Rng;

use super::lab::Lab;
use crate::exit::Fatal;

pub trait Family: Send + Sync {
    /// Makes a round of probes, judges them, shrinks those that look wrong and hands each to [`Lab::report`]. Answers
    /// with the number of probes. A round should take a second or two, shrinking aside.
    ///
    /// The probes may depend only on `rng` and on the engine, never on another round or on the clock.
    fn round(&self, lab: &Lab, rng: &mut Rng) -> Result<usize, Fatal>;
}

/// Makes a family ready for the lab's engine.
pub type Start = fn(&Lab) -> Result<Box<dyn Family>, Fatal>;

pub struct Registration {
    /// As `--only` takes it.
    pub name: &'static str,
    /// A selector of the engines on which it can run.
    pub requires: &'static str,
    /// Its share of the time, against that of the others.
    pub weight: u32,
    pub start: Start,
}
