//! Groups engines by what happened on them.

use tfcorner_model::engine::Release;

use super::outcome::Sample;
use super::sampler::Trials;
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
    pub unjudged: Vec<(Release, Fatal)>,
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

    /// The gravest reason why an engine was not judged.
    pub fn obstacle(&self) -> Option<&(Release, Fatal)> {
        self.unjudged.iter().min_by_key(|(_, why)| why.exit as u8)
    }

    /// Fails if no engine could be judged, or if one that the scenario is meant for could not.
    pub fn answered(&self) -> Result<(), Fatal> {
        match self.obstacle() {
            Some((release, why)) if self.groups.is_empty() || why.exit != Exit::NothingRan => {
                Err(Fatal { exit: why.exit, message: format!("{release} could not be judged; the reason is above") })
            }
            _ => Ok(()),
        }
    }
}
