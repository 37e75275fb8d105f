//! Fetches and runs the releases that a series asks for.

use std::collections::{BTreeMap, BTreeSet};

use tfcorner_exec::engine::{Engine, Engines};
use tfcorner_exec::pool;
use tfcorner_model::engine::{Product, Release, Spec};
use tfcorner_model::scenario::Scenario;

use super::series::{Probe, Series};
use crate::compare::{Comparison, KnownBugs, Sampler, Trials};
use crate::exit::Fatal;
use crate::report::notice;

/// How often the releases on either side of a change are run, so that luck is seldom taken for a fix.
pub(super) const TO_CONFIRM: usize = 5;

/// Whether two of these releases, which are in order, are of one product.
pub fn has_a_pair<'a>(releases: impl IntoIterator<Item = &'a Release>) -> bool {
    Vec::from_iter(releases).windows(2).any(|pair| pair[0].product == pair[1].product)
}

/// The first release of each stretch on which the scenario knows a bug, such as the one that was reported.
fn suspects(scenario: &Scenario, releases: &[Release]) -> BTreeSet<usize> {
    let is_suspect =
        |at: usize| scenario.steps.iter().any(|step| step.branch(&releases[at]).is_some_and(|branch| branch.known_bug));
    (0..releases.len()).filter(|at| is_suspect(*at) && (*at == 0 || !is_suspect(at - 1))).collect()
}

/// The releases to search among, and those that have been taken up.
pub struct Bisection<'a> {
    source: &'a Engines,
    /// With the binary, where the user has named one.
    candidates: BTreeMap<Release, Option<Engine>>,
    pub trials: Vec<Trials>,
    /// Those that never ran.
    absent: Vec<(Release, Fatal)>,
}

impl<'a> Bisection<'a> {
    pub fn new(source: &'a Engines, specs: &[Spec]) -> Result<Self, Fatal> {
        let everything = Product::ALL.map(|product| format!("{product}@>=1.0").parse().expect("the spec is valid"));
        let specs = if specs.is_empty() { &everything } else { specs };
        let (local, published): (Vec<_>, Vec<_>) = specs.iter().cloned().partition(Spec::is_local);
        let mut candidates = BTreeMap::new();
        for spec in &published {
            candidates.extend(source.releases(spec)?.into_iter().map(|release| (release, None)));
        }
        if !local.is_empty() {
            candidates.extend(source.resolve(&local)?.into_iter().map(|engine| (engine.release.clone(), Some(engine))));
        }
        Ok(Self { source, candidates, trials: Vec::new(), absent: Vec::new() })
    }

    /// All releases to search among, in order.
    pub fn releases(&self) -> Vec<Release> {
        self.candidates.keys().cloned().collect()
    }

    /// Tries `releases` until every change among them is found and confirmed.
    pub fn run<'r>(
        &mut self,
        scenario: &Scenario,
        sampler: &Sampler,
        releases: &'r [Release],
        runs_each: usize,
        tries_all: bool,
    ) -> Result<(Comparison, Series<'r>), Fatal> {
        let mut wanted: BTreeSet<_> =
            if tries_all { (0..releases.len()).collect() } else { suspects(scenario, releases) };
        loop {
            let comparison = self.comparison();
            let probe = |release| match comparison.group_of(release) {
                Some(group) => Probe::Seen(group),
                None if comparison.unjudged.iter().any(|(other, _)| other == release) => Probe::Unjudged,
                None => Probe::Untried,
            };
            let series = Series { releases, probes: releases.iter().map(probe).collect() };
            let next: Vec<_> = series.next().union(&std::mem::take(&mut wanted)).map(|at| &releases[*at]).collect();
            if !next.is_empty() {
                self.admit(&next, scenario, sampler);
                sampler.sample(scenario, &mut self.trials, &|_| runs_each)?;
                continue;
            }
            let changes = series.changes();
            let sides: BTreeSet<_> =
                changes.iter().flat_map(|change| [&releases[change.before], &releases[change.after]]).collect();
            let before = self.runs();
            sampler
                .sample(scenario, &mut self.trials, &|release| if sides.contains(release) { TO_CONFIRM } else { 0 })?;
            if let Some(bugs) = KnownBugs::of(scenario) {
                bugs.try_harder(sampler, &mut self.trials)?;
            }
            if self.runs() == before && self.comparison().unjudged.len() == comparison.unjudged.len() {
                return Ok((comparison, series));
            }
        }
    }

    fn runs(&self) -> usize {
        self.trials.iter().map(|trials| trials.runs.len()).sum()
    }

    /// Fetches what the scenario can run on.
    fn admit(&mut self, releases: &[&Release], scenario: &Scenario, sampler: &Sampler) {
        let obtain = |release: &&Release| {
            if let Some(reason) = scenario.rules_out(release) {
                return Err(Fatal::nothing_ran(reason));
            }
            let engine = self.candidates[*release].clone().map_or_else(|| self.source.fetch(release), Ok);
            engine.map_err(Fatal::surroundings)
        };
        let mut names = Vec::new();
        for (release, engine) in
            releases.iter().zip(pool::map(releases, sampler.jobs, &sampler.context.cancellation, obtain))
        {
            match engine {
                Some(Ok(engine)) => {
                    names.push(release.to_string());
                    self.trials.push(Trials::new(engine));
                }
                Some(Err(why)) => self.absent.push(((*release).clone(), why)),
                None => {}
            }
        }
        if !names.is_empty() {
            notice(&format!("trying {}", names.join(", ")));
        }
    }

    fn comparison(&self) -> Comparison {
        let mut comparison = Comparison::of(&self.trials);
        comparison.unjudged.extend(self.absent.iter().cloned());
        comparison.unjudged.sort_by(|a, b| a.0.cmp(&b.0));
        comparison
    }
}
