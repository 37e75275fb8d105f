//! A scenario: what to run, and what to expect of it.

mod discover;
mod read;
mod stack;
mod step;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

pub use discover::{Place, Suite};
pub use stack::StackOptions;
pub use step::{Branch, Import, ImportBy, Invocation, Mode, PlanOptions, Step, StepKind};

use crate::config::{Files, Permission, Request, Tree};
use crate::disk::read_text;
use crate::engine::{Release, Selector};
use crate::providers::Declarations;
use crate::syntax::{Problem, Problems, Source};

pub const FILE_NAME: &str = "scenario.hcl";

#[derive(Clone, Debug)]
pub struct Scenario {
    /// The place's name, and the row's in brackets.
    pub name: String,
    pub place: Arc<Place>,
    pub row: Option<String>,
    /// `None` for a bare directory.
    pub source: Option<Arc<Source>>,
    pub description: String,
    pub upstream: Vec<String>,
    /// An engine must fit them all.
    pub requires: Vec<Selector>,
    pub allow: BTreeSet<Permission>,
    /// The text of the starting state.
    pub state: Option<Arc<str>>,
    pub strict_warnings: bool,
    pub providers: Declarations,
    pub files: Arc<Files>,
    /// At least one.
    pub steps: Vec<Step>,
}

/// What a scenario is made from, before it is understood.
#[derive(Clone, Debug)]
pub struct Draft {
    pub place: Arc<Place>,
    /// `scenario.hcl`, if there is one.
    pub source: Option<Arc<Source>>,
    pub tree: Tree,
}

impl Draft {
    pub fn read(place: &Arc<Place>) -> Result<Self, Problem> {
        let (path, name): (PathBuf, _) = (place.dir.join(FILE_NAME), format!("{}/{FILE_NAME}", place.shown));
        let text = path.symlink_metadata().is_ok().then(|| read_text(&path)).transpose();
        let text = text.map_err(|error| Problem::new(format!("cannot read `{name}`: {error}")))?;
        let tree = Tree::read(&place.dir, &place.shown)?;
        Ok(Self { place: Arc::clone(place), source: text.map(|text| Source::new(name, text)), tree })
    }

    /// A scenario for each row, or just the one. `allow` adds to what the file allows.
    pub fn scenarios(self, allow: &[Permission]) -> Result<Vec<Scenario>, Problems> {
        read::scenarios(self, allow)
    }
}

impl Scenario {
    /// Why `requires` rules a release out, if it does.
    pub fn rules_out(&self, release: &Release) -> Option<String> {
        self.requires.iter().find(|selector| !selector.fits(release)).map(|selector| format!("requires {selector}"))
    }

    /// Whether the providers must keep a journal for it.
    pub fn watches_calls(&self) -> bool {
        let watches = |step: &Step| {
            step.interrupt_during.is_some() || step.branches.iter().any(|branch| branch.checks.need_calls())
        };
        self.steps.iter().any(watches)
    }

    /// Refuses configuration that would do what the user has not allowed, and providers that are not built.
    pub fn vet(&self) -> Result<(), Problems> {
        let surveys = self.steps.iter().flat_map(|step| step.config.surveys());
        self.permit(surveys.flat_map(|survey| &survey.requests))?;
        Problems(self.steps.iter().flat_map(|step| step.providers.missing()).collect()).or(())
    }

    pub fn permit<'a>(&self, requests: impl Iterator<Item = &'a Request>) -> Result<(), Problems> {
        let allowed = |permission: &Permission| match permission {
            Permission::Provider(address) if address.is_built_in() || self.providers.provide(address) => true,
            _ => self.allow.contains(permission),
        };
        let mut told = BTreeSet::new();
        let refused = requests.filter(|request| !allowed(&request.permission) && told.insert(&request.permission));
        Problems(refused.map(Request::refusal).collect()).or(())
    }
}
