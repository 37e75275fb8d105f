//! The one scenario that a triage command works on.

use std::path::Path;

use tfcorner_exec::Context;
use tfcorner_hcl::scenario::Draft;
use tfcorner_model::problem::{Problem, Problems};
use tfcorner_model::scenario::{FILE_NAME, Scenario};

use crate::exit::Fatal;
use crate::suite::{Overrides, Suite, admit, scenarios};

pub struct ChosenScenario {
    pub draft: Draft,
    /// It has passed its vetting.
    pub scenario: Scenario,
    overrides: Overrides,
}

impl ChosenScenario {
    /// The scenario at `path`, or the only one below it whose name contains `filter`.
    pub fn load(path: &Path, filter: Option<&str>, overrides: &Overrides, context: &Context) -> Result<Self, Fatal> {
        let mut suite = Suite::find(&[path.to_owned()])?;
        let is_given = |dir: &Path| path.canonicalize().is_ok_and(|path| path == dir || path == dir.join(FILE_NAME));
        if suite.places.first().is_some_and(|place| is_given(&place.dir)) {
            suite.places.truncate(1);
        }
        let mut found = suite.load(&Vec::from_iter(filter.map(str::to_owned)), overrides, &context.cancellation)?;
        if found.iter().any(|scenario| filter.is_some() && scenario.row.as_deref() == filter) {
            found.retain(|scenario| scenario.row.as_deref() == filter);
        }
        let scenario = match <[Scenario; 1]>::try_from(found) {
            Ok([scenario]) => scenario,
            Err(found) if found.is_empty() => {
                let named = filter.map_or(String::new(), |filter| format!(" whose name contains `{filter}`"));
                let message = format!(
                    "`{}` holds no scenario{named}: a scenario is a directory with a `{FILE_NAME}`, or with `*.tf` files",
                    path.display()
                );
                return Err(Fatal::nothing_ran(message));
            }
            Err(found) => {
                return Err(Fatal::usage(format!(
                    "`{}` holds {} scenarios, such as `{}` and `{}`; choose one by its path, or with `--filter`",
                    path.display(),
                    found.len(),
                    found[0].name,
                    found[1].name
                )));
            }
        };
        overrides.check_used(std::slice::from_ref(&scenario))?;
        admit(&scenario)?;
        let draft = Draft::read(&scenario.place).map_err(Problems::from)?;
        Ok(Self { draft, scenario, overrides: overrides.clone() })
    }

    /// A scenario with no rows that is not on disk.
    pub fn of(draft: Draft) -> Result<Self, Problems> {
        let scenario = scenarios(draft.clone(), &[])?.pop().ok_or_else(|| Problem::new("the scenario has no steps"))?;
        admit(&scenario).map(|()| Self { draft, scenario, overrides: Overrides::default() })
    }

    /// What this scenario is once its files are those of `draft`, vetted anew.
    pub fn variant(&self, draft: Draft) -> Result<Scenario, Problems> {
        let mut rows = self.overrides.scenarios(draft)?.into_iter();
        let scenario = rows.find(|scenario| scenario.row == self.scenario.row);
        let scenario = scenario.ok_or_else(|| Problem::new("the scenario has lost its row"))?;
        admit(&scenario).map(|()| scenario)
    }
}
