//! The steps that a report's commands become.

use std::collections::BTreeMap;

use tfcorner_model::engine::Release;
use tfcorner_model::scenario::PlanOptions;

#[derive(Clone, Debug)]
pub struct Step {
    /// The position of its configuration among those of the reading.
    pub configuration: usize,
    pub action: Action,
    /// As they were given to `-var`.
    pub variables: BTreeMap<String, String>,
    /// The names that were given to `-var-file`.
    pub var_files: Vec<String>,
    /// The release that ran it, if the reporter changed to another afterwards.
    pub engine: Option<Release>,
    /// It only makes a state that the report implies, so what happens in it says nothing of the bug.
    pub is_made_up: bool,
}

#[derive(Clone, Debug)]
pub enum Action {
    Validate,
    Plan(PlanOptions),
    Apply(PlanOptions),
    Destroy(PlanOptions),
    Command { args: Vec<String>, stdin: String },
}

impl Step {
    pub fn new(configuration: usize, action: Action) -> Self {
        let (variables, var_files) = Default::default();
        Self { configuration, action, variables, var_files, engine: None, is_made_up: false }
    }
}

impl Action {
    /// The type of its block in `scenario.hcl`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Validate => "validate",
            Self::Plan(_) => "plan",
            Self::Apply(_) => "apply",
            Self::Destroy(_) => "destroy",
            Self::Command { .. } => "command",
        }
    }

    pub fn subcommand(&self) -> &str {
        match self {
            Self::Command { args, .. } => &args[0],
            other => other.kind(),
        }
    }
}
