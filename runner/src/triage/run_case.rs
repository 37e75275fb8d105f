//! Runs the cases that a search makes.

use std::path::Path;
use std::sync::Arc;

use tfcorner_exec::engine::Engine;
use tfcorner_exec::pool;
use tfcorner_hcl::directory;
use tfcorner_hcl::scenario::Draft;
use tfcorner_model::engine::Release;
use tfcorner_model::scenario::{FILE_NAME, Place};
use tfcorner_model::source::Source;

use super::complete::Case;
use super::configuration::tree_of;
use super::expectations::while_searching;
use super::search::Run;
use crate::chosen_scenario::ChosenScenario;
use crate::compare::{Depth, Sampler};
use crate::exit::Fatal;
use crate::report::progress;
use crate::suite::Overrides;

/// Makes scenarios of cases that are not on disk.
pub struct Loader<'a> {
    /// The name of the scenario, which is where it will be written.
    pub name: &'a str,
    /// Holds the files that a scenario reads from its own directory: schemas and a state.
    pub scratch: &'a Path,
    /// The user's own builds of providers.
    pub overrides: &'a Overrides,
}

impl Loader<'_> {
    /// The case with no expectations.
    pub fn load(&self, case: &Case) -> Result<ChosenScenario, Fatal> {
        directory::write(&tree_of(&case.outside_files()), self.scratch)?;
        let (name, dir) = (self.name.to_owned(), self.scratch.to_owned());
        let text = case.scenario_text(&|at| while_searching(case, at));
        let source = Some(Source::new(format!("{name}/{FILE_NAME}"), text));
        let place = Arc::new(Place { name: name.clone(), dir, shown: name, bundled: false });
        Ok(ChosenScenario::with(Draft { place, source, tree: tree_of(&case.files()) }, self.overrides)?)
    }
}

pub struct CaseRunner<'a> {
    pub loader: Loader<'a>,
    pub sampler: &'a Sampler,
    pub engines: &'a [Engine],
    /// Whether to get what a person would read, which costs a launch.
    pub reads_text: bool,
}

impl CaseRunner<'_> {
    pub fn engine(&self, release: &Release) -> &Engine {
        self.engines.iter().find(|engine| engine.release == *release).expect("only the given engines are tried")
    }

    pub fn run(&self, case: &Case, releases: &[Release]) -> Result<Vec<Run>, Fatal> {
        if releases.is_empty() {
            return Ok(Vec::new());
        }
        let scenario = match self.loader.load(case) {
            Ok(chosen) => chosen.scenario,
            Err(refusal) => return Ok(vec![Err(refusal); releases.len()]),
        };
        let (sampler, bar) = (self.sampler, progress(releases.len()));
        let depth = Depth { text: self.reads_text, ..sampler.full_depth() };
        let runs = pool::map(releases, sampler.jobs_for(&scenario), &sampler.context.cancellation, |release| {
            bar.set_message(release.to_string());
            let run = sampler.run(&scenario, self.engine(release), depth).map(|run| run.steps);
            bar.inc(1);
            run
        });
        bar.finish_and_clear();
        sampler.check()?;
        Ok(runs.into_iter().flatten().collect())
    }
}
