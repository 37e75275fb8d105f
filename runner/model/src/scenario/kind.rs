//! The kinds of step, and the keys that belong to each.

use std::collections::BTreeMap;

use tfcorner_proto::value::{Path, Value};

use crate::address::Address;
use crate::check::Part;

/// What a step does.
#[derive(Clone, Debug)]
pub enum StepKind {
    /// Validates.
    Validate,
    /// Saves a plan.
    Plan(PlanOptions),
    /// Saves a plan and applies it.
    Apply {
        /// How to plan.
        options: PlanOptions,
        /// Whether a second plan must be empty.
        settles: bool,
    },
    /// Destroys.
    Destroy(PlanOptions),
    /// Imports.
    Import(Import),
    /// Runs the `*.tfquery.hcl` files.
    Query {
        /// Have the engine generate configuration.
        generate: bool,
    },
    /// Runs any other subcommand.
    Command(Invocation),
    /// Runs a program of the scenario's.
    Script(Script),
}

/// What a plan aims at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// The configuration.
    #[default]
    Normal,
    /// A state that matches the remote objects.
    RefreshOnly,
    /// An empty state.
    Destroy,
}

/// The flags of a plan.
#[derive(Clone, Debug, Default)]
pub struct PlanOptions {
    /// What it aims at.
    pub mode: Mode,
    /// The instances to replace.
    pub replace: Vec<Address>,
    /// What to limit it to.
    pub target: Vec<Address>,
    /// The actions to invoke.
    pub invoke: Vec<String>,
    /// Do not read the remote objects.
    pub skip_refresh: bool,
    /// Have the engine generate configuration.
    pub generate: bool,
}

/// The keys of an `import` step.
#[derive(Clone, Debug)]
pub struct Import {
    /// Without one, the configuration has its own `import` blocks.
    pub address: Option<String>,
    /// What names the remote object.
    pub by: ImportBy,
    /// Use the subcommand, not a block.
    pub by_command: bool,
    /// Have the engine generate configuration.
    pub generate: bool,
    /// Whether the imported object must equal the one that was forgotten.
    pub verify: bool,
    /// The paths at which it may differ.
    pub ignore: Vec<Path>,
    /// Whether later steps have the imported object. If not, they have the state as it was before.
    pub persist: bool,
    /// Whether a second plan must be empty.
    pub settles: bool,
}

/// `None` inside stands for what the object in state has.
#[derive(Clone, Debug)]
pub enum ImportBy {
    /// An import id.
    Id(Option<String>),
    /// A resource identity.
    Identity(Option<Value>),
}

/// The keys of a `script` step.
#[derive(Clone, Debug)]
pub struct Script {
    /// Its first argument is the program.
    pub invocation: Invocation,
    /// The variables that it is given from the user's environment.
    pub pass_env: Vec<String>,
}

/// The command line of a `command` or `script` step.
#[derive(Clone, Debug)]
pub struct Invocation {
    /// At least one.
    pub args: Vec<String>,
    /// Its standard input.
    pub stdin: String,
    /// Its further environment variables.
    pub env: BTreeMap<String, String>,
    /// The scenario has no such step: it runs the test files of a bare directory.
    pub is_implied: bool,
}

impl StepKind {
    /// The types of the blocks that are steps.
    pub const NAMES: [&str; 8] = ["validate", "plan", "apply", "destroy", "import", "query", "command", "script"];

