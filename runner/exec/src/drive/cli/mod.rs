//! Drives an engine through its command line, with as few launches as the checks allow.

mod import;
mod launch;
mod prepare;
mod read;
mod script;
mod steps;
mod test_runs;

use launch::Run;
use tfcorner_model::observation::Observation;
use tfcorner_model::scenario::{Import, StepKind};

use super::step_context::StepContext;
use crate::halt::Halt;

#[derive(Default)]
pub(super) struct Cli {
    /// The root and engine for which the working data is in place.
    prepared: Option<(String, std::path::PathBuf)>,
}

impl Cli {
    pub fn step(&mut self, context: &StepContext) -> Result<Observation, Halt> {
        let mut run = Run::new(context);
        run.write_variables()?;
        let restores = context.step.kind.restores_state();
        let before = if restores { run.state_text()? } else { None };
        let wanted = Some((context.step.config.root.clone(), context.engine.path.clone()));
        if !context.step.files.is_empty() {
            self.prepared = None;
        }
        if self.prepared == wanted || run.prepare()? {
            self.prepared = wanted;
            match &context.step.kind {
                StepKind::Import(import @ Import { address: Some(address), .. }) => run.import(import, address)?,
                StepKind::Script(script) => run.script(script)?,
                _ => run.run_commands(None)?,
            }
        }
        run.read_state_if_shown()?;
        match (restores, before) {
            (true, Some(before)) => context.workspace.write(context.workspace.state_file()?, before)?,
            (true, None) => context.workspace.remove(context.workspace.state_file()?)?,
            (false, _) => {}
        }
        Ok(run.seen)
    }
}
