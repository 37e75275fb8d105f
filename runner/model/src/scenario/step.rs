//! One step of a scenario, and which of its blocks speaks for an engine.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use tfcorner_proto::value::Value;
use tfcorner_provider::Rpc;

use super::derived::{Derived, Input};
use super::kind::{Import, ImportBy, Script, StepKind};
use crate::check::{Checks, Part};
use crate::config::Config;
use crate::diagnostic::Phase;
use crate::engine::{Release, Selector, Spec};
use crate::observation::{Needs, Observation};
use crate::problem::Problem;
use crate::providers::Declarations;
use crate::source::Span;
use crate::tree::File;

/// One thing to have an engine do, with what is expected of it.
#[derive(Clone, Debug)]
pub struct Step {
    /// No other step of the scenario has it.
    pub name: String,
    /// The block's header; empty for a step that is not written.
    pub at: Span,
    /// What it does.
    pub kind: StepKind,
    /// The values of the root's variables.
    pub variables: BTreeMap<String, Value>,
    /// The inputs that are known only once earlier steps have run. [`Self::resolved`] fills them in.
    pub derived: Vec<(Input, Derived)>,
    /// The files that it writes or, for `None`, removes before it runs, by their paths in the scenario.
    pub files: BTreeMap<String, Option<File>>,
    /// The time that passes before it runs.
    pub wait: Duration,
    /// The configuration in force, with the files that steps have given so far.
    pub config: Arc<Config>,
    /// The engine for this step, in place of the case's.
    pub engine: Option<Spec>,
    /// How often it is tried, for an intermittent bug.
    pub attempts: u64,
    /// The limit for each launch, in place of the run's.
    pub timeout: Option<Duration>,
    /// The call during which the engine gets Ctrl-C.
    pub interrupt_during: Option<Rpc>,
    /// The providers as this step has them.
    pub providers: Declarations,
    /// The keys that only a stack's steps have.
    pub stack: StackOptions,
    /// Its `expect` and `known_bug` blocks, as written.
    pub branches: Vec<Branch>,
}

/// The keys that only a stack's steps have.
#[derive(Clone, Debug, Default)]
pub struct StackOptions {
    /// How often to plan and apply, at most, until nothing is deferred.
    pub rounds: Option<usize>,
    /// What the apply is given, in place of the step's ephemeral variables.
    pub apply_variables: Option<BTreeMap<String, Value>>,
}

/// An `expect` or `known_bug` block.
#[derive(Clone, Debug)]
pub struct Branch {
    /// The block's header.
    pub at: Span,
    /// The engines that it is for; `None` for those that no other block is for.
    pub selector: Option<Selector>,
    /// Whether it describes a bug, and not what is right.
    pub known_bug: bool,
    /// What must hold.
    pub checks: Checks,
}

impl Branch {
    /// The checks of a block, or none at all where there is no block.
    pub fn checks_of(branch: Option<&Self>) -> &Checks {
        static NONE: LazyLock<Checks> = LazyLock::new(Checks::default);
        branch.map_or(&NONE, |branch| &branch.checks)
    }
}

impl Step {
    /// A step with no variables and no checks, which must therefore just succeed.
    pub fn new(name: impl Into<String>, kind: StepKind, config: Arc<Config>) -> Self {
        Self {
            name: name.into(),
            at: Span::none(),
            kind,
            variables: BTreeMap::new(),
            derived: Vec::new(),
            files: BTreeMap::new(),
            wait: Duration::ZERO,
            config,
            engine: None,
            attempts: 1,
            timeout: None,
            interrupt_during: None,
            providers: Declarations::default(),
            stack: StackOptions::default(),
            branches: Vec::new(),
        }
    }

