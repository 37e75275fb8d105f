//! Finds the releases at which the outcome changes. The search is pure: it is told what is known, and says what to try.
//!
//! A bug can come and go, and its fix can reach the last patch of an old minor while the first patch of the next one
//! lacks it. So both ends of every minor are tried, and each gap between two outcomes is halved until it is closed.

use std::collections::BTreeSet;

use semver::Version;
use tfcorner_model::engine::{Product, Release};

/// A release of an engine, or a version of a provider.
pub trait Versioned {
    /// Only those of one product are compared.
    fn product(&self) -> Option<Product>;
    fn version(&self) -> &Version;
}

impl Versioned for Release {
    fn product(&self) -> Option<Product> {
        Some(self.product)
    }

    fn version(&self) -> &Version {
        &self.version
    }
}

impl Versioned for Version {
    fn product(&self) -> Option<Product> {
        None
    }

    fn version(&self) -> &Version {
        self
    }
}

/// What is known of one release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    Untried,
    Unjudged,
    /// The number of its group.
    Seen(usize),
}

/// Releases in order of product and version, with what is known of each.
pub struct Series<'a, V = Release> {
    pub releases: &'a [V],
    pub probes: Vec<Probe>,
}

/// Two releases that differ, as positions, with none between them that could be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub before: usize,
    pub after: usize,
}

impl<V: Versioned> Series<'_, V> {
    /// The positions to try next, all at once. None when the search is over.
    pub fn next(&self) -> BTreeSet<usize> {
        let minor = |at: &usize| {
            let release = &self.releases[*at];
            (release.product(), release.version().major, release.version().minor)
        };
        let open: Vec<_> = (0..self.probes.len()).filter(|at| self.probes[*at] != Probe::Unjudged).collect();
        let minors = open.chunk_by(|a, b| minor(a) == minor(b));
        let ends = minors.flat_map(|minor| [minor[0], minor[minor.len() - 1]]);
        let middles = self.changes().into_iter().filter_map(|Change { before, after }| {
            let between: Vec<_> = (before + 1..after).filter(|at| self.probes[*at] == Probe::Untried).collect();
            between.get(between.len() / 2).copied()
        });
        ends.chain(middles).filter(|at| self.probes[*at] == Probe::Untried).collect()
    }

    pub fn changes(&self) -> Vec<Change> {
        let seen: Vec<_> = (0..self.probes.len()).filter(|at| matches!(self.probes[*at], Probe::Seen(_))).collect();
        let pairs = seen.windows(2).map(|pair| Change { before: pair[0], after: pair[1] });
        let differ = |Change { before, after }: &Change| {
            self.releases[*before].product() == self.releases[*after].product()
                && self.probes[*before] != self.probes[*after]
        };
        pairs.filter(differ).collect()
    }
}

impl Series<'_> {
    /// The longest stretches of one product that have one outcome at both ends and no other inside, each as its
    /// first and last release and its group.
    pub fn stretches(&self) -> Vec<(&Release, &Release, usize)> {
        let mut stretches: Vec<(&Release, &Release, usize)> = Vec::new();
        for (release, probe) in self.releases.iter().zip(&self.probes) {
            match (probe, stretches.last_mut()) {
                (Probe::Seen(group), Some((_, last, its))) if its == group && last.product == release.product => {
                    *last = release;
                }
                (Probe::Seen(group), _) => stretches.push((release, release, *group)),
                _ => {}
            }
        }
        stretches
    }

    /// The releases that were not tried, in runs of neighbours.
    pub fn untried(&self) -> Vec<&[Release]> {
        let all: Vec<_> = (0..self.probes.len()).filter(|at| self.probes[*at] == Probe::Untried).collect();
        let runs = all.chunk_by(|a, b| a + 1 == *b && self.releases[*a].product == self.releases[*b].product);
        runs.map(|run| &self.releases[run[0]..=run[run.len() - 1]]).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// `truth` has a word for each minor, and in it a digit for each patch's outcome, or `?`.
    fn search(truth: &str) -> (Vec<String>, usize) {
        let patches = truth.split(' ').enumerate().flat_map(|(minor, word)| {
            word.chars().enumerate().map(move |(patch, outcome)| {
                let probe = outcome.to_digit(10).map_or(Probe::Unjudged, |group| Probe::Seen(group as usize));
                (format!("terraform@1.{minor}.{patch}").parse::<Release>().unwrap(), probe)
            })
        });
        let (releases, answers): (Vec<_>, Vec<_>) = patches.unzip();
        let mut series = Series { releases: &releases, probes: vec![Probe::Untried; answers.len()] };
        while let next = series.next()
            && !next.is_empty()
        {
            for at in next {
                series.probes[at] = answers[at];
            }
        }
        let spelt = |change: &Change| format!("{}>{}", releases[change.before].version, releases[change.after].version);
        let untried: usize = series.untried().iter().map(|run| run.len()).sum();
        (series.changes().iter().map(spelt).collect(), answers.len() - untried)
    }

    #[test]
    fn a_bug_that_comes_and_goes_is_found_between_equal_ends() {
        assert_eq!(search("0000 1111 1100 0000").0, ["1.0.3>1.1.0", "1.2.1>1.2.2"]);
    }

    #[test]
    fn a_backported_fix_shows_in_both_minors() {
        assert_eq!(search("11110 11000").0, ["1.0.3>1.0.4", "1.0.4>1.1.0", "1.1.1>1.1.2"]);
    }

    #[test]
    fn a_release_that_cannot_be_judged_is_stepped_over() {
        assert_eq!(search("?00??11? ??? 1").0, ["1.0.2>1.0.5"]);
    }

    #[test]
    fn a_long_minor_takes_few_runs() {
        assert_eq!(search(&"0".repeat(33)), (vec![], 2));
        assert_eq!(search(&("0".repeat(20) + &"1".repeat(13))), (vec!["1.0.19>1.0.20".to_owned()], 7));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, cases: 128, ..Config::default() })]

        #[test]
        fn every_change_is_found_unless_an_outcome_returns_within_one_minor(
            minors in prop::collection::vec("[0?]{0,4}[1?]{0,4}[2?]{1,4}|[2?]{0,4}[0?]{1,4}", 1..5),
        ) {
            let judged: Vec<_> = minors.concat().chars().filter(|outcome| *outcome != '?').collect();
            let changes = judged.windows(2).filter(|pair| pair[0] != pair[1]).count();
            prop_assert_eq!(search(&minors.join(" ")).0.len(), changes);
        }
    }
}
