//! A private copy of a scenario, its providers and its state, from the first step to the cleanup.

use std::path::PathBuf;

use tfcorner_model::check::{Checks, Part};
use tfcorner_model::observation::{Needs, Observation};
use tfcorner_model::scenario::{Scenario, Step};
use tfcorner_provider::Protocol;

use super::cli::Cli;
use super::engine_command::admit_unconfined;
use super::stack::Stack;
use super::step_context::StepContext;
use crate::commands::GENERATED;
use crate::context::{Cancellation, Context};
use crate::engine::Engine;
use crate::halt::Halt;
use crate::options::Options;
use crate::providers::CaseProviders;
use crate::workspace::Workspace;

/// A case under way.
pub(crate) struct Session<'a> {
    scenario: &'a Scenario,
    options: &'a Options,
    cancellation: &'a Cancellation,
    cli: Cli,
    stack: Stack,
    providers: CaseProviders,
    workspace: Workspace,
}

/// What a case leaves behind.
#[derive(Debug, Default)]
pub(crate) struct Leftovers {
    pub kept: Option<PathBuf>,
    /// Why real objects may still exist.
    pub trouble: Option<String>,
}

impl<'a> Session<'a> {
    pub fn open(
        scenario: &'a Scenario,
        protocol: Protocol,
        options: &'a Options,
        context: &'a Context,
    ) -> Result<Self, Halt> {
        let workspace = Workspace::new(scenario)?;
        let providers = CaseProviders::start(scenario, protocol, options, context, &workspace);
        let cancellation = &context.cancellation;
        Ok(Self { scenario, options, cancellation, cli: Cli::default(), stack: Stack::default(), providers, workspace })
    }

    pub fn step(
        &mut self,
        step: &Step,
        engine: &Engine,
        checks: &Checks,
        mut needs: Needs,
    ) -> Result<Observation, Halt> {
        if !step.config.survey(engine.release.product).loads_root {
            return Err(Halt::scenario(format!(
                "{} would ignore every configuration file of step `{}`; rename the `.tofu` files, or set `requires = \"tofu\"`",
                engine.release, step.name
            )));
        }
        admit_unconfined(self.scenario, engine, &step.config.survey(engine.release.product).requests_unless_confined)?;
        self.workspace.enter(&step.config.root)?;
        self.workspace.give(step)?;
        if !self.cancellation.sleep(step.wait) {
            return Err(Halt::Interrupted);
        }
        self.providers.prepare(step, engine, &self.workspace)?;
        let Self { scenario, options, cancellation, ref workspace, ref providers, .. } = *self;
        // Calls and faults are told their phase launch by launch.
        needs.plan |= !options.saves_launches || providers.tells_phases_apart();
        needs.text |= !options.saves_launches && !step.config.is_stack && step.kind.shows(Part::Text);
        let (timeout, needs) = (step.timeout.unwrap_or(options.timeout), &needs);
        let context =
            StepContext { scenario, step, engine, checks, needs, options, timeout, cancellation, workspace, providers };
        let seen = if step.config.is_stack { self.stack.step(&context) } else { self.cli.step(&context) };
        providers.retire(providers.grace(timeout).unwrap_or_default());
        let mut seen = Observation { misfires: providers.misfires(step), ..seen? };
        seen.log += &providers.take_log();
        for name in &needs.files {
            if workspace.cwd().join(name).is_dir() {
                seen.files.insert(name.clone(), None);
            } else if let Some(text) = workspace.read(name)? {
                seen.files.insert(name.clone(), Some(text));
            }
        }
        if step.kind.generates_only_to_look() {
            workspace.remove(GENERATED)?;
        }
        Ok(seen)
    }

    /// The case's providers.
    pub fn providers(&self) -> &CaseProviders {
        &self.providers
    }

    /// Deletes what real providers have created. If any of it may be left, so is the working directory.
    pub fn close(self) -> Leftovers {
        drop(self.stack);
        let left = self.providers.close();
        let trouble = (!left.is_empty()).then(|| {
            // A stack's state is in no file.
            let state = self.workspace.state_file().ok().filter(|file| file.exists());
            let (what, path) = state.map_or(("working directory", self.workspace.cwd()), |file| ("state", file));
            format!("real objects may still exist; the {what} is kept at `{}`:\n{}", path.display(), left.join("\n"))
        });
        Leftovers { kept: (self.options.keep || trouble.is_some()).then(|| self.workspace.keep()), trouble }
    }
}
