//! Finds the versions of a provider at which the outcome changes, on one engine.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;
use tfcorner_exec::engine::Engine;
use tfcorner_model::scenario::Scenario;

use super::search::TO_CONFIRM;
use super::series::{Probe, Series};
use crate::compare::{Comparison, Group, Sampler, Trials};
use crate::exit::Fatal;
use crate::report::notice;

/// A search among versions, and the runs so far.
pub struct VersionSearch<'a> {
    /// In order.
    pub versions: &'a [Version],
    /// The scenario with one of them under test.
    pub scenario_with: &'a dyn Fn(&Version) -> Result<Scenario, Fatal>,
    pub engine: &'a Engine,
    pub sampler: &'a Sampler,
}

/// What a search among versions has found.
pub struct VersionFindings<'a> {
    pub series: Series<'a, Version>,
    /// A group for each outcome, numbered as in the series.
    pub comparison: Comparison,
    pub unjudged: Vec<(&'a Version, Fatal)>,
}

impl<'a> VersionSearch<'a> {
    /// Tries versions until every change among them is found and confirmed.
    pub fn run(&self, runs_each: usize, tries_all: bool) -> Result<VersionFindings<'a>, Fatal> {
        let mut tried = BTreeMap::new();
        let mut wanted: BTreeSet<_> = if tries_all { (0..self.versions.len()).collect() } else { BTreeSet::new() };
        let mut confirmed = BTreeSet::new();
        loop {
            let findings = self.findings(&tried);
            wanted.extend(findings.series.next());
            let sides = findings.series.changes().into_iter().flat_map(|change| [change.before, change.after]);
            let (next, runs): (Vec<_>, _) = if wanted.is_empty() {
                (sides.filter(|at| confirmed.insert(*at)).collect(), TO_CONFIRM)
            } else {
                let names: Vec<_> = wanted.iter().map(|at| self.versions[*at].to_string()).collect();
                notice(&format!("trying {}", names.join(", ")));
                (std::mem::take(&mut wanted).into_iter().collect(), runs_each)
            };
            if next.is_empty() {
                return Ok(findings);
            }
            for at in next {
                let trials = tried.entry(at).or_insert_with(|| Trials::new(self.engine.clone()));
                let scenario = (self.scenario_with)(&self.versions[at])?;
                self.sampler.sample(&scenario, std::slice::from_mut(trials), &|_| runs)?;
            }
        }
    }

    fn findings(&self, tried: &BTreeMap<usize, Trials>) -> VersionFindings<'a> {
        let mut probes = vec![Probe::Untried; self.versions.len()];
        let (mut groups, mut unjudged) = (Vec::<Group>::new(), Vec::new());
        for (at, trials) in tried {
            let Some(sample) = trials.sample() else {
                probes[*at] = Probe::Unjudged;
                unjudged.extend(trials.unjudged.clone().map(|why| (&self.versions[*at], why)));
                continue;
            };
            let known = groups.iter().position(|group| group.sample().is_like(&sample));
            probes[*at] = Probe::Seen(known.unwrap_or(groups.len()));
            if known.is_none() {
                groups.push(Group { members: vec![(self.engine.release.clone(), sample)] });
            }
        }
        let comparison = Comparison { groups, ..Comparison::default() };
        VersionFindings { series: Series { releases: self.versions, probes }, comparison, unjudged }
    }
}
