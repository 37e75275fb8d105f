//! The steps of a scenario, and how each kind is read.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tfcorner_proto::value::{Path, Value};

use crate::check::{Checks, Part};
use crate::config::Config;
use crate::engine::{Release, Selector, Spec};
use crate::providers::Declarations;
use crate::syntax::{Body, Span};

#[derive(Clone, Debug)]
pub struct Step {
    pub name: String,
    pub at: Span,
    pub kind: StepKind,
    pub variables: BTreeMap<String, Value>,
    pub config: Arc<Config>,
    pub engine: Option<Spec>,
    pub attempts: u64,
    pub timeout: Option<Duration>,
    pub interrupt_during: Option<&'static str>,
    /// The providers as this step has them.
    pub providers: Declarations,
    pub stack: super::StackOptions,
    pub branches: Vec<Branch>,
}

/// An `expect` or `known_bug` block.
#[derive(Clone, Debug)]
pub struct Branch {
    pub at: Span,
    pub selector: Option<Selector>,
    pub known_bug: bool,
    pub checks: Checks,
}

impl Step {
    /// The block that speaks for this engine, if any does.
    pub fn branch(&self, release: &Release) -> Option<&Branch> {
        let fits =
            |branch: &&Branch| branch.selector.as_ref().map_or(branch.known_bug, |selector| selector.fits(release));
        self.branches.iter().find(fits).or_else(|| self.branches.iter().find(|branch| branch.selector.is_none()))
    }
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Validate,
    Plan(PlanOptions),
    Apply { options: PlanOptions, settles: bool },
    Destroy(PlanOptions),
    Import(Import),
    Query { generate: bool },
    Command(Invocation),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Normal,
    RefreshOnly,
    Destroy,
}

#[derive(Clone, Debug, Default)]
pub struct PlanOptions {
    pub mode: Mode,
    pub replace: Vec<String>,
    pub target: Vec<String>,
    pub invoke: Vec<String>,
    pub skip_refresh: bool,
    pub generate: bool,
}

#[derive(Clone, Debug)]
pub struct Import {
    /// Without one, the configuration has its own `import` blocks.
    pub address: Option<String>,
    pub by: ImportBy,
    /// Use the subcommand, not a block.
    pub by_command: bool,
    pub generate: bool,
    pub verify: bool,
    pub ignore: Vec<Path>,
    pub settles: bool,
}

/// `None` inside stands for what the object in state has.
#[derive(Clone, Debug)]
pub enum ImportBy {
    Id(Option<String>),
    Identity(Option<Value>),
}

#[derive(Clone, Debug)]
pub struct Invocation {
    /// At least one.
    pub args: Vec<String>,
    pub stdin: String,
    pub env: BTreeMap<String, String>,
}

impl StepKind {
    pub const NAMES: [&str; 7] = ["validate", "plan", "apply", "destroy", "import", "query", "command"];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Validate => "validate",
            Self::Plan(_) => "plan",
            Self::Apply { .. } => "apply",
            Self::Destroy(_) => "destroy",
            Self::Import(_) => "import",
            Self::Query { .. } => "query",
            Self::Command(_) => "command",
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

    pub fn is_init(&self) -> bool {
        matches!(self, Self::Command(command) if command.args[0] == "init")
    }

    /// Whether it generates configuration that later steps must not have.
    pub fn generates_only_to_look(&self) -> bool {
        matches!(self, Self::Plan(PlanOptions { generate: true, .. }) | Self::Query { generate: true })
    }

    /// Whether checks can look at this part of what the step shows.
    pub fn shows(&self, part: Part) -> bool {
        let is_command = matches!(self, Self::Command(_));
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
    pub fn requires(&self) -> Option<(&'static str, &'static str)> {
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
            _ => None,
        }
    }

    /// Reads the keys that belong to the kind with this name, one of [`Self::NAMES`].
    pub(super) fn read(name: &str, body: &mut Body) -> Self {
        match name {
            "validate" => Self::Validate,
            "plan" => Self::Plan(PlanOptions::read(body)),
            "apply" => Self::Apply { options: PlanOptions::read(body), settles: body.get("settles").unwrap_or(true) },
            "destroy" => Self::Destroy(PlanOptions { mode: Mode::Destroy, ..PlanOptions::read_scope(body) }),
            "import" => Self::Import(Import::read(body)),
            "query" => Self::Query { generate: body.get("generate").unwrap_or(false) },
            _ => Self::Command(Invocation::read(body)),
        }
    }
}

impl PlanOptions {
    /// The options of the plan that follows an apply with these.
    pub fn again(&self) -> Self {
        Self { mode: self.mode, target: self.target.clone(), ..Self::default() }
    }

    fn read(body: &mut Body) -> Self {
        let modes = [("normal", Mode::Normal), ("refresh-only", Mode::RefreshOnly), ("destroy", Mode::Destroy)];
        Self {
            mode: body.attribute("mode").and_then(|mode| mode.choice(&modes)).unwrap_or_default(),
            replace: body.get("replace").unwrap_or_default(),
            invoke: body.get("invoke").unwrap_or_default(),
            generate: body.get("generate").unwrap_or(false),
            ..Self::read_scope(body)
        }
    }

    fn read_scope(body: &mut Body) -> Self {
        let target = body.get("target").unwrap_or_default();
        Self { target, skip_refresh: body.get("refresh") == Some(false), ..Self::default() }
    }
}

impl Import {
    fn read(body: &mut Body) -> Self {
        let methods = [("block", false), ("command", true)];
        let by_command = body.attribute("method").and_then(|method| method.choice(&methods)).unwrap_or(false);
        let (address, id, identity) = (body.get("address"), body.get("id"), body.get::<Value>("identity"));
        let generate = body.get("generate").unwrap_or(false);
        let conflict = if id.is_some() && identity.is_some() {
            Some("an import takes `id` or `identity`, not both")
        } else if identity.as_ref().is_some_and(|identity| identity.entries().is_none() && *identity != true.into()) {
            Some("`identity` is an object, or `true` for the one in state")
        } else if address.is_none() && (id.is_some() || identity.is_some() || by_command) {
            Some("this import needs `address`")
        } else if by_command && (identity.is_some() || generate) {
            Some("the `import` command takes no identity and generates nothing; leave out `method`")
        } else {
            None
        };
        conflict.into_iter().for_each(|conflict| body.report(body.at.problem(conflict)));
        Self {
            address,
            by: identity
                .map_or(ImportBy::Id(id), |given| ImportBy::Identity(Some(given).filter(|v| v.entries().is_some()))),
            by_command,
            generate,
            verify: body.get("verify").unwrap_or(true),
            ignore: body.attribute("ignore").and_then(|paths| paths.each_parsed()).unwrap_or_default(),
            settles: body.get("settles").unwrap_or(true),
        }
    }
}

impl Invocation {
    fn read(body: &mut Body) -> Self {
        let args = body.require("args").and_then(|args| {
            args.get::<Vec<String>>().inspect(|list| {
                if list.is_empty() {
                    args.refuse("`args` must name a subcommand, as in `[\"state\", \"list\"]`");
                }
            })
        });
        Self {
            args: args.unwrap_or_default(),
            stdin: body.get("stdin").unwrap_or_default(),
            env: body.get("env").unwrap_or_default(),
        }
    }
}
