//! The scenarios of one command: found under the user's paths or in the binary, read, and vetted.

mod local_modules;
mod overrides;
mod stand_ins;
mod test_runs;
#[cfg(test)]
mod tests;
mod vetted;

use std::collections::BTreeMap;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use local_modules::LocalModule;
pub use overrides::Overrides;
pub use stand_ins::StandIns;
pub use test_runs::TestRuns;
use tfcorner_exec::scratch::ScratchDir;
use tfcorner_exec::{Cancellation, Context, pool};
use tfcorner_hcl::discover::{self, FindError};
use tfcorner_hcl::repository;
use tfcorner_hcl::scenario::Reading;
use tfcorner_model::problem::{Problem, Problems};
use tfcorner_model::scenario::{FILE_NAME, Place, Scenario};
use tfcorner_model::tree::Tree;
pub use vetted::{admit, admit_each, scenarios};

use crate::exit::Fatal;

/// The scenario directories of one command.
pub struct Suite {
    pub places: Vec<Arc<Place>>,
    /// For a module's repository of which only some directories were asked for, their paths in it.
    parts: BTreeMap<PathBuf, Vec<String>>,
    _unpacked: Option<ScratchDir>,
}

impl Suite {
    /// Searches `paths`; with none, takes the bundled suite.
    pub fn find(paths: &[PathBuf]) -> Result<Self, Fatal> {
        if paths.is_empty() {
            return Self::bundled();
        }
        let mut suite = Self { places: Vec::new(), parts: BTreeMap::new(), _unpacked: None };
        for place in places(paths)? {
            match repository::around(&place) {
                Some((repository, part)) => suite.add_part(repository, part),
                None => suite.places.push(Arc::new(place)),
            }
        }
        Ok(suite)
    }

    /// Places come in the order of their paths, so a repository that is wanted whole is there already.
    fn add_part(&mut self, repository: Place, part: String) {
        if let Some(parts) = self.parts.get_mut(&repository.dir) {
            parts.push(part);
        } else if self.places.iter().all(|place| place.dir != repository.dir) {
            self.parts.insert(repository.dir.clone(), vec![part]);
            self.places.push(Arc::new(repository));
        }
    }

    /// Whether only some directories of this place were asked for.
    pub fn is_partial(&self, place: &Place) -> bool {
        self.parts.contains_key(&place.dir)
    }

    /// The scenarios of a place that were asked for.
    fn read(&self, place: &Arc<Place>, overrides: &Overrides, context: &Context) -> Result<Vec<Scenario>, Problems> {
        let mut rows = overrides.scenarios_as(Reading::InParts, overrides.draft(place, context)?)?;
        let Some(parts) = self.parts.get(&place.dir) else { return Ok(rows) };
        let is_in = |scenario: &Scenario, part: &String| {
            scenario.of_module.is_some() && Path::new(&scenario.steps[0].config.root).starts_with(part)
        };
        rows.retain(|scenario| parts.iter().any(|part| is_in(scenario, part)));
        if rows.is_empty() {
            let (part, shown) = (&parts[0], &place.shown);
            let problem = Problem::new(format!("`{part}` calls a module outside it, and is no scenario of `{shown}`"));
            return Err(problem.help(format!("run `{shown}`; `tfcorner list {shown}` shows what that holds")).into());
        }
        Ok(rows)
    }

    fn bundled() -> Result<Self, Fatal> {
        let unpacked = ScratchDir::new()?;
        tfcorner_hcl::directory::write(&bundled_files()?, unpacked.path())?;
        let bundled =
            |place: Place| Arc::new(Place { shown: format!("scenarios/{}", place.name), bundled: true, ..place });
        let places = places(&[unpacked.path().to_owned()])?.into_iter().map(bundled).collect();
        Ok(Self { places, parts: BTreeMap::new(), _unpacked: Some(unpacked) })
    }

    /// The scenarios whose names contain any of `filters`, or all if there are none.
    pub fn load(
        &self,
        filters: &[String],
        overrides: &Overrides,
        cancellation: &Cancellation,
    ) -> Result<Vec<Scenario>, Fatal> {
        let mut context = Context::default();
        context.cancellation = cancellation.clone();
        let wanted = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
        let read = |place: &Arc<Place>| {
            let panicked = |_| {
                Err(Problem::new(format!("tfcorner itself panicked on `{}`; please report it", place.shown)).into())
            };
            catch_unwind(AssertUnwindSafe(|| self.read(place, overrides, &context))).unwrap_or_else(panicked)
        };
        let loaded = pool::map(&self.places, pool::cores(), cancellation, read);
        let (mut scenarios, mut problems) = (Vec::new(), Problems::default());
        for (place, loaded) in self.places.iter().zip(loaded) {
            match loaded.ok_or_else(Fatal::interrupted)? {
                Ok(rows) => scenarios.extend(rows.into_iter().filter(|scenario| wanted(&scenario.name))),
                Err(found) if wanted(&place.name) || filters.iter().any(|filter| may_name_row(place, filter)) => {
                    problems.0.extend(found.0);
                }
                Err(_) => {}
            }
        }
        Ok(problems.or(scenarios)?)
    }
}

#[cfg(feature = "bundled-suite")]
fn bundled_files() -> Result<Tree, Fatal> {
    let file = |(path, bytes): &(&str, &[u8])| ((*path).to_owned(), tfcorner_model::tree::File::new(*bytes));
    Ok(tfcorner_scenarios::FILES.iter().map(file).collect())
}

#[cfg(not(feature = "bundled-suite"))]
fn bundled_files() -> Result<Tree, Fatal> {
    Err(Fatal::usage("this build has no bundled suite; give a path, such as `scenarios`"))
}

fn places(paths: &[PathBuf]) -> Result<Vec<Place>, Fatal> {
    discover::find(paths).map_err(|error| match error {
        FindError::Invalid(problem) => Problems::from(problem).into(),
        FindError::Empty(path) => Fatal::nothing_ran(format!(
            "no scenario found under `{}`: a scenario is a directory with a `{FILE_NAME}`, or with `*.tf` files",
            path.display()
        )),
    })
}

/// Whether `filter` could pick a row of a scenario that cannot be read.
fn may_name_row(place: &Place, filter: &str) -> bool {
    let (scenario, row) = filter.split_once('[').unwrap_or(("", filter));
    let text = fs::read(place.dir.join(FILE_NAME)).unwrap_or_default();
    let is_its_row = |line: &str| line.trim_start().starts_with("row") && line.contains(row.trim_end_matches(']'));
    let is_its_part = !row.is_empty() && place.dir.join(row.trim_end_matches(']')).exists();
    place.name.ends_with(scenario) && (is_its_part || String::from_utf8_lossy(&text).lines().any(is_its_row))
}