    /// The step with its derived inputs filled in, from what the steps before it have shown.
    pub fn resolved(&self, earlier: &[(String, Observation)]) -> Result<Self, Problem> {
        let mut step = self.clone();
        for (input, derived) in std::mem::take(&mut step.derived) {
            let value = derived.value(earlier)?;
            let text = value.as_str().map(str::to_owned);
            match (input, &mut step.kind) {
                (Input::Variable(name), _) => drop(step.variables.insert(name, value)),
                (Input::Id, StepKind::Import(import)) => import.by = ImportBy::Id(text),
                (Input::Identity, StepKind::Import(import)) => import.by = ImportBy::Identity(Some(value)),
                (Input::Env(name), StepKind::Command(invocation) | StepKind::Script(Script { invocation, .. })) => {
                    invocation.env.insert(name, text.unwrap_or_default());
                }
                (input, kind) => return Err(self.at.problem(format!("a `{}` step has no {input:?}", kind.name()))),
            }
        }
        Ok(step)
    }

    /// The name under which the files of the step with this number, from 1, are shown and exported.
    pub fn files_dir(number: usize) -> String {
        format!("step-{number}.files")
    }

    /// The block that speaks for this engine: the first whose selector fits, else a `known_bug` with none, else an
    /// `expect` with none.
    pub fn branch(&self, release: &Release) -> Option<&Branch> {
        let fits = |branch: &&Branch| branch.selector.as_ref().is_some_and(|selector| selector.fits(release));
        let plain_bug = || self.branches.iter().find(|branch| branch.selector.is_none() && branch.known_bug);
        self.branches.iter().find(fits).or_else(plain_bug).or_else(|| self.plain_expectation())
    }

    /// The `expect` block with no selector, which says what is right on every engine.
    pub fn plain_expectation(&self) -> Option<&Branch> {
        self.branches.iter().find(|branch| branch.selector.is_none() && !branch.known_bug)
    }

    /// Whether it has `expect` blocks, yet no block speaks for this engine.
    pub fn is_silent_on(&self, release: &Release) -> bool {
        self.branch(release).is_none() && self.branches.iter().any(|branch| !branch.known_bug)
    }

    /// The engines that can run it, and what the others lack; `None` if all can.
    pub fn requires(&self) -> Option<(Selector, &'static str)> {
        let (selector, feature) = match self.config.is_stack {
            true => ("terraform >= 1.13", "the `rpcapi` command, which stacks need"),
            false => self.kind.requires()?,
        };
        Some((selector.parse().expect("our own selectors are valid"), feature))
    }

    /// What it must observe so that `checks` can be judged.
    pub fn needs(&self, checks: &Checks) -> Needs {
        let of = |part| checks.values.iter().filter(move |check| check.key.part() == part && !check.replan);
        let any = |part| of(part).next().is_some();
        let has_target = self.kind.plan_options().is_some_and(|options| !options.target.is_empty());
        Needs {
            plan: any(Part::Plan) || has_target || checks.filters().next().is_some(),
            replan: self.kind.settles() || checks.has_replan(),
            text: any(Part::Text) || checks.snapshot.is_some(),
            stored_plan: any(Part::StoredPlan),
            stored_state: any(Part::StoredState),
            files: of(Part::Files).map(|check| check.label.clone()).collect(),
        }
    }

    /// The phases that it can go through when it is judged by `checks`.
    pub fn phases(&self, checks: &Checks) -> Vec<Phase> {
        let own: &[_] = match &self.kind {
            StepKind::Validate => &[Phase::Validate],
            StepKind::Plan(_) => &[Phase::Plan],
            StepKind::Import(Import { by_command: true, .. }) => &[Phase::Command, Phase::Apply],
            StepKind::Import(Import { address: Some(_), .. }) => &[Phase::Command, Phase::Plan, Phase::Apply],
            StepKind::Apply { .. } | StepKind::Destroy(_) | StepKind::Import(_) => &[Phase::Plan, Phase::Apply],
            StepKind::Query { .. } => &[Phase::Query],
            StepKind::Command(_) | StepKind::Script(_) => &[Phase::Command],
        };
        let inits = !self.config.is_stack && self.config.surveys().any(|survey| survey.needs_init);
        let (init, replan) = (inits.then_some(Phase::Init), self.needs(checks).replan.then_some(Phase::Replan));
        init.into_iter().chain(own.iter().copied()).chain(replan).collect()
    }
}
