//! A scenario: what to run, and what to expect of it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use tfcorner_provider::Kind;

use crate::address::Address;
use crate::config::Survey;
use crate::engine::{Release, Selector};
use crate::permission::{Permission, Request};
use crate::problem::Problems;
use crate::providers::{Declarations, ProviderAddress};
use crate::secrets::WrittenSecrets;
use crate::source::{Source, Span};
use crate::tree::Tree;

mod derived;
mod kind;
mod step;

pub use derived::{Derived, Earlier, Input, Shown};
pub use kind::{Import, ImportBy, Invocation, Mode, PlanOptions, Script, StepKind};
pub use step::{Branch, StackOptions, Step};

/// The file that makes a directory a scenario with steps of its own.
pub const FILE_NAME: &str = "scenario.hcl";

/// A configuration, the steps to take it through, and what each must show.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// The place's name, and the row's in brackets.
    pub name: String,
    /// Where it was read from.
    pub place: Arc<Place>,
    /// Its row, if it is one of a table.
    pub row: Option<String>,
    /// The text of `scenario.hcl`; `None` for a bare directory.
    pub source: Option<Arc<Source>>,
    /// One sentence for lists and reports.
    pub description: String,
    /// References to public reports.
    pub upstream: Vec<String>,
    /// An engine must fit them all.
    pub requires: Vec<(Span, Selector)>,
    /// What its configuration may do.
    pub allow: BTreeSet<Permission>,
    /// The state before the first step.
    pub state: Option<Arc<StartingState>>,
    /// Whether a warning that no block lists fails its step.
    pub strict_warnings: bool,
    /// The providers as the top of the file declares them.
    pub providers: Declarations,
    /// The files of which each case gets a copy.
    pub tree: Arc<Tree>,
    /// The paths of the files that a `backend` or `cloud` block was taken out of.
    pub without_backend: Vec<String>,
    /// The secrets that those files and `scenario.hcl` hold.
    pub secrets: Arc<WrittenSecrets>,
    /// At least one.
    pub steps: Vec<Step>,
    /// Set if the layout of a module's repository implies it.
    pub of_module: Option<ModulePart>,
    /// Why it may not run, where that should not stop the scenarios beside it. Its cases are errors.
    pub refusal: Option<Problems>,
}

/// A module, one of its examples or one of its test files. An engine that its `required_version` rules out is skipped.
#[derive(Clone, Debug, Default)]
pub struct ModulePart {
    /// The names of a test file's `run` blocks, each of which gets a result of its own.
    pub runs: Vec<String>,
}

/// A scenario's directory.
#[derive(Debug, Default)]
pub struct Place {
    /// Its path from where the search began.
    pub name: String,
    /// Absolute; empty for a scenario that was built in memory.
    pub dir: PathBuf,
    /// Its path as the user would write it.
    pub shown: String,
    /// Whether it belongs to the suite in the binary.
    pub bundled: bool,
}

/// A state file, and what it holds.
#[derive(Debug, Default)]
pub struct StartingState {
    /// The text of the file.
    pub text: String,
    /// Its resource instances; `None` if it is encrypted or of another format.
    pub resources: Option<Vec<Address>>,
    /// The names of its outputs.
    pub outputs: BTreeSet<String>,
    /// The providers of its resources.
    pub providers: BTreeSet<ProviderAddress>,
}

impl Scenario {
    /// A scenario that starts with `first`, runs on every engine and allows nothing.
    pub fn new(name: impl Into<String>, first: Step) -> Self {
        let name = name.into();
        Self {
            place: Arc::new(Place { name: name.clone(), shown: name.clone(), ..Place::default() }),
            name,
            row: None,
            source: None,
            description: String::new(),
            upstream: Vec::new(),
            requires: Vec::new(),
            allow: BTreeSet::new(),
            state: None,
            strict_warnings: false,
            providers: first.providers.clone(),
            tree: Arc::clone(&first.config.tree),
            without_backend: Vec::new(),
            secrets: Arc::default(),
            steps: vec![first],
            of_module: None,
            refusal: None,
        }
    }

    /// Why `requires` rules a release out, if it does.
    pub fn rules_out(&self, release: &Release) -> Option<String> {
        let (_, selector) = self.requires.iter().find(|(_, selector)| !selector.fits(release))?;
        Some(format!("requires {selector}"))
    }

    /// The configuration of every step, as each product loads it.
    pub fn surveys(&self) -> impl Iterator<Item = &Survey> {
        self.steps.iter().flat_map(|step| step.config.surveys())
    }

    /// Whether it starts from a state whose resources could not be read.
    pub fn starts_from_unknown_state(&self) -> bool {
        self.state.as_ref().is_some_and(|state| state.resources.is_none())
    }

    /// Whether the providers must keep a journal for it.
    pub fn watches_calls(&self) -> bool {
        let watches = |step: &Step| {
            step.interrupt_during.is_some() || step.branches.iter().any(|it| it.checks.all_calls().next().is_some())
        };
        self.steps.iter().any(watches)
    }

    /// The types that its configuration, its starting state and its `import` steps are known to use.
    pub fn types(&self) -> BTreeSet<(Kind, String)> {
        let stored = self.state.iter().flat_map(|state| state.resources.iter().flatten().cloned());
        let imported = self.steps.iter().filter_map(|step| match &step.kind {
            StepKind::Import(import) => import.address.as_ref()?.parse::<Address>().ok(),
            _ => None,
        });
        let named = stored.chain(imported).filter_map(|address| address.resource);
        let declared = self.surveys().flat_map(|survey| survey.types.iter().cloned());
        declared.chain(named.map(|resource| (resource.kind, resource.type_name))).collect()
    }

    /// Whether [`Self::types`] lists all that an engine will meet.
    pub fn types_are_complete(&self) -> bool {
        self.surveys().all(|survey| survey.is_complete) && self.state.iter().all(|state| state.resources.is_some())
    }

    /// All that its configuration and its steps need a permission for, on any system.
    pub fn requests(&self) -> Vec<Request> {
        let scripts = self.steps.iter().filter(|step| matches!(step.kind, StepKind::Script(_)));
        let scripts = scripts.map(|step| Request::new(Permission::Scripts, &step.at));
        self.surveys().flat_map(|survey| survey.requests.iter().cloned()).chain(scripts).collect()
    }

    /// Refuses the requests that the user has not allowed.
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
