//! What the command line says of every scenario, on top of what their own files say.

use std::collections::BTreeMap;

use tfcorner_hcl::scenario::Draft;
use tfcorner_model::permission::Permission;
use tfcorner_model::problem::Problems;
use tfcorner_model::providers::{Origin, ProviderAddress, Real};
use tfcorner_model::scenario::Scenario;

use super::vetted::scenarios;
use crate::exit::Fatal;

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub allow: Vec<Permission>,
    /// The providers under test.
    pub providers: BTreeMap<ProviderAddress, Origin>,
}

impl Overrides {
    /// The vetted scenarios of a draft, with the providers under test in place.
    pub fn scenarios(&self, draft: Draft) -> Result<Vec<Scenario>, Problems> {
        let named = self.providers.keys().cloned().map(Permission::Provider);
        let mut rows = scenarios(draft, &Vec::from_iter(self.allow.iter().cloned().chain(named)))?;
        for scenario in &mut rows {
            for (address, origin) in &self.providers {
                put_under_test(scenario, address, origin);
            }
        }
        Ok(rows)
    }

    /// Refuses a provider under test that none of these scenarios would start, since their passes say nothing of it.
    pub fn check_used(&self, scenarios: &[Scenario]) -> Result<(), Fatal> {
        for (address, origin) in &self.providers {
            let steps = scenarios.iter().flat_map(|scenario| &scenario.steps);
            let mut real = steps.filter_map(|step| step.providers.0.get(address)?.real.as_ref());
            if !real.any(|real| real.origin == *origin) {
                return Err(Fatal::usage(format!(
                    "no scenario would run the provider `{address}`; check its address against `required_providers`, \
                     and that scenario.hcl does not declare it or give it a stand-in"
                )));
            }
        }
        Ok(())
    }
}

/// Puts `origin` in place of every build of the user's that the scenario names. If it names none, the last version that
/// it names gives way, so that a test of an upgrade still starts from its older release.
fn put_under_test(scenario: &mut Scenario, address: &ProviderAddress, origin: &Origin) {
    let steps = scenario.steps.iter_mut().map(|step| &mut step.providers);
    let declarations = [&mut scenario.providers].into_iter().chain(steps);
    let all: Vec<&mut Real> = declarations.filter_map(|it| it.0.get_mut(address)?.real.as_mut()).collect();
    let is_build = |real: &Real| !matches!(real.origin, Origin::Published { version: Some(_), .. });
    let names_a_build = all.iter().any(|real| is_build(real));
    let last = all.last().map(|real| real.origin.clone());
    for real in all {
        if is_build(real) || (!names_a_build && last.as_ref() == Some(&real.origin)) {
            real.origin = origin.clone();
        }
    }
}
