//! Whether a scenario that the user already has shows a finding.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tfcorner_exec::engine::Engine;
use tfcorner_exec::{Cancellation, Execution, Goal};
use tfcorner_judge::step::Judge;
use tfcorner_model::results::Verdict;
use tfcorner_model::scenario::Scenario;

use super::finding::Finding;
use super::launcher::Launcher;
use crate::exit::Fatal;
use crate::suite::{Overrides, Suite, admit};

/// The file in which a scenario says which findings it stands for.
pub(super) const CAUSES_FILE: &str = "finding.json";

#[derive(Deserialize, Serialize)]
pub(super) struct Causes {
    pub format_version: u32,
    /// Each as [`Finding::key`] gives it.
    pub causes: Vec<String>,
}

#[derive(Default)]
pub struct Known {
    scenarios: Vec<(Scenario, Vec<String>)>,
    /// By the scenario's position and the engine's path.
    runs: Mutex<BTreeMap<(usize, PathBuf), Arc<Execution>>>,
}

impl Known {
    /// The scenarios under `paths`. An empty directory has none, which is how a list of known bugs begins.
    pub fn load(paths: &[PathBuf], overrides: &Overrides, cancellation: &Cancellation) -> Result<Self, Fatal> {
        let is_empty = |path: &&PathBuf| path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        let paths: Vec<_> = paths.iter().filter(|path| !is_empty(path)).cloned().collect();
        if paths.is_empty() {
            return Ok(Self::default());
        }
        Self::of(Suite::find(&paths)?.load(&[], overrides, cancellation)?)
    }

    pub fn of(scenarios: Vec<Scenario>) -> Result<Self, Fatal> {
        let can_show = |scenario: &Scenario| {
            scenario.steps.iter().flat_map(|step| &step.branches).any(|branch| branch.known_bug)
                && scenario.steps.iter().all(|step| step.engine.is_none())
        };
        let with_causes = |scenario: Scenario| causes_of(&scenario).map(|causes| (scenario, causes));
        let scenarios = scenarios.into_iter().filter(can_show).map(with_causes).collect::<Result<_, _>>()?;
        Ok(Self { scenarios, runs: Mutex::default() })
    }

    /// Drops those that could change an object, for a command that has not been allowed to.
    pub fn keep_only_those_that_plan(&mut self) {
        self.scenarios.retain(|(scenario, _)| !scenario.steps.iter().any(|step| step.kind.may_change_state()));
    }

    /// The name of a scenario that shows its known bug on `engine`, and has the finding's cause: it says so, or it has
    /// the finding's ingredients and ends with its symptom. `shown` is the finding's own scenario.
    pub(super) fn showing(
        &self,
        finding: &Finding,
        shown: &Scenario,
        engine: &Engine,
        launcher: &Launcher,
    ) -> Result<Option<&str>, Fatal> {
        for (index, (scenario, causes)) in self.scenarios.iter().enumerate() {
            let says_so = causes.contains(&finding.key());
            let may_show = says_so || (causes.is_empty() && has_ingredients(scenario, finding));
            if !may_show {
                continue;
            }
            admit(scenario)?;
            let key = (index, engine.path.clone());
            let earlier = self.runs.lock().get(&key).cloned();
            let run = match earlier {
                Some(run) => run,
                None => Arc::new(launcher.run(scenario, engine, Goal::Verdict)?),
            };
            self.runs.lock().insert(key, Arc::clone(&run));
            if run.verdict == Verdict::KnownBug && (says_so || ends_like(&run, shown, engine)) {
                return Ok(Some(&scenario.name));
            }
        }
        Ok(None)
    }
}

fn causes_of(scenario: &Scenario) -> Result<Vec<String>, Fatal> {
    let Some(text) = scenario.tree.files.get(CAUSES_FILE).and_then(|file| file.text()) else { return Ok(Vec::new()) };
    let unreadable = |error| {
        Fatal::usage(format!("cannot read `{}/{CAUSES_FILE}`: {error}; mend or delete it", scenario.place.shown))
    };
    Ok(serde_json::from_str::<Causes>(&text).map_err(unreadable)?.causes)
}

fn has_ingredients(scenario: &Scenario, finding: &Finding) -> bool {
    let files = scenario.tree.files.values().filter_map(|file| file.text());
    let texts: Vec<_> = files.chain(scenario.source.iter().map(|source| source.text.as_str().into())).collect();
    !finding.ingredients.is_empty()
        && finding.ingredients.iter().all(|ingredient| texts.iter().any(|text| text.contains(ingredient)))
}

/// Whether the `known_bug` block of `shown` holds for the last step of the run.
fn ends_like(run: &Execution, shown: &Scenario, engine: &Engine) -> bool {
    let step = shown.steps.iter().find(|step| step.branches.iter().any(|branch| branch.known_bug));
    step.zip(run.observations.last()).is_some_and(|(step, (_, seen))| {
        Judge::new(shown, step, &engine.release, seen, &[], &run.secrets).judge().verdict == Verdict::KnownBug
    })
}
