//! Drives an engine through its command line, with as few launches as the checks allow.

pub mod arguments;
mod import;
mod launch;
mod prepare;
mod read;

use std::fs;

use arguments::GENERATED;
use launch::Run;

use super::{Driver, Halt, Turn};
use crate::observe::{Observation, Plan, Printed, planfile};
use crate::results::Phase;
use crate::scenario::{Invocation, Mode, PlanOptions, StepKind};

#[derive(Default)]
pub(super) struct Cli {
    /// The root and engine for which the working data is in place.
    prepared: Option<(String, std::path::PathBuf)>,
}

impl Driver for Cli {
    fn step(&mut self, turn: &Turn) -> Result<Observation, Halt> {
        let mut run = Run::new(turn);
        run.write_variables()?;
        let wanted = Some((turn.step.config.root.clone(), turn.engine.path.clone()));
        if self.prepared == wanted || run.prepare()? {
            self.prepared = wanted;
            run.carry_out()?;
        }
        run.read_state_if_shown()?;
        Ok(run.seen)
    }
}

impl Run<'_> {
    fn carry_out(&mut self) -> Result<(), Halt> {
        let needs = self.turn.needs;
        match &self.turn.step.kind {
            StepKind::Validate => {
                self.launch(Phase::Validate, &["validate", "-json"], &["validate"])?;
                self.capture_text(Phase::Validate, &["validate", "-no-color"])
            }
            StepKind::Plan(options) => self.plan(options, false),
            StepKind::Destroy(options) if !needs.plan && !needs.text && !needs.stored_plan => {
                let args = [vec!["apply".into(), "-json".into(), "-auto-approve".into()], arguments::of_plan(options)]
                    .concat();
                self.seen.applied = self.launch(Phase::Plan, &args, &["apply", "destroy"])?.is_some();
                Ok(())
            }
            StepKind::Apply { options, .. } | StepKind::Destroy(options) => self.plan_and_apply(options),
            StepKind::Import(import) => self.import(import),
            StepKind::Query { generate } => self.query(*generate),
            StepKind::Command(invocation) => self.invoke(invocation),
        }
    }

    fn plan_and_apply(&mut self, options: &PlanOptions) -> Result<(), Halt> {
        self.plan(options, true)?;
        if self.seen.plan.is_none() || self.seen.failed() {
            return Ok(());
        }
        let args = ["apply", "-json", &self.private("plan")];
        self.seen.applied = self.launch(Phase::Apply, &args, &["apply", "destroy"])?.is_some();
        self.replan(options)
    }

    fn replan(&mut self, options: &PlanOptions) -> Result<(), Halt> {
        if self.seen.applied && self.turn.needs.replan {
            self.seen.replan = self.save_plan(Phase::Replan, &options.again(), &[])?;
        }
        Ok(())
    }

    fn plan(&mut self, options: &PlanOptions, to_apply: bool) -> Result<(), Halt> {
        let generate = arguments::generating(options.generate);
        self.seen.plan = self.save_plan(Phase::Plan, options, generate.as_slice())?;
        // A plan that generated configuration was made without it, so only a second one shows that it is valid.
        if options.generate && to_apply && self.seen.plan.is_some() {
            self.seen.plan = self.save_plan(Phase::Plan, options, &[])?;
        }
        if self.seen.plan.is_some() {
            let file = self.private("plan");
            self.seen.stored_plan =
                self.turn.needs.stored_plan.then(|| planfile::contents(file.as_ref())).transpose()?;
            self.capture_text(Phase::Plan, &["show", "-no-color", &file])
        } else {
            self.capture_text(
                Phase::Plan,
                &[vec!["plan".into(), "-no-color".into()], arguments::of_plan(options)].concat(),
            )
        }
    }

    fn save_plan(&mut self, phase: Phase, options: &PlanOptions, extra: &[String]) -> Result<Option<Plan>, Halt> {
        let file = self.private(phase.name());
        // An engine that writes no plan must not have an earlier step's taken for it.
        self.turn.workspace.remove(&file)?;
        let args = [&["plan".into(), "-json".into(), format!("-out={file}")], &arguments::of_plan(options)[..], extra]
            .concat();
        if self.launch(phase, &args, &["plan"])?.is_none() {
            return Ok(None);
        }
        Ok(self.read_plan(phase, &file)?.map(|plan| Plan { refresh_only: options.mode == Mode::RefreshOnly, ..plan }))
    }

    /// Launches once more for the text that a person would read, if that is needed.
    fn capture_text<S: AsRef<str>>(&mut self, phase: Phase, args: &[S]) -> Result<(), Halt> {
        if !self.turn.needs.text || self.seen.crash.is_some() || self.seen.timeout.is_some() {
            return Ok(());
        }
        let ended = self.again(|run| run.start(phase, run.command(args), ""))?;
        self.seen.text = Some(ended.output.stdout + &ended.output.stderr);
        Ok(())
    }

    fn query(&mut self, generate: bool) -> Result<(), Halt> {
        let generate = arguments::generating(generate);
        let args = [&["query".into(), "-json".into()], generate.as_slice()].concat();
        if let Some(ended) = self.launch(Phase::Query, &args, &[])? {
            self.seen.lists = self.read_lists(ended.stream.lists)?;
        }
        // Under `-json` the engine leaves the file to whoever reads the stream.
        if generate.is_some() && !self.seen.failed() && !fs::exists(self.turn.workspace.cwd().join(GENERATED))? {
            let args = [&["query".into(), "-no-color".into()], generate.as_slice()].concat();
            self.again(|run| run.launch(Phase::Query, &args, &[]))?;
        }
        Ok(())
    }

    fn invoke(&mut self, Invocation { args, stdin, env }: &Invocation) -> Result<(), Halt> {
        let mut command = self.command(args);
        command.env("TF_CLI_ARGS", "-no-color").envs(env);
        let output = self.start(Phase::Command, command, stdin)?.output;
        self.seen.text = Some([&*output.stdout, &output.stderr].concat());
        self.seen.command = Some(Printed { exit_code: output.code(), stdout: output.stdout, stderr: output.stderr });
        Ok(())
    }

    fn private(&self, name: &str) -> String {
        self.turn.workspace.private(name).to_string_lossy().into_owned()
    }
}