    /// The type of its block.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Validate => "validate",
            Self::Plan(_) => "plan",
            Self::Apply { .. } => "apply",
            Self::Destroy(_) => "destroy",
            Self::Import(_) => "import",
            Self::Query { .. } => "query",
            Self::Command(_) => "command",
            Self::Script(_) => "script",
        }
    }

    /// Its command line, if it is a `command` or a `script`.
    pub fn invocation(&self) -> Option<&Invocation> {
        match self {
            Self::Command(invocation) | Self::Script(Script { invocation, .. }) => Some(invocation),
            _ => None,
        }
    }

    /// Whether it is meant to change the state.
    pub fn applies(&self) -> bool {
        matches!(self, Self::Apply { .. } | Self::Destroy(_) | Self::Import(_))
    }

    /// Whether a second plan must be empty, unless a check says what it holds.
    pub fn settles(&self) -> bool {
        matches!(self, Self::Apply { settles: true, .. } | Self::Import(Import { settles: true, .. }))
    }

    /// Whether it is a `command` step that runs this subcommand.
    pub fn runs(&self, subcommand: &str) -> bool {
        matches!(self, Self::Command(command) if command.subcommand() == subcommand)
    }

    /// Whether running it again would start from another state.
    pub fn may_change_state(&self) -> bool {
        self.applies() || self.invocation().is_some()
    }

    /// How it plans, if it is a `plan`, an `apply` or a `destroy`.
    pub fn plan_options(&self) -> Option<&PlanOptions> {
        match self {
            Self::Plan(options) | Self::Apply { options, .. } | Self::Destroy(options) => Some(options),
            Self::Validate | Self::Import(_) | Self::Query { .. } | Self::Command(_) | Self::Script(_) => None,
        }
    }

    /// Whether the state is put back as it was once the step has been checked.
    pub fn restores_state(&self) -> bool {
        matches!(self, Self::Import(Import { persist: false, .. }))
    }

    /// Whether it generates configuration that later steps must not have.
    pub fn generates_only_to_look(&self) -> bool {
        matches!(self, Self::Plan(PlanOptions { generate: true, .. }) | Self::Query { generate: true })
    }

    /// Whether checks can look at this part of what the step shows.
    pub fn shows(&self, part: Part) -> bool {
        let is_command = self.invocation().is_some();
        let plans = match self {
            Self::Import(import) => !import.by_command,
            _ => self.applies() || matches!(self, Self::Plan(_)),
        };
        match part {
            Part::Plan | Part::StoredPlan => plans,
            Part::State | Part::StoredState => self.applies() || is_command,
            Part::Outcome => plans || self.applies() || is_command,
            Part::Replan => matches!(self, Self::Apply { .. } | Self::Import(_)),
            Part::Actions => self.applies(),
            Part::Lists => matches!(self, Self::Query { .. }),
            Part::Command => is_command,
            Part::Text => !matches!(self, Self::Query { .. }),
            Part::Files => true,
        }
    }

    /// The engines that have this step, and what the others lack.
    pub(super) fn requires(&self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Query { .. } => Some(("terraform >= 1.14", "the `query` command")),
            Self::Import(Import { by: ImportBy::Identity(_), .. }) => {
                Some(("terraform >= 1.12 || tofu >= 1.12", "import by identity"))
            }
            Self::Import(Import { by_command: false, .. }) => Some(("terraform >= 1.5 || tofu", "`import` blocks")),
            Self::Plan(options) | Self::Apply { options, .. } if !options.invoke.is_empty() => {
                Some(("terraform >= 1.14", "actions"))
            }
            Self::Plan(options) | Self::Apply { options, .. } if options.generate => {
                Some(("terraform >= 1.5 || tofu", "generated configuration"))
            }
            Self::Command(command) if command.is_implied => Some(("terraform >= 1.6 || tofu", "test files")),
            _ => None,
        }
    }
}

impl PlanOptions {
    /// The options of the plan that follows an apply with these.
    pub fn again(&self) -> Self {
        Self { mode: self.mode, target: self.target.clone(), ..Self::default() }
    }
}

impl Invocation {
    /// The first argument that is not a global option such as `-chdir`.
    pub fn subcommand(&self) -> &str {
        self.args.iter().find(|argument| !argument.starts_with('-')).map_or("", String::as_str)
    }

    /// Whether its standard output is data, and not prose that the engine wraps.
    pub fn prints_data(&self) -> bool {
        ["console", "output", "fmt", "state", "graph"].contains(&self.subcommand())
            || self.args.iter().any(|argument| argument == "-json")
    }
}
