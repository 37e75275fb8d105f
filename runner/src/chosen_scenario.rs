//! The one scenario that a triage command works on.

use std::path::Path;

use tfcorner_exec::Context;
use tfcorner_hcl::scenario::{Draft, Reading};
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
        // A module with tests is one scenario here, unless a part of it is asked for.
        if let ([place], None, [first, _, ..]) = (&suite.places[..], filter, &found[..])
            && first.of_module.is_some()
            && first.row.is_none()
            && !suite.is_partial(place)
        {
            found = overrides.scenarios(overrides.draft(place, context)?)?;
        }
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
        let draft = overrides.draft(&scenario.place, context)?;
        Ok(Self { draft, scenario, overrides: overrides.clone() })
    }

    /// A scenario with no rows that is not on disk.
    pub fn of(draft: Draft) -> Result<Self, Problems> {
        Self::last_of(scenarios(draft.clone(), &[])?, draft, Overrides::default())
    }

    /// The same, with what the command line says of every scenario.
    pub fn with(draft: Draft, overrides: &Overrides) -> Result<Self, Problems> {
        Self::last_of(overrides.scenarios(draft.clone())?, draft, overrides.clone())
    }

    fn last_of(mut rows: Vec<Scenario>, draft: Draft, overrides: Overrides) -> Result<Self, Problems> {
        let scenario = rows.pop().ok_or_else(|| Problem::new("the scenario has no steps"))?;
        admit(&scenario).map(|()| Self { draft, scenario, overrides })
    }

    /// What this scenario is once its files are those of `draft`, vetted anew.
    pub fn variant(&self, draft: Draft) -> Result<Scenario, Problems> {
        let reading = if self.scenario.of_module.is_some() { Reading::InParts } else { Reading::Whole };
        let mut rows = self.overrides.scenarios_as(reading, draft)?.into_iter();
        let scenario = rows.find(|scenario| scenario.row == self.scenario.row);
        let scenario = scenario.ok_or_else(|| Problem::new("the scenario has lost its row"))?;
        admit(&scenario).map(|()| scenario)
    }
}
