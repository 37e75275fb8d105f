//! Gives each family its rounds on each engine, on all cores, until the time is up.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use fastrand::Rng;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tfcorner_exec::engine::Engine;
use tfcorner_exec::pool;

use super::family::{Family, Registration};
use super::lab::{Lab, Sink};
use crate::exit::Fatal;
use crate::findings::{Collection, Confirmed, Finding, Launcher, Outcome};

/// A family whose rounds fail this often in a row on an engine is hunting nothing.
const MOST_FAILURES: usize = 5;

/// How long after the time is up the last rounds may still shrink what they have found.
const GRACE: Duration = Duration::from_secs(30);

pub struct Hunt<'a> {
    pub families: Vec<&'static Registration>,
    pub engines: &'a [Engine],
    pub launcher: &'a Launcher,
    pub collection: &'a Collection<'a>,
    pub seed: u64,
    /// No round begins after it.
    pub time: Option<Duration>,
    /// The most for each family on each engine.
    pub rounds: Option<usize>,
    pub jobs: usize,
    pub is_strict: bool,
    pub listener: &'a (dyn Fn(Event) + Sync),
}

pub enum Event<'a> {
    /// A round has judged this many probes.
    Judged(usize),
    Found(&'a Confirmed),
    Unconfirmed {
        name: &'a str,
        why: &'a str,
    },
    RoundFailed {
        family: &'a str,
        engine: &'a Engine,
        why: &'a str,
    },
}

/// What one family has done on one engine.
pub struct Tally<'a> {
    pub family: &'static Registration,
    pub engine: &'a Engine,
    pub probes: usize,
    pub failed_rounds: usize,
    /// What ended it before its time.
    pub given_up: Option<Fatal>,
    begun: usize,
    under_way: u32,
    failures_in_a_row: usize,
    spent: Duration,
}

impl Tally<'_> {
    /// The time that it has had, with a second for each round under way, against its share.
    fn use_of_share(&self) -> Duration {
        (self.spent + Duration::from_secs(1) * self.under_way) / self.family.weight
    }
}

impl Sink for Hunt<'_> {
    fn has(&self, rule: &str, cause: &str) -> bool {
        self.collection.has(rule, cause)
    }

    fn drop_suspect(&self, name: &str, why: &str) {
        (self.listener)(Event::Unconfirmed { name, why });
    }

    fn report(&self, finding: &Finding) -> Result<bool, Fatal> {
        let outcome = self.collection.offer(finding)?;
        match &outcome {
            Outcome::Confirmed(confirmed) => (self.listener)(Event::Found(confirmed)),
            Outcome::Unconfirmed(why) => self.drop_suspect(&finding.key(), why),
            Outcome::Repeated => {}
        }
        Ok(!matches!(outcome, Outcome::Unconfirmed(_)))
    }
}

impl<'a> Hunt<'a> {
    /// A tally for each family and each engine that it can run on.
    pub fn run(&self) -> Vec<Tally<'a>> {
        let deadline = self.time.map(|time| Instant::now() + time.min(Duration::from_secs(u32::MAX.into())));
        let lab = |engine| {
            let (is_strict, launcher, signatures) = (self.is_strict, self.launcher, Mutex::default());
            (
                engine,
                Lab { engine, is_strict, launcher, sink: self, deadline: deadline.map(|it| it + GRACE), signatures },
            )
        };
        let labs: Vec<_> = self.engines.iter().map(lab).collect();
        let (mut tallies, mut lanes) = (Vec::new(), Vec::new());
        for family in &self.families {
            for (engine, lab) in labs.iter().filter(|(_, lab)| lab.fits(family.requires)) {
                let (probes, failed_rounds, given_up, begun, under_way, failures_in_a_row, spent) = Default::default();
                tallies.push(Tally {
                    family,
                    engine,
                    probes,
                    failed_rounds,
                    given_up,
                    begun,
                    under_way,
                    failures_in_a_row,
                    spent,
                });
                lanes.push((*family, lab, OnceLock::<Result<Box<dyn Family>, Fatal>>::new()));
            }
        }
        let (tallies, cancellation) = (Mutex::new(tallies), &self.launcher.context.cancellation);
        pool::map(&vec![(); self.jobs], self.jobs, cancellation, |()| {
            while !cancellation.is_cancelled() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
                let Some((index, round)) = self.next(&mut tallies.lock()) else { break };
                let ((registration, lab, family), started) = (&lanes[index], Instant::now());
                let family = family.get_or_init(|| (registration.start)(lab)).as_ref().map_err(Fatal::clone);
                let judged = family.and_then(|family| family.round(lab, &mut self.rng(registration, round)));
                self.account(&mut tallies.lock()[index], judged, started.elapsed());
            }
        });
        tallies.into_inner()
    }

    /// The position of the tally whose turn it is, and the number of its round.
    fn next(&self, tallies: &mut [Tally]) -> Option<(usize, usize)> {
        let goes_on = |tally: &Tally| tally.given_up.is_none() && self.rounds.is_none_or(|most| tally.begun < most);
        let open = tallies.iter_mut().enumerate().filter(|(_, tally)| goes_on(tally));
        let (index, tally) = open.min_by_key(|(_, tally)| tally.use_of_share())?;
        tally.begun += 1;
        tally.under_way += 1;
        Some((index, tally.begun))
    }

    fn rng(&self, family: &Registration, round: usize) -> Rng {
        let digest = Sha256::digest(format!("{} {} {round}", self.seed, family.name));
        Rng::with_seed(u64::from_le_bytes(*digest.first_chunk().expect("a digest has 32 bytes")))
    }

    fn account(&self, tally: &mut Tally, judged: Result<usize, Fatal>, took: Duration) {
        tally.under_way -= 1;
        tally.spent += took;
        match judged {
            Ok(probes) => {
                (tally.probes, tally.failures_in_a_row) = (tally.probes + probes, 0);
                (self.listener)(Event::Judged(probes));
            }
            Err(_) if self.launcher.context.cancellation.is_cancelled() => {}
            Err(fatal) => {
                let (family, engine) = (tally.family.name, tally.engine);
                (self.listener)(Event::RoundFailed { family, engine, why: &fatal.message });
                tally.failed_rounds += 1;
                tally.failures_in_a_row += 1;
                if tally.failures_in_a_row == MOST_FAILURES {
                    tally.given_up = Some(fatal);
                }
            }
        }
    }
}
