//! Runs derived scenarios on one engine.

use tfcorner_exec::engine::Engine;
use tfcorner_exec::{Execution, Goal, Options};
use tfcorner_model::results::Verdict;
use tfcorner_model::scenario::Scenario;

use super::base::Base;
use super::target::Target;
use super::variant::{CaseFiles, Variant};
use crate::exit::Fatal;
use crate::findings::Launcher;

#[derive(Clone, Copy)]
pub struct Observer<'a> {
    pub base: &'a Base,
    pub engine: &'a Engine,
    pub launcher: &'a Launcher,
    pub jobs: usize,
}

/// One variant, and what came of it.
pub struct Trial {
    pub files: CaseFiles,
    pub scenario: Scenario,
    pub execution: Execution,
}

impl Observer<'_> {
    pub fn options(&self) -> Options {
        Options { goal: Goal::Observe { text: false, replan: true }, ..self.launcher.options.clone() }
    }

    pub fn observe(&self, scenario: &Scenario, options: &Options) -> Result<Execution, Fatal> {
        self.launcher.execute(scenario, self.engine, options)
    }

    pub fn try_variant(&self, target: &Target, variant: &Variant, options: &Options) -> Result<Trial, Fatal> {
        self.try_files(variant.files(self.base, target), options)
    }

    pub fn try_files(&self, files: CaseFiles, options: &Options) -> Result<Trial, Fatal> {
        let scenario = self.base.read(files.draft(self.base))?;
        Ok(Trial { execution: self.observe(&scenario, options)?, files, scenario })
    }
}

/// Why a run could not be judged, if it could not.
pub fn halt_of(execution: &Execution) -> Option<Fatal> {
    let (Verdict::Error, Some(cause)) = (execution.verdict, execution.details.cause) else { return None };
    Some(tfcorner_exec::Halt::Unjudged(cause, execution.details.reason.clone().unwrap_or_default()).into())
}
