//! From a draft to scenarios that may be run.

use tfcorner_hcl::scenario::{Draft, Reading};
use tfcorner_judge::secrets::Secrets;
use tfcorner_judge::vet;
use tfcorner_model::permission::Permission;
use tfcorner_model::problem::Problems;
use tfcorner_model::providers::{Declared, Origin, ProviderAddress, Real};
use tfcorner_model::scenario::Scenario;

/// A scenario for each row of the draft, or just the one, unless a check of theirs could never fail. `allow` adds to what
/// the file allows.
pub fn scenarios(draft: Draft, allow: &[Permission]) -> Result<Vec<Scenario>, Problems> {
    scenarios_as(Reading::Whole, draft, allow)
}

pub(super) fn scenarios_as(reading: Reading, draft: Draft, allow: &[Permission]) -> Result<Vec<Scenario>, Problems> {
    let vetted = draft.clone().parse_as(reading, allow).and_then(|rows| vet::vacuous(&rows).or(rows));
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

/// Marks each row, example and test file that [`admit`] refuses, so that its cases are errors and the others still run.
/// Fails if any other scenario is refused, or if none is left.
pub fn admit_each(scenarios: &mut [Scenario]) -> Result<(), Problems> {
    let (mut all, mut stops_the_run) = (Problems::default(), false);
    for scenario in scenarios.iter_mut() {
        let Err(refusal) = admit(scenario) else { continue };
        stops_the_run |= scenario.row.is_none() && scenario.of_module.is_none();
        all.0.extend(refusal.0.iter().cloned());
        scenario.refusal = Some(refusal);
    }
    if stops_the_run || scenarios.iter().all(|scenario| scenario.refusal.is_some()) { all.or(()) } else { Ok(()) }
}

fn check_needs(scenario: &Scenario) -> Result<(), Problems> {
    scenario.refusal.clone().unwrap_or_default().or(())?;
    scenario.permit(scenario.requests().iter())?;
    let missing = |(address, declared): (&ProviderAddress, &Declared)| {
        let Real { origin, at: Some(at), .. } = declared.real.as_ref()? else { return None };
        match origin {
            Origin::Binary(path) if which::which(path).is_err() => {
                let problem = at.problem(format!("there is no program at `{}`", path.display()));
                Some(problem.help("build it first; the path is from scenario.hcl"))
            }
            Origin::UnderTest => {
                let problem = at.problem(format!("no build of `{address}` is named"));
                Some(problem.help(format!("pass `--provider {address}=BINARY`")))
            }
            Origin::Binary(_) | Origin::Attached { .. } | Origin::Published { .. } => None,
        }
    };
    Problems(scenario.steps.iter().flat_map(|step| &step.providers.0).filter_map(missing).collect()).or(())
}
