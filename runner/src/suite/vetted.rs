//! From a draft to scenarios that may be run.

use tfcorner_hcl::scenario::Draft;
use tfcorner_judge::secrets::Secrets;
use tfcorner_judge::vet;
use tfcorner_model::permission::Permission;
use tfcorner_model::problem::Problems;
use tfcorner_model::providers::{Declared, Origin, Real};
use tfcorner_model::scenario::Scenario;

/// A scenario for each row of the draft, or just the one, unless a check of theirs could never fail. `allow` adds to what
/// the file allows.
pub fn scenarios(draft: Draft, allow: &[Permission]) -> Result<Vec<Scenario>, Problems> {
    let vetted = draft.clone().parse(allow).and_then(|rows| vet::vacuous(&rows).or(rows));
    vetted.map_err(|problems| {
        let written = tfcorner_hcl::secrets::of_files(&draft.tree, &draft.place.shown, draft.source.as_ref());
        Secrets::written(written).mask_problems(problems)
    })
}

/// Refuses configuration that would do what the user has not allowed, and providers that are not built. Reading a
/// scenario does not ask, so that it can be listed before a build.
pub fn admit(scenario: &Scenario) -> Result<(), Problems> {
    check_needs(scenario).map_err(|problems| Secrets::of(scenario).mask_problems(problems))
}

fn check_needs(scenario: &Scenario) -> Result<(), Problems> {
    scenario.permit(scenario.surveys().flat_map(|survey| &survey.requests))?;
    let missing = |declared: &Declared| {
        let Real { origin: Origin::Binary(path), at: Some(at), .. } = declared.real.as_ref()? else { return None };
        let problem = || at.problem(format!("there is no program at `{}`", path.display()));
        which::which(path).is_err().then(|| problem().help("build it first; the path is from scenario.hcl"))
    };
    Problems(scenario.steps.iter().flat_map(|step| step.providers.0.values()).filter_map(missing).collect()).or(())
}
