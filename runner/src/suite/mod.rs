//! The scenarios of one command: found under the user's paths or in the binary, read, and vetted.

mod overrides;
#[cfg(test)]
mod tests;
mod vetted;

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

pub use overrides::Overrides;
use tfcorner_exec::scratch::ScratchDir;
use tfcorner_exec::{Cancellation, pool};
use tfcorner_hcl::discover::{self, FindError};
use tfcorner_hcl::scenario::Draft;
use tfcorner_model::problem::{Problem, Problems};
use tfcorner_model::scenario::{FILE_NAME, Place, Scenario};
use tfcorner_model::tree::Tree;
pub use vetted::{admit, scenarios};

use crate::exit::Fatal;

/// The scenario directories of one command.
pub struct Suite {
    pub places: Vec<Arc<Place>>,
    _unpacked: Option<ScratchDir>,
}

impl Suite {
    /// Searches `paths`; with none, takes the bundled suite.
    pub fn find(paths: &[PathBuf]) -> Result<Self, Fatal> {
        if paths.is_empty() {
            return Self::bundled();
        }
        Ok(Self { places: places(paths)?.into_iter().map(Arc::new).collect(), _unpacked: None })
    }

    fn bundled() -> Result<Self, Fatal> {
        let unpacked = ScratchDir::new()?;
        tfcorner_hcl::directory::write(&bundled_files()?, unpacked.path())?;
        let bundled =
            |place: Place| Arc::new(Place { shown: format!("scenarios/{}", place.name), bundled: true, ..place });
        let places = places(&[unpacked.path().to_owned()])?.into_iter().map(bundled).collect();
        Ok(Self { places, _unpacked: Some(unpacked) })
    }

    /// The scenarios whose names contain any of `filters`, or all if there are none.
    pub fn load(
        &self,
        filters: &[String],
        overrides: &Overrides,
        cancellation: &Cancellation,
    ) -> Result<Vec<Scenario>, Fatal> {
        let wanted = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
        let read = |place: &Arc<Place>| {
            let panicked = |_| {
                Err(Problem::new(format!("tfcorner itself panicked on `{}`; please report it", place.shown)).into())
            };
            catch_unwind(AssertUnwindSafe(|| overrides.scenarios(Draft::read(place)?))).unwrap_or_else(panicked)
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
    place.name.ends_with(scenario) && String::from_utf8_lossy(&text).lines().any(is_its_row)
}
