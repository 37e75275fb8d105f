//! Readies the working directory for a step: its variables, and its modules, without `init` where that can be done.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::arguments::{self, VARIABLES};
use super::launch::Run;
use crate::config::{Files, Tree, tree};
use crate::drive::Halt;
use crate::results::Phase;
use crate::scenario::StepKind;

const MODULES: &str = ".terraform/modules";

impl Run<'_> {
    pub fn write_variables(&self) -> Result<(), Halt> {
        let (path, variables) = (self.turn.workspace.cwd().join(VARIABLES), &self.turn.step.variables);
        if variables.is_empty() {
            return Ok(self.turn.workspace.remove(path)?);
        }
        Ok(fs::write(path, arguments::variables(variables).map_err(Halt::scenario)?)?)
    }

    /// Whether the step can go on.
    pub fn prepare(&mut self) -> Result<bool, Halt> {
        let config = &self.turn.step.config;
        let survey = config.survey(self.turn.engine.release.product);
        let dir = self.turn.workspace.cwd().join(MODULES);
        if !survey.needs_init {
            if !survey.modules.is_empty() {
                let calls = survey.modules.iter().map(
                    |call| json!({ "Key": call.key, "Source": call.source, "Dir": tree::relative(&config.root, &call.dir) }),
                );
                let modules: Vec<_> =
                    [json!({ "Key": "", "Source": "", "Dir": "." })].into_iter().chain(calls).collect();
                fs::create_dir_all(&dir)?;
                fs::write(dir.join("modules.json"), json!({ "Modules": modules }).to_string())?;
            }
            return Ok(true);
        }
        let before = self.seen.diagnostics.len();
        if self.launch(Phase::Init, &["init", "-no-color"], &[])?.is_some() {
            return self.vet_downloads(&dir).map(|()| true);
        }
        // A step that is itself `init` is there to see that failure for itself.
        let is_init = matches!(&self.turn.step.kind, StepKind::Command(command) if command.args[0] == "init");
        if is_init {
            self.seen.diagnostics.truncate(before);
            (self.seen.crash, self.seen.timeout) = (None, None);
        }
        Ok(is_init)
    }

    /// Leave to download modules is not leave for all that they might do.
    fn vet_downloads(&self, dir: &Path) -> Result<(), Halt> {
        let vet = || {
            let requests = Files::new(Tree::read(dir, MODULES)?, MODULES, false)?.requests()?;
            self.turn.scenario.permit(requests.iter())
        };
        if fs::exists(dir)? { vet().map_err(|problems| Halt::scenario(problems.to_string())) } else { Ok(()) }
    }
}
