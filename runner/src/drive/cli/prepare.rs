//! Readies the working directory for a step: its variables, and its modules, without `init` where that can be done.

use std::{fs, io};

use serde_json::json;

use super::arguments::{self, VARIABLES};
use super::launch::Run;
use crate::config::{File, Files, Role, Tree, tree};
use crate::drive::Halt;
use crate::results::Phase;

const MANIFEST: &str = ".terraform/modules/modules.json";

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
        if !survey.needs_init {
            if !survey.modules.is_empty() {
                let calls = survey.modules.iter().map(
                    |call| json!({ "Key": call.key, "Source": call.source, "Dir": tree::relative(&config.root, &call.dir) }),
                );
                let modules: Vec<_> =
                    [json!({ "Key": "", "Source": "", "Dir": "." })].into_iter().chain(calls).collect();
                let cwd = self.turn.workspace.cwd();
                fs::create_dir_all(cwd.join(tree::parent(MANIFEST)))?;
                fs::write(cwd.join(MANIFEST), json!({ "Modules": modules }).to_string())?;
            }
            return Ok(true);
        }
        let before = self.seen.diagnostics.len();
        if self.launch(Phase::Init, &["init", "-no-color"], &[])?.is_some() {
            return self.vet_downloads().map(|()| true);
        }
        // A step that is itself `init` is there to see that failure for itself.
        let is_init = self.turn.step.kind.is_init();
        if is_init {
            self.seen.diagnostics.truncate(before);
            (self.seen.crash, self.seen.timeout) = (None, None);
        }
        Ok(is_init)
    }

    /// Leave to download modules is not leave for all that they might do.
    fn vet_downloads(&self) -> Result<(), Halt> {
        let workspace = self.turn.workspace;
        let manifest = workspace.read(MANIFEST)?.map(|text| serde_json::from_str(&text)).transpose();
        let manifest: serde_json::Value = manifest.map_err(io::Error::from)?.unwrap_or_default();
        let dirs = manifest["Modules"].as_array().into_iter().flatten().filter_map(|module| module["Dir"].as_str());
        let mut downloaded = Tree::default();
        for dir in dirs.filter(|dir| dir.starts_with(".terraform") || dir.starts_with('/')) {
            for entry in fs::read_dir(workspace.cwd().join(dir))? {
                let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
                if Role::of(&name.to_string_lossy()).is_some() && path.is_file() {
                    downloaded.0.insert(format!("{dir}/{}", name.display()), File::new(fs::read(path)?));
                }
            }
        }
        self.turn.hosting.serve_modules(&downloaded)?;
        let vet = || self.turn.scenario.permit(Files::new(downloaded, "", false)?.requests()?.iter());
        vet().map_err(|problems| Halt::scenario(problems.to_string().trim_start_matches("error: ")))
    }
}
