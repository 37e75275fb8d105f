//! Groups engines by what happened on them.

use super::lab::{Trials, Unjudged};
use super::outcome::Sample;
use crate::engine::Release;
use crate::exit::{Exit, Fatal};

/// Engines that behave alike.
pub struct Group {
    /// Oldest first, each with its own runs. At least one.
    pub members: Vec<(Release, Sample)>,
}

impl Group {
    /// The runs that speak for the group.
    pub fn sample(&self) -> &Sample {
        &self.members[0].1
    }

    pub fn releases(&self) -> impl Iterator<Item = &Release> {
        self.members.iter().map(|(release, _)| release)
    }
}

#[derive(Default)]
pub struct Comparison {
    /// In the order of their oldest engines.
    pub groups: Vec<Group>,
    pub unjudged: Vec<(Release, Unjudged)>,
}

impl Comparison {
    pub fn of(all: &[Trials]) -> Self {
        let mut all: Vec<_> = all.iter().collect();
        all.sort_by_key(|trials| &trials.engine.release);
        let mut found = Self::default();
        for trials in all {
            let release = trials.engine.release.clone();
            let Some(sample) = trials.sample() else {
                found.unjudged.extend(trials.unjudged.clone().map(|why| (release, why)));
                continue;
            };
            match found.groups.iter_mut().find(|group| group.sample().is_like(&sample)) {
                Some(group) => group.members.push((release, sample)),
                None => found.groups.push(Group { members: vec![(release, sample)] }),
            }
        }
        found
    }

    pub fn group_of(&self, release: &Release) -> Option<usize> {
        self.groups.iter().position(|group| group.releases().any(|member| member == release))
    }

    /// Fails if the question is open: no engine could be judged, or, unless `may_skip`, one of them went unjudged for
    /// another reason than that the scenario is not meant for it.
    pub fn answered(&self, may_skip: bool) -> Result<(), Fatal> {
        let gravest = self.unjudged.iter().min_by_key(|(_, why)| why.exit as u8);
        match gravest {
            Some((release, why)) if self.groups.is_empty() || (!may_skip && why.exit != Exit::NothingRan) => {
                let what =
                    if self.groups.is_empty() { "no engine could".to_owned() } else { format!("{release} could not") };
                Err(Fatal { exit: why.exit, message: format!("{what} be judged; the reasons are above") })
            }
            _ => Ok(()),
        }
    }
}
