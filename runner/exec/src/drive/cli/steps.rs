//! Runs the commands of a step, with as few launches as its checks allow.

use std::fs;

use tfcorner_judge::step::unexpected_import_changes;
use tfcorner_model::diagnostic::Phase;
use tfcorner_model::observation::{Plan, Printed};
use tfcorner_model::scenario::{Invocation, Mode, PlanOptions, StepKind};

use super::launch::Run;
use super::test_runs;
use crate::commands::{self, GENERATED, StepCommand};
use crate::drive::step_context::StepContext;
use crate::halt::Halt;
use crate::observe::planfile;

/// What an `import` step has learnt from the state.
#[derive(Clone, Copy)]
pub(super) struct Importing<'a> {
    pub id: &'a str,
    pub is_in_state: bool,
}

impl Run<'_> {
    pub fn run_commands(&mut self, importing: Option<Importing>) -> Result<(), Halt> {
        let StepContext { step, needs, .. } = self.context;
        if let StepKind::Destroy(options) = &step.kind
            && !needs.plan
            && !needs.text
            && !needs.stored_plan
        {
            let args =
                [StepCommand::Apply.arguments(&["-json", "-auto-approve"]), commands::plan_flags(options)].concat();
            self.seen.applied = self.launch(Phase::Plan, &args, &["apply", "destroy"])?.is_some();
            return Ok(());
        }
        let commands = commands::of_step(&step.kind, needs.replan);
        for (index, command) in commands.iter().enumerate() {
            let is_planned_again = matches!(commands.get(index + 1), Some(StepCommand::Plan(_)));
            self.run_command(command, importing, is_planned_again)?;
            if self.seen.failed() || self.must_not_apply() {
                break;
            }
        }
        Ok(())
    }

    fn must_not_apply(&self) -> bool {
        let changes = |plan| !unexpected_import_changes(self.context.checks, plan).is_empty();
        matches!(self.context.step.kind, StepKind::Import(_)) && self.seen.plan.as_ref().is_some_and(changes)
    }

    fn run_command(
        &mut self,
        command: &StepCommand,
        importing: Option<Importing>,
        is_planned_again: bool,
    ) -> Result<(), Halt> {
        let (phase, for_people) = (command.phase(), command.arguments(&["-no-color"]));
        match command {
            StepCommand::Validate => {
                self.launch(phase, &command.arguments(&["-json"]), &["validate"])?;
                self.capture_text(phase, &for_people)?;
            }
            StepCommand::Forget(_) => {
                if importing.is_some_and(|importing| importing.is_in_state) {
                    self.launch(phase, &for_people, &[])?;
                }
            }
            StepCommand::Plan(options) => {
                let plan = self.save_plan(command, options)?;
                if plan.is_none() || !is_planned_again {
                    self.seen.plan = plan;
                    self.capture_plan(options)?;
                }
            }
            StepCommand::Apply => {
                let args = command.arguments(&["-json", &self.private(Phase::Plan.name())]);
                self.seen.applied = self.launch(phase, &args, &["apply", "destroy"])?.is_some();
            }
            StepCommand::Import(_) => {
                let args = [for_people, Vec::from_iter(importing.map(|importing| importing.id.to_owned()))].concat();
                let ended = self.launch(phase, &args, &[])?;
                self.seen.applied = ended.is_some();
                self.seen.text = ended.map(|ended| ended.output.stdout);
            }
            StepCommand::Replan(options) => self.seen.replan = self.save_plan(command, options)?,
            StepCommand::Query(generate) => {
                if let Some(ended) = self.launch(phase, &command.arguments(&["-json"]), &[])? {
                    self.seen.lists = self.read_lists(ended.stream.lists)?;
                }
                // Under `-json` the engine leaves the file to whoever reads the stream.
                if *generate && !self.seen.failed() && !fs::exists(self.context.workspace.cwd().join(GENERATED))? {
                    self.again(|run| run.launch(phase, &for_people, &[]))?;
                }
            }
            StepCommand::Other(invocation) => self.invoke(invocation)?,
        }
        Ok(())
    }

    fn save_plan(&mut self, command: &StepCommand, options: &PlanOptions) -> Result<Option<Plan>, Halt> {
        let (phase, file) = (command.phase(), self.private(command.phase().name()));
        // An engine that writes no plan must not have an earlier step's taken for it.
        self.context.workspace.remove(&file)?;
        if self.launch(phase, &command.arguments(&["-json", &format!("-out={file}")]), &["plan"])?.is_none() {
            return Ok(None);
        }
        Ok(self.read_plan(phase, &file)?.map(|plan| Plan { refresh_only: options.mode == Mode::RefreshOnly, ..plan }))
    }

    /// Gets the other forms of the plan that the checks need, or the text of its errors.
    fn capture_plan(&mut self, options: &PlanOptions) -> Result<(), Halt> {
        if self.seen.plan.is_none() {
            // A plan that fails may have generated its file, and an engine will not write over that.
            if options.generate && self.context.needs.text && !self.seen.died() {
                self.context.workspace.remove(GENERATED)?;
            }
            return self.capture_text(Phase::Plan, &StepCommand::Plan(options.clone()).arguments(&["-no-color"]));
        }
        let file = self.private(Phase::Plan.name());
        if self.context.needs.stored_plan {
            self.seen.stored_plan = Some(planfile::contents(&self.context.workspace.inside(&file)?)?);
        }
        self.capture_text(Phase::Plan, &["show", "-no-color", &file])
    }

    /// Launches once more for the text that a person would read, if that is needed.
    fn capture_text<S: AsRef<str>>(&mut self, phase: Phase, args: &[S]) -> Result<(), Halt> {
        if !self.context.needs.text || self.seen.died() {
            return Ok(());
        }
        let ended = self.again(|run| run.start(phase, run.command(args)?, ""))?;
        self.seen.text = Some(ended.output.stdout + &ended.output.stderr);
        Ok(())
    }

    fn invoke(&mut self, Invocation { args, stdin, env, .. }: &Invocation) -> Result<(), Halt> {
        let mut launch = self.command(args)?;
        launch.command.env("TF_CLI_ARGS", "-no-color").envs(env);
        let output = self.start(Phase::Command, launch, stdin)?.output;
        self.seen.text = Some([&*output.stdout, &output.stderr].concat());
        if self.context.scenario.of_module.is_some() {
            self.seen.test_runs = test_runs::read(&output.stdout);
        }
        self.seen.command = Some(Printed { exit_code: output.code(), stdout: output.stdout, stderr: output.stderr });
        Ok(())
    }

    fn private(&self, name: &str) -> String {
        self.context.workspace.private(name).to_string_lossy().into_owned()
    }
}
